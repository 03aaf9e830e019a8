"""From features and their FeatureSpec to joints. Nothing is clamped: wrong values must be seen."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...errors import MediaError
from ...sample import Array, Pose, Pose3D, Skeleton, Visibility
from ..spec import FeatureSpec, Flags, Part, Units
from .annotations import LARGEST_FRACTION, Step, scale_of, table_of
from .pictures import Size
from .skeletons import skeleton_of


def is_parked(points: Array) -> Array:
    """Which rows of x and y are at (0, 0) or (-1, -1), where writers leave a joint that nobody labelled."""
    x, y = points.T
    return np.asarray((x == y) & ((x == 0) | (x == -1)))


def flag_for(spec: FeatureSpec, state: Visibility) -> int:
    if spec.flags is Flags.COCO:
        return int(state)
    return int(state is (Visibility.HIDDEN if spec.flags is Flags.OCCLUDED else Visibility.VISIBLE))


def _in_pixels(spec: FeatureSpec, points: Array) -> bool:
    """Whether most of these rows of x and y are pixels, though fractions belong there. Padding does not count."""
    if spec.units is Units.PIXELS or not (points > LARGEST_FRACTION).any():
        return False
    least = points.min(axis=1)
    return bool(2 * np.count_nonzero(least > LARGEST_FRACTION) > np.count_nonzero(least > 0))


def joint_table(step: Step, unflagged: Callable[[Array, Array], Array]) -> Array:
    """The x, y and flag of every joint. `unflagged` makes flags from x and y where none are stored."""
    table, columns = table_of(step, (Part.Y,))
    x, y = table[:, columns.index("x")], table[:, columns.index("y")]
    flags = table[:, columns.index("visible")] if "visible" in columns else step.numbers(Part.VISIBILITY)
    if len(flags) not in (0, len(x)):
        raise MediaError(f"there are {len(x)} joints and {len(flags)} visibility values")
    if not len(x):
        return np.empty((0, 3))
    rows = np.stack([x, y, flags if len(flags) else unflagged(x, y)], axis=1)
    for more in (step.numbers(Part.FACE), step.numbers(Part.TOES)):
        if len(more) % 3:
            raise MediaError(f"{len(more)} values are not an x, a y and a flag for each further point")
        rows = np.concatenate([rows, more.reshape(3, -1).T])
    return rows


def depths_of(step: Step) -> Array:
    """One for each joint, or none."""
    table, columns = table_of(step, (Part.Y,))
    depths = table[:, columns.index("depth")] if "depth" in columns else step.numbers(Part.DEPTH)
    if len(depths) not in (0, len(table)):
        raise MediaError(f"there are {len(table)} joints and {len(depths)} depths")
    return depths


def poses_of(step: Step, size: Size | None) -> list[Pose]:
    def unflagged(x: Array, y: Array) -> Array:
        parked = ~(np.isfinite(x) & np.isfinite(y)) | is_parked(np.stack([x, y], axis=1))
        return np.where(parked, 0, flag_for(spec, Visibility.VISIBLE))

    spec = step.spec
    if not len(rows := joint_table(step, unflagged)):
        return []
    scale, skeleton = scale_of(spec, size), _skeleton(step, len(rows))
    # Where a convention says what its flags mean, one that is set on padding is a fault to be seen.
    padding = is_parked(rows[:, :2]) & (spec.flags is Flags.OCCLUDED or not spec.conventional)
    states = np.where(padding, Visibility.UNLABELLED, _visibility(step, rows))
    rows[:, 2] = states if spec.flags is Flags.OCCLUDED else np.where(padding, 0, rows[:, 2])
    people, states = rows.reshape(-1, len(skeleton.joints), 3), states.reshape(-1, len(skeleton.joints))
    wrong = [False] * len(people)
    if spec.units is Units.FRACTIONS:
        wrong = [_in_pixels(spec, each[each[:, 2] > 0, :2]) for each in people]
        people[np.logical_not(wrong), :, :2] *= scale
    return [
        Pose(
            skeleton,
            each[:, :2],
            states[row],
            each[:, 2],
            spec.image,
            step.frame,
            step.origin(row, len(people)),
            wrong[row],
        )
        for row, each in enumerate(people)
    ]


def _skeleton(step: Step, total: int) -> Skeleton:
    people = step.sizes().get("p") or len(step.feature(Part.OBJECTS))
    return skeleton_of(step.spec, total, people, step.feature(Part.JOINT_NAMES).blobs)


def _visibility(step: Step, rows: Array) -> Array:
    points, flags = rows[:, :2], rows[:, 2]
    if step.spec.flags is Flags.COCO:
        states = np.where(flags >= 2, Visibility.VISIBLE, np.where(flags > 0, Visibility.HIDDEN, Visibility.UNLABELLED))
    elif step.spec.flags is Flags.OCCLUDED:
        states = np.where(flags > 0, Visibility.HIDDEN, Visibility.VISIBLE)
    else:
        parked, origin = is_parked(points), step.numbers(Part.ORIGIN)
        if len(origin) == 2:  # A crop shifts the padding too.
            parked |= (points == -origin).all(axis=1)
        states = np.where(flags > 0, Visibility.VISIBLE, np.where(parked, Visibility.UNLABELLED, Visibility.HIDDEN))
    return np.where(np.isfinite(points).all(axis=1), states, Visibility.UNLABELLED)


def poses_3d_of(step: Step) -> list[Pose3D]:
    values, camera, spec = step.numbers(), step.numbers(Part.CAMERA), step.spec
    if len(values) % 3:
        raise MediaError(f"{len(values)} values are not an x, a y and a z for each joint")
    if not len(values) or np.all(values == values[0]):  # A constant stands for "unknown".
        return []
    skeleton = _skeleton(step, len(values) // 3)
    lens = (float(camera[0]), float(camera[1]), float(camera[2])) if len(camera) == 3 else None
    people = values.reshape(-1, len(skeleton.joints), 3)
    return [
        Pose3D(skeleton, points, lens, spec.image, step.frame, step.origin(row, len(people)))
        for row, points in enumerate(people)
        if points.any() or not spec.axes  # An axis of people is padded with zeros.
    ]

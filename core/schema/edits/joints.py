"""Edits of joints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...errors import MediaError
from ...pose.projection import body_of, misfit, shared_joints
from ...pose.skeletons import mirrored_order
from ...sample import Array, Origin, Pose, Pose3D, Sample, Visibility
from ..conventions.detection import KEYPOINT_COUNT
from ..decode.annotations import Step
from ..decode.joints import depths_of, flag_for, joint_table, poses_3d_of, poses_of
from ..decode.pictures import Size
from ..spec import FeatureSpec, Flags, Role, Units
from .draft import NO_CELL, Cells, Draft
from .kinds import ExchangeAxes, MoveJoint, ReorderJoints, SetVisibility


class _Stored(NamedTuple):
    pose: Pose
    step: Step
    cells: Array
    """Of each joint's x, y, flag and depth."""
    scale: Size


def _poses(draft: Draft, spec: FeatureSpec) -> Iterator[_Stored]:
    steps, size = draft.steps(spec)
    for step in steps:
        if poses := poses_of(step, size):
            table = joint_table(Cells.of(step), lambda x, y: np.full(len(x), NO_CELL))
            depths = depths_of(Cells.of(step))
            table = np.column_stack([table, np.pad(depths, (0, len(table) - len(depths)), constant_values=NO_CELL)])
            for pose, cells in zip(poses, table.reshape(len(poses), -1, 4), strict=True):
                yield _Stored(pose, step, cells, (1, 1) if spec.units is Units.PIXELS or pose.wrong_units else size)


def _bodies(draft: Draft) -> Iterator[tuple[Pose3D, Step, Array]]:
    for step in (step for spec in draft.present(Role.JOINTS_3D) for step in draft.steps(spec)[0]):
        if bodies := poses_3d_of(step):
            cells = Cells.of(step).numbers().reshape(-1, len(bodies[0].points), 3)
            yield from ((body, step, cells[body.origin.row % len(cells)]) for body in bodies)


def _find(draft: Draft, origin: Origin, joint: int = 0) -> _Stored:
    for each in _poses(draft, draft.spec_of(origin, Role.JOINTS)):
        if each.pose.origin == origin and 0 <= joint < len(each.cells):
            return each
    raise MediaError(f"{origin.key!r} has no pose {origin.row} with a joint {joint}")


def move_joint(draft: Draft, edit: MoveJoint) -> None:
    found = _find(draft, edit.pose, edit.joint)
    if NO_CELL in found.cells[edit.joint, :2]:
        raise MediaError(f"the record has no features for the joint {found.pose.skeleton.joints[edit.joint]}")
    place = np.array([edit.x, edit.y])
    moved = place != found.pose.points[edit.joint]
    draft.write(found.step, found.cells[edit.joint, :2][moved], (place / found.scale)[moved])
    if found.pose.visibility[edit.joint] == Visibility.UNLABELLED:
        _set_flag(draft, found, edit.joint, Visibility.VISIBLE)


def set_visibility(draft: Draft, edit: SetVisibility) -> None:
    found = _find(draft, edit.pose, edit.joint)
    if found.pose.visibility[edit.joint] == edit.state:
        return
    has_flag = found.cells[edit.joint, 2] != NO_CELL
    if edit.state is Visibility.HIDDEN and not has_flag:
        raise MediaError("these joints have no flags, so none can be marked as hidden")
    # Only COCO's flags tell an unlabelled joint from a hidden one. Elsewhere its place does.
    if edit.state is Visibility.UNLABELLED and not (has_flag and found.step.spec.flags is Flags.COCO):
        draft.write(found.step, found.cells[edit.joint, :2], 0)
    _set_flag(draft, found, edit.joint, edit.state)
    if _find(draft, edit.pose).pose.visibility[edit.joint] != edit.state:
        raise MediaError(f"the joint {found.pose.skeleton.joints[edit.joint]} has no place yet")


def _set_flag(draft: Draft, found: _Stored, joint: int, state: Visibility) -> None:
    draft.write(found.step, found.cells[joint, 2:3], flag_for(found.step.spec, state))
    counts, row, labelled = (
        draft.flat(KEYPOINT_COUNT, found.step.step),
        found.pose.origin.row,
        found.pose.visibility > 0,
    )
    if row < len(counts) and counts[row] == labelled.sum():
        counts[row] += int(state > 0) - int(labelled[joint])
        draft.put_flat(KEYPOINT_COUNT, found.step.step, counts)


def exchange_axes(draft: Draft, edit: ExchangeAxes) -> None:
    found = _find(draft, edit.pose)
    cells = found.cells[found.pose.visibility > 0, :2]
    draft.write(found.step, cells, draft.read(found.step, cells[:, ::-1]))


def _reorder(draft: Draft, step: Step, cells: Array, order: Sequence[int]) -> None:
    sources = cells[list(order)]
    if step.spec.scalars and np.any((cells == NO_CELL) != (sources == NO_CELL)):
        raise MediaError("the record has no features for some of the joints that would change places")
    moved = (cells != sources) & (cells != NO_CELL) & (sources != NO_CELL)
    draft.write(step, cells[moved], draft.read(step, sources[moved]))


def reorder_joints(draft: Draft, edit: ReorderJoints) -> None:
    found = _find(draft, edit.pose)
    if sorted(edit.order) != list(range(len(found.cells))):
        raise MediaError(f"the new order is not one of the pose's {len(found.cells)} joints")
    _reorder(draft, found.step, found.cells, edit.order)
    bodies = list(_bodies(draft))
    own = body_of(found.pose, Sample(poses=(found.pose,), poses_3d=tuple(body for body, _, _ in bodies)))
    for body, step, cells in (each for each in bodies if each[0] is own):
        if edit.keep_fit:
            before, alone = misfit(found.pose, body), misfit(_find(draft, edit.pose).pose, body)
            if before is not None and alone is not None and alone < before:
                return
        slots, order = dict(shared_joints(found.pose, body)), list(range(len(cells)))
        for slot, place in slots.items():
            order[place] = slots.get(edit.order[slot], NO_CELL)
        if NO_CELL in order:
            raise MediaError(f"{body.origin.key!r} lacks some of these joints, so its 3D joints cannot follow")
        _reorder(draft, step, cells, order)


def swap_sides(draft: Draft) -> None:
    for found in [each for spec in draft.present(Role.JOINTS) for each in _poses(draft, spec)]:
        _reorder(draft, found.step, found.cells, mirrored_order(found.pose.skeleton))
    for body, step, cells in list(_bodies(draft)):
        _reorder(draft, step, cells, mirrored_order(body.skeleton))

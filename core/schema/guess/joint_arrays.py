"""Joints in arrays with further axes: runs of frames, and people who do not follow one another."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...errors import MediaError
from ...pose import scatter
from ...pose.naming import name_skeleton
from ...pose.skeletons import POINTS
from ...records.example import Kind
from ...sample import Array
from ..decode.axes import arranged
from ..decode.values import reshaped, stated_shape, values_of
from ..probe import Probe
from ..spec import AXES, FeatureSpec, Role, Storage, Units
from . import names
from .coordinates import Numbers, Scene
from .joint_readings import FEWEST_JOINTS, MOST_JOINTS, Reading, best_of
from .joints import is_borne_out, readings_of, says_joints
from .skeletons import with_skeleton

UNREAD = "but too little says how to read them as joints"
_RECORDS = 12
_MOST_ARRAYS = 6
_MOST_PEOPLE = 32
_MOST_IN_A_CLIP = 10
_ONE_SHAPE = 0.4
_ONE_POSE = 100
"""So few numbers are likelier one pose than several frames, even if they seem to repeat."""
_MOST_ANGLES = 55
"""SMPL-X has a turn for so many joints."""
_WORDS = {"f": "frames", "p": "people", "j": "joints", "c": "numbers"}


@dataclass(frozen=True)
class _Layout:
    spec: FeatureSpec
    arrays: Mapping[int, Array]
    """Frames x people x joints x columns, by record."""

    @property
    def what(self) -> str:
        return " x ".join(_WORDS[each] for each in self.spec.axes)

    def people(self) -> Array:
        return np.array([self.arrays[record][frame, person] for record, frame, person in self.places()], np.float64)

    def places(self) -> list[tuple[int, int, int]]:
        """The record, frame and person of a few poses, from as many records as there are."""
        found: list[tuple[int, int, int]] = []
        for record, array in self.arrays.items():
            filled = np.argwhere((np.abs(array[..., :2]) > 0).any(axis=(2, 3))).tolist()
            found += [(record, frame, person) for frame, person in filled[:: len(filled) * len(self.arrays) // 24 + 1]]
        return found


def guess_arranged_joints(
    probe: Probe, settled: Sequence[FeatureSpec], found: Mapping[str, FeatureSpec]
) -> Iterator[FeatureSpec]:
    """Frames of joints are smooth, so they may have passed for a picture."""
    tried = [each for each in found.values() if _may_hold_joints(probe, each)]
    tried = sorted(tried, key=lambda each: not names.says(each.key, names.JOINTS))[:_MOST_ARRAYS]
    for spec in tried:
        pictures = [each for each in (*settled, *found.values()) if each.role is Role.IMAGE and each is not spec]
        if spec.role is Role.IMAGE:
            shape = spec.shape if spec.rank else ()
            spec = replace(spec, shape=shape, parts={}, channels_first=False, slices=False)
        with np.errstate(all="ignore"):
            joints = _joints(Scene(probe, pictures), spec, found)
        if joints:
            yield joints


def _may_hold_joints(probe: Probe, spec: FeatureSpec) -> bool:
    if spec.role is not Role.ARRAY and not (spec.role is Role.IMAGE and spec.guessed and not spec.in_files):
        return False
    if any(spec.key in each.lists for each in probe.examples) or names.says(spec.key, names.OUTLINES | names.BOXES):
        return False
    if names.says(spec.key, names.JOINTS):
        return True
    is_whole = probe.kinds()[spec.key] is Kind.INT64 or "int" in spec.dtype
    return not (is_whole or names.says(spec.key, names.PICTURE | names.VECTOR | names.AUDIO | names.SPECTRA))


def _arrays(probe: Probe, spec: FeatureSpec) -> dict[int, Array]:
    """By record. Empty unless each has one array."""
    found: dict[int, Array] = {}
    for record in range(0, len(probe.examples), len(probe.examples) // (_RECORDS + 1) + 1):
        example = probe.examples[record]
        try:
            arrays = [each for step in example.steps(spec.key) for each in values_of(step, spec) if each.size]
            if len(arrays) > 1 or any(each.dtype.kind == "c" for each in arrays):
                return {}
            if arrays:
                found[record] = reshaped(arrays[0], stated_shape(example, spec))
        except MediaError:
            continue
    return found


def _layouts(spec: FeatureSpec, arrays: Mapping[int, Array]) -> Iterator[_Layout]:
    ranks = {each.ndim for each in arrays.values()}
    shapes: list[tuple[str, tuple[int, ...]]] = []
    if ranks in ({3}, {4}):
        letters = (AXES,) if ranks == {4} else ("pjc", "fjc")
        shapes = [("".join(axes), spec.shape) for each in letters for axes in itertools.permutations(each)]
    elif ranks in ({1}, {2}) and (period := _period(list(arrays.values()))):
        if not names.says(spec.key, names.JOINTS) and scatter.is_signal([each.ravel() for each in arrays.values()]):
            return
        widths = [width for width in (2, 3, 4) if period % width == 0]
        shapes = [each for n in widths for each in (("fjc", (-1, period // n, n)), ("fcj", (-1, n, period // n)))]
    for axes, shape in shapes:
        views = {record: arranged(each, shape or each.shape, axes) for record, each in arrays.items()}
        (joints, columns), *others = {each.shape[2:] for each in views.values()}
        people = max(each.shape[1] for each in views.values())
        if others or not (FEWEST_JOINTS <= joints <= MOST_JOINTS and 2 <= columns <= 4):
            continue
        is_clip = "f" in axes
        if people <= (_MOST_IN_A_CLIP if is_clip else _MOST_PEOPLE) and (
            not is_clip or scatter.are_clips([each[:, 0, :, :2] for each in views.values()])
        ):
            yield _Layout(replace(spec, axes=axes, shape=shape), views)


def _period(arrays: Sequence[Array]) -> int:
    """How many numbers a frame has: the distance at which they nearly repeat. 0 if there is none."""
    whole, longest = math.gcd(*(each.size for each in arrays)), max(arrays, key=np.size)
    if longest.size <= _ONE_POSE:
        return 0
    lags = np.arange(2 * FEWEST_JOINTS, min(longest.size // scatter.FEWEST_FRAMES, 4 * MOST_JOINTS) + 1)
    lags = lags[(whole % lags == 0) & ((lags == longest.shape[-1]) | (longest.ndim == 1))]
    head = longest.ravel()[: 16 * MOST_JOINTS]
    head = np.where(head == 0, np.nan, head)
    gaps = {lag: scatter.usual_size(head[lag:] - head[:-lag]) for lag in (1, 2, 3, 4, *lags.tolist()) if len(lags)}
    best = min(gaps, key=lambda lag: gaps[lag], default=0)
    return best if best > 4 else 0


def _joints(scene: Scene, spec: FeatureSpec, found: Mapping[str, FeatureSpec]) -> FeatureSpec | None:
    layouts = [each for each in _layouts(spec, _arrays(scene.probe, spec)) if each.places()]
    # What moves as little as frames do is no crowd.
    layouts = [each for each in layouts if "f" in each.spec.axes] or layouts
    if all(each.spec.axes == "pjc" for each in layouts):
        return None
    readings = [] if names.says_3d(spec.key) else [one for each in layouts for one in _readings(scene, each, found)]
    best = best_of(readings)
    if best is None or not _is_sure(best):
        return next(filter(None, map(_in_space, layouts)), None) or _unread(spec, layouts)
    axes = best.spec.axes
    # Joint after joint is how any list is read, and a clip's picture says how many frames there are.
    if spec.role is Role.ARRAY and axes.endswith("jc") and (axes == "pjc" or best.spec.image):
        return None
    layout = next(each for each in layouts if (each.spec.axes, each.spec.shape) == (axes, best.spec.shape))
    return replace(best.as_spec(f"{', '.join(best.spec.columns)}, stored as {layout.what},"), per_frame=False)


def _readings(scene: Scene, layout: _Layout, found: Mapping[str, FeatureSpec]) -> Iterator[Reading]:
    places, spec = layout.places(), layout.spec
    records = [record for record, _, _ in places]

    def sampled(own: FeatureSpec, arrays: Mapping[int, Array]) -> Numbers:
        runs = [arrays[record][frame, person].ravel().astype(np.float64) for record, frame, person in places]
        return Numbers(own, runs, records, arrays[records[0]].shape[3])

    numbers, lists = sampled(spec, layout.arrays), {}
    for key in (key for key in found if key != spec.key and names.says(key, names.VISIBILITY | names.OCCLUSION)):
        flags = _arrays(scene.probe, found[key]) if found[key].role in (Role.ARRAY, Role.VALUE) else {}
        fits = all(n in flags and flags[n].size == each[..., 0].size for n, each in layout.arrays.items())
        if fits and found[key].storage is not Storage.RAW:
            axes = spec.axes.replace("c", "")
            shapes = {n: [each.shape[AXES.index(axis)] for axis in axes] for n, each in layout.arrays.items()}
            lists[key] = sampled(found[key], {n: arranged(flags[n], shape, axes) for n, shape in shapes.items()})
    frames = [len(layout.arrays[record]) for record in records]
    if "f" in spec.axes and scene.frames(scene.owner(spec.key), numbers).tolist() != frames:
        scene = Scene(scene.probe, ())
    for each in filter(None, readings_of(scene, lists, numbers)):
        yield replace(each, spec=replace(each.spec, planar=spec.axes.index("c") < spec.axes.index("j")))


def _is_sure(reading: Reading) -> bool:
    spec = reading.spec
    if "f" not in spec.axes:
        return is_borne_out(reading, says_joints(reading)) and (reading.is_shaped or reading.is_known)
    no_angles = spec.units is Units.PIXELS or reading.count > _MOST_ANGLES
    return is_borne_out(reading, says_joints(reading)) or (
        no_angles and names.says(spec.key, names.JOINTS) and reading.is_shaped
    )


def _in_space(layout: _Layout) -> FeatureSpec | None:
    """Such points may lie anywhere, so a skeleton must tell, or the key."""
    people, key = layout.people(), layout.spec.key
    if people.shape[2] != 3 or layout.spec.axes == "pjc" or scatter.likeness(people) < _ONE_SHAPE:
        return None
    naming, named = name_skeleton(people, key), names.says(key, names.JOINTS)
    is_said = names.says(key, names.SURE_JOINTS) or (named and (naming.fit > 0.5 or names.says_3d(key)))
    if naming.skeleton.name == POINTS and not is_said:
        return None
    reason = f"x, y, z of a body, stored as {layout.what}"
    return with_skeleton(replace(layout.spec, role=Role.JOINTS_3D, guessed=True, reason=reason), naming)


def _unread(spec: FeatureSpec, layouts: Sequence[_Layout]) -> FeatureSpec | None:
    """Points of one shape in such a layout are no picture, and no plain list of joints."""
    best = max(layouts, key=lambda each: scatter.likeness(each.people()))
    if scatter.likeness(best.people()) < _ONE_SHAPE or (best.spec.axes.endswith("jc") and spec.role is Role.ARRAY):
        return None
    return replace(spec, role=Role.ARRAY, guessed=True, reason=f"the numbers may be {best.what}, {UNREAD}")

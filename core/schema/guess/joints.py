"""Joints under keys that no convention explains."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...pose.skeletons import POINTS, SKELETON_NAMES, known_skeleton
from ...sample import Array
from ..spec import JOINT_COLUMNS, FeatureSpec, Flags, Order, Part, Role, Units
from . import names
from .coordinates import Numbers, Scene, nearly_all, units_of

_TWINS = {"x": "y", "xs": "ys", "u": "v", "xcoords": "ycoords", "px": "py", "kx": "ky"}
# Bones are short: in a body they average under this share of the distance between any two joints.
_BODY = 0.72
# A few bones can be short by chance.
_CHANCE = 2.0
_MAX_PAIRED = 8


@dataclass(frozen=True)
class _Fit:
    spec: FeatureSpec
    inside: float
    """The share of the joints that lie in the picture."""
    bones: float
    """See `_BODY`; 1 where no skeleton is known."""
    upright: bool
    count: int
    flagged: bool
    """It has a column of visibility flags."""


def guess_joints(scene: Scene, lists: Mapping[str, Numbers]) -> Iterator[FeatureSpec]:
    used: set[str] = set()
    lists = _without_odd_records(lists)
    for x, y, named in _pairs(lists):
        if used.isdisjoint((x, y)) and (spec := _paired(scene, lists, x, y, named)):
            used |= spec.all_keys
            yield spec
    for key in lists:
        if key not in used and (spec := _flat(scene, lists, key)):
            used |= spec.all_keys
            yield spec


def _without_odd_records(lists: Mapping[str, Numbers]) -> Mapping[str, Numbers]:
    """Those in which a list named like joints has lost or gained a few values."""
    odd: set[int] = set()
    for key, each in lists.items():
        usual = max(each.lengths, key=each.lengths.count)
        if usual > 2 and names.says(key, names.JOINTS | names.VISIBILITY | set(_TWINS) | set(_TWINS.values())):
            whole = [length % usual == 0 for length in each.lengths]
            if nearly_all(whole):
                odd.update(record for record, fits in zip(each.records, whole, strict=True) if not fits)
    kept = {key: each.only([record not in odd for record in each.records]) for key, each in lists.items()}
    return {key: each for key, each in kept.items() if any(each.lengths)}


def _pairs(lists: Mapping[str, Numbers]) -> Iterator[tuple[str, str, bool]]:
    by_words = {names.words(key): key for key in lists}
    for words, key in by_words.items():
        for index, word in enumerate(words):
            twin = by_words.get((*words[:index], _TWINS.get(word, ""), *words[index + 1 :]))
            if twin and lists[twin].lengths == lists[key].lengths:
                yield key, twin, True
    sizes = {len(known_skeleton(name).joints) for name in SKELETON_NAMES}
    long = [key for key, each in lists.items() if math.gcd(*each.lengths) in sizes and not _flags(each.runs)]
    for x, y in itertools.combinations(long[:_MAX_PAIRED], 2):
        if lists[x].lengths == lists[y].lengths:
            yield x, y, False


def _paired(scene: Scene, lists: Mapping[str, Numbers], x: str, y: str, named: bool) -> FeatureSpec | None:
    flags = _visibility(lists, x, lists[x].lengths, (x, y))
    found = []
    for first, second in [(x, y)] if named else [(x, y), (y, x)]:
        columns = [lists[first].runs, lists[second].runs, *([lists[flags].runs] if flags else [])]
        parts = {Part.Y: second} | ({Part.VISIBILITY: flags} if flags else {})
        rows = [np.stack(each, axis=1) for each in zip(*columns, strict=True)]
        found.append(_fit(scene, lists[first], replace(lists[first].spec, order=Order.XY, parts=parts), rows))
    fit = max(filter(None, found), key=lambda each: each.inside + 0.1 * each.upright, default=None)
    if fit is None:
        return None
    plausible = fit.inside > 0.8 and scene.spans(lists[x], fit.spec.units)
    hinted = named and (names.says(x, names.JOINTS) or fit.count >= 3)
    if plausible and (hinted or fit.bones < _BODY):
        return replace(fit.spec, reason=_reason(fit, "lists of x and y"))
    return None


def _flat(scene: Scene, lists: Mapping[str, Numbers], key: str) -> FeatureSpec | None:
    numbers, named = lists[key], names.says(key, names.JOINTS)
    if not named and names.says(key, names.VECTOR):
        return None
    found = []
    for (order, columns), planar in itertools.product(JOINT_COLUMNS.items(), (False, True)):
        width = len(columns)
        if "depth" in columns:
            continue
        if any(length % width for length in numbers.lengths) or (planar and len(set(numbers.lengths) - {0}) > 1):
            continue
        if numbers.last_axis is not None and planar == (numbers.last_axis == width):
            continue
        rows = [run.reshape(width, -1).T if planar else run.reshape(-1, width) for run in numbers.runs]
        rows = [each[:, [columns.index(name) for name in ("x", "y", "visible")[:width]]] for each in rows]
        spec = replace(numbers.spec, order=order, planar=planar)
        if width == 3 and not _flags([each[:, 2] for each in rows], scores=True):
            continue
        if width == 2 and (flags := _visibility(lists, key, [len(each) for each in rows], (key,))):
            rows = [np.column_stack(each) for each in zip(rows, lists[flags].runs, strict=True)]
            spec = replace(spec, parts={Part.VISIBILITY: flags})
        if fit := _fit(scene, numbers, spec, rows):
            found.append(fit)
    fit = max(found, key=lambda each: _merit(each, key), default=None)
    if fit and fit.inside > 0.8 and scene.spans(numbers, fit.spec.units) and not _says_3d(key):
        in_pixels = fit.spec.units is Units.PIXELS
        # A robot's joints and pose are angles, which can pass for fractions.
        hinted = named and (in_pixels or (fit.inside > 0.95 and not names.says(key, {"pose", "joint", "poses"})))
        if (
            hinted
            or fit.bones < _BODY
            or (fit.flagged and fit.count >= 5 and (in_pixels or fit.spec.skeleton != POINTS))
        ):
            return replace(fit.spec, reason=_reason(fit, f"runs of {', '.join(fit.spec.columns)}"))
    return _in_space(scene, numbers) if named else None


def _merit(fit: _Fit, key: str) -> float:
    """x comes first, and a joint's numbers lie together, unless the points say otherwise."""
    spec = fit.spec
    swapped = spec.columns[0] == "y"
    body = fit.bones < _BODY
    merit = 4 * fit.inside + 2 * body - fit.bones * body + fit.flagged + 0.3 * (spec.skeleton != POINTS)
    merit += 0.05 * ("visible" in spec.columns) + 0.5 * (swapped and "yx" in names.words(key))
    return merit + 0.2 * (body and fit.upright) - 0.12 * swapped - 0.15 * spec.planar


def _says_3d(key: str) -> bool:
    return "3d" in key.lower() or names.says(key, {"xyz", "world"})


def _in_space(scene: Scene, numbers: Numbers) -> FeatureSpec | None:
    key, count = numbers.spec.key, math.gcd(*numbers.lengths)
    # SMPL's 72 pose angles are 24 x 3 as well.
    if count % 3 or not (_says_3d(key) or not names.says(key, {"pose", "poses"})):
        return None
    bones, name = _skeleton(np.concatenate(numbers.runs).reshape(-1, 3), count // 3, key)
    if name == POINTS or not (bones < _BODY or _says_3d(key)):
        return None
    spec = replace(numbers.spec, role=Role.JOINTS_3D, skeleton=name, image=scene.owner(key).key, guessed=True)
    return replace(spec, reason=f"runs of x, y, z with as many joints as {name}")


def _reason(fit: _Fit, what: str) -> str:
    skeleton = fit.spec.skeleton
    why = f"{skeleton} gives the shortest bones" if fit.bones < _BODY else f"{skeleton} has as many joints"
    return f"{what} that fall in the picture as {fit.spec.units}" + f"; {why}" * (skeleton != POINTS)


def _flags(runs: Sequence[Array], scores: bool = False) -> bool:
    values = np.concatenate(runs)
    return bool(np.isin(values, (-1, 0, 1, 2)).all() or (scores and np.all((values >= 0) & (values <= 1))))


def _visibility(lists: Mapping[str, Numbers], key: str, lengths: list[int], taken: Sequence[str]) -> str:
    for other in names.by_nearness(key, (each for each in lists if each not in taken)):
        named = names.says(other, names.VISIBILITY)
        if lists[other].lengths == lengths and (named or max(lengths) >= 5) and _flags(lists[other].runs, named):
            # Flags that say "occluded" mean the opposite.
            return "" if "occlu" in other.lower() or names.says(other, names.LABEL) else other
    return ""


def _fit(scene: Scene, numbers: Numbers, spec: FeatureSpec, rows: Sequence[Array]) -> _Fit | None:
    """`rows` are x, y and perhaps a flag for each joint of each run."""
    owner = scene.owner(spec.key)
    counts, frames = np.array([len(each) for each in rows]), scene.frames(owner, numbers)
    table = np.concatenate(rows)
    points, flags = table[:, :2].copy(), table[:, 2] if table.shape[1] == 3 else np.ones(len(table))
    points[(flags <= 0) | (points <= 0).all(axis=1) | ~np.isfinite(points).all(axis=1)] = np.nan
    labelled = ~np.isnan(points[:, 0])
    if not labelled.any() or len(np.unique(points[labelled])) < min(4, 2 * labelled.sum()):
        return None
    spreads = points[labelled].std(axis=0)
    if labelled.sum() > 8 and spreads.min() < 0.03 * spreads.max():  # They are not in the same units.
        return None
    units, sizes = units_of(points), np.repeat(scene.sizes(owner, numbers), counts, axis=0)
    shares = points / sizes if units is Units.PIXELS else points
    inside = np.all((shares[labelled] > -0.03) & (shares[labelled] < 1.03), axis=1).mean()
    per_frame = len(set(numbers.records)) == len(rows) and frames.max() > 1 and not np.any(counts % frames)
    count = math.gcd(*(counts // frames if per_frame else counts).tolist())
    pixels = shares * sizes
    bones, name = _skeleton(pixels, count, spec.key)
    flagged = table.shape[1] == 3 and _flags([flags])
    coco = flagged and 2 in flags
    spec = replace(spec, role=Role.JOINTS, units=units, skeleton=name, image=owner.key, guessed=True)
    spec = replace(spec, flags=Flags.COCO if coco else Flags.BINARY, per_frame=bool(per_frame))
    return _Fit(spec, float(inside), bones, _upright(pixels, name), count, flagged)


def _skeleton(points: Array, count: int, key: str) -> tuple[float, str]:
    """The skeleton with the shortest bones. `count` joints are those of one person, or of several."""
    ranked = []
    for place, name in enumerate(SKELETON_NAMES):
        skeleton = known_skeleton(name)
        joints = len(skeleton.joints)
        if count % joints:
            continue
        people = points.reshape(-1, joints, points.shape[1])[:200]
        apart = np.linalg.norm(people[:, :, None] - people[:, None], axis=3)
        apart[:, range(joints), range(joints)] = np.nan
        known = np.isfinite(apart).sum(axis=(1, 2))
        apart /= np.maximum(np.nansum(apart, axis=(1, 2)) / np.maximum(known, 1), 1e-9)[:, None, None]
        first, second = np.array(skeleton.bones).T
        bones = apart[:, first, second]
        # Sorted numbers also have short "bones" between neighbouring slots.
        measured = int(np.isfinite(bones).sum())
        share = float(np.nanmean(bones)) if measured >= 8 and not _runs_one_way(people) else 1.0
        share += _CHANCE / max(measured, 8)
        if share < _BODY or count == joints:
            named = name.split("-")[0] in key.lower()
            rank = (share if share < _BODY else 1) + 0.012 * place + 0.1 * (count != joints) - named
            ranked.append((rank, share, name))
    return min(ranked)[1:] if ranked else (1.0, POINTS)


def _runs_one_way(people: Array) -> bool:
    """Whether x or y only ever rises or only ever falls from slot to slot."""
    steps = np.diff(people, axis=1)
    return bool(np.any(~(steps < 0).any(axis=(0, 1)) | ~(steps > 0).any(axis=(0, 1))))


def _upright(points: Array, name: str) -> bool:
    """Whether heads are mostly above hips, which tells x from y."""
    joints = known_skeleton(name).joints if name != POINTS else ()
    top = [index for index, joint in enumerate(joints) if "shoulder" in joint]
    bottom = [index for index, joint in enumerate(joints) if "hip" in joint]
    if not top or not bottom:
        return False
    people = points.reshape(-1, len(joints), 2)
    trunk = people[:, bottom].mean(axis=1) - people[:, top].mean(axis=1)
    trunk = trunk[np.isfinite(trunk).all(axis=1)]
    return bool(len(trunk) and np.mean(trunk[:, 1] > np.abs(trunk[:, 0])) > 0.6)

"""Joints under keys that no convention explains."""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...pose import scatter
from ...pose.naming import name_skeleton
from ...pose.skeletons import POINTS, usual_skeleton
from ...sample import Array
from ..spec import JOINT_COLUMNS, FeatureSpec, Flags, Order, Part, Role, Storage, Units
from . import names
from .coordinates import Numbers, Scene, nearly_all
from .joint_readings import FEWEST_JOINTS, Reading, are_flags, are_scores, best_of, read_as
from .skeletons import with_skeleton

_TWINS = {"x": "y", "xs": "ys", "u": "v", "xcoords": "ycoords", "px": "py", "kx": "ky"}
_DEPTHS = {"x": "z", "xs": "zs", "xcoords": "zcoords", "px": "pz", "kx": "kz"}
_RAW_TYPES = ("float32", "float64", "float16", "int16", "int32", "int64")
_MAX_PAIRED = 6
_LONGEST_UNNAMED = 4096
_ANGLES = frozenset({"pose", "joint", "poses"})
"""A robot's joints and pose are angles, which can pass for fractions."""
_OF_OBJECTS = frozenset({"shape", "color", "colour", "scale", "size", "radius", "material", "orientation", "rotation"})


def guess_joints(scene: Scene, lists: Mapping[str, Numbers]) -> Iterator[FeatureSpec]:
    used: set[str] = set()
    lists = _without_odd_records({key: each for key, each in lists.items() if not names.says(key, names.OUTLINES)})

    def free() -> Mapping[str, Numbers]:
        return {key: each for key, each in lists.items() if key not in used}

    for x, y, twin in _named_pairs(lists):
        if used.isdisjoint((x, y, twin)) and (spec := _paired(scene, free(), x, y, twin)):
            used |= spec.all_keys
            yield spec
    for key in lists:
        if key not in used and (spec := _flat(scene, free(), key)):
            used |= spec.all_keys
            yield spec
    rest = [key for key, each in lists.items() if key not in used and _may_be_an_axis(each)]
    for x, y in itertools.combinations(rest[:_MAX_PAIRED], 2):
        if used.isdisjoint((x, y)) and (spec := _paired(scene, free(), x, y)):
            used |= spec.all_keys
            yield spec


def with_centred_reason(scene: Scene, spec: FeatureSpec, numbers: Numbers) -> FeatureSpec:
    """Say why a list that is named like joints is not drawn, where its numbers lie round 0."""
    key = spec.key
    if not names.says(key, names.JOINTS - _ANGLES) or names.says_3d(key) or not scene.owner(key).key:
        return spec
    values = np.concatenate(numbers.runs)
    values = values[np.isfinite(values) & (values % 1 != 0)]
    if not len(values) or np.mean(values < 0) < 0.1 or np.quantile(np.abs(values), 0.98) > 1.2:
        return spec
    reason = "may be joints in centred units (-0.5 to 0.5, or -1 to 1), which cannot be drawn"
    return replace(spec, guessed=True, reason=reason)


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


def _named_pairs(lists: Mapping[str, Numbers]) -> Iterator[tuple[str, str, str]]:
    """The keys of x, of y, and of z or else an empty one."""
    by_words = {names.words(key): key for key in lists}
    for words, key in by_words.items():
        for index, word in enumerate(words):
            y, z = (by_words.get((*words[:index], to.get(word, ""), *words[index + 1 :])) for to in (_TWINS, _DEPTHS))
            if y:
                yield key, y, z or ""


def _may_be_an_axis(numbers: Numbers) -> bool:
    if not 2 * FEWEST_JOINTS <= math.gcd(*numbers.lengths) <= _LONGEST_UNNAMED:
        return False
    return not (names.says(numbers.spec.key, names.VECTOR) or are_flags(np.concatenate(numbers.runs)))


def _typed(scene: Scene, numbers: Numbers) -> Iterator[Numbers]:
    """A few raw numbers say little of their type, so each type in which they could be places is tried."""
    if numbers.spec.storage is not Storage.RAW or not numbers.spec.guessed:
        yield numbers
        return
    for dtype in dict.fromkeys((numbers.spec.dtype, *_RAW_TYPES)):
        if each := _retyped(scene, numbers, dtype):
            values = np.concatenate(each.runs)
            sizes = np.abs(values[~np.isnan(values) & (values != 0)])
            # The halves of wider numbers: every other one is empty, or only has the sign.
            halves = any(np.all(np.isin(values[start::2], (0, -1, 255, 65535))) for start in (0, 1))
            if len(sizes) and sizes.max() < 1e5 and np.median(sizes) > 0.02 and not halves:
                yield each


def _retyped(scene: Scene, numbers: Numbers, dtype: str) -> Numbers | None:
    if dtype == numbers.spec.dtype:
        return numbers
    found = Numbers.of(scene.probe, replace(numbers.spec, dtype=dtype))
    return found and found.only([record in numbers.records for record in found.records])


def _paired(scene: Scene, lists: Mapping[str, Numbers], x: str, y: str, z: str | None = None) -> FeatureSpec | None:
    """`z` is None where the keys do not say which is x."""
    named, found = z is not None, []
    for first, second in [(x, y)] if named else [(x, y), (y, x)]:
        for across in _typed(scene, lists[first]):
            down = _alike(scene, across, lists[second])
            if down is not None:
                deep = {Part.DEPTH: z} if z and _alike(scene, across, lists[z]) else {}
                spec = replace(across.spec, order=Order.XY, parts={Part.Y: second, **deep})
                table = np.stack([np.concatenate(each.runs) for each in (across, down)], axis=1)
                found.append(_with_flags(scene, lists, across, spec, table))
    best = best_of(found)
    if best is None:
        return None
    if named:
        sure = is_borne_out(best, says_joints(best) or _are_plain_points(lists, best))
    else:  # Any two lists differ as x and y do.
        sure = best.is_known or (best.padded and is_borne_out(best, hinted=False))
    return best.as_spec("lists of x and y") if sure else None


def _alike(scene: Scene, own: Numbers, part: Numbers) -> Numbers | None:
    """The part as it would be decoded, if it has as many numbers."""
    if own.spec.storage is Storage.RAW and part.spec.storage is Storage.RAW:
        found = _retyped(scene, part, own.spec.dtype)
    else:
        found = part if part.spec.storage in (Storage.PLAIN, Storage.TENSOR, own.spec.storage) else None
    return found if found and found.lengths == own.lengths else None


def _are_plain_points(lists: Mapping[str, Numbers], reading: Reading) -> bool:
    """Beside lists of their shapes or colours, x and y are the centres of objects."""
    lengths = lists[reading.spec.key].lengths
    beside = (key for key, each in lists.items() if each.lengths == lengths)
    return bool(reading.spec.image) and reading.count >= 3 and not any(names.says(key, _OF_OBJECTS) for key in beside)


def _flat(scene: Scene, lists: Mapping[str, Numbers], key: str) -> FeatureSpec | None:
    numbers, named = lists[key], names.says(key, names.JOINTS)
    fewest = 1 if numbers.spec.storage is Storage.RAW else 2 * FEWEST_JOINTS
    if not named and (names.says(key, names.NOT_WAVEFORM) or not fewest <= max(numbers.lengths) <= _LONGEST_UNNAMED):
        return None
    types = list(_typed(scene, numbers))
    readings = [] if names.says_3d(key) else [each for own in types for each in readings_of(scene, lists, own) if each]
    # The high and low bytes of any numbers differ more than x and y do, so single bytes need other grounds.
    wide = [each for each in readings if each.spec.dtype != "uint8"]
    best = best_of(wide or readings)
    if best and not (named or best.is_known) and any(_is_signal(each, best) for each in types):
        return None
    if best and (wide or named or best.is_known) and is_borne_out(best, says_joints(best)):
        return best.as_spec(f"runs of {', '.join(best.spec.columns)}")
    return next(filter(None, (_in_space(scene, each) for each in types)), None) if named else None


def _is_signal(numbers: Numbers, reading: Reading) -> bool:
    """An outline that is stored a column at a time is smooth too, but for where one column ends."""
    if numbers.spec.dtype != reading.spec.dtype or not scatter.is_signal(numbers.runs):
        return False
    if not reading.spec.planar:
        return True
    steps = np.abs([np.diff(run[: reading.count + 1]) for run in numbers.runs if len(run)]).mean(axis=0)
    return bool(steps[-1] < 2.5 * steps[:-1].mean())


def readings_of(scene: Scene, lists: Mapping[str, Numbers], numbers: Numbers) -> Iterator[Reading | None]:
    for width in (2, 3, 4):
        for spec, rows in _cuts(numbers, width):
            for order, columns in JOINT_COLUMNS.items():
                if len(columns) == width and _suits(rows, columns, spec.planar):
                    table = rows[:, [columns.index("x"), columns.index("y"), *range(2, width)]]
                    yield _with_flags(scene, lists, numbers, replace(spec, order=order), table)


def _cuts(numbers: Numbers, width: int) -> Iterator[tuple[FeatureSpec, Array]]:
    """Each way to have a row of that width for each joint."""
    spec, last, lengths = numbers.spec, numbers.last_axis, set(numbers.lengths) - {0}
    if any(length % width for length in lengths):
        return
    values, whole = np.concatenate(numbers.runs), math.gcd(*lengths) // width
    if last is None or last in (1, width) or (last > 4 and last % width == 0):
        yield replace(spec, planar=False), values.reshape(-1, width)
    if last is None or last == 1:
        # Where all records have as many people, only a skeleton's length tells where one ends.
        people = range(2, 9) if len(lengths) == 1 and names.says(spec.key, names.JOINTS) else ()
        counts = [whole, *(whole // n for n in people if whole % n == 0 and _is_a_body(whole // n))]
    else:
        counts = [n for n in (last, last // width) if last > 4 and whole % n == 0 and n in (whole, last / width)]
    for count in counts:
        rows = values.reshape(-1, width, count).swapaxes(1, 2).reshape(-1, width)
        if lengths == {count * width}:
            yield replace(spec, planar=True), rows
        elif count > 2 * FEWEST_JOINTS:
            yield replace(spec, planar=True, axes="pcj", shape=(-1, width, count)), rows


def _is_a_body(count: int) -> bool:
    return usual_skeleton(count).name != POINTS


def _suits(rows: Array, columns: Sequence[str], planar: bool) -> bool:
    """Flags and scores are no depth, and two joints in a row are not one with four numbers."""
    rows = rows[np.isfinite(rows).all(axis=1) & (rows[:, :2] > 0).any(axis=1)]
    if "depth" not in columns or not len(rows):
        return bool(len(rows))
    depths = rows[:, 2]
    if planar and np.mean(np.isin(depths, (0, -1))) > 0.3:  # The padded end of a list.
        return False
    if "visible" not in columns:
        return not (depths.max() > 0 and (are_flags(depths) or are_scores(depths)))
    return are_flags(rows[:, 3]) or not are_scores(rows[:, 1].clip(0)) or bool(np.mean(depths < 0) > 0.15)


def _with_flags(
    scene: Scene, lists: Mapping[str, Numbers], numbers: Numbers, spec: FeatureSpec, table: Array
) -> Reading | None:
    """Joints that have no flags of their own take those of the nearest list that has one for each."""
    counts = np.array(numbers.lengths) // (1 if Part.Y in spec.parts else len(spec.columns))
    others = [] if "visible" in spec.columns else _lists_of_flags(scene, lists, spec.all_keys, counts.tolist())
    if not others:
        return read_as(scene, numbers, spec, table, counts)
    own = {each.spec.key: each for each in others}
    flags = own[names.by_nearness(spec.key, own)[0]]
    key, is_raw = flags.spec.key, flags.spec.storage is Storage.RAW
    spec = replace(spec, parts={**spec.parts, Part.VISIBILITY: key}, flags_dtype=flags.spec.dtype * is_raw)
    spec = replace(spec, flags=Flags.OCCLUDED) if names.says(key, names.OCCLUSION) else spec
    return read_as(scene, numbers, spec, table, counts, np.concatenate(flags.runs))


def _lists_of_flags(
    scene: Scene, lists: Mapping[str, Numbers], taken: Collection[str], counts: list[int]
) -> list[Numbers]:
    found = []
    for key, each in lists.items():
        named = names.says(key, names.VISIBILITY | names.OCCLUSION)
        if key in taken or not (named or max(counts) >= FEWEST_JOINTS) or names.says(key, names.LABEL):
            continue
        if not _is_nearest(key, taken, lists):
            continue
        for flags in _with_lengths(scene, each, counts):
            values = np.concatenate(flags.runs)
            if (are_flags(values) and (named or values.max() > 0)) or (named and are_scores(values)):
                found.append(flags)
                break
    return found


def _is_nearest(flags: str, own: Collection[str], lists: Mapping[str, Numbers]) -> bool:
    """Flags that share a word with other places, and none with these, belong to those."""
    words, length = set(names.words(flags)), max(lists[flags].lengths)
    rivals = (key for key, each in lists.items() if key != flags and max(each.lengths) > length)
    ours, theirs = (max((len(words & set(names.words(key))) for key in keys), default=0) for keys in (own, rivals))
    return ours > 0 or theirs == 0


def _with_lengths(scene: Scene, numbers: Numbers, lengths: list[int]) -> Iterator[Numbers]:
    """In each type in which it has them."""
    if numbers.spec.storage is not Storage.RAW:
        yield from [numbers] * (numbers.lengths == lengths and numbers.spec.storage is not Storage.NPY)
        return
    size = sum(numbers.lengths) * np.dtype(numbers.spec.dtype or "uint8").itemsize / sum(lengths)
    # Small whole numbers, read as floats, are tiny scores.
    for dtype in ("uint8", *reversed(_RAW_TYPES)):
        if np.dtype(dtype).itemsize == size and (each := _retyped(scene, numbers, dtype)) and each.lengths == lengths:
            yield each


def says_joints(reading: Reading) -> bool:
    key = reading.spec.key
    if not reading.spec.image:
        return names.says(key, names.SURE_JOINTS) and reading.count >= 3
    in_pixels = reading.spec.units is Units.PIXELS
    return names.says(key, names.JOINTS) and (in_pixels or (reading.inside > 0.95 and not names.says(key, _ANGLES)))


def is_borne_out(reading: Reading, hinted: bool) -> bool:
    """Without a picture, shape alone is not enough: a table's rows can have one too."""
    if not reading.spec.image:
        says = names.says(reading.spec.key, names.JOINTS - _ANGLES)
        return hinted or (says and reading.is_shaped) or reading.is_known
    if reading.spans and (hinted or reading.is_shaped or (reading.is_body and reading.contrasts[0] > 3)):
        return True
    return reading.is_known


def _in_space(scene: Scene, numbers: Numbers) -> FeatureSpec | None:
    key, count = numbers.spec.key, math.gcd(*numbers.lengths)
    # SMPL's 72 pose angles are 24 x 3 as well.
    if count % 3 or not (names.says_3d(key) or not names.says(key, {"pose", "poses"})):
        return None
    naming = name_skeleton(np.concatenate(numbers.runs).reshape(-1, count // 3, 3), key)
    if not (naming.fit > 0.5 or (names.says_3d(key) and usual_skeleton(count // 3).name != POINTS)):
        return None
    spec = replace(numbers.spec, role=Role.JOINTS_3D, image=scene.owner(key).key, guessed=True)
    return with_skeleton(replace(spec, reason="runs of x, y, z under a name that says joints"), naming)

"""Which arrays are pictures, and of what shape and type."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...errors import MediaError
from ...records.example import Example, Kind
from ...sample import Array
from ..decode.pictures import dtype_of_pixels, pictures_of
from ..decode.values import shape_text, stated, stated_shape
from ..probe import Probe
from ..spec import FeatureSpec, Part, Role, Storage, Wrapping
from . import names
from .dtypes import likely_dtypes
from .shapes import MAX_BANDS, MIN_SIDE, Roughness, Run, fits
from .storage import inside, some_blobs, wrapping_of

# The most roughness that still passes for a picture, by what the key's name says.
_ROUGHEST, _ROUGHEST_NAMED, _ROUGHEST_VECTOR = 0.8, 0.92, 0.5
_FEWEST_VALUES, _FEWEST_NAMED = 196, MIN_SIDE**2
_COLOURS = (1, 3, 4)
_MAX_SIZE_KEYS = 16
_MAX_ASPECT = 10
_SIZES = (Part.FRAMES, Part.HEIGHT, Part.WIDTH, Part.CHANNELS)
SWAPPED = "its rows only line up with the stated height and width exchanged"
_SIZE_WORDS = {Part.HEIGHT: names.HEIGHT, Part.WIDTH: names.WIDTH, Part.CHANNELS: names.CHANNELS}


@dataclass(frozen=True)
class _Values:
    """A feature's arrays in the probed records. Raw bytes are uint8 here, whatever they stand for."""

    spec: FeatureSpec
    examples: Sequence[Example]
    arrays: Sequence[Array]

    @property
    def raw(self) -> bool:
        return self.spec.storage is Storage.RAW

    def dtypes(self) -> list[str]:
        return likely_dtypes([array.data for array in self.arrays]) if self.raw else [self.spec.dtype]

    def most_common(self, dtype: str) -> list[Array]:
        size = Counter(array.size for array in self.arrays).most_common(1)[0][0]
        return [array.view(dtype) if self.raw else array for array in self.arrays if array.size == size]


def _values(probe: Probe, spec: FeatureSpec) -> _Values | None:
    if probe.kinds()[spec.key] is Kind.BYTES and spec.storage in (Storage.PLAIN, Storage.ENCODED):
        blobs = some_blobs(probe, spec.key)
        spec = replace(spec, storage=Storage.RAW, wrapping=wrapping_of(blobs) if blobs else Wrapping.NONE)
    # Unwrapping costs as much as the records are long.
    some = probe if spec.wrapping is Wrapping.NONE else Probe(probe.examples[:: len(probe.examples) // 6 + 1])
    found = some.values(replace(spec, dtype="")) or probe.values(replace(spec, dtype=""))
    if not found or found[0][1].dtype.kind == "c":
        return None
    examples, arrays = zip(*found, strict=True)
    if spec.storage is Storage.PLAIN and arrays[0].dtype.kind == "i":
        low, high = min(array.min() for array in arrays), max(array.max() for array in arrays)
        spec = replace(spec, dtype="" if low < 0 or high > 65535 else "uint8" if high < 256 else "uint16")
    elif spec.storage is not Storage.RAW:
        spec = replace(spec, dtype=arrays[0].dtype.name)
    return _Values(spec, examples, arrays)


def guess_picture(probe: Probe, spec: FeatureSpec) -> FeatureSpec | None:
    """The spec of an array, or of what passed for text, as a picture, if it is one."""
    if spec.role is Role.TEXT and not _may_be_pixels(probe, spec):
        return None
    values = _values(probe, spec)
    if values is None:
        return None
    if spec.shape or Part.SHAPE in spec.parts or values.arrays[0].ndim > 1:
        return _of_known_shape(replace(values, spec=spec) if values.raw else values)
    if max(array.size for array in values.arrays) < MIN_SIDE * 2:
        return None
    for parts, named in _size_parts(probe, values):
        if (sized := _sized(values, parts)) and (found := _judged(values, sized, named)):
            return found
    return _shapeless(values) or _of_packed_shape(probe, values)


def stated_picture(probe: Probe, spec: FeatureSpec, parts: Mapping[Part, str]) -> FeatureSpec | None:
    """The spec of values that are known to be a picture, whose size may be in `parts`."""
    values = _values(probe, spec)
    if values is None:
        return None
    if values.arrays[0].ndim > 1:
        return _with_axes(values, replace(values.spec, role=Role.IMAGE))
    if Part.HEIGHT not in parts or Part.WIDTH not in parts:
        return None
    unfit = replace(values.spec, role=Role.IMAGE, dtype="", parts=parts)
    return _lined_up(values, sized) if (sized := _sized(values, parts)) else unfit


def with_stated_shape(probe: Probe, spec: FeatureSpec) -> FeatureSpec:
    """An array's spec, with the feature that gives its shape if there is one."""
    if spec.shape or spec.storage not in (Storage.RAW, Storage.PLAIN):
        return spec
    # `label/shape` is not the shape of `weights`, even where it would fit.
    own = {*names.words(spec.key), *names.SHAPE, *names.PICTURE, "array", "tensor", "data"}
    shapes = [key for key in probe.integer_keys if names.says(key, names.SHAPE) and own.issuperset(names.words(key))]
    shapes = [key for key in shapes if key != spec.key]
    values = _values(probe, spec) if shapes else None
    for key in names.by_nearness(spec.key, shapes)[:_MAX_SIZE_KEYS]:
        if values and (sized := _sized(values, {Part.SHAPE: key}, channels=False)):
            dtype = sized.dtype if values.raw else ""
            return replace(sized, role=Role.ARRAY, dtype=dtype, reason=f"its length fits the shape in {key}")
    return spec


def candidates(probe: Probe, spec: FeatureSpec, dtype: str = "", limit: int = 6) -> list[FeatureSpec]:
    """Ways to see a feature as a picture, the likeliest first, whether or not any of them looks like one."""
    values = _values(probe, spec)
    if values is None:
        return []
    ranked = []
    fitting, plain = values.dtypes(), replace(values.spec, role=Role.IMAGE, slices=False)
    for place, name in enumerate([dtype] if dtype and dtype in fitting else fitting[:3]):
        run = Run(values.most_common(name))
        usual = run.interleaved()
        for channels in dict.fromkeys((usual, *_COLOURS)):
            for rank, fit in enumerate(fits(run, channels)[:3]):
                doubt = 0.3 * place + 0.25 * (channels != usual) + 0.15 * rank
                picture = replace(plain, dtype=name, channels_first=fit.channels_first)
                ranked.append((doubt + fit.roughness.worst * bool(doubt), replace(picture, shape=fit.shape)))
                height, width = fit.shape[:2]
                if not (place or rank) and channels == 3 == len(fit.shape):
                    ranked.append((1.0, replace(picture, shape=(3, height, width), channels_first=True)))
    ranked.sort(key=lambda each: each[0])
    return list({(each.dtype, each.shape): each for _, each in ranked}.values())[:limit]


def _may_be_pixels(probe: Probe, spec: FeatureSpec) -> bool:
    """Base64 is text, and so are the pixels of a dull picture."""
    blobs = some_blobs(probe, spec.key)
    if spec.storage is not Storage.PLAIN or min(map(len, blobs), default=0) < _FEWEST_VALUES:
        return False
    if wrapping_of(blobs) is Wrapping.BASE64:
        return True
    # Prose, and fields padded with blanks.
    head = inside(blobs[:1], spec.wrapping)[0][:4096]
    return (
        head.count(b" ") + head.count(b"\n") < 0.02 * len(head) or len(set(map(len, blobs))) == 1 < len(set(head)) - 20
    )


def _size_parts(probe: Probe, values: _Values) -> Iterator[tuple[dict[Part, str], bool]]:
    """Features that may give the size, and whether their names say so."""
    key = values.spec.key
    integers = [each for each in probe.integer_keys if each != key]
    first = values.examples[0]
    lengths = {each: len(steps[0]) for each in integers if (steps := first.steps(each))}
    scalars = [each for each, length in lengths.items() if length == 1]
    floats = [each for each, kind in probe.kinds().items() if kind is Kind.FLOAT and each != key]
    named = {
        part: names.by_nearness(key, (each for each in scalars + floats if names.says(each, hints)))[:3]
        for part, hints in _SIZE_WORDS.items()
    }
    counts = [each for each in scalars if names.says(each, names.FRAMES)][:3]
    clips = [*({Part.FRAMES: each} for each in counts), {}]
    for height, width, frames in itertools.product(named[Part.HEIGHT], named[Part.WIDTH], clips):
        plane = {Part.HEIGHT: height, Part.WIDTH: width} | frames
        yield from ((plane | {Part.CHANNELS: channels}, True) for channels in named[Part.CHANNELS])
        yield plane, True
    for each in names.by_nearness(key, (each for each, length in lengths.items() if 2 <= length <= 4))[:_MAX_SIZE_KEYS]:
        yield {Part.SHAPE: each}, False
    # Under other names, sizes give themselves away by multiplying to the length. Content tells which is the width.
    sides = {each: int(first.steps(each)[0].numbers[0]) for each in scalars}
    length = values.arrays[0].size
    keys = [each for each, side in sides.items() if side >= MIN_SIDE and length % side == 0][:_MAX_SIZE_KEYS]
    pairs = [(a, b) for a, b in itertools.product(keys, repeat=2) if length % (sides[a] * sides[b]) == 0]
    planes = [{Part.HEIGHT: a, Part.WIDTH: b} for a, b in sorted(pairs, key=lambda pair: pair[0] == pair[1])]
    fitting = [(sized, plane) for plane in planes if (sized := _sized(values, plane))]
    fitting.sort(key=lambda each: _roughness(values, _with_axes(values, each[0])).worst)
    yield from ((plane, False) for _, plane in fitting[:1])


def _sized(values: _Values, parts: Mapping[Part, str], channels: bool = True) -> FeatureSpec | None:
    """The picture's spec if the sizes in `parts` fit nearly every record. `channels` lets them leave those out."""
    spec = replace(values.spec, role=Role.IMAGE, parts=parts)
    ratios = []
    for example, array in zip(values.examples, values.arrays, strict=True):
        sizes = stated_shape(example, spec) or [stated(example, spec, p) or 0 for p in _SIZES if p in parts]
        count = math.prod(sizes) if sizes and min(sizes) > 0 else 0
        ratios.append(array.size // count if count and array.size % count == 0 else 0)
    ratio = Counter(ratios).most_common(1)[0][0]
    if not ratio or sum(map(bool, ratios)) < 0.7 * len(ratios):
        return None
    rank = len(stated_shape(values.examples[ratios.index(ratio)], spec))
    open_channels = channels and Part.CHANNELS not in parts and rank in (0, 2)
    if not values.raw:
        return spec if ratio == 1 or (open_channels and ratio <= MAX_BANDS) else None
    blobs = [array.data for array, each in zip(values.arrays, ratios, strict=True) if each == ratio]
    if open_channels:
        dtype = dtype_of_pixels(blobs, ratio)
        return replace(spec, dtype=dtype) if ratio // np.dtype(dtype).itemsize <= MAX_BANDS else None
    dtype = next((name for name in likely_dtypes(blobs) if np.dtype(name).itemsize == ratio), "")
    return replace(spec, dtype=dtype) if dtype else None


def _judged(values: _Values, spec: FeatureSpec, named: bool) -> FeatureSpec | None:
    """An author who stores a height and a width means a picture, even one of noise, unless the name says otherwise."""
    found = _lined_up(values, spec)
    key, sizes = spec.key, " and ".join(dict.fromkeys(spec.parts.values()))
    if (named and not _is_vector(key)) or _passes(key, _roughness(values, found)):
        reason = f"its length fits the size in {sizes}, as {spec.dtype or 'int64'}"
        return replace(found, guessed=True, reason=reason + f"; {SWAPPED}" * (found.parts != spec.parts))
    return None


def _lined_up(values: _Values, spec: FeatureSpec) -> FeatureSpec:
    """Pillow gives the width first and NumPy the height, so the two often end up under each other's key."""
    parts, as_stated = spec.parts, _with_axes(values, spec)
    if Part.HEIGHT not in parts or _roughness(values, as_stated).worst < 0.9:
        return as_stated
    exchanged = {**parts, Part.HEIGHT: parts[Part.WIDTH], Part.WIDTH: parts[Part.HEIGHT]}
    swapped = _with_axes(values, replace(spec, parts=exchanged))
    return swapped if _roughness(values, swapped).worst < 0.65 else as_stated


def _of_packed_shape(probe: Probe, values: _Values) -> FeatureSpec | None:
    """A picture whose sizes are in other features as digits, or as the bytes of an array."""
    own = values.spec.key
    keys = names.by_nearness(own, (key for key, kind in probe.kinds().items() if kind is Kind.BYTES and key != own))
    shapes, heights, widths = (
        [key for key in keys if names.says(key, hints)][:3] for hints in (names.SHAPE, names.HEIGHT, names.WIDTH)
    )
    planes = [{Part.HEIGHT: height, Part.WIDTH: width} for height, width in itertools.product(heights, widths)]
    for parts in (*({Part.SHAPE: key} for key in shapes), *planes):
        if sized := _sized(values, parts):
            return _judged(values, sized, names.says(own, names.PICTURE))
    return None


def _of_known_shape(values: _Values) -> FeatureSpec | None:
    spec = _with_axes(values, replace(values.spec, role=Role.IMAGE))
    pixels = _pixels(values, spec)
    if not pixels or min(pixels[0].shape[:2]) < (2 if names.says(spec.key, names.PICTURE) else MIN_SIDE):
        return None
    shape = stated_shape(values.examples[0], spec) or values.arrays[0].shape
    roughness = _roughness(values, spec)
    has_colours = len(shape) > 2 and pixels[0].shape[2] in _COLOURS and not _is_vector(spec.key)
    # An axis of one or three channels is a strong sign in itself, which only noise outweighs.
    signed = has_colours and (names.says(spec.key, names.PICTURE) or roughness.best < 0.7)
    if signed or _passes(spec.key, roughness):
        reason = f"{spec.reason}; as {shape_text(shape)} it {'has the shape of' if signed else 'looks like'} a picture"
        return replace(spec, guessed=True, reason=reason)
    return None


def _with_axes(values: _Values, spec: FeatureSpec) -> FeatureSpec:
    """Settle whether the channels come first."""
    shape = stated_shape(values.examples[0], spec) or values.arrays[0].shape
    last, first = replace(spec, channels_first=False), replace(spec, channels_first=True)
    if len(shape) > 2 and (shape[-1] <= 4) != (shape[-3] <= 4):
        return first if shape[-3] <= 4 else last
    if len(shape) > 2 and shape[-1] > 4:
        # A volume is smooth along every axis, so its sizes must tell: pictures tend to be square, and wider than deep.
        depth, middle, end = shape[-3:]
        if (middle != end or depth == middle) and (depth == middle != end or end < depth):
            return last
        return replace(last, slices=True) if len(shape) == 3 and depth > MAX_BANDS else first
    pixels = _pixels(values, last) if len(shape) < 3 else []
    if not pixels or pixels[0].shape[2] == 1 or min(pixels[0].shape[:2]) < MIN_SIDE:
        return last
    height, width, channels = pixels[0].shape
    run = Run(pixels)
    # Read the wrong way, the neighbour is several pixels away and the row below several rows.
    planar = run.gap(1) + run.gap(width) < 0.8 * (run.gap(channels) + run.gap(width * channels))
    return first if planar and run.interleaved() == 1 and run.roughness(height, width, 1).worst < 0.9 else last


def _pixels(values: _Values, spec: FeatureSpec) -> list[Array]:
    """A few pictures of one size."""
    found: list[Array] = []
    for example in {id(example): example for example in values.examples}.values():
        try:
            pictures = pictures_of(example, spec)
        except MediaError:
            continue
        arrays = [each.array for each in pictures[:: len(pictures) // 2 + 1] if each.array is not None]
        found += [array for array in arrays if array.shape == (found or arrays)[0].shape]
        if sum(array.size for array in found) > 300_000:
            break
    return found


def _roughness(values: _Values, spec: FeatureSpec) -> Roughness:
    pixels = _pixels(values, spec)
    if not pixels or min(pixels[0].shape[:2]) < MIN_SIDE:
        return Roughness(1, 1, 1)
    return Run(pixels).roughness(*pixels[0].shape)


def _is_vector(key: str) -> bool:
    return names.says(key, names.VECTOR | names.JOINTS | names.BOXES) and not names.says(key, names.PICTURE)


def _passes(key: str, roughness: Roughness) -> bool:
    if _is_vector(key):
        return roughness.worst < _ROUGHEST_VECTOR
    if names.says(key, names.PICTURE):
        return roughness.worst < _ROUGHEST_NAMED or max(roughness.along, roughness.alignment) < _ROUGHEST_VECTOR
    return roughness.worst < _ROUGHEST


def _shapeless(values: _Values) -> FeatureSpec | None:
    key, dtypes = values.spec.key, values.dtypes()
    arrays = values.most_common(dtypes[0])
    named = names.says(key, names.PICTURE)
    if len(arrays) < 0.7 * len(values.arrays) or arrays[0].size < (_FEWEST_NAMED if named else _FEWEST_VALUES):
        return None
    if arrays[0].dtype.kind == "f" and names.says(key, names.JOINTS | names.BOXES):
        return None
    run = Run(arrays)
    fit = next(iter(fits(run)), None)
    if fit is None or not _passes(key, fit.roughness):
        return None
    # A long table of smooth signals is smooth both ways too.
    height, width, channels = (*fit.shape[-2:], 1) if fit.channels_first else fit.shape[-3:]
    if not named and (channels == 2 or max(height, width) > (_MAX_ASPECT if channels <= 4 else 2) * min(height, width)):
        return None
    # Few numbers agree by chance more often.
    if fit.roughness.worst > 1 - 2.5 / math.sqrt(1 + np.count_nonzero(run.values != run.values[0])) and not named:
        return None
    if not named and run.is_one_wave(width * channels, channels):
        return None
    dtype, shape = dtypes[0], fit.shape
    if values.raw and dtypes[:2] == ["uint16", "uint8"] and len(shape) == 3 and _doubled(arrays[0], shape):
        dtype, shape = "uint8", (shape[0], 2 * shape[1], 1)
    reason = f"no size is stored; of the shapes that fit its length, {shape_text(shape)} looks most like a picture"
    picture = replace(values.spec, role=Role.IMAGE, dtype=dtype, shape=shape, channels_first=fit.channels_first)
    return replace(picture, guessed=True, reason=reason)


def _doubled(array: Array, shape: tuple[int, ...]) -> bool:
    """A grey picture enlarged by repeating its pixels has its bytes in pairs, as stretched 16 bits do, but rows too."""
    rows = array.reshape(shape)
    return shape[2] == 1 and np.array_equal(rows[::2], rows[1::2]) and not np.any(array % 257)

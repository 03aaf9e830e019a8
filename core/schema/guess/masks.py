"""Which pictures and arrays are masks of another picture."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...errors import MediaError
from ...media.masks import is_colour_coded, mask_classes
from ...records.example import Example
from ...sample import Picture
from ..decode.pictures import Size, pictures_of
from ..probe import Probe
from ..spec import FeatureSpec, Part, Role, Storage
from . import names
from .dtypes import likely_dtypes
from .shapes import Run, looks_like_classes

_RECORDS = 4
_MOST_EDGES = 0.3
_DECODED_PIXELS = 2_000_000


def pictures_in(example: Example, spec: FeatureSpec, owner: Size | None = None) -> list[Picture]:
    try:
        return pictures_of(example, spec, owner)
    except MediaError:
        return []


def _size(example: Example, spec: FeatureSpec) -> Size | None:
    return next(((each.width, each.height) for each in pictures_in(example, spec)), None)


def guess_masks(
    probe: Probe, settled: Sequence[FeatureSpec], found: Mapping[str, FeatureSpec]
) -> dict[str, FeatureSpec]:
    """New specs for those of `found` that are masks, or that only another picture gives a size to."""
    pictures = [each for each in (*settled, *found.values()) if each.role is Role.IMAGE]
    if not pictures:
        return {}
    several = len(pictures) > 1
    masks = {each.key for each in pictures if several and each.key in found and _holds_classes(probe, each)}
    if len(masks) == len(pictures):
        masks = {key for key in masks if names.says(key, names.MASK) and not names.says(key, names.PICTURE)}
    owners = {each.key: each for each in pictures if each.key not in masks}
    changed = {}
    for key, spec in found.items():
        hints = names.MASK if spec.storage is Storage.BYTE_LIST else names.SURE_MASK
        stackable = names.says(key, hints) and spec.role in (Role.IMAGE, Role.ARRAY)
        if stackable or key in masks or spec.role in (Role.ARRAY, Role.TEXT):
            nearest = [owners[each] for each in names.by_nearness(key, owners.keys() - {key})[:6]]
            if stackable and nearest and (stack := _instances(probe, spec, nearest[0])):
                changed[key] = stack
                continue
            if spec.role is Role.IMAGE and key not in masks:
                continue
            attach = _as_mask if key in masks else _sized_by
            if attached := next(filter(None, (attach(probe, spec, owner) for owner in nearest)), None):
                changed[key] = attached
            elif key in masks and nearest and names.says(key, names.SURE_MASK):
                changed[key] = _mask(probe, spec, nearest[0])
    return changed


def _holds_classes(probe: Probe, spec: FeatureSpec, owner: FeatureSpec | None = None) -> bool:
    varied, seen = False, 0
    named = names.says(spec.key, names.MASK - {"target", "gt", "truth", "y"})
    for example in [each for each in probe.examples if each.steps(spec.key)][:_RECORDS]:
        pictures = pictures_in(example, spec, _size(example, owner) if owner else None)
        # The first slices of a volume are blank.
        for picture in pictures[len(pictures) // 2 :][:1]:
            # Drawings and scanned pages also have few colours, so only the name can tell.
            if not named and (picture.format == "jpeg" or picture.channels not in (1, 3)):
                return False
            try:
                values = mask_classes(picture)
            except MediaError:
                continue
            if not named and is_colour_coded(picture, values):
                return False
            few = names.says(spec.key, names.SURE_MASK) and values.dtype.kind in "iu" and values.max() < 32
            if not (few or looks_like_classes(values)):
                return False
            varied, seen = varied or values.min() < values.max(), seen + values.size
        if varied and seen > _DECODED_PIXELS:
            break
    return varied or (seen > 0 and names.says(spec.key, names.MASK))


def _instances(probe: Probe, spec: FeatureSpec, owner: FeatureSpec) -> FeatureSpec | None:
    """One plane for each object, all in one value, so that its length changes from record to record."""
    if spec.in_files:
        return None
    raw = spec.storage is Storage.RAW
    values = Probe(probe.examples[:16]).values(replace(spec, dtype="") if raw else spec, each=1)
    counts, planes = set(), []
    for example, array in values:
        pictures = pictures_in(example, owner)
        plane = (pictures[0].height, pictures[0].width) if len(pictures) == 1 else None
        if plane is None or array.size % math.prod(plane) or array.shape[1:] not in ((), plane):
            return None
        counts.add(array.size // math.prod(plane))
        planes.append(array)
    if spec.storage is Storage.BYTE_LIST and max(counts, default=0) > 1:
        return _stack_of_bytes(probe, spec, owner)
    if len(counts) < 2:
        return None
    dtypes = likely_dtypes([each.data for each in planes]) if raw else []
    dtype = next((name for name in dtypes if math.gcd(*counts) % np.dtype(name).itemsize == 0), spec.dtype)
    stack = replace(spec, role=Role.MASK, dtype=dtype, shape=(), parts={}, image=owner.key, channels_first=False)
    reason = f"a changing number of planes of the size of the picture {owner.key}"
    stack = replace(stack, instances=True, slices=planes[0].ndim == 3, guessed=True, reason=reason)
    return stack if _holds_classes(probe, stack, owner) else None


def _stack_of_bytes(probe: Probe, spec: FeatureSpec, owner: FeatureSpec) -> FeatureSpec | None:
    """One plane of two values for each object. The planes lie one after another, or side by side as channels do."""
    stack = FeatureSpec(spec.key, Role.MASK, spec.storage, dtype="uint8", instances=True, image=owner.key, guessed=True)
    edges = {}
    for last in (False, True):
        trial = replace(stack, objects_last=last)
        found = (pictures_in(each, trial, _size(each, owner)) for each in probe.examples[:_RECORDS])
        planes = [each.array for pictures in found for each in pictures if each.array is not None]
        if not planes or any(np.any((each != 0) & (each != each.max())) for each in planes):
            return None
        count = sum(np.count_nonzero(np.diff(each, axis=axis)) for each in planes for axis in (0, 1))
        edges[last] = count / sum(each.size for each in planes)
    last = edges[True] < edges[False]
    reason = f"one byte to a value, as planes of the size of the picture {owner.key}, one for each object"
    return replace(stack, objects_last=last, reason=reason) if edges[last] < _MOST_EDGES else None


def _as_mask(probe: Probe, spec: FeatureSpec, owner: FeatureSpec) -> FeatureSpec | None:
    """A mask's patches say less about its shape than the picture does."""
    if spec.shape and (sized := _sized_by(probe, replace(spec, shape=(), channels_first=False), owner)):
        return sized
    examples = [each for each in probe.examples if pictures_in(each, spec)][:_RECORDS]
    return _mask(probe, spec, owner) if all(_size(each, spec) == _size(each, owner) for each in examples) else None


def _mask(probe: Probe, spec: FeatureSpec, owner: FeatureSpec) -> FeatureSpec:
    counts = [
        (len(pictures_in(each, spec, _size(each, owner))), len(pictures_in(each, owner))) for each in probe.examples[:8]
    ]
    instances = all(frames <= 1 for _, frames in counts) and any(masks > 1 for masks, _ in counts)
    reason = f"a few whole numbers in patches, beside the picture {owner.key}"
    return replace(spec, role=Role.MASK, image=owner.key, instances=instances, guessed=True, reason=reason)


def _sized_by(probe: Probe, spec: FeatureSpec, owner: FeatureSpec) -> FeatureSpec | None:
    """A mask or a depth map with one value for each of the owner's pixels."""
    if spec.shape or spec.in_files or (spec.role is Role.TEXT and spec.storage is Storage.TENSOR):
        return None
    examples = [each for each in probe.examples if each.steps(spec.key)][:_RECORDS]
    if spec.role is Role.TEXT:
        if min((len(blob) for blob in Probe(examples).blobs(spec.key)), default=0) < 64:
            return None
        spec = replace(spec, storage=Storage.RAW)
    raw = spec.storage is Storage.RAW
    values = Probe(examples).values(replace(spec, dtype="") if raw else spec, each=1)
    if not values or values[0][1].size < 64:
        return None
    sizes = [_size(example, owner) or (0, 0) for example, _ in values]
    ratios = Counter(array.size / max(w * h, 1) for (_, array), (w, h) in zip(values, sizes, strict=True))
    dtypes = likely_dtypes([array.data for _, array in values]) if raw else []
    dtype = next((name for name in dtypes if np.dtype(name).itemsize in ratios), "")
    if len(ratios) > 1 or not (dtype if raw else 1 in ratios):
        return None
    sized = replace(spec, role=Role.IMAGE, dtype=dtype or spec.dtype, image=owner.key, guessed=True)
    if values[0][1].ndim < 2:
        plane: dict[Part, str] = {part: key for part, key in owner.parts.items() if part in (Part.HEIGHT, Part.WIDTH)}
        same = len({_size(example, owner) for example in probe.examples} - {None}) == 1
        sized = replace(sized, parts=plane, shape=(sizes[0][1], sizes[0][0], 1) if same and not plane else ())
    if _holds_classes(probe, sized, owner):
        return _mask(probe, sized, owner)
    pixels = [each.array for each in pictures_in(values[0][0], sized, sizes[0])[:1] if each.array is not None]
    if pixels and Run(pixels).roughness(*pixels[0].shape).worst < 0.8:
        return replace(sized, reason=f"it has a value for each pixel of {owner.key}, and looks like a picture")
    return None

"""Floats and wide integers as an image file's levels. One value has one level in all of a feature's pictures."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...catalog.passes import run_chunks
from ...errors import MediaError
from ...media.images import pixels_of
from ...records.example import parse
from ...records.record_set import RecordSet
from ...run.jobs import Job
from ...run.placement import Work, executor_for
from ...sample import Array
from ...schema.decode.record import to_sample
from ...schema.schema import Schema
from ...schema.spec import FeatureSpec, Role, Storage

_PICTURES = (Role.IMAGE, Role.MASK)
_FILE_DTYPES = ("uint8", "uint16")
_USUAL = ((0, 1), (-0.5, 0.5), (-1, 1))
# Floats that stay below this are no levels from 0 to 255, and would come out nearly black as such.
_DARK = 32

_Feature = tuple[int, str]
"""The position of its dataset among those that are open, and its key."""


class _Extent(NamedTuple):
    low: float
    high: float
    whole: bool

    @classmethod
    def of(cls, pixels: Array) -> _Extent:
        low, high = float(pixels.min()), float(pixels.max())
        if not np.isfinite([low, high]).all():
            raise MediaError("its pixels hold NaN or infinity")
        return cls(low, high, pixels.dtype.kind in "iu" or bool(np.all(pixels == np.floor(pixels))))

    def joined(self, other: _Extent) -> _Extent:
        return _Extent(min(self.low, other.low), max(self.high, other.high), self.whole and other.whole)

    def black_and_white(self) -> tuple[float, float]:
        usual = (*_USUAL, (0, 255)) if self.high >= _DARK else _USUAL
        own = self.low, self.high if self.high > self.low else self.low + 1
        return next(((low, high) for low, high in usual if low <= self.low and self.high <= high), own)


class Levels:
    """Where pixels are stored raw, it takes a first pass over the records."""

    def __init__(self, records: RecordSet, schema: Schema, job: Job) -> None:
        self._schema, self._extents = schema, dict[_Feature, _Extent]()
        if any(_needs_measuring(spec) for member in schema.members for spec in member.specs):
            job.begin("Scanning", len(records), "records")
            executor = executor_for(Work.RECORDS, len(records), int(records.sizes.sum()))
            calls = ((each, schema) for each in records.cut(32 << 20, 2048))
            for found in run_chunks(executor, _extents_in, calls, job):
                for feature, extent in found.items():
                    self._extents[feature] = extent.joined(self._extents.get(feature, extent))

    def narrowed(self, pixels: Array, key: str, file: Path, count: Callable[[str], None]) -> Array:
        """As uint8 or uint16. `count` is told what was done to them."""
        member = self._schema.of_file(file)
        spec = next((each for each in member.specs if each.key == key), FeatureSpec(key, Role.IMAGE))
        if pixels.dtype.name in _FILE_DTYPES and not spec.levels:
            return pixels
        own = _Extent.of(pixels)
        extent = self._extents.get((self._schema.members.index(member), key), own)
        is_unit = pixels.dtype.kind == "f" and extent.high <= 1 and spec.role is Role.IMAGE
        if extent.whole and extent.low >= 0 and extent.high < 1 << 16 and not (is_unit or spec.levels):
            return pixels.astype(np.uint8 if extent.high < 256 else np.uint16)
        low, high = spec.levels or extent.black_and_white()
        guess = "" if spec.levels else f'. That is a guess: set "levels" for {key!r} in the overrides'
        count(f"images of {pixels.dtype} were scaled to 8 bits, with {low:g} as black and {high:g} as white{guess}")
        if own.low < low or own.high > high:
            count(f'images had values beyond the "levels" of {key!r}, which became black or white')
        narrow: Array = np.round((pixels.astype(np.float64).clip(low, high) - low) * (255 / (high - low)))
        return narrow.astype(np.uint8)


def _needs_measuring(spec: FeatureSpec) -> bool:
    # A record that states its size may differ in type from the first ones.
    is_narrow = spec.dtype in _FILE_DTYPES and spec.storage is Storage.RAW and bool(spec.shape)
    is_narrow = is_narrow or (spec.storage, spec.dtype) == (Storage.BYTE_LIST, "uint8")
    return spec.role in _PICTURES and not spec.in_files and not (is_narrow or spec.levels)


def _extents_in(records: RecordSet, schema: Schema, check: Callable[[], None]) -> dict[_Feature, _Extent]:
    extents: dict[_Feature, _Extent] = {}
    for record in records.records():
        check()
        member = schema.of_file(record.id.path)
        sample = to_sample(parse(record.payload), [each for each in member.specs if each.role in _PICTURES])
        for picture in (*sample.images, *(mask.picture for mask in sample.masks)):
            if picture.encoded is None and picture.dtype not in _FILE_DTYPES:
                # The record is listed when its turn comes to be written.
                with suppress(MediaError):
                    feature, extent = (schema.members.index(member), picture.key), _Extent.of(pixels_of(picture))
                    extents[feature] = extent.joined(extents.get(feature, extent))
    return extents

"""NaN and infinity."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...layouts.reading import Part, Role, Storage
from ...records.example import Kind
from ..findings import Code, Finding
from ..sql import Connection, each_row
from ..table import Catalog
from .flaw import Flaw, Subject


def _message(bad: int, count: int) -> str:
    if count == 1:
        return "the value is NaN or infinite"
    return f"{bad:,} of {count:,} values {'is' if bad == 1 else 'are'} NaN or infinite"


def in_float_lists(catalog: Catalog, database: Connection) -> Iterator[Finding]:
    poses = [each for each in catalog.interpreter.readings if each.role in (Role.JOINTS, Role.JOINTS_3D)]
    # There NaN stands for a joint that was not labelled. The check of joints knows when it does not.
    spared = {key for each in poses for key in (each.key, each.parts.get(Part.Y), each.parts.get(Part.FACE))}
    for feature in catalog.features.values():
        for stored in feature.variants:
            if stored.kind is Kind.FLOAT and feature.key not in spared:
                bad, length = stored.column("non_finite"), stored.column("length")
                for number, *counts in each_row(database, f"SELECT record, {bad}, {length} FROM rows WHERE {bad} > 0"):
                    yield Finding(Code.NON_FINITE, _message(*counts), number, feature.key)


def in_arrays(subject: Subject) -> Iterator[Flaw]:
    for reading in subject.readings(Role.IMAGE, Role.MASK, Role.ARRAY):
        if reading.storage is Storage.PLAIN:
            continue
        pictures = [picture.array for picture in subject.pictures(reading)]
        for array in (*pictures, subject.sample.arrays.get(reading.key)):
            if array is not None and array.dtype.kind in "fc" and (bad := int((~np.isfinite(array)).sum())):
                yield Flaw(Code.NON_FINITE, reading.key, _message(bad, array.size), reading.guessed)

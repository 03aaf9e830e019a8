"""NaN and infinity."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ...catalog.catalog import Catalog, FeatureColumn
from ...catalog.features import Stored
from ...catalog.sql import Connection, aggregates, matches
from ...records.example import Kind
from ...schema.conventions.detection import KEYPOINT_3D
from ...schema.spec import Part, Role, Storage
from ..findings import Code, Finding
from .subject import Subject, found

# A column of a table with this many NaNs has them on purpose, as pandas writes missing values.
_FEWEST_GAPS, _GAP_SHARE = 5, 0.01


def _message(bad: int, count: int) -> str:
    if count == 1:
        return "the value is NaN or infinite"
    return f"{bad:,} of {count:,} values {'is' if bad == 1 else 'are'} NaN or infinite"


def in_float_lists(catalog: Catalog, database: Connection) -> Iterator[Finding | str]:
    poses = [each for each in catalog.schema.specs if each.role is Role.JOINTS]
    # There NaN stands for a joint that was not labelled. The check of joints knows when it does not.
    parts = Part.Y, Part.DEPTH, Part.FACE
    spared = {key for each in poses for key in (each.key, *each.scalars, *map(each.parts.get, parts))}
    spared.add(KEYPOINT_3D)
    floats = [
        (feature, stored)
        for feature in catalog.features.values()
        for stored in feature.variants
        if stored.kind is Kind.FLOAT and feature.key not in spared
    ]
    totals = aggregates(database, [f"sum({stored.column('non_finite')})" for _, stored in floats])
    floats = [each for each, total in zip(floats, totals, strict=True) if total]
    gaps = _gaps(catalog, database, [feature for feature, stored in floats if stored is feature.usual])
    for stored, count in gaps.items():
        yield (
            f"{stored.key!r} is NaN in {count:,} of {stored.records:,} records. In a table that is taken "
            "to mean a missing value, and is not reported. Fill them in before training."
        )
    columns = [stored for _, stored in floats]
    faulty = [
        f"isinf({each.column('values')}[1])" if each in gaps else f"{each.column('non_finite')} > 0" for each in columns
    ]
    counts = [f"{each.column('non_finite')}, {each.column('length')}" for each in columns]
    for number, found_here in matches(database, faulty, counts):
        for place, bad, length in found_here:
            yield Finding(Code.NON_FINITE, _message(bad, length), number, columns[place].key)


def _gaps(catalog: Catalog, database: Connection, features: Sequence[FeatureColumn]) -> dict[Stored, int]:
    """How many values are missing in each column of a table where that is what its NaNs mean."""
    if any(each.role is Role.IMAGE for each in catalog.schema.specs):
        return {}
    labels = {each.key for each in catalog.schema.specs if each.role is Role.LABEL}
    columns = [each.usual for each in features if each.has_values and not each.is_list and each.key not in labels]
    counts = aggregates(database, [f"count(*) FILTER (isnan({each.column('values')}[1]))" for each in columns])
    found = zip(columns, counts, strict=True)
    return {stored: count for stored, count in found if count >= max(_FEWEST_GAPS, _GAP_SHARE * stored.records)}


def in_arrays(subject: Subject) -> Iterator[Finding]:
    for spec in subject.specs(Role.IMAGE, Role.MASK, Role.ARRAY):
        if spec.storage is Storage.PLAIN:
            continue
        pictures = [picture.array for picture in subject.pictures(spec)]
        for array in (*pictures, subject.sample.arrays.get(spec.key)):
            if array is not None and array.dtype.kind in "fc" and (bad := int((~np.isfinite(array)).sum())):
                yield found(Code.NON_FINITE, spec.key, _message(bad, array.size), spec.guessed)

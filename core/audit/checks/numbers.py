"""NaN and infinity."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...catalog.catalog import Catalog, FeatureColumn
from ...catalog.sql import Connection, each_row, one_row
from ...records.example import Kind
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
    spared = {key for each in poses for key in (each.key, each.parts.get(Part.Y), each.parts.get(Part.FACE))}
    for feature in catalog.features.values():
        for stored in feature.variants:
            if stored.kind is Kind.FLOAT and feature.key not in spared:
                bad, length = stored.column("non_finite"), stored.column("length")
                faulty = f"{bad} > 0"
                if stored is feature.usual and (gaps := _gaps(catalog, database, feature)):
                    faulty = f"isinf({stored.column('values')}[1])"
                    yield (
                        f"{feature.key!r} is NaN in {gaps:,} of {stored.records:,} records. In a table that is taken "
                        "to mean a missing value, and is not reported. Fill them in before training."
                    )
                for number, *counts in each_row(database, f"SELECT record, {bad}, {length} FROM rows WHERE {faulty}"):
                    yield Finding(Code.NON_FINITE, _message(*counts), number, feature.key)


def _gaps(catalog: Catalog, database: Connection, feature: FeatureColumn) -> int:
    """How many values of a table's column are missing, if that is what its NaNs mean."""
    roles = {each.role for each in catalog.schema.specs if each.role is Role.IMAGE or each.key == feature.key}
    if feature.is_list or not feature.has_values or roles & {Role.IMAGE, Role.LABEL}:
        return 0
    (count,) = one_row(database, f"SELECT count(*) FROM rows WHERE isnan({feature.usual.column('values')}[1])")
    return int(count) if count >= max(_FEWEST_GAPS, _GAP_SHARE * feature.usual.records) else 0


def in_arrays(subject: Subject) -> Iterator[Finding]:
    for spec in subject.specs(Role.IMAGE, Role.MASK, Role.ARRAY):
        if spec.storage is Storage.PLAIN:
            continue
        pictures = [picture.array for picture in subject.pictures(spec)]
        for array in (*pictures, subject.sample.arrays.get(spec.key)):
            if array is not None and array.dtype.kind in "fc" and (bad := int((~np.isfinite(array)).sum())):
                yield found(Code.NON_FINITE, spec.key, _message(bad, array.size), spec.guessed)

"""The Inventory of rows without pictures, whose records have a feature for each column."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ...errors import StudioError
from ...output.items import Rows
from ...output.options import STRATIFY
from ...output.plan import Reject
from ...storage.stamp import Stamp
from ..images.read import number_classes
from ..source import Inventory
from .columns import encode_values
from .row_batch import Convert, ValueRows
from .row_classes import LabelColumn, RowClassing


def values_inventory(
    rows: Rows,
    convert: Convert,
    stamp: Stamp,
    rejects: Sequence[Reject],
    warnings: Sequence[str],
    options: Mapping[str, Any],
    label: LabelColumn | None = None,
) -> Inventory:
    if options[STRATIFY.name]:
        if label is None:
            raise StudioError("no column is the class to stratify by", advice="Give --columns NAME=label.")
        names, codes = label.cells()
        strata = number_classes(set(names))
        rows = rows.labelled([strata[name] for name in names], codes)
    read, classing = ValueRows(convert, label.key if label else ""), RowClassing(column=label)
    return Inventory(rows, read, stamp, {}, rejects, warnings, encode=encode_values, layout="", classing=classing)

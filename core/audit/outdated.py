"""The findings that edits have overtaken, until the check has run again."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from ..sample import Array
from ..schema.edits import kinds
from ..schema.edits.editor import Change
from .findings import Findings

_HARMLESS = (kinds.SetClass, kinds.RenameClass, kinds.MoveBox)


def outdated(findings: Findings, changes: Collection[Change]) -> Array:
    """Their positions: all of a dropped record's, and each suggested fix that may no longer fit its pose."""
    gone = np.zeros(len(findings), bool)
    odd = np.array(list(findings.suspicions), np.int64)
    numbers = findings.numbers[odd]
    for change in (each for each in changes if not isinstance(each.edit, _HARMLESS)):
        edit, records = change.edit, change.records
        if isinstance(edit, kinds.DropRecord) and records is not None:
            gone |= np.isin(findings.numbers, records)
            continue
        places = odd
        if records is not None:
            ends = zip(numbers.searchsorted(records).tolist(), numbers.searchsorted(records + 1).tolist(), strict=True)
            places = np.concatenate([odd[:0], *(odd[start:stop] for start, stop in ends if start < stop)])
        if isinstance(edit, kinds.PoseEdit):
            places = places[
                np.array([findings.suspicions[each].fix.pose == edit.pose for each in places.tolist()], bool)
            ]
        gone[places] = True
    return np.flatnonzero(gone)

"""What is known of a finished shard, kept until the whole dataset is; and rejected.csv."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from ..records.manifest import REJECTED_COLUMNS, REJECTED_NAME
from ..storage.files import replacing
from .causes import Cause
from .plan import Reject

_KEPT = "kept: "
_VERSION = 1
FORMULA = re.compile(r"'*[-=+@\t\r]")


@dataclass(frozen=True)
class Receipt:
    fingerprint: str
    records: int
    size: int
    rejects: Sequence[Reject]
    tallies: Mapping[str, int]
    marks: str = ""
    """Of the source's files. Release 0.1.0 kept none."""


def write_receipt(path: Path, receipt: Receipt) -> None:
    with replacing(path) as part:
        part.write_text(json.dumps({"version": _VERSION, **asdict(receipt)}), "ascii")


def read_receipt(path: Path) -> Receipt | None:
    """None when it is missing or cannot be used, so that its shard is written again."""
    try:
        fields = json.loads(path.read_bytes())
        if fields.pop("version") != _VERSION:
            return None
        rejects = [Reject(**each | {"cause": Cause(each.get("cause", Cause.OTHER))}) for each in fields["rejects"]]
        return Receipt(**fields | {"rejects": rejects})
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None


def write_rejected(folder: Path, rejects: Iterable[Reject]) -> None:
    with (
        replacing(folder / REJECTED_NAME) as part,
        open(part, "w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        rows = csv.writer(file)
        rows.writerow(REJECTED_COLUMNS)
        for reject in rejects:
            rows.writerow(map(text_cell, (reject.source, reject.item, _KEPT * reject.kept + reject.reason)))


def read_rejected(folder: Path) -> list[Reject]:
    with open(folder / REJECTED_NAME, encoding="utf-8", errors="replace", newline="") as file:
        rows = [map(plain_cell, row) for row in csv.reader(file) if len(row) == 3][1:]
    return [Reject(source, item, reason.removeprefix(_KEPT), reason.startswith(_KEPT)) for source, item, reason in rows]


def text_cell(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula. One that looks guarded already is guarded again."""
    return f"'{cell}" if FORMULA.match(cell) else cell


def plain_cell(cell: str) -> str:
    """Undoes `text_cell`."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell

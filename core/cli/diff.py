"""diff: the records that were added, removed or changed between two datasets."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterable, Iterator

from ..audit.diff.comparison import Comparison, Version, compare
from ..errors import without_secrets
from ..records.dataset import Dataset
from ..sample import Array
from ..storage.files import counted
from .console import add_json, console_job, printable, read_in_full, schema_for, warn

DIFFERENT = 1
_SHOWN = 10
_CLASSES_SHOWN = 20
_AT_ONCE = 1 << 14


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help="the dataset before: a file, a folder or a glob")
    parser.add_argument("b", metavar="B", help="the dataset after")
    add_json(parser)
    parser.set_defaults(overrides=None)


def run(arguments: argparse.Namespace) -> int:
    with console_job() as job:
        datasets = [read_in_full(Dataset.open([path], job)) for path in (arguments.a, arguments.b)]
        before, after = (Version(each, schema_for(arguments, each, job)) for each in datasets)
        found = compare(before, after, job)
    warnings = list(_warnings(found))
    for each in warnings:
        warn(each)
    if arguments.json:
        _print_json(found, [*warnings, *_notes(found)])
    else:
        print(*map(printable, _lines(found, *map(without_secrets, (arguments.a, arguments.b)))), sep="\n")
    return DIFFERENT if found.differs else 0


def _listed(items: Iterable[object], count: int) -> str:
    return ", ".join(map(str, items)) + (f" and {count - _SHOWN:,} more" if count > _SHOWN else "")


def _numbers(numbers: Array) -> str:
    return _listed(numbers[:_SHOWN].tolist(), len(numbers))


def _warnings(found: Comparison) -> Iterator[str]:
    yield from found.warnings
    for letter, damaged in zip("AB", found.damaged, strict=True):
        if len(damaged):
            yield f"{letter} has {counted(len(damaged), 'damaged record')}, not compared: {_numbers(damaged)}"


def _notes(found: Comparison) -> Iterator[str]:
    for before, after, records in found.moved:
        yield f"{counted(records, 'record')} moved from {before} to {after}"
    if renamed := found.renamed_classes:
        names = (f"{number} from {before!r} to {after!r}" for number, before, after in renamed[:_SHOWN])
        yield f"the class files rename class {_listed(names, len(renamed))}"


def _print_json(found: Comparison, notes: list[str]) -> None:
    """The changes are written a few at a time: as objects, millions would take a gigabyte."""
    document = {
        "same": len(found.same),
        "removed": found.removed.tolist(),
        "added": found.added.tolist(),
        "classes": {
            "a": {name: count for name, count, _ in found.classes if count},
            "b": {name: count for name, _, count in found.classes if count},
        },
        "damaged": {letter: numbers.tolist() for letter, numbers in zip("ab", found.damaged, strict=True)},
        "moved": [{"from": before, "to": after, "records": records} for before, after, records in found.moved],
        "notes": notes,
    }
    sys.stdout.write(json.dumps(document).removesuffix("}") + ', "changed": [')
    for start in range(0, len(found.changed), _AT_ONCE):
        numbers = found.changed[start : start + _AT_ONCE]
        pairs = enumerate(zip(numbers.tolist(), found.partners[numbers].tolist(), strict=True), start)
        text = json.dumps([{"a": a, "b": b, "keys": found.keys_at(place)} for place, (a, b) in pairs])[1:-1]
        sys.stdout.write(f", {text}" if start else text)
    print("]}")


def _lines(found: Comparison, a: str, b: str) -> Iterator[str]:
    for letter, path, version in (("A", a, found.before), ("B", b, found.after)):
        yield f"{letter}: {path}, {counted(version.dataset.sound_count, 'record')}"
    lists = {"same": found.same, "changed": found.changed, "removed": found.removed, "added": found.added}
    yield ", ".join(f"{len(numbers):,} {name}" for name, numbers in lists.items())
    if len(changed := found.changed):
        yield f"changed (A -> B): {_listed((f'{n} -> {found.partners[n]}' for n in changed[:_SHOWN]), len(changed))}"
    if len(found.removed):
        yield f"removed from A: {_numbers(found.removed)}"
    if len(found.added):
        yield f"added in B: {_numbers(found.added)}"
    yield from _notes(found)
    yield from _table(("changed feature", "records"), found.key_counts(), _SHOWN)
    yield from _table(("class", "A", "B"), list(found.classes), _CLASSES_SHOWN)


def _table(titles: tuple[str, ...], rows: Iterable[tuple[object, ...]], most: int) -> Iterator[str]:
    if not (rows := list(rows)):
        return
    cells = [titles, *((printable(str(row[0])), *(f"{count:,}" for count in row[1:])) for row in rows[:most])]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    yield ""
    for name, *counts in cells:
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, counts, widths[1:])])
    if rows[most:]:
        yield f"and {len(rows) - most:,} more"

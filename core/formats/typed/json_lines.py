"""JSON Lines. A column's type follows from all its cells, so they wait in a temporary file until the last is read."""

from __future__ import annotations

import gzip
import json
import marshal
import re
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ...errors import MediaError, StudioError
from ...media.arrays import from_base64
from ...output.causes import Cause
from ...output.plan import Reject
from ...run.jobs import Job
from ...storage.arrow import blobs
from ...storage.spool import Spool
from ...storage.stamp import note_read
from ...storage.text import encoding_of
from ...storage.walk import relative_name
from ..annotation.json_files import ends_of, read_json
from ..source import TEXT_ENCODING
from .flat import LENGTHS, nested_name
from .table import Cells, TypedTable

_PACKED = b"\x1f\x8b", b"PK", b"BZh", b"\xfd7zX", b"\x28\xb5\x2f\xfd"
_BATCH_LETTERS = 1 << 20
_MOST_COLUMNS = 2000
_NESTED = frozenset((dict, list))
_NON_FINITE = frozenset(("NaN", "Infinity", "-Infinity"))
_HALF_LETTER = re.compile("[\ud800-\udfff]")
_HALF_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_decode = json.JSONDecoder(strict=False).decode


class _Seen:
    """What the cells of one column are."""

    def __init__(self) -> None:
        self.types: set[type] = set()
        self.is_list = False
        self.text: object = None
        """A cell that no number can stand for."""

    def add(self, cells: list[Any]) -> None:
        types = set(map(type, cells))
        if list in types:
            self.is_list = True
            cells = list(chain.from_iterable(each if type(each) is list else (each,) for each in cells))
            types = set(map(type, cells))
        self.types |= types - {type(None)}
        if self.text is None and str in types:
            self.text = next((each for each in cells if type(each) is str and each not in _NON_FINITE), None)
        if self.text is None and int in types:
            self.text = next((each for each in cells if type(each) is int and not -(2**63) <= each < 2**63), None)

    @property
    def has_numbers(self) -> bool:
        return bool(self.types & {bool, int, float})

    def array(self, cells: list[Any]) -> pa.Array:
        types = self.types
        plain: set[type]
        convert: Callable[[Any], object]
        if bytes in types:
            kind, plain, convert = pa.binary(), {bytes, str}, json.dumps
        elif self.text is not None or not self.has_numbers:
            kind, plain, convert = pa.string(), {str}, json.dumps
        elif types & {float, str}:
            kind, plain, convert = pa.float64(), {float}, float
        else:
            kind, plain, convert = pa.int64(), {int}, int

        def value(each: Any) -> Any:
            return each if each is None or type(each) in plain else convert(each)

        if self.is_list:
            cells = [each if each is None or type(each) is list else [each] for each in cells]
        if not types <= plain:
            cells = [list(map(value, each)) if type(each) is list else value(each) for each in cells]
        return pa.array(cells, pa.list_(kind) if self.is_list else kind)


class _Gatherer:
    def __init__(self, table: TypedTable) -> None:
        self._table, self._waiting, self._paths = table, Spool(), list[Path]()
        self._seen: dict[str, _Seen] = {}

    def add(self, path: Path, lines: Sequence[tuple[int, str]]) -> None:
        numbers, rows = [], []
        for number, text in lines:
            try:
                rows.append(self._row(text))
                numbers.append(number)
            except (ValueError, RecursionError, MediaError) as error:
                place = f"{self._table.noun} {number}"
                self._table.rejects.append(Reject(str(path), place, _reason(error), cause=Cause.BAD_ANNOTATION))
        names = dict.fromkeys(chain.from_iterable(rows))
        if len(names.keys() | self._seen.keys()) > _MOST_COLUMNS:
            raise StudioError(f"its fields have too many different names, past the limit of {_MOST_COLUMNS:,}", path)
        columns = {name: [row.get(name) for row in rows] for name in names}
        for name, cells in columns.items():
            self._seen.setdefault(name, _Seen()).add(cells)
        if rows:
            self._waiting.add(pa.record_batch({"": blobs([marshal.dumps((numbers, columns))])}))
            self._paths.append(path)

    def _row(self, text: str) -> dict[str, Any]:
        fields = _decode(text)
        if type(fields) is not dict:
            raise MediaError("it is not a JSON object")
        if not text.isascii() and _HALF_LETTER.search(text):
            raise MediaError("it has bytes that are not text in the file's encoding")
        if _HALF_ESCAPE.search(text) and _HALF_LETTER.search(json.dumps(fields, ensure_ascii=False)):
            raise MediaError("it holds half of a letter, which cannot be stored as text")
        if _NESTED.isdisjoint(map(type, fields.values())):
            return fields
        return _merged(self._flat(name, value) for name, value in fields.items())

    def _flat(self, name: str, value: Any) -> dict[str, Any]:
        """As `flat.leaves` does for a column."""
        if type(value) is dict:
            if len(value) == 1 and type(value.get("base64")) is str:
                self._table.is_export = True
                try:
                    return {name: from_base64(value["base64"].encode())}
                except MediaError:
                    raise MediaError(f"its {name} is not base64") from None
            fields = list(value)
            return _merged(self._flat(nested_name(name, field, fields), value[field]) for field in fields)
        if type(value) is not list or _NESTED.isdisjoint(map(type, value)):
            return {name: value}
        members = [{} if each is None else self._flat(name, each) for each in value]
        keys, found = dict.fromkeys(chain.from_iterable(members)), {}
        for key in keys:
            found[key] = cells = [each.get(key) for each in members]
            if list in map(type, cells):
                lists = [each if type(each) is list else [] if each is None else [each] for each in cells]
                found[key] = list(chain.from_iterable(lists))
                if key + LENGTHS not in keys:
                    found[key + LENGTHS] = list(map(len, lists))
        return found

    def finish(self, job: Job) -> None:
        table, ready = self._table, Spool()
        # An empty list of objects has no fields to show that it is one.
        parents = {name[: match.start()] for name in self._seen for match in re.finditer("/", name)}
        kept = {name: seen for name, seen in self._seen.items() if seen.types or name not in parents}
        for name, seen in kept.items():
            if seen.has_numbers and seen.text is not None and bytes not in seen.types:
                advice = "make it int64 or float to leave such rows out"
                table.warnings.append(f"The column {name} is text because of {str(seen.text)[:30]!r}; {advice}.")
        for number, path in enumerate(self._paths if kept else ()):
            job.check()
            lines, columns = marshal.loads(self._waiting[number][0][0].as_py())
            cells = {name: seen.array(columns.get(name, [None] * len(lines))) for name, seen in kept.items()}
            load = partial(_loaded, ready, ready.add(pa.record_batch(cells)))
            table.add(path, np.array(lines, np.uint32), cells, load)
        table.settle()


def _merged(parts: Iterator[dict[str, Any]]) -> dict[str, Any]:
    whole: dict[str, Any] = {}
    for part in parts:
        if twice := whole.keys() & part.keys():
            raise MediaError(f"two of its fields would both be called {min(twice)!r}")
        whole |= part
    return whole


def _loaded(spool: Spool, number: int, names: Collection[str]) -> Cells:
    batch = spool[number]
    return {name: batch[name] for name in names}


def _reason(error: Exception) -> str:
    if isinstance(error, MediaError):
        return error.cause
    if isinstance(error, RecursionError):
        return "it is nested far past the limit of 64 levels"
    return f"it is not valid JSON: {getattr(error, 'msg', error)}"


def _is_list(path: Path) -> bool:
    return bool(re.match(r"\[\s*\{", ends_of(path)))


def _lines(path: Path, chosen: str | None, warnings: list[str]) -> Iterator[str]:
    """A file that is one list gives its entries. A byte that is no text spoils only its own line."""
    if _is_list(path):
        yield from map(json.dumps, read_json(path, dict))
        return
    note_read(path)
    opened: Callable[..., Any] = gzip.open if path.suffix.lower() == ".gz" else open
    with opened(path, "rb") as file:
        if file.read(4).startswith(_PACKED):
            raise StudioError("is an archive, and not text", path, advice="Unpack it first.")
        file.seek(0)
        encoding, doubt = encoding_of(file, chosen)
    warnings += [f"{path.name}: {doubt} If that is wrong, give --text-encoding."] if doubt else []
    try:
        with opened(path, "rt", encoding=encoding, errors="surrogateescape") as text:
            yield from text
    except (LookupError, UnicodeError):
        raise StudioError(
            f"is not {encoding} text", path, advice="Save it as UTF-8, or give --text-encoding."
        ) from None


def _in_batches(lines: Iterator[str]) -> Iterator[list[tuple[int, str]]]:
    batch, size = [], 0
    for number, line in enumerate(lines, 1):
        if text := line.strip("\ufeff\x1a\0, \t\r\n"):
            batch.append((number, text))
            if (size := size + len(text)) >= _BATCH_LETTERS:
                yield batch
                batch, size = [], 0
    yield batch


def read_json_lines(
    source: Path, paths: Sequence[Path], options: Mapping[str, Any], job: Job, most_rows: int | None = None
) -> TypedTable:
    """With `most_rows`, only the start of the first file."""
    table = TypedTable("entry" if len(paths) == 1 and _is_list(paths[0]) else "line")
    gatherer = _Gatherer(table)
    job.begin("Reading the table", unit="rows")
    for path in paths[:1] if most_rows else paths:
        try:
            for batch in _in_batches(_lines(path, options.get(TEXT_ENCODING.name), table.warnings)):
                gatherer.add(path, batch[:most_rows])
                job.advance(len(batch))
                if most_rows:
                    break
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise StudioError(f"is cut short or damaged ({error})", path, advice="Fetch it again.") from None
        except OSError as error:
            table.rejects.append(Reject.of_error(path, relative_name(path, source), error))
    gatherer.finish(job)
    return table

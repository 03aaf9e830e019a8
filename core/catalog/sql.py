"""Any text as a name or a value in SQL, and a connection that can touch nothing but what it is given."""

from __future__ import annotations

import re
import tempfile
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import groupby, zip_longest
from operator import itemgetter
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from ..run.jobs import Job
from ..run.memory import release_freed_memory
from ..run.workers import usable_cores
from ..sample import Array

AT_ONCE = 100
"""A query for each feature of a wide table would take too long, and one for all of them too much memory."""
_PIECE_VALUES = 1 << 19
_keywords: set[str] = set()


class Connection:
    def __init__(self, database: duckdb.DuckDBPyConnection) -> None:
        self._database = database
        self.register = database.register
        self.prepare: Callable[[str], None] = lambda query: None
        """Sees each query first."""

    def execute(self, query: str, parameters: Sequence[object] = ()) -> duckdb.DuckDBPyConnection:
        self.prepare(query)
        return self._database.execute(query, parameters)

    def sql(self, query: str) -> duckdb.DuckDBPyRelation:
        self.prepare(query)
        return self._database.sql(query)


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@lru_cache(256)
def typed(name: str) -> str:
    """In quotes only where it needs them."""
    return name if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) and name.lower() not in keywords() else quoted(name)


def keywords() -> set[str]:
    """The first connection notes them: one just for this would take longer than most queries."""
    if not _keywords:
        with connection(Job()):
            pass
    return _keywords


def literal(value: str | float) -> str:
    if isinstance(value, str):
        text = value.encode(errors="backslashreplace").decode()
        return "'" + text.replace("'", "''").replace("\0", "' || chr(0) || '") + "'"
    # A plain 0.1 would be rounded to the precision of whatever it is compared with.
    return f"'{value!r}'::DOUBLE" if isinstance(value, float) else str(value)


def words_of(condition: str) -> set[str]:
    """The names in a condition, in lower case."""
    found = re.findall(r"""'[^']*'|"((?:[^"]|"")*)"|(\w+)""", condition)
    return {(name.replace('""', '"') or word).lower() for name, word in found}


def one_row(database: Connection, query: str) -> tuple[Any, ...]:
    return database.execute(query).fetchall()[0]


def each_row(database: Connection, query: str) -> Iterator[tuple[Any, ...]]:
    """The connection can run nothing else until the last row is taken."""
    result = database.execute(query)
    while rows := result.fetchmany(4096):
        yield from rows


def aggregates(database: Connection, expressions: Sequence[str], at_once: int = AT_ONCE) -> list[Any]:
    """The value of each over the view `rows`."""
    batches = _listed(expressions, at_once)
    return [value for batch in batches for value in one_row(database, f"SELECT {batch} FROM rows")]


def pieces(database: Connection, expressions: Sequence[str], longest: int = 1) -> Iterator[tuple[int, pa.Array]]:
    """Each expression's place with its values in some of the rows, until all have been given.

    DuckDB takes a tenth of a millisecond to set up an aggregate, which in a wide table is more than the counting.
    `longest` is the most values that a list may have.
    """
    for number, batch in enumerate(_listed([f"{each} AS x{place}" for place, each in enumerate(expressions)])):
        rows = max(_PIECE_VALUES // (longest * min(len(expressions), AT_ONCE)), 1024)
        # `execute` would hold the whole result in memory.
        for piece in database.sql(f"SELECT {batch} FROM rows").to_arrow_reader(rows):
            yield from enumerate(piece.columns, number * AT_ONCE)


def numbers_in(piece: pa.Array) -> Array:
    """Those that are not NULL."""
    numbers: Array = (piece.drop_null() if piece.null_count else piece).to_numpy()
    return numbers


def matches(
    database: Connection, conditions: Sequence[str], numbers: Sequence[str] = ()
) -> Iterator[tuple[int, list[list[int]]]]:
    """Each record that meets a condition, in order, with a row for each that it meets.

    A row has the condition's place, and then the whole numbers that `numbers` lists at that place, in SQL.
    """
    database.execute("CREATE OR REPLACE TEMP TABLE met (record BIGINT, found BIGINT[])")
    cases = [
        f"CASE WHEN {condition} THEN [{place}, {more}] END"
        for place, (condition, more) in enumerate(zip_longest(conditions, numbers, fillvalue=""))
    ]
    for batch in _listed(cases):
        database.execute(
            f"INSERT INTO met SELECT record, unnest(list_filter([{batch}], lambda x: x NOTNULL)) FROM rows"
        )
    for record, rows in groupby(each_row(database, "FROM met ORDER BY record, found[1]"), itemgetter(0)):
        yield record, [found for _, found in rows]


def _listed(expressions: Sequence[str], at_once: int = AT_ONCE) -> Iterator[str]:
    return (", ".join(expressions[start : start + at_once]) for start in range(0, len(expressions), at_once))


@contextmanager
def connection(job: Job) -> Iterator[Connection]:
    """Cancelling the job interrupts its queries."""
    database = duckdb.connect(
        config={
            # More spills to disk. Several connections can be open at once, and each thread needs a share.
            "memory_limit": "160MB",
            "threads": min(usable_cores(), 2),
            "temp_directory": str(Path(tempfile.gettempdir(), f"tfrecord-studio-{uuid.uuid4().hex}")),
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
        }
    )
    database.execute("SET enable_progress_bar = false; SET enable_external_access = false")
    database.execute("SET lock_configuration = true")
    if not _keywords:
        found = database.execute("SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category != 'unreserved'")
        _keywords.update([word for (word,) in found.fetchall()])
    done = threading.Event()

    def watch() -> None:
        while not done.wait(0.05):
            if job.cancelled:
                database.interrupt()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield Connection(database)
    except (duckdb.Error, OSError):  # The second is how Arrow passes an interruption on.
        job.check()
        raise
    finally:
        done.set()
        watcher.join()
        database.close()
        release_freed_memory()

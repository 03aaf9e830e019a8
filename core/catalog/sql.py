"""Any text as a name or a value in SQL, and a connection that can touch nothing but what it is given."""

from __future__ import annotations

import re
import tempfile
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from ..run.jobs import Job
from ..run.memory import release_freed_memory
from ..run.workers import usable_cores

Connection = duckdb.DuckDBPyConnection
_keywords: set[str] = set()


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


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
        yield database
    except duckdb.Error:
        job.check()
        raise
    finally:
        done.set()
        watcher.join()
        database.close()
        release_freed_memory()

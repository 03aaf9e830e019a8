"""The files that a build reads, as they were when it was planned."""

from __future__ import annotations

import copy
import hashlib
import os
import sys
from array import array
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from ..errors import FileChangedError
from ..run.jobs import Job

Facts = tuple[int, int, int]
_RANGE = 2**63
_ABSENT = -1, -1, -1
# It tells a file from another that was given its size and time. On macOS, merely viewing one sets its time of change.
_MARK = "st_ino" if sys.platform == "darwin" else "st_ctime_ns"
_noted: ContextVar[dict[str, Facts]] = ContextVar("noted")


def facts_of(status: os.stat_result) -> Facts:
    """Each fits 64 bits, which a time or an inode need not."""
    return status.st_size, status.st_mtime_ns % _RANGE, getattr(status, _MARK) % _RANGE


def facts_at(path: str) -> Facts:
    try:
        return facts_of(os.stat(path))
    except OSError:
        return _ABSENT


class Stamp:
    def __init__(self, root: str | Path = "") -> None:
        """Names start at `root`."""
        self._start = os.path.join(root, "")
        self._names: list[str] = []
        self._facts = array("q")
        self._digest = hashlib.sha256()

    def add(self, name: str, facts: Facts) -> None:
        self._names.append(name)
        self._facts.extend(facts)
        # Builds that a release left unfinished are resumed by this digest, so what goes into it must stay.
        self._digest.update(ascii((name, *facts[:2]) if self._start else (name, facts[:2])).encode())

    def add_read(self, read: Mapping[str, Facts]) -> None:
        """Those from `noting_reads` that it lacks. They are checked too, but stay out of the digest."""
        known = set(self._names) if read else set()
        for path, facts in read.items():
            if (name := path.removeprefix(self._start)) not in known:
                self._names.append(name)
                self._facts.extend(facts)

    def with_read(self, path: str) -> Stamp:
        """A copy that checks this file too, from now on."""
        other = copy.copy(self)
        other._names, other._facts = self._names.copy(), self._facts[:]
        other.add_read({path: facts_at(path)})
        return other

    @property
    def names(self) -> list[str]:
        return self._names

    @property
    def facts(self) -> array[int]:
        """Three for each name."""
        return self._facts

    @property
    def digest(self) -> str:
        """Stands for the files' names, sizes and times."""
        return self._digest.hexdigest()

    @property
    def marks(self) -> str:
        """It also changes when a file is replaced by one of its size and time, or is merely copied."""
        return hashlib.sha256(self._facts.tobytes()).hexdigest()

    def names_within(self, folder: Path) -> list[str]:
        """Of the files that are there, in forward slashes. One outside `folder` keeps its whole path."""
        start = os.path.join(folder, "")
        names = [name for name, size in zip(self._names, self._facts[::3], strict=True) if size >= 0]
        if start != self._start:
            paths = (os.path.join(self._start, name) for name in names) if self._start else names
            names = [path.removeprefix(start) for path in paths]
        return names if os.sep == "/" else [name.replace(os.sep, "/") for name in names]

    def includes(self, path: Path) -> bool:
        named = (os.path.join(self._start, name) for name in self._names if name.endswith(path.name))
        return any(os.path.realpath(each) == os.path.realpath(path) for each in named)

    def check_unchanged(self, job: Job) -> None:
        if self._names:
            job.begin("Checking the source", len(self._names), "files")
        for name, before in zip(self._names, zip(*[iter(self._facts)] * 3, strict=True), strict=True):
            if (now := facts_at(path := os.path.join(self._start, name))) != before:
                what = "was removed" if now == _ABSENT else "appeared" if before == _ABSENT else "was changed"
                cause = f"the file {what} after the build was planned, so old and new data would be mixed"
                raise FileChangedError(cause, path, advice="Build again when the source is at rest.")
            job.advance()


def stamp_of(paths: Iterable[str | Path]) -> Stamp:
    """A file that has been read already counts as it was then."""
    stamp, noted = Stamp(), _noted.get({})
    for path in map(str, paths):
        stamp.add(path, noted.get(path) or facts_at(path))
    return stamp


def note_read(path: str | Path) -> None:
    """Comes before a file is read while a source is scanned, so that a change from now on is noticed."""
    if (noted := _noted.get(None)) is not None and str(path) not in noted:
        noted[str(path)] = facts_at(str(path))


@contextmanager
def noting_reads() -> Iterator[Mapping[str, Facts]]:
    """Gathers the files that `note_read` is told of in the block."""
    token = _noted.set({})
    try:
        yield _noted.get()
    finally:
        _noted.reset(token)

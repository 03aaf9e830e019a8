"""What the files of tags, edits and verdicts share: their frame, a file's version, and runs of record numbers."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from ..errors import FileChangedError, StudioError, naming
from ..run.jobs import Job
from ..sample import Array
from ..storage.address import is_remote
from ..storage.files import replacing
from ..storage.source import ByteSource
from ..storage.text import read_text
from .tags import NO_RECORDS

WHOLE_BYTES = 8 << 20
"""The digest of a larger file is made of samples."""
_SAMPLES, _SAMPLE_BYTES = 16, 1 << 16
_RUN = re.compile(r"\s*([0-9]{1,18})\s*(?:-\s*([0-9]{1,18})\s*)?")
_MAX_RECORDS = 1 << 28
_PATIENCE_SECONDS = 30


@dataclass(frozen=True)
class FileVersion:
    """Tells a file from its other versions."""

    size: int
    modified_ns: int
    digest: str
    """Empty when the file was changed before it could be read."""

    @classmethod
    def of(cls, source: ByteSource, whole: Job | None = None) -> FileVersion:
        """Given a job to do it in, all of a large file is read too. Without one, none of a remote file is."""
        if whole is None and is_remote(source.path):
            return cls(source.size, source.modified_ns, hashlib.sha256(repr(source.version[1:3]).encode()).hexdigest())
        ranges = [(start, min(WHOLE_BYTES, source.size - start)) for start in range(0, source.size, WHOLE_BYTES)]
        if source.size > WHOLE_BYTES and whole is None:
            last = source.size - _SAMPLE_BYTES
            ranges = [(last * place // (_SAMPLES - 1), _SAMPLE_BYTES) for place in range(_SAMPLES)]
        digest = hashlib.sha256()
        for each in ranges:
            digest.update(source.read(*each))
            if whole is not None:
                whole.advance(each[1])
        return cls(source.size, source.modified_ns, digest.hexdigest())

    @classmethod
    def so_far(cls, source: ByteSource) -> FileVersion:
        """Of the file as it was opened, even if it has changed since."""
        try:
            return cls.of(source)
        except FileChangedError:
            return cls(source.size, source.modified_ns, "")

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> FileVersion:
        return cls(int(fields["size"]), int(fields["modified_ns"]), str(fields["digest"]))

    def looks_like(self, other: FileVersion) -> bool:
        """As a copy does."""
        return (self.size, self.digest) == (other.size, other.digest)

    def is_surely(self, other: FileVersion) -> bool:
        same_time = (self.size, self.modified_ns) == (other.size, other.modified_ns)
        return (self.looks_like(other) and (same_time or self.size <= WHOLE_BYTES)) or (same_time and not self.digest)


@contextmanager
def document_in(path: Path, version: int, what: str, advice: str) -> Iterator[Any]:
    """The file's JSON. An error that comes of its shape says that it is no file of `what`."""
    try:
        document = json.loads(read_text(path))
        if str(document["version"]) != str(version):
            raise StudioError(
                f"is of version {document['version']!r}", path, advice="Upgrade TFRecord Studio to read it."
            )
        with naming(path):
            yield document
    except (ValueError, OverflowError, RecursionError) as error:
        raise StudioError(f"is not a file of {what} ({error})", path, advice=advice) from error
    except KeyError as error:
        raise StudioError(f"is not a file of {what} ({error} is missing)", path, advice=advice) from error
    except (TypeError, AttributeError) as error:
        raise StudioError(f"is not a file of {what} (a value is of the wrong type)", path, advice=advice) from error


def write_document(path: Path, data: bytes) -> None:
    with naming(path), replacing(path) as part:
        part.write_bytes(data + b"\n")


@contextmanager
def held(path: Path) -> Iterator[None]:
    """No other window writes the file meanwhile."""
    with naming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), timeout=_PATIENCE_SECONDS):
            yield


def word_for(folder: Path) -> str:
    """To start a store's name with, so that it can be found after the folder has moved."""
    return re.sub(r"[\W_]+", "-", os.fsencode(folder.name).decode(errors="replace"))[:40]


def runs_of(numbers: Array) -> str:
    """Such as 3,5-9."""
    breaks = np.diff(numbers) > 1
    firsts, lasts = numbers[np.append(True, breaks)].tolist(), numbers[np.append(breaks, True)].tolist()
    return ",".join([str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True)])


def numbers_in(runs: str) -> Array:
    ends = []
    for text in runs.split(",") if runs.strip() else ():
        run = _RUN.fullmatch(text)
        if run is None or not (first := int(run[1])) <= (last := int(run[2] or run[1])) < _MAX_RECORDS:
            raise ValueError(f"{text[:40]!r} is no record's number, and no run of them such as 5-9")
        ends.append((first, last + 1))
    if not ends:
        return NO_RECORDS
    least = min(start for start, _ in ends)
    among = np.zeros(max(stop for _, stop in ends) - least, bool)
    for start, stop in ends:
        among[start - least : stop - least] = True
    return np.flatnonzero(among) + least

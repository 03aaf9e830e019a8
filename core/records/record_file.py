"""A file of records, and what names a record in it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from ..storage.address import RemotePath
from ..storage.source import ByteSource


class Compression(StrEnum):
    NONE = "none"
    GZIP = "gzip"
    ZLIB = "zlib"


@dataclass(frozen=True)
class RecordFile:
    source: ByteSource
    compression: Compression = Compression.NONE
    split: str = ""
    manifest: Path | None = None
    """The one that lists it."""
    stated_records: int | None = None
    """By a manifest or by TensorFlow Datasets. Only a remote file's count is taken on trust, until it is indexed."""
    presumed: bool = False
    """It has not been looked at, and has the compression of the files that are numbered with it."""

    @property
    def path(self) -> Path:
        return self.source.path

    @property
    def size(self) -> int:
        return self.source.size

    @property
    def is_remote(self) -> bool:
        return isinstance(self.path, RemotePath)


class RecordId(NamedTuple):
    """It stays the same whichever other files are open, as a record's number in the dataset does not."""

    path: Path
    number: int
    """In the file."""
    offset: int
    """In the uncompressed contents. It tells apart the records that Repair rescues, which share a number."""

    def __str__(self) -> str:
        return f"{self.path}, record {self.number}"


class Record(NamedTuple):
    number: int
    """In the dataset."""
    id: RecordId
    payload: bytes

"""The form in which tags are stored: for each file of records, what it held, and the numbers of its tagged records."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import StudioError, naming
from ..sample import Array
from ..storage.files import replacing
from ..storage.source import ByteSource
from ..storage.text import read_text
from .tags import NO_RECORDS, Tags, tag_name

TAGS_VERSION = 1
WHOLE_BYTES = 8 << 20
"""The digest of a larger file is made of samples."""
_SAMPLES, _SAMPLE_BYTES = 16, 1 << 16
_RUN = re.compile(r"\s*([0-9]{1,18})\s*(?:-\s*([0-9]{1,18})\s*)?")
_MAX_RECORDS = 1 << 28


@dataclass(frozen=True)
class FileVersion:
    """Tells a file from its other versions."""

    size: int
    modified_ns: int
    digest: str
    """Empty when the file was changed before it could be read."""

    @classmethod
    def of(cls, source: ByteSource) -> FileVersion:
        ranges = [(0, source.size)]
        if source.size > WHOLE_BYTES:
            last = source.size - _SAMPLE_BYTES
            ranges = [(last * place // (_SAMPLES - 1), _SAMPLE_BYTES) for place in range(_SAMPLES)]
        digest = hashlib.sha256(b"".join(source.read(*each) for each in ranges))
        return cls(source.size, source.modified_ns, digest.hexdigest())

    def looks_like(self, other: FileVersion) -> bool:
        """As a copy does."""
        return (self.size, self.digest) == (other.size, other.digest)

    def is_surely(self, other: FileVersion) -> bool:
        same_time = (self.size, self.modified_ns) == (other.size, other.modified_ns)
        return (self.looks_like(other) and (same_time or self.size <= WHOLE_BYTES)) or (same_time and not self.digest)


@dataclass(frozen=True, eq=False)
class FileTags:
    file: str
    version: FileVersion
    tags: Tags
    """By the records' numbers in the file."""
    answered: str = ""
    """The digest of a later version of the file, for which the user has said what to do with them."""


def read_tag_file(path: Path) -> list[FileTags]:
    advice = 'It should look like {"version": 1, "files": [...]}, as "Save tags" writes it.'
    try:
        document = json.loads(read_text(path))
        if str(document["version"]) != str(TAGS_VERSION):
            raise StudioError(
                f"is of version {document['version']!r}", path, advice="Upgrade TFRecord Studio to read it."
            )
        with naming(path):
            return [_entry(each) for each in document["files"]]
    except (ValueError, OverflowError, RecursionError) as error:
        raise StudioError(f"is not a file of tags ({error})", path, advice=advice) from error
    except KeyError as error:
        raise StudioError(f"is not a file of tags ({error} is missing)", path, advice=advice) from error
    except (TypeError, AttributeError) as error:
        raise StudioError("is not a file of tags (a value is of the wrong type)", path, advice=advice) from error


def write_tag_file(path: Path, entries: Iterable[FileTags]) -> None:
    files = [
        {"file": each.file, **asdict(each.version), "tags": {name: _runs(each.tags[name]) for name in each.tags}}
        | ({"answered": each.answered} if each.answered else {})
        for each in entries
        if each.tags
    ]
    with naming(path), replacing(path) as part:
        part.write_bytes(json.dumps({"version": TAGS_VERSION, "files": files}, indent=2).encode() + b"\n")


def _entry(fields: Mapping[str, Any]) -> FileTags:
    version, tags = FileVersion(int(fields["size"]), int(fields["modified_ns"]), str(fields["digest"])), Tags()
    for name, runs in fields["tags"].items():
        tags |= Tags({tag_name(name): _numbers(runs.split(",") if runs.strip() else [])})
    return FileTags(str(fields["file"]), version, tags, str(fields.get("answered", "")))


def _runs(numbers: Array) -> str:
    """Such as 3,5-9."""
    breaks = np.diff(numbers) > 1
    firsts, lasts = numbers[np.append(True, breaks)].tolist(), numbers[np.append(breaks, True)].tolist()
    return ",".join([str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True)])


def _numbers(runs: Sequence[str]) -> Array:
    ends = []
    for text in runs:
        run = _RUN.fullmatch(text)
        if run is None or not (first := int(run[1])) <= (last := int(run[2] or run[1])) < _MAX_RECORDS:
            raise ValueError(f"{text[:40]!r} is no record's number, and no run of them such as 5-9")
        ends.append((first, last + 1))
    if not ends:
        return NO_RECORDS
    held = np.zeros(max(stop for _, stop in ends), bool)
    for start, stop in ends:
        held[start:stop] = True
    return np.flatnonzero(held)

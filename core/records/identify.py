"""Tell by content whether a file holds records, and name it when it does not."""

from __future__ import annotations

import re
from dataclasses import replace

from ..errors import NotRecordsError
from ..storage.source import ByteSource
from .compressed.inflate import Ending, Inflater
from .framing import HEADER, find_header, starts_with_header
from .record_file import Compression, RecordFile
from .scanner import REMOTE_SEARCH_BYTES

_HEAD_BYTES = 512
_SEARCH_BYTES = 16 << 20
_UNPACK = "Unpack it and open the files inside."
_OTHER_FILES = (
    (rb"version https://git-lfs", "a Git LFS pointer", "Run `git lfs pull` to fetch the real file."),
    (rb"PK(\x03\x04|\x05\x06)", "a zip archive", _UNPACK),
    (rb".{257}ustar", "a tar archive", _UNPACK),
    (rb"7z\xbc\xaf|Rar!", "a 7z or RAR archive", _UNPACK),
    (rb"BZh[1-9]|\xfd7zXZ|\x28\xb5\x2f\xfd", "compressed with bzip2, xz or zstd", "Decompress it first."),
    (rb"\x1f\x8b\x08", "compressed a second time with gzip", "Decompress it once."),
    (
        rb"(?i:(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body))",
        "an HTML page",
        "The download probably gave a sign-in or error page; fetch the file again.",
    ),
    (rb"(\xef\xbb\xbf)?\s*<\?xml", "an XML document", ""),
    (rb"\x0a\x23\xd7\xce", "an MXNet RecordIO file", "Convert it with New dataset."),
    (rb"\xff\xd8\xff|\x89PNG|GIF8|RIFF....WEBP|II\*\0|MM\0\*", "an image", "New dataset converts a folder of images."),
    (rb"PAR1", "a Parquet file", "Convert it with New dataset, or with `build parquet`."),
    (rb"\x89HDF", "an HDF5 file", ""),
    (rb"\x93NUMPY", "a NumPy array", ""),
    (rb"SQLite format 3", "an SQLite database", ""),
    (rb"%PDF", "a PDF document", ""),
    (rb"\x83\xaf\x70\xd1\x0d\x88\x4a\x3f", "a Riegeli or ArrayRecord file", ""),
    (rb"[^\x00-\x08\x0e-\x1f]+\Z", "a text file", ""),
)


def other_file(head: bytes) -> tuple[str, str]:
    """What a file that starts so is, and what to do with it. Both are empty if it is not known."""
    known = ((name, advice) for pattern, name, advice in _OTHER_FILES if re.match(pattern, head, re.DOTALL))
    return next(known, ("", ""))


def identify(source: ByteSource, expected: bool) -> RecordFile:
    """Only a file that is `expected` to hold records may be empty, or damaged at its very start."""
    file, path = RecordFile(source), source.path
    head = file.source.read(0, _HEAD_BYTES)
    # A plain file can begin like a compressed one, so its own test comes first.
    if starts_with_header(head) or (expected and not head):
        return file
    stream: ByteSource | Inflater = file.source
    compression = _compression(head)
    if compression is not Compression.NONE:
        packed = replace(file, compression=compression)
        inflater = Inflater(packed)
        contents = inflater.read(0, _HEAD_BYTES)
        if starts_with_header(contents):
            return packed
        if expected and len(contents) < HEADER.size and (inflater.ending is Ending.SOUND or head[0] == 0x1F):
            return packed
        # Two bytes are all that mark zlib, and other files can begin with them.
        if contents and (compression is Compression.GZIP or inflater.ending in (None, Ending.SOUND)):
            file, stream, head = packed, inflater, contents
    wrapping = "" if stream is file.source else f" inside {file.compression} compression"
    name, advice = other_file(head)
    if name:
        raise NotRecordsError(f"this is {name}{wrapping}, not a TFRecord file", path, advice=advice)
    cut_in_first_header = 0 < len(head) < HEADER.size and not head[4:8].strip(b"\0")
    if expected and (
        cut_in_first_header
        or find_header(stream.read(0, REMOTE_SEARCH_BYTES if file.is_remote else _SEARCH_BYTES)) is not None
    ):
        return file
    if head and not head.strip(b"\0"):
        raise NotRecordsError("not a TFRecord file: it begins with zeros", path, advice="Was its download finished?")
    raise NotRecordsError(f"not a TFRecord file: there is no record header{wrapping or ' in it'}", path)


def _compression(head: bytes) -> Compression:
    if head.startswith(b"\x1f\x8b"):
        return Compression.GZIP
    if len(head) >= 2 and head[0] & 0x8F == 0x08 and int.from_bytes(head[:2]) % 31 == 0:
        return Compression.ZLIB
    return Compression.NONE

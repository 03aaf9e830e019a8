"""A record on disk: length, checksum of the length, payload, checksum of the payload."""

from __future__ import annotations

import struct
from functools import cache, lru_cache

import numpy as np
from fastcrc.crc32 import iscsi as crc32c

from ..errors import StudioError
from ..sample import Array

HEADER = struct.Struct("<QI")
FOOTER = struct.Struct("<I")
OVERHEAD = HEADER.size + FOOTER.size
MAX_RECORD_BYTES = 2**31 - 1
_MASK_DELTA = 0xA282EAD8


def mask(crc: int) -> int:
    return (((crc >> 15) | (crc << 17)) + _MASK_DELTA) & 0xFFFFFFFF


def mask_all(crcs: Array) -> Array:
    masked: Array = ((crcs >> 15) | (crcs << 17)) + np.uint32(_MASK_DELTA)
    return masked


def masked_crc(data: bytes | memoryview) -> int:
    return mask(crc32c(data))


def length_crc(length: int) -> int:
    return masked_crc(length.to_bytes(8, "little"))


def frame(*payloads: bytes) -> bytes:
    """The bytes of these records, best many at once. Records, and whole plain files, can simply be joined."""
    pieces = [b""] * (3 * len(payloads))
    pieces[::3], pieces[1::3] = map(header_for, map(len, payloads)), payloads
    pieces[2::3] = mask_all(np.fromiter(map(crc32c, payloads), np.uint32)).astype("<u4").view("V4").tolist()
    return b"".join(pieces)


@lru_cache(1 << 14)
def header_for(length: int) -> bytes:
    if length > MAX_RECORD_BYTES:
        raise StudioError(f"a record of {length:,} bytes is past the limit of 2 GiB")
    return HEADER.pack(length, length_crc(length))


def starts_with_header(data: bytes) -> bool:
    return len(data) >= HEADER.size and masked_crc(data[:8]) == HEADER.unpack_from(data)[1]


def checked_payload(framed: bytes) -> bytes | None:
    """The payload of exactly one record, or None when a checksum or the length is wrong."""
    if not starts_with_header(framed) or HEADER.unpack_from(framed)[0] != len(framed) - OVERHEAD:
        return None
    payload = framed[HEADER.size : -FOOTER.size]
    return payload if masked_crc(payload) == FOOTER.unpack_from(framed, len(framed) - FOOTER.size)[0] else None


def find_header(data: bytes) -> int | None:
    """The first offset at which a valid header of a record under 4 GiB starts."""
    count = len(data) - HEADER.size + 1
    if count <= 0 or not np.frombuffer(data, np.uint8).max():
        return None
    words = np.ndarray((len(data) - 3,), "<u4", data, strides=(1,))
    # A stored checksum of zero is left out so that a run of zeros costs nothing.
    starts = np.flatnonzero((words[4 : 4 + count] == 0) & (words[8 : 8 + count] != 0))
    hits = starts[length_crcs(words[starts]) == words[starts + 8]]
    return int(hits[0]) if len(hits) else None


def records_within(stretch: bytes) -> list[tuple[int, int]]:
    """The sound records within a damaged one, as offsets into it.

    When a record has lost exactly as many bytes as the next ones hold, its length covers them and all headers agree.
    Records that are a part of its own payload are told apart by ending before its checksum.
    """
    sound, at, size, flush = [], 1, 1 << 10, False
    while at + HEADER.size <= len(stretch):
        found = find_header(stretch[at : at + size])
        if found is None:
            at, size = at + size - HEADER.size + 1, min(size * 4, 1 << 20)
            continue
        start = at + found
        end = start + HEADER.unpack_from(stretch, start)[0] + OVERHEAD
        flush |= end == len(stretch)
        at, size = start + 1, 1 << 10
        if end <= len(stretch) and checked_payload(stretch[start:end]) is not None:
            sound.append((start, end))
            at = end
    return sound if flush else []


def length_crcs(lengths: Array) -> Array:
    """`length_crc` of many lengths under 4 GiB."""
    crc = np.full(len(lengths), crc32c(bytes(8)), np.uint32)
    for place, table in enumerate(_length_tables()):
        crc ^= table[(lengths >> (8 * place)) & 0xFF]
    return mask_all(crc)


@cache
def _length_tables() -> Array:
    """A CRC is affine, so each byte of a length changes it by an amount that can be looked up."""
    zero = crc32c(bytes(8))
    rows = [[crc32c((value << 8 * place).to_bytes(8, "little")) ^ zero for value in range(256)] for place in range(4)]
    return np.array(rows, np.uint32)

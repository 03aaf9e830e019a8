"""An Example's bytes, put together by hand. Filling protobuf's objects took longer than decoding a small image."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from ..sample import Array

FIRST, SECOND, THIRD = b"\x0a", b"\x12", b"\x1a"
"""The tags of fields 1 to 3 when their content has a length. In a Feature they hold bytes, floats and integers."""
_FEW_INTEGERS = 64


@lru_cache(1 << 14)
def varint(number: int) -> bytes:
    number %= 1 << 64
    return bytes((number,)) if number < 0x80 else bytes((number & 0x7F | 0x80,)) + varint(number >> 7)


def varints(numbers: Array) -> bytes:
    if len(numbers) == 1:
        return varint(numbers.item())
    if len(numbers) <= _FEW_INTEGERS:
        return b"".join(map(varint, numbers.tolist()))
    groups, needed = varint_groups(numbers)
    return groups[needed].tobytes()


def varint_groups(numbers: Array) -> tuple[Array, Array]:
    """A row of bytes for each number, and which of them its varint has."""
    unsigned = numbers.astype(np.uint64)
    rest = unsigned[:, None] >> np.arange(0, max(int(unsigned.max(initial=0)).bit_length(), 1), 7, dtype=np.uint64)
    more = rest > 0x7F
    needed = np.roll(more, 1, axis=1)
    needed[:, 0] = True
    return rest.astype(np.uint8) | more.view(np.uint8) << 7, needed


def sized(tag: bytes, content: bytes) -> bytes:
    return b"".join((tag, varint(len(content)), content))


@lru_cache(1 << 16)
def entry_head(key: str, kind: bytes, size: int, is_run: bool = True) -> bytes:
    """All that comes before the `size` bytes of a feature's one byte string or run of numbers, or else of its list."""
    head = b""
    for tag in (FIRST, kind, sized(FIRST, key.encode()) + SECOND, FIRST)[not is_run :]:
        head = tag + varint(len(head) + size) + head
    return head


def entry(key: str, value: bytes) -> bytes:
    """TensorFlow's fast parser wants the key and then the value, even an empty one."""
    return sized(FIRST, sized(FIRST, key.encode()) + sized(SECOND, value))

"""Images from RecordIO: the minimal layout, and beside it any labels that are more than one class number."""

from __future__ import annotations

import struct
from functools import lru_cache

from ..records.example import Feature, float_feature
from ..sample import Sample

LABEL_ARRAY = "label_array"


def encode_label_array(sample: Sample) -> dict[str, Feature]:
    return {LABEL_ARRAY: float_feature(sample.arrays[LABEL_ARRAY])} if LABEL_ARRAY in sample.arrays else {}


def minimal_payload(image_key: str, image: bytes, label_key: str, labels: bytes, keep_array: bool) -> bytes:
    """What `serialize` makes of the same features, many times faster. `labels` is float32, the class first.

    Without a `label_key`, no class number is written.
    """
    tail = _label_entries(label_key, labels, keep_array)
    return b"".join((_before_image(image_key, len(image), len(tail)), image, tail))


@lru_cache(1 << 17)
def _label_entries(label_key: str, labels: bytes, keep_array: bool) -> bytes:
    entries = b""
    if label_key:
        number = _varint(int(struct.unpack_from("<f", labels)[0]) % 2**64)
        entries += _entry(label_key, b"\x1a", len(number)) + number
    if keep_array:
        entries += _entry(LABEL_ARRAY, b"\x12", len(labels)) + labels
    return entries


@lru_cache(1 << 16)
def _before_image(key: str, size: int, after: int) -> bytes:
    entry = _entry(key, b"\x0a", size)
    return b"\x0a" + _varint(len(entry) + size + after) + entry


def _entry(key: str, kind: bytes, size: int) -> bytes:
    """All of a feature that comes before the `size` bytes of its values."""
    name, head = key.encode(), b""
    for tag in (b"\x0a", kind, b"\x0a" + _varint(len(name)) + name + b"\x12", b"\x0a"):
        head = tag + _varint(len(head) + size) + head
    return head


def _varint(number: int) -> bytes:
    return bytes((number,)) if number < 0x80 else bytes((number & 0x7F | 0x80,)) + _varint(number >> 7)

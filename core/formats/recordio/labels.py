"""Images from RecordIO: the minimal layout, and beside it any labels that are more than one class number."""

from __future__ import annotations

import struct
from functools import lru_cache

from ...records import wire
from ...records.example import Feature, float_feature
from ...sample import Sample

LABEL_ARRAY = "label_array"


def encode_label_array(sample: Sample) -> dict[str, Feature]:
    return {LABEL_ARRAY: float_feature(sample.arrays[LABEL_ARRAY])} if LABEL_ARRAY in sample.arrays else {}


def minimal_payload(image_key: str, image: bytes, label_key: str, labels: bytes, keep_array: bool) -> bytes:
    """What `serialize` makes of the same features, with no Sample in between. `labels` is float32, the class first.

    Without a `label_key`, no class number is written.
    """
    tail = label_entries(label_key, labels, keep_array)
    return b"".join((image_head(image_key, len(image), len(tail)), image, tail))


@lru_cache(1 << 15)
def image_head(image_key: str, size: int, tail_size: int) -> bytes:
    head = wire.entry_head(image_key, wire.FIRST, size)
    return wire.FIRST + wire.varint(len(head) + size + tail_size) + head


@lru_cache(1 << 15)
def label_entries(label_key: str, labels: bytes, keep_array: bool) -> bytes:
    entries = b""
    if label_key:
        number = wire.varint(int(struct.unpack_from("<f", labels)[0]))
        entries += wire.entry_head(label_key, wire.THIRD, len(number)) + number
    if keep_array:
        entries += wire.entry_head(LABEL_ARRAY, wire.SECOND, len(labels)) + labels
    return entries

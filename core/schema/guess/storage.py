"""What a feature's values are on their own: files, tensors, text or raw numbers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...errors import MediaError
from ...media.arrays import from_tensor, is_base64, is_npy, is_tensor, other_file_format
from ...media.images import image_format, read_header
from ...media.proto_tree import parse_tree
from ...media.sound import is_wav
from ...media.text import as_text
from ...records.example import Example, Kind, bytes_feature
from ..decode.values import joined, unwrapped
from ..probe import Probe
from ..spec import DTYPES, FeatureSpec, Role, Storage, Wrapping
from .dtypes import likely_dtypes

LONG_LIST = 16
_MAX_BLOBS = 48
_SHORTEST_BYTE_LIST = 64
_TEXT_BYTES = 1 << 14
_SHORTEST_RAW = 33  # Anything shorter may as well be a hash.


def guess_storage(probe: Probe, key: str) -> FeatureSpec:
    if probe.kinds()[key] is not Kind.BYTES:
        if max(probe.counts(key)) >= LONG_LIST or any(len(each.lists.get(key, ())) > 1 for each in probe.examples):
            return FeatureSpec(key, Role.ARRAY, reason="a long list of numbers")
        return FeatureSpec(key, Role.VALUE)
    if _is_byte_list(probe, key):
        return FeatureSpec(
            key, Role.ARRAY, Storage.BYTE_LIST, dtype="uint8", guessed=True, reason="one byte to a value"
        )
    blobs = some_blobs(probe, key)
    if not blobs:
        return FeatureSpec(key, Role.VALUE)
    if found := _self_describing(key, blobs):
        return found
    wrapping = wrapping_of(blobs)
    inner = inside(blobs, wrapping)
    if wrapping is not Wrapping.NONE and (found := _self_describing(key, inner)):
        return replace(found, wrapping=wrapping, reason=f"{found.reason}, inside {wrapping}")
    if wrapping is Wrapping.BASE64:
        return FeatureSpec(key, Role.TEXT, reason="the bytes are UTF-8 text")
    if sum(map(_is_text, inner)) >= 0.8 * len(inner):
        return FeatureSpec(key, Role.TEXT, wrapping=wrapping, reason="the bytes are UTF-8 text")
    if all(_is_message(blob) for blob in inner):
        return FeatureSpec(key, Role.VALUE, reason="the bytes are protobuf messages")
    dtype = likely_dtypes(inner)[0]
    role = Role.VALUE if max(map(len, inner)) < _SHORTEST_RAW and dtype == "uint8" else Role.ARRAY
    return FeatureSpec(
        key, role, Storage.RAW, wrapping, dtype, guessed=True, reason=f"the bytes look most like {dtype}"
    )


def _is_byte_list(probe: Probe, key: str) -> bool:
    """Whether it is a long list of single bytes, other than the characters of a text."""
    lists = [each.blobs for each in probe.features(key)]
    if max(map(len, lists), default=0) < _SHORTEST_BYTE_LIST:
        return False
    spread = [blobs[:: len(blobs) // 512 + 1] for blobs in lists]
    if any(len(blob) != 1 for blobs in spread for blob in blobs):
        return False
    # Text may be padded with zeros.
    return not all(any(whole := joined(blobs).rstrip(b"\0")) and _is_text(whole) for blobs in lists[:4])


def with_joined_bytes(probe: Probe, specs: Iterable[FeatureSpec]) -> Probe:
    """Each byte list as one value, which reads the same and need not be joined for every trial."""
    keys = {each.key for each in specs if each.storage is Storage.BYTE_LIST}

    def rejoined(example: Example) -> Example:
        lists = {key: each.blobs for key, each in example.features.items() if key in keys and each.blobs}
        return replace(example, features={**example.features, **{k: bytes_feature(joined(lists[k])) for k in lists}})

    return replace(probe, examples=[rejoined(each) for each in probe.examples]) if keys else probe


def some_blobs(probe: Probe, key: str) -> list[bytes]:
    blobs = [blob for blob in probe.blobs(key) if blob]
    return blobs[:: len(blobs) // _MAX_BLOBS + 1]


def wrapping_of(blobs: Sequence[bytes]) -> Wrapping:
    if all(map(is_base64, blobs)):
        wrapping = Wrapping.BASE64
    elif all(blob.startswith(b"\x1f\x8b\x08") for blob in blobs):
        wrapping = Wrapping.GZIP
    elif all(blob[:2] in (b"x\x01", b"x^", b"x\x9c", b"x\xda") for blob in blobs):
        wrapping = Wrapping.ZLIB
    else:
        return Wrapping.NONE
    return wrapping if inside(blobs[:1], wrapping) else Wrapping.NONE


def inside(blobs: Sequence[bytes], wrapping: Wrapping) -> list[bytes]:
    """Unwrapped, as far as a few megabytes. Damaged ones are left for decoding to report."""
    if wrapping is Wrapping.NONE:
        return list(blobs)
    found: list[bytes] = []
    for blob in blobs:
        try:
            found.append(unwrapped(blob, wrapping))
        except MediaError:
            continue
        if sum(map(len, found)) > 8 << 20:
            break
    return found


def _self_describing(key: str, blobs: Sequence[bytes]) -> FeatureSpec | None:
    if _are_images(blobs):
        return FeatureSpec(key, Role.IMAGE, Storage.ENCODED, reason="the bytes are image files")
    if any(map(is_wav, blobs)):
        return FeatureSpec(key, Role.AUDIO, Storage.ENCODED, reason="the bytes are WAV files")
    if any(map(is_npy, blobs)):
        return FeatureSpec(key, Role.ARRAY, Storage.NPY, reason="the bytes are .npy files")
    if tensor := next((blob for blob in blobs[:3] if is_tensor(blob)), None):
        array = from_tensor(tensor)
        if array.dtype.name in DTYPES:
            return FeatureSpec(key, Role.ARRAY, Storage.TENSOR, dtype=array.dtype.name, reason="a serialized tensor")
        strings = array.ravel()[:_MAX_BLOBS].tolist()
        role = Role.IMAGE if _are_images(strings) else Role.TEXT if all(map(_is_text, strings)) else Role.VALUE
        return FeatureSpec(key, role, Storage.TENSOR, reason="a serialized tensor of strings")
    if name := other_file_format(blobs[0]):
        return FeatureSpec(key, Role.VALUE, reason=f"the bytes are {name} files, which are not opened")
    return None


def _are_images(blobs: Sequence[bytes]) -> bool:
    """Raw pixels and text can start like an image file by chance, but not every time, and not with a sound header."""
    signed = [blob for blob in blobs if image_format(blob)]
    for blob in signed:
        try:
            read_header(blob)
        except MediaError:
            continue
        return image_format(blob) != "ppm" or (len(signed) == len(blobs) and b"\n" in blob)
    return bool(signed) and len(signed) == len(blobs) and not _is_text(signed[0])


def _is_text(blob: bytes) -> bool:
    head = blob if len(blob) <= _TEXT_BYTES else blob[:_TEXT_BYTES].rstrip(bytes(range(0x80, 0x100)))
    if len(blob) > _TEXT_BYTES and not head:  # Text with no ASCII in it, not even a space.
        head = blob
    return as_text(head) is not None


def _is_message(blob: bytes) -> bool:
    """Flat pixels parse as one field over and over, but have no field whose length ends just where they do."""
    nodes = parse_tree(blob) if blob[0] in b"\x08\x0a\x12\x1a" and len(blob) > 16 else None
    return nodes is not None and len(nodes) < 200 and any(node.size > 10 for node in nodes) and len(set(blob[:64])) > 8

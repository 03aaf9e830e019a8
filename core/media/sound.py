"""WAV files, and telling a recording from other numbers."""

from __future__ import annotations

import struct

import numpy as np

from ..errors import MediaError
from ..sample import Array

_PCM, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE
_DTYPES = {(_PCM, 8): "u1", (_PCM, 16): "<i2", (_PCM, 24): "u1", (_PCM, 32): "<i4"}
_DTYPES |= {(_FLOAT, 32): "<f4", (_FLOAT, 64): "<f8"}


def is_wav(data: bytes) -> bool:
    return data[:4] == b"RIFF" and data[8:12] == b"WAVE"


def from_wav(data: bytes) -> tuple[Array, int]:
    """Time x channels, and the rate. Samples keep their type, except that 8 and 24 bits widen to 16 and 32."""
    chunks: dict[bytes, memoryview] = {}
    position = 12
    while is_wav(data) and position + 8 <= len(data) and b"data" not in chunks:
        name, size = struct.unpack_from("<4sI", data, position)
        chunks[name] = memoryview(data)[position + 8 : position + 8 + size]
        position += 8 + size + size % 2
    header = chunks.get(b"fmt ", memoryview(b""))
    if len(header) < 16 or b"data" not in chunks:
        raise MediaError("the value is not a WAV file, or its header is damaged")
    coding, channels, rate, _, _, bits = struct.unpack_from("<HHIIHH", header)
    if coding == _EXTENSIBLE and len(header) >= 26:
        coding = struct.unpack_from("<H", header, 24)[0]
    if (coding, bits) not in _DTYPES or not channels:
        raise MediaError(f"the WAV file is neither PCM nor float (coding {coding}, {bits} bits, {channels} channels)")
    body = chunks[b"data"]
    samples = np.frombuffer(body[: len(body) - len(body) % (channels * bits // 8)], _DTYPES[coding, bits])
    if bits == 8:
        samples = (samples.astype(np.int16) - 128) << 8
    elif bits == 24:
        samples = np.pad(samples.reshape(-1, 3), ((0, 0), (1, 0))).view("<i4")
    return samples.reshape(-1, channels), rate


def sounds_like_audio(values: Array) -> bool:
    """Long, centred on zero, crossing it often, and yet continuous."""
    if values.size < 2000 or values.dtype.kind not in "if":
        return False
    middle = values.size // 2
    wave = values.ravel()[max(middle - 100_000, 0) : middle + 100_000].astype(np.float64)
    if not np.isfinite(wave).all() or not 0 < np.abs(wave).max() <= 32768:
        return False
    spread = wave.std()
    crossings = np.count_nonzero(np.diff(wave > 0)) / len(wave)
    return bool(abs(wave.mean()) < 0.1 * spread and crossings > 0.004 and np.diff(wave).std() < spread)

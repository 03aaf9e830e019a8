"""WAV files, and telling a recording from other numbers."""

from __future__ import annotations

import io
import re
import struct
import warnings

import numpy as np

from ..errors import MediaError
from ..sample import Array

_PCM_16 = re.compile(rb"fmt ....\x01\0.{12}\x10\0", re.DOTALL)


def is_wav(data: bytes) -> bool:
    return data[:4] == b"RIFF" and data[8:12] == b"WAVE"


def is_16_bit_pcm(data: bytes) -> bool:
    """Whether a WAV file is of the one kind that TensorFlow decodes."""
    return bool(_PCM_16.search(data))


def from_wav(data: bytes) -> tuple[Array, int]:
    """Time x channels, and the rate. Samples keep their type, except that 8 and 24 bits widen to 16 and 32."""
    from scipy.io import wavfile

    try:
        with warnings.catch_warnings(action="ignore", category=wavfile.WavFileWarning):  # Of chunks that it skips.
            rate, samples = wavfile.read(io.BytesIO(_mended(data)))
    except (ValueError, TypeError, ZeroDivisionError, UnboundLocalError, struct.error) as error:
        raise MediaError("the value is not a WAV file of PCM or float samples, or is damaged") from error
    if samples.dtype == np.uint8:
        samples = (samples.astype(np.int16) - 128) << 8
    return samples[:, None] if samples.ndim == 1 else samples, rate


def _mended(data: bytes) -> bytearray:
    """SciPy relies on redundant numbers that writers often get wrong, and one that writes to a pipe cannot know."""
    file, position, frame = bytearray(data), 12, 0
    while True:
        name, size = struct.unpack_from("<4sI", data, position)
        if name == b"fmt ":
            channels, rate, bits = struct.unpack_from("<HI6xH", data, position + 10)
            frame = channels * -(-bits // 8)
            struct.pack_into("<IH", file, position + 16, rate * frame, frame)
        elif name == b"data":
            struct.pack_into("<I", file, 4, position)  # The size of the whole: SciPy stops after this chunk.
            struct.pack_into("<I", file, position + 4, min(size, len(data) - position - 8) // frame * frame)
            return file
        position += 8 + size + size % 2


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

import struct

import numpy as np
import pytest

from tfrecord_studio.core.errors import MediaError
from tfrecord_studio.core.media.sound import from_wav, is_16_bit_pcm

pytestmark = pytest.mark.filterwarnings("error")

FOUR = struct.pack("<4h", 1, -2, 3, -4)
EXTENSION = struct.pack("<HHI", 22, 16, 3) + bytes.fromhex("01000000 0000 1000 8000 00aa00389b71")


def wav(body=FOUR, bits=16, channels=2, coding=1, extension=b"", before=b"", after=b"", size=None, whole=None):
    frame = channels * bits // 8
    header = struct.pack("<HHIIHH", coding, channels, 8000, 8000 * frame, frame, bits) + extension
    chunks = before + struct.pack("<4sI", b"fmt ", len(header)) + header
    chunks += struct.pack("<4sI", b"data", size or len(body)) + body + after
    return struct.pack("<4sI4s", b"RIFF", len(chunks) + 4 if whole is None else whole, b"WAVE") + chunks


@pytest.mark.parametrize(
    ("data", "dtype", "expected"),
    [
        (wav(channels=1), "int16", [[1], [-2], [3], [-4]]),
        (wav(b"\x00\x80\xff", 8, 1), "int16", [[-32768], [0], [32512]]),
        (wav(b"\x01\0\0\xff\xff\xff", 24), "int32", [[256, -256]]),
        (wav(struct.pack("<2i", 7, -7), 32), "int32", [[7, -7]]),
        (wav(struct.pack("<2f", 0.5, -1), 32, coding=3), "float32", [[0.5, -1]]),
        (wav(struct.pack("<2d", 0.5, -1), 64, coding=3), "float64", [[0.5, -1]]),
        (wav(b"", channels=1), "int16", []),
    ],
)
def test_samples(data, dtype, expected):
    samples, rate = from_wav(data)
    assert (rate, samples.dtype, samples.ndim, samples.tolist()) == (8000, dtype, 2, expected)


@pytest.mark.parametrize(
    "habit",
    [
        {"coding": 0xFFFE, "extension": EXTENSION},
        {"before": b"bext\x09\0\0\0metadata!\0"},
        {"after": b"cue \xff\0"},
        {"size": 0xFFFF_FFFF, "whole": 0xFFFF_FFFF},
        {"size": 0x7FFF_F000, "whole": 0x7FFF_F024},
        {"whole": 0},
        {"whole": 52},
    ],
)
def test_habits_of_writers(habit):
    assert from_wav(wav(**habit))[0].tolist() == [[1, -2], [3, -4]]


@pytest.mark.parametrize("frame_bytes", [0, 2, 4])
def test_wrong_counts_of_bytes_a_second_and_a_frame_do_not_matter(frame_bytes):
    data = wav()[:28] + bytes(4) + bytes([frame_bytes, 0]) + wav()[34:]
    assert from_wav(data)[0].tolist() == [[1, -2], [3, -4]]


def test_a_cut_file_gives_its_whole_frames():
    for length in range(44):
        with pytest.raises(MediaError, match="damaged"):
            from_wav(wav()[:length])
    assert from_wav(wav()[:-1])[0].tolist() == [[1, -2]]


@pytest.mark.parametrize("data", [wav(coding=7, bits=8), wav(channels=0), b"not a sound at all" * 9])
def test_broken_files(data):
    with pytest.raises(MediaError, match="WAV"):
        from_wav(data)


def test_any_changed_byte_gives_samples_or_an_error():
    for data in (wav(), wav(bits=32, coding=3), wav(coding=0xFFFE, extension=EXTENSION)):
        for position in range(len(data)):
            for value in (0, 1, 3, 18, 40, 255):
                try:
                    samples, _ = from_wav(data[:position] + bytes([value]) + data[position + 1 :])
                except MediaError:
                    continue
                assert samples.ndim == 2 and np.issubdtype(samples.dtype, np.number)


def test_the_kind_that_loaders_decode():
    assert is_16_bit_pcm(wav()) and is_16_bit_pcm(wav(before=b"JUNK\2\0\0\0\0\0"))
    others = wav(bits=8), wav(bits=32, coding=3), wav(coding=0xFFFE, extension=EXTENSION)
    assert not any(map(is_16_bit_pcm, others))

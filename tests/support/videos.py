"""Small videos whose frames carry their own number."""

import struct
from fractions import Fraction

import av
import cv2
import numpy as np


def numbered_frame(number, size=(64, 48)):
    """The grey level is ten times the number, and a strip of grain keeps each frame's bytes apart."""
    frame = np.full((size[1], size[0], 3), 10 * number, np.uint8)
    frame[:8] = np.random.default_rng(number).integers(0, 255, (8, size[0], 1))
    return frame


def number_in(pixels):
    return round(float(np.median(pixels)) / 10)


def write_video(path, frames, codec="mp4v"):
    """`frames` is a count of numbered frames, or BGR pictures."""
    frames = [numbered_frame(number) for number in range(frames)] if isinstance(frames, int) else frames
    path.parent.mkdir(parents=True, exist_ok=True)
    plain = path.with_name(f"writing{path.suffix.lower()}")
    writer = cv2.VideoWriter(str(plain), cv2.VideoWriter.fourcc(*codec), 30, frames[0].shape[1::-1])
    for frame in frames:
        writer.write(frame)
    writer.release()
    return plain.replace(path)


def encode_video(path, times, codec="libx264", turn=0, seconds_of_sound=0, **options):
    """Numbered frames shown at `times`, in 25ths of a second. H.264 has three B-frames and a key frame every eight."""
    with av.open(str(path), "w", options=options) as container:
        settings = {
            "g": "8",
            "qmax": "51" if codec == "libx264" else "2",
            "x264-params": "bframes=3:b-adapt=0:scenecut=0",
        }
        stream = container.add_stream(codec, 25, settings, width=64, height=48)
        sound = container.add_stream("pcm_s16le", 8000, layout="mono") if seconds_of_sound else None
        for number, time in enumerate(times):
            frame = av.VideoFrame.from_ndarray(numbered_frame(number), "bgr24")
            frame.pts, frame.time_base = time, Fraction(1, 25)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
        if sound:
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * seconds_of_sound), np.int16), "s16", "mono")
            silence.sample_rate, silence.pts = 8000, 0
            container.mux(sound.encode(silence))
    if turn:
        # The first rows of the matrix in the MP4's track header, in 16.16 fixed point.
        data, (cos, sin) = bytearray(path.read_bytes()), (round(f(np.radians(turn))) << 16 for f in (np.cos, np.sin))
        struct.pack_into(">5i", data, data.index(b"tkhd") + 44, cos, -sin, 0, sin, cos)
        path.write_bytes(data)
    return path


def erase_frame(path, number):
    """Overwrite one frame's bytes with zeros."""
    capture = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG, [cv2.CAP_PROP_FORMAT, -1])
    packet = [capture.read()[1].tobytes() for _ in range(number + 1)][-1]
    capture.release()
    data = path.read_bytes()
    assert data.count(packet) == 1
    path.write_bytes(data.replace(packet, bytes(len(packet))))

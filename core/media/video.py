"""A video as a stream of numbered frames. A lost frame keeps its number, so that labels never slip against pixels."""

from __future__ import annotations

import os
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import cv2

from ..errors import MediaError, os_error
from ..sample import MAX_PIXELS, Array

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".wmv", ".flv", ".3gp", ".ogv")
UNDECODABLE = "the frame cannot be decoded"
AFTER_DAMAGE = "the frame is built on a damaged one"
_COUNTED = (".mp4", ".m4v", ".mov", ".avi", ".3gp")  # Other containers only give a duration.
_SKIPPING = (".mkv", ".webm")
_RARE = 2
_FAILURES_IN_A_ROW = 1000
_HELD_BACK = 16  # The most frames that an H.264 or H.265 decoder keeps before it hands them over.
_REORDERING = 3  # An AVI's clock starts late by as many frames as its decoder holds back.

# Damage is reported frame by frame; FFmpeg's own lines would only tear the progress bar.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")


@dataclass(frozen=True, eq=False, slots=True)
class Frame:
    number: int
    bgr: Array | None
    problem: str = ""
    """Why there are no pixels."""


@dataclass(frozen=True)
class VideoHeader:
    width: int
    height: int
    frames: int
    """An estimate in some containers."""


def is_video_name(name: str) -> bool:
    return name.lower().endswith(VIDEO_SUFFIXES) and not name.startswith(".")


@contextmanager
def _capture(path: Path, *options: int) -> Iterator[cv2.VideoCapture]:
    with ExitStack() as stack:
        try:
            stream = stack.enter_context(path.open("rb"))
            if not stream.read(1):
                raise MediaError("the video is empty (0 bytes)", path)
            stream.seek(0)
        except OSError as error:
            raise os_error(error, path) from error
        # OpenCV crashes on a name that is not valid text, and FFmpeg reads a pattern into a percent sign.
        name = str(path.absolute())
        origin: Any = name if name.isprintable() and "%" not in name else stream
        capture = cv2.VideoCapture(origin, cv2.CAP_FFMPEG, list(options))
        stack.callback(capture.release)
        if not capture.isOpened():
            raise MediaError("the video is damaged or of a format that cannot be decoded", path)
        yield capture


class _Clock:
    """Tells from time stamps how many frames the decoder has left out."""

    def __init__(self, path: Path, rate: float) -> None:
        self._path = path
        self._step = 1000 / rate if rate > 0 else 40.0
        self._last: float | None = None
        self._packets: list[float] | None = None
        self.steady = True

    def is_late(self, time: float) -> bool:
        """Damage can make a frame come after its successors. A time of 0 is no stamp."""
        return self._last is not None and 0 < time <= self._last

    def lost_before(self, time: float, after_failure: bool, key_frame: bool) -> int | None:
        """None when it cannot be told."""
        first, last = self._last is None, -self._step if self._last is None else self._last
        self._last = time
        gap = (time - last) / self._step - 1
        if after_failure:
            return max(round(gap), 0) if self.steady else None
        if abs(gap) < 0.25 or time <= last or (first and gap <= _REORDERING):
            return 0
        # A pause with no packet in it is a varying frame rate, not a loss.
        times = self._packet_times()
        lost = max(bisect_left(times, time - 0.1) - bisect_left(times, last + 0.1), 0)
        if key_frame and not first and abs(gap - round(gap)) < 0.1 and self._skips_damage(times):
            lost = round(gap)
        self.steady &= abs(gap - lost) < 0.25
        return lost

    def _skips_damage(self, times: list[float]) -> bool:
        """Matroska's reader jumps over damage to a key frame, which leaves a rare hole in an even beat."""
        uneven = sum(abs((later - time) / self._step - 1) > 0.25 for time, later in pairwise(times))
        return self._path.suffix.lower() in _SKIPPING and uneven <= _RARE

    def _packet_times(self) -> list[float]:
        if self._packets is None:
            self._packets = []
            with _capture(self._path, cv2.CAP_PROP_FORMAT, -1) as capture:
                failures = 0
                while failures < _FAILURES_IN_A_ROW:
                    failures = 0 if capture.grab() else failures + 1
                    self._packets += [] if failures else [capture.get(cv2.CAP_PROP_POS_MSEC)]
            self._packets.sort()
        return self._packets


def read_frames(path: Path, wanted: Callable[[int], bool] = lambda number: True) -> Iterator[Frame]:
    """The wanted frames in order, one in memory at a time. Raises when not one frame can be decoded."""
    # The workers already fill the cores, and a threaded decoder reports damage against the wrong frame.
    with _capture(path, cv2.CAP_PROP_N_THREADS, 1) as capture:
        if capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > MAX_PIXELS:
            raise MediaError("the video's frames are past the limit of 256 megapixels", path)
        rate, stated = capture.get(cv2.CAP_PROP_FPS), int(capture.get(cv2.CAP_PROP_FRAME_COUNT))
        clock = _Clock(path, rate)
        number = failures = wary_until = doubtful_until = 0
        damaged = trimmed = unnumbered = False
        while failures <= min(max(stated - number, _REORDERING), _FAILURES_IN_A_ROW):
            if not capture.grab():
                failures, wary_until, doubtful_until = failures + 1, number + _HELD_BACK, number + _REORDERING
                continue
            # After a failure the decoder first hands over the frames that it held back, so the gap may come later,
            # even after a key frame.
            time, wary = capture.get(cv2.CAP_PROP_POS_MSEC), number < wary_until or damaged
            if wary and clock.is_late(time):
                continue
            stands_alone = capture.get(cv2.CAP_PROP_FRAME_TYPE) not in (ord("P"), ord("B"))
            lost = clock.lost_before(time, wary, stands_alone)
            if lost is None or lost > max(stated, _FAILURES_IN_A_ROW):
                unnumbered = True
                break
            yield from (Frame(each, None, UNDECODABLE) for each in range(number, number + lost) if wanted(each))
            number += lost
            # Damage usually starts inside the packet before the one that fails, and that can be a key frame.
            doubtful_until = 0 if lost else doubtful_until
            damaged = number < doubtful_until or ((damaged or failures > 0 or lost > 0) and not stands_alone)
            trimmed |= number == 0 and not stands_alone
            if wanted(number):
                yield Frame(number, None, AFTER_DAMAGE) if damaged else _retrieve(capture, number)
            number, failures = number + 1, 0
    if not number:
        raise MediaError("no frame of the video can be decoded", path)
    # A clip that was cut without encoding it again still counts the frames before its start.
    counted = path.suffix.lower() in _COUNTED or stated - number > rate
    if unnumbered or (counted and clock.steady and not trimmed):
        # A frame takes a byte at the least, whatever a damaged header claims.
        end = max(min(stated, path.stat().st_size), number + unnumbered)
        yield from (Frame(each, None, UNDECODABLE) for each in range(number, end) if wanted(each))


def _retrieve(capture: cv2.VideoCapture, number: int) -> Frame:
    done, pixels = capture.retrieve()
    return Frame(number, pixels) if done else Frame(number, None, UNDECODABLE)


def read_video_header(path: Path) -> VideoHeader:
    with _capture(path, cv2.CAP_PROP_N_THREADS, 1) as capture:
        facts = (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FRAME_COUNT)
        return VideoHeader(*(max(int(capture.get(fact)), 0) for fact in facts))

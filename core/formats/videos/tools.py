"""The tools whose pose files are read, in the order in which they are preferred."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from . import arrays, deeplabcut, openpose, yolo
from .estimates import Estimates, PoseFiles
from .options import ARRAYS, DEEPLABCUT, OPENPOSE, YOLO


class Tool(NamedTuple):
    title: str
    frame_numbers: Callable[[PoseFiles], Sequence[int]]
    """`Estimates.numbers`, without reading the joints."""
    read: Callable[[PoseFiles, int, bool], Estimates]
    """Also takes the count of joints to expect, or 0, and whether only the probes will be asked for."""


TOOLS = {
    ARRAYS: Tool("NumPy", arrays.frame_numbers, arrays.read),
    OPENPOSE: Tool("OpenPose", PoseFiles.numbers, openpose.read),
    DEEPLABCUT: Tool("DeepLabCut", deeplabcut.frame_numbers, deeplabcut.read),
    YOLO: Tool("YOLO", PoseFiles.numbers, yolo.read),
}

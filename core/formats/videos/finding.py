"""Find the pose files that belong to each video: beside it, in a folder of its name, or in a folder nearby."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...media.video import VIDEO_SUFFIXES
from ...storage.walk import files_in, is_image_name, relative_name, spot, subfolders
from ..source import Unused
from . import arrays, deeplabcut, openpose, yolo
from .estimates import PoseFiles
from .options import ARRAYS, DEEPLABCUT, OPENPOSE, YOLO
from .tools import TOOLS

_FOLDER = re.compile(
    r"label|json|keypoint|pose|output|result|predict|annotation|joint|landmark|mediapipe|dlc|deeplabcut", re.IGNORECASE
)
_ARRAY_NAME = re.compile(r"(.+?)(?:[_.-](?:joints|landmarks|keypoints|poses?|mediapipe))?\.npy", re.IGNORECASE)
_VIDEO_NAME = re.compile(f"({'|'.join(map(re.escape, VIDEO_SUFFIXES))})$", re.IGNORECASE)
_SUFFIXES = ".json", ".txt", ".csv", ".h5", ".npy"


class Matches(NamedTuple):
    by_video: Mapping[Path, Sequence[PoseFiles]]
    """The preferred first."""
    stray: Sequence[PoseFiles]
    """Those that have no video, or no joints that can be read."""


def may_hold_poses(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES)


def _clip_and_frame(name: str) -> tuple[str, str, int | None] | None:
    """The tool that names its files so, what the name says of the clip, and the number in it."""
    for tool, pattern in ((OPENPOSE, openpose.FILE_NAME), (YOLO, yolo.FILE_NAME)):
        if match := pattern.fullmatch(name):
            return tool, match[1] or "", int(match[2])
    stem, suffix = os.path.splitext(name)
    if suffix.lower() == ".csv" or (suffix.lower() == ".h5" and deeplabcut.NETWORK.search(stem)):
        return None if stem.lower().endswith("_skeleton") else (DEEPLABCUT, deeplabcut.NETWORK.split(stem)[0], None)
    return (ARRAYS, match[1], None) if (match := _ARRAY_NAME.fullmatch(name)) else None


def shows_posed_clips(root: Path, some_files: Sequence[Path]) -> bool:
    """Among a file for each frame, a glimpse may miss the videos. Labels beside pictures are not a video's."""
    named = {file: found for file in some_files if (found := _clip_and_frame(file.name))}
    pictures = {file.stem.rpartition("_")[0] for file in some_files if is_image_name(file.name)}
    wanted = {clip for tool, clip, _ in named.values() if tool == OPENPOSE or (tool == YOLO and clip not in pictures)}
    wanted |= {file.parent.name for file, (tool, _, _) in named.items() if tool == OPENPOSE}
    wanted |= {clip for file, (_, clip, _) in named.items() if deeplabcut.NETWORK.search(file.name)}
    wanted = {clip.casefold() for clip in wanted}
    return bool(wanted) and any(not wanted.isdisjoint(_names(video)) for video in spot(root, _VIDEO_NAME))


def _names(video: Path) -> tuple[str, str]:
    return video.stem.casefold(), video.name.casefold()


def files_near(videos: Sequence[Path]) -> Iterator[tuple[str, str]]:
    """For clips that were named one by one. Only folders that are named after a clip or after poses are entered."""
    stems, seen = {video.stem.casefold() for video in videos}, set[Path]()

    def within(folder: Path, depth: int) -> Iterator[tuple[str, str]]:
        if folder in seen or depth < 0:
            return
        seen.add(folder)
        with suppress(OSError):
            yield from ((str(folder), file.name) for file in files_in(folder, may_hold_poses))
        yield from below(folder, depth - 1)

    def below(folder: Path, depth: int) -> Iterator[tuple[str, str]]:
        with suppress(OSError):
            for each in subfolders(folder, None):
                if each.name.casefold() in stems or _FOLDER.search(each.name):
                    yield from within(each, depth)

    folders = dict.fromkeys(Path(os.path.abspath(video.parent)) for video in videos)
    for folder in folders:
        yield from within(folder, 2)
    for folder in folders:
        if folder.name.lower() in ("video", "videos", "clips"):
            yield from below(folder.parent, 1)


def _grouped(files: Iterable[tuple[str, str]]) -> Iterator[tuple[str, PoseFiles]]:
    """Each with what its name says of the clip."""
    by_frame: dict[tuple[str, str, str], dict[int, str]] = {}
    spellings: dict[str, str] = {}
    for folder, name in files:
        if found := _clip_and_frame(name):
            tool, clip, number = found
            if number is None:
                yield clip, PoseFiles(tool, Path(folder, name))
            else:
                by_frame.setdefault((tool, folder, spellings.setdefault(clip.casefold(), clip)), {})[number] = name
    # Ultralytics counts from 1, and people's own scripts often from 0.
    from_zero = {folder for (_, folder, _), names in by_frame.items() if 0 in names}
    for (tool, folder, clip), names in by_frame.items():
        first = int(tool == YOLO and folder not in from_zero)
        yield clip, PoseFiles(tool, Path(folder), {number - first: name for number, name in sorted(names.items())})


class _Videos:
    """Clips of several classes may share a name, so files go to the video that is nearest to them."""

    def __init__(self, videos: Iterable[Path]) -> None:
        self._under: dict[tuple[str, tuple[str, ...]], list[tuple[Path, tuple[str, ...]]]] = {}
        for video in videos:
            parts = Path(os.path.abspath(video)).parent.parts
            for name in _names(video):
                for depth in range(len(parts) + 1):
                    self._under.setdefault((name, parts[:depth]), []).append((video, parts))
        self._holders = {parts[-1] for each in self._under.values() for _, parts in each}

    def __contains__(self, name: str) -> bool:
        return (name.casefold(), ()) in self._under

    def nearest(self, name: str, folder: Path) -> tuple[list[Path], int]:
        """And how many folders lead to both. No video is given where several folders have one as near."""
        own = Path(os.path.abspath(folder)).parts
        depth = next(each for each in range(len(own), -1, -1) if (name.casefold(), own[:each]) in self._under)
        apart, ranked = set(own[depth:]), dict[tuple[int, int], list[Path]]()
        for video, parts in self._under[name.casefold(), own[:depth]]:
            # What lies in another class's folder belongs to a video that is gone.
            if (apart & self._holders) - {name} <= set(parts):
                ranked.setdefault((-len(apart.intersection(parts[depth:])), len(parts)), []).append(video)
        best = ranked[min(ranked)] if ranked else []
        return best if len({video.parent for video in best}) == 1 else [], depth


def match(videos: Sequence[Path], files: Iterable[tuple[str, str]], preferred: str | None) -> Matches:
    """`files` are folders and names."""
    known, stray = _Videos(dict.fromkeys(videos)), []
    order = sorted(TOOLS, key=lambda tool: tool != preferred)
    beside = {video: path for video in videos if (path := _array_beside(video))}
    ranks = {
        video: {(order.index(ARRAYS), -math.inf, False, 0): PoseFiles(ARRAYS, path)} for video, path in beside.items()
    }
    taken = set(map(os.path.abspath, beside.values()))
    for place, (clip, group) in enumerate(_grouped(files)):
        name = group.path.name if group.tool == OPENPOSE and clip not in known else clip
        if os.path.abspath(group.path) in taken or not _is_annotation(group, name in known):
            continue
        folder = group.path if group.by_frame else group.path.parent
        owners, depth = known.nearest(name, folder) if name in known and _has_joints(group) else ([], 0)
        # Of DeepLabCut's tables, a filtered one is the better, and then that of the latest network.
        unfiltered = not group.path.stem.lower().endswith("filtered")
        for video in owners:
            ranks.setdefault(video, {})[order.index(group.tool), -depth, unfiltered, -place] = group
        if not owners:
            stray.append(group)
    return Matches({video: [each[rank] for rank in sorted(each)] for video, each in ranks.items()}, stray)


def _array_beside(video: Path) -> Path | None:
    names = (f"{video.stem}.npy", f"{video.name}.npy", f"{video.stem}_joints.npy")
    return next(filter(os.path.exists, map(video.with_name, names)), None)


def _is_annotation(group: PoseFiles, has_video: bool) -> bool:
    """Notes, tables and arrays of other things have such names too."""
    if group.tool == YOLO:
        return bool(yolo.row_lengths(group))
    if group.tool == ARRAYS:
        return bool(arrays.joints_shape(group.path))
    if group.tool == OPENPOSE:
        return True
    if group.path.suffix.lower() == ".h5":
        return not group.path.with_suffix(".csv").exists()
    return bool(deeplabcut.NETWORK.search(group.path.name)) or (has_video and deeplabcut.is_table(group.path))


def _has_joints(group: PoseFiles) -> bool:
    """In a form that is read. An array away from its clip may be anything, unless it has MediaPipe's shape."""
    if group.tool == YOLO:
        return yolo.have_joints(yolo.row_lengths(group))
    return arrays.is_mediapipes(group.path) if group.tool == ARRAYS else group.path.suffix.lower() != ".h5"


def unused_among(groups: Iterable[PoseFiles], root: Path) -> list[Unused]:
    by_form: dict[str, list[str]] = {}
    for group in groups:
        folder = relative_name(group.path, root)
        names = [f"{folder}/{name}".removeprefix("./") for name in group.by_frame.values()]
        by_form.setdefault(TOOLS[group.tool].title, []).extend(names or [folder])
    return [Unused(names, form) for form, names in by_form.items()]

"""The clips of a source, each with its split, its class and its pose files."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from ...errors import StudioError
from ...media.video import is_video_name
from ...output.causes import Cause
from ...output.plan import Reject
from ...run.jobs import Job
from ...storage.walk import walk
from ..common import clips
from ..images.read import class_places
from ..source import Offer, list_unreadable
from . import deeplabcut
from .estimates import PoseFiles
from .finding import files_near, match, may_hold_poses
from .frames import Clip
from .options import ARRAYS, DEEPLABCUT, JOINTS, JOINTS_FROM
from .tools import TOOLS

_IN_YOLOS_OUTPUT = re.compile(r"(^|/)(predict|pose/track)-?\d*/[^/]+$")


@dataclass
class Listing:
    clips: list[Clip] = field(default_factory=list)
    rejects: list[Reject] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    unused: list[PoseFiles] = field(default_factory=list)
    has_joints: bool = False
    """Whether they are used or not."""
    has_choice: bool = False
    """A clip has the files of several tools."""


def list_clips(source: Path, options: Mapping[str, Any], job: Job) -> Listing:
    job.begin("Listing clips", unit="files")
    found, files = Listing(), list[tuple[str, str]]()
    if lists := clips.lists_in(source):
        found.clips = _labelled(clips.listed_clips(lists, options, job, found.rejects), found.rejects, options["every"])
    elif not source.is_dir():
        found.clips = [Clip(source, "", "")] if is_video_name(source.name) else []
    else:
        files = _add_class_folders(source, found, options["every"], job)
    if lists or not source.is_dir():
        files = list(files_near([clip.video for clip in found.clips]))
    _add_joints(found, files, options, is_whole=not lists and source.is_dir())
    return found


def _add_class_folders(source: Path, found: Listing, every: int, job: Job) -> list[tuple[str, str]]:
    """Gives the folder and the name of each file that may hold poses."""
    names, others = [], []
    for name, entry in walk(source, job, list_unreadable(source, found.rejects)):
        if is_video_name(entry.name):
            names.append(name)
        elif may_hold_poses(entry.name):
            others.append((os.path.dirname(entry.path), entry.name))
    names = _without_yolos_copies(names, found.warnings)
    places, about_folders = class_places(names)
    found.warnings += about_folders
    for name in names:
        if place := places.get(name.rpartition("/")[0]):
            found.clips.append(Clip(source / name, *place))
        else:
            reason, frames = (
                "it lies beside the class folders, so it has no class",
                clips.frames_of(source / name, every),
            )
            found.rejects.append(Reject(str(source / name), name, reason, cause=Cause.NO_CLASS, frames=frames))
    return others


def _without_yolos_copies(names: Sequence[str], warnings: list[str]) -> list[str]:
    """Ultralytics saves a clip with the joints drawn on it beside its labels."""
    drawn = dict.fromkeys(filter(_IN_YOLOS_OUTPUT.search, names))
    stems = {PurePosixPath(name).stem for name in names if name not in drawn}
    copies = [name for name in drawn if PurePosixPath(name).stem in stems]
    if copies:
        warnings.append(f"Passed over the videos that YOLO drew on ({len(copies):,}, such as {copies[0]}).")
    elif drawn:
        warnings.append(f"{next(iter(drawn))} lies in YOLO's output, and may have the joints drawn on it.")
    passed = set(copies)
    return [name for name in names if name not in passed]


def _labelled(lines: Sequence[clips.Listed], rejects: list[Reject], every: int) -> list[Clip]:
    found = []
    for line in lines:
        joints = next((cell for cell in line.rest if cell.lower().endswith(".npy")), None)
        labels = [cell for cell in line.rest if cell != joints]
        if len(labels) > 1:
            cause = f"line {line.line} has {len(labels)} values beside the video ({', '.join(labels)})"
            raise StudioError(cause, line.list_file, advice="Part them by commas, and head the class's column label.")
        files = PoseFiles(ARRAYS, clips.locate(joints, line.start)) if joints else None
        found.append(Clip(line.video, line.split, "".join(labels), files))
    # A list without labels is a split that nobody labelled. A line without one among others is a slip.
    labelled = {line.list_file for line, clip in zip(lines, found, strict=True) if clip.class_name}
    slips = {
        line for line, clip in zip(lines, found, strict=True) if line.list_file in labelled and not clip.class_name
    }
    for line in filter(slips.__contains__, lines):
        rejects.append(
            line.reject(f"{line.video.name} has no class", Cause.NO_CLASS, clips.frames_of(line.video, every))
        )
    return [clip for line, clip in zip(lines, found, strict=True) if line not in slips]


def _add_joints(found: Listing, files: Sequence[tuple[str, str]], options: Mapping[str, Any], is_whole: bool) -> None:
    """`is_whole` says that all videos round the files are clips, so that files without one are amiss."""
    matches = match([clip.video for clip in found.clips], files, options[JOINTS_FROM.name])
    offered = [[clip.joints] if clip.joints else matches.by_video.get(clip.video, ()) for clip in found.clips]
    found.has_joints = any(offered)
    chosen = [next(iter(each), None) if options[JOINTS.name] else None for each in offered]
    found.clips = [replace(clip, joints=joints) for clip, joints in zip(found.clips, chosen, strict=True)]
    if not options[JOINTS.name]:
        return
    stems = {clip.video.stem for clip in found.clips}
    stray = [each for each in matches.stray if is_whole or deeplabcut.NETWORK.split(each.path.stem)[0] in stems]
    used = set(map(id, chosen))
    passed = {id(other): (each[0], other) for each in offered for other in each[1:] if id(other) not in used}
    found.unused = [*stray, *(other for taken, other in passed.values() if other.tool != taken.tool)]
    if pair := next((pair for pair in passed.values() if pair[0].tool != pair[1].tool), None):
        found.has_choice, (taken, other) = True, (TOOLS[each.tool].title for each in pair)
        text = f"Where a clip has the files of both, those of {taken} are read and not those of {other}."
        advice = f"To change that, give {JOINTS_FROM.flag} {pair[1].tool}."
        found.warnings.append(Offer(f"{text} {advice}", **{JOINTS_FROM.name: pair[1].tool}))
    if twins := [pair for pair in passed.values() if pair[0].tool == pair[1].tool]:
        taken, other = (each.path.name for each in twins[0])
        found.warnings.append(
            f"Passed over further joints of the same clip ({len(twins):,}): {taken} is read, not {other}."
        )
    if any(each.path.suffix.lower() == ".h5" for each in stray):
        found.warnings.append(
            "Only the CSV form of DeepLabCut's tables is read. Its analyze_videos_converth5_to_csv makes it."
        )
    _drop_drawn_copies(found)


def _drop_drawn_copies(found: Listing) -> None:
    """DeepLabCut saves a copy of a clip with the joints drawn on it, which is nothing to learn from."""
    posed = {clip.video.with_suffix("") for clip in found.clips if clip.joints and clip.joints.tool == DEEPLABCUT}
    drawn = [
        clip.video
        for clip in found.clips
        if len(parts := deeplabcut.NETWORK.split(clip.video.stem)) > 1 and clip.video.parent / parts[0] in posed
    ]
    if drawn:
        copies = set(drawn)
        found.clips = [clip for clip in found.clips if clip.video not in copies]
        found.warnings.append(
            f"Passed over the videos that DeepLabCut drew on ({len(drawn):,}, such as {drawn[0].name})."
        )

"""A user's own clips, in class folders or in a list, with optional joints for each frame."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...errors import StudioError
from ...media.video import VideoHeader, is_video_name, read_video_header
from ...output.plan import Item
from ...pose.skeletons import make_skeleton, plain_names
from ...run.jobs import Job
from ...sample import Skeleton
from ...schema.conventions import hmr
from ...schema.spec import FeatureSpec, Role
from ...schema.spec_json import to_fields
from ...storage.stamp import stamp_of
from ...storage.walk import IMAGE_NAME, glimpse, relative_name
from ..common import clips
from ..common.person import MARGIN, MIN_VISIBLE, PERSON_HEIGHT, PersonRules
from ..common.pictures import ENCODING, PICTURE_OPTIONS
from ..images.read import number_classes
from ..source import TEXT_ENCODING, Inventory, Source, layout_option
from .finding import shows_posed_clips, unused_among
from .frames import Clip, ClipReader, Posing, frames_after
from .listing import Listing, list_clips
from .options import (
    AUTOMATIC,
    CROP,
    EVERY,
    INDIVIDUAL,
    JOINTS,
    JOINTS_FROM,
    KEEP,
    MIN_CONFIDENCE,
    NO_PERSON,
    PERSON,
    SKELETON,
    YOLO,
)
from .survey import Survey, choose_skeleton, people_warnings, survey
from .tools import TOOLS

_BYTES_A_PIXEL = {"raw": 3.0, "png": 1.5, "jpeg": 0.3}
_LAYOUTS_WITH_JOINTS = ("frames", "hmr")
_HEADERS_READ_AGAIN = 500
_JOINT_OPTIONS = (
    JOINTS_FROM,
    SKELETON,
    MIN_CONFIDENCE,
    replace(MIN_VISIBLE, default=None, unset="Automatic"),
    NO_PERSON,
    PERSON,
    INDIVIDUAL,
    CROP,
    PERSON_HEIGHT,
    MARGIN,
)


def _recognise(path: Path) -> bool:
    if clips.lists_in(path) or (path.is_file() and is_video_name(path.name)):
        return True
    files = list(glimpse(path))
    videos = sum(is_video_name(file.name) for file in files)
    return videos >= max(sum(bool(IMAGE_NAME.search(file.name)) for file in files), 1) or shows_posed_clips(path, files)


def _scan(source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    found = list_clips(source, options, job)
    if not found.clips:
        raise StudioError("no video was found here", source, advice=f"It must hold {VIDEOS.looks_for}.")
    files = [clip.joints for clip in found.clips if clip.joints]
    read: list[str | Path] = [*clips.lists_in(source), *(clip.video for clip in found.clips)]
    read += [path for each in files for path in each.paths]
    seen, posing, specs = survey(files, options["skeleton"], job), None, {}
    if files:
        skeleton, configs = choose_skeleton(seen, options["skeleton"], found.warnings)
        posing = _posing(skeleton, seen, options)
        found.warnings += _joint_warnings(found.clips, options) + people_warnings(seen, options)
        read += configs
        if configs and options["layout"] == "frames":
            specs[hmr.X] = to_fields(FeatureSpec(hmr.X, Role.JOINTS, own_skeleton=skeleton), "own_skeleton")
    elif options["layout"] == "hmr" or (options["joints"] and options["skeleton"] != AUTOMATIC):
        advice = "They go beside each clip: a .npy with its name, or what OpenPose, DeepLabCut or YOLO-pose wrote."
        raise StudioError("has no joints", source, advice=advice)
    numbers = number_classes({clip.class_name for clip in found.clips if clip.class_name})
    root = clips.root_of(source, options)
    return Inventory(
        list(_items(found, numbers, root, options, job)),
        ClipReader(options["every"], posing),
        stamp_of(read),
        dict(sorted((number, name) for name, number in numbers.items())),
        found.rejects,
        found.warnings,
        specs=specs,
        unused=unused_among(found.unused, root),
        variety=", ".join(filter(None, seen.varieties)),
        idle=_idle(source, found, seen if files else None),
    )


def _posing(skeleton: Skeleton, seen: Survey, options: Mapping[str, Any]) -> Posing:
    rules, count = PersonRules.of(options), len(skeleton.joints)
    if options["min_visible"] is None:
        rules = replace(rules, min_visible=MIN_VISIBLE.default if count > MIN_VISIBLE.default else -(-count // 2))
    if options["layout"] == "hmr" and seen.usual.joints:
        skeleton = make_skeleton(skeleton.name, plain_names(skeleton.joints), skeleton.bones)
    return Posing(
        skeleton,
        seen.usual.joints if seen.usual.count == count else (),
        rules,
        options["crop"],
        bool(options["size"]),
        options[MIN_CONFIDENCE.name] or 0,
        options[NO_PERSON.name] == KEEP,
        options[PERSON.name],
        options[INDIVIDUAL.name],
        options[TEXT_ENCODING.name],
    )


def _joint_warnings(found: Sequence[Clip], options: Mapping[str, Any]) -> list[str]:
    warnings = []
    if bare := [clip.video.name for clip in found if clip.joints is None]:
        warnings.append(f"Clips without joints ({len(bare):,}, such as {bare[0]}) are stored whole, joints unlabelled.")
    if options["layout"] not in _LAYOUTS_WITH_JOINTS:
        warnings.append(f"The {options['layout']} layout does not store the joints.")
    return warnings


def _items(
    found: Listing, numbers: Mapping[str, int], root: Path, options: Mapping[str, Any], job: Job
) -> Iterator[Item]:
    uses, every, looks, strided = Counter(clip.video for clip in found.clips), options["every"], 0, []
    headers = clips.likely_headers([clip.video for clip in found.clips], job)
    for clip, header in zip(found.clips, headers, strict=True):
        job.check()
        cropped = (2 * options["margin"],) * 2 if clip.joints and options["crop"] else None
        width, height = options["size"] or cropped or (header.width, header.height)
        # The shards follow from the sizes, which so must not follow the joints.
        size = int(max(-(-header.frames // every), 1) * width * height * _BYTES_A_PIXEL[options["encoding"]])
        posed, frames = TOOLS[clip.joints.tool].frame_numbers(clip.joints) if clip.joints else (), header.frames
        if posed and posed[-1] + 1 != frames:
            # The header may be another clip's, which stands in for one that was not read or cannot be.
            own = _header_of(clip.video) if (looks := looks + 1) <= _HEADERS_READ_AGAIN else None
            frames = own.frames if own else posed[-1] + 1
            if clip.joints and clip.joints.tool == YOLO and 2 * posed[-1] < frames and len(posed) > posed[-1]:
                strided.append(clip.video.name)
        records = max(-(-frames // every) + len(frames_after(posed, frames - 1, every)), 1)
        name = f"{clip.split}/" * (uses[clip.video] > 1) + relative_name(clip.video, root)
        yield Item(name, size, clip.split, label=numbers.get(clip.class_name), records=records, data=clip)
    if strided:
        found.warnings.append(
            f"The labels end before the middle of some clips ({len(strided):,}, such as {strided[0]}). If they were"
            " made with vid_stride, their numbers are not the frames', and the joints land on the wrong pictures."
        )


def _header_of(video: Path) -> VideoHeader | None:
    try:
        return read_video_header(video)
    except StudioError:
        return None


def _idle(source: Path, found: Listing, seen: Survey | None) -> set[str]:
    """`seen` is None where no joints are read."""
    useful = {
        clips.CLIPS_FOLDER: bool(clips.lists_in(source)),
        JOINTS: found.has_joints,
        **dict.fromkeys(_JOINT_OPTIONS, seen is not None),
        JOINTS_FROM: found.has_choice,
    }
    if seen is not None:
        useful |= {MIN_CONFIDENCE: seen.confident, PERSON: seen.crowded > 0, INDIVIDUAL: len(seen.individuals) > 1}
    return {option.name for option, is_useful in useful.items() if not is_useful}


VIDEOS = Source(
    "videos",
    "Video clips",
    "videos as class/clip or split/class/clip, or a list with a video and its class on each line",
    _recognise,
    _scan,
    (
        layout_option(*_LAYOUTS_WITH_JOINTS, "classification", "simple", "minimal"),
        EVERY,
        clips.CLIPS_FOLDER,
        JOINTS,
        *_JOINT_OPTIONS,
        replace(ENCODING, default="jpeg", choices=tuple(_BYTES_A_PIXEL)),
        *(option for option in PICTURE_OPTIONS if option is not ENCODING),
        clips.PER_CLIP,
    ),
)

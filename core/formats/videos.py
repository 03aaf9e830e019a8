"""A user's own clips, in class folders or in a list, with optional joints for each frame."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import MediaError, StudioError, naming
from ..media.arrays import from_npy
from ..media.images import picture_from_array
from ..media.video import is_video_name, read_frames
from ..options import Form, Option, Section
from ..output.causes import Cause, Unfit
from ..output.plan import Item, Reject
from ..pose.skeletons import POINTS, SKELETON_NAMES, bare_points, known_skeleton, usual_skeleton
from ..run.jobs import Job
from ..sample import Array, Label, Pose, Sample, Skeleton, Visibility
from ..schema.conventions.frames import FRAME
from ..storage.stamp import stamp_of
from ..storage.walk import IMAGE_NAME, glimpse, relative_name, walk
from .common import clips
from .common.person import MARGIN, MIN_VISIBLE, PERSON_HEIGHT, PersonRules, crop_sample, hidden_outside, visible_points
from .common.pictures import ENCODING, PICTURE_OPTIONS
from .images.read import class_places, number_classes
from .source import Inventory, Source, layout_option, list_unreadable

_AUTOMATIC = "auto"
_JOINT_FILES_READ = 200
_FEW_PIXELS = 4
_BYTES_A_PIXEL = {"raw": 3.0, "png": 1.5, "jpeg": 0.3}
_LAYOUTS_WITH_JOINTS = ("frames", "hmr")

EVERY = Option("every", "Every Nth frame", "Keep frames 0, N, 2N and so on", Form.INTEGER, 1, limits=(1, 1_000_000))
JOINTS = Option(
    "joints", "Use joints", "Joints are read from a .npy beside each clip, unless this is switched off", Form.FLAG, True
)  # fmt: skip
SKELETON = Option(
    "skeleton", "Skeleton", "The order of the joints; auto takes the most common skeleton with that many",
    Form.CHOICE, _AUTOMATIC, (_AUTOMATIC, *SKELETON_NAMES, POINTS),
)  # fmt: skip
CROP = Option(
    "crop", "Crop to the person", "Frames with joints are scaled and cropped round them, unless this is switched off",
    Form.FLAG, True, section=Section.PICTURES,
)  # fmt: skip


@dataclass(frozen=True)
class _Clip:
    video: Path
    split: str
    class_name: str
    joints: Path | None = None


def _recognise(path: Path) -> bool:
    if clips.lists_in(path) or (path.is_file() and is_video_name(path.name)):
        return True
    names = [file.name for file in glimpse(path)]
    videos = sum(map(is_video_name, names))
    return videos > 0 and videos >= sum(bool(IMAGE_NAME.search(name)) for name in names)


def _find_clips(
    source: Path, options: Mapping[str, Any], job: Job, rejects: list[Reject], warnings: list[str]
) -> list[_Clip]:
    job.begin("Listing clips", unit="files")
    if lists := clips.lists_in(source):
        return _labelled(clips.listed_clips(lists, options, job, rejects), rejects)
    if not source.is_dir():
        return [_Clip(source, "", "")] if is_video_name(source.name) else []
    names = [name for name, entry in walk(source, job, list_unreadable(source, rejects)) if is_video_name(entry.name)]
    places, about_folders = class_places(names)
    warnings += about_folders
    found = []
    for name in names:
        if place := places.get(name.rpartition("/")[0]):
            found.append(_Clip(source / name, *place))
        else:
            rejects.append(Reject(str(source / name), name, "it lies beside the class folders, so it has no class"))
    return found


def _labelled(lines: Sequence[clips.Listed], rejects: list[Reject]) -> list[_Clip]:
    found = []
    for line in lines:
        joints = next((cell for cell in line.rest if cell.lower().endswith(".npy")), None)
        labels = [cell for cell in line.rest if cell != joints]
        if len(labels) > 1:
            cause = f"line {line.line} has {len(labels)} values beside the video ({', '.join(labels)})"
            raise StudioError(cause, line.list_file, advice="Part them by commas, and head the class's column label.")
        found.append(
            _Clip(line.video, line.split, "".join(labels), clips.locate(joints, line.start) if joints else None)
        )
    # A list without labels is a split that nobody labelled. A line without one among others is a slip.
    labelled = {line.list_file for line, clip in zip(lines, found, strict=True) if clip.class_name}
    slips = {
        line for line, clip in zip(lines, found, strict=True) if line.list_file in labelled and not clip.class_name
    }
    rejects += [line.reject(f"{line.video.name} has no class") for line in lines if line in slips]
    return [clip for line, clip in zip(lines, found, strict=True) if line not in slips]


def _joints_beside(video: Path) -> Path | None:
    names = (f"{video.stem}.npy", f"{video.name}.npy", f"{video.stem}_joints.npy")
    return next(filter(os.path.exists, map(video.with_name, names)), None)


def _load_joints(path: Path) -> Array:
    with naming(path):
        joints = from_npy(path.read_bytes())
    if joints.dtype.kind not in "iuf" or joints.ndim != 3 or joints.shape[2] not in (2, 3) or not joints.size:
        cause = f"the joints are {joints.dtype} of shape {joints.shape}, not frames x joints x 2 or 3 numbers"
        raise StudioError(cause, path)
    return joints


def _are_fractions(joints: Array, path: Path | None) -> bool:
    """Whether x and y are fractions of the frame, as many pose estimators give them, and not pixels."""
    values = joints[:, :, :2][joints[:, :, 2] > 0] if joints.shape[2] == 3 else joints
    values = values[np.isfinite(values) & (values != 0) & (values != -1)]
    if not values.size or np.abs(values).max() > _FEW_PIXELS:
        return False
    if (values < 0).mean() > 0.2 or (values > 1).mean() > 0.2:
        cause = (
            f"the joints run from {values.min():.2g} to {values.max():.2g}: neither pixels nor fractions of the frame"
        )
        raise StudioError(cause, path)
    return True


def _skeleton(files: Sequence[Path], name: str, job: Job) -> Skeleton:
    """One for the whole dataset, since a loader's feature spec has one length."""
    counts: Counter[int] = Counter()
    for path in files[:: -(-len(files) // _JOINT_FILES_READ)]:
        job.check()
        with suppress(StudioError):
            counts[_load_joints(path).shape[1]] += 1
    count = counts.most_common(1)[0][0] if counts else 0
    if name in (_AUTOMATIC, POINTS):
        return usual_skeleton(count) if name == _AUTOMATIC else bare_points(count)
    skeleton = known_skeleton(name)
    if counts and len(skeleton.joints) not in counts:
        cause = f"the clips have {count} joints a frame, and {name} has {len(skeleton.joints)}"
        raise StudioError(cause, files[0], advice="Choose another skeleton.")
    return skeleton


def _joint_warnings(found: Sequence[_Clip], skeleton: Skeleton, options: Mapping[str, Any]) -> list[str]:
    warnings, count = [], len(skeleton.joints)
    others = [name for name in SKELETON_NAMES if name != skeleton.name and len(known_skeleton(name).joints) == count]
    if others and options["skeleton"] == _AUTOMATIC:
        warnings.append(
            f"The {count} joints are read as {skeleton.name}. If they are {others[0]}, choose that skeleton."
        )
    if bare := [clip.video.name for clip in found if clip.joints is None]:
        warnings.append(f"Clips without a .npy ({len(bare):,}, such as {bare[0]}) are stored whole, joints unlabelled.")
    if options["layout"] not in _LAYOUTS_WITH_JOINTS:
        warnings.append(f"The {options['layout']} layout does not store the joints.")
    return warnings


def _scan(source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    rejects: list[Reject] = []
    warnings: list[str] = []
    found = _find_clips(source, options, job, rejects, warnings)
    if not found:
        raise StudioError("no video was found here", source, advice=f"It must hold {VIDEOS.looks_for}.")
    found = [
        replace(clip, joints=(clip.joints or _joints_beside(clip.video)) if options["joints"] else None)
        for clip in found
    ]
    joint_files = [clip.joints for clip in found if clip.joints]
    skeleton = _skeleton(joint_files, options["skeleton"], job) if joint_files else None
    if skeleton is None and (options["layout"] == "hmr" or (options["joints"] and options["skeleton"] != _AUTOMATIC)):
        raise StudioError("has no joints", source, advice="They go in a .npy with the name of each clip, beside it.")
    rules = PersonRules.of(options)
    if skeleton is not None and options["min_visible"] is None:
        count = len(skeleton.joints)
        rules = replace(rules, min_visible=MIN_VISIBLE.default if count > MIN_VISIBLE.default else -(-count // 2))
    numbers = number_classes({clip.class_name for clip in found if clip.class_name})
    root = clips.root_of(source, options)
    uses, items = Counter(clip.video for clip in found), []
    for clip, header in zip(found, clips.likely_headers([clip.video for clip in found], job), strict=True):
        cropped = (2 * rules.margin,) * 2 if clip.joints and options["crop"] else None
        width, height = options["size"] or cropped or (header.width, header.height)
        records = max(-(-header.frames // options["every"]), 1)
        size = int(records * width * height * _BYTES_A_PIXEL[options["encoding"]])
        name = f"{clip.split}/" * (uses[clip.video] > 1) + relative_name(clip.video, root)
        items.append(Item(name, size, clip.split, label=numbers.get(clip.class_name), records=records, data=clip))
    return Inventory(
        items,
        _Reader(options["every"], skeleton, rules, options["crop"], bool(options["size"])),
        stamp_of([*clips.lists_in(source), *(clip.video for clip in found), *joint_files]),
        dict(sorted((number, name) for name, number in numbers.items())),
        rejects,
        warnings + (_joint_warnings(found, skeleton, options) if skeleton else []),
    )


@dataclass(frozen=True)
class _Reader:
    every: int
    skeleton: Skeleton | None
    rules: PersonRules
    crop: bool
    resized: bool

    def __call__(self, item: Item) -> Iterator[Sample | Reject]:
        clip: _Clip = item.data
        if not os.path.exists(clip.video):
            raise StudioError("the video is missing", clip.video)
        joints = _load_joints(clip.joints) if clip.joints else None
        if joints is not None and self.skeleton is not None and joints.shape[1] != len(self.skeleton.joints):
            cause = f"it has {joints.shape[1]} joints a frame, where the dataset has {len(self.skeleton.joints)}"
            raise StudioError(cause, clip.joints)
        labels = () if item.label is None else (Label(item.label, clip.class_name),)
        fractions = joints is not None and _are_fractions(joints, clip.joints)
        size, following = (1, 1), 0
        for frame in read_frames(clip.video, lambda number: number % self.every == 0):
            number, following = frame.number, frame.number + self.every
            images = () if frame.bgr is None else (picture_from_array("image", frame.bgr, bgr=True),)
            size = (images[0].width, images[0].height) if images else size
            poses, arrays = self._poses(joints, number, size, fractions), {FRAME: np.array(number)}
            whole = Sample(f"{item.name}_{number}", images, poses=poses, labels=labels, arrays=arrays, stated_size=size)
            try:
                if frame.problem:
                    raise MediaError(frame.problem)
                yield whole if joints is None else self._person(whole, len(joints))
            except MediaError as error:
                yield clips.bad_frame(clip.video, number, error, whole)
        for number in range(following, 0 if joints is None else len(joints), self.every):
            shown = Sample(poses=self._poses(joints, number, size, fractions), stated_size=size)
            ended = Unfit("the frame counts disagree: the video ends before its joints", why=Cause.COUNTS)
            yield clips.bad_frame(clip.video, number, ended, shown)

    def _poses(self, joints: Array | None, number: int, size: tuple[int, int], fractions: bool) -> tuple[Pose, ...]:
        if self.skeleton is None or (joints is not None and number >= len(joints)):
            return ()
        rows = np.zeros((len(self.skeleton.joints), 3)) if joints is None else joints[number].astype(np.float64)
        points = rows[:, :2] * (size if fractions else 1)
        off = rows[:, 2] <= 0 if rows.shape[1] == 3 else np.zeros(len(rows), bool)
        unlabelled = off & ~(np.isfinite(points).all(axis=1) & points.any(axis=1))
        states = np.select([unlabelled, off], [Visibility.UNLABELLED, Visibility.HIDDEN], Visibility.VISIBLE)
        # A flag that is not a number spoils its joint, and so its frame.
        points = np.where(unlabelled[:, None], 0, np.where(np.isnan(rows[:, -1:]), np.nan, points))
        return (Pose(self.skeleton, points, hidden_outside(points, states, size)),)

    def _person(self, whole: Sample, annotated: int) -> Sample:
        if not whole.poses:
            raise MediaError(f"the frame counts disagree: the joints file has only {annotated}")
        if not np.isfinite(whole.poses[0].points).all():
            raise MediaError("non-finite values in the joints")
        if not self.crop:
            visible_points(whole.poses[0], self.rules)
            return whole
        cropped = crop_sample(whole, self.rules)
        # Notes of the crop would not be true of a picture that is resized after it.
        return replace(cropped, arrays=whole.arrays) if self.resized else cropped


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
        SKELETON,
        replace(MIN_VISIBLE, default=None, unset="10, or half of a small skeleton"),
        CROP,
        PERSON_HEIGHT,
        MARGIN,
        replace(ENCODING, default="jpeg", choices=tuple(_BYTES_A_PIXEL)),
        *(option for option in PICTURE_OPTIONS if option is not ENCODING),
        clips.PER_CLIP,
    ),
)

"""SURREAL's clips, as a tree or in lists, to HMR's pose records."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ..errors import MediaError, StudioError
from ..media.images import picture_from_array
from ..media.video import VIDEO_SUFFIXES, Frame, is_video_name, read_frames
from ..options import Form, Option
from ..output.causes import Cause, Unfit
from ..output.plan import Item, Reject
from ..output.trainers import trainer_of
from ..pose.skeletons import known_skeleton
from ..pose.smpl import FaceModel, Gender, find_models, load_model
from ..pose.surreal import HEAD_TOP, SIZE, Body, ClipInfo, Mirror, camera_for, fits_size, pictured_body, read_info
from ..records.split_names import own_split, split_named
from ..run.jobs import Job, in_batches
from ..sample import Array, Pose, Pose3D, Sample, Visibility
from ..schema.conventions import hmr
from ..storage.stamp import stamp_of
from ..storage.walk import glimpse, relative_name, walk
from .common import clips
from .common.person import MARGIN, MIN_VISIBLE, PERSON_HEIGHT, PersonRules, crop_sample, hidden_outside
from .common.pictures import ENCODING, QUALITY
from .source import Inventory, Source, layout_option, list_unreadable

_INFO = "_info.mat"
_GENDERS = (Gender.FEMALE, Gender.MALE)
_JOINTS = 19
_BYTES_A_PIXEL = 0.3
_NO_MODEL = (
    "The five face points are stored as hidden: SURREAL does not hold them, and SMPL's licence lets us ship no model."
    " To have them, give the folder with your own under SMPL models (--smpl)."
)
_HEAD_TOP = (
    "SURREAL has no head top, so the last of the 14 3D joints lies inside the head. It is hidden in 2D, but HMR's 3D"
    " loss takes all 14 with no mask, and will pull the head top down unless you leave that joint out of it."
)
_MIRROR_KEPT = "Left and right are exchanged in every record, since the mirror is left uncorrected."

MIRROR = Option(
    "mirror", "Mirror", "SURREAL's video is a mirror image. relabel keeps the pixels and corrects joints and pose; flip"
    " flips the frame; none leaves left and right exchanged, to match an existing set",
    Form.CHOICE, Mirror.RELABEL.value, tuple(each.value for each in Mirror),
    titles={"relabel": "Correct the joints", "flip": "Flip the frames", "none": "Leave the sides exchanged"},
)  # fmt: skip
SMPL = Option(
    "smpl", "SMPL models", "The folder with your own SMPL models (.pkl or .npz), which give the five face points",
    Form.PATH, unset="No face points",
)  # fmt: skip


@dataclass(frozen=True)
class _Clip:
    video: Path
    info: Path
    split: str


def _info_beside(video: Path) -> Path:
    return video.with_name(video.stem + _INFO)


def _lone_pair(file: Path) -> list[tuple[Path, Path]]:
    """The clip that a video or an info file stands for."""
    if file.name.lower().endswith(_INFO):
        videos = [file.with_name(file.name[: -len(_INFO)] + suffix) for suffix in VIDEO_SUFFIXES]
        return [(next(filter(os.path.exists, videos), videos[0]), file)]
    return [(file, _info_beside(file))] if is_video_name(file.name) else []


def _recognise(path: Path) -> bool:
    if not path.is_dir() and any(info.is_file() for _, info in _lone_pair(path)):
        return True
    for line in clips.read_lists(clips.lists_in(path), Job()):
        if isinstance(line, clips.Listed):
            return _listed_info(line) is not None or _info_beside(line.video).is_file()
    return any(file.name.lower().endswith(_INFO) for file in glimpse(path, depth=8))


def _listed_info(line: clips.Listed) -> Path | None:
    written = next((cell for cell in line.rest if cell.lower().endswith(".mat")), None)
    return None if written is None else clips.locate(written, line.start)


def _split_folder(video: Path, root: Path) -> Path | None:
    """The nearest folder named like a split. Above the source, only SURREAL's own split/run/sequence counts."""
    for level, folder in enumerate(video.parents):
        in_place = level == 2 and re.fullmatch(r"run\d+", video.parents[1].name)
        if split_named(folder.name) and (in_place or folder.is_relative_to(root)):
            return folder
    return None


def _pairs_in(source: Path, job: Job, rejects: list[Reject]) -> list[tuple[Path, Path]]:
    """Either file alone makes a clip, so that the lack of the other is reported."""
    if not source.is_dir():
        return _lone_pair(source)
    videos: dict[str, Path] = {}
    infos: dict[str, Path] = {}
    for name, entry in walk(source, job, list_unreadable(source, rejects)):
        if name.lower().endswith(_INFO):
            infos[name[: -len(_INFO)]] = Path(entry.path)
        elif is_video_name(entry.name):
            stem = name.rpartition(".")[0]
            if videos.setdefault(stem, Path(entry.path)).name != entry.name:
                reason = f"{videos[stem].name} is the video of this clip already"
                rejects.append(Reject(entry.path, name, reason, cause=Cause.REPEATED, frames=0))
    stems = sorted(videos.keys() | infos.keys()) if infos else []
    return [(videos.get(stem, source / f"{stem}.mp4"), infos.get(stem, source / f"{stem}{_INFO}")) for stem in stems]


def _find_clips(source: Path, options: Mapping[str, Any], job: Job, rejects: list[Reject]) -> list[_Clip]:
    job.begin("Listing clips", unit="files")
    if lists := clips.lists_in(source):
        lines = clips.listed_clips(lists, options, job, rejects)
        return [_Clip(line.video, _listed_info(line) or _info_beside(line.video), line.split) for line in lines]
    found = []
    for video, info in _pairs_in(source, job, rejects):
        folder = _split_folder(video, source)
        split = own_split(split_named(folder.name), source.is_relative_to(folder), options) if folder else ""
        found.append(_Clip(video, info, split))
    return found


def _names(found: list[_Clip], root: Path) -> list[str]:
    """split/run/sequence/clip wherever the source starts, since clip names repeat between runs and splits."""

    def short(video: Path) -> str:
        if len(video.parts) > 4 and re.fullmatch(r"run\d+", video.parts[-3]):
            return "/".join(video.parts[-4 if split_named(video.parts[-4]) else -3 :])
        return relative_name(video, root)

    names = [short(clip.video) for clip in found]
    if len(set(names)) < len(names):
        names = [relative_name(clip.video, root) for clip in found]
    uses = Counter(names)
    return [name if uses[name] == 1 else f"{clip.split}/{name}" for name, clip in zip(names, found, strict=True)]


@lru_cache(maxsize=4)
def _model(path: Path, _stamp: str) -> FaceModel:
    """The wizard scans again at each change of an option, and a model file can be hundreds of megabytes."""
    return load_model(path)


def _scan(source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    rejects: list[Reject] = []
    found = _find_clips(source, options, job, rejects)
    if not found:
        raise StudioError("no SURREAL clip was found here", source, advice=f"It must hold {SURREAL.looks_for}.")
    warnings = [_MIRROR_KEPT] if options["mirror"] == Mirror.NONE else []
    warnings += [_HEAD_TOP] if trainer_of(options) else []
    files: dict[Gender, Path] = {}
    if options["smpl"]:
        job.begin("Reading SMPL models")
        given = find_models(Path(options["smpl"]))
        files = {gender: path for gender in _GENDERS if (path := given.get(gender, given.get(Gender.NEUTRAL)))}
        for gender in (each for each in _GENDERS if each not in given):
            fate = f"take their face points from {files[gender].name}" if gender in files else "are left out"
            warnings.append(f"There is no {gender} SMPL model, so {gender} clips {fate}.")
    else:
        warnings.append(_NO_MODEL)
    models = {gender: _model(path, stamp_of([path]).digest) for gender, path in files.items()}
    rules = replace(PersonRules.of(options), by_parts=False)
    headers = clips.likely_headers([clip.video for clip in found], job)
    names, weight = _names(found, clips.root_of(source, options)), (2 * rules.margin) ** 2 * _BYTES_A_PIXEL
    items = [
        Item(name, int(header.frames * weight), clip.split, records=max(header.frames, 1), data=(clip.video, clip.info))
        for name, clip, header in zip(names, found, headers, strict=True)
    ]
    stamp = stamp_of([*clips.lists_in(source), *files.values(), *(path for item in items for path in item.data)])
    read = partial(_read, Mirror(options["mirror"]), rules, models)
    return Inventory(items, read, stamp, rejects=rejects, warnings=warnings)


@dataclass(frozen=True)
class _Annotated:
    """A clip's annotations, worked out for all its frames at once."""

    name: str
    info: ClipInfo
    body: Body
    points: Array
    visibility: Array
    size: tuple[int, int]

    @classmethod
    def of(cls, name: str, info: ClipInfo, body: Body, size: tuple[int, int]) -> _Annotated:
        points, states = np.zeros((len(info), _JOINTS, 2)), np.zeros((len(info), _JOINTS), int)
        known = body.points.shape[1]
        points[:, :known], states[:, :known] = body.points, Visibility.VISIBLE
        states[:, HEAD_TOP] = Visibility.HIDDEN
        states[~np.isfinite(points).all(axis=2)] = Visibility.UNLABELLED
        return cls(name, info, body, points, hidden_outside(points, states, size), size)

    def sample(self, number: int, bgr: Array | None) -> Sample:
        """The whole frame, with as much as there is of its picture and its annotations."""
        name, images = f"{self.name}_{number}", () if bgr is None else (picture_from_array("image", bgr, bgr=True),)
        if number >= len(self.info):
            return Sample(name, images, stated_size=self.size)
        return Sample(
            name,
            images,
            poses=(Pose(known_skeleton("cocoplus-19"), self.points[number], self.visibility[number]),),
            poses_3d=(Pose3D(known_skeleton("lsp-14"), self.body.joints_3d[number], camera_for(self.size)),),
            arrays={
                hmr.POSE: self.body.pose[number],
                hmr.SHAPE: self.info.shape[number],
                hmr.TRANSLATION: self.body.translation[number],
                hmr.GENDER: self.info.gender[number],
            },
            stated_size=self.size,
        )

    def check(self, frame: Frame) -> None:
        if frame.number >= len(self.info):
            raise Unfit(f"the frame counts disagree: the info file has only {len(self.info)}", why=Cause.COUNTS)
        if frame.bgr is not None and frame.bgr.shape[1::-1] != self.size:
            raise Unfit("the frame is of another size than the clip's first", why=Cause.WRONG_SIZE)
        if frame.problem:
            raise MediaError(frame.problem)
        if fault := self.info.faults.get(frame.number):
            raise Unfit(fault, why=Cause.BAD_JOINTS)


def _opened(video: Path, info: ClipInfo) -> tuple[Iterator[Frame], tuple[int, int]]:
    """The frames, and the size of the first that can be decoded."""
    frames, ahead, size = read_frames(video), [], SIZE
    for frame in frames:
        ahead.append(frame)
        if frame.bgr is not None:
            size = frame.bgr.shape[1], frame.bgr.shape[0]
            break
    if not fits_size(info, size):
        reason = f"the video is {size[0]} x {size[1]}, and its joints were made for another size"
        raise Unfit(reason, video, why=Cause.WRONG_SIZE)
    return chain(ahead, frames), size


def _read(
    mirror: Mirror, rules: PersonRules, models: Mapping[Gender, FaceModel], item: Item
) -> Iterator[Sample | Reject]:
    video, info_file = item.data
    info = None
    try:
        if not os.path.exists(video):
            with suppress(StudioError):
                info = read_info(info_file)
            raise Unfit("the video is missing", video, why=Cause.MISSING)
        info = read_info(info_file)
        gender = _GENDERS[info.gender[0]]
        if models and gender not in models:
            raise Unfit(f"there is no {gender} SMPL model for this clip", video, why=Cause.MISSING)
        frames, size = _opened(video, info)
    except StudioError as error:
        # The plan knows the length only of a clip whose header it has read.
        otherwise = Cause.UNREADABLE if info else Cause.BAD_ANNOTATION
        reject = Reject.of_error(error.path or video, item.name, error, otherwise)
        yield replace(reject, frames=len(info) if info else clips.frames_of(video))
        return
    clip = _Annotated.of(item.name, info, pictured_body(info, mirror, size, models.get(gender)), size)
    count = 0
    for frame in in_batches(frames):
        bgr = cv2.flip(frame.bgr, 1) if mirror is Mirror.FLIP and frame.bgr is not None else frame.bgr
        whole, count = clip.sample(frame.number, bgr), frame.number + 1
        try:
            clip.check(frame)
            yield crop_sample(whole, rules)
        except MediaError as error:
            yield clips.bad_frame(video, frame.number, error, whole)
    for number in range(count, len(info)):
        ended = Unfit(f"the frame counts disagree: the video has only {count}", why=Cause.COUNTS)
        yield clips.bad_frame(video, number, ended, clip.sample(number, None))


SURREAL = Source(
    "surreal",
    "SURREAL clips",
    "clips with their _info.mat beside them, or train.txt, val.txt and test.txt lists of such pairs",
    _recognise,
    _scan,
    (
        layout_option("hmr"),
        MIRROR,
        SMPL,
        clips.CLIPS_FOLDER,
        MIN_VISIBLE,
        PERSON_HEIGHT,
        MARGIN,
        replace(ENCODING, default="jpeg", choices=("jpeg", "png")),
        QUALITY,
        clips.PER_CLIP,
    ),
)

"""A clip as one Sample or one Reject for each frame."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...errors import StudioError
from ...media.images import picture_from_array
from ...media.video import read_frames
from ...output.causes import Cause, Unfit, cause_of
from ...output.plan import Item, Reject
from ...pose.skeletons import plain_names
from ...sample import Label, Pose, Sample, Skeleton, Visibility
from ...schema.conventions.frames import FRAME
from ...storage.text import reading_text_as
from ..common import clips
from ..common.person import PersonRules, crop_sample, hidden_outside, require_joints
from .estimates import Estimates, Person, PoseFiles, unsure
from .following import Follower
from .options import KEEP, NO_PERSON
from .tools import TOOLS

_NOBODY = Cause.NO_PERSON, Cause.OUTSIDE


@dataclass(frozen=True)
class Clip:
    video: Path
    split: str
    class_name: str
    joints: PoseFiles | None = None


@dataclass(frozen=True)
class Posing:
    """How a frame's joints become its record's."""

    skeleton: Skeleton
    names: tuple[str, ...]
    """The order into which the joints are put, where the files name them."""
    rules: PersonRules
    crop: bool
    resized: bool
    min_confidence: float
    keep_empty: bool
    person: str | None
    individual: str | None
    text_encoding: str | None

    def read(self, files: PoseFiles) -> Estimates:
        count = len(self.skeleton.joints)
        try:
            with reading_text_as(self.text_encoding):
                found = TOOLS[files.tool].read(files, count, False)
        except StudioError as error:
            raise Unfit(error.cause, error.path, why=cause_of(error, Cause.BAD_ANNOTATION)) from error
        if found.count not in (0, count):
            raise self._other_count(found.count, files.path)
        if not (found.joints and self.names) or found.joints == self.names:
            return found
        own, wanted = plain_names(found.joints), plain_names(self.names)
        if absent := [name for name, plain in zip(self.names, wanted, strict=True) if plain not in own]:
            raise Unfit(f"it lacks the joint {absent[0]!r}, which the dataset has", files.path, why=Cause.BAD_JOINTS)
        order, people = list(map(own.index, wanted)), found.people
        return replace(found, people=lambda number: [each._replace(rows=each.rows[order]) for each in people(number)])

    def _other_count(self, count: int, path: Path | None = None) -> StudioError:
        cause = f"it has {count} joints a frame, where the dataset has {len(self.skeleton.joints)}"
        return Unfit(cause, path, why=Cause.BAD_JOINTS)

    def follower(self, found: Estimates) -> Callable[[int], Person | None]:
        if found.alone:
            return lambda number: next(iter(found.people(number)), None)
        return Follower(found.people, self.person, self.individual).person

    def unlabelled(self) -> Pose:
        count = len(self.skeleton.joints)
        return Pose(self.skeleton, np.zeros((count, 2)), np.full(count, Visibility.UNLABELLED.value))

    def pose(self, person: Person | None, found: Estimates, size: tuple[int, int]) -> Pose:
        if person is None:
            return self.unlabelled()
        if len(rows := person.rows) != len(self.skeleton.joints):
            raise self._other_count(len(rows))
        points, off = rows[:, :2] * (size if found.fractions else 1), rows[:, 2] <= 0
        unlabelled = off & ~(np.isfinite(points).all(axis=1) & points.any(axis=1))
        if self.min_confidence and found.confident:
            unlabelled |= unsure(rows[:, 2], self.min_confidence)
        states = np.select([unlabelled, off], [Visibility.UNLABELLED, Visibility.HIDDEN], Visibility.VISIBLE)
        # A flag that is not a number spoils its joint, and so its frame.
        points = np.where(unlabelled[:, None], 0, np.where(np.isnan(rows[:, 2:]), np.nan, points))
        return Pose(self.skeleton, points, hidden_outside(points, states, size))

    def fitted(self, whole: Sample) -> Sample:
        """Raises when the frame is to be left out."""
        (pose,), (picture,) = whole.poses, whole.images
        try:
            if not np.isfinite(pose.points).all():
                raise Unfit("non-finite values in the joints", why=Cause.BAD_JOINTS)
            if not self.crop:
                require_joints(pose, self.rules, (picture.width, picture.height))
                return whole
            cropped = crop_sample(whole, self.rules)
        except Unfit as error:
            # Where a tool finds nobody, scripts fill the frame with zeros or NaN.
            if not (np.isfinite(pose.points) & (pose.points != 0)).any():
                raise Unfit(error.cause, why=Cause.NO_PERSON) from None
            # With --min-visible 0 it is the crop that fails.
            if (
                np.isfinite(pose.points).all()
                and error.why is Cause.BAD_JOINTS
                and Visibility.VISIBLE not in pose.visibility
            ):
                raise Unfit(error.cause, why=Cause.OUTSIDE) from None
            raise
        # Notes of the crop would not be true of a picture that is resized after it.
        return replace(cropped, arrays=whole.arrays) if self.resized else cropped


@dataclass(frozen=True)
class ClipReader:
    every: int
    posing: Posing | None

    def __call__(self, item: Item) -> Iterator[Sample | Reject]:
        clip: Clip = item.data
        if not os.path.exists(clip.video):
            raise Unfit("the video is missing", clip.video, why=Cause.MISSING)
        if self.posing is None or clip.joints is None:
            poses = (self.posing.unlabelled(),) if self.posing else ()
            for number, whole, error in self._frames(item):
                whole = replace(whole, poses=poses) if poses else whole
                yield clips.bad_frame(clip.video, number, error, whole) if error else whole
        else:
            yield from self._posed(item, self.posing, self.posing.read(clip.joints))

    def _frames(self, item: Item) -> Iterator[tuple[int, Sample, StudioError | None]]:
        clip: Clip = item.data
        labels, size = () if item.label is None else (Label(item.label, clip.class_name),), (1, 1)
        for frame in read_frames(clip.video, lambda number: number % self.every == 0):
            images = () if frame.bgr is None else (picture_from_array("image", frame.bgr, bgr=True),)
            size, arrays = (images[0].width, images[0].height) if images else size, {FRAME: np.array(frame.number)}
            whole = Sample(f"{item.name}_{frame.number}", images, labels=labels, arrays=arrays, stated_size=size)
            yield frame.number, whole, Unfit(frame.problem, why=Cause.UNREADABLE) if frame.problem else None

    def _posed(self, item: Item, posing: Posing, found: Estimates) -> Iterator[Sample | Reject]:
        video, follow, number, size = item.data.video, posing.follower(found), -1, (1, 1)
        yield from found.rejects
        for number, whole, problem in self._frames(item):
            size = whole.stated_size or size
            try:
                whole = replace(whole, poses=(posing.pose(follow(number), found, size),))
                result = problem or posing.fitted(whole)
            except StudioError as error:
                result = problem or error
            if isinstance(result, Sample):
                yield result
            elif cause_of(result) not in _NOBODY:
                yield clips.bad_frame(video, number, result, whole)
            elif posing.keep_empty:
                yield replace(whole, poses=(posing.unlabelled(),))
            else:
                yield replace(clips.bad_frame(video, number, result, whole), remedy={NO_PERSON.name: KEEP})
        ended = Unfit("the frame counts disagree: the video ends before its joints", why=Cause.COUNTS)
        for later in frames_after(found.numbers, number, self.every):
            shown = Sample(stated_size=size)
            with suppress(StudioError):
                shown = replace(shown, poses=tuple(posing.pose(each, found, size) for each in found.people(later)))
            yield clips.bad_frame(video, later, ended, shown)


def frames_after(numbers: Sequence[int], last: int, every: int) -> Sequence[int]:
    """Those that would be kept."""
    if isinstance(numbers, range):
        return range((last // every + 1) * every, numbers.stop, every)
    return [number for number in numbers if number > last and number % every == 0]

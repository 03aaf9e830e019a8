"""One annotated image, as any source of boxes describes it, and the reader that makes a Sample of it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...errors import MediaError
from ...media.images import encode_image
from ...media.outlines import Outline, Runs, polygon_mask, runs_mask
from ...media.resize import move_points, resize_ids, upright, upright_size
from ...output.causes import Cause
from ...output.plan import Item, Reject
from ...sample import Array, Box, Mask, Picture, Pose, Pose3D, Sample, Skeleton, Visibility
from ...schema.conventions import detection
from ..common.pictures import read_picture
from .finder import Found
from .tidy import BAD_BOXES, ROUNDING, WRONG_SIZE, Canvas, Corners, Rules, Size

_MENDED = {BAD_BOXES.name: "fix"}


class Thing(NamedTuple):
    """One object in an image."""

    name: str
    """Of its class."""
    corners: Corners
    """xmin, ymin, xmax, ymax."""
    place: str = ""
    """Where it is written down, such as "line 3"."""
    crowd: bool = False
    difficult: bool = False
    truncated: bool = False
    area: float | None = None
    joints: Sequence[float] = ()
    """x, y and COCO's visibility for each joint of the dataset's skeleton."""
    outline: Outline = ()
    has_own_box: bool = True
    """If not, its box was drawn round its joints, and sticking out of the image is no fault of the box."""
    joints_3d: Sequence[float] = ()
    """x, y and z for each of `joints`, in the source's own axes and units. One that is unknown is NaN."""


class Entry(NamedTuple):
    """One image and its objects."""

    image: Found
    source: str
    """The file that holds its annotations."""
    things: Sequence[Thing] = ()
    stated_size: Size | None = None
    split: str = ""
    fractions: bool = False
    """Coordinates run from 0 to 1."""
    source_id: str = ""
    notes: Sequence[str] = ()
    """What the source had to do about it, for the bad list."""
    has_3d: bool = False
    """Its dataset has 3D joints, so its record has their key."""


class _Fault(NamedTuple):
    what: str
    cure: str
    dropped: bool = False


def fitted_mask(ids: Array, canvas: Canvas, picture: Picture) -> Picture:
    """A PNG of ids that were drawn on the canvas, to lie on the stored picture."""
    ids, size = upright(ids, canvas.back), (picture.width, picture.height)
    ids = ids if ids.shape[::-1] == size else resize_ids(ids, size)
    return Picture("mask", *size, 1, ids.dtype.name, encode_image(ids, "png"), "png")


@dataclass(frozen=True)
class ObjectReader:
    """Reads items whose `data` is an Entry. The `frames` of a Reject that is `kept` are the objects that it dropped."""

    numbers: Mapping[str, int]
    rules: Rules
    skeleton: Skeleton | None = None
    masks: bool = False

    def __call__(self, item: Item) -> Iterator[Sample | Reject]:
        yield from self.on_picture(item, read_picture(item.data.image.path))

    def on_picture(self, item: Item, picture: Picture) -> Iterator[Sample | Reject]:
        entry: Entry = item.data._replace(things=list(item.data.things))
        try:
            canvas = _canvas(entry, picture, self.rules)
        except MediaError as error:
            remedy = {WRONG_SIZE.name: WRONG_SIZE.default}
            faults = self._tidied(entry, _canvas(entry, picture, replace(self.rules, **remedy)))[1]
            remedy |= _MENDED if faults and self.rules.bad_boxes == "skip" else {}
            size = upright_size((picture.width, picture.height), picture.orientation)
            canvas = replace(self.rules, wrong_size="keep").canvas(picture, size)
            given = self._as_given(entry, picture, canvas)
            yield Reject(entry.source, item.name, error.cause, sample=given, cause=Cause.WRONG_SIZE, remedy=remedy)
            return
        things, faults = self._tidied(entry, canvas)
        if faults and self.rules.bad_boxes == "skip":
            reason, given = "; ".join(fault.what for fault in faults), self._as_given(entry, picture, canvas)
            yield Reject(entry.source, item.name, reason, sample=given, cause=Cause.BAD_BOXES, remedy=_MENDED)
            return
        notes = [(note, Cause.BAD_ANNOTATION, 0) for note in entry.notes]
        notes += [(note, Cause.WRONG_SIZE, 0) for note in canvas.notes if entry.things]
        notes += [(f"{what}: {cure}", Cause.BAD_BOXES, int(dropped)) for what, cure, dropped in faults]
        masks = []
        for index, thing in enumerate(things if self.masks else ()):
            try:
                ids = _drawn(thing.outline, canvas.size, entry.fractions)
            except MediaError as error:
                ids = np.zeros((1, 1), np.uint8)
                notes.append((f"{_called(thing)}: {error.cause}; an empty mask was written", Cause.BAD_ANNOTATION, 0))
            masks.append(Mask(fitted_mask(ids, canvas, picture), instance=index, label=thing.name))
        yield replace(self._sample(entry, things, picture, canvas), masks=tuple(masks))
        shown = self._as_given(entry, picture, canvas) if notes else None
        for note, cause, dropped in notes:
            yield Reject(entry.source, item.name, note, kept=True, sample=shown, cause=cause, frames=dropped)

    def _tidied(self, entry: Entry, canvas: Canvas) -> tuple[list[Thing], list[_Fault]]:
        """The things to write, in the canvas's pixels; and each fault with what was done about it."""
        things, faults = [], []
        for thing in _in_pixels(entry, canvas.size):
            corners, fault, cure = self.rules.box(thing.corners, canvas.size)
            if not thing.has_own_box:
                corners, fault = replace(self.rules, bad_boxes="fix").box(thing.corners, canvas.size)[0], ""
                if corners is None:
                    faults.append(_Fault(f"{_called(thing)}: all its joints lie outside the image", "dropped", True))
            if fault:
                numbers = ", ".join(f"{each:.6g}" for each in thing.corners)
                faults.append(_Fault(f"{_called(thing)}: the box ({numbers}) {fault}", cure, corners is None))
            if corners is None:
                continue
            if len(thing.joints):
                rows = np.array(thing.joints).reshape(-1, 3)
                beyond = (rows[:, :2] < -ROUNDING) | (rows[:, :2] > np.add(canvas.size, ROUNDING))
                if (outside := beyond.any(axis=1) & (rows[:, 2] == Visibility.VISIBLE)).any() and self.skeleton:
                    names = ", ".join(self.skeleton.joints[slot] for slot in np.flatnonzero(outside))
                    cure = "written as they are" if self.rules.bad_boxes == "keep" else "marked as hidden"
                    faults.append(_Fault(f"{_called(thing)}: visible joints lie outside the image ({names})", cure))
                    if self.rules.bad_boxes != "keep":
                        rows[outside, 2] = Visibility.HIDDEN
                        thing = thing._replace(joints=rows.ravel().tolist())
            things.append(thing._replace(corners=corners))
        return things, faults

    def _as_given(self, entry: Entry, picture: Picture, canvas: Canvas) -> Sample:
        things = [thing for thing in _in_pixels(entry, canvas.size) if np.isfinite(thing.corners).all()]
        return self._sample(entry, things, picture, canvas)

    def _sample(self, entry: Entry, things: Sequence[Thing], picture: Picture, canvas: Canvas) -> Sample:
        def moved(points: Array) -> Array:
            return move_points(points, canvas.size, canvas.back, (picture.width, picture.height))

        corners = moved(np.reshape([thing.corners for thing in things], (-1, 2))).reshape(-1, 2, 2)
        if canvas.back != 1:
            corners = np.sort(corners, axis=1)
        boxes = tuple(
            Box((x0, y0, x1, y1), thing.name, self.numbers[thing.name], crowd=thing.crowd)
            for thing, (x0, y0, x1, y1) in zip(things, corners.reshape(-1, 4).tolist(), strict=True)
        )
        poses = []
        if self.skeleton:
            for thing in things:
                rows = np.reshape(thing.joints or np.zeros(3 * len(self.skeleton.joints)), (-1, 3))
                points = np.where(rows[:, 2:] > 0, moved(rows[:, :2]), 0)
                poses.append(Pose(self.skeleton, points, rows[:, 2].astype(np.int64)))
        arrays = {
            detection.DIFFICULT: np.array([thing.difficult for thing in things]),
            detection.TRUNCATED: np.array([thing.truncated for thing in things]),
            detection.AREA: np.array([_area(thing) for thing in things]) / (canvas.size[0] * canvas.size[1]),
        }
        if self.skeleton:
            arrays[detection.KEYPOINT_COUNT] = np.array([np.count_nonzero(pose.visibility) for pose in poses])
        bodies = []
        if self.skeleton and entry.has_3d:
            arrays[detection.KEYPOINT_3D] = np.zeros(0)
            unknown = [np.nan] * (3 * len(self.skeleton.joints))
            if any(thing.joints_3d for thing in things):
                bodies = [Pose3D(self.skeleton, np.reshape(each.joints_3d or unknown, (-1, 3))) for each in things]
        if self.masks:
            arrays[detection.MASK] = np.zeros(0)
        texts = {detection.SOURCE_ID: (entry.source_id,)} if entry.source_id else {}
        return Sample(
            entry.image.name,
            (picture,),
            boxes=boxes,
            poses=tuple(poses),
            poses_3d=tuple(bodies),
            arrays=arrays,
            texts=texts,
        )


def _canvas(entry: Entry, picture: Picture, rules: Rules) -> Canvas:
    x, y = (max((each for thing in entry.things for each in thing.corners[axis::2]), default=0) for axis in (0, 1))
    return rules.canvas(picture, entry.stated_size if entry.things else None, (x, y))


def _called(thing: Thing) -> str:
    return f"{thing.place} ({thing.name})" if thing.place else thing.name


def _area(thing: Thing) -> float:
    x0, y0, x1, y1 = thing.corners
    return abs((x1 - x0) * (y1 - y0)) if thing.area is None else thing.area


def _in_pixels(entry: Entry, size: Size) -> Iterator[Thing]:
    width, height = size
    for thing in entry.things:
        if entry.fractions:
            x0, y0, x1, y1 = thing.corners
            joints = (np.reshape(thing.joints, (-1, 3)) * (width, height, 1)).ravel().tolist() if thing.joints else ()
            thing = thing._replace(corners=(x0 * width, y0 * height, x1 * width, y1 * height), joints=joints)
        yield thing


def _drawn(outline: Outline, size: Size, fractions: bool) -> Array:
    if isinstance(outline, Runs):
        return runs_mask(outline)
    return polygon_mask([np.reshape(each, (-1, 2)) * size for each in outline] if fractions else outline, size)

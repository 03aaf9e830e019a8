"""Annotations follow their picture as it is turned, scaled, padded or cut."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, TypeVar

import numpy as np

from ...media import images
from ...media.resize import (
    Placement,
    move_points,
    resize_ids,
    same_proportions,
    turn_about_centre,
    upright,
    upright_size,
)
from ...sample import Array, Box, Mask, Picture, Pose, Pose3D, Sample, Visibility, belongs_to
from ...schema.conventions import detection, hmr
from ...storage.files import first_few

T = TypeVar("T")
_OF_OBJECTS = "image/object/"
"""What a Sample's arrays and texts have under such a key is one row for each box."""
_NAMED = 6


def follow(sample: Sample, old: Picture, placed: Placement, ignored: int = 0) -> tuple[Sample, dict[str, str]]:
    """The sample with the annotations of `old` moved, and for each kind of loss its tally and its note.

    `ignored` is what a mask of classes is padded with.
    """
    if not (sample.boxes or sample.poses or sample.masks or sample.poses_3d):
        return sample, {}
    move = _Move(old, placed, ignored)
    moved = move.sample(sample)
    return moved, {f"written {tally}": f"{note}: {_listed(names)}" for (tally, note), names in move.losses.items()}


@dataclass(frozen=True)
class _Move:
    old: Picture
    placed: Placement
    ignored: int
    losses: dict[tuple[str, str], list[str]] = field(default_factory=dict)
    """By tally and note, what was hit."""
    shares: dict[int, float] = field(default_factory=dict)
    """How much is left of each object that the cut went through."""

    def sample(self, sample: Sample) -> Sample:
        old = self.old
        boxes = [self._box(each, row) if belongs_to(each, old) else each for row, each in enumerate(sample.boxes)]
        rows = [row for row, box in enumerate(boxes) if box]
        clipped = [row in self.shares for row in rows]
        if len(rows) < len(boxes):
            sample = _with_rows(sample, [box is not None for box in boxes])
        masks = tuple(self._mask(each, rows) if belongs_to(each, old) else each for each in sample.masks)
        poses = tuple(self._pose(each) if belongs_to(each, old) else each for each in sample.poses)
        bodies = tuple(self._body(each) if belongs_to(each, old) else each for each in sample.poses_3d)
        arrays = {**sample.arrays, **self._crop_notes(sample.arrays)}
        if detection.AREA in arrays and self.placed.scaled != self.placed.size:
            growth = np.prod(np.divide(self.placed.scaled, self.placed.size))
            arrays[detection.AREA] = arrays[detection.AREA] * growth * [self.shares.get(row, 1.0) for row in rows]
        if detection.TRUNCATED in arrays and any(clipped):
            arrays[detection.TRUNCATED] = np.logical_or(arrays[detection.TRUNCATED], clipped)
        kept = tuple(filter(None, boxes))
        return replace(sample, boxes=kept, masks=masks, poses=poses, poses_3d=bodies, arrays=arrays)

    def _lose(self, tally: str, note: str, names: Iterable[str]) -> None:
        for name in names:
            self.losses.setdefault((tally, note), []).append(name)

    @property
    def _size(self) -> tuple[int, int]:
        return upright_size((self.old.width, self.old.height), self.old.orientation)

    @property
    def _cut_axes(self) -> tuple[bool, bool]:
        return self.placed.scaled[0] > self.placed.size[0], self.placed.scaled[1] > self.placed.size[1]

    def _points(self, points: Array) -> Array:
        size = self.old.width, self.old.height
        moved: Array = move_points(points, size, self.old.orientation, self.placed.scaled) + self.placed.offset
        return moved

    def _box(self, box: Box, row: int) -> Box | None:
        whole = corners = np.sort(self._points(np.reshape(box.xyxy, (2, 2))), axis=0)
        if any(self._cut_axes):
            corners = np.where(self._cut_axes, whole.clip(0, self.placed.size), whole)
            name, before, after = box.label or f"object {row + 1}", whole[1] - whole[0], corners[1] - corners[0]
            # Less than this is the rounding of a box that ends at the cut.
            if (cut := (abs(corners - whole) > 1e-6).any(axis=0)).any():
                if (after[cut] < 1).any():
                    self._lose("without objects that were cut away", "objects were cut away, and dropped", [name])
                    return None
                self._lose("with boxes clipped at the cut", "boxes were clipped at the cut", [name])
                self.shares[row] = float(np.prod(after[cut] / before[cut]))
        return replace(box, xyxy=tuple(corners.ravel().tolist()))

    def _pose(self, pose: Pose) -> Pose:
        points = np.where(pose.visibility[:, None] > 0, self._points(pose.points), pose.points)
        if not any(self._cut_axes):
            return replace(pose, points=points)
        gone = (((points < 0) | (points >= self.placed.size)) & self._cut_axes).any(axis=1) & (pose.visibility > 0)
        names = compress(pose.skeleton.joints, gone & (hmr.stored_flags(pose) > 0))
        self._lose("with joints hidden by the cut", "joints were cut away, and marked as hidden", names)
        flags = None if pose.flags is None else pose.flags * ~gone
        return replace(pose, points=points, visibility=np.where(gone, Visibility.HIDDEN, pose.visibility), flags=flags)

    def _body(self, body: Pose3D) -> Pose3D:
        """Without a camera, nothing says that its axes are the picture's."""
        if body.camera is None:
            return body
        points = turn_about_centre(body.points, self.old.orientation)
        if not same_proportions(self._size, self.placed.scaled):
            note = "its camera has one focal length, which fits no stretched picture, and was dropped"
            self._lose("without a camera, which --fit pad would keep", note, ["--fit pad would keep it"])
            return replace(body, points=points, camera=None)
        ((x, y),) = self._points(np.array([body.camera[1:]])).tolist()
        return replace(body, points=points, camera=(body.camera[0] * max(self.placed.scaled) / max(self._size), x, y))

    def _mask(self, mask: Mask, rows: Sequence[int]) -> Mask:
        whole = resize_ids(upright(images.mask_values(mask.picture), self.old.orientation), self.placed.scaled)
        ids = self.placed.framed(whole, self.ignored if mask.instance is None else 0)
        if any(self._cut_axes) and mask.instance is None:
            lost = (each for each in np.setdiff1d(whole, ids).tolist() if each != self.ignored)
            names = (mask.class_names.get(each, str(each)) for each in lost)
            self._lose("without classes that were cut from the mask", "classes were cut from the mask", names)
        elif any(self._cut_axes) and mask.instance is not None and whole.any():
            if mask.instance < len(rows):
                self.shares[rows[mask.instance]] = np.count_nonzero(ids) / np.count_nonzero(whole)
            if not ids.any():
                name = mask.label or f"object {mask.instance + 1}"
                self._lose("with masks emptied by the cut", "outlines were cut away, so their masks are empty", [name])
        key, frame = mask.picture.key, mask.picture.frame
        if mask.picture.encoded is None:
            return replace(mask, picture=images.picture_from_array(key, ids, frame=frame))
        return replace(mask, picture=images.picture_from_bytes(key, images.encode_image(ids, "png"), frame))

    def _crop_notes(self, arrays: Mapping[str, Array]) -> dict[str, Array]:
        """They lead from the frame to the crop, and now on to the picture that is written. A crop is upright."""
        if hmr.CROP not in arrays:
            return {}
        scales = np.divide(self.placed.scaled, self._size)
        return {
            hmr.CENTRE: np.round(arrays[hmr.CENTRE] * scales + self.placed.offset).astype(np.int64),
            hmr.CROP: np.round(arrays[hmr.CROP] * scales - self.placed.offset).astype(np.int64),
            hmr.FACTORS: arrays[hmr.FACTORS] * scales[::-1],
        }


def _with_rows(sample: Sample, kept: Sequence[bool]) -> Sample:
    """Without all that belongs to the other objects, but for their boxes."""

    def rows(values: tuple[T, ...]) -> tuple[T, ...]:
        return tuple(compress(values, kept)) if len(values) == len(kept) else values

    def has_rows(key: str, values: Any) -> bool:
        return key.startswith(_OF_OBJECTS) and np.shape(values)[:1] == (len(kept),)

    places: dict[int | None, int] = {old: new for new, old in enumerate(np.flatnonzero(kept).tolist())}
    masks = (each for each in sample.masks if each.instance is None or each.instance in places)
    return replace(
        sample,
        poses=rows(sample.poses),
        poses_3d=rows(sample.poses_3d),
        masks=tuple(replace(each, instance=places.get(each.instance)) for each in masks),
        arrays={key: each[list(kept)] if has_rows(key, each) else each for key, each in sample.arrays.items()},
        texts={key: rows(each) if has_rows(key, each) else each for key, each in sample.texts.items()},
    )


def _listed(names: Sequence[str]) -> str:
    counted = [name if count == 1 else f"{name} ({count:,})" for name, count in Counter(names).items()]
    return first_few(counted, _NAMED)

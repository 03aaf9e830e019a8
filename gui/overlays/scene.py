"""One picture with the annotations that belong to it, decoded and ready to draw. Can be made on any thread."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...core.errors import MediaError
from ...core.media.images import pixels_of
from ...core.media.masks import mask_classes
from ...core.sample import Array, Box, Mask, Picture, Pose, Pose3D, Sample, belongs_to
from .mask_image import MaskImage, paint_masks


@dataclass(frozen=True, eq=False)
class Scene:
    picture: Picture
    """Has neither bytes nor pixels when it only stands for the space that the annotations lie in."""
    pixels: Array | None
    boxes: Sequence[Box]
    poses: Sequence[Pose]
    poses_3d: Sequence[Pose3D]
    masks: MaskImage | None
    problems: Sequence[str]


def tracks_of(sample: Sample) -> list[list[Picture]]:
    """The frames under each key. Annotations that have no picture get a blank one."""
    tracks: dict[str, list[Picture]] = {}
    for picture in sample.images:
        tracks.setdefault(picture.key, []).append(picture)
    return list(tracks.values()) or _blank_tracks(sample)


def _blank_tracks(sample: Sample) -> list[list[Picture]]:
    annotations: list[Mask | Box | Pose] = [*sample.masks, *sample.boxes, *sample.poses]
    if not annotations:
        return []
    width, height = sample.stated_size or _extent(sample)
    frames = range(max(each.frame or 0 for each in annotations) + 1)
    keys = dict.fromkeys(each.image for each in annotations)
    return [[Picture(key, width, height, 0, "", frame=frame) for frame in frames] for key in keys]


def _extent(sample: Sample) -> tuple[int, int]:
    if sample.masks:
        return sample.masks[0].picture.width, sample.masks[0].picture.height
    points = np.concatenate(
        [np.reshape([box.xyxy for box in sample.boxes], (-1, 2)), *(p.points for p in sample.poses)]
    )
    width, height = np.ceil(np.clip(np.nan_to_num(points).max(axis=0), 1, 1e6))
    return int(width), int(height)


def make_scene(sample: Sample, picture: Picture, longest_side: int | None = None) -> Scene:
    problems, pixels, masks = [], None, []
    try:
        pixels = pixels_of(picture, longest_side) if picture.channels else None
    except MediaError as error:
        problems.append(f"{picture.key}: {error}")
    for mask in sample.masks:
        try:
            if belongs_to(mask, picture):
                masks.append((mask, mask_classes(mask.picture)))
        except MediaError as error:
            problems.append(f"{mask.picture.key}: {error}")
    return Scene(
        picture,
        pixels,
        [box for box in sample.boxes if belongs_to(box, picture)],
        [pose for pose in sample.poses if belongs_to(pose, picture)],
        [pose for pose in sample.poses_3d if pose.camera and belongs_to(pose, picture)],
        paint_masks(masks, longest_side) if masks else None,
        problems,
    )

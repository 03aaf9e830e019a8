"""One picture with the annotations that belong to it, decoded and ready to draw. Can be made on any thread."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from ...core.errors import MediaError
from ...core.media.images import pixels_of
from ...core.media.masks import mask_classes
from ...core.sample import Array, Box, Picture, Pose, Pose3D, Sample, Scaling, belongs_to
from .ground import area_of, grounds_of
from .mask_image import MaskImage, paint_masks


@dataclass(frozen=True, eq=False)
class Scene:
    picture: Picture
    pixels: Array | None
    boxes: Sequence[Box]
    poses: Sequence[Pose]
    poses_3d: Sequence[Pose3D]
    masks: MaskImage | None
    problems: Sequence[str]

    @property
    def area(self) -> QRectF:
        return area_of(self.picture)

    @property
    def scaling(self) -> Scaling:
        """That of all its boxes and joints, if they agree."""
        found = {*(each.scaling for each in self.boxes), *(each.scaling for each in self.poses)}
        return found.pop() if len(found) == 1 else Scaling()


def tracks_of(sample: Sample, before: Picture | None = None) -> list[list[Picture]]:
    """The frames under each key, and then the `grounds_of` the sample."""
    tracks: dict[str, list[Picture]] = {}
    for picture in sample.images:
        tracks.setdefault(picture.key, []).append(picture)
    return [*tracks.values(), *grounds_of(sample, before)]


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

"""The plain ground on which annotations that have no picture are drawn."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from ...core.sample import Box, Mask, Picture, Pose, Sample, objects_without_picture, per_record

_MARGIN = 0.2
_FARTHEST = 1e6


@per_record
class Ground(Picture):
    """It has neither bytes nor pixels."""

    left: int = 0
    top: int = 0
    loose: bool = False
    """Nothing states its size, so it only holds the annotations."""


def area_of(picture: Picture) -> QRectF:
    left, top = (picture.left, picture.top) if isinstance(picture, Ground) else (0, 0)
    return QRectF(left, top, picture.width, picture.height)


def grounds_of(sample: Sample, before: Picture | None = None) -> list[list[Picture]]:
    """The frames of each picture that annotations belong to, and that is not there.

    A ground without a size is as the one `before`, if that still suits, so that it does not jump after an edit.
    """
    masks, objects = () if sample.images else sample.masks, objects_without_picture(sample)
    annotations: list[Mask | Box | Pose] = [*masks, *objects]
    if not annotations:
        return []
    sizes = [sample.stated_size] if sample.stated_size else [(m.picture.width, m.picture.height) for m in masks]
    if all(each.scaling.on_ground for each in objects):
        sizes += [each.scaling.size for each in objects]
    held = None if sizes else _extent(objects)
    area = QRectF(0, 0, *sizes[0]) if held is None else _around(held, before)
    left, top, width, height = (round(each) for each in (area.x(), area.y(), area.width(), area.height()))
    frames = range(max(each.frame or 0 for each in annotations) + 1)
    keys = dict.fromkeys(each.image for each in annotations if each.image) or [""]
    return [
        [Ground(key, width, height, 0, "", frame=frame, left=left, top=top, loose=not sizes) for frame in frames]
        for key in keys
    ]


def _extent(objects: Sequence[Box | Pose]) -> QRectF:
    """A box says nothing but by its place, so with boxes the picture's corner is in it."""
    rows = [np.reshape((0, 0, *x.xyxy), (3, 2)) if isinstance(x, Box) else x.points[x.visibility > 0] for x in objects]
    points = np.concatenate(rows)
    points = points[(np.abs(points) <= _FARTHEST).all(axis=1)]
    if not len(points):
        return QRectF(0, 0, 1, 1)
    low, high = points.min(axis=0), points.max(axis=0)
    return QRectF(*low.tolist(), *np.maximum(high - low, 1e-3).tolist())


def _around(held: QRectF, before: Picture | None) -> QRectF:
    """A square with some room."""
    side = max(held.width(), held.height()) * (1 + 2 * _MARGIN)
    is_loose = isinstance(before, Ground) and before.loose
    if before and is_loose and area_of(before).contains(held) and before.width < 2 * side:
        return area_of(before)
    area = QRectF(0, 0, side, side)
    area.moveCenter(held.center())
    if held.left() == held.top() == 0:
        area = QRectF(0, 0, side / (1 + _MARGIN), side / (1 + _MARGIN))
    return QRectF(area.toAlignedRect())

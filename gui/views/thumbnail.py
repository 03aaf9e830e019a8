"""A small picture of a Sample with its overlays. Can be made on any thread."""

from __future__ import annotations

import math
from dataclasses import replace

import cv2
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from ...core.pose.objects import Object
from ...core.sample import Sample
from ..overlays.ground import area_of
from ..overlays.overlay import Style
from ..overlays.registry import DEFAULT_STYLE, paint_overlays
from ..overlays.scene import Scene, make_scene, tracks_of
from .display import to_display, to_qimage

BLANK = QColor(128, 128, 128, 70)
_MAX_PICTURES = 4


def render_thumbnail(sample: Sample, size: int, style: Style = DEFAULT_STYLE, ratio: float = 1.0) -> QImage:
    """A square of `size` points with the first frame of each picture, or a null image when there is nothing to draw."""
    pixels = round(size * ratio)
    image = render_scenes(thumbnail_scenes(sample, pixels), pixels, style, ratio)
    image.setDevicePixelRatio(ratio)
    return image


def thumbnail_scenes(sample: Sample, size: int) -> list[Scene]:
    return [make_scene(sample, track[0], size) for track in tracks_of(sample)[:_MAX_PICTURES]]


def render_scenes(
    scenes: list[Scene], size: int, style: Style, ratio: float = 1.0, area: QRectF | None = None
) -> QImage:
    """The lines of overlays are widened by `ratio`. With an `area`, only that part of the picture is shown."""
    if not scenes:
        return QImage()
    image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    side_by_side = len(scenes) > 2 or (len(scenes) == 2 and scenes[0].picture.height >= scenes[0].picture.width)
    columns = 2 if side_by_side else 1
    width, height = size / columns, size / -(-len(scenes) // columns)
    small = Style(style.hidden, small=True, mask_opacity=style.mask_opacity)
    with QPainter(image) as painter:
        for index, scene in enumerate(scenes):
            cell = QRectF(index % columns * width, index // columns * height, width, height)
            _paint(painter, cell, scene, area or scene.area, small, ratio)
    return image


def object_scene(sample: Sample, owner: Object, size: int) -> tuple[Scene, QRectF]:
    """Its picture with no other box or pose, and the part of that which shows it with a little of its surroundings."""
    tracks = tracks_of(sample)
    track = next((each for each in tracks if each[0].key == owner.image), tracks[0])
    picture = track[min(owner.frame or 0, len(track) - 1)]
    area = whole = area_of(picture)
    if extent := owner.extent():
        own = QRectF(QPointF(*extent[:2]), QPointF(*extent[2:]))
        room = max(max(own.width(), own.height()) * (0.08 if owner.box else 0.18), 4)
        area = QRectF(own.adjusted(-room, -room, room, room).intersected(whole).toAlignedRect()) or whole
    alone = replace(sample, boxes=tuple(filter(None, [owner.box])), poses=tuple(filter(None, [owner.pose])))
    side = math.ceil(size * max(picture.width, picture.height) / max(area.width(), area.height()))
    return make_scene(alone, picture, side), area


def _paint(painter: QPainter, cell: QRectF, scene: Scene, area: QRectF, style: Style, ratio: float) -> None:
    scale = min(cell.width() / area.width(), cell.height() / area.height())
    width, height = max(round(area.width() * scale), 1), max(round(area.height() * scale), 1)
    left, top = round(cell.center().x() - width / 2), round(cell.center().y() - height / 2)
    is_whole = (area.width(), area.height()) == (scene.picture.width, scene.picture.height)
    painter.setClipRect(cell if is_whole else QRectF(left, top, width, height))
    if scene.pixels is None:
        painter.fillRect(left, top, width, height, BLANK)
    else:
        # A JPEG may have been decoded at a fraction of its size.
        share = scene.pixels.shape[1] / scene.picture.width
        rows, columns = (
            slice(int(low * share), max(math.ceil(high * share), int(low * share) + 1))
            for low, high in ((area.top(), area.bottom()), (area.left(), area.right()))
        )
        part = to_display(scene.pixels) if is_whole else to_display(scene.pixels)[rows, columns]
        method = cv2.INTER_NEAREST_EXACT if scale >= 2 else cv2.INTER_LINEAR if scale > 1 else cv2.INTER_AREA
        small = cv2.resize(part, (width, height), interpolation=method)
        painter.drawImage(left, top, to_qimage(small.reshape(height, width, -1)))
    across, down = width / area.width(), height / area.height()
    to_pixels = QTransform(across, 0, 0, down, left - area.left() * across, top - area.top() * down)
    painter.scale(ratio, ratio)
    paint_overlays(painter, to_pixels * QTransform.fromScale(1 / ratio, 1 / ratio), scene, style)
    painter.resetTransform()

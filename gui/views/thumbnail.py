"""A small picture of a Sample with its overlays. Can be made on any thread."""

from __future__ import annotations

import cv2
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from ...core.sample import Sample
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


def render_scenes(scenes: list[Scene], size: int, style: Style, ratio: float = 1.0) -> QImage:
    """`ratio` is the screen's pixels to a point, by which the lines of overlays are widened."""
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
            _paint(
                painter, QRectF(index % columns * width, index // columns * height, width, height), scene, small, ratio
            )
    return image


def _paint(painter: QPainter, cell: QRectF, scene: Scene, style: Style, ratio: float) -> None:
    picture = scene.picture
    scale = min(cell.width() / picture.width, cell.height() / picture.height)
    width, height = max(round(picture.width * scale), 1), max(round(picture.height * scale), 1)
    left, top = round(cell.center().x() - width / 2), round(cell.center().y() - height / 2)
    painter.setClipRect(cell)
    if scene.pixels is None:
        painter.fillRect(left, top, width, height, BLANK)
    else:
        method = cv2.INTER_NEAREST_EXACT if scale >= 2 else cv2.INTER_AREA
        small = cv2.resize(to_display(scene.pixels), (width, height), interpolation=method)
        painter.drawImage(left, top, to_qimage(small.reshape(height, width, -1)))
    to_pixels = QTransform(width / picture.width, 0, 0, height / picture.height, left, top)
    painter.scale(ratio, ratio)
    paint_overlays(painter, to_pixels * QTransform.fromScale(1 / ratio, 1 / ratio), scene, style)
    painter.resetTransform()

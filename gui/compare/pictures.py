"""A record's picture before and after, with marks on what has moved."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QTransform

from ...core.sample import Picture, Sample, belongs_to
from ..look.tokens import GAP
from ..overlays.colours import WRONG
from ..overlays.overlay import outlined, place
from ..overlays.scene import make_scene, tracks_of
from ..views.canvas import Canvas, Frame
from ..views.display import to_display, to_qimage
from .moves import Mark, marks_of

_RING = GAP + 3


class Marked(NamedTuple):
    frame: Frame
    marks: Sequence[Mark]


def _differ(first: Picture, second: Picture) -> bool:
    if first.array is None or second.array is None:
        return first.encoded != second.encoded
    return not np.array_equal(first.array, second.array, equal_nan=True)


def _telling(pictures: Sequence[Sequence[Picture]], marks: Sequence[Sequence[Mark]]) -> int:
    """Of several pictures or frames, the place of the first that shows a change."""
    for own, found in zip(pictures, marks, strict=True):
        for position, picture in enumerate(own if found else ()):
            if belongs_to(found[0].owner, picture):
                return position
    return next((position for position, pair in enumerate(zip(*pictures, strict=False)) if _differ(*pair)), 0)


def marked_pictures(samples: Sequence[Sample | None], titles: Sequence[str]) -> list[Marked]:
    """One for each side that has something to draw. Can be made on any thread."""
    before, after = samples
    marks = [marks_of(before, after), marks_of(after, before)] if before and after else [[], []]
    pictures = [[each for track in tracks_of(sample) for each in track] if sample else [] for sample in samples]
    position, found = _telling(pictures, marks), []
    for sample, own, own_marks, title in zip(samples, pictures, marks, titles, strict=True):
        if sample and own:
            scene = make_scene(sample, picture := own[min(position, len(own) - 1)])
            which = picture.key if picture.frame is None else f"{picture.key} [{picture.frame}]"
            # The canvas heads each picture with its key.
            scene = replace(scene, picture=replace(picture, key=f"{title}  ·  {which}" if own[1:] else title))
            image = None if scene.pixels is None else to_qimage(to_display(scene.pixels))
            found.append(Marked(Frame(scene, image), [x for x in own_marks if belongs_to(x.owner, picture)]))
    return found


class MarkedCanvas(Canvas):
    marked: Sequence[Marked] = ()

    def show_marked(self, marked: Sequence[Marked]) -> None:
        self.marked = marked
        self.show_frames([each.frame for each in marked])
        self.viewport().update()

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        super().drawForeground(painter, rect)
        painter.save()
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for index, (box, each) in enumerate(zip(self.ci.items, self.marked, strict=False)):
            painter.setClipRect(self.viewportTransform().mapRect(box.sceneBoundingRect()))
            for mark in each.marks:
                self._paint_mark(painter, mark, index)
        painter.restore()

    def _spot(self, point: Sequence[float], index: int) -> QPointF:
        spot = self.point_of(point[0], point[1], index)
        return place(QTransform(), spot.x(), spot.y())

    def _paint_mark(self, painter: QPainter, mark: Mark, index: int) -> None:
        """After the change, a dotted line leads to it from where it was."""
        spot = self._spot(mark.point, index)
        if mark.other and index:
            painter.setPen(outlined(WRONG, 2, dashed=True)[1])
            painter.drawLine(self._spot(mark.other, index), spot)
        for pen in outlined(WRONG, 2):
            painter.setPen(pen)
            painter.drawEllipse(spot, _RING, _RING)

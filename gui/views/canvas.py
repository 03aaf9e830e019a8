"""A record's pictures side by side, with one zoom between them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QTransform

from ..look.tokens import colour
from ..overlays.overlay import Style
from ..overlays.registry import DEFAULT_STYLE, overlays_on, paint_overlays
from ..overlays.scene import Scene
from ..runtime.plotting import pg
from .thumbnail import BLANK

_REACH = 9
_DRAG = 5
# From this zoom on, pixels are drawn as squares.
_CRISP_ZOOM = 2


@dataclass(frozen=True, eq=False)
class Frame:
    scene: Scene
    image: QImage | None


class _SceneItem(pg.GraphicsObject):  # type: ignore[misc]
    """Covers its whole view box, because overlays may lie outside the picture."""

    def __init__(self) -> None:
        super().__init__()
        self.frame: Frame | None = None
        self.title = ""
        self.look = DEFAULT_STYLE
        self._area = QRectF()

    def boundingRect(self) -> QRectF:
        return self._area

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()
        self._area = self.viewRect() or QRectF()

    def paint(self, painter: QPainter, *_: object) -> None:
        if self.frame is None:
            return
        scene, transform = self.frame.scene, painter.worldTransform()
        whole = scene.area
        painter.save()
        painter.fillRect(whole, BLANK)
        if self.frame.image is not None:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, transform.m11() < _CRISP_ZOOM)
            # Qt steps through a source in fixed point, which drifts over a long way at a high zoom.
            part = QRectF(whole.intersected(self._area).toAlignedRect())
            if not part.isEmpty():
                painter.drawImage(part, self.frame.image, part)
        painter.setWorldTransform(QTransform())
        paint_overlays(painter, transform, scene, self.look)
        if self.title:
            self._paint_title(painter, transform.mapRect(self._area), transform.map(whole.topLeft()))
        painter.restore()

    def _paint_title(self, painter: QPainter, area: QRectF, corner: QPointF) -> None:
        """Above the picture's corner, and always in sight."""
        metrics = painter.fontMetrics()
        text = metrics.elidedText(self.title, Qt.TextElideMode.ElideLeft, int(area.width()) - 8)
        tag = QRectF(area.left(), area.top(), metrics.horizontalAdvance(text) + 8, metrics.height() + 2)
        tag.moveTop(min(max(area.top(), corner.y() - tag.height()), area.bottom() - tag.height()))
        tag.moveLeft(min(max(area.left(), corner.x()), area.right() - tag.width()))
        palette = self.getViewWidget().palette()
        painter.fillRect(tag, palette.window())
        painter.setPen(palette.windowText().color())
        painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)


class Canvas(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    pointed = Signal(str, str)
    """The pixel under the cursor, and the annotations there."""
    clicked = Signal(object, object, float)
    """The `Scene`, the place in its picture, and how many of its pixels count as near."""
    dragged = Signal(object, bool)
    """How far what `grabs` has taken is moved, in the picture's pixels, and whether it is let go. None calls it off."""

    def __init__(self) -> None:
        super().__init__()
        self.frames: Sequence[Frame] = ()
        self._boxes: list[Any] = []
        self._items: list[_SceneItem] = []
        self._look = DEFAULT_STYLE
        self._columns = 0
        self._zoomed = False
        self._pressed_at = QPointF()
        self.grabs: Callable[[Scene, QPointF, float], bool] = lambda *_: False
        """Whether there is something to drag at a place, as `clicked` gives it."""
        self._pixel: float | None = None
        """During a drag, the size of the screen's pixels in the picture's."""
        self._has_moved = False
        self.setProperty("ground", "ground")
        self.setBackground(colour("ground"))
        self.ci.setContentsMargins(0, 0, 0, 0)
        self.ci.setSpacing(4)
        self.setMinimumSize(160, 120)

    def show_frames(self, frames: Sequence[Frame]) -> None:
        """The zoom is kept from one record to the next while the pictures' sizes stay the same."""
        same_sizes = [frame.scene.area for frame in frames] == [frame.scene.area for frame in self.frames]
        self.frames = frames
        self._arrange()
        for item, frame in zip(self._items, frames, strict=False):
            item.frame, item.title = frame, frame.scene.picture.key if len(frames) > 1 else ""
            item.update()
        if not (same_sizes and self._zoomed):
            self.fit()

    def show_scene(self, old: Scene, new: Scene) -> None:
        """For a while in the place of one of the frames' own."""
        for item, frame in zip(self._items, self.frames, strict=False):
            if frame.scene is old:
                item.frame = Frame(new, frame.image)
                item.update()

    def set_look(self, style: Style) -> None:
        changed, self._look = style != self._look or style.choice is not None, style
        for item in self._items if changed else ():
            item.look = style
            item.update()

    def fit(self) -> None:
        """Show all of each picture, and the annotations that lie a little way outside it."""
        self._zoomed = False
        for box, frame in zip(self._boxes, self.frames, strict=False):
            box.setRange(_extent(frame.scene), padding=0.02)

    def zoom(self, factor: float) -> None:
        if self.frames:
            self._boxes[0].scaleBy((1 / factor, 1 / factor))
            self._follow(self._boxes[0])

    def point_of(self, x: float, y: float, index: int = 0) -> QPointF:
        """Where a place in a picture is in this widget."""
        point: QPointF = self.viewportTransform().map(self._boxes[index].mapViewToScene(QPointF(x, y)))
        return point

    def _arrange(self) -> None:
        count = len(self.frames)
        width, height = _size(self.frames[0]) if count else (1, 1)

        def zoom(columns: int) -> float:
            # Pictures are compared best side by side, which is worth a little of their size.
            worth = 1.3 if columns == count else 1
            rows = math.ceil(count / columns)
            return worth * float(min(self.width() / columns / width, self.height() / rows / height))

        columns = max(range(1, count + 1), key=zoom, default=0)
        if (count, columns) == (len(self.ci.items), self._columns):
            return
        self._columns = columns
        self.ci.clear()
        while len(self._boxes) < count:
            self._add_box()
        for index in range(count):
            self.ci.addItem(self._boxes[index], index // columns, index % columns)
        self.ci.layout.activate()

    def _add_box(self) -> None:
        box, item = pg.ViewBox(lockAspect=True, invertY=True, enableMenu=False), _SceneItem()
        item.look = self._look
        box.disableAutoRange()
        box.setLimits(minXRange=1, minYRange=1, maxXRange=1e7, maxYRange=1e7)
        box.addItem(item, ignoreBounds=True)
        box.sigRangeChangedManually.connect(lambda *_: self._follow(box))
        self._boxes.append(box)
        self._items.append(item)

    def _follow(self, leader: Any) -> None:
        """The others show the same share of their pictures, which need not be of one size."""
        self._zoomed = True
        width, height = _size(self.frames[self._boxes.index(leader)])
        for box, frame in zip(self._boxes, self.frames, strict=False):
            if box is not leader:
                scale = QTransform.fromScale(_size(frame)[0] / width, _size(frame)[1] / height)
                box.setRange(scale.mapRect(leader.viewRect()), padding=0)

    def resizeEvent(self, event: object) -> None:
        super().resizeEvent(event)
        # pyqtgraph calls this from its own constructor too.
        if getattr(self, "frames", None) and not self.closed:
            self._arrange()
            if not self._zoomed:
                self.fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (under := self._under(event)) and self.grabs(*under):
            self.mousePressEvent(event)
        else:
            self.fit()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.pointed.emit("", "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._pixel is not None:  # Another button calls the drag off.
            self._pixel = None
            self.dragged.emit(None, True)
            return
        self._pressed_at, self._has_moved = event.position(), False
        if event.button() == Qt.MouseButton.LeftButton and (under := self._under(event)) and self.grabs(*under):
            self._pixel = under[2] / _REACH
        else:
            super().mousePressEvent(event)

    def _has_dragged(self, event: QMouseEvent) -> bool:
        self._has_moved |= (event.position() - self._pressed_at).manhattanLength() >= _DRAG
        return self._has_moved

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pixel, self._pixel, dragged = self._pixel, None, self._has_dragged(event)
        if pixel is None:
            super().mouseReleaseEvent(event)
        elif dragged:
            self.dragged.emit((event.position() - self._pressed_at) * pixel, True)
        if event.button() == Qt.MouseButton.LeftButton and not dragged and (under := self._under(event)):
            self.clicked.emit(*under)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pixel is not None:
            if self._has_dragged(event):
                self.dragged.emit((event.position() - self._pressed_at) * self._pixel, False)
            return
        super().mouseMoveEvent(event)
        if under := self._under(event):
            scene, point, reach = under
            can_drag = not event.buttons() and self.grabs(*under)
            self.viewport().setCursor(Qt.CursorShape.SizeAllCursor if can_drag else Qt.CursorShape.ArrowCursor)
            notes = [text for each in overlays_on(scene, self._look) for text in each.describe(scene, point, reach)]
            self.pointed.emit(_pixel_text(scene, point), "\n".join(reversed(notes[-6:])))

    def _under(self, event: QMouseEvent) -> tuple[Scene, QPointF, float] | None:
        place = self.viewportTransform().inverted()[0].map(event.position())
        for box, frame in zip(self._boxes, self.frames, strict=False):
            if box.sceneBoundingRect().contains(place):
                return frame.scene, box.mapSceneToView(place), _REACH * box.viewPixelSize()[0]
        return None


def _size(frame: Frame) -> tuple[int, int]:
    return frame.scene.picture.width, frame.scene.picture.height


def _extent(scene: Scene) -> QRectF:
    area = scene.area
    near = area.adjusted(-area.width(), -area.height(), area.width(), area.height())
    points = [(area.left(), area.top()), (area.right(), area.bottom())]
    points += [corner for box in scene.boxes for corner in (box.xyxy[:2], box.xyxy[2:])]
    points += [(x, y) for pose in scene.poses for x, y in pose.points[pose.visibility > 0].tolist()]
    xs, ys = zip(*((x, y) for x, y in points if math.isfinite(x + y) and near.contains(x, y)), strict=True)
    return QRectF(QPointF(min(xs), min(ys)), QPointF(max(xs), max(ys)))


def _pixel_text(scene: Scene, point: QPointF) -> str:
    if scene.scaling.on_ground:
        return "x {}, y {}".format(*scene.scaling.written(point.x(), point.y()))
    x, y = math.floor(point.x()), math.floor(point.y())
    text = f"x {x}, y {y}"
    if scene.pixels is None or not (0 <= y < scene.pixels.shape[0] and 0 <= x < scene.pixels.shape[1]):
        return text
    return f"{text}: {', '.join(str(value) for value in scene.pixels[y, x, :8])}"

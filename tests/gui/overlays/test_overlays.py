import numpy as np
import pyqtgraph
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from support.data import image_file, write_records
from support.poses import detection_record, flat_png, hmr_record
from support.window import choose, open_record, press
from tfrecord_studio.gui.look.tokens import colour

LEFT, RIGHT, GREY = "#56b4e9", "#e69f00", "#5a5a5a"


@pytest.fixture
def look_at(qtbot, window, tmp_path):
    def look(*records):
        return open_record(qtbot, window, write_records(tmp_path / "data", records)).view

    return look


def colour_at(view, x, y, index=0):
    point = view.canvas.point_of(x, y, index)
    return view.canvas.grab().toImage().pixelColor(int(point.x()), int(point.y())).name()


def hover(view, x, y):
    point = view.canvas.point_of(x, y)
    event = QMouseEvent(
        QEvent.MouseMove, point, view.canvas.mapToGlobal(point), Qt.NoButton, Qt.NoButton, Qt.NoModifier
    )
    QApplication.sendEvent(view.canvas.viewport(), event)
    return view.readout.text()


def wheel(view, x, y, notches):
    point = view.canvas.point_of(x, y)
    how = QPoint(), QPoint(0, 120 * notches), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
    QApplication.sendEvent(view.canvas.viewport(), QWheelEvent(point, view.canvas.mapToGlobal(point), *how))
    QApplication.processEvents()


def zoom_of(view, index=0):
    return (view.canvas.point_of(1, 0, index) - view.canvas.point_of(0, 0, index)).x()


def test_sides_differ_and_hidden_joints_are_hollow(qtbot, look_at):
    view = look_at(hmr_record())
    assert (colour_at(view, 10, 80), colour_at(view, 90, 80)) == (RIGHT, LEFT)
    assert colour_at(view, 15, 75) != GREY
    choose(qtbot, view.overlay_button, "Bones")
    assert colour_at(view, 15, 75) == GREY
    # The hidden wrist lies outside the picture, where the ground shows through its ring.
    ring = 4 / zoom_of(view)
    assert colour_at(view, 110, 45) == colour("ground").name() != colour_at(view, 110 + ring, 45)
    assert colour_at(view, 0.3, 0.3) == GREY


def test_hover_names_the_joint_and_gives_the_pixel(look_at):
    view = look_at(hmr_record())
    assert hover(view, 10.5, 80.5) == "x 10, y 80: 90, 90, 90   right ankle (10.00, 80.00)"
    assert "left wrist (110.00, 45.00), hidden" in hover(view, 110, 45)
    assert "head top" not in hover(view, 0.1, 0.1)


def test_one_key_hides_every_overlay_on_thumbnails_too(qtbot, window, look_at):
    view, tiles = look_at(detection_record()), window.browser.browse.record.strip.tiles

    def thumbnail_colours():
        image = tiles.get(0).image
        return {image.pixelColor(x, image.height() // 2).name() for x in range(image.width())}

    assert colour_at(view, 25, 60) != GREY and len(thumbnail_colours()) > 1
    assert "adult (25.0, 25.0) – (75.0, 75.0)" in hover(view, 25, 60)
    press(qtbot, window, "H")
    assert colour_at(view, 25, 60) == GREY and thumbnail_colours() == {GREY}


@pytest.mark.parametrize("notches", [0, 6, 10])
def test_a_joint_stays_on_its_pixel_at_any_zoom(qtbot, window, look_at, notches):
    pixels = np.zeros((90, 100, 3), np.uint8)
    pixels[80, 10] = 255, 0, 255
    record = hmr_record() | {"image/encoded": image_file(pixels, "PNG"), "image/visibility": [1] + [0] * 13}
    record["image/x"][0], record["image/y"][0] = 10.5, 80.5
    view = look_at(record)
    before = zoom_of(view)
    wheel(view, 10.5, 80.5, notches)
    assert zoom_of(view) >= before * 1.2**notches
    choose(qtbot, view.overlay_button, "Bones")

    def centre_of(wanted):
        image = view.canvas.grab().toImage().convertToFormat(QImage.Format_RGBX8888)
        screen = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
        return np.argwhere((screen[:, :, :3] == wanted).all(axis=2)).mean(axis=0)

    near = view.canvas.point_of(10.5, 80.5)
    assert colour_at(view, 10.5, 80.5) == RIGHT
    press(qtbot, window, "H")
    assert np.abs(centre_of((255, 0, 255)) + 0.5 - (near.y(), near.x())).max() <= 1
    press(qtbot, window, "F")
    assert zoom_of(view) == pytest.approx(before)


def test_dragging_pans(qtbot, look_at, monkeypatch):
    # pyqtgraph drops a move that follows another within 10 ms.
    monkeypatch.setitem(pyqtgraph.CONFIG_OPTIONS, "mouseRateLimit", 0)
    view = look_at(hmr_record())
    before, port = view.canvas.point_of(50, 50), view.canvas.viewport()
    qtbot.mousePress(port, Qt.LeftButton, pos=QPoint(100, 100))
    for step in (120, 140, 160):
        qtbot.mouseMove(port, QPoint(step, 100))
    qtbot.mouseRelease(port, Qt.LeftButton, pos=QPoint(160, 100))
    assert (view.canvas.point_of(50, 50) - before - QPointF(60, 0)).manhattanLength() < 1


def test_a_pair_of_photographs_stands_side_by_side(look_at):
    view = look_at({"before": flat_png(256, 192, (255, 0, 0)), "after": flat_png(256, 192, (0, 0, 255))})
    first, second = (view.canvas.point_of(0, 0, index) for index in (0, 1))
    assert first.y() == pytest.approx(second.y(), abs=2) and abs(first.x() - second.x()) > 100


def test_pictures_side_by_side_share_their_zoom(look_at):
    view = look_at({"before": flat_png(60, 90, (255, 0, 0)), "after": flat_png(60, 90, (0, 0, 255))})
    assert {colour_at(view, 30, 45, index) for index in (0, 1)} == {"#ff0000", "#0000ff"}
    before = zoom_of(view)
    wheel(view, 30, 45, 3)
    assert zoom_of(view, 1) == pytest.approx(zoom_of(view, 0), rel=0.01) and zoom_of(view) > 1.5 * before


def test_a_mask_of_zeros_and_ones_has_colour_legend_and_value(qtbot, look_at):
    masks = np.zeros((2, 100, 200, 1), np.uint8)
    masks[0, 30:40, 30:40] = 1
    view = look_at(detection_record() | {"image/object/mask": [image_file(mask, "PNG") for mask in masks]})
    assert colour_at(view, 35, 35) != GREY == colour_at(view, 60, 35)
    assert "image/object/mask = 1 adult" in hover(view, 35, 35)
    assert "&lt;b&gt;child" in view.legend.text()
    qtbot.keyClick(view.overlays.opacity, Qt.Key_Home)
    assert colour_at(view, 35, 35) == GREY


def test_a_colour_coded_mask_names_its_colours(look_at):
    mask = np.zeros((100, 200, 3), np.uint8)
    mask[30:40, 30:40, 1] = 128
    view = look_at({"image": detection_record()["image/encoded"], "mask": image_file(mask, "PNG")})
    assert colour_at(view, 35, 35) != GREY == colour_at(view, 60, 35)
    assert "mask = #008000" in hover(view, 35, 35) and "#008000" in view.legend.text()


def test_boxes_show_when_the_image_is_empty(window, look_at):
    view = look_at(detection_record() | {"image/encoded": b""})
    assert "empty" in window.browser.browse.record.pane.banner.message.text()
    assert "adult (25.0, 25.0)" in hover(view, 25, 60)


def test_the_picture_is_saved_and_copied_whole_with_its_overlays(qtbot, window, look_at, tmp_path, monkeypatch):
    view = look_at(hmr_record())
    wheel(view, 90, 10, 8)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "视图.png"), ""))
    press(qtbot, window, "Ctrl+S")
    choose(qtbot, view.save_button, "Copy picture")
    for image in (QImage(str(tmp_path / "视图.png")), QApplication.clipboard().image()):
        assert (image.width(), image.height()) == (600, 540)
        assert [image.pixelColor(6 * x, 6 * y).name() for x, y in ((10, 80), (90, 80), (1, 1))] == [RIGHT, LEFT, GREY]
    press(qtbot, window, "H")
    press(qtbot, window, "Ctrl+Shift+C")
    assert QApplication.clipboard().image().pixelColor(60, 480).name() == GREY

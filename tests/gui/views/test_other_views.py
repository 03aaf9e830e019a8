"""Records that are not one 8-bit picture."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from support.data import example, image_file, photo, write_records
from support.poses import flat_png
from support.window import PATIENCE, click, click_tab, open_record, press, settle
from tfrecord_studio.gui.views.feature_list import TYPE_ROLE, VALUE_ROLE
from tfrecord_studio.gui.views.plot import envelope


@pytest.fixture
def pane_of(qtbot, window, tmp_path):
    def look(*records):
        return open_record(qtbot, window, write_records(tmp_path / "data", records))

    return look


def first_pixel(pane):
    return pane.view.canvas.frames[0].image.pixelColor(0, 0).getRgb()[:3]


def test_a_feature_is_listed_and_copied_whole(qtbot, window, pane_of):
    features = pane_of({"ids": list(range(2**62, 2**62 + 500))}).features
    index = features.model.index(0)
    assert (index.data(), index.data(TYPE_ROLE).endswith("int64 × 500")) == ("ids", True)
    assert index.data(VALUE_ROLE).endswith("…")
    qtbot.mouseClick(features.list.viewport(), Qt.LeftButton, pos=features.list.visualRect(index).center())
    press(qtbot, window, "Ctrl+C")
    assert QApplication.clipboard().text() == ", ".join(map(str, range(2**62, 2**62 + 500)))


def test_text_opens_as_a_table_and_stays_text(window, pane_of):
    text = "<b>一段 long text</b> with a few words in it"
    pane = pane_of({"context": text, "fare": 1.5})
    assert window.browser.browse.overview.mode == "table"
    assert text in pane.view.page.toPlainText()


def test_frames_play_and_their_boxes_follow(qtbot, window, pane_of):
    lists = {
        "image/encoded": [flat_png(40, 20, (shade, 0, 0)) for shade in (10, 20, 30)],
        "region/bbox/xmin": [0.0, 0.25, 0.5],
        "region/bbox/xmax": [1.0] * 3,
        "region/bbox/ymin": [0.0] * 3,
        "region/bbox/ymax": [1.0] * 3,
    }
    pane = pane_of(example({"example/id": "clip"}, lists))
    press(qtbot, window, ".")
    assert first_pixel(pane) == (20, 0, 0)
    assert [box.xyxy for box in pane.view.canvas.frames[0].scene.boxes] == [(10, 0, 40, 20)]
    bar, played = pane.view.frame_bar, []

    def pause_at_the_start(number):
        played.append(number)
        if number == 0:
            bar.play.trigger()

    bar.slider.valueChanged.connect(pause_at_the_start)
    press(qtbot, window, "P")
    qtbot.waitUntil(lambda: 0 in played, timeout=PATIENCE)
    settle(qtbot, window)
    assert played == [2, 0] and first_pixel(pane) == (10, 0, 0)


def test_levels_and_one_channel(qtbot, window, pane_of):
    pixels = photo(8, 6).astype(np.float32) / 255
    pixels[0, 0], pixels[1, 1] = (0.2, 0.4, 1.0), 0
    pane = pane_of({"image_raw": pixels.tobytes(), "height": 6, "width": 8, "depth": 3})
    assert first_pixel(pane) == (51, 102, 255)
    press(qtbot, window, "L")
    qtbot.keyClicks(pane.view.tones.white, "0,4\r")
    qtbot.keyClick(pane.view.tones.channel_box, Qt.Key_Down)
    settle(qtbot, window)
    assert first_pixel(pane) == (128, 128, 128)


def test_an_exif_rotation_is_flagged_and_not_applied(pane_of):
    exif = Image.Exif()
    exif[274] = 6
    view = pane_of({"photo": image_file(photo(30, 20), exif=exif)}).view
    assert view.canvas.frames[0].image.width() == 30
    assert view.notice.isVisible() and "EXIF orientation 6" in view.notice.message.text()


def test_a_million_values_are_a_curve_that_keeps_its_peak(pane_of):
    values = np.random.default_rng(0).normal(size=1_000_003)
    values[777_777] = 50
    _, drawn = pane_of({"signal": values}).view.curves[0].getData()
    assert drawn.max() == 50 and len(drawn) <= 8002


def test_a_short_stretch_of_a_curve_is_exact():
    x, y = envelope(np.arange(100) * 2, 10, 13)
    assert (x.tolist(), y.tolist()) == ([10, 11, 12], [20, 22, 24])


def test_a_sequence_of_vectors_is_a_heat_map(qtbot, pane_of):
    steps = np.random.default_rng(0).normal(size=(10, 4)).astype(np.float32)
    pane = pane_of(example({}, {"state": list(np.tile(steps, (2, 1)))}))
    click(qtbot, pane.view.as_map)
    settle(qtbot, pane)
    assert np.array_equal(pane.view.heat.image[:10], steps)


def test_a_foreign_message_is_a_tree_and_then_hex(qtbot, window, pane_of):
    pane = pane_of(b"\x18\x07\x2a\x07\x0a\x05hello")
    tree = pane.view.tree
    assert (tree.topLevelItem(0).text(0), tree.topLevelItem(0).text(2)) == ("3", "7")
    assert "hello" in tree.topLevelItem(1).child(0).text(2)
    click_tab(qtbot, pane.tabs, "Hex")
    assert pane.view.dump.line(0).startswith("00000000  18 07 2a 07")


def test_the_chosen_view_sticks(qtbot, window, pane_of):
    pane = pane_of(*[{"photo": flat_png(9, 9)}] * 2)
    click_tab(qtbot, pane.tabs, "Hex")
    window.browser.setFocus()
    press(qtbot, window, "Right")
    assert (window.browser.session.current, type(pane.view).__name__) == (1, "HexView")

"""Correcting a guess in the Meaning panel."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from support.cli import studio_json
from support.data import photo, write_records
from support.meaning import choose, open_meaning, press_button, select
from support.window import settle
from tfrecord_studio.core.media.images import pixels_of
from tfrecord_studio.gui.meaning import editor
from tfrecord_studio.gui.meaning import panel as panel_module

PIXELS = photo(64, 48)


@pytest.fixture
def path(tmp_path):
    return write_records(tmp_path / "a.tfrecord", [{"<b>pic": PIXELS.tobytes(), "q": [4.0, 8, 10, 20], "label": 1}])


@pytest.fixture
def opened(qtbot, window, path):
    return open_meaning(qtbot, window, path)


def type_shape(qtbot, panel, text):
    panel.editor.shape.selectAll()
    qtbot.keyClicks(panel.editor.shape, text)
    qtbot.keyClick(panel.editor.shape, Qt.Key_Return)
    settle(qtbot, panel.window())


def test_one_click_switches_to_bgr_and_reset_undoes_it(qtbot, opened):
    panel, sample = opened
    assert [panel.list.currentItem().text(n) for n in range(3)] == ["<b>pic", "Image", "guess"]
    assert "48 x 64 x 3" in panel.reason.text()
    assert [each.text() for each in panel.grid.buttons[:2]] == ["48×64×3\nuint8 RGB", "48×64×3\nuint8 BGR"]
    press_button(qtbot, panel.grid.buttons[1])
    assert np.array_equal(pixels_of(sample().images[0]), PIXELS[:, :, ::-1])
    assert panel.list.currentItem().text(2) == "yours"
    press_button(qtbot, panel.reset_button)
    assert np.array_equal(pixels_of(sample().images[0]), PIXELS)


def test_a_candidate_shape_is_remembered_for_the_command_line(qtbot, opened, path):
    panel, _ = opened
    size = panel.grid.buttons[2].text().split()[0]
    press_button(qtbot, panel.grid.buttons[2])
    (image,) = studio_json("show", path)["images"]
    assert "{height}×{width}×{channels}".format(**image) == size != "48×64×3"


def test_a_typed_shape(qtbot, opened):
    panel, sample = opened
    type_shape(qtbot, panel, "(96, 96)")
    assert sample().images[0].width == 96
    type_shape(qtbot, panel, "0 x 3")
    assert panel.banner.isVisible() and sample().images[0].width == 96
    type_shape(qtbot, panel, "5x5")
    assert "are not 5 x 5" in panel.reason.text()


def test_boxes_and_class_names_survive_saving_and_loading(qtbot, opened, tmp_path, monkeypatch):
    panel, sample = opened
    (tmp_path / "animals").write_text("cat\ndog\n")
    monkeypatch.setattr(editor, "ask_file", lambda *_: tmp_path / "animals")
    for name in ("ask_file", "ask_save_path"):
        monkeypatch.setattr(panel_module, name, lambda *_: tmp_path / "o.json")
    select(qtbot, panel, "q")
    choose(qtbot, panel, "role", "Boxes")
    choose(qtbot, panel, "order", "xmin, ymin, width, height")
    select(qtbot, panel, "label")
    choose(qtbot, panel, "class_file", "Choose a file…")
    assert sample().labels[0].name == "dog"
    choose(qtbot, panel, "first_class", "Class 1")
    press_button(qtbot, panel.save_button)
    press_button(qtbot, panel.reset_all_button)
    assert (sample().boxes, sample().labels[0].name) == ((), "")
    press_button(qtbot, panel.load_button)
    assert (sample().boxes[0].xyxy, sample().labels[0].name) == ((4, 8, 14, 28), "cat")


def test_three_sizes_can_be_the_slices_of_a_volume(qtbot, opened):
    panel, sample = opened
    select(qtbot, panel, "<b>pic")
    choose(qtbot, panel, "channels_first", "Slices of a volume")
    assert [(each.height, each.width) for each in sample().images] == [(64, 3)] * 48
    choose(qtbot, panel, "channels_first", "Channels last (HWC)")
    assert np.array_equal(pixels_of(sample().images[0]), PIXELS)

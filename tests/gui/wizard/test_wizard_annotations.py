import os
import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from support.annotations import coco, contents_of, put, voc_xml
from support.window import PATIENCE, click
from support.wizard import go_on, look
from tfrecord_studio.gui.wizard.wizard import Step


def options_of(qtbot, window, source):
    window.show_wizard(source)
    go_on(qtbot, window.wizard)
    return window.wizard.options_page


def test_a_bad_box_is_dropped_by_choice_and_shown_as_it_was(window, qtbot, tmp_path):
    put(tmp_path / "set/a.jpg")
    put(tmp_path / "set/a.xml", voc_xml("a.png", [("cat", 1, 2, 30, 40), ("dog", 80, 5, 120, 20)]))
    page = options_of(qtbot, window, tmp_path / "set")
    qtbot.keyClick(page.fields["bad_boxes"].control, Qt.Key.Key_Down)
    look(qtbot, wizard := window.wizard)
    counts = wizard.preview_page.counts
    rows = [[counts.topLevelItem(row).text(column) for column in (0, 2)] for row in range(3)]
    assert rows == [["All", "1"], ["cat", "1"], ["dog", "1"]]
    go_on(qtbot, wizard)
    qtbot.waitUntil(lambda: wizard.step is Step.RESULT, timeout=PATIENCE)
    assert "--bad-boxes drop" in wizard.run_page.command.text()
    assert [box.label for box in contents_of(wizard.run_page.result.folder)[0].sample.boxes] == ["cat"]
    bad = wizard.run_page.bad_items
    cell = bad.table.visualRect(bad.table.model().index(0, 0))
    qtbot.mouseClick(bad.table.viewport(), Qt.MouseButton.LeftButton, pos=cell.center())
    qtbot.waitUntil(lambda: bad.pane.content is not None, timeout=PATIENCE)
    assert bad.pane.content.sample.boxes[1].xyxy == (80, 5, 120, 20)


def test_a_build_for_a_trainer_ends_with_the_lines_for_its_config(window, qtbot, tmp_path):
    put(tmp_path / "set/a.jpg")
    put(tmp_path / "set/a.xml", voc_xml("a.jpg", [("cat", 1, 2, 30, 40)]))
    qtbot.keyClicks(options_of(qtbot, window, tmp_path / "set").fields["for"].control, "Object")
    look(qtbot, wizard := window.wizard)
    go_on(qtbot, wizard)
    qtbot.waitUntil(lambda: wizard.step is Step.RESULT, timeout=PATIENCE)
    click(qtbot, wizard.run_page.copy_config_button)
    assert "num_classes: 1\ntrain_input_reader {" in QGuiApplication.clipboard().text()
    assert "--for object-detection" in wizard.run_page.command.text()
    assert [each.suffix for each in wizard.run_page.result.folder.glob("train-*")] == [".tfrecord"]


def test_the_options_of_the_crop_come_with_the_hmr_layout(window, qtbot, tmp_path):
    put(tmp_path / "set/a.json", coco({put(tmp_path / "set/a.jpg").name: []}, []))
    page = options_of(qtbot, window, tmp_path / "set")
    qtbot.waitUntil(page.fields["layout"].isVisible, timeout=PATIENCE)
    assert not page.fields["margin"].isVisible()
    qtbot.keyClick(page.fields["layout"].control, Qt.Key.Key_Down)
    assert page.fields["margin"].isVisible()


@pytest.mark.parametrize(
    ("kind", "file", "content"),
    [("yolo", "labels/a.txt", "0 .1 .1 .6 .1 .6 .9"), ("masks", "masks/a.png", np.eye(50, 100, dtype=np.uint8))],
    ids=["yolo", "masks"],
)
def test_a_source_is_recognised_and_previewed_with_its_masks(window, qtbot, tmp_path, kind, file, content):
    put(tmp_path / "set/images/a.jpg")
    put(tmp_path / "set" / file, content)
    assert options_of(qtbot, window, tmp_path / "set").kind == kind
    look(qtbot, window.wizard)
    assert len(window.wizard.preview_page.previewed.preview.contents[0].sample.masks) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has names that are not Unicode")
def test_a_path_that_is_not_utf_8_survives_the_fields(window, qtbot, tmp_path):
    source = tmp_path / os.fsdecode(b"caf\xe9")
    put(source / "a.jpg"), put(source / "a.xml", voc_xml("a.jpg", [("cat", 1, 2, 30, 40)]))
    assert options_of(qtbot, window, source).output == tmp_path / f"{source.name}-tfrecords"
    look(qtbot, window.wizard)
    assert len(window.wizard.preview_page.previewed.preview.contents[0].sample.boxes) == 1

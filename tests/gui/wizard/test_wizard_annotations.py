import os
import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from support.annotations import coco, contents_of, put, voc_xml
from support.window import click, click_tab, drop, settle
from support.wizard import answer_replace, build, field, finished, go_on, open_tile, previewed, set_up
from tfrecord_studio.core.media.images import mask_values
from tfrecord_studio.core.output.causes import Cause
from tfrecord_studio.gui.widgets.banner import Tone

pytestmark = pytest.mark.usefixtures("in_process")
JOINTS = [[10 + 4 * number, 5 + 2 * number] for number in range(16)]


def test_a_bad_box_is_shown_as_it_was_and_mending_it_is_offered(window, qtbot, tmp_path):
    for name, right in (("a", 120), ("b", 90)):
        put(tmp_path / f"set/{name}.jpg")
        put(tmp_path / f"set/{name}.xml", voc_xml(f"{name}.jpg", [("cat", 1, 2, 30, 40), ("dog", 80, 5, right, 20)]))
    page, wizard = set_up(qtbot, window, tmp_path / "set"), window.wizard
    for _ in range(2):
        qtbot.keyClick(field(qtbot, page, "bad_boxes"), Qt.Key_Down)
    assert build(qtbot, wizard).written == 1 and "--bad-boxes skip" in wizard.run_page.outcome.command.text()
    card = wizard.run_page.bad_frames.cards[Cause.BAD_BOXES]
    open_tile(qtbot, card.tiles)
    assert wizard.run_page.inspector.pane.content.sample.boxes[1].xyxy == (80, 5, 120, 20)
    qtbot.keyClick(window.focusWidget(), Qt.Key_Escape)
    assert "would keep 1 of them" in card.detail.text()
    click(qtbot, card.remedy_button)
    answer_replace(qtbot, wizard, "Replace")
    assert len(contents_of(finished(qtbot, wizard).folder)) == 2 and list(wizard.run_page.bad_frames.cards) == [None]


def test_a_build_for_a_trainer_ends_with_the_lines_for_its_config(window, qtbot, tmp_path):
    put(tmp_path / "set/a.jpg")
    put(tmp_path / "set/a.xml", voc_xml("a.jpg", [("cat", 1, 2, 30, 40)]))
    qtbot.keyClicks(field(qtbot, set_up(qtbot, window, tmp_path / "set"), "for"), "Object")
    result, outcome = build(qtbot, window.wizard), window.wizard.run_page.outcome
    click(qtbot, outcome.copy_config_button)
    assert "num_classes: 1\ntrain_input_reader {" in QGuiApplication.clipboard().text()
    assert "--for object-detection" in outcome.command.text() and outcome.health.tone is Tone.SUCCESS
    assert [each.suffix for each in result.folder.glob("train-*")] == [".tfrecord"]


def test_crop_to_person_gives_a_record_a_person_and_brings_its_options(window, qtbot, tmp_path):
    put(tmp_path / "set/a.jpg")
    put(tmp_path / "set/people.json", [{"image": "a.jpg", "joints": JOINTS, "joints_vis": [1] * 16}] * 2)
    page = set_up(qtbot, window, tmp_path / "set")
    assert page.grid.count == 1 and not page.choices.fields["min_visible"].isVisible()
    click_tab(qtbot, page.choices.pictures.ways, "Crop to person")
    assert (previewed(qtbot, page).build.manifest.layout, page.grid.count) == ("hmr", 2)
    assert page.choices.fields["min_visible"].isVisible()
    ways, trainer = page.choices.pictures.ways, field(qtbot, page, "for")
    qtbot.keyClick(trainer, Qt.Key_End)
    assert previewed(qtbot, page).build.manifest.layout == "detection" and not ways.isTabEnabled(1)
    click_tab(qtbot, ways, "Resize")
    qtbot.keyClicks(trainer, "HMR")
    assert previewed(qtbot, page).build.manifest.layout == "hmr"
    assert [ways.isTabEnabled(each) for each in range(3)] == [False, True, False]


def test_unused_annotations_are_told_at_each_step_and_can_be_taken_instead(window, qtbot, tmp_path):
    put(tmp_path / "set/a.jpg")
    put(tmp_path / "set/people.json", [{"image": "a.jpg", "joints": JOINTS, "joints_vis": [1] * 16}])
    boxes = coco({"a.jpg": [{"category_id": 1, "bbox": [5, 5, 30, 30]}]}, [{"id": 1, "name": "cat"}])
    put(tmp_path / "set/boxes.json", boxes)
    drop(window, tmp_path / "set")
    settle(qtbot, window)
    wizard, card = window.wizard, window.wizard.source_page.card
    assert (card.title.text(), card.unused) == ("MPII", ["Annotations that are not used: boxes.json (COCO)"])
    click(qtbot, card.switches[0])
    settle(qtbot, window)
    assert (card.title.text(), card.unused) == ("COCO", ["Annotations that are not used: people.json (MPII)"])
    go_on(qtbot, wizard)
    assert previewed(qtbot, wizard.setup_page).contents[0].sample.boxes[0].label == "cat"
    assert wizard.setup_page.card.unused == card.unused and "people.json" not in wizard.setup_page.notes.text
    build(qtbot, wizard)
    outcome = wizard.run_page.outcome
    assert "people.json" in outcome.notes.text and outcome.notes.banners[0].tone is Tone.WARNING
    assert outcome.health.tone is not Tone.SUCCESS


def test_dense_ids_are_offered_for_a_mask_that_is_painted(window, qtbot, tmp_path):
    put(tmp_path / "set/images/a.jpg")
    put(tmp_path / "set/masks/a.png", 128 * np.eye(50, 100, dtype=np.uint8))
    page = set_up(qtbot, window, tmp_path / "set")
    click(qtbot, next(each for each in page.notes.banners if "dense" in each.message.text()).action_button)
    assert np.unique(mask_values(previewed(qtbot, page).contents[0].sample.masks[0].picture)).tolist() == [0, 1]


def test_outlines_are_previewed_as_masks(window, qtbot, tmp_path):
    put(tmp_path / "set/images/a.jpg")
    put(tmp_path / "set/labels/a.txt", "0 .1 .1 .6 .1 .6 .9")
    page = set_up(qtbot, window, tmp_path / "set")
    assert (page.choices.source.kind, len(page.look.preview.contents[0].sample.masks)) == ("yolo", 1)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has names that are not Unicode")
def test_a_path_that_is_not_utf_8_survives_the_fields(window, qtbot, tmp_path):
    source = tmp_path / os.fsdecode(b"caf\xe9")
    put(source / "a.jpg"), put(source / "a.xml", voc_xml("a.jpg", [("cat", 1, 2, 30, 40)]))
    window.show_wizard(source)
    go_on(qtbot, window.wizard)
    page = window.wizard.setup_page
    assert len(previewed(qtbot, page).contents[0].sample.boxes) == 1
    assert page.output == tmp_path / f"{source.name}-tfrecords"

import os

import pytest
from PySide6.QtCore import Qt

from support.cli import studio_json
from support.data import write_records
from support.edits import differences, read_with
from support.poses import detection_record, flat_png, hmr_record
from support.window import (
    choose,
    click,
    click_facet,
    click_tile,
    facets_of,
    go_to,
    on_show,
    open_dataset,
    open_record,
    open_tab,
    settle,
    type_filter,
)
from tfrecord_studio.core.sample import Visibility
from tfrecord_studio.gui.insights.state import Insights

TEXT, LABEL = "image/object/class/text", "image/object/class/label"


@pytest.fixture
def person(tmp_path):
    return write_records(tmp_path / "data" / "a.tfrecord", [hmr_record() | {"mosh/pose": [0.5] * 72}] * 2)


@pytest.fixture
def boxes(tmp_path):
    return write_records(tmp_path / "data" / "a.tfrecord", [detection_record() | {"n": n} for n in range(3)])


@pytest.fixture
def classes(tmp_path):
    (folder := tmp_path / "pets").mkdir()
    (folder / "labels.txt").write_text("cat\ndog\nowl\n")
    for name in ("train", "val"):
        records = [{"image": flat_png(8, 8, (n, len(name), 0)), "label": n % 3} for n in range(6)]
        write_records(folder / f"{name}.tfrecord", records)
    return folder


def test_dragging_pans_until_edit_is_on_and_a_joint_can_be_undone_and_redone(qtbot, window, user, person):
    open_record(qtbot, window, person)
    user.drag((20, 70), (30, 60))
    assert not user.changes
    user.keys("F E")
    user.drag((20, 70), (30, 60))
    assert user.sample.poses[0].points[1] == pytest.approx((30, 60), abs=0.3)
    assert user.page.pane.choice.joint == 1
    user.keys("Right Ctrl+Z")
    assert user.session.current == 0 and user.sample.poses[0].points[1].tolist() == [20, 70] and not user.changes
    click(qtbot, window.browser.changes.redo)
    settle(qtbot, window)
    assert user.sample.poses[0].points[1] == pytest.approx((30, 60), abs=0.3)


def test_a_joint_goes_through_its_states_and_is_placed_again_by_a_click(qtbot, window, user, person):
    open_record(qtbot, window, person)
    user.keys("E")
    user.click_at((20, 70))
    states = []
    for key in ("V", "V", "Del"):
        user.keys(key)
        states.append(user.sample.poses[0].visibility[1])
    assert states == [Visibility.HIDDEN, Visibility.VISIBLE, Visibility.UNLABELLED]
    user.click_at((25, 65))
    assert user.sample.poses[0].visibility[1] == Visibility.VISIBLE
    assert user.sample.poses[0].points[1] == pytest.approx((25, 65), abs=0.3)


def test_sides_are_exchanged_and_saving_says_what_cannot_follow(qtbot, window, user, tf, person):
    open_record(qtbot, window, person)
    user.click_at((20, 70))
    user.keys("S")
    assert user.sample.poses[0].points[:6, 0].tolist() == [10, 80, 40, 60, 20, 90]
    user.keys("Shift+S")
    dialog = user.begin_saving()
    assert "'mosh/pose' cannot follow" in dialog.caveats.message.text()
    assert read_with(tf, user.save(dialog))[0]["image/x"][:6] == [90, 20, 60, 40, 80, 10]


def test_a_corner_is_dragged_a_class_set_and_an_object_deleted(qtbot, window, user, tf, boxes):
    open_record(qtbot, window, boxes)
    user.keys("E")
    user.drag((75, 75), (90, 80))
    assert user.sample.boxes[0].xyxy == pytest.approx((25, 25, 90, 80), abs=0.4)
    user.keys("C")
    assert not user.answer("dog")
    user.click_at((190, 90))
    user.keys("Del Del")
    assert [(box.label, box.class_id) for box in user.sample.boxes] == [("dog", 3)] and len(user.sample.poses) == 1
    assert facets_of(window) and user.changes == "3 changes, not saved"
    before, after = read_with(tf, boxes), read_with(tf, user.save())
    assert (after[0][TEXT], after[0]["image/object/keypoint/num"], after[1:]) == ([b"dog"], [2], before[1:])


def test_under_objects_only_those_on_show_get_the_class(qtbot, window, user, tf, boxes):
    open_dataset(qtbot, window, boxes)
    user.keys("V")
    click_facet(qtbot, window, "adult")
    click_tile(qtbot, window, 1)
    user.keys("C")
    user.answer("<b>child</b>")
    assert [each[LABEL] for each in read_with(tf, user.save())] == [[1, 2], [2, 2], [1, 2]]


def test_the_grid_facets_filters_statistics_and_export_go_by_the_edits(qtbot, window, user, tf, classes):
    session = open_dataset(qtbot, window, classes)
    click_tile(qtbot, window, 0)
    click_tile(qtbot, window, 1, Qt.ShiftModifier)
    bar = window.browser.browse.overview.selection_bar
    click(qtbot, bar.set_class)
    user.answer("owl")
    click_tile(qtbot, window, 3)
    user.keys("Del")
    assert 3 not in session.rows and session.current == 4
    assert facets_of(window)["Classes"] == {"owl": 6, "dog": 3, "cat": 2}
    choose(qtbot, window.browser.browse.edit_button, "Drop a class…")
    assert "Did you mean 'dog'?" in user.answer("Dog")
    assert not user.answer("dog")
    assert on_show(qtbot, window) == [0, 1, 2, 5, 6, 8, 9, 11]
    assert window.browser.status.summary.text().startswith("8 records")
    assert type_filter(qtbot, window, "label = 2") == [0, 1, 2, 5, 8, 11]
    assert session.shared(Insights).catalog.records == 8
    tab = open_tab(qtbot, window, "Export")
    click(qtbot, tab.start_button)
    settle(qtbot, window)
    assert [each["label"][0] for each in read_with(tf, tab.result.folder)] == [2, 2, 2, 2, 0, 2, 0, 2]
    user.keys("Ctrl+Z Ctrl+Z Ctrl+Z")
    assert on_show(qtbot, window) == [2, 5, 8, 11]


def test_rules_and_the_edits_file_that_repeats_them(qtbot, window, user, tf, classes, tmp_path):
    open_dataset(qtbot, window, classes)
    menu = window.browser.browse.edit_button
    choose(qtbot, menu, "Rename or merge a class…")
    user.answer("dog", "cat")
    choose(qtbot, menu, "Rename a feature…")
    user.answer("label", "y")
    assert facets_of(window)["Classes"] == {"cat": 8, "owl": 4}
    user.keys("X")
    assert "label" in go_to(qtbot, window, "Code").module.toPlainText()
    folder = user.save()
    assert [each["y"][0] for each in read_with(tf, folder)] == [0, 2, 0, 0, 2] + [0, 0, 2] * 2
    studio_json("edit", classes, "-o", tmp_path / "again", "--edits", folder / "edits.json")
    assert studio_json("diff", folder, tmp_path / "again")["same"] == 11


def test_a_finding_goes_when_its_box_is_mended(qtbot, window, user, tmp_path):
    record = detection_record() | {"image/object/bbox/xmax": [0.375, 1.2]}
    open_record(qtbot, window, write_records(tmp_path / "data" / "a.tfrecord", [record]))
    assert "Impossible box" in [card.heading.text() for card in user.page.findings.cards]
    user.keys("E")
    user.drag((240, 100), (190, 95))
    assert "Impossible box" not in [card.heading.text() for card in user.page.findings.cards]


def test_an_edit_that_cannot_be_made_says_why(qtbot, window, user, tmp_path):
    record = {key: value for key, value in hmr_record().items() if key != "image/visibility"}
    open_record(qtbot, window, write_records(tmp_path / "data" / "a.tfrecord", [record]))
    user.click_at((20, 70))
    user.keys("V")
    assert "have no flags" in window.browser.edit_banner.message.text() and not user.changes


def test_edits_are_on_the_disk_at_once_and_can_be_undone_after_reopening(qtbot, window, user, classes, own_home):
    open_dataset(qtbot, window, classes)
    user.keys("Del Del 1")
    assert len(list((own_home / "data" / "edits").glob("*.json"))) == 1
    user.keys("F5")
    assert user.changes == "2 changes, not saved" and on_show(qtbot, window) == list(range(2, 12))
    user.keys("Ctrl+Z")
    assert on_show(qtbot, window) == list(range(1, 12))
    choose(qtbot, window.browser.browse.edit_button, "Discard all changes")
    assert not list((own_home / "data" / "edits").glob("*.json"))
    user.keys("Ctrl+Z")
    assert user.changes == "1 change, not saved"


def test_edits_are_not_made_to_a_file_that_has_changed_and_are_not_lost(qtbot, window, user, classes, own_home):
    open_dataset(qtbot, window, classes)
    user.keys("Del End Del Ctrl+W")
    old = (classes / "val.tfrecord").read_bytes()
    write_records(classes / "val.tfrecord", [{"image": flat_png(8, 8), "label": 0}] * 6)
    open_dataset(qtbot, window, classes)
    banner = window.browser.edit_banner
    assert banner.message.text().startswith("val.tfrecord has changed") and len(on_show(qtbot, window)) == 12
    click(qtbot, banner.action_button)
    assert on_show(qtbot, window) == list(range(1, 12))
    user.keys("Ctrl+W")
    (classes / "val.tfrecord").write_bytes(old)
    (aside,) = (own_home / "data" / "edits" / "aside").iterdir()
    assert studio_json("edit", classes, "-o", classes.parent / "out", "--edits", aside)["dropped"] == 2


def test_a_part_of_the_files_leads_to_the_set_that_has_edits(qtbot, window, user, classes):
    open_dataset(qtbot, window, classes)
    user.keys("Del")
    open_dataset(qtbot, window, classes / "train.tfrecord")
    assert not user.changes
    click(qtbot, window.browser.edit_banner.action_button)
    settle(qtbot, window)
    assert user.changes == "1 change, not saved"


def test_a_store_that_cannot_be_read_is_told_of_and_never_written_over(qtbot, window, user, classes, own_home):
    open_dataset(qtbot, window, classes)
    user.keys("Del Ctrl+W")
    (store,) = (own_home / "data" / "edits").glob("*.json")
    os.truncate(store, 40)
    open_dataset(qtbot, window, classes)
    assert "is not a file of edits" in window.browser.banner.message.text()
    user.keys("Del")
    assert [each.stat().st_size for each in (store.parent / "aside").iterdir()] == [40]


def test_saving_into_a_full_folder_is_refused_and_can_be_tried_again(qtbot, window, user, tf, classes):
    open_dataset(qtbot, window, classes)
    user.keys("Del")
    dialog = user.begin_saving()
    suggested = dialog.place.field.text()
    dialog.place.field.setText(str(classes))
    click(qtbot, dialog.start)
    settle(qtbot, window)
    assert "is not empty" in dialog.problem.message.text()
    dialog.place.field.setText(suggested)
    assert differences(read_with(tf, classes)[1], read_with(tf, user.save(dialog))[0]) == {}


def test_one_tile_under_objects_is_one_object_and_its_own_class_is_no_change(qtbot, window, user, tf, boxes):
    open_dataset(qtbot, window, boxes)
    user.keys("V")
    click_tile(qtbot, window, 0)
    number, place = user.session.item(0)
    for name, changes in ((("adult", "<b>child</b>")[place], ""), ("dog", "1 change, not saved")):
        user.keys("C")
        user.answer(name)
        assert user.changes == changes
    assert read_with(tf, user.save())[number][LABEL] == [3 if row == place else row + 1 for row in range(2)]


def test_a_new_class_does_not_get_the_number_of_a_dropped_one(qtbot, window, user, tf, classes):
    open_dataset(qtbot, window, classes)
    choose(qtbot, window.browser.browse.edit_button, "Drop a class…")
    user.answer("owl")
    user.keys("C")
    user.answer("fish")
    assert read_with(tf, user.save())[0]["label"] == [3]


def test_edits_keep_the_meaning_that_they_were_made_under(qtbot, window, user, classes):
    open_dataset(qtbot, window, classes)
    choose(qtbot, window.browser.browse.edit_button, "Rename or merge a class…")
    user.answer("dog", "cat")
    open_record(qtbot, window)
    panel = open_tab(qtbot, window, "Meaning")
    panel._apply(lambda: {"label": {"role": "value"}})
    settle(qtbot, window)
    assert "pending edits rest on" in panel.banner.message.text() and not user.session.schema.overrides
    (classes / "labels.txt").write_text("owl\ndog\ncat\n")
    user.keys("F5")
    assert "“label” is no longer read as it was" in window.browser.edit_banner.message.text() and not user.changes


def test_pending_edits_do_not_widen_a_small_window(qtbot, window, user, classes):
    window.resize(960, 540)
    open_dataset(qtbot, window, classes)
    type_filter(qtbot, window, "label > 0")
    user.keys("Del")
    assert user.changes and window.width() == 960

"""The Compare screen, by clicks and keys."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from support.data import image_file, photo, write_records
from support.poses import detection_record, hmr_record
from support.waiting import PATIENCE_SECONDS
from support.window import PATIENCE, choose, click, click_tab, go_to, open_dataset, press, settle
from tfrecord_studio.core.schema.edits.editor import Change
from tfrecord_studio.core.schema.edits.kinds import DropFeature, DropRecord
from tfrecord_studio.gui.compare import screen as screen_module
from tfrecord_studio.gui.overlays.colours import WRONG


def rows(count=30):
    return [{"id": f"<b>r{n}", "label": n % 2} for n in range(count)]


def cells(table):
    return [list(table.rows.row_at(row)) for row in range(table.rows.count)]


def counts(screen):
    assert screen.results.isVisible()
    return [screen.results.counts.tabText(each) for each in range(4)]


@pytest.fixture
def compared(qtbot, window, tmp_path, monkeypatch):
    def run(before, after):
        open_dataset(qtbot, window, write_records(tmp_path / "old.tfrecord", before))
        other = write_records(tmp_path / "new.tfrecord", after)
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(other)], ""))
        screen = go_to(qtbot, window, "Compare")
        click(qtbot, screen.chooser.files)
        settle(qtbot, window)
        return screen

    return run


def test_the_counts_filter_the_list_and_keys_step_through_it(qtbot, window, compared):
    after = [each | {"label": 2} if n in (3, 8) else each for n, each in enumerate(rows(33))][1:]
    screen = compared(rows(), after)
    results = screen.results
    assert counts(screen) == ["2 changed", "3 added", "1 removed", "27 same"]
    assert cells(results.list) == [["3", "2", "label"], ["8", "7", "label"]]
    assert cells(results.classes) == [["2", "0", "2", "+2"], ["0", "15", "15", ""], ["1", "15", "15", ""]]
    assert cells(results.pair.values) == [["label", "1", "2"], ["id", "<b>r3", "<b>r3"]]
    for key, numbers in (("Down", (8, 7)), ("Right", (8, 7)), ("Left", (3, 2))):
        press(qtbot, window, key)
        assert results.pair.numbers == numbers
    click_tab(qtbot, results.counts, "3 added")
    qtbot.mouseClick(
        results.list.viewport(), Qt.LeftButton, pos=results.list.visualRect(results.list.rows.index(2, 1)).center()
    )
    settle(qtbot, window)
    assert results.pair.numbers == (None, 31) and cells(results.pair.values)[0] == ["id", "<b>r32"]
    click_tab(qtbot, results.counts, "27 same")
    press(qtbot, window, "Ctrl+Right")
    assert results.pair.numbers == (29, 28) and results.list.selectionModel().hasSelection()

    click(qtbot, screen.exchange)
    settle(qtbot, window)
    assert counts(screen) == ["2 changed", "1 added", "3 removed", "27 same"]
    assert [each.text() for each in screen.names] == ["new.tfrecord", "old.tfrecord"]
    assert cells(results.pair.values)[0] == ["label", "2", "1"]


def is_ringed(canvas, x, y, side):
    image, spot = canvas.grab().toImage(), canvas.point_of(x, y, side).toPoint()
    return any(image.pixelColor(spot.x() + across, spot.y()) == WRONG for across in range(-14, 0))


def test_a_moved_joint_is_ringed_on_both_sides_and_named(compared):
    moved = hmr_record()
    moved["image/x"][1] = 30.0
    pair = compared([hmr_record()], [moved]).results.pair
    assert cells(pair.values) == [["image/x  [1] right knee", "20.0", "30.0"]]
    assert is_ringed(pair.canvas, 20, 70, 0) and is_ringed(pair.canvas, 30, 70, 1)
    assert not is_ringed(pair.canvas, 80, 70, 0)


def test_a_deleted_person_is_marked_and_the_other_is_not(compared):
    whole = detection_record() | {"image/encoded": image_file(photo(200, 100))}
    less = {key: value[len(value) // 2 :] if isinstance(value, list) else value for key, value in whole.items()}
    before, after = compared([whole], [less]).results.pair.canvas.marked
    assert {mark.owner.origin.row for mark in before.marks} == {0} and not after.marks


def test_a_recent_dataset_that_is_equal(qtbot, window, tmp_path):
    for name, records in (("one", rows()), ("two", rows()[::-1])):
        open_dataset(qtbot, window, write_records(tmp_path / name, records))
    screen = go_to(qtbot, window, "Compare")
    recent = screen.chooser.recent_list
    assert recent.count() == 1
    qtbot.mouseClick(recent.viewport(), Qt.LeftButton, pos=recent.visualItemRect(recent.item(0)).center())
    settle(qtbot, window)
    assert screen.notes.message.text() == "Both have the same records." and screen.results.pair.numbers == (0, 29)
    click_tab(qtbot, screen.results.counts, "0 changed")
    assert screen.results.nothing.isVisible()


def test_pending_changes_are_shown_first_and_followed_while_in_sight(qtbot, window, tmp_path):
    session = open_dataset(qtbot, window, write_records(tmp_path / "data", rows(4)))

    def edit(*changes):
        session.set_changes(changes)
        settle(qtbot, window)

    edit(Change.of_one(DropFeature("id"), 1))
    screen = go_to(qtbot, window, "Compare")
    assert counts(screen) == ["1 changed", "0 added", "0 removed", "3 same"]
    go_to(qtbot, window, "Browse")
    found = screen.results.found
    edit(Change.of_one(DropRecord(), 2))
    assert screen.results.found is found
    assert counts(go_to(qtbot, window, "Compare")) == ["0 changed", "0 added", "1 removed", "3 same"]

    screen.compare_with([write_records(tmp_path / "saved", rows(6))])
    settle(qtbot, window)
    assert counts(screen) == ["0 changed", "2 added", "0 removed", "4 same"]
    choose(qtbot, screen.other, "Pending changes")
    assert [each.text() for each in screen.names] == ["data, as stored", "Pending changes"]
    edit()
    assert screen.chooser.isVisible()


def test_an_error_and_then_damage_are_told(qtbot, window, tmp_path, monkeypatch, compared):
    screen = compared(rows(), rows())
    (folder := tmp_path / "later").mkdir()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    choose(qtbot, screen.other, "Choose a folder…")
    assert screen.banner.isVisible() and "later" in screen.banner.message.text() and not screen.results.isVisible()
    path = write_records(folder / "data.tfrecord", rows())
    path.write_bytes(path.read_bytes().replace(b"r17", b"R17"))
    click(qtbot, screen.again)
    settle(qtbot, window)
    assert not screen.banner.isVisible()
    assert screen.notes.message.text() == "After: damaged records are not compared (1 in all): 17"


def test_it_can_be_stopped_and_started_again(qtbot, window, monkeypatch, compared):
    screen, go_on, compare = compared(rows(), rows(31)), threading.Event(), screen_module.compare

    def held_up(before, after, job):
        job.begin("Scanning", 10)
        go_on.wait(PATIENCE_SECONDS)
        return compare(before, after, job)

    monkeypatch.setattr(screen_module, "compare", held_up)
    click(qtbot, screen.exchange)
    qtbot.waitUntil(lambda: screen.stage.text() == "Scanning", timeout=PATIENCE)
    click(qtbot, screen.stop)
    go_on.set()
    settle(qtbot, window)
    click(qtbot, screen.again)
    settle(qtbot, window)
    assert counts(screen)[2] == "1 removed"


def test_a_list_of_millions(qtbot, window, compared):
    screen = compared(rows(), rows(31))
    found = screen.results.found
    screen.results.show_comparison(replace(found, added=np.append(np.zeros(3_000_000, int), 30)), False)
    screen.results.list.setFocus()
    press(qtbot, window, "Ctrl+End")
    assert screen.results.pair.numbers == (None, 30)

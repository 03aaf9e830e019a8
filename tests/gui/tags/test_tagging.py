import os
import shutil

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from support.catalog import classified
from support.cli import studio_json
from support.data import write_records
from support.window import (
    PATIENCE,
    choose,
    click,
    click_facet,
    click_tab,
    click_tile,
    come_back,
    facets_of,
    on_show,
    open_dataset,
    press,
    settle,
    type_filter,
)
from tfrecord_studio.gui.browser.badges import Badges
from tfrecord_studio.gui.insights.filtering import Filtering
from tfrecord_studio.gui.main_window import MainWindow
from tfrecord_studio.gui.runtime.lifetime import dispose
from tfrecord_studio.gui.tags.tagging import Tagging


def pets(path, numbers):
    return write_records(path, [classified(n, n % 3) for n in numbers])


@pytest.fixture
def folder(tmp_path):
    pets(tmp_path / "pets/train.tfrecord", range(60))
    pets(tmp_path / "pets/test.tfrecord", range(60, 100))
    return tmp_path / "pets"


@pytest.fixture
def next_window(qtbot):
    made = []

    def start():
        made.append(window := MainWindow())
        window.resize(1280, 720)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow, timeout=PATIENCE)
        return window

    yield start
    for window in made:
        dispose(window)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def tags_of(window):
    tags = window.browser.session.shared(Tagging).tags
    return {name: tags[name].tolist() for name in tags}


def keys(qtbot, window, text):
    for each in text.split():
        press(qtbot, window, each)


def test_keys_tag_and_undo_and_lead_from_tag_to_tag(qtbot, window, folder):
    session = open_dataset(qtbot, window, folder)
    keys(qtbot, window, "1 Shift+Right 2 1 1 M Shift+Right X")
    assert tags_of(window) == {"checked": [0], "left-out": [20], "marked": [10], "relabel": [10]}
    assert [badge.text for badge in session.shared(Badges).of(10)] == ["marked", "relabel"]
    assert facets_of(window)["Tags"] == {"checked": 1, "left-out": 1, "marked": 1, "relabel": 1, "no tag": 97}
    for key, number in (("K", 0), ("K", 10), ("Shift+K", 0), ("Shift+K", 20)):
        press(qtbot, window, key)
        assert session.current == number
    keys(qtbot, window, "Ctrl+A 1")
    assert len(tags_of(window)["checked"]) == 100
    keys(qtbot, window, "Ctrl+Z Ctrl+Z")
    assert tags_of(window) == {"checked": [0], "marked": [10], "relabel": [10]}
    keys(qtbot, window, "Ctrl+Shift+Z Return 2")
    assert tags_of(window)["left-out"] == [20] and tags_of(window)["relabel"] == [10, 20]
    click(qtbot, window.browser.browse.record.tag_buttons["relabel"])
    assert type_filter(qtbot, window, "list_contains(tags, 'relabel')") == [10]


def test_tagging_among_the_untagged_moves_on_to_the_next(qtbot, window, folder):
    session = open_dataset(qtbot, window, folder)
    press(qtbot, window, "1")
    click_facet(qtbot, window, "no tag")
    keys(qtbot, window, "Shift+Right Return")
    for key in "121":  # Faster than any query.
        QTest.keySequence(window, key)
    assert tags_of(window) == {"checked": [0, 11, 13], "relabel": [12]} and session.current == 14
    keys(qtbot, window, "F5 1 1 F5")
    assert window.browser.session.current == 16


def name_it(qtbot, window, field, text):
    dialog = QApplication.activeModalWidget()
    dialog.fields[field].setText(text)
    qtbot.keyClick(dialog.fields[field], Qt.Key_Return)
    come_back(qtbot, window)
    return dialog


def test_a_free_key_asks_for_a_name_and_keys_can_be_dealt_anew(qtbot, window, folder):
    open_dataset(qtbot, window, folder)
    press(qtbot, window, "5")
    assert "60" in name_it(qtbot, window, 0, "x" * 61).problem.message.text()
    name_it(qtbot, window, 0, " it's <b>模糊 & dark ")
    keys(qtbot, window, "Right 5")
    assert tags_of(window) == {"it's <b>模糊 & dark": [0, 1]}
    assert click_facet(qtbot, window, "it's <b>模糊 & dark") == [0, 1]
    choose(qtbot, window.browser.browse.tag_button, "Number keys…")
    name_it(qtbot, window, 0, "good")
    press(qtbot, window, "1")
    assert tags_of(window)["good"] == [1]


def test_tags_filter_and_place_outlast_reloading_and_quitting(qtbot, window, folder, next_window):
    open_dataset(qtbot, window, folder)
    click_facet(qtbot, window, "dog")
    type_filter(qtbot, window, "record > 3")
    choose(qtbot, window.browser.browse.overview.sort, "Descending")
    click_tile(qtbot, window, 1)
    click_tile(qtbot, window, 2, Qt.ShiftModifier)
    keys(qtbot, window, "2 Esc Shift+Right Shift+Right F5")
    assert tags_of(window) == {"relabel": [91, 94]} and window.browser.session.current == 31
    press(qtbot, window, "Return")
    for last in ("1", "Ctrl+Q"):  # With no time between them.
        QTest.keySequence(window, last)
    assert not window.isVisible() and sorted(os.listdir(folder)) == ["test.tfrecord", "train.tfrecord"]
    assert studio_json("stats", folder, "--where", "list_contains(tags, 'checked') AND record = 31")["records"] == 1

    window = next_window()
    recent = window.start_screen.recent_list
    qtbot.mouseClick(recent.viewport(), Qt.LeftButton, pos=recent.visualItemRect(recent.item(0)).center())
    assert on_show(qtbot, window) == list(range(97, 3, -3))
    assert tags_of(window) == {"checked": [31], "relabel": [91, 94]}
    assert window.browser.browse.record.facts.text().startswith("record 31  ·  no. 31 in train.tfrecord  ·  23 of 32")
    press(qtbot, window, "Esc")
    assert [chip.title.text() for chip in window.browser.header.box.chips] == ["class: dog", "record > 3"]
    assert 22 in window.browser.browse.overview.grid.visible_positions()
    open_dataset(qtbot, window, folder / "test.tfrecord")
    assert tags_of(window) == {"relabel": [31, 34]} and len(on_show(qtbot, window)) == 40


def test_the_view_the_split_and_the_scrolled_place_are_kept(qtbot, window, folder):
    open_dataset(qtbot, window, folder)
    click_tab(qtbot, window.browser.header.split, "test")
    press(qtbot, window, "V")
    window.browser.browse.overview.table.verticalScrollBar().setValue(9)
    press(qtbot, window, "Ctrl+W")
    session = open_dataset(qtbot, window, folder)
    assert (window.browser.browse.overview.mode, session.split, session.current) == ("table", "test", 69)


def test_the_top_row_is_the_top_row_again(qtbot, window, folder):
    open_dataset(qtbot, window, folder)
    grid = window.browser.browse.overview.grid
    grid.verticalScrollBar().setValue(grid.cell(24).top())
    first = grid.visible_positions().start
    press(qtbot, window, "F5")
    assert window.browser.browse.overview.grid.visible_positions().start == first > 0


def test_a_filter_that_no_longer_fits_says_so_and_shows_nothing(qtbot, window, tmp_path):
    open_dataset(qtbot, window, path := write_records(tmp_path / "a", [{"n": 1}]))
    type_filter(qtbot, window, "n = 1")
    press(qtbot, window, "Ctrl+W")
    session = open_dataset(qtbot, window, write_records(path, [{"other": 1}]))
    assert "no column called n" in window.browser.filter_banner.message.text() and not len(session.rows)
    click(qtbot, window.browser.header.box.chips[0].cross)
    assert on_show(qtbot, window) == [0] and not session.shared(Filtering).error


@pytest.mark.parametrize(("button", "after"), [("action_button", [1, 59]), ("other_button", [59])])
def test_the_tags_of_a_changed_file_are_kept_aside(qtbot, window, folder, button, after):
    open_dataset(qtbot, window, folder)
    keys(qtbot, window, "Right 1 End Shift+Left Shift+Left Shift+Left Left Left Left Left Left Left Left Left Left 1")
    pets(folder / "train.tfrecord", range(1, 60))
    for _ in range(2):
        press(qtbot, window, "F5")
        said = window.browser.tag_banner
        assert tags_of(window) == {"checked": [59]} and "train.tfrecord has changed" in said.message.text()
    click(qtbot, getattr(said, button))
    press(qtbot, window, "F5")
    assert tags_of(window) == {"checked": after} and not window.browser.tag_banner.isVisible()


def test_undoing_the_use_of_tags_that_were_aside_puts_them_back(qtbot, window, folder):
    open_dataset(qtbot, window, folder)
    press(qtbot, window, "1")
    pets(folder / "train.tfrecord", range(1, 60))
    press(qtbot, window, "F5")
    click(qtbot, window.browser.tag_banner.action_button)
    keys(qtbot, window, "Ctrl+Z F5")
    assert tags_of(window) == {} and "(1) are kept aside" in window.browser.tag_banner.message.text()


def test_a_window_catches_up_with_another(qtbot, window, folder, next_window):
    open_dataset(qtbot, window, folder)
    press(qtbot, window, "1")
    open_dataset(qtbot, other := next_window(), folder)
    keys(qtbot, other, "Right X")
    come_back(qtbot, window)
    assert tags_of(window) == {"checked": [0], "left-out": [1]}


def test_the_menu_takes_the_keys_that_it_lists_and_the_change_is_told(qtbot, window, folder):
    open_dataset(qtbot, window, folder)
    press(qtbot, window, "T")
    qtbot.keyClick(QApplication.activePopupWidget(), Qt.Key_2)
    assert tags_of(window) == {"relabel": [0]} and window.browser.status.note.text() == "relabel is given to record 0"


def test_tags_are_saved_and_loaded_onto_a_copy(qtbot, window, folder, tmp_path, monkeypatch):
    for name in ("getSaveFileName", "getOpenFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_: (str(tmp_path / "tags.json"), ""))
    open_dataset(qtbot, window, folder)
    keys(qtbot, window, "End 2")
    choose(qtbot, window.browser.browse.tag_button, "Save tags…")
    open_dataset(qtbot, window, shutil.copytree(folder, tmp_path / "copy"))
    press(qtbot, window, "1")
    choose(qtbot, window.browser.browse.tag_button, "Load tags…")
    assert window.browser.tag_banner.message.text() == "1 tag was loaded."
    press(qtbot, window, "F5")
    assert tags_of(window) == {"checked": [0], "relabel": [99]}


def test_tags_that_cannot_be_stored_are_told_of_and_not_dropped(qtbot, window, folder, own_home, monkeypatch):
    session = open_dataset(qtbot, window, folder)
    (own_home / "data").write_text("in the way")
    keys(qtbot, window, "1 Right 1")
    assert "not stored" in window.browser.tag_banner.message.text()
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.No)
    keys(qtbot, window, "F5 Ctrl+W Ctrl+Q")
    assert window.isVisible() and window.browser.session is session
    (own_home / "data").unlink()
    click(qtbot, window.browser.tag_banner.action_button)
    settle(qtbot, window)
    assert studio_json("stats", folder, "--where", "len(tags) > 0")["records"] == 2

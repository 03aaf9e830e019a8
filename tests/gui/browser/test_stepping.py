import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from support.data import example, image_file, photo, write_records
from support.window import click_tab, open_dataset, press, settle
from tfrecord_studio.core.records.framing import frame


@pytest.fixture
def session(qtbot, window, tmp_path):
    picture = image_file(photo(16, 16))
    for split, numbers in (("train", range(200)), ("test", range(200, 250))):
        write_records(tmp_path / "set" / f"{split}-0", [{"picture": picture, "label": number} for number in numbers])
    return open_dataset(qtbot, window, tmp_path / "set")


def shown_label(window):
    return window.browser.session.shown.content.sample.labels[0].id


def test_keys_step_and_jump(qtbot, window, session):
    for keys, number in (
        ("Right", 1),
        ("Shift+Right", 11),
        ("Ctrl+Right", 111),
        ("Left", 110),
        ("End", 249),
        ("Right", 249),
    ):
        press(qtbot, window, keys)
        assert shown_label(window) == number
    press(qtbot, window, "Ctrl+G")
    qtbot.keyClicks(QApplication.focusWidget(), "42")
    press(qtbot, window, "Return")
    assert shown_label(window) == 42
    press(qtbot, window, "R")
    assert shown_label(window) == session.current != 42


def test_a_jump_too_far_gives_the_range(qtbot, window, session):
    press(qtbot, window, "Ctrl+G")
    qtbot.keyClicks(QApplication.focusWidget(), "250")
    press(qtbot, window, "Return")
    assert session.current == 0 and "0 to 249" in window.browser.status.note.text()


def test_a_click_on_a_thumbnail_or_a_row_shows_it(qtbot, window, session):
    browse = window.browser.browse.overview
    qtbot.mouseClick(browse.grid.viewport(), Qt.LeftButton, pos=browse.grid.cell(4).center())
    settle(qtbot, window)
    assert shown_label(window) == 4 and browse.grid.tiles.get(4).caption == "4"
    click_tab(qtbot, browse.modes, "Table")
    settle(qtbot, window)
    cell = browse.table.model().index(7, 1)
    assert cell.data() == "7"
    qtbot.mouseClick(browse.table.viewport(), Qt.LeftButton, pos=browse.table.visualRect(cell).center())
    settle(qtbot, window)
    assert shown_label(window) == 7


def test_one_split(qtbot, window, session):
    click_tab(qtbot, window.browser.header.split, "test")
    settle(qtbot, window)
    assert window.browser.status.shown.text() == "50 shown"
    assert list(session.rows) == list(range(200, 250)) and shown_label(window) == 200


def test_the_slider_sizes_the_thumbnails(qtbot, window, session):
    browse = window.browser.browse.overview
    before = browse.grid.tiles.get(0).image.width()
    qtbot.keyClick(browse.size_slider, Qt.Key_End)
    settle(qtbot, window)
    assert browse.grid.tiles.get(0).image.width() > 2 * before


def test_a_million_records_load_only_what_is_on_screen(qtbot, window, tmp_path):
    (tmp_path / "many").write_bytes(frame(example({"label": 1})) * 999_999 + frame(example({"label": 2})))
    open_dataset(qtbot, window, tmp_path / "many")
    browse = window.browser.browse.overview
    press(qtbot, window, "End")
    assert browse.table.model().index(999_999, 1).data() == "2"
    click_tab(qtbot, browse.modes, "Records")
    settle(qtbot, window)
    assert 999_999 in browse.grid.visible_positions()
    assert browse.grid.tiles.get(999_999).caption == "2" and len(browse.grid.tiles) < 100

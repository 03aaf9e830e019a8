import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from support.catalog import classified, detected, picture
from support.cli import studio_json
from support.data import write_records
from support.window import (
    choose,
    click,
    click_facet,
    click_tab,
    come_back,
    facets_of,
    on_show,
    open_dataset,
    press,
    type_filter,
)
from tfrecord_studio.core.storage.home import cache_folder
from tfrecord_studio.gui.insights import state


@pytest.fixture
def folder(tmp_path):
    records = [classified(n, label, 30 + n) for n, label in enumerate([0, 1, 0, 2, 0, 1])]
    for name, own in (("train-0", records[:2]), ("train-1", records[2:4]), ("test-0", records[4:])):
        write_records(tmp_path / "pets" / name, own)
    return tmp_path / "pets"


@pytest.fixture
def box(qtbot, window, folder):
    open_dataset(qtbot, window, folder)
    return window.browser.header.box


def chips(box):
    return [chip.title.text() for chip in box.chips]


def test_facets_filter_and_count_what_a_click_would_show(qtbot, window, box):
    assert facets_of(window)["Classes"] == {"cat": 3, "dog": 2, "emu": 1}
    assert click_facet(qtbot, window, "cat") == [0, 2, 4]
    assert click_facet(qtbot, window, "emu") == [0, 2, 3, 4]
    counts = facets_of(window)
    assert counts["Classes"] == {"cat": 3, "dog": 2, "emu": 1} and counts["Splits"] == {"train": 3, "test": 1}
    assert counts["Files"] == {"train-0": 1, "train-1": 2, "test-0": 1} and chips(box) == ["class: cat, emu"]
    assert click_facet(qtbot, window, "test") == [4] and window.browser.header.split.currentIndex() == 2
    assert facets_of(window)["Classes"] == {"cat": 1, "dog": 1, "emu": 0}
    click_tab(qtbot, window.browser.header.split, "All")
    assert click_facet(qtbot, window, "train-1") == [2, 3]
    assert click_facet(qtbot, window, "emu") == [2]
    choose(qtbot, box.menu_button, "Show all")
    assert on_show(qtbot, window) == list(range(6)) and not chips(box)


def test_the_facets_answer_the_keyboard(qtbot, window, box):
    window.browser.browse.overview.facets.setFocus(Qt.TabFocusReason)
    for key in ("Down", "Down", "Space"):
        press(qtbot, window, key)
    assert on_show(qtbot, window) == [1, 5]


def test_many_classes_are_folded_until_asked_for(qtbot, window, tmp_path):
    open_dataset(qtbot, window, write_records(tmp_path / "a", [picture(n) | {"label": n} for n in range(20)]))
    assert len(facets_of(window)["Classes"]) == 7
    click_facet(qtbot, window, "Show all 20")
    assert click_facet(qtbot, window, "19") == [19]


def test_names_values_and_sql_become_chips_that_can_be_edited_and_removed(qtbot, window, box, folder):
    assert type_filter(qtbot, window, "Cat") == [0, 2, 4]
    assert window.browser.browse.overview.grid.hasFocus()
    assert type_filter(qtbot, window, "width > 30") == [2, 4]
    assert type_filter(qtbot, window, "record % 4 = 0 -- even") == [4]
    assert chips(box) == ["class: cat", "width > 30", "record % 4 = 0 -- even"]
    choose(qtbot, box.menu_button, "Copy as SQL")
    assert studio_json("stats", folder, "--where", QApplication.clipboard().text())["records"] == 1
    press(qtbot, window, "Ctrl+F")
    press(qtbot, window, "Backspace")
    assert on_show(qtbot, window) == [2, 4]
    shutil.rmtree(cache_folder())
    click(qtbot, box.chips[1].title)
    press(qtbot, window, "Backspace")
    assert type_filter(qtbot, window, "3") == [4] and chips(box) == ["class: cat", "width > 33"]
    click(qtbot, box.chips[0].cross)
    assert on_show(qtbot, window) == [4, 5]


def test_a_name_is_completed_and_a_mistake_explained_and_kept_for_mending(qtbot, window, box):
    press(qtbot, window, "Ctrl+F")
    qtbot.keyClicks(box.edit, "image/wi")
    qtbot.keyClick(box.edit.completions.popup(), Qt.Key_Tab)
    come_back(qtbot, window)
    assert box.edit.text() == '"image/width"'
    assert type_filter(qtbot, window, " > 33") == [4, 5]
    assert type_filter(qtbot, window, "lable = 1") == [4, 5]
    said = window.browser.filter_banner
    assert said.isVisible() and "Did you mean label" in said.message.text() and box.edit.text() == "lable = 1"
    press(qtbot, window, "Esc")
    assert not said.isVisible() and not box.edit.text() and on_show(qtbot, window) == [4, 5]


def test_chips_wrap_and_none_is_cut_off(qtbot, window, box):
    for number in range(9):
        type_filter(qtbot, window, f"width > {number}")
    assert box.chips[-1].y() > 0
    assert all(each.parentWidget().rect().contains(each.geometry()) for each in (*box.chips, box.edit))


def test_a_filter_says_what_it_cannot_see(qtbot, window, tmp_path):
    open_dataset(qtbot, window, write_records(tmp_path / "a.tfrecord", [{"x": each} for each in (1, 7, 9, "8")]))
    assert type_filter(qtbot, window, "x > 5") == [1, 2]
    assert window.browser.filter_banner.isVisible() and "1 record" in window.browser.filter_banner.message.text()


def test_no_match_offers_the_way_back(qtbot, window, box):
    overview = window.browser.browse.overview
    assert type_filter(qtbot, window, "zebra") == [] and overview.message.text() == "No record matches."
    click(qtbot, overview.show_all)
    assert len(on_show(qtbot, window)) == 6 and overview.grid.hasFocus()


def test_the_menu_sorts_and_starts_at_the_top(qtbot, window, box):
    sort = window.browser.browse.overview.sort
    choose(qtbot, sort, "Class name")
    assert on_show(qtbot, window) == [0, 2, 4, 1, 5, 3] and sort.text() == "Class name"
    choose(qtbot, sort, "Feature", "image/width")
    choose(qtbot, sort, "Descending")
    assert on_show(qtbot, window) == [5, 4, 3, 2, 1, 0] and window.browser.session.current == 5
    choose(qtbot, sort, "File order")
    assert on_show(qtbot, window) == list(range(6))


def test_a_large_dataset_is_checked_only_when_asked(qtbot, window, tmp_path, monkeypatch):
    monkeypatch.setattr(state, "CHECKED_UNASKED_BYTES", 100)
    open_dataset(qtbot, window, write_records(tmp_path / "a", [detected(0), detected(1), detected(0)]))
    assert facets_of(window)["Classes"] == {"leaf": 3, "petal": 3} and facets_of(window)["Findings"] == {}
    click_facet(qtbot, window, "Run the check")
    assert click_facet(qtbot, window, "Repeated image") == [2]


@pytest.mark.parametrize(
    ("text", "chip", "records"),
    [
        ("class = Dog", "class: dog", [1, 5]),
        ("tag: checked", "tag: checked", [0]),
        ("NOT checked", "NOT checked", [1, 2, 3, 4, 5]),
        ("not train", "not train", [4, 5]),
        ("em", "contains “em”", [3]),
    ],
)
def test_a_chip_says_how_the_text_was_read(qtbot, window, box, text, chip, records):
    press(qtbot, window, "1")
    assert (type_filter(qtbot, window, text), chips(box)) == (records, [chip])


def test_a_chip_whose_editing_was_given_up_stays(qtbot, window, box):
    type_filter(qtbot, window, "record > 1")
    click(qtbot, box.chips[0].title)
    for key in ("Ctrl+A", "Del", "Tab"):
        press(qtbot, window, key)
    assert type_filter(qtbot, window, "record < 4") == [2, 3]

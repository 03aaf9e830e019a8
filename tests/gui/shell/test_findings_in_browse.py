import threading

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractButton, QTabBar

from support.catalog import BOX, detected
from support.data import write_records
from support.waiting import PATIENCE_SECONDS
from support.window import (
    PATIENCE,
    click,
    click_facet,
    drop,
    facets_of,
    open_dataset,
    open_tab,
    press,
    settle,
    type_filter,
)
from tfrecord_studio.core.audit import health
from tfrecord_studio.gui.browser.badges import Badges
from tfrecord_studio.gui.look import tokens
from tfrecord_studio.gui.preferences.theme import Theme, choose_theme


@pytest.fixture
def folder(tmp_path):
    """Record 4 repeats record 3, and record 5 has a box outside its image."""
    records = [detected(seed) for seed in (0, 1, 2, 3, 3, 5)]
    records[5][BOX + "xmax"] = [0.4, 1.5]
    for number in range(2):
        write_records(tmp_path / f"set/train-0000{number}-of-00003", records[3 * number : 3 * number + 3])
    return tmp_path / "set"


def test_a_duplicate_comes_with_its_reason_and_its_twin(qtbot, window, folder):
    session = open_dataset(qtbot, window, folder)
    assert facets_of(window)["Findings"] == {"Impossible box": 1, "Repeated image": 1}
    assert [badge.text for badge in session.shared(Badges).of(4)] == ["Same image as 3"]
    assert click_facet(qtbot, window, "Repeated image") == [4]
    press(qtbot, window, "Return")
    page = window.browser.browse.record
    assert page.findings.cards[0].cause.text() == "image/encoded: the record is the same as record 3"
    assert not page.findings.twins[3].icon().isNull()
    click(qtbot, page.findings.twins[3])
    settle(qtbot, window)
    assert "outside the filter" in page.facts.text() and list(page.findings.twins) == [4]


def test_a_record_has_one_number_everywhere(qtbot, window, folder):
    session = open_dataset(qtbot, window, folder)
    for key, number in (("J", 4), ("J", 5), ("J", 4), ("Shift+J", 5)):
        press(qtbot, window, key)
        assert session.current == number
    press(qtbot, window, "Return")
    assert window.browser.browse.navigator.field.text() == "5"
    assert window.browser.browse.record.facts.text().startswith("record 5  ·  no. 2 in train-00001-of-00003")
    model = open_tab(qtbot, window, "Health").model
    assert [model.index(0, column).data() for column in (0, 1)] == ["5", "no. 2 in train-00001-of-00003"]


def test_missing_shards_are_in_the_header_and_the_rail_counts_the_findings(qtbot, window, folder):
    open_dataset(qtbot, window, folder)
    warning, rail = window.browser.header.warning, window.browser.rail
    assert warning.text() == "Shards missing" and "00002" in warning.toolTip()
    assert rail.buttons[2].badge == ("3", "error")
    click(qtbot, warning)
    assert rail.buttons[2].isChecked()


def test_keys_change_the_screen_and_nothing_moves_the_rail(qtbot, window, folder):
    open_dataset(qtbot, window, folder)
    browser = window.browser
    places = [each.mapTo(window, QPoint()) for each in (*browser.rail.buttons, browser.browse.overview.modes)]
    for index, key in ((1, "Ctrl+2"), (2, "Ctrl+3"), (3, "Ctrl+4"), (5, "Ctrl+6"), (0, "Ctrl+1"), (0, "B")):
        press(qtbot, window, key)
        assert browser.screens.currentIndex() == index and browser.rail.buttons[index].isChecked()
    assert places == [each.mapTo(window, QPoint()) for each in (*browser.rail.buttons, browser.browse.overview.modes)]


def test_a_stopped_check_goes_on_and_an_unfinished_filter_is_not_exported(qtbot, window, folder, monkeypatch):
    begun, check = threading.Event(), health.check_catalog

    def held(catalog, job, models):
        if not begun.is_set():
            begun.set()
            job._stop.wait(PATIENCE_SECONDS)
        return check(catalog, job, models=models)

    monkeypatch.setattr(health, "check_catalog", held)
    drop(window, folder)
    qtbot.waitUntil(begun.is_set, timeout=PATIENCE)
    status = window.browser.status
    click(qtbot, status.stop)
    assert type_filter(qtbot, window, "finding IS NULL") == list(range(6)) and "so far" in status.shown.text()
    tab = open_tab(qtbot, window, "Export")
    click(qtbot, tab.records.filtered)
    click(qtbot, tab.start_button)
    assert "has not seen every record" in tab.banner.message.text()
    click(qtbot, status.go_on)
    settle(qtbot, window)
    assert status.shown.text() == tab.records.filtered.text().replace("Filtered (4)", "4 shown") == "4 shown"


def test_icons_follow_the_theme(qtbot, window, folder):
    def ink(icon):
        image = icon.pixmap(48).toImage()
        colours = (image.pixelColor(x, y) for x in range(image.width()) for y in range(image.height()))
        return next(each.name() for each in colours if each.alpha() == 255)

    open_dataset(qtbot, window, folder)
    button, bar = window.browser.rail.findChild(QAbstractButton), window.browser.header.tools.findChild(QTabBar)
    for theme, expected in zip((Theme.DARK, Theme.LIGHT), reversed(tokens.COLOURS["text"]), strict=True):
        choose_theme(theme)
        assert ink(button.icon()) == ink(bar.tabIcon(0)) == expected

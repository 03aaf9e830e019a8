"""A remote dataset in the window: it fetches what is looked at, says how much, and asks before it takes all."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from support.remote import pictures, write_text_index
from support.window import click, click_tab, go_to, on_show, press, settle, type_filter
from tfrecord_studio.core.storage.files import format_bytes
from tfrecord_studio.gui.insights.state import Insights
from tfrecord_studio.gui.tags.tagging import Tagging


def type_address(qtbot, window, text):
    press(qtbot, window, "Ctrl+L")
    field = QApplication.activeModalWidget().focusWidget()
    qtbot.keyClicks(field, text)
    qtbot.keyClick(field, Qt.Key_Return)
    window.activateWindow()
    settle(qtbot, window)
    return window.browser


def jump(qtbot, window, number):
    press(qtbot, window, "Ctrl+G")
    qtbot.keyClicks(window.focusWidget(), str(number))
    qtbot.keyClick(window.focusWidget(), Qt.Key_Return)
    settle(qtbot, window)


def label_on_show(browser):
    return int(browser.session.shown.content.example.features["label"].numbers[0])


@pytest.fixture
def url(web):
    pictures(web.folder / "train.tfrecord", 600, 20_000)
    return f"{web.url}/train.tfrecord"


def test_it_starts_from_a_sample_grows_with_the_user_and_takes_all_when_asked(qtbot, window, web, url):
    browser = type_address(qtbot, window, url)
    session, insights, first = browser.session, browser.session.shared(Insights), len(browser.session.dataset)
    assert label_on_show(browser) == 0 and web.sent < 3e6 and insights.health is None
    qtbot.waitUntil(lambda: f"{format_bytes(web.sent)} fetched" in browser.status.summary.text())
    assert f"{first} of about 600 records" in browser.status.summary.text()
    assert f"the first {insights.catalog.records} records" in browser.remote_bar.message.text()
    press(qtbot, window, "End")
    settle(qtbot, window)
    assert first < len(session.dataset) < 300
    type_filter(qtbot, window, "label >= 590 or label < 2")
    assert on_show(qtbot, window) == [0, 1]
    press(qtbot, window, "J")
    assert "needs every record" in browser.remote_bar.message.text()
    assert "A sample of" in go_to(qtbot, window, "Statistics").summary.text()
    for title in ("Export", "Compare", "Health"):
        click(qtbot, next(each for each in browser.rail.buttons if each.text() == title))
        settle(qtbot, window)
        assert browser.fetch_first.isVisible() and web.sent < 7e6
    assert browser.fetch_first.button.text() == "Fetch all 12.7 MB"
    click(qtbot, browser.fetch_first.button)
    settle(qtbot, window)
    assert insights.checked and not browser.fetch_first.isVisible() and browser.remote_bar.isHidden()
    assert list(session.rows) == [0, 1, *range(590, 600)] and "600 records" in browser.status.summary.text()


def test_a_far_record_states_its_cost_and_its_tag_is_there_next_time(qtbot, window, web, url, monkeypatch):
    monkeypatch.setattr("tfrecord_studio.gui.shell.remote_bar._UNASKED_BYTES", 10**6)
    browser = type_address(qtbot, window, url)
    jump(qtbot, window, 400)
    assert "fetches about 6." in browser.remote_bar.message.text() and web.sent < 3e6
    click(qtbot, browser.remote_bar.action_button)
    settle(qtbot, window)
    assert label_on_show(browser) == 400
    press(qtbot, window, "M")
    press(qtbot, window, "F5")
    settle(qtbot, window)
    assert window.browser is not browser and not window.browser.session.shared(Tagging).tags
    jump(qtbot, window, 400)
    click(qtbot, window.browser.remote_bar.action_button)
    settle(qtbot, window)
    assert window.browser.session.shared(Tagging).tags.tagged().tolist() == [400]


def test_with_an_index_file_every_record_is_near(qtbot, window, web, url):
    write_text_index(web.folder / "train.tfrecord")
    browser = type_address(qtbot, window, url)
    assert browser.status.summary.text().startswith("600 records")
    press(qtbot, window, "End")
    settle(qtbot, window)
    assert label_on_show(browser) == 599 and web.sent < 5e6


def test_a_split_further_on_opens_by_itself_and_no_signature_is_kept(qtbot, window, web, url, own_home):
    pictures(web.folder / "val.tfrecord", 5, first=900)
    web.query = "sig=s3cr3t"
    browser = type_address(qtbot, window, f"{url}?sig=s3cr3t {web.url}/val.tfrecord?sig=s3cr3t")
    click_tab(qtbot, browser.header.split, "val")
    settle(qtbot, window)
    click(qtbot, browser.remote_bar.action_button)
    settle(qtbot, window)
    assert label_on_show(window.browser) == 900 and window.browser.remote_bar.isHidden() and web.sent < 3e6
    press(qtbot, window, "M")
    press(qtbot, window, "Ctrl+W")
    settle(qtbot, window)
    stored = [path.read_bytes() for path in own_home.rglob("*") if path.is_file()]
    assert any(b"val.tfrecord" in each for each in stored) and not any(b"s3cr3t" in each for each in stored)


def test_a_failing_link_is_no_damage_and_is_tried_again(qtbot, window, web, url):
    write_text_index(web.folder / "train.tfrecord")
    browser = type_address(qtbot, window, url)
    web.always = 503
    press(qtbot, window, "End")
    settle(qtbot, window)
    assert "503" in browser.banner.message.text() and browser.header.warning.isHidden()
    assert browser.browse.overview.grid.tiles.get(599) is None
    web.always = None
    click(qtbot, browser.banner.action_button)
    settle(qtbot, window)
    assert label_on_show(browser) == 599 and not browser.browse.overview.grid.tiles.get(599).problem


def test_a_fetch_that_hangs_is_stopped_and_a_changed_file_is_reloaded(qtbot, window, web, url, monkeypatch):
    monkeypatch.setattr("tfrecord_studio.core.storage.remote.access.SILENCE_SECONDS", 600.0)
    browser = type_address(qtbot, window, url)
    web.always = "stall"
    click(qtbot, browser.remote_bar.action_button)
    qtbot.waitUntil(web.stalling.is_set, timeout=60_000)
    click(qtbot, browser.status.stop)
    settle(qtbot, window)
    assert browser.session.sampled and browser.banner.isHidden() and browser.status.stop.isHidden()
    web.always = None
    pictures(web.folder / "train.tfrecord", 7, first=30)
    press(qtbot, window, "End")
    settle(qtbot, window)
    assert "was changed" in browser.banner.message.text()
    click(qtbot, browser.banner.action_button)
    settle(qtbot, window)
    assert len(window.browser.session.dataset) == 7


def test_comparing_with_a_remote_dataset_asks_first(qtbot, window, web, url, tmp_path):
    type_address(qtbot, window, str(pictures(tmp_path / "here.tfrecord", 598, 20_000)))
    screen = go_to(qtbot, window, "Compare")
    click(qtbot, screen.chooser.address)
    qtbot.keyClicks(field := QApplication.activeModalWidget().focusWidget(), url)
    qtbot.keyClick(field, Qt.Key_Return)
    settle(qtbot, window)
    assert screen.banner.action_button.text() == "Fetch all 12.7 MB" and web.sent < 1e5
    click(qtbot, screen.banner.action_button)
    settle(qtbot, window)
    assert screen.results.isVisible() and web.sent > 12e6


def test_large_records_do_not_fill_the_screen_unasked(qtbot, window, web):
    pictures(web.folder / "a.tfrecord", 8, 2_500_000)
    browser = type_address(qtbot, window, f"{web.url}/a.tfrecord")
    assert web.sent < 8e6
    for _ in range(3):
        press(qtbot, window, "Right")
        settle(qtbot, window)
    assert label_on_show(browser) == 3


def test_only_the_files_with_an_index_are_cheap_to_pass(qtbot, window, web, url, monkeypatch):
    monkeypatch.setattr("tfrecord_studio.gui.shell.remote_bar._UNASKED_BYTES", 10**6)
    write_text_index(web.folder / "train.tfrecord")
    pictures(web.folder / "val.tfrecord", 300, 20_000)
    browser = type_address(qtbot, window, f"{url} {web.url}/val.tfrecord")
    jump(qtbot, window, 800)
    assert "fetches about 4." in browser.remote_bar.message.text()


def test_a_tile_whose_fetch_was_cancelled_is_fetched_again(qtbot, window, web, url):
    write_text_index(web.folder / "train.tfrecord")
    grid = type_address(qtbot, window, url).browse.overview.grid
    web.always, bar = "stall", grid.verticalScrollBar()
    bar.setValue(bar.maximum() // 2)
    qtbot.waitUntil(web.stalling.is_set, timeout=60_000)
    web.always = None
    for value in (bar.maximum(), bar.maximum() // 2):
        bar.setValue(value)
        grid.viewport().repaint()
        settle(qtbot, window)
    assert not any(grid.tiles.get(number).problem for number in grid.visible_positions())


def test_a_loader_from_all_records_states_its_bytes_first(qtbot, window, web, url):
    browser = type_address(qtbot, window, url)
    tab = go_to(qtbot, window, "Code")
    click(qtbot, tab.banner.action_button)
    settle(qtbot, window)
    assert browser.remote_bar.isVisible() and browser.remote_bar.action_button.text() == "Fetch all 12.7 MB"
    assert web.sent < 7e6 and "features are those" in tab.module.toPlainText()
    click(qtbot, browser.remote_bar.action_button)
    settle(qtbot, window)
    assert "make_dataset" in tab.module.toPlainText() and "features are those" not in tab.module.toPlainText()

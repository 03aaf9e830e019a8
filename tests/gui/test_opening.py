import os
import sys

import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from support.data import write_records
from support.poses import detection_record
from support.window import click, drop, open_dataset, open_record, press, settle


def numbered(path, count=3):
    return write_records(path, [{"n": number} for number in range(count)])


def test_a_dropped_file_opens_and_names_the_window(qtbot, window, tmp_path):
    assert window.start_screen.isVisible()
    open_dataset(qtbot, window, numbered(tmp_path / "猫 [*].tfrecord" if os.name != "nt" else tmp_path / "猫.tfrecord"))
    title = window.windowHandle().title()
    assert "猫" in title and title.endswith(".tfrecord — TFRecord Studio")
    assert window.browser.status.summary.text().startswith("3 records")


def test_the_open_button_and_the_recent_list(qtbot, window, tmp_path, monkeypatch):
    path = numbered(tmp_path / "shard")
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))
    click(qtbot, window.start_screen.buttons[0])
    settle(qtbot, window)
    press(qtbot, window, "Ctrl+W")
    recent = window.start_screen.recent_list
    assert window.browser is None and recent.isVisible()
    qtbot.mouseClick(recent.viewport(), Qt.LeftButton, pos=recent.visualItemRect(recent.item(0)).center())
    settle(qtbot, window)
    assert window.browser.session.paths == [str(path)]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have only valid file names")
def test_the_recent_list_opens_a_name_that_is_not_valid_text(qtbot, window, tmp_path):
    path = numbered(tmp_path / os.fsdecode(b"caf\xe9"))
    window.open_paths([path])
    settle(qtbot, window)
    press(qtbot, window, "Ctrl+W")
    recent = window.start_screen.recent_list
    qtbot.mouseClick(recent.viewport(), Qt.LeftButton, pos=recent.visualItemRect(recent.item(0)).center())
    settle(qtbot, window)
    assert window.browser.session.paths == [str(path)]


def test_a_failed_open_leaves_the_dataset_on_show(qtbot, window, tmp_path):
    session = open_dataset(qtbot, window, numbered(tmp_path / "good"))
    (tmp_path / "page.tfrecord").write_text("<html>Sign in</html>")
    for path, words in ((tmp_path / "page.tfrecord", "an HTML page"), ("az://bucket/train", "Mount it")):
        drop(window, path)
        settle(qtbot, window)
        assert window.banner.isVisible() and words in window.banner.message.text()
        assert window.browser.session is session and window.browser.isVisible()


def test_an_empty_file_says_so(qtbot, window, tmp_path):
    open_dataset(qtbot, window, write_records(tmp_path / "empty.tfrecord", []))
    assert "no records" in window.browser.browse.overview.message.text()


def test_damage_is_marked_and_the_rest_can_be_browsed(qtbot, window, tmp_path):
    path = numbered(tmp_path / "hurt", 5)
    data = bytearray(path.read_bytes())
    data[60] ^= 1
    path.write_bytes(data)
    session = open_dataset(qtbot, window, path)
    assert "Record 2" in window.browser.banner.message.text() and "byte 60" in window.browser.banner.message.text()
    click(qtbot, window.browser.banner.action_button)
    settle(qtbot, window)
    assert "Record 2 cannot be read" in window.browser.browse.record.pane.message.text()
    press(qtbot, window, "Right")
    assert session.shown.content.example.features["n"].numbers.tolist() == [3]


def test_a_rewritten_file_offers_a_reload(qtbot, window, tmp_path):
    open_dataset(qtbot, window, numbered(tmp_path / "shard"))
    write_records(tmp_path / "shard", [{"other": 1}] * 7)
    press(qtbot, window, "Right")
    assert window.browser.banner.action_button.text() == "Reload"
    click(qtbot, window.browser.banner.action_button)
    settle(qtbot, window)
    assert (len(window.browser.session.dataset), window.browser.session.current) == (7, 1)


def test_no_stray_window_flashes_up(qtbot, qapp, window, tmp_path):
    shown = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Show and isinstance(watched, QWidget) and watched.isWindow():
                shown.append(type(watched).__name__)
            return False

    watcher = Watcher()
    qapp.installEventFilter(watcher)
    open_record(qtbot, window, write_records(tmp_path / "a", [detection_record()] * 2))
    for number in range(2, 6):
        press(qtbot, window, f"Ctrl+{number}")
    qapp.removeEventFilter(watcher)
    assert shown == []

"""stored/window.json, which the window of release 0.1.0 wrote, still has its effect and loses nothing."""

import gc
import json
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from support.window import open_record, press
from tfrecord_studio.gui.main_window import MainWindow
from tfrecord_studio.gui.preferences.language import apply_language
from tfrecord_studio.gui.preferences.theme import apply_theme
from tfrecord_studio.gui.runtime.lifetime import dispose

STORED = Path(__file__).with_name("stored") / "window.json"


@pytest.fixture
def settings(own_home, guard):
    path = own_home / "settings" / "window.json"
    path.parent.mkdir()
    path.write_text(STORED.read_text("utf-8").replace("<inputs>", guard.inputs.as_posix()), "utf-8")
    return path


@pytest.fixture
def window(qapp, settings):
    gc.disable()  # No Qt object may be collected by a worker thread.
    font = qapp.font()
    qapp.setStyle("Fusion")
    apply_theme()
    apply_language(qapp)
    made = MainWindow()
    made.show()
    made.activateWindow()
    yield made
    dispose(made)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    settings.write_text('{"language": "en"}')
    apply_theme()
    apply_language(qapp)
    qapp.setFont(font)
    gc.collect()
    gc.enable()


def test_window_json(qtbot, window, settings, guard, monkeypatch):
    saved = json.loads(settings.read_bytes())
    assert window.height() == 700
    assert window.palette().window().color().lightness() < 100
    assert "文件" in window.menuBar().actions()[0].text()
    listed = window.start_screen.recent_list
    assert listed.count() == 2 and "classification" in listed.item(0).text() and "table" in listed.item(1).text()

    starts = []
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda _parent, _title, start: starts.append(Path(start)))
    window.menus.starters[1].trigger()
    assert starts == [guard.inputs / "data"]

    window.resize(1500, 700)
    for name in ("table", "classification"):
        pane = open_record(qtbot, window, guard.inputs / "data" / name)
        assert pane.aside.width() == pytest.approx(saved["browse sizes/0"][3], abs=5)
    press(qtbot, window, "Esc")
    overview = window.browser.browse.overview
    assert overview.size_slider.value() == 200
    assert overview.sidebar.width() == pytest.approx(saved["sidebar width"], abs=5)

    window.close()
    now = json.loads(settings.read_bytes())
    assert [[Path(path) for path in each] for each in now["recent"]] == [[Path(*each)] for each in saved["recent"]]
    assert all(now[key] == saved[key] for key in saved.keys() - {"version", "geometry", "recent"})

import gc

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

import tfrecord_studio.core.catalog.scan  # As below.
import tfrecord_studio.gui.runtime.plotting  # noqa: F401  # Loaded now, no test waits for the first picture's stand-in to go.
from support.window import PATIENCE
from tfrecord_studio.gui.main_window import MainWindow
from tfrecord_studio.gui.preferences.theme import apply_theme
from tfrecord_studio.gui.runtime.lifetime import dispose


@pytest.fixture(autouse=True)
def collect_on_this_thread():
    """As in the app, no Qt object may be collected by a worker thread."""
    gc.disable()
    yield
    gc.collect(0)
    gc.enable()


@pytest.fixture
def window(qtbot, qapp):
    if qapp.style().name() != "fusion":
        qapp.setStyle("Fusion")
    apply_theme()
    made = MainWindow()
    made.resize(1280, 720)
    made.show()
    made.activateWindow()
    qtbot.waitUntil(made.isActiveWindow, timeout=PATIENCE)
    yield made
    dispose(made)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

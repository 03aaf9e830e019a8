"""Start the window, and end it in order."""

from __future__ import annotations

import contextlib
import gc
import logging
import signal
import sys
from collections.abc import Sequence
from importlib.resources import files
from logging.handlers import RotatingFileHandler
from types import TracebackType

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from .. import resources
from ..core import __version__
from ..core.storage.home import log_folder
from .main_window import APP_NAME, MainWindow
from .preferences.language import apply_language
from .preferences.theme import apply_theme
from .runtime.lifetime import Collector, dispose
from .runtime.task import Failure


class _Application(QApplication):
    file_opened = Signal(object)
    crashed = Signal(object)
    next_paths: Sequence[str] | None = None

    def end(self, next_paths: Sequence[str] | None = None) -> None:
        """Leave the event loop, for good or for a new window."""
        self.next_paths = next_paths
        self.exit(0)

    def event(self, event: QEvent) -> bool:
        # This is how macOS hands over a file that was double-clicked.
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit([event.file()])
            return True
        return super().event(event)

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        self.crashed.emit(Failure.unexpected(error))


def _start_log() -> None:
    with contextlib.suppress(OSError):
        log_folder().mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_folder() / "studio.log", maxBytes=10**6, backupCount=1, encoding="utf-8")
        logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s", handlers=[handler])


def run_window(paths: Sequence[str]) -> int:
    _start_log()
    app = _Application(sys.argv[:1])
    app.setApplicationName(APP_NAME)
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("tfrecord-studio")
    app.setWindowIcon(QIcon(str(files(resources) / "icons" / "app.svg")))
    app.setStyle("Fusion")
    apply_theme()
    app.styleHints().colorSchemeChanged.connect(lambda: apply_theme())
    Collector(app)
    # How long the window waits, each time, for a busy thread to hand over the interpreter. Python's default is 5 ms.
    sys.setswitchinterval(0.0005)

    app.setQuitOnLastWindowClosed(False)
    sys.excepthook = app.report
    for number in (signal.SIGINT, signal.SIGTERM):
        # Python sees the signal when the collector's timer next runs.
        signal.signal(number, lambda *_: QTimer.singleShot(0, app.end))
    app.next_paths = paths
    while app.next_paths is not None:
        _run_one_window(app, app.next_paths)
        gc.collect()
    sys.excepthook = sys.__excepthook__
    return 0


def _run_one_window(app: _Application, paths: Sequence[str]) -> None:
    app.next_paths = None
    apply_language(app)
    window = MainWindow()
    window.ended.connect(app.end)
    app.file_opened.connect(window.open_paths)
    app.crashed.connect(window.show_failure)
    window.show()
    if paths:
        window.open_paths(paths)
    app.exec()
    dispose(window)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

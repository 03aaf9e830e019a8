"""The window: it creates the screens and connects them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QMimeData, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMessageBox, QStackedWidget, QWidget

from ..core.errors import NotRecordsError, RemoteError, without_secrets
from ..core.run.jobs import going_first
from ..core.storage.address import is_remote
from .menus import Menus
from .opener import Records, Source, examine, make_sample
from .preferences.settings import add_recent, recall, remember
from .runtime.lifetime import dispose
from .runtime.task import Failure, Task, stop_all
from .start.screen import StartScreen
from .widgets.banner import Banner, Tone
from .widgets.basics import column
from .widgets.tab_order import next_tab_stop

if TYPE_CHECKING:
    from .shell.browser import Browser
    from .wizard.wizard import Wizard

APP_NAME = "TFRecord Studio"
_SLOW_OPENING_MS = 400
_TITLE_BAR = 32


def _dropped(data: QMimeData) -> list[str]:
    """A signature holds only for an address as it was encoded."""
    urls = [
        bytes(url.toEncoded().data()).decode()
        if url.scheme().startswith("http")
        else url.toLocalFile() or url.toString()
        for url in data.urls()
    ]
    return urls or [line.strip() for line in data.text().splitlines() if is_remote(line.strip())]


class MainWindow(QMainWindow):
    ended = Signal(object)
    """None, or the paths for a new window to open in its place."""

    def __init__(self) -> None:
        super().__init__()
        self.browser: Browser | None = None
        self.wizard: Wizard | None = None
        self.banner = Banner()
        self.menus = Menus(self, self.banner)
        self.menus.open_requested.connect(self.open_paths)
        self.menus.new_requested.connect(self.show_wizard)
        self.menus.sample_requested.connect(self.try_sample)
        self.menus.reload_requested.connect(self.reload)
        self.menus.close_requested.connect(self.close_dataset)
        self.menus.reopen_requested.connect(self.reopen)
        self.start_screen = StartScreen(self.menus.starters)
        self.start_screen.recent_chosen.connect(self.open_paths)
        self.screens = QStackedWidget()
        self.screens.addWidget(self.start_screen)
        centre = QWidget()
        column(centre, self.banner, self.screens, spacing=0)
        self.setCentralWidget(centre)
        self._asked: list[str] = []
        self._reopening = False
        self._opening = Task(self)
        self._opening.succeeded.connect(self._on_examined)
        self._opening.failed.connect(self._on_open_failure)
        self._opening.cancelled.connect(self.banner.hide)
        self._slow = QTimer(self, singleShot=True, interval=_SLOW_OPENING_MS)
        self._slow.timeout.connect(self._say_opening)
        self.setAcceptDrops(True)
        self.resize(QSize(1360, 820).boundedTo(self.screen().availableSize() - QSize(0, _TITLE_BAR)))
        self.restoreGeometry(QByteArray.fromBase64(recall("geometry", "").encode()))
        self._show_home()

    def open_paths(self, paths: Sequence[str | Path]) -> None:
        """Whatever is on show stays until the new dataset has opened."""
        asked = self._asked = [str(path) for path in paths]
        self._opening.start(lambda job: examine(asked, job))
        self._slow.start()

    def reload(self) -> None:
        if self.browser is not None:
            self.open_paths(self.browser.session.paths)

    def reopen(self) -> None:
        self._reopening = True
        self._reopening = self.close()

    def try_sample(self) -> None:
        self._opening.start(make_sample)
        self.banner.say(self.tr("Making the sample clips…"), action=(self.tr("Cancel"), self._opening.cancel))

    def close_dataset(self) -> None:
        if self._may_close_dataset():
            self._replace_browser(None)
            self._show_home()

    def show_wizard(self, source: Path | None = None) -> None:
        if self.wizard is None:
            from .wizard.wizard import Wizard

            self.wizard = Wizard()
            self.wizard.open_requested.connect(self._open_path)
            self.wizard.closed.connect(self._show_home)
            self.screens.addWidget(self.wizard)
        self.banner.hide()
        if self.wizard.building:
            self.banner.say(self.tr("A build is running. Wait for it, or cancel it, to start another."))
        else:
            self.wizard.start(source)
        self._show(self.wizard, self.tr("New dataset"))

    def show_failure(self, failure: Failure) -> None:
        self.banner.show_failure(failure)

    def _open_path(self, path: Path | Sequence[str]) -> None:
        self.open_paths([path] if isinstance(path, Path) else path)

    def _say_opening(self) -> None:
        if self._opening.running:
            text = self.tr("Opening {0}…").format(", ".join(map(without_secrets, self._asked[:3])))
            self.banner.say(text, action=(self.tr("Cancel"), self._opening.cancel))

    def _on_examined(self, found: Records | Source) -> None:
        self.banner.hide()
        if isinstance(found, Source):
            self.show_wizard(found.path)
            return
        if not self._may_close_dataset():
            return
        from .session import Session
        from .shell.browser import Browser

        session = Session(found.paths, found.dataset, found.schema)
        session.open_requested.connect(self._open_path)
        browser = Browser(session)
        browser.banner.reload_requested.connect(self.reload)
        self._replace_browser(browser)
        self._show_home()
        browser.start()
        add_recent(found.paths)
        if self.wizard is not None and self.wizard.building:
            self.banner.say(self.tr("Your build goes on."), action=(self.tr("Show it"), self._return_to_build))

    def _return_to_build(self) -> None:
        if self.wizard is not None:
            self.banner.hide()
            self._show(self.wizard, self.tr("New dataset"))

    def _on_open_failure(self, failure: Failure) -> None:
        path = Path(self._asked[0]) if len(self._asked) == 1 else None
        if isinstance(failure.error, NotRecordsError) and path is not None and path.is_dir():
            self.banner.say(failure.message, Tone.ERROR, (self.tr("Convert it…"), lambda: self.show_wizard(path)))
        elif isinstance(failure.error, RemoteError):
            self.banner.say(failure.message, Tone.ERROR, (self.tr("Try again"), lambda: self.open_paths(self._asked)))
        else:
            self.show_failure(failure)

    def _may_close_dataset(self) -> bool:
        return self.browser is None or self.browser.may_close()

    def _replace_browser(self, browser: Browser | None) -> None:
        old, self.browser = self.browser, browser
        if old is not None:
            self.screens.removeWidget(old)
            dispose(old)
        if browser is not None:
            self.screens.addWidget(browser)

    def _show_home(self) -> None:
        self._show(self.browser or self.start_screen, self.browser.session.dataset.name if self.browser else "")

    def _show(self, screen: QWidget, name: str) -> None:
        self.screens.setCurrentWidget(screen)
        screen.setFocus()
        # Qt takes [*] in a title for its mark of unsaved changes.
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')} — {APP_NAME}" if name else APP_NAME)
        for each in self.menus.dataset_actions:
            each.setEnabled(screen is self.browser)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate and self.browser is not None:
            self.browser.catch_up()
        if event.type() != QEvent.Type.UpdateRequest:
            return super().event(event)
        with going_first():  # All that is in the window is painted within this one event.
            return super().event(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        if (stop := next_tab_stop(self, forwards)) is None:
            return super().focusNextPrevChild(forwards)
        stop.setFocus(Qt.FocusReason.TabFocusReason if forwards else Qt.FocusReason.BacktabFocusReason)
        return True

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_paths(_dropped(event.mimeData()))
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        building = self.wizard is not None and self.wizard.building
        if not self._may_close_dataset() or (building and not self._may_stop_build()):
            event.ignore()
            return
        remember("geometry", bytes(self.saveGeometry().toBase64().data()).decode())
        stop_all(self)
        self.ended.emit((self.browser.session.paths if self.browser else []) if self._reopening else None)

    def _may_stop_build(self) -> bool:
        text = self.tr("A build is running. Stop it and quit? Finished shards are kept, and it can be resumed.")
        return QMessageBox.question(self, APP_NAME, text) == QMessageBox.StandardButton.Yes

"""The menu bar."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices
from PySide6.QtWidgets import QMainWindow, QMenu

from ..core import __version__
from ..core.storage.home import log_folder
from .preferences.language import Language, choose_language, chosen_language
from .preferences.settings import recent
from .preferences.theme import Theme, choose_theme, chosen_theme
from .runtime.task import Task
from .start.screen import recent_title
from .widgets.banner import Banner, Tone
from .widgets.basics import action, literal_title
from .widgets.dialogs import ask_addresses, ask_files, ask_folder
from .widgets.key_list import show_key_list

if TYPE_CHECKING:
    from ..core.desktop import Change


class Menus(QObject):
    open_requested = Signal(object)
    """The paths."""
    new_requested = Signal()
    sample_requested = Signal()
    reload_requested = Signal()
    close_requested = Signal()
    reopen_requested = Signal()

    def __init__(self, window: QMainWindow, banner: Banner) -> None:
        super().__init__(window)
        self._window, self._banner = window, banner
        self._launcher = Task(self)
        self._launcher.succeeded.connect(self._on_launcher_changed)
        self._launcher.failed.connect(banner.show_failure)
        self._add_file_menu()
        self._add_view_menu()
        self._add_help_menu()

    def _add(self, menu: QMenu, text: str, tip: str, on_trigger: Callable[[], object], *keys: str) -> QAction:
        made = action(self._window, text, tip, on_trigger, *keys)
        menu.addAction(made)
        menu.setToolTipsVisible(True)
        return made

    def _add_file_menu(self) -> None:
        window, menu = self._window, self._window.menuBar().addMenu(self.tr("&File"))
        add = partial(self._add, menu)
        self.starters = [
            add(self.tr("&Open…"), self.tr("Open one or more TFRecord files"), self._open_files, "Ctrl+O"),
            add(self.tr("Open &folder…"), self.tr("Open a folder of shards"), self._open_folder, "Ctrl+Shift+O"),
            add(
                self.tr("Open &address…"), self.tr("Open files in a bucket or on the web"), self._open_address, "Ctrl+L"
            ),
        ]
        self._recent = menu.addMenu(self.tr("Open &recent"))
        menu.aboutToShow.connect(self._fill_recent)
        menu.addSeparator()
        self.starters += [
            add(self.tr("&New dataset…"), self.tr("Convert your data to TFRecords"), self.new_requested.emit, "Ctrl+N"),
            add(
                self.tr("Try a &sample"), self.tr("Make a few video clips and convert them"), self.sample_requested.emit
            ),
        ]
        menu.addSeparator()
        self.dataset_actions = [
            add(self.tr("Re&load"), self.tr("Read the dataset again from disk"), self.reload_requested.emit, "F5"),
            add(self.tr("&Close dataset"), self.tr("Go back to the start screen"), self.close_requested.emit, "Ctrl+W"),
        ]
        menu.addSeparator()
        add(
            self.tr("Add to the &desktop's menu"),
            self.tr("Give the app a menu entry, and open record files with it on a double-click"),
            partial(self._change_launcher, True),
        )
        add(
            self.tr("Remove from the desktop's &menu"),
            self.tr("Take the menu entry and the file associations away"),
            partial(self._change_launcher, False),
        )
        menu.addSeparator()
        add(self.tr("&Quit"), self.tr("Close the app"), window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _add_view_menu(self) -> None:
        menu, group = self._window.menuBar().addMenu(self.tr("&View")), QActionGroup(self)
        names = {Theme.SYSTEM: self.tr("&System colours"), Theme.LIGHT: self.tr("&Light"), Theme.DARK: self.tr("&Dark")}
        for theme, name in names.items():
            choice = self._add(menu, name, self.tr("Choose the window's colours"), partial(choose_theme, theme))
            choice.setCheckable(True)
            choice.setChecked(theme is chosen_theme())
            group.addAction(choice)
        menu.addSeparator()
        group = QActionGroup(self)
        # Each language goes by its own name, so that it can be found from any other.
        languages = {
            Language.SYSTEM: self.tr("S&ystem language"),
            Language.ENGLISH: "English",
            Language.CHINESE: "简体中文",
        }
        for language, name in languages.items():
            choice = self._add(menu, name, self.tr("Choose the window's language"), partial(self._speak, language))
            choice.setCheckable(True)
            choice.setChecked(language is chosen_language())
            group.addAction(choice)

    def _speak(self, language: Language) -> None:
        choose_language(language)
        text = self.tr("The language changes when the window next opens.")
        self._banner.say(text, action=(self.tr("Reopen now"), self.reopen_requested.emit))

    def _add_help_menu(self) -> None:
        window = self._window
        add = partial(self._add, window.menuBar().addMenu(self.tr("&Help")))
        add(self.tr("&Keys"), self.tr("List the keyboard shortcuts"), lambda: show_key_list(window), "?", "F1")
        add(
            self.tr("Open the &log folder"),
            self.tr("The log holds the details of unexpected errors"),
            lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(log_folder())),
        )
        add(self.tr("&About"), self.tr("Show the version"), lambda: self._banner.say(f"TFRecord Studio {__version__}"))

    def _open_files(self) -> None:
        # Shards often have no extension, so every file is offered.
        if paths := ask_files(self._window, self.tr("Open TFRecord files"), "open"):
            self.open_requested.emit(paths)

    def _open_folder(self) -> None:
        if folder := ask_folder(self._window, self.tr("Open a folder of shards"), "open"):
            self.open_requested.emit([folder])

    def _open_address(self) -> None:
        ask_addresses(self._window, self.open_requested.emit)

    def _change_launcher(self, add: bool) -> None:
        from ..core.desktop import install, uninstall

        added = self.tr("The app is in your desktop's menu, and opens record files on a double-click.")
        text = added if add else self.tr("The menu entry and the file associations are removed.")
        self._launcher.start(lambda job: (text, (install if add else uninstall)(job)))

    def _on_launcher_changed(self, outcome: tuple[str, Change]) -> None:
        text, change = outcome
        tone = Tone.WARNING if change.warnings else Tone.SUCCESS
        self._banner.say(" ".join((text, *change.warnings)), tone, details="\n".join(change.places))

    def _fill_recent(self) -> None:
        self._recent.clear()
        for paths in recent():
            item = self._recent.addAction(literal_title(recent_title(paths)))
            item.triggered.connect(lambda _=False, chosen=paths: self.open_requested.emit(chosen))
        self._recent.setEnabled(not self._recent.isEmpty())

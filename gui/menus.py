"""The menu bar."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices
from PySide6.QtWidgets import QMenu

from ..core import __version__
from ..core.storage.home import log_folder
from .banner import Tone
from .dialogs import ask_files, ask_folder
from .key_list import show_key_list
from .language import Language, choose_language, chosen_language
from .settings import recent
from .start_screen import recent_title
from .task import Task
from .theme import Theme, choose_theme, chosen_theme
from .widgets import action

if TYPE_CHECKING:
    from ..core.desktop import Change
    from .main_window import MainWindow


class Menus(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._launcher = Task(self)
        self._launcher.succeeded.connect(self._on_launcher_changed)
        self._launcher.failed.connect(window.show_failure)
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
        ]
        self._recent = menu.addMenu(self.tr("Open &recent"))
        menu.aboutToShow.connect(self._fill_recent)
        menu.addSeparator()
        self.starters += [
            add(self.tr("&New dataset…"), self.tr("Convert your data to TFRecords"), window.show_wizard, "Ctrl+N"),
            add(self.tr("Try a &sample"), self.tr("Make a few video clips and convert them"), window.try_sample),
        ]
        menu.addSeparator()
        self.dataset_actions = [
            add(self.tr("Re&load"), self.tr("Read the dataset again from disk"), window.reload, "F5"),
            add(self.tr("&Close dataset"), self.tr("Go back to the start screen"), window.close_dataset, "Ctrl+W"),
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
        self._window.banner.say(text, action=(self.tr("Reopen now"), self._window.reopen))

    def _add_help_menu(self) -> None:
        window = self._window
        add = partial(self._add, window.menuBar().addMenu(self.tr("&Help")))
        add(self.tr("&Keys"), self.tr("List the keyboard shortcuts"), lambda: show_key_list(window), "?", "F1")
        add(
            self.tr("Open the &log folder"),
            self.tr("The log holds the details of unexpected errors"),
            lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(log_folder())),
        )
        add(self.tr("&About"), self.tr("Show the version"), lambda: window.banner.say(f"TFRecord Studio {__version__}"))

    def _open_files(self) -> None:
        # Shards often have no extension, so every file is offered.
        if paths := ask_files(self._window, self.tr("Open TFRecord files"), "open"):
            self._window.open_paths(paths)

    def _open_folder(self) -> None:
        if folder := ask_folder(self._window, self.tr("Open a folder of shards"), "open"):
            self._window.open_paths([folder])

    def _change_launcher(self, add: bool) -> None:
        from ..core.desktop import install, uninstall

        added = self.tr("The app is in your desktop's menu, and opens record files on a double-click.")
        text = added if add else self.tr("The menu entry and the file associations are removed.")
        self._launcher.start(lambda job: (text, (install if add else uninstall)(job)))

    def _on_launcher_changed(self, outcome: tuple[str, Change]) -> None:
        text, change = outcome
        tone = Tone.WARNING if change.warnings else Tone.SUCCESS
        self._window.banner.say(" ".join((text, *change.warnings)), tone, details="\n".join(change.places))

    def _fill_recent(self) -> None:
        self._recent.clear()
        for paths in recent():
            item = self._recent.addAction(recent_title(paths).replace("&", "&&"))
            item.triggered.connect(lambda _=False, chosen=paths: self._window.open_paths(chosen))
        self._recent.setEnabled(not self._recent.isEmpty())

"""The screen of an open dataset: it lays out the panels and passes on what needs saying."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSplitter, QWidget

from ...core.errors import FileChangedError
from ...core.schema.merging import merging_notes
from ..preferences.settings import recall, remember
from ..session import Session
from ..widgets.banner import Banner, Tone
from ..widgets.basics import action, column, row, tab_pages, tool_button
from .browse_tab import BrowseTab
from .header import Header
from .panels import FILTER_PANELS, TABS, LazyPanel

_MAX_LISTED = 200


class Browser(QWidget):
    reload_requested = Signal()

    def __init__(self, session: Session, start_at: int | None = None) -> None:
        super().__init__()
        self.session = session
        session.setParent(self)
        self._start_at = start_at
        self._notes_given = 0
        self.header, self.banner, self.browse = Header(session), Banner(), BrowseTab(session)
        self.tabs = tab_pages(self.tr("Dataset"), self.tr("What to do with the dataset"))
        self.tabs.addTab(self.browse, self.tr("Browse"))
        for panel in TABS:
            lazy = LazyPanel(panel, session)
            self.tabs.addTab(lazy, lazy.title)
        self.sidebar = QWidget()
        column(self.sidebar, *(LazyPanel(panel, session) for panel in FILTER_PANELS), margin=6)
        self.filter = action(
            self, self.tr("Filter"), self.tr("Filter and sort the records"), self._show_sidebar, "Ctrl+F"
        )
        self.filter.setCheckable(True)
        self.filter_button = tool_button(self.filter)
        self.filter_button.setAutoRaise(False)
        self.splitter = splitter = QSplitter()
        splitter.addWidget(self.sidebar)
        splitter.addWidget(self.tabs)
        splitter.setChildrenCollapsible(False)
        splitter.setStretchFactor(1, 1)
        splitter.splitterMoved.connect(self._remember_sidebar)
        self.sidebar.hide()  # Whatever it was last time: showing it starts a scan of every record.
        top = row(self.filter_button, self.header, spacing=10)
        top.setContentsMargins(6, 4, 6, 2)
        column(self, top, self.banner, splitter).setStretchFactor(splitter, 1)
        self.setFocusProxy(self.browse)
        session.revealed.connect(self._show_browse)
        session.failed.connect(self.banner.show_failure)
        session.went_stale.connect(self._offer_reload)
        session.grown.connect(self._go_to_start)
        session.indexed.connect(self._tell_of_files)
        session.content_shown.connect(self._on_content)

    def _show_sidebar(self) -> None:
        self.sidebar.setVisible(self.filter.isChecked())
        width = min(max(recall("sidebar width", 260), 1), self.splitter.width())
        self.splitter.setSizes([width, self.splitter.width() - self.splitter.handleWidth() - width])

    def _remember_sidebar(self) -> None:
        remember("sidebar width", self.sidebar.width())

    def _show_browse(self) -> None:
        self.tabs.setCurrentWidget(self.browse)
        self.browse.setFocus()

    def _go_to_start(self) -> None:
        if self._start_at is not None and self._start_at < len(self.session.dataset):
            self.session.go_to(self._start_at)
            self._start_at = None

    def _offer_reload(self, error: FileChangedError) -> None:
        text = self.tr("{0} was changed or removed after it was opened.").format(error.path)
        self.banner.say(text, Tone.WARNING, (self.tr("Reload"), self.reload_requested.emit))

    def _on_content(self, content: object) -> None:
        if content is None:
            self._tell_of_files()

    def _damaged(self) -> list[tuple[int, str]]:
        return [
            (
                span.start + each.record,
                self.tr("{0}, record {1:,}: {2}").format(shard.file.path.name, each.record, each.cause),
            )
            for shard, span in self.session.dataset.spans()
            for each in shard.damage
        ]

    def _tell_of_files(self) -> None:
        damaged = self._damaged()
        notes = [text for _, text in damaged] + self.session.dataset.warnings() + merging_notes(self.session.schema)
        if len(notes) == self._notes_given or self.session.stale:
            return
        self._notes_given = len(notes)
        text = notes[0] if len(notes) == 1 else self.tr("{0} (and {1:,} more)").format(notes[0], len(notes) - 1)
        offer = (self.tr("Show the damage"), self._show_next_damage) if damaged else None
        details = "\n".join(notes[:_MAX_LISTED]) if len(notes) > 1 else ""
        self.banner.say(text, Tone.ERROR if damaged else Tone.WARNING, offer, details)

    def _show_next_damage(self) -> None:
        numbers, current = [number for number, _ in self._damaged()], self.session.current or 0
        self.session.reveal(next((number for number in numbers if number > current), numbers[0]))

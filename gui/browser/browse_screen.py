"""Many records on the left, and the current one on the right."""

from __future__ import annotations

from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabBar, QWidget

from ...core.records.example import RecordKind
from ...core.schema.schema import Content
from ...core.schema.spec import Role
from ..preferences.settings import recall, remember
from ..session import Session
from ..views.picture_controls import slider
from ..views.record_pane import RecordPane
from ..views.view import RecordView
from ..widgets.basics import column, described, keeping_arrows, row
from .grid import Grid
from .navigator import Navigator
from .panels import SIDE_PANELS, LazyPanel
from .record_table import RecordTable

_GRID, _TABLE = range(2)


class BrowseTab(QSplitter):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        size = recall("thumbnail size", 128)
        self.size_slider = slider(self.tr("Thumbnail size"), self.tr("The size of the thumbnails"), 56, 360, size)
        self.size_slider.setMaximumWidth(140)
        self.grid, self.table = Grid(session, self.size_slider.value()), RecordTable(session)
        self.size_slider.valueChanged.connect(self._on_size)
        self.overview = QStackedWidget()
        self.overview.addWidget(self.grid)
        self.overview.addWidget(self.table)
        self.modes = keeping_arrows(
            described(QTabBar(), self.tr("Overview"), self.tr("Show records as pictures or rows"))
        )
        self.modes.setDrawBase(False)
        self.modes.addTab(self.tr("Grid"))
        self.modes.addTab(self.tr("Table"))
        self.modes.currentChanged.connect(self._on_mode)
        self.navigator, self.pane = Navigator(session), RecordPane()
        self.navigator.jumped.connect(self.setFocus)
        self.pane.view_made.connect(self._on_view_made)
        for panel in SIDE_PANELS:
            lazy = LazyPanel(panel, session)
            self.pane.side.addTab(lazy, lazy.title)

        left, right = QWidget(), QWidget()
        column(left, row(self.modes, None, self.size_slider), self.overview)
        column(right, self.navigator, self.pane).setStretchFactor(self.pane, 1)
        self.addWidget(left)
        self.addWidget(right)
        self.setContentsMargins(6, 6, 6, 6)
        self.setHandleWidth(8)
        self.pane.setHandleWidth(8)
        self.setCollapsible(1, False)
        self.splitterMoved.connect(self._remember_sizes)
        self.pane.splitterMoved.connect(self._remember_sizes)
        session.content_shown.connect(self._show)
        session.indexed.connect(self._say_if_empty)
        session.rows_changed.connect(self._say_if_empty)
        session.schema_changed.connect(self._choose_mode)
        self.pane.show_message(self.tr("Reading…"))
        self._on_mode(_GRID)
        self._choose_mode()

    def _choose_mode(self) -> None:
        schema = self._session.schema
        pictorial = {Role.IMAGE, Role.MASK, Role.BOXES, Role.JOINTS} & {each.role for each in schema.specs}
        self.modes.setCurrentIndex(_GRID if pictorial or schema.kind is RecordKind.OTHER else _TABLE)

    def _on_mode(self, mode: int) -> None:
        self.size_slider.setVisible(mode == _GRID)
        sizes: list[int] = recall(f"browse sizes/{mode}", [])
        if len(sizes) != 4 or not all(isinstance(size, int) for size in sizes):
            sizes = [400, 860, 560, 300] if mode == _GRID else [560, 700, 420, 280]
        self.setSizes(sizes[:2])
        self.pane.setSizes(sizes[2:])
        self.overview.setCurrentIndex(mode)
        self.setFocusProxy(self.grid if mode == _GRID else self.table)

    def _remember_sizes(self) -> None:
        remember(f"browse sizes/{self.modes.currentIndex()}", self.sizes() + self.pane.sizes())

    def _on_size(self, size: int) -> None:
        self.grid.set_size(size)
        remember("thumbnail size", size)

    def _on_view_made(self, view: RecordView) -> None:
        if hasattr(view, "look_changed"):
            view.look_changed.connect(self.grid.set_look)

    def _show(self, content: Content | None) -> None:
        shown = self._session.shown
        if content is not None:
            self.pane.show_content(content, self._session.highlighted_key)
        elif shown is not None:
            self.pane.show_message(self.tr("Record {0:,} cannot be read.\n\n{1}").format(shown.number, shown.error))
        else:
            self._say_if_empty()

    def _say_if_empty(self) -> None:
        session = self._session
        if session.current is not None or len(session.rows):
            return
        if session.progress is not None:
            self.pane.show_message(self.tr("Reading…"))
        elif len(session.dataset):
            self.pane.show_message(self.tr("No record matches."))
        else:
            self.pane.show_message(
                self.tr("There are no records here. The writer may have stopped before it wrote any.")
            )

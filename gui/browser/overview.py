"""Many records at once: the facets, and the grid or the table."""

from __future__ import annotations

from collections.abc import Callable
from enum import StrEnum

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from ...core.records.example import RecordKind
from ...core.sample import Array
from ...core.schema.spec import Role
from ..editing.menu import EditMenu
from ..filters.facet_list import FacetList
from ..filters.sort_menu import SortButton
from ..insights.filtering import Filtering
from ..insights.object_listing import ObjectListing, has_objects
from ..look.icons import add_icon_tab
from ..look.tokens import GAP, MARGIN, TIGHT
from ..preferences.settings import recall, remember
from ..selection import Selection
from ..session import Session
from ..tags.menu import TagMenu
from ..views.overlay_menu import OverlayMenu
from ..widgets.basics import action, button, column, label, row, segments, slider, surface, tool_button
from .grid import Grid
from .record_table import RecordTable
from .selection_bar import ROOM, SelectionBar

_FACETS_WIDTH = 216
_TILE_SIZE = 168


class Mode(StrEnum):
    RECORDS = "records"
    OBJECTS = "objects"
    TABLE = "table"


_MODES = list(Mode)


class Overview(QWidget):
    """Its `tools` and its `size_slider` are for the bars around it."""

    mode_changed = Signal()

    def __init__(
        self, session: Session, overlays: OverlayMenu, tag_menu: TagMenu, targets: Callable[[], Array]
    ) -> None:
        super().__init__()
        self._session, self._filtering = session, session.shared(Filtering)
        self._sized = self._mode_is_chosen = False
        size = recall("thumbnail size", _TILE_SIZE)
        self.size_slider = slider(self.tr("Tile size"), self.tr("The size of the tiles (+ and -)"), 56, 480, size)
        self.size_slider.setMinimumWidth(40)
        self.size_slider.setMaximumWidth(110)
        self.size_slider.valueChanged.connect(self._on_size)
        self.grid, self.table = Grid(session, self.size_slider.value()), RecordTable(session)
        self.grid.zoomed.connect(self._zoom)
        self.grid.overlays_met.connect(overlays.offer)
        overlays.changed.connect(self.grid.set_look)
        self.facets = FacetList(session)
        self._make_tools(overlays)
        self._lay_out()
        self.edit_menu = EditMenu(self, session, targets)
        self.selection_bar = SelectionBar(self, session, tag_menu, self.edit_menu)
        self.selection_bar.changed.connect(self._place_bar)
        action(self, "", self.tr("Select all that are on show"), session.shared(Selection).select_all, "Ctrl+A")
        action(self, "", self.tr("Next view: records, objects or table"), self._next_mode, "V")
        action(self.grid, "", self.tr("Larger tiles"), lambda: self._zoom(1), "+", "=")
        action(self.grid, "", self.tr("Smaller tiles"), lambda: self._zoom(-1), "-")
        self.addAction(self.show_facets)
        self.addAction(overlays.hide_all)
        for signal in (session.items_changed, session.grown, self._filtering.noted):
            signal.connect(self._show_page)
        session.schema_changed.connect(self._offer_modes)
        self._offer_modes()
        self._on_mode()

    def _make_tools(self, overlays: OverlayMenu) -> None:
        self.tools, self.sort = QWidget(), SortButton(self._session)
        self.modes = segments(self.tr("Overview"), self.tr("Show records as pictures, as their objects or as rows (V)"))
        add_icon_tab(self.modes, "layout-grid", self.tr("Records"))
        add_icon_tab(self.modes, "scan", self.tr("Objects"))
        add_icon_tab(self.modes, "table", self.tr("Table"))
        self.modes.currentChanged.connect(self._on_mode)
        self.modes.tabBarClicked.connect(self._note_choice)
        self.show_facets = action(
            self.tools, self.tr("Facets"), self.tr("Show or hide the facets"), self._on_facets, "B"
        )
        self.show_facets.setCheckable(True)
        self.facets_button = tool_button(self.show_facets, "panel-left", flat=False)
        self.overlay_button = overlays.button_in(self.tools)
        self.tools.setLayout(row(self.sort, self.modes, self.overlay_button, self.facets_button))

    def _lay_out(self) -> None:
        self.message, empty = label(wrap=True, muted=True), QWidget()
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.show_all = button(self.tr("Show all"), self.tr("Take the filter away"), self._filtering.clear)
        column(empty, None, self.message, row(None, self.show_all, None), None, margin=MARGIN, spacing=MARGIN)
        self.pages, self.sidebar = QStackedWidget(), surface(QWidget(), "panel")
        for page in (self.grid, self.table, empty):
            self.pages.addWidget(page)
        column(self.sidebar, self.facets).setContentsMargins(TIGHT + 2, TIGHT, TIGHT, 0)
        self.sidebar.setMinimumWidth(140)
        self.splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        self.splitter.addWidget(self.sidebar)
        self.splitter.addWidget(self.pages)
        self.splitter.setStretchFactor(1, 1)
        self.splitter.splitterMoved.connect(self._on_splitter)
        column(self, self.splitter)

    @property
    def mode(self) -> Mode:
        return _MODES[self.modes.currentIndex()]

    def choose_mode(self, mode: Mode) -> None:
        if self.modes.isTabVisible(_MODES.index(mode)):
            self._note_choice()
            self.modes.setCurrentIndex(_MODES.index(mode))

    def _note_choice(self) -> None:
        self._mode_is_chosen = True

    def _next_mode(self) -> None:
        offered = [mode for index, mode in enumerate(_MODES) if self.modes.isTabVisible(index)]
        self.choose_mode(offered[(offered.index(self.mode) + 1) % len(offered)])

    def _offer_modes(self) -> None:
        schema, objects = self._session.schema, has_objects(self._session)
        pictorial = objects or any(each.role in (Role.IMAGE, Role.MASK) for each in schema.specs)
        if not self._mode_is_chosen or (self.mode is Mode.OBJECTS and not objects):
            self.modes.setCurrentIndex(
                _MODES.index(Mode.RECORDS if pictorial or schema.kind is RecordKind.OTHER else Mode.TABLE)
            )
        self.modes.setTabVisible(_MODES.index(Mode.OBJECTS), objects)

    def _facets_setting(self) -> str:
        return "facets beside the table" if self.mode is Mode.TABLE else "facets beside the grid"

    def _on_mode(self) -> None:
        self._session.shared(ObjectListing).show_objects(self.mode is Mode.OBJECTS)
        self.show_facets.setChecked(recall(self._facets_setting(), self.mode is not Mode.TABLE))
        self.sidebar.setHidden(not self.show_facets.isChecked())
        self._show_page()
        self.mode_changed.emit()

    def _on_facets(self) -> None:
        remember(self._facets_setting(), self.show_facets.isChecked())
        self.sidebar.setVisible(self.show_facets.isChecked())
        self._size_sidebar()

    def _size_sidebar(self) -> None:
        width = min(max(recall("sidebar width", _FACETS_WIDTH), 1), self.width() // 2)
        self.splitter.setSizes([width, self.width() - self.splitter.handleWidth() - width])
        self._place_bar()

    def _on_splitter(self) -> None:
        remember("sidebar width", self.sidebar.width())
        self._place_bar()

    def _zoom(self, steps: int) -> None:
        self.size_slider.setValue(self.grid.size_after(steps))

    def _on_size(self, size: int) -> None:
        self.grid.set_size(size)
        remember("thumbnail size", size)

    def _show_page(self) -> None:
        session, before = self._session, self.pages.currentWidget()
        focused = self.isAncestorOf(self.window().focusWidget() or self) and not self.facets.hasFocus()
        self.pages.setCurrentIndex(2 if not len(session.items) else int(self.mode is Mode.TABLE))
        self.setFocusProxy(self.pages.currentWidget() or self.pages)
        if self.pages.currentWidget() is not before:
            self._size_sidebar()
            if focused:
                self.setFocus()
        if not len(session.items):
            self.message.setText(self._why_empty())
            self.show_all.setVisible(self._filtering.narrows)

    def _why_empty(self) -> str:
        session = self._session
        if session.progress is not None or (session.shows_objects and session.places is None):
            return self.tr("Reading…")
        if not len(session.dataset):
            return self.tr("There are no records here. The writer may have stopped before it wrote any.")
        if self._filtering.is_partial or session.sampled:
            return self.tr("No record matches so far.")
        return self.tr("These records have no box and no person." if len(session.rows) else "No record matches.")

    def _place_bar(self) -> None:
        bar = self.selection_bar
        bar.move(self.pages.geometry().center().x() - bar.width() // 2, self.height() - bar.height() - MARGIN - TIGHT)
        bar.raise_()
        self.pages.setContentsMargins(0, 0, 0, ROOM + GAP if self.mode is Mode.TABLE and not bar.isHidden() else 0)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._sized:
            self._sized = True
            self._size_sidebar()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_bar()

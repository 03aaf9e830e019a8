"""An open dataset: it lays out the rail, the bars and the screens, and connects them."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QT_TRANSLATE_NOOP
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QMessageBox, QStackedWidget, QWidget

from ...core.audit.findings import Severity
from ..browser.browse_screen import BrowseScreen
from ..editing.changes_bar import ChangesBar
from ..editing.editing import Editing
from ..editing.notices import EditNotices
from ..editing.review import Review
from ..insights.filtering import Filtering
from ..insights.numbering import record_name
from ..insights.state import Insights
from ..panels import LazyPanel, Panel
from ..runtime.libraries import PLOTS, TABLES
from ..selection import Selection
from ..session import Session
from ..tags.notices import TagNotices
from ..tags.tagging import Change, Tagging
from ..widgets.banner import Banner, Tone
from ..widgets.basics import action, column, row
from .file_notices import FileNotices
from .header import Header
from .place import PlaceKeeper
from .rail import Rail
from .remote_bar import FetchFirst, RemoteBar
from .status_bar import StatusBar

STATISTICS = Panel(QT_TRANSLATE_NOOP("Panel", "Statistics"), "insights.statistics_tab", "StatisticsTab", PLOTS + TABLES)
HEALTH = Panel(QT_TRANSLATE_NOOP("Panel", "Health"), "insights.health_tab", "HealthScreen", TABLES)
COMPARE = Panel(QT_TRANSLATE_NOOP("Panel", "Compare"), "compare.screen", "CompareScreen", PLOTS + TABLES)
CODE = Panel(QT_TRANSLATE_NOOP("Panel", "Code"), "code.tab", "CodeTab")
EXPORT = Panel(QT_TRANSLATE_NOOP("Panel", "Export"), "export.tab", "ExportTab")
# Below Browse in the rail, with their icons.
SCREENS = {
    STATISTICS: "chart-column",
    HEALTH: "stethoscope",
    COMPARE: "git-compare-arrows",
    CODE: "code",
    EXPORT: "share",
}
_FILTERED = (None, STATISTICS, EXPORT)
_SAMPLED = (None, STATISTICS, CODE)
_ORDER = (None, *SCREENS)


class Browser(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        session.setParent(self)
        self._filtering, self._tagging = session.shared(Filtering), session.shared(Tagging)
        self.browse, self.rail, self.screens = BrowseScreen(session), Rail(), QStackedWidget()
        self._editing, self.changes, self.edit_banner = (
            session.shared(Editing),
            ChangesBar(self, session),
            EditNotices(session),
        )
        self.header = Header(session, self.browse.overview.tools)
        self.status = StatusBar(session, self.browse.controls, self.changes)
        self.banner, self.tag_banner = FileNotices(session), TagNotices(self._tagging)
        self.filter_banner = Banner(closable=False)
        self.remote_bar = RemoteBar(session)
        self._panel: Panel | None = None
        self._place = PlaceKeeper(self.browse, session)
        self.screens.addWidget(self.browse)
        self.rail.add(self.tr("Browse"), "layout-grid", self._on_browse)
        for panel, icon in SCREENS.items():
            self.screens.addWidget(lazy := LazyPanel(panel, session))
            self.rail.add(lazy.title, icon, partial(self.show_screen, panel))
        self.fetch_first = FetchFirst(session, self.remote_bar) if session.sampled else None
        if self.fetch_first is not None:
            self.screens.addWidget(self.fetch_first)
        main = QWidget()
        banners = self.remote_bar, self.filter_banner, self.banner, self.tag_banner, self.edit_banner
        column(main, self.header, *banners, self.screens, spacing=0).setStretchFactor(self.screens, 1)
        column(self, row(self.rail, main, spacing=0), self.status, spacing=0)
        action(self, "", self.tr("Filter the records"), self._go_to_filter, "Ctrl+F")
        self.browse.page_changed.connect(self._show_bars)
        for speaker in (self.browse.navigator, self._editing, session.shared(Review)):
            speaker.said.connect(self.status.say)
        self.changes.saved.connect(self.edit_banner.tell_of_saving)
        self.edit_banner.compare_requested.connect(self._compare_with)
        self.browse.overview.selection_bar.export_requested.connect(self._export_selection)
        self.header.health_requested.connect(partial(self.show_screen, HEALTH))
        self.header.box.left.connect(self.setFocus)
        self._filtering.noted.connect(self._tell_of_filter)
        self._tagging.made.connect(self._tell_of_tags)
        session.sample_changed.connect(self._on_sample)
        session.revealed.connect(self._show_browse)
        session.shared(Insights).health_changed.connect(self._count_findings)
        self.show_screen(None)

    def start(self) -> None:
        self._place.restore()
        self.session.start()
        self.session.shared(Insights).start()

    def show_screen(self, panel: Panel | None) -> None:
        """None is Browse."""
        self._panel, index = panel, _ORDER.index(panel)
        self.screens.setCurrentIndex(len(_ORDER) if self.session.sampled and panel not in _SAMPLED else index)
        if panel is STATISTICS:
            self.remote_bar.widen_for_statistics()
        self.rail.buttons[index].defaultAction().setChecked(True)
        self._show_bars()
        self.setFocusProxy(self.screens.currentWidget() or self.browse)
        self.setFocus()

    def _on_sample(self) -> None:
        if self.screens.currentWidget() is self.fetch_first:
            self.show_screen(self._panel)

    def _on_browse(self) -> None:
        if self.screens.currentWidget() is self.browse:
            self.browse.show_page(False)
        self.show_screen(None)

    def _show_browse(self, record: bool) -> None:
        self.browse.show_page(record)
        self.show_screen(None)

    def _show_bars(self) -> None:
        panel = self._panel
        self.remote_bar.set_wanted(panel is STATISTICS or (panel is None and not self.browse.shows_record))
        self.header.setHidden(panel is COMPARE or (panel is None and self.browse.shows_record))
        self.header.show_controls(panel in _FILTERED, panel is None)
        self.browse.controls.setVisible(panel is None)
        self._tell_of_filter()

    def _go_to_filter(self) -> None:
        if not self.header.box.isVisible():
            self._show_browse(False)
        self.header.box.setFocus()

    def _export_selection(self) -> None:
        self.session.shared(Selection).wanted_for_export = True
        self.show_screen(EXPORT)

    def _compare_with(self, paths: list[str]) -> None:
        self.show_screen(COMPARE)
        if isinstance(lazy := self.screens.currentWidget(), LazyPanel):
            lazy.when_built(lambda screen: screen.compare_with(paths))

    def _tell_of_filter(self) -> None:
        error, notes = self._filtering.error, self._filtering.notes
        if (error or notes) and self._panel in _FILTERED and not self.header.isHidden():
            self.filter_banner.say(
                error or "\n".join(notes[:3]),
                Tone.ERROR if error else Tone.WARNING,
                details="\n".join(notes) if notes[3:] else "",
            )
        else:
            self.filter_banner.hide()

    def _count_findings(self) -> None:
        findings = self.session.shared(Insights).findings
        ink = Severity.ERROR if findings.count(Severity.ERROR) else Severity.WARNING
        self.rail.buttons[_ORDER.index(HEALTH)].set_badge(len(findings), ink)

    def catch_up(self) -> None:
        """With what another window has done meanwhile."""
        self._tagging.read()
        self._editing.read()

    def may_close(self) -> bool:
        """Asks, if tags or edits would be lost."""
        text = self.tr("Your latest tags or edits could not be stored, and will be lost. Go on all the same?")
        buttons = QMessageBox.StandardButton
        return all([self._tagging.finish(), self._editing.finish()]) or buttons.Yes == QMessageBox.question(
            self, self.window().windowTitle(), text, buttons.Yes | buttons.No, buttons.No
        )

    def _tell_of_tags(self, change: Change) -> None:
        """The records may be out of sight."""
        for tags, text in (
            (change.added, self.tr("{0} is given to {1}")),
            (change.removed, self.tr("{0} is taken from {1}")),
        ):
            if len(tags) == 1:
                numbers = tags[name := next(iter(tags))]
                whom = (
                    record_name(int(numbers[0])) if len(numbers) == 1 else self.tr("{0:,} records").format(len(numbers))
                )
                self.status.say(text.format(name, whom))

    def hideEvent(self, event: QHideEvent) -> None:
        self._place.save()

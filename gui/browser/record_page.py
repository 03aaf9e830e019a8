"""The open record, with its neighbours, its findings and its tags."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from PySide6.QtCore import QT_TRANSLATE_NOOP, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from ...core.audit.suspicion import Suspicion
from ...core.errors import StudioError
from ...core.pose.objects import objects_of
from ...core.review.tags import LEFT_OUT
from ...core.schema.schema import Content
from ...core.storage.files import format_bytes
from ..editing.editing import Editing
from ..editing.record_tools import RecordTools
from ..editing.review import Review
from ..insights.numbering import place_in_file, record_name
from ..insights.state import Insights
from ..look.icons import swatch
from ..overlays.overlay import Choice, Suspect
from ..panels import LazyPanel, Panel
from ..preferences.settings import recall, remember
from ..session import Session
from ..tags.menu import TagMenu
from ..tags.tagging import Tagging
from ..views.overlay_menu import OverlayMenu
from ..views.record_pane import RecordPane
from ..widgets.basics import ShrinkingLabel, action, column, described, literal_title, tool_button, with_title
from ..widgets.flow import Flow
from .finding_cards import FindingCards
from .strip import Strip

_MEANING = Panel(QT_TRANSLATE_NOOP("Panel", "Meaning"), "meaning.panel", "MeaningPanel")
_PANEL_WIDTH = 340


def _panel_width() -> int:
    """Release 0.1.0 kept it as the last of four widths."""
    earlier: list[object] = recall("browse sizes/0", [])
    return recall("record panel width", earlier[3] if earlier[3:] and isinstance(earlier[3], int) else _PANEL_WIDTH)


class RecordPage(QWidget):
    def __init__(self, session: Session, overlays: OverlayMenu, tag_menu: TagMenu) -> None:
        super().__init__()
        self._session, self._tagging, self._tag_menu = session, session.shared(Tagging), tag_menu
        self._outdated, self._sized = True, False
        self._on_show: tuple[int, int | None] | None = None
        self._suspicion: Suspicion | None = None
        self.pane, self.strip, self.findings = RecordPane(overlays), Strip(session), FindingCards(session)
        self.back = action(self, "", self.tr("Back to all records"), partial(session.revealed.emit, False), "Esc")
        self.facts, self.tags = ShrinkingLabel(muted=True), Flow()
        self.tag_buttons: dict[str, QToolButton] = {}
        self.findings.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._meaning = LazyPanel(_MEANING, session)
        self.pane.side.addTab(self._meaning, self._meaning.title)
        self.back_button = tool_button(self.back, "arrow-left", titled=True, flat=False)
        self.pane.heading.insertWidget(0, self.back_button)
        self.pane.titles.insertWidget(2, self.facts)
        self.tools = RecordTools(self, session, self.pane)
        self.edit_button = tool_button(self.tools.toggle, "pencil", titled=True, flat=False)
        self.pane.top.addWidget(self.edit_button)
        self.pane.centre.insertWidget(0, self.tools)
        self.pane.centre.addWidget(self.strip)
        review = session.shared(Review)
        action(self, "", self.tr("Make the suggested fix, and go on"), partial(review.answer, False), "A")
        action(self, "", self.tr("Mark the pose as right, and go on"), partial(review.answer, True), "N")
        self.pane.panel.insertWidget(0, self.findings)
        self.pane.side.currentChanged.connect(self._show_findings)
        self.pane.panel.addWidget(self.tags)
        self.pane.splitter.splitterMoved.connect(self._remember_width)
        column(self, self.pane)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.strip.set_look(overlays.look())
        overlays.changed.connect(self.strip.set_look)
        session.content_shown.connect(self._show_content)
        session.shared(Insights).health_changed.connect(self._show_findings)
        for signal in (session.current_changed, session.items_changed, session.grown):
            signal.connect(self._show_place)
        for signal in (self._tagging.changed, self._tagging.names_changed, session.current_changed):
            signal.connect(self._show_tags)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._sized:
            self._sized, width = True, max(_panel_width(), 1)
            self.pane.splitter.setSizes([max(self.width() - width - self.pane.splitter.handleWidth(), 1), width])
        self._show_place()
        self._show_tags()
        if self._outdated:
            self._show_content()
        self._show_findings()

    def _remember_width(self) -> None:
        remember("record panel width", self.pane.aside.width())

    def _show_content(self) -> None:
        session, shown = self._session, self._session.shown
        self._outdated = not self.isVisible()
        if self._outdated:
            return
        keys = self._list_findings()
        if shown is None or (shown.number != session.current and self.pane.content is None):
            self.pane.show_message(self.tr("No record matches." if session.current is None else "Reading…"))
        elif shown.content is None:
            cause = shown.error.cause if isinstance(shown.error, StudioError) else ""
            self.pane.show_message(self.tr("Record {0:,} cannot be read.\n\n{1}").format(shown.number, cause))
        else:
            tile, self._on_show = self._on_show, (shown.number, session.place)
            kept = self._kept_choice(shown.content) if tile == self._on_show else None
            self.pane.show_content(shown.content, keys, *kept or (session.place, None))
            self._show_suspect(anew=True, may_choose=kept is None)
            if session.highlighted_key:
                self.pane.features.choose(session.highlighted_key)

    def _kept_choice(self, content: Content) -> tuple[int, int | None] | None:
        """After an edit, the object and the joint that were chosen stay so, unless an object has gone."""
        choice, before = self.pane.choice, objects_of(self.pane.content.sample) if self.pane.content else []
        if choice is None or len(before) != len(objects_of(content.sample)):
            return None
        places = (place for place, each in enumerate(before) if Choice(each, choice.joint).is_same(choice))
        return next(((place, choice.joint) for place in places), None)

    def _show_suspect(self, anew: bool = False, may_choose: bool = True) -> None:
        content, suspicion = self.pane.content, self.findings.suspicion
        if suspicion == self._suspicion and not anew:
            return
        self._suspicion = suspicion
        if content is None or suspicion is None:
            self.pane.suspect(None)
            return
        origin, fixed = suspicion.fix.pose, None
        with suppress(StudioError):
            after = self._session.shared(Editing).outcome_of(suspicion.fix)
            fixed = next((each for each in after.sample.poses if each.origin == origin), None) if after else None
        self.pane.suspect(Suspect(origin, suspicion.joints, fixed))
        objects = objects_of(content.sample)
        for place, each in enumerate(objects if may_choose and len(objects) > 1 else ()):
            if each.pose is not None and each.pose.origin == origin:
                self.pane.start_with(place)

    def _show_findings(self) -> None:
        if self.isVisible():
            self.pane.point_out(self._list_findings())
            self._show_suspect()

    def _list_findings(self) -> set[str]:
        """Gives the keys of the guilty features."""
        shown = self._session.shown
        found = self.findings.show_record(shown.number if shown else None)
        # Meaning needs the whole panel.
        self.findings.setVisible(bool(self.findings.cards) and self.pane.side.currentWidget() is not self._meaning)
        return {self._session.highlighted_key, *(each.key for each in found)}

    def _show_place(self) -> None:
        session, number = self._session, self._session.current
        if number is None or not self.isVisible():
            self.facts.setText("")
            return
        among = self.tr("outside the filter")
        if session.position is not None:
            among = self.tr("{0:,} of {1:,} shown").format(session.position + 1, len(session.items))
        shard, local = session.dataset.locate(number)
        unfiltered = session.filter is None and session.split is None and session.places is None
        facts = record_name(number), place_in_file(session.dataset, number), "" if unfiltered else among
        self.facts.setText("  ·  ".join(filter(None, (*facts, format_bytes(shard.size_of(local))))))

    def _show_tags(self) -> None:
        tagging, number = self._tagging, self._session.current
        if not self.isVisible():
            return
        given = [] if number is None else tagging.tags.of(number)
        names = list(dict.fromkeys(filter(None, [*tagging.keyed, LEFT_OUT, *given])))
        titles = {name: literal_title(f"{tagging.key_of(name)} {name}") for name in names}
        if titles != {name: each.text() for name, each in self.tag_buttons.items()}:
            self.tag_buttons = {name: self._tag_button(name, title) for name, title in titles.items()}
            self.tags.set_items(list(self.tag_buttons.values()))
        for name, each in self.tag_buttons.items():
            each.setChecked(name in given)
            each.setEnabled(number is not None)

    def _tag_button(self, name: str, title: str) -> QToolButton:
        made = QToolButton(autoRaise=True)
        made.setText(title)
        made.setCheckable(True)
        made.setIcon(swatch(self._tagging.colour_of(name)))
        with_title(made)
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        made.clicked.connect(lambda: self._tag_menu.toggle(name))
        return described(made, self.tr("Tag {0}").format(name), self.tr("Give this record the tag, or take it away"))

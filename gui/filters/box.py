"""The one box that filters, with a chip for each condition."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QGuiApplication, QMouseEvent
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from ..insights.filter import TYPED, Facet, Filter, Rule
from ..insights.filtering import Filtering
from ..insights.state import Insights
from ..look.icons import with_icon
from ..look.tokens import GAP, TIGHT
from ..session import Session
from ..widgets.basics import MenuButton, ShrinkingLabel, action, described, plain_tip, row, surface
from ..widgets.flow import Flow
from .condition_edit import ConditionEdit
from .counts import FacetCounts
from .wording import choice_title, value_title

_CHIP_WIDTH = 260
_LEAST_TEXT_WIDTH = 110


class Chip(QWidget):
    def __init__(self, title: str, tip: str, remove: Callable[[], object], edit: Callable[[], object] | None) -> None:
        super().__init__()
        self.remove, self._edit = remove, edit
        self.title = ShrinkingLabel()
        self.title.setText(title)
        self.title.setToolTip(plain_tip(tip[:2000]))
        self.title.setMaximumWidth(_CHIP_WIDTH)
        self.cross = described(QToolButton(autoRaise=True), self.tr("Remove"), self.tr("Remove this condition"))
        with_icon(self.cross, "x", "muted").clicked.connect(lambda: remove())
        self.cross.setIconSize(QSize(12, 12))
        self.cross.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        surface(self, "chip").setLayout(layout := row(self.title, self.cross, spacing=2))
        layout.setContentsMargins(6, 2, 2, 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._edit is not None:
            self._edit()


class FilterBox(QWidget):
    left = Signal()
    """The user is done with it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._filtering, self._insights = session.shared(Filtering), session.shared(Insights)
        self._counts = session.shared(FacetCounts)
        self.chips: list[Chip] = []
        self.shows_split = True
        self._replacing = ""
        """The source of the rule whose text is being edited."""
        tip = self.tr("A class, a tag, a feature's name, a value, a comparison such as width > 500, or SQL")
        self.edit = described(ConditionEdit(self._names), self.tr("Filter"), tip)
        self.edit.setMinimumHeight(self.fontMetrics().height() + 7)
        self.edit.submitted.connect(self._submit)
        self.edit.erased.connect(self._remove_last)
        self.edit.escaped.connect(self._give_up)
        self.edit.installEventFilter(self)
        self._flow, menu = Flow(self.edit, _LEAST_TEXT_WIDTH), QMenu(self)
        menu.setToolTipsVisible(True)
        self.copy = action(menu, self.tr("Copy as SQL"), self.tr("Copy the whole filter, for --where"), self._copy)
        self.clear = action(menu, self.tr("Show all"), self.tr("Take the filter away"), self._filtering.clear)
        action(menu, self.tr("List the columns\tCtrl+Space"), self.tr("The names that a condition can use"), self._list)
        self.menu_button = MenuButton(menu, "search", self.tr("Filter menu"), self.tr("Copy or clear the filter"))
        self.menu_button.setAutoRaise(True)
        self.menu_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        surface(self, "field").setLayout(layout := row(self.menu_button, self._flow, spacing=TIGHT))
        layout.setContentsMargins(3, 3, GAP, 3)
        layout.setStretchFactor(self._flow, 1)
        self.setFocusProxy(self.edit)
        self.setMinimumWidth(200)
        self._filtering.changed.connect(self.show_chips)
        self._filtering.accepted.connect(self._on_accepted)
        self.show_chips()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.setProperty("active", event.type() == QEvent.Type.FocusIn)
            self.style().polish(self)
            self.update()
        if event.type() == QEvent.Type.FocusOut and not self.edit.text():
            self._replacing = ""
        return False

    def show_chips(self) -> None:
        filtering, self.chips = self._filtering, []
        for facet in Facet:
            if (values := filtering.chosen(facet)) and (self.shows_split or facet is not Facet.SPLITS):
                title = choice_title(facet, values)
                self.chips.append(Chip(title, title, partial(filtering.choose, facet), None))
        for source, rule in filtering.filter.rules.items():
            edit = partial(self._edit_rule, source, rule) if rule.condition else None
            self.chips.append(
                Chip(rule.label, rule.condition or rule.label, partial(filtering.set_rule, source, None), edit)
            )
        self._flow.set_items(self.chips)
        self.edit.setPlaceholderText(self.tr("Add a filter" if self.chips else "Filter by name, value or SQL"))
        self.copy.setEnabled(filtering.narrows and all(rule.condition for rule in filtering.filter.rules.values()))
        self.clear.setEnabled(filtering.narrows)

    def _names(self) -> list[str]:
        if (catalog := self._insights.catalog) is None:
            return []
        from ...core.catalog.sql import typed

        facets = Facet.CLASSES, Facet.OBJECT_CLASSES, Facet.TAGS
        values = (value for facet in facets for value in self._counts.counts[facet].values if value)
        return list(dict.fromkeys([*values, *map(typed, catalog.plain_names())]))

    def _list(self) -> None:
        self.edit.setFocus()
        self.edit.suggest(asked=True)

    def _edit_rule(self, source: str, rule: Rule) -> None:
        self._replacing = source
        self.edit.setText(source.removeprefix(TYPED) if source.startswith(TYPED) else rule.condition)
        self.edit.setFocus()

    def _submit(self) -> None:
        text, filtering, catalog = self.edit.text().strip(), self._filtering, self._insights.catalog
        negated = re.match(r"(?i)not\s+", text)
        known = self._value_named(text)
        unwanted = self._value_named(text[negated.end() :]) if negated and catalog and not known else None
        if text and not (known or unwanted):
            filtering.try_text(text, self._replacing)
            return
        if self._replacing:
            filtering.set_rule(self._replacing, None)
        if known:
            facet, value = known
            filtering.choose(facet, *(each for each in filtering.chosen(facet) if each != value), value)
        elif unwanted and catalog:
            condition = Filter().choosing(unwanted[0], unwanted[1:]).condition(catalog)
            filtering.set_rule(TYPED + text, Rule(text, f"NOT coalesce({condition}, false)"))
        self._on_accepted()

    def _value_named(self, text: str) -> tuple[Facet, str] | None:
        """By itself, or after its facet as in `class = dog` and `tag: relabel`. The same case comes first."""
        wanted, catalog = [(facet, text) for facet in Facet], self._insights.catalog
        if catalog is not None and (parts := re.fullmatch(r"""(.+?)\s*[=:]\s*(['"]?)(.+)\2""", text)):
            from ...core.catalog.typed_filter import column_meant

            column = column_meant(catalog, parts[1])
            wanted += [(facet, parts[3]) for facet in Facet if column == catalog.derived(facet)]
        found = [
            (value != name, facet, value)
            for facet, name in wanted
            for value in self._counts.counts[facet].values
            if name and name.casefold() in (value.casefold(), value_title(facet, value).casefold())
        ]
        return min(found, key=lambda each: each[0])[1:] if found else None

    def _on_accepted(self) -> None:
        self._replacing = ""
        self.edit.clear()
        if self.window().focusWidget() is self.edit:
            self.left.emit()

    def _give_up(self) -> None:
        self._filtering.drop_text()
        self._on_accepted()

    def _remove_last(self) -> None:
        if self.chips:
            self.chips[-1].remove()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._filtering.as_sql())

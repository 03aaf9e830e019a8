"""A source's columns with their first cells, and a choice of role above each."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QTableWidget, QTableWidgetItem, QWidget

from ...core.convert.recipe import make_recipe
from ...core.formats.common.columns import Columns
from ...core.formats.registry import SOURCES
from ...core.run.jobs import Job
from ..runtime.task import Failure, Task, pause
from ..widgets.banner import Banner
from ..widgets.basics import column, described, plain_tip

_MOST_COLUMNS = 100
_TYPING_PAUSE_MS = 200
_WIDTHS = range(120, 280)


class ColumnRoles(QWidget):
    chosen = Signal(str, str)
    """A column, as the option `columns` names it, and its role."""
    idle_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._asked: tuple[str, Path, Mapping[str, object]] | None = None
        self._task = Task(self)
        self._task.succeeded.connect(self._show)
        self._task.failed.connect(self._show_failure)
        self._pause = pause(self, _TYPING_PAUSE_MS, self._read)
        self.choices: list[QComboBox] = []
        self.idle: set[str] = set()
        """The options that do nothing for these columns."""
        self.banner = Banner(closable=False)
        self.table = described(QTableWidget(), self.tr("Columns"), self.tr("What each column is taken to be"))
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.table.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.table.setTabKeyNavigation(False)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Its lists of roles take the focus.
        self.table.setWordWrap(False)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        column(self, self.banner, self.table)
        self.hide()

    def follow(self, kind: str, source: Path, values: Mapping[str, object]) -> None:
        """Read the columns again if these options call for it."""
        if (kind, source, values) == self._asked:
            return
        if not self._asked or self._asked[:2] != (kind, source):
            self.idle = set()
            self.hide()
        self._asked = kind, source, values
        self._task.abandon()
        self._pause.start()

    def _read(self) -> None:
        if self._asked and (read := SOURCES[self._asked[0]].columns):
            kind, source, values = self._asked

            def work(job: Job) -> Columns:
                return read(source, make_recipe(kind, source, values).options, job)

            self._task.start(work)

    def _show(self, found: Columns) -> None:
        columns, table = found.columns[:_MOST_COLUMNS], self.table
        self.banner.hide()
        if len(found.columns) > len(columns):
            text = self.tr("The first {0} of {1:,} columns. Give any other its role under Advanced.")
            self.banner.say(text.format(len(columns), len(found.columns)))
        rows = max(len(each.examples) for each in columns)
        if [each.name for each in columns] != [choice.property("column") for choice in self.choices]:
            table.setColumnCount(0)
            table.setColumnCount(len(columns))
            table.setRowCount(1)
            table.setHorizontalHeaderLabels([each.name for each in columns])
            self.choices = [self._choice(place, each.name, found) for place, each in enumerate(columns)]
        table.setRowCount(rows + 1)
        for place, each in enumerate(columns):
            self.choices[place].setCurrentText(each.role)
            for row, text in enumerate([*each.examples, *[""] * rows][:rows], 1):
                table.setItem(row, place, cell := QTableWidgetItem(text[:200]))
                cell.setToolTip(plain_tip(text[:2000]))
            table.resizeColumnToContents(place)
            table.setColumnWidth(place, min(max(table.columnWidth(place), _WIDTHS.start), _WIDTHS.stop))
        table.setRowHeight(0, self.choices[0].sizeHint().height() + 2)
        chrome = table.horizontalHeader().sizeHint().height() + table.horizontalScrollBar().sizeHint().height()
        table.setFixedHeight(table.verticalHeader().length() + chrome + 2 * table.frameWidth())
        table.show()
        self.show()
        self.idle = {option.name for option in found.idle}
        self.idle_changed.emit()

    def _choice(self, place: int, name: str, found: Columns) -> QComboBox:
        choice = described(QComboBox(), self.tr("Role of {0}").format(name), self.tr("What this column is"))
        choice.addItems(list(found.roles))
        choice.setMaxVisibleItems(len(found.roles))
        choice.setProperty("column", name)
        spelled = f"#{place + 1}" if re.search("[,;，=]", name) else name
        choice.textActivated.connect(partial(self.chosen.emit, spelled))
        self.table.setCellWidget(0, place, choice)
        return choice

    def _show_failure(self, failure: Failure) -> None:
        self.banner.show_failure(failure)
        self.table.hide()
        self.show()

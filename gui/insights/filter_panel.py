"""The sidebar: filter by point and click or in SQL, and sort."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFrame,
    QLineEdit,
    QListView,
    QScrollArea,
    QWidget,
)

from ...core.audit.findings import CODES, WITHOUT_ROWS
from ...core.catalog.charts import Chart, class_chart
from ...core.catalog.conditions import OPERATORS, comparison
from ...core.catalog.query import tidied
from ...core.catalog.sql import typed
from ...core.errors import StudioError
from ...core.run.jobs import Job
from ...core.storage.files import natural_key
from ..runtime.task import Task
from ..session import Session
from ..widgets.banner import Banner, Tone
from ..widgets.basics import ShrinkingLabel, action, button, column, described, label, row, tool_button
from .class_list import ClassList
from .filtering import CLASSES, FINDING, MARKS, TYPED, Filtering, Rule
from .sql_edit import SqlEdit
from .state import Insights

_MAX_CLASSES = 1000


def _combo(name: str, tip: str) -> QComboBox:
    box = described(QComboBox(), name, tip)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(6)
    return box


class FilterPanel(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._insights, self._filtering = session, session.shared(Insights), session.shared(Filtering)
        self._class_rule: Rule | None = None
        self._rules_shown: dict[str, Rule] = {}
        self._status = label(wrap=True, muted=True)
        self.rules = QWidget()
        self._rule_rows = column(self.rules, spacing=0)
        self.classes = described(QListView(), self.tr("Classes"), self.tr("Tick the classes to show"))
        self.classes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.classes.setUniformItemSizes(True)
        self._class_list = ClassList(self)
        self._class_list.toggled.connect(self._on_classes)
        self.classes.setModel(self._class_list)
        self._class_heading = label(self.tr("Classes"), muted=True)
        self._build_choices()
        self.sql = described(
            SqlEdit(), self.tr("Condition in SQL"), self.tr("Enter applies it. Ctrl+Space lists the columns.")
        )
        self.sql.setPlaceholderText('label = 3 AND "image/width" > 500')
        self.sql.submitted.connect(self._on_typed)
        self.error = Banner(closable=False)
        self.unseen = Banner(closable=False)
        self.copy = button(self.tr("Copy as SQL"), self.tr("Copy the whole filter, for --where"), self._copy)
        body, add = QWidget(), button(self.tr("Add"), self.tr("Add this rule to the filter"), self._add)
        self.add = add
        layout = column(body, self._status, self._class_heading, self.classes, self.finding, self.marks)
        sections: list[tuple[str, tuple[QWidget, ...]]] = [
            (self.tr("Rule"), (self.column, self._in_row(self.operator, self.value, add))),
            (self.tr("SQL"), (self.sql, self.error)),
            (self.tr("Sort by"), (self._in_row(self.sort, self.descending),)),
            ("", (self.rules, self.unseen, self.copy)),
        ]
        for heading, widgets in sections:
            layout.addSpacing(6)
            for widget in (label(heading, muted=True), *widgets) if heading else widgets:
                layout.addWidget(widget)
        layout.addStretch(1)
        self.setWidget(body)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(240)
        self._counting = Task(self)
        self._counting.succeeded.connect(self._show_classes)
        self._insights.catalog_changed.connect(self._on_catalog)
        self._insights.progressed.connect(self._show_status)
        self._filtering.changed.connect(self._show_rules)
        self._filtering.changed.connect(self._show_unseen)
        self._filtering.noted.connect(self._show_unseen)
        self._show_unseen()
        self._insights.want_catalog()
        self._show_classes(None)
        self._on_catalog()

    @staticmethod
    def _in_row(*widgets: QWidget) -> QWidget:
        holder = QWidget()
        holder.setLayout(row(*widgets, spacing=4))
        return holder

    def _build_choices(self) -> None:
        self.finding = _combo(self.tr("Finding"), self.tr("Show records by what the health check finds"))
        self.finding.addItem(self.tr("With or without findings"), "")
        self.finding.addItem(self.tr("With any finding"), '"#finding" IS NOT NULL')
        self.finding.addItem(self.tr("With no finding"), '"#finding" IS NULL')
        for rule in (Rule.of_finding(code) for code in CODES if code not in WITHOUT_ROWS):
            self.finding.addItem(rule.label, rule.condition)
        self.finding.activated.connect(self._on_finding)
        self.marks = _combo(self.tr("Marks"), self.tr("Show or leave out the records that you marked by hand"))
        self.marks.addItem(self.tr("Marked or not"), "")
        self.marks.addItem(self.tr("Only marked records"), '"#marked"')
        self.marks.addItem(self.tr("Without marked records"), 'NOT "#marked"')
        self.marks.activated.connect(self._on_marks)
        self.column = _combo(self.tr("Column"), self.tr("A feature, or something worked out from the record"))
        self.operator = described(
            QComboBox(), self.tr("Comparison"), self.tr("In a list, one value that fits is enough")
        )
        words = {"contains": self.tr("contains"), "missing": self.tr("is missing")}
        for name in OPERATORS:
            self.operator.addItem(words.get(name, name), name)
        self.value = described(QLineEdit(), self.tr("Value"), self.tr("A number or text, without quotes"))
        self.value.setPlaceholderText(self.tr("value"))
        self.value.returnPressed.connect(self._add)
        self.sort = _combo(self.tr("Sort by"), self.tr("The order in which records are shown"))
        self.sort.activated.connect(self._on_order)
        self.descending = described(QCheckBox(self.tr("Reverse")), self.tr("Reverse"), self.tr("The largest first"))
        self.descending.clicked.connect(self._on_order)

    def _on_catalog(self) -> None:
        catalog = self._insights.catalog
        names, chosen = catalog.plain_names() if catalog else [], self.column.currentText()
        for box, first in ((self.column, []), (self.sort, [self.tr("File order")])):
            box.clear()
            box.addItems([*first, *names])
            box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 30)
        self.column.setCurrentText(chosen)
        self.add.setEnabled(bool(names))
        self.sql.set_names([typed(name) for name in names])
        self._show_status()
        self._show_rules()
        if catalog is not None and catalog.has("classes"):

            def count(job: Job) -> Chart:
                with catalog.connect(job) as database:
                    chart = class_chart(catalog, database, _MAX_CLASSES)
                return replace(chart, bars=tuple(sorted(chart.bars, key=lambda bar: natural_key(bar.label))))

            self._counting.start(count)
        elif catalog is not None:
            self._counting.abandon()
            self._show_classes(None)

    def _show_status(self) -> None:
        insights, text = self._insights, ""
        if insights.failure:
            text = insights.failure.message
        elif insights.stopped:
            text = self.tr("The scan was stopped, so filters see only a part. Go on under Statistics or Health.")
        elif (progress := insights.progress) is not None:
            doing = self.tr("Checking… {0}%") if insights.scanned else self.tr("Scanning… {0}%")
            text = doing.format(100 * progress.done // progress.total if progress.total else 0)
        self._status.setText(text)
        self._status.setVisible(bool(text))

    def _show_classes(self, chart: Chart | None) -> None:
        self._class_list.show_bars(chart.bars if chart else ())
        count = self._class_list.rowCount()
        self.classes.setFixedHeight(self.classes.sizeHintForRow(0) * min(count, 8) + 6 if count else 0)
        partial_list = self.tr("The {0:,} largest classes").format(count)
        self._class_heading.setText(partial_list if chart and chart.left_out else self.tr("Classes"))
        for widget in (self.classes, self._class_heading):
            widget.setVisible(count > 0)

    def _on_classes(self) -> None:
        ticked = self._class_list.ticked
        name = self.tr("class: {0}").format(", ".join(each.label for each in ticked))
        self._class_rule = Rule(name, " OR ".join(each.condition for each in ticked)) if ticked else None
        self._filtering.set_rule(CLASSES, self._class_rule)

    def _on_finding(self) -> None:
        self._choose(FINDING, self.finding)

    def _on_marks(self) -> None:
        self._choose(MARKS, self.marks)

    def _choose(self, source: str, box: QComboBox) -> None:
        self._filtering.set_rule(source, Rule(box.currentText(), box.currentData()) if box.currentData() else None)

    def _add(self) -> None:
        if (catalog := self._insights.catalog) is None:
            return
        name, operator, value = self.column.currentText(), self.operator.currentData(), self.value.text()
        try:
            condition = comparison(catalog, name, operator, value)
        except StudioError as error:
            self.error.say(str(error), Tone.ERROR)
            return
        text = f"{name} {self.operator.currentText()} {value * (operator != 'missing')}".strip()
        self._filtering.set_rule(condition, Rule(text, condition))

    def _on_typed(self) -> None:
        text = tidied(self.sql.toPlainText())
        self._filtering.set_rule(TYPED, Rule(text, text) if text else None)

    def _on_order(self) -> None:
        name, reverse = self.sort.currentText() if self.sort.currentIndex() > 0 else "", self.descending.isChecked()
        catalog = self._insights.catalog
        self._filtering.set_order(name or (catalog.derived("record") if catalog and reverse else ""), reverse)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._filtering.condition)

    def _show_unseen(self) -> None:
        if self._filtering.notes:
            self.unseen.say("\n".join(self._filtering.notes), Tone.WARNING)
        else:
            self.unseen.hide()

    def _show_rules(self) -> None:
        filtering, rules = self._filtering, self._filtering.rules
        for source, box in ((FINDING, self.finding), (MARKS, self.marks)):
            box.setCurrentIndex(max(box.findData(rules[source].condition), 0) if source in rules else 0)
        self.sort.setCurrentIndex(max(self.sort.findText(filtering.sort), 0))
        self.descending.setChecked(filtering.descending and bool(filtering.sort))
        if rules.get(CLASSES) != self._class_rule:
            self._class_list.tick_only(rules[CLASSES].condition if CLASSES in rules else "")
            self._class_rule = rules.get(CLASSES)
        if TYPED in self._rules_shown and TYPED not in rules and not filtering.error:
            self.sql.clear()
        if filtering.error:
            self.error.say(filtering.error, Tone.ERROR)
        else:
            self.error.hide()
        self.copy.setVisible(bool(rules))
        if rules != self._rules_shown:
            self._list_rules(dict(rules))

    def _list_rules(self, rules: dict[str, Rule]) -> None:
        self._rules_shown = rules
        while (item := self._rule_rows.takeAt(0)) is not None:
            if (old := item.widget()) is not None:
                old.hide()
                old.deleteLater()
        for source, rule in rules.items():
            text, line = ShrinkingLabel(), QWidget()
            text.setText(rule.label)
            remove = action(line, "×", self.tr("Remove this rule"), partial(self._filtering.set_rule, source, None))
            line.setLayout(row(tool_button(remove), text, None, spacing=2))
            self._rule_rows.addWidget(line)

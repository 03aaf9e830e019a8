"""The Statistics screen: charts of the whole dataset, and a table of its features. Both follow the filter."""

from __future__ import annotations

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QSplitter,
    QStackedWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from ...core.catalog.catalog import Catalog
from ...core.catalog.charts import Chart, feature_charts, length_chart, overview_charts, part_charts
from ...core.catalog.statistics import FeatureStatistics, Statistics, number_text, statistics_of
from ...core.records.example import Kind
from ...core.run.jobs import Job
from ...core.sample import Array
from ...core.storage.files import format_bytes
from ..look.tokens import GAP, MARGIN
from ..runtime.task import Failure, Task
from ..session import Session, as_array
from ..widgets.banner import Banner
from ..widgets.basics import ShrinkingLabel, column, described, plain_tip, row, segments
from .chart_board import ChartBoard
from .filter import Facet, Rule
from .filtering import Filtering
from .state import Insights

_OVERVIEW, _FEATURES = range(2)
_KEY = Qt.ItemDataRole.UserRole


@dataclass(frozen=True)
class _Counted:
    catalog: Catalog
    chosen: Array | None
    statistics: Statistics
    charts: list[Chart]


class StatisticsTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._insights = session, session.shared(Insights)
        self._counted: _Counted | None = None
        self._outdated = True
        self.modes = segments(self.tr("Statistics"), self.tr("Of the dataset, or by feature"))
        self.modes.addTab(self.tr("Overview"))
        self.modes.addTab(self.tr("Features"))
        self.summary, self.banner = ShrinkingLabel(muted=True), Banner()
        self.overview, self.detail = ChartBoard(self.tr("Overview"), 2), ChartBoard(self.tr("The feature's charts"), 1)
        self.table = described(QTreeWidget(), self.tr("Features"), self.tr("Choose a feature to see its charts"))
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setAlternatingRowColors(True)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        counts = self.tr("Feature"), self.tr("Type"), self.tr("Present"), self.tr("Length")
        self.table.setHeaderLabels([*counts, self.tr("Range"), self.tr("Mean"), self.tr("Bytes")])
        self.table.currentItemChanged.connect(self._chart_feature)
        features, pages = QSplitter(), QStackedWidget()
        features.addWidget(self.table)
        features.addWidget(self.detail)
        features.setChildrenCollapsible(False)
        features.setHandleWidth(MARGIN)
        features.setSizes([800, 440])
        pages.addWidget(self.overview)
        pages.addWidget(features)
        self.modes.currentChanged.connect(pages.setCurrentIndex)
        layout = column(
            self, row(self.modes, self.summary, None, spacing=MARGIN), self.banner, pages, margin=MARGIN, spacing=GAP
        )
        layout.setStretchFactor(pages, 1)
        self._counting, self._charting = Task(self), Task(self)
        self._counting.succeeded.connect(self._show)
        self._charting.succeeded.connect(self._show_feature)
        for task in (self._counting, self._charting):
            task.failed.connect(self._on_failure)
        for board in (self.overview, self.detail):
            board.chosen.connect(self._filter_by)
        self._insights.catalog_changed.connect(self._count)
        session.rows_changed.connect(self._count)
        self._insights.want_catalog()

    def showEvent(self, event: QShowEvent) -> None:
        if self._outdated:
            self._count()

    def _count(self) -> None:
        catalog, session, rows = self._insights.catalog, self._session, self._session.rows
        self._outdated = catalog is None or not self.isVisible()
        if catalog is None or self._outdated:
            return
        chosen = None
        if session.filter is not None or session.split is not None:
            chosen = as_array(rows)

        def count(job: Job) -> _Counted:
            with catalog.connect(job, chosen) as database:
                return _Counted(catalog, chosen, statistics_of(catalog, database), overview_charts(catalog, database))

        self._show_summary(counting=True)
        # Counts of a scan that is still growing are let finish, or none might ever be shown.
        (self._counting.start if catalog.complete else self._counting.start_next)(count)

    def _show(self, counted: _Counted) -> None:
        found, is_first = counted.statistics, self._counted is None
        self._counted = counted
        self._show_summary(self._counting.running)
        self.banner.hide()
        self.overview.show_charts(counted.charts)
        current = self.table.currentItem()
        key = current.data(0, _KEY) if current else None
        items = {each.key: self._item(each, found.records) for each in found.features.values()}
        self.table.clear()
        self.table.addTopLevelItems(list(items.values()))
        for index in range(self.table.columnCount()):
            self.table.resizeColumnToContents(index)
            self.table.setColumnWidth(index, min(self.table.columnWidth(index) + 6, 220))
        if items:
            self.table.setCurrentItem(items.get(key or "") or next(iter(items.values())))
        if is_first and items and len(counted.charts) < 2:
            self.modes.setCurrentIndex(_FEATURES)

    def _show_summary(self, counting: bool) -> None:
        """While `counting`, the figures are those of an earlier scan or filter."""
        facts = [self.tr("Counting…")] * counting
        if (counted := self._counted) is not None:
            found = counted.statistics
            records = self.tr("1 record") if found.records == 1 else self.tr("{0:,} records").format(found.records)
            if self._session.sampled:
                records = self.tr("A sample of {0}").format(records)
            facts.append(records if counted.catalog.complete else self.tr("{0} so far").format(records))
            if len(found.splits) > 1:
                facts += [f"{name or self.tr('no split')} {count:,}" for name, count in found.splits.items()]
            facts.append(self.tr("Click a bar to see its records") if found.records else self.tr("Nothing to count"))
            if counted.catalog.crowded:
                facts.append(self.tr("The rarest features are left out"))
        self.summary.setText("  ·  ".join(facts))

    def _item(self, each: FeatureStatistics, total: int) -> QTreeWidgetItem:
        mean = "" if each.mean is None else (format_bytes if each.kind is Kind.BYTES else number_text)(each.mean)
        types = {name: count for name, count in each.types.items() if name != Kind.NONE}
        present = self.tr("all") if sum(types.values()) == total > 0 else f"{sum(types.values()):,}"
        kinds = ", ".join(f"{name} ({count:,})" if len(types) > 1 else name for name, count in types.items())
        spread = each.range_text()
        if each.non_finite:
            spread = self.tr("{0}, and {1:,} not finite").format(spread, each.non_finite)
        cells = [each.key, kinds or str(Kind.NONE), present, each.length_text(), spread, mean, f"{each.share:.1%}"]
        item = QTreeWidgetItem(cells)
        item.setData(0, _KEY, each.key)
        for index, text in enumerate([*cells[:-1], format_bytes(each.bytes)]):
            item.setToolTip(index, plain_tip(text) if text else "")
        return item

    def _chart_feature(self, item: QTreeWidgetItem | None) -> None:
        if item is None or (counted := self._counted) is None:
            return
        catalog, found = counted.catalog, counted.statistics.features[item.data(0, _KEY)]

        def chart(job: Job) -> tuple[list[Chart], str]:
            with catalog.connect(job, counted.chosen) as database:
                varies = found.min_length != found.max_length
                lengths = [length_chart(catalog, database, found.key)] if varies else []
                own = part_charts(catalog, database, found) or [feature_charts(catalog, database, [found])[found.key]]
                return [*own, *lengths], found.key

        if found.key != self.detail.key:
            self.detail.show_charts([], found.key)
        self._charting.start(chart)

    def _show_feature(self, made: tuple[list[Chart], str]) -> None:
        self.detail.show_charts(*made)

    def _filter_by(self, source: str, rule: Rule) -> None:
        filtering = self._session.shared(Filtering)
        if source == Facet.CLASSES:
            filtering.choose(Facet.CLASSES, rule.label)
        else:
            filtering.set_rule(source, rule)
        self._session.revealed.emit(False)

    def _on_failure(self, failure: Failure) -> None:
        self._show_summary(self._counting.running)
        if not self._insights.recover_from(failure):
            self.banner.show_failure(failure)

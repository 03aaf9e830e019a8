"""The Health screen: findings by kind, each leading to its record."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QT_TRANSLATE_NOOP, QModelIndex, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QIcon
from PySide6.QtWidgets import QHeaderView, QSplitter, QTableView, QTreeWidget, QTreeWidgetItem, QWidget

from ...core.audit.findings import WITHOUT_ROWS, Code, Severity
from ...core.audit.report import save_report
from ...core.run.jobs import Job
from ..look.icons import icon
from ..look.tokens import GAP, MARGIN
from ..panels import LazyPanel, Panel
from ..preferences.language import translated
from ..runtime.task import Task
from ..session import Session
from ..widgets.banner import Banner, Tone
from ..widgets.basics import button, column, described, label, plain_tip, row, tab_pages
from ..widgets.dialogs import ask_save_path
from ..widgets.verdict import verdict_of
from .filter import Facet
from .filtering import Filtering
from .findings_table import FindingsModel
from .state import Insights

_CODE = Qt.ItemDataRole.UserRole
_PARSER = Panel(QT_TRANSLATE_NOOP("Panel", "Parser"), "insights.parser_tab", "ParserTab")


def _sign(severity: Severity) -> QIcon:
    """Their shapes differ, so that colour is not all that tells them apart."""
    return icon("circle-x" if severity is Severity.ERROR else "triangle-alert", severity)


class HealthScreen(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.findings, self.parser = HealthTab(session), LazyPanel(_PARSER, session)
        self.pages = tab_pages(self.tr("Health"), self.tr("What the check has found, or why a parser fails"))
        self.pages.addTab(self.findings, self.tr("Findings"))
        self.pages.addTab(self.parser, self.parser.title)
        column(self, self.pages, margin=MARGIN)


class HealthTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._insights = session, session.shared(Insights)
        self.verdict, self.banner, self._notes = Banner(closable=False), Banner(), label(wrap=True, muted=True)
        self.save = button(self.tr("Save report…"), self.tr("Save the findings as one HTML page"), self._save)
        self.groups = described(QTreeWidget(), self.tr("Kinds of finding"), self.tr("Choose one to list its findings"))
        self.groups.setHeaderLabels([self.tr("Finding"), self.tr("Count")])
        self.groups.setRootIsDecorated(False)
        self.groups.header().setStretchLastSection(False)
        self.groups.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.groups.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.groups.currentItemChanged.connect(self._show_group)
        self._heading, self._code, self.fix = label(scale=1.15), label(muted=True), label(wrap=True)
        self.browse = button(self.tr("Browse these records"), self.tr("Filter the browser to them"), self._browse)
        self.model = FindingsModel(session.dataset, self)
        self.table = described(QTableView(), self.tr("Findings"), self.tr("Click a finding to open its record"))
        self.table.setModel(self.model)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.setTabKeyNavigation(False)
        self.table.setShowGrid(False)
        self.table.setAlternatingRowColors(True)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().lineSpacing() * 2 + 6)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.table.horizontalHeader().setResizeContentsPrecision(30)
        self.table.clicked.connect(self._open)
        self.table.activated.connect(self._open)
        right, self._body = QWidget(), QSplitter()
        column(right, row(self._heading, self._code, None, self.browse, spacing=10), self.fix, self.table, spacing=GAP)
        self._body.addWidget(self.groups)
        self._body.addWidget(right)
        self._body.setChildrenCollapsible(False)
        self._body.setHandleWidth(MARGIN)
        self._body.setStretchFactor(1, 1)
        self._body.setSizes([300, 900])
        self._nothing = label(wrap=True, muted=True)
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        top = row(self.verdict, self.save)
        top.setStretchFactor(self.verdict, 1)
        layout = column(self, top, self.banner, self._notes, self._body, self._nothing, spacing=GAP)
        layout.setContentsMargins(0, GAP, 0, 0)
        layout.setStretchFactor(self._body, 1)
        layout.setStretchFactor(self._nothing, 1)
        self._saving = Task(self)
        self._saving.succeeded.connect(self._on_saved)
        self._saving.failed.connect(self.banner.show_failure)
        self._insights.health_changed.connect(self._show)
        self._insights.want_health()
        self._show()

    def _chosen(self) -> Code | None:
        item = self.groups.currentItem()
        return Code(item.data(0, _CODE)) if item else None

    def _show(self) -> None:
        health, chosen = self._insights.health, self._chosen()
        groups = self._insights.findings.groups()
        self.verdict.say(*verdict_of(health))
        self.save.setEnabled(health is not None)
        self._notes.setText("\n".join(health.notes) if health else "")
        self._notes.setVisible(bool(self._notes.text()))
        self._body.setVisible(bool(groups))
        self._nothing.setVisible(not groups)
        passed = self.tr(
            "Checked: every checksum, the set of shards, keys and types, and numbers that are not finite.\n"
            "Where the records have them: images, sizes, boxes, joints, masks, labels, repeats and order."
        )
        self._nothing.setText(passed if self._insights.checked else self.tr("Findings appear here as they are made."))
        scrolled = self.table.verticalScrollBar().value()
        self.groups.clear()
        for code, span in groups.items():
            item = QTreeWidgetItem(self.groups, [translated(code.heading), f"{len(span):,}"])
            item.setData(0, _CODE, str(code))
            item.setIcon(0, _sign(code.severity))
            item.setToolTip(0, plain_tip(f"{code.severity}: {code}"))
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            if code is chosen or self.groups.currentItem() is None:
                self.groups.setCurrentItem(item)
        self.table.verticalScrollBar().setValue(scrolled)

    def _show_group(self) -> None:
        code, findings = self._chosen(), self._insights.findings
        self.model.show(findings, findings.groups().get(code, range(0)) if code else range(0))
        if code is not None:
            severity = self.tr("error") if code.severity is Severity.ERROR else self.tr("warning")
            self._heading.setText(translated(code.heading))
            self._code.setText(f"{severity}  ·  {code}")
            self.fix.setText(translated(code.fix))
            self.browse.setVisible(code not in WITHOUT_ROWS)
            for index in (0, 1):
                self.table.resizeColumnToContents(index)
                self.table.setColumnWidth(index, min(self.table.columnWidth(index) + 16, 280))

    def _open(self, index: QModelIndex) -> None:
        finding = self.model.finding(index.row())
        if finding.number is not None:
            self._session.reveal(finding.number, finding.key)

    def _browse(self) -> None:
        if code := self._chosen():
            filtering = self._session.shared(Filtering)
            filtering.clear()  # The findings are those of all records.
            filtering.choose(Facet.FINDINGS, code)
            self._session.revealed.emit(False)

    def _save(self) -> None:
        health, dataset, schema = self._insights.health, self._session.dataset, self._session.schema
        path = ask_save_path(self, self.tr("Save the report"), "report", "health.html", self.tr("HTML (*.html)"))
        if path is None or health is None:
            return

        def save(job: Job) -> Path:
            save_report(path, health, dataset, schema, job)
            return path

        self._saving.start(save)

    def _on_saved(self, path: Path) -> None:
        offer = self.tr("Open"), lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(str(path)))
        self.banner.say(self.tr("The report is saved as {0}").format(path), Tone.SUCCESS, offer)

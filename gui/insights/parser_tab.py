"""The Parser tab: paste a feature spec, and learn where and why it fails."""

from __future__ import annotations

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit, QSplitter, QWidget

from ...core.audit.diagnosis import Diagnosis, diagnose
from ...core.audit.parser_spec import parse_spec
from ...core.sample import Array
from ..look.tokens import GAP, MARGIN
from ..runtime.task import Failure, Task
from ..session import Session
from ..widgets.banner import Banner, Tone
from ..widgets.basics import button, column, described, label, row
from .filter import Rule
from .filtering import Filtering
from .state import Insights

_PAUSE_MS = 350
_NUMBERS_SHOWN = 6
_EXAMPLE = """{
    "image/encoded": tf.io.FixedLenFeature([], tf.string),
    "label": tf.io.FixedLenFeature([], tf.int64),
}"""


def _code_box(name: str, tip: str) -> QPlainTextEdit:
    box = described(QPlainTextEdit(), name, tip)
    box.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    box.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
    box.setTabChangesFocus(True)
    return box


class ParserTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._insights = session, session.shared(Insights)
        self._causes: list[tuple[tuple[str, str], Array]] = []
        self.spec = _code_box(self.tr("Feature spec"), self.tr("The code is read, and never run"))
        self.spec.setPlaceholderText(_EXAMPLE)
        self.spec.setLineWrapMode(QPlainTextEdit.LineWrapMode.WidgetWidth)
        self.verdict = Banner(closable=False)
        self.faults = described(QListWidget(), self.tr("Causes"), self.tr("Click a cause to browse its records"))
        self.faults.setWordWrap(True)
        self.faults.setSpacing(3)
        self.faults.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.faults.itemClicked.connect(self._browse)
        self.faults.itemActivated.connect(self._browse)
        self.corrected = _code_box(self.tr("Corrected spec"), self.tr("The same keys, as the records hold them"))
        self.corrected.setReadOnly(True)
        self.copy = button(self.tr("Copy"), self.tr("Copy the corrected spec"), self._copy)
        intro = self.tr("Paste the features that you give tf.io.parse_example, or the tfrecord package's description.")
        left, right, splitter = QWidget(), QWidget(), QSplitter()
        column(left, label(self.tr("Why does my parser fail?"), scale=1.15), label(intro, wrap=True), self.spec)
        column(
            right, self.verdict, self.faults, row(label(self.tr("A spec that fits")), None, self.copy), self.corrected
        )
        splitter.addWidget(left)
        splitter.addWidget(right)
        splitter.setChildrenCollapsible(False)
        splitter.setHandleWidth(MARGIN)
        splitter.setSizes([600, 660])
        column(self, splitter).setContentsMargins(0, GAP, 0, 0)
        self._task, self._pause = Task(self), QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._task.succeeded.connect(self._show)
        self._task.failed.connect(self._on_failure)
        self._pause.timeout.connect(self._diagnose)
        self.spec.textChanged.connect(self._pause.start)
        self._insights.catalog_changed.connect(self._diagnose)
        self._insights.want_catalog()
        self._diagnose()

    def _clear(self, message: str, tone: Tone = Tone.NOTE, details: str = "") -> None:
        self.verdict.say(message, tone, details=details)
        self.faults.clear()
        self.corrected.clear()
        self.copy.setEnabled(False)

    def _diagnose(self) -> None:
        catalog, text = self._insights.catalog, self.spec.toPlainText()
        if catalog is None or not text.strip():
            self._task.abandon()
            self._clear(self.tr("The spec is tried on every record as soon as you paste it."))
        else:
            self._task.start(lambda job: diagnose(catalog, parse_spec(text), job))

    def _show(self, diagnosis: Diagnosis) -> None:
        failing, total = len(diagnosis.failing), diagnosis.records
        if failing:
            self._clear(self.tr("This spec fails on {0:,} of {1:,} records.").format(failing, total), Tone.ERROR)
        elif damaged := len(self._session.dataset) - self._session.dataset.sound_count:
            text = self.tr("The spec fits, but damaged records stop any parser. See Health. Damaged: {0:,}.")
            self._clear(text.format(damaged), Tone.WARNING)
        else:
            tone = Tone.WARNING if diagnosis.causes or not self._insights.scanned else Tone.SUCCESS
            self._clear(self.tr("This spec fails on none of {0:,} records.").format(total), tone)
        self._causes = list(diagnosis.causes.items())
        for (key, cause), records in self._causes:
            numbers = ", ".join(map(str, records[:_NUMBERS_SHOWN])) + (", …" if len(records) > _NUMBERS_SHOWN else "")
            where = self.tr("Failing records: {0:,} ({1})").format(len(records), numbers)
            self.faults.addItem(f"{key}: {cause}\n{where}" if numbers else f"{key}: {cause}")
        self.corrected.setPlainText(diagnosis.corrected)
        self.copy.setEnabled(True)

    def _on_failure(self, failure: Failure) -> None:
        if not self._insights.recover_from(failure):
            self._clear(failure.message[:1].upper() + failure.message[1:], Tone.WARNING, failure.details)

    def _browse(self, item: QListWidgetItem) -> None:
        (key, _), records = self._causes[self.faults.row(item)]
        if len(records):
            filtering = self._session.shared(Filtering)
            filtering.clear()
            filtering.set_rule("parser", Rule(self.tr("the spec fails on {0}").format(key), records=records))
            self._session.reveal(int(records[0]), key)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.corrected.toPlainText())

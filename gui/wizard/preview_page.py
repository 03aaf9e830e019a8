"""Step 3: records that were really encoded, and what the whole will come to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QListWidget,
    QListWidgetItem,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ...core.convert.planner import plan_build, plan_for
from ...core.convert.preview import Mixture, Preview, preview
from ...core.convert.recipe import Recipe
from ...core.output.ownership import fitted_to
from ...core.output.staging import Holds, free_space, holds
from ...core.run.jobs import Job
from ...core.storage.files import format_bytes
from ..views.record_pane import RecordPane
from ..views.thumbnail import render_thumbnail
from ..widgets.banner import Banner, Tone
from ..widgets.basics import described, label, plain_tip, tab_pages
from .bad_items import BadItems
from .comparison import Comparison

_THUMBNAIL = 72
_MOST_CLASSES = 2000


@dataclass(frozen=True)
class PreviewResult:
    preview: Preview
    thumbnails: Sequence[QImage]
    folder: Path
    holds: Holds
    free: int | None


def look_ahead(recipe: Recipe, folder: Path, ratio: float, job: Job) -> PreviewResult:
    build = plan_build(recipe, job)
    plan = plan_for(build, folder)
    if (held := holds(plan, folder)) is not Holds.FINISHED:
        fitted_to(plan, folder)
    seen = preview(build, job)
    thumbnails = []
    for content in seen.contents:
        job.check()
        thumbnails.append(render_thumbnail(content.sample, _THUMBNAIL, ratio=ratio))
    return PreviewResult(seen, thumbnails, folder, held, free_space(folder))


class PreviewPage(QWidget):
    cure_chosen = Signal(object)
    """Options to change."""

    def __init__(self) -> None:
        super().__init__()
        self.previewed: PreviewResult | None = None
        self.summary = label(scale=1.3, wrap=True)
        self.notes: list[Banner] = []
        self._notes = QVBoxLayout()
        self._notes.setSpacing(3)
        self.strip = described(QListWidget(), self.tr("Sample records"), self.tr("Records as they will be written"))
        self.strip.setViewMode(QListWidget.ViewMode.IconMode)
        self.strip.setMovement(QListWidget.Movement.Static)
        self.strip.setIconSize(QSize(_THUMBNAIL, _THUMBNAIL))
        self.strip.setGridSize(QSize(_THUMBNAIL + 8, _THUMBNAIL + 8))
        self.strip.setFixedWidth(2 * (_THUMBNAIL + 8) + 26)
        self.strip.currentRowChanged.connect(self._show_record)
        self.pane = RecordPane()
        records = QWidget()
        row = QHBoxLayout(records)
        row.setContentsMargins(4, 4, 4, 4)
        row.addWidget(self.strip)
        row.addWidget(self.pane, 1)
        self.counts = described(QTreeWidget(), self.tr("Counts"), self.tr("Records by class and split"))
        self.counts.setRootIsDecorated(False)
        self.counts.setAlternatingRowColors(True)
        self.bad_items = BadItems()
        self.tabs = tab_pages(self.tr("Preview"), self.tr("What the dataset will hold"))
        self.tabs.addTab(records, self.tr("Records"))
        self.tabs.addTab(self.counts, self.tr("Classes and splits"))
        self.tabs.addTab(self.bad_items, "")
        self.comparison = Comparison()
        self.comparison.chosen.connect(self._compare)
        self._compared_row = 0
        heading = QHBoxLayout()
        heading.addWidget(self.summary, 1)
        heading.addWidget(self.comparison)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(heading)
        layout.addLayout(self._notes)
        layout.addWidget(self.tabs, 1)

    def show_waiting(self, text: str) -> None:
        self.previewed = None
        self.summary.setText(text)
        for note in self.notes:
            note.hide()
            note.deleteLater()
        self.notes = []
        self.strip.clear()
        self.counts.clear()
        self.tabs.setCurrentIndex(0)
        self.tabs.setTabVisible(2, False)
        self.pane.show_message(text)

    def show_preview(self, previewed: PreviewResult) -> None:
        self.show_waiting(self.tr("None of the items that were tried gave a record."))
        self.previewed, seen = previewed, previewed.preview
        plan, classes = seen.build.plan, seen.build.manifest.classes
        parts = [
            self.tr("Up to {0:,} records").format(sum(seen.totals.values())),
            self.tr("Classes: {0:,}").format(len(classes)) if classes else "",
            self.tr("Files: {0:,}").format(len(plan.shards)),
            self.tr("About {0}").format(format_bytes(seen.size)),
            "" if previewed.free is None else self.tr("{0} free").format(format_bytes(previewed.free)),
        ]
        self.summary.setText("  ·  ".join(filter(None, parts)))
        self._add_notes(previewed)
        for content, thumbnail in zip(seen.contents, previewed.thumbnails, strict=True):
            icon = QIcon(pixmap := QPixmap.fromImage(thumbnail))
            icon.addPixmap(pixmap, QIcon.Mode.Selected)  # Qt would tint it.
            item = QListWidgetItem(icon, "", self.strip)
            if thumbnail.isNull():
                item.setText(str(self.strip.count()))
                item.setSizeHint(QSize(_THUMBNAIL, _THUMBNAIL))
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            item.setToolTip(plain_tip(content.sample.name))
            item.setData(Qt.ItemDataRole.AccessibleTextRole, content.sample.name)
        self.strip.setCurrentRow(min(self._compared_row, self.strip.count() - 1))
        self._compared_row = 0
        self._show_counts(seen)
        self.bad_items.reset(seen.build, seen.rejects)
        self.tabs.setTabVisible(2, bool(seen.rejects))
        self.tabs.setTabText(2, self.tr("Bad items so far ({0:,})").format(len(seen.rejects)))

    def _compare(self, options: object) -> None:
        self._compared_row = max(self.strip.currentRow(), self._compared_row)
        self.cure_chosen.emit(options)

    def _add_notes(self, previewed: PreviewResult) -> None:
        states = {
            Holds.UNFINISHED: self.tr("{0} holds this build, unfinished. Resume writes only what is missing."),
            Holds.FINISHED: self.tr("{0} holds this very dataset already."),
            Holds.CHANGED: self.tr("{0} holds an unfinished build, but its recipe or source differs from this one."),
            Holds.OTHER: self.tr("{0} holds other output. It is replaced only once the new dataset is whole."),
        }
        if previewed.holds in states:
            tone = Tone.NOTE if previewed.holds is Holds.UNFINISHED else Tone.WARNING
            self._note().say(states[previewed.holds].format(previewed.folder), tone)
        if previewed.free is not None and previewed.preview.size > previewed.free:
            self._note().say(self.tr("The dataset may not fit in the free space."), Tone.ERROR)
        for mixture in previewed.preview.mixtures:
            text, offer = self._wording(mixture)
            self._note().say(text, Tone.WARNING, (offer, partial(self.cure_chosen.emit, mixture.cure)))
        if previewed.preview.build.warnings:
            self._note().say(" ".join(previewed.preview.build.warnings))

    def _wording(self, mixture: Mixture) -> tuple[str, str]:
        counts = ", ".join(f"{name} ({count})" for name, count in mixture.counts[:4]) + "…" * (len(mixture.counts) > 4)
        text, offer = {
            "formats": (self.tr("The images tried differ in format: {0}"), self.tr("Store all as {0}")),
            "channels": (self.tr("The images tried differ in channels: {0}"), self.tr("Make all colour")),
            "sizes": (self.tr("The images tried differ in size: {0}"), self.tr("Resize all to {0}")),
        }[mixture.what]
        return text.format(counts), offer.format(mixture.cure.get("size") or mixture.counts[0][0])

    def _note(self) -> Banner:
        self.notes.append(Banner())
        self._notes.addWidget(self.notes[-1])
        return self.notes[-1]

    def _show_counts(self, seen: Preview) -> None:
        classes, splits = seen.build.manifest.classes, seen.counts
        self.counts.setColumnCount(2 + len(splits))
        self.counts.setHeaderLabels([self.tr("Class"), self.tr("Label"), *splits])
        QTreeWidgetItem(self.counts, [self.tr("All"), "", *(f"{seen.totals[split]:,}" for split in splits)])
        labels = sorted({number for each in splits.values() for number in each if number is not None})
        for number in labels[:_MOST_CLASSES]:
            cells = [classes.get(number, ""), str(number), *(f"{each[number]:,}" for each in splits.values())]
            QTreeWidgetItem(self.counts, cells)
        if len(labels) > _MOST_CLASSES:
            QTreeWidgetItem(self.counts, [self.tr("{0:,} more classes").format(len(labels) - _MOST_CLASSES)])
        if labels and any(each[None] for each in splits.values()):
            QTreeWidgetItem(self.counts, [self.tr("No class"), "", *(f"{each[None]:,}" for each in splits.values())])
        self.counts.header().setMinimumSectionSize(100)
        self.counts.header().resizeSections(QHeaderView.ResizeMode.ResizeToContents)

    def _show_record(self, row: int) -> None:
        if self.previewed is not None and row >= 0:
            self.pane.show_content(self.previewed.preview.contents[row])

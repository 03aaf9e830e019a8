"""The first batch of a loader module, as the model would get it."""

from __future__ import annotations

from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListView,
    QListWidget,
    QListWidgetItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from ...core.loaders.blueprint import Blueprint
from ...core.loaders.trial import Trial, as_sample, run_module
from ...core.run.jobs import Job
from ..views.thumbnail import render_thumbnail
from ..widgets.basics import column, described, label, plain_tip

_TILE = 152


@dataclass(frozen=True)
class Shown:
    trial: Trial
    batched: bool
    tiles: list[QImage]


def run_and_draw(source: str, plan: Blueprint, ratio: float, job: Job) -> Shown:
    batched = bool(plan.options.batch_size)
    trial = run_module(source, plan.framework, batched, job)
    samples = [as_sample(record, plan) for record in trial.records] if plan.pictures else []
    tiles = [render_thumbnail(sample, _TILE, ratio=ratio) for sample in samples]
    return Shown(trial, batched, [tile for tile in tiles if not tile.isNull()])


class BatchView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.summary = label(wrap=True)
        self.pictures = described(
            QListWidget(),
            self.tr("Pictures"),
            self.tr("The first records as they left the module, with their annotations"),
        )
        self.pictures.setViewMode(QListView.ViewMode.IconMode)
        self.pictures.setMovement(QListView.Movement.Static)
        self.pictures.setResizeMode(QListView.ResizeMode.Adjust)
        self.pictures.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.pictures.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.pictures.setIconSize(QSize(_TILE, _TILE))
        self.pictures.setGridSize(QSize(_TILE + 6, _TILE + 6))
        self.table = described(QTreeWidget(), self.tr("Tensors"), self.tr("The type, shape and values of each key"))
        self.table.setHeaderLabels([self.tr("Key"), self.tr("Type"), self.tr("Shape"), self.tr("Values")])
        self.table.setRootIsDecorated(False)
        self.table.setAlternatingRowColors(True)
        layout = column(self, self.summary, self.pictures, self.table, margin=6, spacing=6)
        layout.setStretch(1, 3)
        layout.setStretch(2, 2)
        self.say(self.tr("Run it to see what the model would get."))

    def say(self, text: str) -> None:
        self.summary.setText(text)
        self.summary.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.pictures.hide()
        self.table.hide()

    def show_batch(self, shown: Shown) -> None:
        trial = shown.trial
        text = (
            self.tr("The first batch, from {0} in {1:.1f} s")
            if shown.batched
            else self.tr("The first records, from {0} in {1:.1f} s. The table is of the first one.")
        )
        self.summary.setText(text.format(trial.version, trial.seconds))
        self.summary.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.pictures.clear()
        for tile in shown.tiles:
            self.pictures.addItem(QListWidgetItem(QIcon(QPixmap.fromImage(tile)), ""))
        self.pictures.setVisible(bool(shown.tiles))
        self.table.clear()
        for each in trial.columns:
            item = QTreeWidgetItem(self.table, [" ".join(each.key.splitlines()), each.dtype, each.shape, each.values])
            item.setToolTip(3, plain_tip(each.values))
        for number in range(3):
            self.table.resizeColumnToContents(number)
            self.table.setColumnWidth(number, min(self.table.columnWidth(number) + 16, 400))
        self.table.show()

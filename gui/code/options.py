"""The choices that shape a loader module."""

from __future__ import annotations

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QSpinBox, QWidget

from ...core.loaders.blueprint import Blueprint
from ...core.loaders.dialects import Framework
from ...core.loaders.options import Normalization, Options
from ..widgets.basics import described, label, row


def _number(name: str, tip: str, value: int, most: int) -> QSpinBox:
    box = described(QSpinBox(), name, tip)
    box.setRange(1, most)
    box.setValue(value)
    return box


class OptionsForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        tr = self.tr
        self.framework = described(QComboBox(), tr("Framework"), tr("The library that the module is written for"))
        self.framework.addItem(tr("TensorFlow"), Framework.TENSORFLOW.value)
        self.framework.addItem(tr("PyTorch"), Framework.TORCH.value)
        self.split = described(QComboBox(), tr("Split"), tr("The files that are read"))
        self.resizing = described(
            QCheckBox(tr("Resize")), tr("Resize"), tr("Resize every picture; boxes and joints follow")
        )
        self.new_width = _number(tr("Width"), tr("Width in pixels"), 224, 16384)
        self.new_height = _number(tr("Height"), tr("Height in pixels"), 224, 16384)
        self.normalization = described(QComboBox(), tr("Values"), tr("How the images' values are normalised"))
        self.normalization.addItem(tr("As stored"), Normalization.NONE.value)
        self.normalization.addItem(tr("x / 255"), Normalization.UNIT.value)
        self.normalization.addItem(tr("(x − 127.5) / 128"), Normalization.SIGNED.value)
        self.normalization.addItem(tr("ImageNet's statistics"), Normalization.IMAGENET.value)
        self.channels = described(QComboBox(), tr("Channels"), tr("The order in which the model gets the colours"))
        self.channels.addItems([tr("RGB"), tr("BGR")])
        self.flip = described(
            QCheckBox(tr("Flip at random")),
            tr("Flip at random"),
            tr("Mirror half of the records. Boxes, masks and joints follow, and left and right joints change places."),
        )
        self.shuffle = described(QCheckBox(tr("Shuffle")), tr("Shuffle"), tr("A new order in each epoch"))
        self.batching = described(QCheckBox(tr("Batch")), tr("Batch"), tr("Give the records in batches"))
        self.batch_size = _number(tr("Batch size"), tr("Records in a batch"), 32, 65536)

        self._form = form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(8)
        form.addRow(tr("For"), self.framework)
        form.addRow(tr("Split"), self.split)
        form.addRow(self.resizing, row(self.new_width, label("×"), self.new_height, None))
        form.addRow(tr("Values"), self.normalization)
        form.addRow(tr("Channels"), self.channels)
        form.addRow(self.flip)
        form.addRow(self.shuffle)
        form.addRow(self.batching, self.batch_size)
        for beside in (self.resizing, self.batching):
            beside.setMinimumHeight(self.batch_size.sizeHint().height())
        for optional in (self.split, self.resizing, self.normalization, self.channels, self.flip):
            form.setRowVisible(optional, False)
        for combo in (self.framework, self.split, self.normalization, self.channels):
            combo.currentIndexChanged.connect(self._on_change)
        for check in (self.resizing, self.flip, self.shuffle, self.batching):
            check.toggled.connect(self._on_change)
        for box in (self.new_width, self.new_height, self.batch_size):
            box.valueChanged.connect(self._on_change)
        self._enable()

    def _enable(self) -> None:
        self.new_width.setEnabled(self.resizing.isChecked())
        self.new_height.setEnabled(self.resizing.isChecked())
        self.batch_size.setEnabled(self.batching.isChecked())

    def _on_change(self) -> None:
        self._enable()
        self.changed.emit()

    def suit(self, plan: Blueprint) -> None:
        """Offer only what the dataset has a use for."""
        if self.split.count() == 0 and plan.splits:
            with QSignalBlocker(self.split):
                self.split.addItem(self.tr("All"), None)
                for name in plan.splits:
                    self.split.addItem(name or self.tr("(no split)"), name)
        uses: dict[QWidget, object] = {
            self.split: plan.splits,
            self.resizing: plan.pictures,
            self.normalization: plan.images,
            self.channels: plan.colour,
            self.flip: plan.can_flip,
        }
        for control, use in uses.items():
            self._form.setRowVisible(control, bool(use))

    def chosen_framework(self) -> Framework:
        return Framework(self.framework.currentData())

    def options(self) -> Options:
        offered = self._form.isRowVisible
        size = self.new_width.value(), self.new_height.value()
        return Options(
            self.split.currentData(),
            size if offered(self.resizing) and self.resizing.isChecked() else None,
            Normalization(self.normalization.currentData()) if offered(self.normalization) else Normalization.NONE,
            offered(self.channels) and self.channels.currentIndex() == 1,
            offered(self.flip) and self.flip.isChecked(),
            self.shuffle.isChecked(),
            self.batch_size.value() if self.batching.isChecked() else None,
        )

"""One menu for all that is drawn over pictures."""

from __future__ import annotations

from collections.abc import Iterable

from PySide6.QtCore import QCoreApplication, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton, QWidget, QWidgetAction

from ..look.tokens import GAP
from ..overlays.masks import MASKS
from ..overlays.overlay import Style
from ..overlays.registry import OVERLAYS
from ..widgets.basics import MenuButton, action, column, label, row, slider


class OverlayMenu(QMenu):
    """It lists the overlays that some picture on show has had."""

    changed = Signal(object)
    """The `Style`."""
    offered = Signal(bool)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.switches: dict[str, QAction] = {}
        self._offered: set[str] = set()
        self.setToolTipsVisible(True)
        for overlay in OVERLAYS:
            title = QCoreApplication.translate("Overlay", overlay.title)
            switch = self.switches[overlay.title] = action(self, title, self.tr("Show or hide this layer"), self._tell)
            switch.setCheckable(True)
            switch.setChecked(overlay.on_by_default)
            switch.setVisible(False)
        self.opacity = slider(self.tr("Mask opacity"), self.tr("How strongly masks cover the picture"), 0, 100, 50)
        self.opacity.valueChanged.connect(self._tell)
        holder, self._opacity_row = QWidget(), QWidgetAction(self)
        column(holder, row(label(self.opacity.accessibleName()), self.opacity), margin=GAP)
        self._opacity_row.setDefaultWidget(holder)
        self._opacity_row.setVisible(False)
        self.addAction(self._opacity_row)
        self.addSeparator()
        self.hide_all = action(self, self.tr("Hide all"), self.tr("Hide or show all overlays"), self._tell, "H")
        self.hide_all.setCheckable(True)

    def button_in(self, screen: QWidget) -> QToolButton:
        """It shows once there is something to choose. The menu's key works while `screen` is on show."""
        screen.addAction(self.hide_all)
        made = MenuButton(self, "layers", self.tr("Overlays"), self.tr("Choose what is drawn over the pictures"))
        made.setParent(screen)
        made.setVisible(bool(self._offered))
        self.offered.connect(made.setVisible)
        return made

    def offer(self, titles: Iterable[str]) -> None:
        if new := set(titles) - self._offered:
            self._offered |= new
            for title in new:
                self.switches[title].setVisible(True)
            self._opacity_row.setVisible(MASKS.title in self._offered)
            self.offered.emit(True)

    def look(self) -> Style:
        off = (title for title, switch in self.switches.items() if self.hide_all.isChecked() or not switch.isChecked())
        return Style(frozenset(off), mask_opacity=self.opacity.value() / 100)

    def _tell(self) -> None:
        for switch in self.switches.values():
            switch.setEnabled(not self.hide_all.isChecked())
        self.changed.emit(self.look())

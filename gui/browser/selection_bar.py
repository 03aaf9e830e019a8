"""What can be done with the selected records. It floats over the bottom of the grid."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QWidget

from ..editing.menu import EditMenu
from ..editing.questions import class_spec
from ..editing.review import Review
from ..insights.state import Insights
from ..look.tokens import GAP, MARGIN
from ..runtime.task import pause
from ..selection import Selection
from ..session import Session
from ..tags.menu import TagMenu
from ..widgets.basics import MenuButton, action, bold, label, row, surface, tool_button

ROOM = 64
"""What it covers."""


class SelectionBar(QWidget):
    export_requested = Signal()
    changed = Signal()
    """It has come, gone or changed its size."""

    def __init__(self, parent: QWidget, session: Session, tag_menu: TagMenu, edit_menu: EditMenu) -> None:
        super().__init__(parent)
        self._session, self._selection, self._review = session, session.shared(Selection), session.shared(Review)
        self.count = bold(label())
        self.tag = MenuButton(tag_menu, "tag", self.tr("Tag"), self.tr("Tag the selected records"), titled=True)
        export = action(self, self.tr("Export"), self.tr("Export the selected records"), self.export_requested.emit)
        self.export = tool_button(export, "share", titled=True, flat=False)
        self.fix, self.set_class, self.drop = (
            tool_button(*each, titled=True, flat=False)
            for each in ((edit_menu.fix, "wand-sparkles"), (edit_menu.set_class, "shapes"), (edit_menu.drop, "trash"))
        )
        clear = action(parent, self.tr("Deselect"), self.tr("Select nothing"), self._selection.clear, "Esc")
        layout = row(self.count, self.fix, self.tag, self.set_class, self.export, self.drop, tool_button(clear, "x"))
        layout.setContentsMargins(MARGIN + 2, GAP, GAP, GAP)
        surface(self, "floating").setLayout(layout)
        # Coming at once, it could take the second click of a double click.
        self._soon = pause(self, QApplication.doubleClickInterval(), self._show)
        self._selection.changed.connect(self._on_selection)
        session.shared(Insights).health_changed.connect(self._on_findings)
        self.hide()

    def _on_selection(self) -> None:
        if self.isHidden() and len(self._selection.numbers) == 1:
            self._soon.start()
        else:
            self._show()

    def _on_findings(self) -> None:
        if not self.isHidden():
            self._show()

    def _show(self) -> None:
        numbers = self._selection.numbers
        self._soon.stop()
        text = self.tr("{0:,} selected")
        if self._session.shows_objects:
            text = self.tr("1 record selected" if len(numbers) == 1 else "{0:,} records selected")
        self.count.setText(text.format(len(numbers)))
        self.fix.setVisible(bool(self._review.suspicions(numbers)))
        self.set_class.setVisible(class_spec(self._session.schema, False) is not None)
        self.setVisible(len(numbers) > 0)
        self.adjustSize()
        self.changed.emit()

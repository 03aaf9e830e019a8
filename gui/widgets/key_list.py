"""The list of keys, taken from the actions themselves so that it cannot go out of date."""

from __future__ import annotations

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QTreeWidget, QTreeWidgetItem, QWidget

from .basics import column, described


def show_key_list(window: QWidget) -> None:
    title = QCoreApplication.translate("KeyList", "Keys")
    dialog = QDialog(window)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    table = described(QTreeWidget(), title, QCoreApplication.translate("KeyList", "The keys that work at present"))
    table.setColumnCount(2)
    table.setHeaderHidden(True)
    table.setRootIsDecorated(False)
    table.setAlternatingRowColors(True)
    keys = {
        QKeySequence.listToString(each.shortcuts(), QKeySequence.SequenceFormat.NativeText): each.whatsThis()
        for each in window.findChildren(QAction)
        if each.shortcuts() and each.whatsThis()
    }
    keys[QCoreApplication.translate("KeyList", "Wheel, drag")] = QCoreApplication.translate("KeyList", "Zoom and pan")
    keys["Enter"] = QCoreApplication.translate("KeyList", "Open the record")
    keys["Space"] = QCoreApplication.translate("KeyList", "Select the record, besides the others")
    table.addTopLevelItems([QTreeWidgetItem(list(pair)) for pair in keys.items()])
    table.resizeColumnToContents(0)
    column(dialog, table, margin=8)
    dialog.resize(560, 560)
    dialog.show()

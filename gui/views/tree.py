"""A record that is not an Example, as the protobuf fields that it is made of."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QApplication, QTreeWidget, QTreeWidgetItem

from ...core.errors import MediaError
from ...core.media.images import picture_from_bytes
from ...core.media.proto_tree import Node, NodeKind, parse_tree
from ...core.media.text import lenient_text
from ...core.sample import Sample
from ...core.schema.schema import Content
from ..widgets.basics import action, column, described, keeping_arrows, label, plain_tip, row, tool_button
from .thumbnail import render_thumbnail
from .view import RecordView

_OPENED_ROWS = 120
_ICON = 64
_MAX_ICON_BYTES = 1 << 20


class _Item(QTreeWidgetItem):
    def __init__(self, node: Node) -> None:
        super().__init__([str(node.number or "…"), node.kind, " ".join(node.summary.split())])
        self.node = node
        self.setToolTip(2, plain_tip(node.summary))
        if node.kind in (NodeKind.MESSAGE, NodeKind.MORE):
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)


class TreeView(RecordView):
    def __init__(self) -> None:
        super().__init__()
        self.tree = keeping_arrows(described(QTreeWidget(), self.tr("Protobuf fields"), self.tr("The record's fields")))
        self.tree.setHeaderLabels([self.tr("Field"), self.tr("Kind"), self.tr("Value")])
        self.tree.setIconSize(QSize(_ICON, _ICON))
        self.tree.setIndentation(14)
        self.tree.setColumnWidth(0, 130)
        self.tree.setColumnWidth(1, 76)
        self.tree.itemExpanded.connect(self._fill)
        self.note = label(wrap=True, muted=True)
        copy = action(self.tree, self.tr("Copy"), self.tr("Copy the chosen value"), self._copy, "Ctrl+C")
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        top = row(self.note, tool_button(copy))
        top.setStretch(0, 1)
        column(self, top, self.tree)

    def show_content(self, content: Content) -> None:
        self.tree.clear()
        nodes = parse_tree(content.payload)
        if nodes is None:
            self.note.setText(self.tr("This record is not a protobuf message. Hex shows its bytes."))
            return
        self.note.setText(self.tr("This record is not an Example. Without its schema, fields have numbers for names."))
        waiting = self._add(self.tree.invisibleRootItem(), nodes)
        rows = len(waiting)
        while waiting and rows < _OPENED_ROWS:
            item = waiting.pop(0)
            if item.node.kind is NodeKind.MESSAGE:
                item.setExpanded(True)
                children = [
                    child for index in range(item.childCount()) if isinstance(child := item.child(index), _Item)
                ]
                waiting, rows = children + waiting, rows + len(children)

    def _fill(self, item: QTreeWidgetItem) -> None:
        if isinstance(item, _Item) and not item.childCount():
            self._add(item, item.node.children())

    def _add(self, parent: QTreeWidgetItem, nodes: Sequence[Node]) -> list[_Item]:
        items = [_Item(node) for node in nodes]
        parent.addChildren(items)
        for item in [item for item in items if item.node.kind is NodeKind.IMAGE and item.node.size < _MAX_ICON_BYTES][
            :8
        ]:
            try:
                sample = Sample(images=(picture_from_bytes("", item.node.data),))
            except MediaError:
                continue
            image = render_thumbnail(sample, _ICON, ratio=self.devicePixelRatioF())
            item.setIcon(2, QIcon(QPixmap.fromImage(image)))
        return items

    def _copy(self) -> None:
        if isinstance(item := self.tree.currentItem(), _Item):
            node = item.node
            QApplication.clipboard().setText(lenient_text(node.data) if node.kind is NodeKind.TEXT else node.summary)

"""A drop target, with the ways to begin and the recent files."""

from __future__ import annotations

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QAction, QIcon, QPainter, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QApplication, QLabel, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from ...core.storage.address import path_of
from ..look.icons import with_icon
from ..look.tokens import GAP, MARGIN, TIGHT
from ..preferences.settings import recent
from ..widgets.basics import button, column, described, label, plain_tip, primary, row, without_mnemonic

_ICONS = ("file", "folder-open", "cloud", "wand-sparkles", "play")


def recent_title(paths: list[str]) -> str:
    more = f" (+{len(paths) - 1})" if len(paths) > 1 else ""
    first = path_of(paths[0])
    return f"{first.name}{more}  —  {first.parent}"


class StartScreen(QWidget):
    recent_chosen = Signal(object)

    def __init__(self, actions: list[QAction]) -> None:
        super().__init__()
        icon = QLabel()
        icon.setPixmap(QIcon(QApplication.windowIcon()).pixmap(88, 88))
        heading = label(self.tr("Drop a TFRecord here"), scale=1.9)
        hint = label(
            self.tr("A file or a folder of shards opens at once. Images, videos or annotations start a conversion."),
            wrap=True,
            muted=True,
        )
        for widget in (icon, heading, hint):
            widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.buttons = [button(without_mnemonic(each.text()), each.whatsThis(), each.trigger) for each in actions]
        primary(self.buttons[0])
        for each, name in zip(self.buttons, _ICONS, strict=True):
            with_icon(each, name, "on_accent" if each is self.buttons[0] else "text", room=TIGHT)
            each.setMinimumHeight(38)
            each.setAutoDefault(True)
        self._recent: list[list[str]] = []
        self._recent_heading = label(self.tr("Recent"), muted=True)
        self.recent_list = described(QListWidget(), self.tr("Recent"), self.tr("Datasets that you opened lately"))
        self.recent_list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent_list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent_list.setSpacing(2)
        self.recent_list.itemClicked.connect(self._choose)
        self.recent_list.itemActivated.connect(self._choose)
        card = QWidget()
        card.setFixedWidth(760)
        parts = icon, heading, hint, QWidget(), row(*self.buttons, spacing=GAP), QWidget()
        column(card, *parts, self._recent_heading, self.recent_list, spacing=MARGIN)
        QVBoxLayout(self).addWidget(card, alignment=Qt.AlignmentFlag.AlignCenter)

    def showEvent(self, event: QShowEvent) -> None:
        self.recent_list.clear()
        # Qt's strings would spoil a file name that is not valid text.
        self._recent = recent()
        for paths in self._recent:
            item = QListWidgetItem(recent_title(paths), self.recent_list)
            item.setToolTip(plain_tip("\n".join(paths[:20])))
        count = self.recent_list.count()
        self.recent_list.setFixedHeight(count * (self.recent_list.sizeHintForRow(0) + 4) + 6)
        self.recent_list.setVisible(count > 0)
        self._recent_heading.setVisible(count > 0)

    def _choose(self, item: QListWidgetItem) -> None:
        self.recent_chosen.emit(self._recent[self.recent_list.row(item)])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(self.palette().mid().color(), 2, Qt.PenStyle.DashLine))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(20, 20, -20, -20), 16, 16)

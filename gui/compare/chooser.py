"""The ways to name the other dataset: a page while there is none, and a menu afterwards."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QVBoxLayout, QWidget

from ..look.icons import with_icon
from ..look.tokens import GAP, MARGIN, TIGHT
from ..preferences.settings import recent
from ..session import Session
from ..start.screen import recent_title
from ..widgets.basics import button, column, described, label, literal_title, plain_tip, primary, row
from ..widgets.dialogs import ask_addresses, ask_files, ask_folder

_WIDTH = 560


class Chooser(QWidget):
    chosen = Signal(object)
    """The paths, or None for the pending changes."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._recent = session, list[list[str]]()
        heading = label(self.tr("Compare with another dataset"), scale=1.5)
        text = self.tr(
            "See which records were added, removed or changed, before and after side by side. "
            "Their order, shards and compression do not matter."
        )
        hint = label(text, wrap=True, muted=True)
        for each in (heading, hint):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.folder = button(self.tr("Choose a folder…"), self.tr("Compare with a folder of shards"), self._ask_folder)
        self.files = button(self.tr("Choose files…"), self.tr("Compare with one or more files"), self._ask_files)
        ask = partial(ask_addresses, self, self._offer)
        self.address = button(self.tr("Type an address…"), self.tr("Compare with files in a bucket or on the web"), ask)
        with_icon(self.address, "cloud", room=TIGHT)
        with_icon(primary(self.folder), "folder-open", "on_accent", room=TIGHT)
        with_icon(self.files, "file", room=TIGHT)
        self._recent_heading = label(self.tr("Recent"), muted=True)
        self.recent_list = described(QListWidget(), self.tr("Recent"), self.tr("Datasets that you opened lately"))
        self.recent_list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent_list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent_list.itemClicked.connect(self._choose)
        self.recent_list.itemActivated.connect(self._choose)
        card = QWidget()
        card.setFixedWidth(_WIDTH)
        buttons = row(None, self.folder, self.files, self.address, None, spacing=GAP)
        column(
            card, heading, hint, QWidget(), buttons, QWidget(), self._recent_heading, self.recent_list, spacing=MARGIN
        )
        QVBoxLayout(self).addWidget(card, alignment=Qt.AlignmentFlag.AlignCenter)

    def fill(self, menu: QMenu) -> None:
        menu.clear()
        if self._session.dataset.patch is not None:
            menu.addAction(self.tr("Pending changes")).triggered.connect(partial(self._offer, None))
            menu.addSeparator()
        for each in (self.folder, self.files, self.address):
            menu.addAction(each.text()).triggered.connect(each.clicked)
        menu.addSeparator()
        for paths in self._others():
            menu.addAction(literal_title(recent_title(paths))).triggered.connect(partial(self._offer, paths))

    def showEvent(self, event: QShowEvent) -> None:
        self.recent_list.clear()
        self._recent = self._others()
        for paths in self._recent:
            QListWidgetItem(recent_title(paths), self.recent_list).setToolTip(plain_tip("\n".join(paths[:20])))
        self.recent_list.setFixedHeight(len(self._recent) * self.recent_list.sizeHintForRow(0) + TIGHT)
        for each in (self._recent_heading, self.recent_list):
            each.setVisible(bool(self._recent))

    def _others(self) -> list[list[str]]:
        return [paths for paths in recent() if paths != self._session.paths]

    def _offer(self, paths: Sequence[object] | None, *_: object) -> None:
        self.chosen.emit(paths)

    def _choose(self, item: QListWidgetItem) -> None:
        self._offer(self._recent[self.recent_list.row(item)])

    def _ask_files(self) -> None:
        if paths := ask_files(self, self.tr("Compare with"), "compare"):
            self._offer(paths)

    def _ask_folder(self) -> None:
        if path := ask_folder(self, self.tr("Compare with"), "compare"):
            self._offer([path])

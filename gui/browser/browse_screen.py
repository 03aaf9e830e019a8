"""The Browse screen: the overview, or one record."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from ...core.review.tags import NO_RECORDS
from ...core.run.jobs import going_first
from ...core.sample import Array
from ..selection import Selection
from ..session import Session
from ..tags.menu import TagMenu
from ..tags.tagging import Tagging
from ..views.overlay_menu import OverlayMenu
from ..widgets.basics import MenuButton, action, row
from .navigator import Navigator
from .overview import Mode, Overview

if TYPE_CHECKING:
    from .record_page import RecordPage


class BrowseScreen(QStackedWidget):
    """Its `controls` are for the status bar."""

    page_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.record: RecordPage | None = None
        self.overlays, self.tag_menu = OverlayMenu(self), TagMenu(self, session.shared(Tagging), self._targets)
        self.overview = Overview(session, self.overlays, self.tag_menu, self._targets)
        self.addWidget(self.overview)
        self.navigator = Navigator(session)
        self.navigator.jumped.connect(self.setFocus)
        tip = self.tr("Tag records, and save or load tags")
        self.tag_button = MenuButton(self.tag_menu, "tag", self.tr("Tags"), f"{tip} (T)", titled=True)
        self.tag_button.setAutoRaise(True)
        action(self, "", tip, self.tag_button.open_menu, "T")
        tip = self.tr("Fix poses, and change classes and features")
        self.edit_button = MenuButton(self.overview.edit_menu, "wand-sparkles", self.tr("Fix"), tip, titled=True)
        self.edit_button.setAutoRaise(True)
        self.controls = QWidget()
        self.controls.setLayout(row(self.overview.size_slider, self.tag_button, self.edit_button, self.navigator))
        self.overview.mode_changed.connect(self._on_page)
        self._on_page()

    @property
    def shows_record(self) -> bool:
        return self.currentWidget() is not self.overview

    def show_page(self, record: bool) -> None:
        if record and self.record is None:
            with going_first():
                from .record_page import RecordPage

                self.record = RecordPage(self._session, self.overlays, self.tag_menu)
                self.addWidget(self.record)
        if self.record is not None:
            self.record.back.setText(self.tr("Table" if self.overview.mode is Mode.TABLE else "Grid"))
        self.setCurrentWidget(self.record if record and self.record else self.overview)
        self._on_page()
        self.setFocus()

    def _on_page(self) -> None:
        self.setFocusProxy(self.currentWidget() or self.overview)
        self.overview.size_slider.setHidden(self.shows_record or self.overview.mode is Mode.TABLE)
        self.page_changed.emit()

    def _targets(self) -> Array:
        """The selection, or else the current record, which is also all that an open record stands for."""
        selected, current = self._session.shared(Selection).numbers, self._session.current
        if len(selected) and not self.shows_record:
            return selected
        return NO_RECORDS if current is None else np.array([current])

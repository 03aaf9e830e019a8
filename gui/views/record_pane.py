"""One record: the view that suits it best, and its features beside it."""

from __future__ import annotations

import importlib

from PySide6.QtCore import QCoreApplication, Qt, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QSizePolicy, QSplitter, QStackedWidget, QTabBar, QWidget

from ...core.records.example import Example, RecordKind
from ...core.sample import Sample
from ...core.schema.schema import Content
from ..runtime.libraries import PLOTS, Libraries
from ..widgets.banner import Banner, Tone
from ..widgets.basics import ShrinkingLabel, column, described, keeping_arrows, label, row, tab_pages
from .feature_list import FeatureList
from .registry import VIEWS
from .thumbnail import render_thumbnail
from .view import Fit, RecordView, View

_MARGIN = 24


class RecordPane(QSplitter):
    view_made = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.content: Content | None = None
        self._views: dict[View, RecordView] = {}
        self._offered: list[View] = []
        self._preferred: View | None = None
        self._keys: frozenset[str] = frozenset()
        self._libraries = Libraries(self)
        self._libraries.succeeded.connect(self._show_view)
        self.caption = ShrinkingLabel()
        self.tabs = keeping_arrows(described(QTabBar(), self.tr("View"), self.tr("How to show the record")))
        self.tabs.setDrawBase(False)
        self.tabs.currentChanged.connect(self._on_tab)
        self.banner = Banner(closable=False)
        self.message = label(wrap=True, muted=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setMargin(_MARGIN)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.stack = QStackedWidget()
        self.stack.addWidget(self.message)
        self.features = FeatureList()
        self.features.failed.connect(self.banner.show_failure)
        self._libraries.failed.connect(self.banner.show_failure)
        self.side = tab_pages(self.tr("Side panels"), self.tr("More about the record"))
        self.side.setTabBarAutoHide(True)
        self.side.addTab(self.features, self.tr("Features"))
        centre, top = QWidget(), row(self.caption, self.tabs)
        top.setStretch(0, 1)
        column(centre, top, self.banner, self.stack).setStretchFactor(self.stack, 1)
        self.addWidget(centre)
        self.addWidget(self.side)
        self.setCollapsible(0, False)
        self.setStretchFactor(0, 1)
        self.setSizes([600, 300])

    @property
    def view(self) -> RecordView | None:
        shown = self.stack.currentWidget()
        return shown if isinstance(shown, RecordView) else None

    def show_content(self, content: Content, highlighted_key: str = "") -> None:
        self.content, sample = content, content.sample
        self._keys = frozenset(each.key for each in content.specs if highlighted_key in each.all_keys)
        labels = ", ".join(str(each) for each in sample.labels[:8])
        self.caption.setText("  ·  ".join(filter(None, (labels, sample.name))))
        self.features.show_content(content)
        self.side.setVisible(content.example.kind is not RecordKind.OTHER)
        if highlighted_key:
            self.features.choose(highlighted_key)
        self.banner.hide()
        if sample.problems:
            self.banner.say("\n".join([*map(": ".join, sample.problems.items())][:3]), Tone.ERROR)
        fits = {view: view.fit(content) for view in VIEWS}
        offered = [view for view in VIEWS if fits[view] is not Fit.NONE]
        self._offer(offered, self._preferred if self._preferred in offered else max(offered, key=fits.__getitem__))
        self._show_view()

    def show_sample(self, sample: Sample) -> None:
        """For what is not a record, and so has no features."""
        self.show_content(Content(b"", Example(), sample))
        self.side.hide()

    def show_message(self, text: str) -> None:
        self.content = None
        self.caption.setText("")
        self.banner.hide()
        self.features.show_content(None)
        self._offer([], None)
        self.message.setText(text)
        self.stack.setCurrentWidget(self.message)

    def _offer(self, views: list[View], chosen: View | None) -> None:
        self.tabs.blockSignals(True)
        if views != self._offered:
            self._offered = views
            while self.tabs.count():
                self.tabs.removeTab(0)
            for view in views:
                self.tabs.addTab(QCoreApplication.translate("View", view.title))
        if chosen is not None:
            self.tabs.setCurrentIndex(views.index(chosen))
        self.tabs.blockSignals(False)
        self.tabs.setVisible(len(views) > 1)

    def _on_tab(self, index: int) -> None:
        self._preferred = self._offered[index]
        self._show_view()

    def _show_view(self) -> None:
        if self.content is None:
            return
        view = self._offered[self.tabs.currentIndex()]
        if view.plots and not self._libraries.have(PLOTS):
            # Importing pyqtgraph takes as long as all the rest of the start, so a plain picture goes up first.
            side = min(self.stack.width(), self.stack.height()) - 2 * _MARGIN
            image = render_thumbnail(self.content.sample, max(side, 64), ratio=self.devicePixelRatioF())
            self.message.setPixmap(QPixmap.fromImage(image))
            self.stack.setCurrentWidget(self.message)
            return
        if view not in self._views:
            self._views[view] = getattr(importlib.import_module(f".{view.module}", __package__), view.widget)()
            self.stack.addWidget(self._views[view])
            self.view_made.emit(self._views[view])
        self.stack.setCurrentWidget(self._views[view])
        self._views[view].show_content(self.content)
        self._views[view].point_out(self._keys)

"""One record: the view that suits it best, and beside it its objects and its features."""

from __future__ import annotations

import importlib
from collections.abc import Collection, Sequence

from PySide6.QtCore import QCoreApplication, Qt, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QSizePolicy, QSplitter, QStackedWidget, QWidget

from ...core.pose.objects import Object, objects_of
from ...core.records.example import Example, RecordKind
from ...core.sample import Sample
from ...core.schema.schema import Content
from ..look.tokens import BAR_HEIGHT, GAP, MARGIN
from ..overlays.overlay import Choice, Suspect
from ..runtime.libraries import PLOTS, Libraries
from ..widgets.banner import Banner, Tone
from ..widgets.basics import ShrinkingLabel, bold, column, label, row, segments, surface, tab_pages
from .feature_list import FeatureList
from .object_table import ObjectTable
from .overlay_menu import OverlayMenu
from .registry import VIEWS
from .thumbnail import render_thumbnail
from .view import AnnotatedView, Fit, RecordView, View

_MESSAGE_MARGIN = 24


class RecordPane(QWidget):
    """Its owner may add to the layouts `heading`, `titles`, `centre`, `panel` and `top`."""

    choice_changed = Signal()
    edited = Signal(object)
    """The `Edit` that the user has made with the mouse."""

    def __init__(self, overlays: OverlayMenu | None = None) -> None:
        super().__init__()
        self.content: Content | None = None
        self.overlays = overlays or OverlayMenu(self)
        self._views: dict[View, RecordView] = {}
        self._offered: list[View] = []
        self._preferred: View | None = None
        self._keys: frozenset[str] = frozenset()
        self._start: tuple[int | None, int | None] = None, None
        self.choice: Choice | None = None
        self._editing = False
        self._suspect: Suspect | None = None
        self._wants_objects = True
        self._libraries = Libraries(self)
        self._libraries.succeeded.connect(self._show_view)
        self.caption = bold(ShrinkingLabel())
        self.tabs = segments(self.tr("View"), self.tr("How to show the record"))
        self.tabs.currentChanged.connect(self._on_tab)
        self.banner = Banner(closable=False)
        self.message = label(wrap=True, muted=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setMargin(_MESSAGE_MARGIN)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.stack = QStackedWidget()
        self.stack.addWidget(self.message)
        self.objects, self.features = ObjectTable(), FeatureList()
        self.objects.chosen.connect(self._choose)
        self.features.failed.connect(self.banner.show_failure)
        self._libraries.failed.connect(self.banner.show_failure)
        self.side = tab_pages(self.tr("Side panels"), self.tr("More about the record"))
        self.side.addTab(self.objects, "")
        self.side.addTab(self.features, self.tr("Features"))
        self.side.tabBarClicked.connect(self._on_side_tab)
        self._lay_out()

    def _lay_out(self) -> None:
        bar, middle, self.aside = surface(QWidget(), "bar"), QWidget(), surface(QWidget(), "panel")
        titles = QWidget()
        self.titles = column(titles, None, self.caption, None, spacing=0)
        self.heading, self._tools = row(titles, spacing=MARGIN), row(spacing=0)
        bar.setFixedHeight(BAR_HEIGHT)
        self.top = row(self.heading, None, self.tabs, self._tools, spacing=MARGIN)
        bar.setLayout(self.top)
        self.top.setContentsMargins(MARGIN, 0, MARGIN, 0)
        self.top.setAlignment(self.tabs, Qt.AlignmentFlag.AlignVCenter)
        self.centre = column(middle, self.banner, self.stack, spacing=0)
        self.centre.setStretchFactor(self.stack, 1)
        self.panel = column(self.aside, self.side, margin=GAP, spacing=GAP)
        self.panel.setStretchFactor(self.side, 1)
        self.splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        self.splitter.addWidget(middle)
        self.splitter.addWidget(self.aside)
        self.splitter.setStretchFactor(0, 1)
        self.splitter.setSizes([600, 330])
        column(self, bar, self.splitter, spacing=0).setStretchFactor(self.splitter, 1)

    @property
    def view(self) -> RecordView | None:
        shown = self.stack.currentWidget()
        return shown if isinstance(shown, RecordView) else None

    def show_content(
        self, content: Content, keys: Collection[str] = (), place: int | None = None, joint: int | None = None
    ) -> None:
        """`keys` are features to draw attention to. `place` and `joint` are those of an object to start with."""
        self.content, self._start, sample = content, (place, joint), content.sample
        self._note_choice(None)
        labels = ", ".join(str(each) for each in sample.labels[:8])
        self.caption.setText("  ·  ".join(filter(None, (sample.name, labels))))
        self.caption.setVisible(bool(self.caption.text()))
        self.features.show_content(content)
        self.side.setVisible(content.example.kind is not RecordKind.OTHER)
        self.banner.hide()
        if sample.problems:
            self.banner.say("\n".join([*map(": ".join, sample.problems.items())][:3]), Tone.ERROR)
        self._offer_objects(
            bool(sample.boxes or sample.poses), self.tr("Objects") if sample.boxes else self.tr("Joints")
        )
        fits = {view: view.fit(content) for view in VIEWS}
        offered = [view for view in VIEWS if fits[view] is not Fit.NONE]
        self._offer(offered, self._preferred if self._preferred in offered else max(offered, key=fits.__getitem__))
        self.point_out(keys)
        self._show_view()

    def point_out(self, keys: Collection[str]) -> None:
        specs = self.content.specs if self.content else ()
        self._keys = frozenset(each.key for each in specs if not each.all_keys.isdisjoint(keys))
        if self.view is not None:
            self.view.point_out(self._keys)

    def set_editing(self, editing: bool) -> None:
        self._editing = editing
        self.suspect(self._suspect)

    def suspect(self, suspect: Suspect | None) -> None:
        self._suspect = suspect
        self.objects.show_suspect(suspect)
        if isinstance(self.view, AnnotatedView):
            self.view.set_editing(self._editing, suspect)

    def start_with(self, place: int) -> None:
        self._start = place, None
        if isinstance(self.view, AnnotatedView):
            self.view.start_with(place)

    def _note_choice(self, choice: Choice | None) -> None:
        self.choice = choice
        self.choice_changed.emit()

    def _list_objects(self, objects: Sequence[Object], choice: Choice | None) -> None:
        self.objects.show_objects(objects, choice)
        self._note_choice(choice)

    def show_sample(self, sample: Sample) -> None:
        """For what is not a record, and so has no features."""
        self.show_content(Content(b"", Example(), sample))

    def show_message(self, text: str) -> None:
        self.content = None
        self._note_choice(None)
        self.caption.hide()
        self.banner.hide()
        self.features.show_content(None)
        self._offer_objects(False, "")
        self._offer([], None)
        self.message.setText(text)
        self._raise(self.message)

    def _offer_objects(self, any_there: bool, title: str) -> None:
        self.side.setTabText(0, title)
        self.side.setTabVisible(0, any_there)
        if any_there and self._wants_objects:
            self.side.setCurrentIndex(0)
        if not any_there:
            self.objects.show_objects((), None)

    def _on_side_tab(self, index: int) -> None:
        self._wants_objects = index == 0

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

    def _raise(self, widget: QWidget) -> None:
        self.stack.setCurrentWidget(widget)
        for view in self._views.values():
            if isinstance(view, AnnotatedView):
                view.tools.setVisible(view is widget)

    def _show_view(self) -> None:
        if self.content is None:
            return
        view = self._offered[self.tabs.currentIndex()]
        if view.plots and not self._libraries.have(PLOTS):
            # Importing pyqtgraph takes as long as all the rest of the start, so a plain picture goes up first.
            side = min(self.stack.width(), self.stack.height()) - 2 * _MESSAGE_MARGIN
            image = render_thumbnail(self.content.sample, max(side, 64), ratio=self.devicePixelRatioF())
            self.message.setPixmap(QPixmap.fromImage(image))
            self._raise(self.message)
            return
        shown = self._views.get(view) or self._make(view)
        self._raise(shown)
        shown.show_content(self.content)
        shown.point_out(self._keys)
        if isinstance(shown, AnnotatedView):
            shown.set_editing(self._editing, self._suspect)
            shown.start_with(*self._start)
        else:
            self.objects.show_objects(objects_of(self.content.sample), None)

    def _make(self, view: View) -> RecordView:
        kind = getattr(importlib.import_module(f".{view.module}", __package__), view.widget)
        made: RecordView = kind(self.overlays) if issubclass(kind, AnnotatedView) else kind()
        self.stack.addWidget(self._views.setdefault(view, made))
        if isinstance(made, AnnotatedView):
            self._tools.addWidget(made.tools)
            made.objects_shown.connect(self._list_objects)
            made.edited.connect(self.edited)
            made.chosen.connect(self._on_picture_choice)
        return made

    def _choose(self, choice: Choice | None) -> None:
        self.objects.point_at(choice)
        self._note_choice(choice)
        if isinstance(self.view, AnnotatedView):
            self.view.choose(choice)

    def _on_picture_choice(self, choice: Choice | None) -> None:
        self.objects.point_at(choice)
        self._note_choice(choice)
        if choice is not None:
            self.side.setCurrentWidget(self.objects)

"""One record or one bad item at full size, in place of the tiles that it was picked from."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtWidgets import QStackedWidget, QWidget

from ...core.convert.bad_list import rejected_samples, showable
from ...core.convert.planner import Build
from ...core.output.plan import Reject
from ...core.sample import Sample
from ...core.schema.schema import Content
from ..look.tokens import MARGIN
from ..runtime.task import Failure, Task
from ..views.record_pane import RecordPane
from ..widgets.banner import Banner, Tone
from ..widgets.basics import action, label, row, tool_button
from .wording import full_name


class Inspector(QStackedWidget):
    def __init__(self, overview: QWidget) -> None:
        super().__init__()
        self._overview, self._place = overview, 0
        self._build: Build | None = None
        self._items: Sequence[Content | Reject] = ()
        self._opener: QWidget = overview
        self._task = Task(self)
        self._task.succeeded.connect(self._show_reject)
        self._task.failed.connect(self._show_failure)
        self.pane, self.reason, self.position = RecordPane(), Banner(closable=False), label(muted=True)
        back = action(self.pane, self.tr("Back"), self.tr("Back to the tiles"), self.leave, "Esc")
        self._earlier = action(self.pane, "", self.tr("The one before"), lambda: self._go(self._place - 1), "Left")
        self._later = action(self.pane, "", self.tr("The next one"), lambda: self._go(self._place + 1), "Right")
        self.pane.heading.insertWidget(0, back_button := tool_button(back, "arrow-left"))
        self.pane.setFocusProxy(back_button)
        steps = tool_button(self._earlier, "chevron-left"), self.position, tool_button(self._later, "chevron-right")
        self.pane.top.addSpacing(MARGIN)
        self.pane.top.addLayout(row(*steps, spacing=0))
        self.pane.centre.insertWidget(0, self.reason)
        self.addWidget(overview)
        self.addWidget(self.pane)

    def open(self, build: Build, items: Sequence[Content | Reject], place: int, opener: QWidget) -> None:
        self._build, self._items, self._opener = build, items, opener
        self.setCurrentWidget(self.pane)
        self.pane.setFocus()
        self._go(place)

    def renew(self, build: Build, items: Sequence[Content | Reject]) -> None:
        """While it is open, it follows a change of the options, so that their effect can be seen close up."""
        if self.currentWidget() is self.pane and items:
            self._build, self._items = build, items
            self._go(min(self._place, len(items) - 1))
        else:
            self.leave()

    def leave(self) -> None:
        self._task.abandon()
        had_focus = self.pane.isAncestorOf(self.window().focusWidget() or self)
        self.setCurrentWidget(self._overview)
        if had_focus:
            self._opener.setFocus()

    def _go(self, place: int) -> None:
        self._place, item, build = place, self._items[place], self._build
        self._task.abandon()
        self._earlier.setEnabled(place > 0)
        self._later.setEnabled(place < len(self._items) - 1)
        self.position.setText(self.tr("{0:,} of {1:,}").format(place + 1, len(self._items)))
        self.pane.aside.setVisible(not isinstance(item, Reject))
        if not isinstance(item, Reject):
            self.reason.hide()
            self.pane.show_content(item)
        elif build is not None:
            self.reason.say(f"{full_name(item)}: {item.reason}", Tone.NOTE if item.kept else Tone.WARNING)
            self._task.start(
                lambda job: (item, showable(item.sample)) if item.sample else next(rejected_samples(build, [item], job))
            )

    def _show_reject(self, found: tuple[Reject, Sample | None]) -> None:
        reject, sample = found
        if sample is not None:
            self.pane.show_sample(sample)
        else:
            self.pane.show_message(self.tr("There is no picture to show.\n\n{0}").format(reject.source))

    def _show_failure(self, failure: Failure) -> None:
        self.pane.show_message(failure.message)

"""Step 3: the build as it runs, with what it writes and what it leaves out, and then its result."""

from __future__ import annotations

from collections import deque
from functools import partial

from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from ...core.convert.planner import Build
from ...core.output.plan import Glimpse, Reject
from ...core.output.runner import Result
from ...core.records.example import parse
from ...core.run.jobs import Job, Update
from ...core.schema.schema import Content, Schema
from ..look.tokens import GAP, MARGIN
from ..runtime.task import Task
from ..widgets.basics import bold, column, label
from .bad_frames import BadFrames
from .figures import Figures
from .inspector import Inspector
from .outcome import Outcome
from .tile_view import ROW_TILE, Shown, TileView, record_tile
from .wording import stage_line

_LATEST = 16


def _glimpse(build: Build, payload: bytes, ratio: float, job: Job) -> tuple[Content, Shown]:
    content = Schema([parse(payload)], build.manifest).content(payload)
    return content, record_tile(content, ROW_TILE, ratio)


class RunPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._build: Build | None = None
        self._written = self._unlisted = 0
        self._latest: deque[tuple[Content, Shown]] = deque(maxlen=_LATEST)
        self._drawing = Task(self)
        self._drawing.succeeded.connect(self._show_latest)
        self.figures, self.outcome, self.bad_frames = Figures(), Outcome(), BadFrames()
        self.strip = TileView(self.tr("Records that were just written"), self.tr("Click one to see it"), one_row=True)
        self.strip.opened.connect(self._open_record)
        self.bad_frames.opened.connect(self._open)
        self.bad_heading = bold(label())
        body, scroll = QWidget(), QScrollArea(widgetResizable=True)
        parts = self.figures, self.outcome, self.strip, self.bad_heading, self.bad_frames
        column(body, *parts, None, margin=MARGIN + GAP, spacing=MARGIN)
        scroll.setWidget(body)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        self.inspector = Inspector(scroll)
        column(self, self.inspector)

    @property
    def result(self) -> Result | None:
        return self.outcome.result

    def begin(self, build: Build) -> None:
        self.leave()
        self._build, self._written, self._unlisted = build, 0, 0
        self._latest.clear()
        self.strip.show_tiles(0, self.strip.at, self.tr("Starting the workers…"))
        self.strip.show()
        self.bad_frames.reset(build)
        self.figures.time.say("", "")
        self._show_counts()

    def leave(self) -> None:
        self._drawing.abandon()
        self.outcome.leave()
        self.inspector.leave()

    def show_update(self, update: Update) -> None:
        if (build := self._build) is None:
            return
        progress, rejects = update.progress, [each for each in update.results if isinstance(each, Reject)]
        self.bad_frames.add(rejects)
        # Those that were found while listing have no origin, and are no part of the plan's count.
        self._unlisted += sum(each.left_out for each in rejects if each.origin)
        if progress.stage == "Writing" and progress.total:
            done = build.plan.records - progress.total + progress.done
            self._written = max(self._written, done - self._unlisted)
            if progress.seconds_left is not None:
                self.figures.show_time(progress.seconds_left, progress.rate)
        elif self._written:
            self.figures.time.say("…", stage_line(progress))
        self._show_counts()
        glimpses = [each for each in update.results if isinstance(each, Glimpse)]
        if glimpses and self.isVisible():
            self._drawing.start_next(partial(_glimpse, build, glimpses[-1].payload, self.devicePixelRatioF()))

    def show_stopped(self) -> None:
        self.figures.time.say(self.tr("Stopped"), self.tr("Finished shards are kept, and Resume writes the rest."))
        self.strip.setVisible(bool(self._latest))

    def show_result(self, result: Result) -> None:
        if (build := self._build) is None or (found := self.bad_frames.found) is None:
            return
        if found.count != len(result.rejects):
            self.bad_frames.reset(build, result.rejects)
        self.strip.setVisible(bool(self._latest) and not result.rejects)
        self._written = result.written
        self._show_counts(result.rejected_frames)
        planned = self.tr("of {0:,} in all").format(result.written + result.rejected_frames)
        self.figures.time.say(self.tr("Done"), planned if result.rejected_frames else self.tr("nothing was left out"))
        self.outcome.show_result(build, result)

    def _show_counts(self, final_loss: int | None = None) -> None:
        if (build := self._build) and (found := self.bad_frames.found):
            of_clips = "per_clip" in build.recipe.options
            planned = build.plan.records + found.left_out - self._unlisted if final_loss is None else 0
            self.figures.show_counts(self._written, final_loss or found.left_out, planned, of_clips)
            self.bad_heading.setText(self.tr("Bad frames") if of_clips else self.tr("Bad items"))
            self.bad_heading.setVisible(bool(found.count))

    def _show_latest(self, drawn: tuple[Content, Shown]) -> None:
        self._latest.appendleft(drawn)
        count = min(len(self._latest), max(round(self.strip.width() / ROW_TILE), 1))
        self.strip.show_tiles(count, lambda place: self._latest[place][1])

    def _open_record(self, place: int) -> None:
        self._open([content for content, _ in self._latest], place, self.strip)

    def _open(self, items: list[Content] | list[Reject], place: int, opener: QWidget) -> None:
        if self._build is not None:
            self.inspector.open(self._build, items, place, opener)

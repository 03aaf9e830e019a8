"""What a build leaves out: a card for each cause, with its runs as thumbnails and its remedy."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from ...core.convert.bad_list import BadList, Group, Remedy, rejected_samples
from ...core.convert.planner import Build
from ...core.formats.registry import SOURCES
from ...core.output.causes import Cause
from ...core.output.plan import Reject
from ...core.run.jobs import Job, Update
from ..look.tokens import GAP, MARGIN
from ..runtime.task import Task, pause
from ..views.tiles import Tile
from ..widgets.basics import ShrinkingLabel, bold, button, column, label, row, surface
from . import wording
from .tile_view import ROW_TILE, Shown, TileView, reject_tile

_KEPT_TILES = 600
_PAUSE_MS = 30
_FOLDER_OPTIONS = ("images", "clips")


class Card(QWidget):
    def __init__(self, owner: BadFrames, group: Group) -> None:
        super().__init__()
        self._owner, self.group = owner, group
        self.remedy: Remedy | None = None
        self.heading, self.detail = bold(label(wording.heading(group.cause))), ShrinkingLabel(muted=True)
        self.remedy_button = button("", self.tr("Go back to the choice that would keep them"), self._take_remedy)
        self.file_button = button(self.tr("Show file"), self.tr("Open the folder of the marked one"), self._show_file)
        self.tiles = TileView(self.heading.text(), self.tr("Click one to see it"), one_row=True)
        self.tiles.opened.connect(self._open)
        top = row(self.heading, self.detail, self.file_button, self.remedy_button, spacing=MARGIN)
        top.setStretchFactor(self.detail, 1)
        column(surface(self, "card"), top, self.tiles, margin=MARGIN, spacing=GAP)

    def refresh(self, found: BadList) -> None:
        group, options = self.group, SOURCES[found.build.recipe.kind].options
        self.remedy = found.remedy(group)
        first, action = group.runs[0][0], ""
        more = f"{wording.full_name(first)}: {first.reason}"
        if self.remedy:
            more, action = wording.promise(self.remedy, options[self.remedy.option])
        elif group.cause is Cause.MISSING and options.keys() & _FOLDER_OPTIONS:
            action = self.tr("Choose the folder…")
        self.detail.setText(wording.extent(group, "per_clip" in options) + wording.DOT + more)
        self.remedy_button.setText(action)
        self.remedy_button.setAccessibleName(action)
        self.remedy_button.setVisible(bool(action))
        self.file_button.setVisible(not self.remedy)
        self.tiles.show_tiles(len(group.runs), self._shown)

    def _shown(self, place: int) -> Shown:
        run = self.group.runs[place]
        tip = f"{wording.full_name(run[0])}\n{run[0].reason}"
        return Shown(self._owner.tile_of(run[0]), tip=tip, badge=wording.frames_in(run))

    def _open(self, place: int) -> None:
        runs = self.group.runs
        self._owner.opened.emit([each for run in runs for each in run], sum(map(len, runs[:place])), self.tiles)

    def _take_remedy(self) -> None:
        remedy = self.remedy
        self._owner.remedy_chosen.emit({remedy.option: remedy.value} if remedy else dict.fromkeys(_FOLDER_OPTIONS))

    def _show_file(self) -> None:
        file = Path(self.group.runs[self.tiles.current][0].source)
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(next((each for each in file.parents if each.is_dir()), file))))


class BadFrames(QWidget):
    opened = Signal(object, int, QWidget)
    """A card's rejects, the place of the one that was picked, and the tiles that it was picked from."""
    remedy_chosen = Signal(object)
    """Values by option. None asks only to be taken to that option."""

    def __init__(self) -> None:
        super().__init__()
        self.found: BadList | None = None
        self.cards: dict[Cause | None, Card] = {}
        self._tiles: dict[Reject, Tile] = {}
        self._task, self._pause = Task(self), pause(self, _PAUSE_MS, self._load)
        self._task.updated.connect(self._take_tiles)
        self._task.succeeded.connect(self._load)
        self._layout = column(self, spacing=GAP)

    def reset(self, build: Build, rejects: Sequence[Reject] = ()) -> None:
        self._task.abandon()
        if self.found is None or self.found.build is not build:
            self._tiles.clear()
        for card in self.cards.values():
            card.hide()
            card.deleteLater()
        self.found, self.cards = BadList(build), {}
        self.add(rejects)

    def add(self, rejects: Sequence[Reject]) -> None:
        if rejects and (found := self.found):
            found.add(rejects)
            for place, group in enumerate(found.groups):
                if group.cause not in self.cards:
                    self.cards[group.cause] = Card(self, group)
                    self._layout.insertWidget(place, self.cards[group.cause])
                self.cards[group.cause].refresh(found)

    def tile_of(self, reject: Reject) -> Tile:
        """A blank one until its picture has been read."""
        if reject not in self._tiles and not self._pause.isActive():
            self._pause.start()
        return self._tiles.get(reject) or Tile(caption=wording.short_name(reject))

    def _load(self) -> None:
        if self._task.running or self.found is None:
            return
        build, ratio, cards = self.found.build, self.devicePixelRatioF(), self.cards.values()
        seen = (card.group.runs[place][0] for card in cards for place in card.tiles.visible_places())
        wanted = [each for each in seen if each not in self._tiles]

        def work(job: Job) -> None:
            for reject, sample in rejected_samples(build, wanted, job):
                job.emit((reject, reject_tile(reject, sample, ROW_TILE, ratio)))
                job.flush()

        if wanted:
            self._task.start(work)

    def _take_tiles(self, update: Update) -> None:
        self._tiles.update(update.results)  # type: ignore[arg-type]
        for old in list(self._tiles)[:-_KEPT_TILES]:
            del self._tiles[old]
        for card in self.cards.values():
            card.tiles.viewport().update()

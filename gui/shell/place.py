"""Where the user was in a dataset, kept for when it is next opened."""

from __future__ import annotations

import logging
from typing import Any

from PySide6.QtCore import QObject, QTimer

from ...core.records.dataset import short_name
from ...core.storage.address import path_of
from ...core.storage.home import name_for
from ..browser.browse_screen import BrowseScreen
from ..browser.overview import Mode
from ..insights.filter import Filter
from ..insights.filtering import Filtering
from ..preferences.settings import recall, remember
from ..session import Move, Session
from ..tags.tagging import Tagging

_DATASETS = 30
_PAUSE_MS = 2000
log = logging.getLogger(__name__)


class PlaceKeeper(QObject):
    def __init__(self, browse: BrowseScreen, session: Session) -> None:
        super().__init__(browse)
        self._browse, self._session, self._filtering = browse, session, session.shared(Filtering)
        self._key = name_for(*map(path_of, session.paths))
        self._awaited: dict[str, Any] | None = None
        """The saved place, until indexing has come to it."""
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.save)
        self._started = False

    def restore(self) -> None:
        session, places = self._session, recall("places", dict[str, Any]())
        try:
            if (saved := places.get(self._key)) is not None:
                wanted, mode = Filter.from_json(saved["filter"]), Mode(saved["view"])
                place = None if saved["object"] is None else int(saved["object"])
                self._awaited = {"file": str(saved["file"]), "record": int(saved["record"]), "object": place}
                if saved["split"] in session.dataset.splits:
                    session.set_split(saved["split"], Move.NOWHERE)
                self._filtering.set_filter(wanted, Move.NOWHERE)
                self._browse.overview.choose_mode(mode)
                self._browse.show_page(bool(saved["open"]))
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            log.warning("The place in %s is not restored: %r", session.dataset.name, error)
        self._started = True
        session.grown.connect(self._go_there)
        session.shared(Tagging).made.connect(session.stop_waiting)
        session.travelled.connect(self._stop_waiting)
        scrolled = (
            each.verticalScrollBar().valueChanged for each in (self._browse.overview.grid, self._browse.overview.table)
        )
        for signal in (session.current_changed, self._filtering.changed, self._browse.page_changed, *scrolled):
            signal.connect(self._save_soon)

    def _save_soon(self) -> None:
        if not self._pause.isActive():
            self._pause.start()

    def _stop_waiting(self) -> None:
        self._awaited = None

    def _go_there(self) -> None:
        session, awaited = self._session, self._awaited
        for shard, span in session.dataset.spans() if awaited else ():
            if (
                awaited
                and short_name(shard.file.path, session.dataset) == awaited["file"]
                and 0 <= awaited["record"] < len(span)
            ):
                self._awaited = None
                session.resume_at(span[awaited["record"]], awaited["object"])
        if session.progress is None:
            self._awaited = None

    def save(self) -> None:
        session, browse = self._session, self._browse
        if not self._started:
            return
        where = self._awaited or self._where()
        place = {"view": browse.overview.mode, "open": browse.shows_record, "split": session.split, **where}
        others = [each for each in recall("places", dict[str, Any]()).items() if each[0] != self._key]
        remember(
            "places",
            dict([*others[1 - _DATASETS :], (self._key, place | {"filter": self._filtering.filter.to_json()})]),
        )

    def _where(self) -> dict[str, Any]:
        """The current record, or the first on screen when the user has scrolled away from it."""
        session, browse = self._session, self._browse
        is_indexed = session.awaited is not None and session.awaited[0] < len(session.dataset)
        number, place = (is_indexed and session.awaited) or (session.current, session.place)
        view = browse.overview.table if browse.overview.mode is Mode.TABLE else browse.overview.grid
        seen = view.visible_positions()
        if not view.follow.is_due and not browse.shows_record and seen and session.position not in seen:
            number, place = session.item(seen[0])
        shard, local = session.dataset.locate(number) if number is not None else (session.dataset.shards[0], 0)
        return {"file": short_name(shard.file.path, session.dataset), "record": local, "object": place}

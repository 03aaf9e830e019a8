"""Keep the user's filter applied to the session. Get it with `session.shared(Filtering)`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from ...core.review.tags import NO_RECORDS, Tags, revised
from ...core.run.jobs import Job
from ...core.sample import Array
from ..runtime.task import Failure, Task
from ..session import Move, Session
from ..tags.tagging import Tagging
from .filter import FROM_CHECK, TYPED, UNTAGGED, Facet, Filter, Rule
from .state import Insights

if TYPE_CHECKING:
    from ...core.audit.matching import Matches


class Filtering(QObject):
    changed = Signal()
    noted = Signal()
    """`error`, `notes` or `pending` has changed."""
    accepted = Signal()
    """What was typed has become a rule."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.filter = Filter()
        self.error = ""
        self.notes: Sequence[str] = ()
        """What the filter cannot see."""
        self.pending = False
        """The records on show are still those of an earlier filter."""
        self._session, self._insights, self._tagging = session, session.shared(Insights), session.shared(Tagging)
        self._typed: tuple[str, str] | None = None
        """Text on trial, and the source of the rule that it is to replace. A mistake must not hold up the others."""
        self._move = Move.NOWHERE
        self._task = Task(self)
        self._task.succeeded.connect(self._show)
        self._task.failed.connect(self._on_failure)
        self._insights.catalog_changed.connect(self._apply)
        self._insights.health_changed.connect(self._on_health)
        self._tagging.changed.connect(self._on_tags)

    @property
    def narrows(self) -> bool:
        """Whether some records may be hidden."""
        return bool(self.filter.chosen or self.filter.rules) or self._session.split is not None

    @property
    def is_partial(self) -> bool:
        """More records may come to match, as the scan or the check goes on."""
        insights = self._insights
        return bool(self.filter) and not (insights.checked if self.uses(*FROM_CHECK) else insights.scanned)

    def chosen(self, facet: Facet) -> tuple[str, ...]:
        if facet is Facet.SPLITS:
            return () if self._session.split is None else (self._session.split,)
        return self.filter.chosen.get(facet, ())

    def choose(self, facet: Facet, *values: str) -> None:
        """A split needs no scan, so the session keeps it, and only one at a time."""
        if facet is Facet.SPLITS:
            self._session.set_split(values[-1] if values else None)
            self.changed.emit()
        else:
            self.set_filter(self.filter.choosing(facet, values))

    def toggle(self, facet: Facet, value: str) -> None:
        chosen = self.chosen(facet)
        self.choose(facet, *([each for each in chosen if each != value] if value in chosen else [*chosen, value]))

    def set_rule(self, source: str, rule: Rule | None) -> None:
        self.set_filter(self.filter.with_rule(source, rule))

    def set_order(self, sort: str, descending: bool = False) -> None:
        self.set_filter(replace(self.filter, sort=sort, descending=descending), Move.TO_TOP)

    def clear(self) -> None:
        """The order stays."""
        if self._session.split is not None:
            self._session.set_split(None)
        self.set_filter(replace(self.filter, chosen={}, rules={}))

    def set_filter(self, wanted: Filter, move: Move = Move.ALONG) -> None:
        self.filter, self._move = wanted, max(self._move, move)
        self.error, self.notes, self.pending, self._typed = "", (), True, None
        self.changed.emit()
        self._apply()
        self.noted.emit()

    def try_text(self, text: str, instead_of: str = "") -> None:
        self._typed, self._move = (text, instead_of), max(self._move, Move.ALONG)
        self.error, self.pending = "", True
        self._apply()
        self.noted.emit()

    def drop_text(self) -> None:
        if self._typed or self.error:
            self.set_filter(self.filter, Move.NOWHERE)

    def as_sql(self) -> str:
        catalog, whole = self._insights.catalog, self.filter.choosing(Facet.SPLITS, self.chosen(Facet.SPLITS))
        return "" if catalog is None else whole.condition(catalog)

    def uses(self, *derived: str) -> bool:
        return self._insights.catalog is not None and self.filter.uses(self._insights.catalog, *derived)

    def _apply(self) -> None:
        catalog, before, typed = self._insights.catalog, self.filter, self._typed
        self._task.abandon()
        if not (before or typed):
            self._set_records(None)
        elif catalog is not None:
            health, tags, search = self._insights.health, self._tagging.tags, self.tr("contains “{0}”")

            def work(job: Job) -> tuple[Filter, Matches]:
                from ...core.catalog.query import tidied
                from ...core.catalog.typed_filter import read_filter

                wanted = before
                if typed is not None:
                    condition, sought = read_filter(catalog, text := tidied(typed[0]))
                    rule = Rule(text if sought is None else search.format(sought), condition)
                    wanted = before.with_rule(typed[1], None).with_rule(TYPED + text, rule)
                return wanted, wanted.matches(catalog, health, tags, job)

            self._task.start(work)

    def _set_records(self, numbers: Array | None) -> None:
        move, self._move, self.pending = self._move, Move.NOWHERE, False
        if numbers is not None or self._session.filter is not None:
            self._session.set_filter(numbers, move)

    def _show(self, outcome: tuple[Filter, Matches]) -> None:
        self.filter, (numbers, self.notes) = outcome
        typed, self._typed, self.error = self._typed, None, "" if self._typed else self.error
        self._set_records(numbers)
        if self.uses(*FROM_CHECK):
            self._insights.want_health()
        if typed is not None:
            self.accepted.emit()
            self.changed.emit()
        self.noted.emit()

    def _on_failure(self, failure: Failure) -> None:
        # A column may yet turn up while the scan goes on, and the filter is tried again with each part of it.
        if self._insights.recover_from(failure) or not self._insights.scanned:
            return
        self.error = failure.message[:1].upper() + failure.message[1:]
        if self._typed is not None:
            self._typed = None
            self._move = Move.NOWHERE
            self._apply()
        else:
            self._set_records(NO_RECORDS)
        self.noted.emit()

    def _on_health(self) -> None:
        if self.uses(*FROM_CHECK):
            self._apply()

    def _on_tags(self) -> None:
        """A record that has left the chosen tags goes at once, so that the next key meets the next record."""
        tags, shown, chosen = self._tagging.tags, self._session.filter, self.chosen(Facet.TAGS)
        if chosen and shown is not None:
            kept = Tags({name: tags[name] for name in chosen}).tagged()
            self._session.drop(revised(tags.tagged() if UNTAGGED in chosen else shown, removed=kept))
        if self.uses("tags", "marked"):
            self._apply()

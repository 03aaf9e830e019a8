"""How many records each value of each facet would show. Get them with `session.shared(FacetCounts)`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal

from ...core.audit.findings import WITHOUT_ROWS, Findings, Health
from ...core.records.dataset import Dataset, short_name
from ...core.review.tags import Tags
from ...core.run.jobs import Job
from ...core.sample import Array
from ..insights.filter import UNTAGGED, Facet, Filter
from ..insights.filtering import Filtering
from ..insights.object_listing import object_facet
from ..insights.state import Insights
from ..runtime.task import Failure, Task
from ..session import Session
from ..tags.tagging import Tagging

if TYPE_CHECKING:
    from ...core.catalog.catalog import Catalog

MAX_CLASSES = 1000


@dataclass(frozen=True)
class Counts:
    values: Mapping[str, int] = field(default_factory=dict)
    """Those of the whole dataset, in an order that no filter changes."""
    left_out: int = 0
    numbers: Mapping[str, int] = field(default_factory=dict)
    """Of classes."""
    shared: tuple[int, int] = (0, 0)
    """How many characters at their start and their end the values have in common, and can lose when space is short."""


def _shared_ends(names: list[str]) -> tuple[int, int]:
    """In whole words."""

    def shared(lists: list[list[str]]) -> list[str]:
        return [same[0] for same in takewhile(lambda each: len(set(each)) == 1, zip(*lists, strict=False))]

    words = [re.findall(r"[^\W_]+|.", name, re.DOTALL) for name in names]
    start = shared(words)
    return len("".join(start)), len("".join(shared([each[len(start) :][::-1] for each in words])))


@dataclass(frozen=True)
class _Question:
    dataset: Dataset
    catalog: Catalog | None
    health: Health | None
    dropped: Array
    tags: Tags
    filter: Filter
    filtered: Array | None
    split: str | None
    object_facet: Facet
    counts_objects: bool

    def answer(self, facet: Facet, job: Job) -> Counts:
        """A facet's own choice is left aside, so that its other values say what they would add."""
        catalog, numbers = self.catalog, self.filtered
        if facet in self.filter.chosen and catalog is not None:
            numbers = self.filter.choosing(facet, ()).matches(catalog, self.health, self.tags, job).numbers
        spans = list(self.dataset.spans())
        shown = np.full(spans[-1][1].stop, numbers is None)
        if numbers is not None:
            shown[numbers] = True
        shown[self.dropped] = False
        for shard, span in spans:
            job.check()
            if shard.damage:
                shown[[span[each.record] for each in shard.damage if each.record < len(span)]] = False
            if facet is not Facet.SPLITS and self.split not in (None, shard.file.split):
                shown[span.start : span.stop] = False
        if facet in (Facet.SPLITS, Facet.FILES):
            counts = Counter[str]()
            for shard, span in spans:
                job.check()
                name = shard.file.split if facet is Facet.SPLITS else short_name(shard.file.path, self.dataset)
                counts[name] += int(shown[span.start : span.stop].sum())
            return Counts(counts, shared=_shared_ends(list(counts))) if len(counts) > 1 else Counts()
        if facet is Facet.TAGS:
            tagged = {name: int(shown[self.tags[name]].sum()) for name in self.tags}
            untagged = {UNTAGGED: int(shown.sum() - shown[self.tags.tagged()].sum())}
            return Counts(tagged | untagged if tagged or facet in self.filter.chosen else {})
        if facet is Facet.FINDINGS:
            findings = self.health.findings if self.health else Findings()
            groups = {code: span for code, span in findings.groups().items() if code not in WITHOUT_ROWS}
            found = {code: findings.numbers[span.start : span.stop] for code, span in groups.items()}
            return Counts({code: int(shown[np.unique(own[own >= 0])].sum()) for code, own in found.items()})
        return self._classes(facet, shown, job)

    def _classes(self, facet: Facet, shown: Array, job: Job) -> Counts:
        catalog = self.catalog
        if catalog is None or not catalog.has(facet) or facet not in (Facet.CLASSES, self.object_facet):
            return Counts()
        from ...core.catalog.facets import class_counts, class_numbers

        of_objects = self.counts_objects and facet is self.object_facet
        column = Facet.OBJECT_CLASSES if of_objects else facet
        with catalog.connect(job) as database:
            counts, left_out = class_counts(database, column, MAX_CLASSES, not of_objects)
            numbers = class_numbers(database, counts) if facet is Facet.CLASSES else {}
        if shown.sum() < catalog.records:
            with catalog.connect(job, np.flatnonzero(shown)) as database:
                own, more = class_counts(database, column, MAX_CLASSES, not of_objects)
            left_out += len(counts)
            counts = {name: 0 for name in counts if name in own or not more} | own
            left_out = max(left_out - len(counts), 0)
        return Counts(counts, left_out, numbers)


class FacetCounts(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.counts = dict.fromkeys(Facet, Counts())
        self._session, self._insights = session, session.shared(Insights)
        self._filtering, self._tagging = session.shared(Filtering), session.shared(Tagging)
        self._due: set[Facet] = set()
        self._task = Task(self)
        self._task.succeeded.connect(self._show)
        self._task.failed.connect(self._on_failure)
        self._watched = self._outdated = False
        session.indexed.connect(self._count_all)
        session.items_changed.connect(self._count_if_watched)
        self._insights.catalog_changed.connect(self._on_catalog)
        self._insights.health_changed.connect(self._count_findings)
        self._tagging.changed.connect(self._count_tags)

    def watch(self, watched: bool) -> None:
        """While nobody sees the counts, only the values are kept up to date, for those who type one."""
        self._watched = watched
        if self._outdated:
            self._count_if_watched()

    def _count_if_watched(self) -> None:
        self._outdated = True
        if self._watched:
            self._count_all()

    def _on_catalog(self) -> None:
        (self._count_all if self._insights.scanned else self._count_if_watched)()

    def _count_all(self) -> None:
        self._outdated = False
        self._count(Facet)

    def _count_findings(self) -> None:
        self._count([Facet.FINDINGS, Facet.SPLITS, Facet.FILES])

    def _count_tags(self) -> None:
        self._count([Facet.TAGS])

    def _count(self, facets: Iterable[Facet]) -> None:
        """A count that has begun is let finish, or during a scan none might ever be shown."""
        self._due.update(facets)
        if self._task.running or not self._due:
            return
        session, insights, due, self._due = self._session, self._insights, self._due, set()
        question = _Question(
            session.dataset,
            insights.catalog,
            insights.health,
            session.dropped,
            self._tagging.tags,
            self._filtering.filter,
            session.filter,
            session.split,
            object_facet(session),
            session.shows_objects,
        )
        self._task.start(lambda job: {facet: question.answer(facet, job) for facet in due})

    def _show(self, counts: dict[Facet, Counts]) -> None:
        self.counts |= counts
        self.changed.emit()
        self._count(())

    def _on_failure(self, failure: Failure) -> None:
        # A condition that cannot be used is the filter's to report.
        if not self._insights.recover_from(failure) and failure.details:
            self._session.failed.emit(failure)
        self._count(())

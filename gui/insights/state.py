"""The scan and the findings of an open dataset. Get them with `session.shared(Insights)`."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject, Signal

from ...core.audit.findings import Findings, Health
from ...core.audit.outdated import outdated
from ...core.audit.right_poses import without_right
from ...core.run.jobs import Job, Progress, Update
from ...core.schema.edits.editor import Change
from ...core.schema.edits.kinds import SwapSides
from ..runtime.libraries import TABLES, load
from ..runtime.task import Failure, Task, pause
from ..session import Session

if TYPE_CHECKING:
    from ...core.catalog.catalog import Catalog

_AFTER_EDIT_MS = 300
_HEAD_START_MS = 200
"""For the first pictures."""
CHECKED_UNASKED_BYTES = 2 * 10**9
"""The check decodes every image, so on more than this it waits to be asked for."""


class Insights(QObject):
    """Both results grow as the work goes on."""

    catalog_changed = Signal()
    health_changed = Signal()
    progressed = Signal()
    """`progress`, `stopped` or `failure` has changed."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.catalog: Catalog | None = None
        self.health: Health | None = None
        """Without what the user has dealt with since the check."""
        self.right: Set[int] = frozenset()
        """The digests of the poses that the user has marked as right."""
        self._found: Health | None = None
        self._checked: Sequence[Change] = ()
        """The changes that `_found` has seen."""
        self._earlier: list[tuple[Health, Sequence[Change]]] = []
        """The first whole check and the last few. One of them has the findings that an undo brings back."""
        self._stored_schema = session.stored_schema
        self._rescan = self._recheck = False
        """There have been edits. The earlier results stay on show until the new ones are whole."""
        self._soon = pause(self, _AFTER_EDIT_MS, self._go_on)
        self.progress: Progress | None = None
        """None while nothing runs."""
        self.stopped = False
        self.failure: Failure | None = None
        self._session = session
        self._wants_catalog = self.wants_health = False
        self._task = Task(self)
        self._task.updated.connect(self._on_update)
        self._task.succeeded.connect(self._on_done)
        self._task.cancelled.connect(self._on_stopped)
        self._task.failed.connect(self._on_failure)
        session.grown.connect(self._go_on)
        session.schema_changed.connect(self._on_schema)
        session.edited.connect(self._on_edited)
        session.sample_changed.connect(self.start_again)

    @property
    def findings(self) -> Findings:
        return self.health.findings if self.health else Findings()

    @property
    def scanned(self) -> bool:
        return self.catalog is not None and self.catalog.complete

    @property
    def checked(self) -> bool:
        return self.health is not None and self.health.complete

    @property
    def catches_up(self) -> bool:
        """With edits."""
        return self._rescan or self._recheck

    def start(self) -> None:
        small = self._session.dataset.size <= CHECKED_UNASKED_BYTES
        pause(self, _HEAD_START_MS, self.want_health if small else self.want_catalog).start()

    def check_now(self) -> None:
        """Also after it was stopped."""
        if self._session.has_all():
            self._wants_catalog = self.wants_health = True
            self.resume()

    def want_catalog(self) -> None:
        self._wants_catalog = True
        self._go_on()

    def want_health(self) -> None:
        self.wants_health = True
        self.want_catalog()

    def stop(self) -> None:
        if self._task.running:
            self._task.cancel()
        elif self.progress is not None:
            self._on_stopped()

    def resume(self) -> None:
        self.stopped, self.failure = False, None
        self._go_on()

    def start_again(self) -> None:
        self._task.abandon()
        self.catalog = self.health = self._found = None
        self._rescan = self._recheck = False
        self._earlier = []
        self.catalog_changed.emit()
        self.health_changed.emit()
        self.resume()

    def recover_from(self, failure: Failure) -> bool:
        """A query has failed. Whether that was only because the cache was emptied, which a new scan mends."""
        from ...core.catalog.catalog import CacheEmptiedError

        if emptied := isinstance(failure.error, CacheEmptiedError):
            self.start_again()
        return emptied

    def _go_on(self) -> None:
        if self._task.running or self._soon.isActive() or self.stopped or self.failure:
            return
        dataset, schema, catalog = self._session.dataset, self._session.schema, None if self._rescan else self.catalog
        sampled = self._session.sampled
        poses = (
            self._found.poses
            if self._found and not any(isinstance(c.edit, SwapSides) for c in self._unseen())
            else None
        )

        def work(job: Job) -> object:
            # Imported here, so that the window does not wait for DuckDB and Arrow.
            load(TABLES)
            from ...core.audit.health import check_catalog
            from ...core.catalog.scan import scan
            from ...core.catalog.sql import keywords

            keywords()  # The panels will need them on the window's thread, and the first call is slow.
            if catalog is None or not catalog.complete:
                return scan(dataset.first(sampled) if sampled else dataset, schema, job)
            return check_catalog(catalog, job, models=poses.models if poses else None)

        to_scan, to_check = self._rescan or not self.scanned, (self._recheck or not self.checked) and not sampled
        if (self._wants_catalog and to_scan) or (self.wants_health and to_check):
            self.progress = self._session.progress or Progress()
            if self._session.progress is None:
                self._task.start(work)
        else:
            self.progress = None
        self.progressed.emit()

    def _take(self, result: object) -> None:
        if isinstance(result, Health):
            if result.complete or not self._recheck:
                self._found, self._checked, self._recheck = result, self._session.changes, False
                if result.complete:
                    self._earlier = [*self._earlier[:1], *self._earlier[1:][-2:], (result, self._checked)]
                self._show_health()
        elif (catalog := cast("Catalog", result)).complete or not self._rescan:
            self.catalog, self._rescan = catalog, False
            self.catalog_changed.emit()

    def set_right(self, digests: Set[int]) -> None:
        self.right = digests
        self._show_health()

    @property
    def right_here(self) -> set[int]:
        """Those of `right` that would be findings in this dataset."""
        return {each.digest for each in self._found.findings.suspicions.values()} & self.right if self._found else set()

    def _unseen(self) -> set[Change]:
        """What has been done or undone since the check."""
        return {*self._checked} ^ {*self._session.changes}

    def _show_health(self) -> None:
        if self._found is not None:
            self.health = without_right(self._found, self.right)
            findings = self.health.findings
            self.health = replace(self.health, findings=findings.without(outdated(findings, self._unseen())))
            self.health_changed.emit()

    def _on_edited(self) -> None:
        self._task.abandon()
        self._rescan, self._recheck = self.scanned, self.checked
        self._soon.start()
        now = {*self._session.changes}
        if not now.issuperset(self._checked):
            fitting = (each for each in reversed(self._earlier) if now.issuperset(each[1]))
            self._found, self._checked = next(fitting, (self._found, self._checked))
        self._show_health()

    def _on_update(self, update: Update) -> None:
        self.progress = update.progress
        if update.results:
            self._take(update.results[-1])
        self.progressed.emit()

    def _on_done(self, result: object) -> None:
        self._take(result)
        if self.catalog is not None and self.catalog.schema is not self._session.schema and not self._rescan:
            self._stored_schema = self._stored_schema if self._session.changes else self.catalog.schema
            self._session.settle(self.catalog.schema)
        self._go_on()

    def _on_schema(self) -> None:
        if self._stored_schema is not self._session.stored_schema:
            self._stored_schema = self._session.stored_schema
            self.start_again()

    def _on_stopped(self) -> None:
        self.progress, self.stopped = None, True
        self.progressed.emit()

    def _on_failure(self, failure: Failure) -> None:
        if not self.recover_from(failure):
            self.progress, self.failure = None, failure
            self._session.note_failure(failure)
            self.progressed.emit()

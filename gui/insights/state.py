"""The scan and the findings of an open dataset. Get them with `session.shared(Insights)`."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject, Signal

from ...core.audit.findings import Findings, Health
from ...core.run.jobs import Job, Progress, Update
from ..runtime.libraries import TABLES, load
from ..runtime.task import Failure, Task, pause
from ..session import Session

if TYPE_CHECKING:
    from ...core.catalog.catalog import Catalog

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

    @property
    def findings(self) -> Findings:
        return self.health.findings if self.health else Findings()

    @property
    def scanned(self) -> bool:
        return self.catalog is not None and self.catalog.complete

    @property
    def checked(self) -> bool:
        return self.health is not None and self.health.complete

    def start(self) -> None:
        small = self._session.dataset.size <= CHECKED_UNASKED_BYTES
        pause(self, _HEAD_START_MS, self.want_health if small else self.want_catalog).start()

    def check_now(self) -> None:
        """Also after it was stopped."""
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
        self.catalog = self.health = None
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
        if self._task.running or self.stopped or self.failure:
            return
        dataset, schema, catalog = self._session.dataset, self._session.schema, self.catalog

        def work(job: Job) -> object:
            # Imported here, so that the window does not wait for DuckDB and Arrow.
            load(TABLES)
            from ...core.audit.health import check_catalog
            from ...core.catalog.scan import scan
            from ...core.catalog.sql import keywords

            keywords()  # The panels will need them on the window's thread, and the first call is slow.
            return check_catalog(catalog, job) if catalog and catalog.complete else scan(dataset, schema, job)

        if (self._wants_catalog and not self.scanned) or (self.wants_health and not self.checked):
            self.progress = self._session.progress or Progress()
            if self._session.progress is None:
                self._task.start(work)
        else:
            self.progress = None
        self.progressed.emit()

    def _take(self, result: object) -> None:
        if isinstance(result, Health):
            self.health = result
            self.health_changed.emit()
        else:
            self.catalog = cast("Catalog", result)
            self.catalog_changed.emit()

    def _on_update(self, update: Update) -> None:
        self.progress = update.progress
        if update.results:
            self._take(update.results[-1])
        self.progressed.emit()

    def _on_done(self, result: object) -> None:
        self._take(result)
        if self.catalog is not None and self.catalog.schema is not self._session.schema:
            self._session.set_schema(self.catalog.schema)  # The scan has settled keys that the first records lack.
        self._go_on()

    def _on_schema(self) -> None:
        if self.catalog is None or self.catalog.schema is not self._session.schema:
            self.start_again()

    def _on_stopped(self) -> None:
        self.progress, self.stopped = None, True
        self.progressed.emit()

    def _on_failure(self, failure: Failure) -> None:
        if not self.recover_from(failure):
            self.progress, self.failure = None, failure
            self._session.note_failure(failure)
            self.progressed.emit()

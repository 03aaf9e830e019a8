"""Keep the session's tiles up to date while they are objects."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from ...core.run.jobs import Job
from ...core.schema.spec import Role
from ..runtime.task import Failure, Task
from ..session import Session, as_array
from .filter import Facet
from .filtering import Filtering
from .state import Insights

if TYPE_CHECKING:
    from ...core.catalog.facets import Objects


def has_objects(session: Session) -> bool:
    return any(each.role in (Role.BOXES, Role.JOINTS) for each in session.schema.specs)


def object_facet(session: Session) -> Facet:
    """Boxes have a facet of their own where the records have classes too."""
    roles = {each.role for each in session.schema.specs}
    return Facet.OBJECT_CLASSES if {Role.LABEL, Role.BOXES} <= roles else Facet.CLASSES


class ObjectListing(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._insights, self._filtering = session, session.shared(Insights), session.shared(Filtering)
        self._task = Task(self)
        self._task.succeeded.connect(self._show)
        self._task.failed.connect(self._on_failure)
        session.rows_changed.connect(self._list)
        self._insights.catalog_changed.connect(self._list)

    def show_objects(self, shown: bool) -> None:
        self._session.show_objects(shown)
        self._list()

    def _list(self) -> None:
        session, catalog = self._session, self._insights.catalog
        self._task.abandon()
        if catalog is None or not session.shows_objects:
            return
        rows, classes = session.rows, self._filtering.chosen(object_facet(session))
        by_class = not self._filtering.filter.sort

        def work(job: Job) -> Objects:
            from ...core.catalog.facets import objects_in

            return objects_in(catalog, as_array(rows), classes, by_class, job)

        self._task.start(work)

    def _show(self, objects: Objects) -> None:
        self._session.set_objects(*objects)

    def _on_failure(self, failure: Failure) -> None:
        if not self._insights.recover_from(failure):
            self._session.failed.emit(failure)

"""The conditions and the order that panels have chosen, kept applied to the session."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from ...core.audit.findings import Code
from ...core.audit.matching import Matches, matching
from ...core.catalog.query import Query, uses
from ...core.catalog.sql import literal
from ...core.sample import Array
from ..preferences.language import translated
from ..runtime.task import Failure, Task
from ..session import Session
from .state import Insights

# Where a rule comes from. Each source holds one at a time, and any other text is a source too.
CLASSES, FINDING, MARKS, TYPED = "classes", "finding", "marks", "typed"


@dataclass(frozen=True)
class Rule:
    label: str
    condition: str

    @classmethod
    def of_finding(cls, code: Code) -> Rule:
        return cls(translated(code.heading), f'list_contains("#findings", {literal(str(code))})')


class Filtering(QObject):
    """Records are on show when they meet every rule."""

    changed = Signal()
    noted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rules: dict[str, Rule] = {}
        self.sort, self.descending = "", False
        self.error = ""
        self.notes: Sequence[str] = ()
        """What the rules cannot see."""
        self._session, self._insights = session, session.shared(Insights)
        self._applied: Array | None = None
        self._task = Task(self)
        self._task.succeeded.connect(self._show)
        self._task.failed.connect(self._on_failure)
        self._insights.catalog_changed.connect(self._apply)
        self._insights.health_changed.connect(self._on_health)
        session.marks_changed.connect(self._on_marks)
        session.rows_changed.connect(self._on_rows)

    @property
    def condition(self) -> str:
        conditions = [rule.condition for rule in self.rules.values()]
        # A typed condition may end in a comment.
        bracketed = (f"({each}\n)" if "--" in each else f"({each})" for each in conditions)
        return conditions[0] if len(conditions) == 1 else " AND ".join(bracketed)

    def set_rule(self, source: str, rule: Rule | None) -> None:
        if rule is None:
            self.rules.pop(source, None)
        else:
            self.rules[source] = rule
        self._on_edit()

    def set_order(self, column: str, descending: bool) -> None:
        self.sort, self.descending = column, descending
        self._on_edit()

    def _on_edit(self) -> None:
        self.error, self.notes = "", ()
        self._refresh()
        self.changed.emit()

    def _refresh(self) -> None:
        if self.rules or self.sort:
            self._apply()
        else:
            self._task.abandon()
            self._applied = None
            self._session.set_filter(None)

    def _query(self) -> Query:
        return Query(self.condition, self.sort, self.descending)

    def _uses(self, *derived: str) -> bool:
        return self._insights.catalog is not None and uses(self._insights.catalog, self._query(), *derived)

    def _apply(self) -> None:
        catalog, query = self._insights.catalog, self._query()
        if catalog is None or not (self.rules or self.sort):
            self._task.abandon()
            return
        if self._uses("finding", "findings"):
            self._insights.want_health()
        findings, marked = self._insights.findings, list(self._session.marked)
        self._task.start(lambda job: matching(catalog, query, job, findings, marked))

    def _show(self, matches: Matches) -> None:
        numbers, self.notes = matches
        labels = [" ".join(rule.label.split()) for rule in self.rules.values()]
        if self.sort:
            labels.append(self.tr("sorted by {0}").format(self.sort))
        if not self._insights.scanned:
            labels.append(self.tr("among the records scanned so far"))
        elif self._uses("finding", "findings") and not self._insights.checked:
            labels.append(self.tr("by the findings so far"))
        self._applied = numbers
        self._session.set_filter(numbers, "  ·  ".join(labels))
        self.noted.emit()

    def _on_failure(self, failure: Failure) -> None:
        if not self._insights.recover_from(failure):
            # A typed mistake must not hold up the other rules.
            if TYPED in self.rules and self._insights.scanned:
                del self.rules[TYPED]
                self._refresh()
            self.error = failure.message[:1].upper() + failure.message[1:]
            self.changed.emit()

    def _on_health(self) -> None:
        if self._uses("finding", "findings"):
            self._apply()

    def _on_marks(self) -> None:
        if self._uses("marked"):
            self._apply()

    def _on_rows(self) -> None:
        if self._session.filter is not self._applied:  # Someone else has replaced the filter, or taken it away.
            self._task.abandon()
            self.rules, self.sort, self.error, self._applied = {}, "", "", self._session.filter
            self.notes = ()
            self.changed.emit()

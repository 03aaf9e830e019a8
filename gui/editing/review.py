"""Going through the odd poses, one key each. Get it with `session.shared(Review)`."""

from __future__ import annotations

import threading
from collections.abc import Set
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from ...core.audit.findings import Code
from ...core.audit.suspicion import Suspicion
from ...core.review.verdicts import right_poses, store_right_poses
from ...core.sample import Array
from ...core.schema.edits.editor import Change
from ..history import History, Step
from ..insights.filter import UNUSUAL, Facet, Filter
from ..insights.filtering import Filtering
from ..insights.state import Insights
from ..runtime.task import Task
from ..session import Session
from .editing import Editing


class Review(QObject):
    said = Signal(str)
    ended = Signal()
    """The last odd pose on show has had its answer."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._insights, self._editing = session, session.shared(Insights), session.shared(Editing)
        self._due: list[tuple[Set[int], Set[int]]] = []
        self._lock = threading.Lock()
        self._reading, self._writing = Task(self), Task(self)
        self._writing.failed.connect(session.failed)
        self._reading.succeeded.connect(self._insights.set_right)
        self._reading.failed.connect(session.failed)
        self._reading.start(lambda job: right_poses())

    def suspicions(self, numbers: Array | None = None) -> list[tuple[int, Suspicion]]:
        """Those that are open in these records, or in all."""
        findings = self._insights.findings
        places = np.array(list(findings.suspicions), np.int64)
        places = places if numbers is None else places[np.isin(findings.numbers[places], numbers)]
        return [(int(findings.numbers[place]), findings.suspicions[place]) for place in places.tolist()]

    def start(self) -> None:
        """With the most unusual."""
        health, session = self._insights.health, self._session
        if health is None or health.poses is None or not (waiting := self._waiting()).size:
            self._insights.check_now()
            self.said.emit(self.tr("No pose looks wrong." if self._insights.checked else "No findings so far."))
            return
        filtering = session.shared(Filtering)
        filtering.clear()
        filtering.set_filter(
            replace(Filter().choosing(Facet.FINDINGS, (Code.ODD_POSE,)), sort=UNUSUAL, descending=True)
        )
        scores = np.where(np.isin(health.poses.records, waiting), health.poses.unusual, -np.inf)
        session.reveal(int(health.poses.records[scores == scores.max()].min()))

    def _waiting(self) -> Array:
        findings = self._insights.findings
        numbers: Array = findings.numbers[list(findings.suspicions)]
        return numbers

    def answer(self, is_right: bool) -> None:
        """For the first odd pose of the open record, and then on to the next."""
        session = self._session
        if (number := session.current) is None:
            return
        if own := self.suspicions(np.array([session.current])):
            (self.confirm if is_right else self.fix)(own[:1])
        elif session.current != session.pinned:  # One that was mended by hand needs no answer.
            self.said.emit(self.tr("This record has no odd pose. J goes to the next finding."))
            return
        if not self.suspicions(np.array([number])) and not session.go_among(self._waiting(), 1):
            self.ended.emit()

    def fix(self, suspicions: list[tuple[int, Suspicion]]) -> None:
        self._editing.do([Change.of_one(each.fix, number) for number, each in suspicions])

    def confirm(self, suspicions: list[tuple[int, Suspicion]]) -> None:
        digests = {each.digest for _, each in suspicions} - self._insights.right

        def undo() -> None:
            self._mark(set(), digests)
            self._session.go_to(suspicions[0][0])

        if digests:
            self._session.shared(History).do(Step(undo, partial(self._mark, digests, set())))
            self.said.emit(self.tr("Marked as right"))

    def ask_again(self) -> None:
        digests, mark = self._insights.right_here, self._mark
        self._session.shared(History).do(Step(partial(mark, digests, set()), partial(mark, set(), digests)))

    def _mark(self, added: Set[int], removed: Set[int]) -> None:
        self._insights.set_right((self._insights.right | added) - removed)
        self._due.append((added, removed))
        # The work cannot be cancelled, so closing the window waits for it.
        self._writing.start(lambda job: self._flush())

    def _flush(self) -> None:
        with self._lock:
            while self._due:
                store_right_poses(*self._due[0])
                del self._due[0]

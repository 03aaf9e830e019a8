"""A record's findings and tags, in a few words each. Get them with `session.shared(Badges)`."""

from __future__ import annotations

from PySide6.QtCore import QObject, Signal

from ...core.audit.findings import Code
from ...core.review.tags import LEFT_OUT, holds
from ..editing.wording import suspected
from ..insights.state import Insights
from ..look.tokens import colour
from ..preferences.language import translated
from ..session import Session
from ..tags.tagging import Tagging
from ..views.tiles import Badge


class Badges(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._insights, self._tagging = session.shared(Insights), session.shared(Tagging)
        for signal in (self._insights.health_changed, self._tagging.changed, self._tagging.names_changed):
            signal.connect(self.changed)

    def __bool__(self) -> bool:
        """Whether any record has one."""
        return bool(self._tagging.tags) or bool((self._insights.findings.numbers >= 0).any())

    def of(self, number: int) -> list[Badge]:
        found: dict[Code, Badge] = {}
        for finding in self._insights.findings.of(number):
            text = translated(finding.code.heading)
            if finding.twin is not None:
                texts = {
                    Code.DUPLICATE: self.tr("Same image as {0}"),
                    Code.NEAR_DUPLICATE: self.tr("Nearly the same as {0}"),
                }
                text = texts.get(finding.code, self.tr("Also in another split: {0}")).format(finding.twin)
            elif finding.suspicion is not None:
                text = suspected(finding.suspicion)
            found.setdefault(finding.code, Badge(text, colour(finding.code.severity)))
        return [
            *found.values(),
            *(Badge(name, self._tagging.colour_of(name)) for name in self._tagging.tags.of(number)),
        ]

    def is_left_out(self, number: int) -> bool:
        return holds(self._tagging.tags[LEFT_OUT], number)

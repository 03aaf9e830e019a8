"""What the health check has found in the open record."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton, QScrollArea, QSizePolicy, QWidget

from ...core.audit.findings import Code, Finding
from ...core.audit.suspicion import Suspicion
from ..editing.review import Review
from ..editing.wording import remedy, suspected
from ..insights.numbering import cause_of, place_in_file
from ..insights.state import Insights
from ..look.tokens import GAP, TIGHT
from ..overlays.registry import DEFAULT_STYLE
from ..preferences.language import translated
from ..session import Session
from ..views.tiles import Tile, make_tile
from ..widgets.banner import Tone, paint_tone
from ..widgets.basics import bold, button, column, label, plain_tip, primary, row
from .loader import RowLoader

_CAUSES = 3
_TWINS = 3
_TWIN_SIDE = 56


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:].rstrip(".")


class Card(QWidget):
    def __init__(self, code: Code, causes: list[str], heading: str = "", advice: str = "") -> None:
        super().__init__()
        self._tone = Tone(code.severity)
        self.heading, self.cause = (
            bold(label(heading or translated(code.heading), wrap=True)),
            label("\n".join(causes), wrap=True),
        )
        self.cause.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        parts = self.heading, self.cause, label(advice or translated(code.fix), wrap=True, muted=True)
        for each in parts:
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            each.setWordWrap(True)
        self.lines = column(self, *parts, spacing=TIGHT)
        self.lines.setContentsMargins(GAP + TIGHT, GAP, GAP, GAP)

    def paintEvent(self, event: QPaintEvent) -> None:
        paint_tone(self, self._tone)


class FindingCards(QScrollArea):
    """A card for each kind of finding. A repeated picture comes with its twins."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._insights = session, session.shared(Insights)
        self.cards: list[Card] = []
        self.twins: dict[int, QPushButton] = {}
        self.suspicion: Suspicion | None = None
        """Of the record's first odd pose, which the two `answers` are about."""
        self.answers: list[QPushButton] = []
        self._shown: tuple[list[Finding], list[Finding]] = [], []
        make = partial(make_tile, size=2 * _TWIN_SIDE, style=DEFAULT_STYLE, ratio=2)
        self._tiles: RowLoader[Tile] = RowLoader(self, session, make, 2 * _TWINS)
        self._tiles.loaded.connect(self._show_twins)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.hide()

    def show_record(self, number: int | None) -> list[Finding]:
        """Gives the record's own findings."""
        findings = self._insights.findings
        own = [] if number is None else findings.of(number)
        repeats = [] if number is None else [findings[index] for index in findings.repeating(number)[: _TWINS + 1]]
        if (own, repeats) != self._shown:
            self._shown, self.cards, self.twins = (own, repeats), [], {}
            odd, self.answers = [each for each in own if each.suspicion], []
            self.suspicion = odd[0].suspicion if odd else None
            if self.suspicion is not None:
                self._add_question(self.suspicion, odd[0].message, len(odd) - 1)
            for code in dict.fromkeys(each.code for each in (*own, *repeats) if not each.suspicion):
                self._add(
                    code, [each for each in own if each.code is code], [each for each in repeats if each.code is code]
                )
            body = QWidget()
            column(body, *self.cards, None, spacing=GAP)
            self.setWidget(body)
            self.updateGeometry()
            self._show_twins()
        return own

    def sizeHint(self) -> QSize:
        body, parent = self.widget(), self.parentWidget()
        if body is None or parent is None:
            return QSize(0, 0)
        return QSize(100, min(body.heightForWidth(self.viewport().width()), parent.height() // 2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.updateGeometry()

    def _add_question(self, suspicion: Suspicion, message: str, others: int) -> None:
        heading, review = suspected(suspicion), self._session.shared(Review)
        advice = self.tr("The dots show the fix. You can also drag the joints.")
        advice += " " + self.tr("More odd poses in this record: {0:,}").format(others) if others else ""
        self.cards.append(card := Card(Code.ODD_POSE, [_sentence(message) + "."], _sentence(heading), advice))
        self.answers = [
            primary(
                button(
                    f"{remedy(suspicion)}  (A)",
                    self.tr("Make the suggested fix, and go on"),
                    partial(review.answer, False),
                )
            ),
            button(
                self.tr("It is right") + "  (N)",
                self.tr("Mark the pose as right, and go on"),
                partial(review.answer, True),
            ),
        ]
        for each in self.answers:
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        card.lines.addSpacing(TIGHT)
        card.lines.addLayout(row(*self.answers, None))

    def _add(self, code: Code, own: list[Finding], repeats: list[Finding]) -> None:
        dataset = self._session.dataset
        causes = [cause_of(each, dataset) for each in own[:_CAUSES]]
        if own[_CAUSES:]:
            causes.append(self.tr("and {0:,} more").format(len(own) - _CAUSES))
        if repeats:
            later = ", ".join(f"{each.number:,}" if place < _TWINS else "…" for place, each in enumerate(repeats))
            causes.append(self.tr("This image comes again in record {0}.").format(later))
        self.cards.append(card := Card(code, causes))
        for twin in [*(each.twin for each in own), *(each.number for each in repeats[:_TWINS])]:
            if twin is not None and twin not in self.twins:
                text = self.tr("Open record {0:,}").format(twin)
                made = self.twins[twin] = button(f"  {text}", text, partial(self._session.go_to, twin))
                made.setToolTip(plain_tip(place_in_file(dataset, twin) or text))
                made.setIconSize(QSize(_TWIN_SIDE, _TWIN_SIDE))
                made.setMinimumHeight(_TWIN_SIDE + GAP + TIGHT)
                made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
                card.lines.addWidget(made)

    def _show_twins(self) -> None:
        self._tiles.want((number, None) for number in self.twins)
        for number, each in self.twins.items():
            if (tile := self._tiles.get(number)) is not None and tile.image is not None:
                each.setIcon(QIcon(QPixmap.fromImage(tile.image)))

"""What the user is told, and offered, while only the first records of a remote dataset have been fetched."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from ...core.storage.files import format_bytes
from ..indexing import bytes_to_reach
from ..look.tokens import MARGIN
from ..runtime.task import Task
from ..session import Session
from ..widgets.banner import Banner, Tone
from ..widgets.basics import button, column, label, primary, row

_GROWTH = 8
_STATISTICS_BYTES = 32 << 20
_UNASKED_BYTES = 16 << 20
_WIDTH = 520


class RemoteBar(Banner):
    def __init__(self, session: Session) -> None:
        super().__init__(closable=False)
        self._session, self._wanted = session, True
        self._far: tuple[int, int] | None = None
        """A record that the user has asked for, and that is too far to go to unasked, with its cost in bytes."""
        self._costing = Task(self)
        self._costing.succeeded.connect(self._on_cost)
        self._costing.failed.connect(session.note_failure)
        for signal in (session.indexed, session.rows_changed, session.sample_changed):
            signal.connect(self._tell)
        session.travelled.connect(self._forget_far)
        session.whole_needed.connect(self._tell_of_need)
        session.far_record_asked.connect(self._on_far)

    def set_wanted(self, wanted: bool) -> None:
        self._wanted = wanted
        self._tell()

    def widen_for_statistics(self) -> None:
        """What is enough for a screen of pictures is too little to count. It stays a small part of the whole."""
        session = self._session
        if (
            session.sampled is not None
            and (size := min(_STATISTICS_BYTES, session.dataset.size // 4)) > session.sampled
        ):
            session.indexer.fetch(size)

    def everything(self) -> tuple[str, partial[None]]:
        text = self.tr("Fetch all {0}").format(format_bytes(self._session.dataset.remote_size))
        return text, partial(self._session.indexer.fetch, None)

    def _tell(self) -> None:
        session, dataset = self._session, self._session.dataset
        if session.sampled is None or not (self._wanted or self._far) or not len(dataset):
            self.hide()
        elif self._far is not None:
            text = self.tr("Record {0:,} has not been reached. Going there fetches about {1}.")
            offer = self.tr("Go there"), partial(self._go_far, self._far[0])
            self.say(text.format(self._far[0], format_bytes(self._far[1])), Tone.WARNING, offer)
        elif session.split is not None and not any(s.file.split == session.split for s, _ in dataset.spans()):
            paths = [str(shard.file.path) for shard in dataset.shards if shard.file.split == session.split]
            offer = self.tr("Open only this split"), partial(session.open_requested.emit, session.as_given(paths))
            self.say(self.tr("The files of this split lie further on."), Tone.WARNING, offer, "", self.everything())
        else:
            text = self.tr("Statistics and filters cover a sample: the first {0:,} records.")
            larger = session.sampled * _GROWTH
            more = self.tr("Sample {0}").format(format_bytes(larger)), partial(session.indexer.fetch, larger)
            offers = [more, self.everything()] if 2 * larger < dataset.size else [self.everything(), None]
            count = len(dataset.first(session.sampled))
            text = self.tr("Statistics and filters cover only the first record.") if count == 1 else text
            self.say(text.format(count), Tone.NOTE, offers[0], "", offers[1])

    def _tell_of_need(self) -> None:
        text = self.tr("That needs every record, and only the first ones have been fetched.")
        self.say(text, Tone.WARNING, self.everything())

    def _on_far(self, number: int) -> None:
        dataset = self._session.dataset
        self._costing.start(lambda job: (number, bytes_to_reach(dataset, number)))

    def _on_cost(self, far: tuple[int, int]) -> None:
        if far[1] <= _UNASKED_BYTES:
            self._go_far(far[0])
        else:
            self._far = far
            self._tell()

    def _go_far(self, number: int) -> None:
        self._forget_far()
        self._session.resume_at(number)
        self._session.indexer.reach(number + 1)

    def _forget_far(self) -> None:
        if self._far is not None or self.tone is Tone.WARNING:
            self._far = None
            self._tell()


class FetchFirst(QWidget):
    """It stands in for a screen that needs every record."""

    def __init__(self, session: Session, bar: RemoteBar) -> None:
        super().__init__()
        from ...core.storage.remote.blocks import MAX_BYTES

        self._session = session
        heading = label(self.tr("This needs every record"), scale=1.5)
        text = self.tr("Only the first ones have been fetched. You can browse meanwhile, and stop at any time.")
        if session.dataset.remote_size > MAX_BYTES:
            more = self.tr("The cache holds {0}, so indexing, the scan, the check and an export each fetch them again.")
            text = f"{text} {more.format(format_bytes(MAX_BYTES))}"
        hint = label(text, wrap=True, muted=True)
        for each in (heading, hint):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        title, fetch = bar.everything()
        self.button = primary(button(title, self.tr("Your cloud may charge for the traffic"), fetch))
        card = QWidget()
        card.setFixedWidth(_WIDTH)
        column(card, heading, hint, row(None, self.button, None), spacing=MARGIN)
        QVBoxLayout(self).addWidget(card, alignment=Qt.AlignmentFlag.AlignCenter)
        session.grown.connect(self._follow)

    def _follow(self) -> None:
        self.button.setEnabled(not self._session.indexer.fetches_all)

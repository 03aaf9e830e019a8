"""What the user is told about the dataset's files."""

from __future__ import annotations

from PySide6.QtCore import Signal

from ...core.errors import FileChangedError, RemoteError
from ...core.schema.merging import merging_notes
from ..insights.numbering import place_in_file
from ..insights.state import Insights
from ..runtime.task import Failure
from ..session import Session
from ..widgets.banner import Banner, Tone

_MAX_LISTED = 200


class FileNotices(Banner):
    reload_requested = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._insights = session, session.shared(Insights)
        self._notes_given = 0
        session.failed.connect(self._on_failure)
        session.went_stale.connect(self._offer_reload)
        session.indexed.connect(self._tell_of_files)
        session.content_shown.connect(self._on_content)
        self._insights.catalog_changed.connect(self._tell_of_files)

    def _on_failure(self, failure: Failure) -> None:
        if isinstance(failure.error, RemoteError):
            self.say(failure.message, Tone.WARNING, (self.tr("Try again"), self._try_again))
        else:
            self.show_failure(failure)

    def _try_again(self) -> None:
        self.hide()
        self._session.try_again()
        self._insights.resume()

    def _offer_reload(self, error: FileChangedError) -> None:
        text = self.tr("{0} was changed or removed after it was opened.").format(error.path)
        self.say(text, Tone.WARNING, (self.tr("Reload"), self.reload_requested.emit))

    def _on_content(self, content: object) -> None:
        if content is None:
            self._tell_of_files()

    def _damaged(self) -> list[tuple[int, str]]:
        return [
            (span.start + each.record, each.cause)
            for shard, span in self._session.dataset.spans()
            for each in shard.damage
        ]

    def _about(self, number: int, cause: str) -> str:
        dataset = self._session.dataset
        return self.tr("Record {0:,} ({1}): {2}").format(
            number, place_in_file(dataset, number) or dataset.shards[0].file.path.name, cause
        )

    def _tell_of_files(self) -> None:
        session, damaged = self._session, self._damaged()
        others = [*session.warnings, *merging_notes(session.schema)]
        if (count := len(damaged) + len(others)) == self._notes_given or not count or session.stale:
            return
        self._notes_given = count
        notes = [*(self._about(*each) for each in damaged[:_MAX_LISTED]), *others[:_MAX_LISTED]]
        text = notes[0] if count == 1 else self.tr("{0} (and {1:,} more)").format(notes[0], count - 1)
        offer = (self.tr("Show the damage"), self._show_next_damage) if damaged else None
        self.say(text, Tone.ERROR if damaged else Tone.WARNING, offer, "\n".join(notes) if count > 1 else "")

    def _show_next_damage(self) -> None:
        numbers, current = [number for number, _ in self._damaged()], self._session.current or 0
        self._session.reveal(next((number for number in numbers if number > current), numbers[0]))

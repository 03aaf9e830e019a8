"""What the user is told about edits and odd poses."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal

from ...core.records.manifest import REJECTED_NAME
from ...core.review.edit_store import Pending
from ..insights.filtering import Filtering
from ..insights.state import Insights
from ..runtime.task import Failure
from ..session import Session
from ..widgets.banner import Banner, Tone
from .editing import Editing
from .review import Review

if TYPE_CHECKING:
    from ...core.convert.edit.save import Saved


class EditNotices(Banner):
    compare_requested = Signal(object)
    """The paths."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._insights = session, session.shared(Insights)
        self._editing, self._review = session.shared(Editing), session.shared(Review)
        self._invited, self._left = False, 0
        self._passing = ""
        """A message that the next edit makes needless."""
        self._editing.refused.connect(self._tell_of_refusal)
        self._editing.held_back.connect(self._tell_of_held_back)
        self._editing.moved_aside.connect(self._tell_of_aside)
        self._editing.not_stored.connect(self._tell_of_loss)
        self._review.ended.connect(self._tell_of_end)
        self._insights.health_changed.connect(self._invite)
        session.edited.connect(self._let_pass)

    def _then(self, act: Callable[[], object]) -> Callable[[], None]:
        def both() -> None:
            self.hide()
            act()

        return both

    def _let_pass(self) -> None:
        if self.message.text() == self._passing:
            self.hide()

    def _invite(self) -> None:
        count = len(self._insights.findings.suspicions)
        if self._insights.checked and not self._invited and self.isHidden() and count:
            self._passing = self.tr("1 pose looks wrong." if count == 1 else "{0:,} poses look wrong.").format(count)
            self.say(self._passing, Tone.WARNING, (self.tr("Review them"), self._then(self._review.start)))
        elif self.tone is Tone.WARNING or (self.tone is Tone.SUCCESS and count > self._left):
            self._let_pass()  # Its count no longer holds.
        self._invited |= self._insights.checked

    def _tell_of_end(self) -> None:
        def show_all() -> None:
            self._session.shared(Filtering).clear()
            self._session.revealed.emit(False)

        self._left = len(self._insights.findings.suspicions)
        self._passing = self.tr("No odd pose is left among the records on show.")
        self.say(self._passing, Tone.SUCCESS, (self.tr("Show all"), self._then(show_all)))

    def _tell_of_refusal(self, text: str) -> None:
        self._passing = text
        self.say(text, Tone.ERROR)

    def _tell_of_held_back(self, pending: Pending) -> None:
        if pending.elsewhere:
            text = self.tr("These records have pending edits from when they were open as another set of files.")
            offer = self.tr("Open that set"), partial(self._session.open_requested.emit, pending.elsewhere)
            self.say(text, Tone.NOTE, offer, "\n".join(pending.elsewhere[:200]))
            return
        text = self.tr("{0} has changed since you edited this dataset, so your pending edits are not in use.")
        if pending.reinterpreted:
            text = self.tr(
                "“{0}” is no longer read as it was when you edited it, so your pending edits are not in use."
            )
        use = (
            self.tr("Use the rules and other files' edits" if pending.changed else "Use them anyway"),
            self._then(partial(self._editing.replace_all, pending.others)),
        )
        leave = self.tr("Put them aside"), self._then(partial(self._editing.replace_all, ()))
        details = "\n".join(pending.changed[:200]) if pending.changed[1:] else ""
        self.say(
            text.format(Path(pending.changed[0]).name if pending.changed else pending.reinterpreted[0]),
            Tone.WARNING,
            use if pending.others else None,
            details,
            leave,
        )

    def _tell_of_aside(self, path: Path) -> None:
        self.say(self.tr("The earlier edits are kept in {0}").format(path))

    def _tell_of_loss(self, failure: Failure) -> None:
        text = self.tr("Your latest edits are not stored. Until they are, Save as new dataset can keep them. {0}")
        again = self.tr("Try again"), self._then(self._editing.store)
        self.say(text.format(failure.message), Tone.ERROR, again, failure.details)

    def tell_of_saving(self, saved: Saved) -> None:
        result = saved.result
        text = self.tr("Saved to {0}. Records written: {1:,}, changed: {2:,}, dropped: {3:,}.")
        text = text.format(result.folder, result.written, saved.changed, saved.dropped)
        if result.rejects:
            text += " " + self.tr("Some were damaged or could not be edited: see {0}.").format(REJECTED_NAME)
        show = self.tr("Open it"), partial(self._session.open_requested.emit, result.folder)
        compare = self.tr("Compare"), self._then(partial(self.compare_requested.emit, [str(result.folder)]))
        tone = Tone.WARNING if result.rejects else Tone.SUCCESS
        self.say(text, tone, show, "\n".join(map(str, result.rejects[:200])), compare)

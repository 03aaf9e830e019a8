"""What the user is told about the tags."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...core.review.tag_store import Found
from ...core.review.tags import Tags
from ..runtime.task import Failure
from ..widgets.banner import Banner, Tone
from .tagging import Tagging


def _count(tags: Tags) -> int:
    return sum(len(tags[name]) for name in tags)


class TagNotices(Banner):
    def __init__(self, tagging: Tagging) -> None:
        super().__init__()
        self._tagging = tagging
        tagging.set_aside.connect(self._tell_of_change)
        tagging.loaded.connect(self._tell_of_loading)
        tagging.saved.connect(self._tell_of_saving)
        tagging.failed.connect(self.show_failure)
        tagging.not_stored.connect(self._tell_of_loss)

    def _about_aside(self, found: Found) -> str:
        files = ", ".join([*found.changed[:3], "…"] if found.changed[3:] else found.changed)
        text = self.tr("{0} has changed since it was tagged, so its tags ({1:,}) are kept aside.")
        text = text.format(files, _count(found.aside) + found.beyond)
        if found.beyond:
            text += " " + self.tr("Some ({0:,}) are for records past its present end.").format(found.beyond)
        return text

    def _tell_of_change(self, found: Found) -> None:
        use = self.tr("Use them anyway"), partial(self._settle, partial(self._tagging.answer, found.aside))
        leave = self.tr("Do not ask again"), partial(self._settle, partial(self._tagging.answer, Tags()))
        self.say(self._about_aside(found), Tone.WARNING, use if found.aside else None, other_action=leave)

    def _settle(self, how: Callable[[], None]) -> None:
        self.hide()
        how()

    def _tell_of_loading(self, found: Found, strangers: list[str]) -> None:
        count = _count(found.tags)
        lines, use = [self.tr("1 tag was loaded." if count == 1 else "{0:,} tags were loaded.").format(count)], None
        if found.changed:
            lines.append(self._about_aside(found))
        if found.aside:
            use = self.tr("Use them anyway"), partial(self._settle, partial(self._tagging.add, found.aside))
        if strangers:
            lines.append(self.tr("It also has tags for files that are not open ({0:,}).").format(len(strangers)))
        self.say(" ".join(lines), Tone.WARNING if lines[1:] else Tone.SUCCESS, use, "\n".join(strangers[:200]))

    def _tell_of_saving(self, path: Path) -> None:
        self.say(self.tr("The tags are saved as {0}").format(path), Tone.SUCCESS)

    def _tell_of_loss(self, failure: Failure) -> None:
        text = self.tr("Your latest tags are not stored. Until they are, Save tags can keep them. {0}")
        again = self.tr("Try again"), partial(self._settle, self._tagging.store)
        self.say(text.format(failure.message), Tone.ERROR, again, failure.details)

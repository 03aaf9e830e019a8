"""A build's rejects by cause, with neighbouring frames joined into runs, and what would save them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any

from ..errors import StudioError
from ..formats.common.class_options import LIMIT, LIMIT_PER_CLASS
from ..media.images import pixels_of
from ..media.jpeg import END_OF_IMAGE
from ..output.causes import Cause
from ..output.items import are_named, at_hand
from ..output.plan import Reject
from ..run.jobs import Job
from ..sample import Picture, Sample
from .planner import Build


@dataclass(frozen=True)
class Remedy:
    option: str
    value: Any
    saved: int
    """Of its group's frames."""
    also: int
    """Of other groups'."""


@dataclass
class Group:
    cause: Cause | None
    """None for the records that were written with a note."""
    runs: list[list[Reject]] = field(default_factory=list)
    """Each is neighbouring frames of one clip, or one item."""
    frames: int = 0
    savable: Counter[tuple[str, Any]] = field(default_factory=Counter)
    """Frames by the option and value that would keep them."""

    def saved_by(self, option: str, value: Any) -> int:
        def does(needed: Any) -> bool:
            return bool(needed >= value if isinstance(value, int) else needed == value)

        return sum(count for (name, needed), count in self.savable.items() if name == option and does(needed))


class BadList:
    def __init__(self, build: Build, rejects: Iterable[Reject] = ()) -> None:
        self.build = build
        self.left_out = 0
        """In records."""
        self.count = 0
        self._step = build.recipe.options.get("every", 1)
        self._groups: dict[Cause | None, Group] = {}
        self._latest: dict[tuple[Cause | None, str], list[Reject]] = {}
        self.add(rejects)

    @property
    def groups(self) -> list[Group]:
        """In the order in which they turned up, so that none moves while a build runs. Notes come last."""
        return sorted(self._groups.values(), key=lambda group: group.cause is None)

    def add(self, rejects: Iterable[Reject]) -> None:
        for reject in rejects:
            cause = None if reject.kept else reject.cause
            group = self._groups.get(cause) or self._groups.setdefault(cause, Group(cause))
            run = self._latest.get((cause, reject.origin))
            if run and reject.frame is not None and run[-1].frame == reject.frame - self._step:
                run.append(reject)
            else:
                group.runs.append([reject])
                if reject.frame is not None:
                    self._latest[cause, reject.origin] = group.runs[-1]
            group.frames += 1 if reject.kept else reject.frames
            for change in reject.remedy.items() if reject.remedy else ():
                group.savable[change] += reject.left_out
            self.left_out, self.count = self.left_out + reject.left_out, self.count + 1

    def remedy(self, group: Group) -> Remedy | None:
        """A limit is lowered no further than it takes to keep half of what it can."""
        offered = [(each, count) for each, count in group.savable.most_common() if each[0] in self.build.recipe.options]
        # In a trial set, a record that is saved takes another's place.
        if (
            not offered
            or not offered[0][1]
            or any(map(self.build.recipe.options.get, (LIMIT.name, LIMIT_PER_CLASS.name)))
        ):
            return None
        option, value = offered[0][0]
        if isinstance(value, int):
            by_limit = sorted(((limit, count) for (name, limit), count in offered if name == option), reverse=True)
            limits, counts = zip(*by_limit, strict=True)
            value = next(each for each, kept in zip(limits, accumulate(counts), strict=True) if 2 * kept >= sum(counts))
        saved = group.saved_by(option, value)
        return Remedy(option, value, saved, sum(each.saved_by(option, value) for each in self.groups) - saved)


def rejected_samples(build: Build, rejects: Sequence[Reject], job: Job) -> Iterator[tuple[Reject, Sample | None]]:
    """Read bad items again for what can be shown of them, each clip once."""
    wanted: dict[str, dict[tuple[str, str], Reject]] = {}
    for reject in rejects:
        wanted.setdefault(reject.origin, {})[reject.item, reject.reason] = reject
    items = build.inventory.items
    for item in at_hand(items, are_named(items, wanted.keys() - {""}), job):
        own = wanted[item.name]
        # A clip's frames are turned away by its reader, so the good ones before them need not be encoded.
        are_frames = all(each.frame is not None for each in own.values())
        for output in build.converter.samples(item) if are_frames else (each for _, each in build.converter([item])):
            job.check()
            if isinstance(output, Reject) and (found := own.pop((output.item, output.reason), None)):
                yield found, showable(output.sample)
            if not own:
                break
    yield from ((reject, None) for own in wanted.values() for reject in own.values())


def showable(sample: Sample | None) -> Sample | None:
    """None if its pictures cannot be decoded."""
    with suppress(StudioError):
        return sample and replace(sample, images=tuple(map(_decodable, sample.images)))
    return None


def _decodable(picture: Picture) -> Picture:
    """With an end marker, a JPEG that was cut shows as far as it goes."""
    if picture.encoded and picture.format == "jpeg" and not picture.encoded.endswith(END_OF_IMAGE):
        picture = replace(picture, encoded=picture.encoded + END_OF_IMAGE)
    pixels_of(picture)
    return picture

"""Follow one person through a clip that shows several.

The people of each frame are joined into tracks, by the tool's names or else by their places. The best track is taken,
and then each other that hardly shares a frame with those that are taken: the same person after a cut, say.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple, TypeAlias

import numpy as np

from ...errors import StudioError
from ...output.causes import Cause, Unfit
from ...sample import Array
from .estimates import Person
from .options import LEFT, RIGHT

_Track: TypeAlias = str | int
# A long clip is judged a stretch at a time, so that its first frames come at once.
_STRETCH = 600
_FORGOTTEN_AFTER = 60
# A tool may find one person twice for a moment, and a track may go on from the second.
_MOST_SHARED = 0.05
# In diagonals of the person. Each frame for which a track was not seen counts as a little distance too.
_FARTHEST, _A_FRAME_UNSEEN = 0.6, 0.003


class _Seen(NamedTuple):
    number: int
    person: Person
    sure: Array
    size: float
    x: float

    @classmethod
    def of(cls, number: int, person: Person) -> _Seen | None:
        """Joints far less sure than the person's best are guesses, and say nothing of where they are."""
        scores = np.where(np.isfinite(person.rows).all(axis=1), person.rows[:, 2], 0)
        sure = (scores > 0) & (scores >= scores.max() / 3)
        if not sure.any():
            return None
        points = person.rows[sure, :2]
        size = float(np.hypot(*np.ptp(points, axis=0)))
        return cls(number, person, sure, size, float(points[:, 0].mean()))

    def distance(self, earlier: _Seen) -> float:
        now, then = self.person.rows[:, :2], earlier.person.rows[:, :2]
        if len(now) == len(then) and (both := self.sure & earlier.sure).any():
            apart = np.hypot(*(now[both] - then[both]).T).mean()
        else:
            apart = np.hypot(*(now[self.sure].mean(axis=0) - then[earlier.sure].mean(axis=0)))
        return float(apart) / max(self.size, earlier.size, 1e-9) + _A_FRAME_UNSEEN * (self.number - earlier.number)


class Follower:
    def __init__(self, people: Callable[[int], Sequence[Person]], choice: str | None, individual: str | None) -> None:
        self._people, self._choice, self._individual = people, choice, individual
        self._new_tracks = count()
        self._last: dict[_Track, _Seen] = {}
        self._taken: list[_Track] = []
        self._others: set[_Track] = set()
        self._frames: dict[int, dict[_Track, _Seen] | StudioError] = {}
        self._read_to = 0

    def person(self, number: int) -> Person | None:
        """None where there is nobody. Raises where there are only others. Frames are asked for in their order."""
        while number >= self._read_to:
            self._read_stretch()
        if isinstance(present := self._frames[number], StudioError):
            raise present
        taken = [present[track].person for track in self._taken if track in present]
        if present and not taken:
            raise Unfit("the person who is followed was not found, only others", why=Cause.NO_PERSON)
        return next(iter(taken), None)

    def _read_stretch(self) -> None:
        tracks: dict[_Track, list[_Seen]] = {}
        self._frames = {}
        for number in range(self._read_to, self._read_to + _STRETCH):
            try:
                self._frames[number] = present = self._joined(number)
            except StudioError as error:
                self._frames[number] = error
                continue
            for track, seen in present.items():
                tracks.setdefault(track, []).append(seen)
        self._read_to += _STRETCH
        longest, filled = max(map(len, tracks.values()), default=0), set[int]()
        before, self._taken = [track for track in self._taken if track in tracks], []
        fresh = [track for track in tracks if track not in before and track not in self._others]
        for track in before + sorted(fresh, key=lambda each: self._rank(tracks[each], longest)):
            numbers = {seen.number for seen in tracks[track]}
            if self._may_be(track) and len(numbers & filled) <= _MOST_SHARED * len(numbers):
                self._taken.append(track)
                filled |= numbers
            else:
                self._others.add(track)

    def _may_be(self, track: _Track) -> bool:
        return not self._individual or (isinstance(track, str) and track.casefold() == self._individual.casefold())

    def _rank(self, track: Sequence[_Seen], longest: int) -> tuple[int, float]:
        """Lowest first. Somebody who only passes by is not the one on the left."""
        if self._choice in (LEFT, RIGHT) and 2 * len(track) >= longest:
            return 0, float(np.mean([seen.x for seen in track])) * (1 if self._choice == LEFT else -1)
        return 1, -sum(seen.size**2 * float(seen.person.rows[seen.sure, 2].mean()) for seen in track)

    def _joined(self, number: int) -> dict[_Track, _Seen]:
        present: dict[_Track, _Seen] = {}
        nameless = []
        for seen in filter(None, (_Seen.of(number, person) for person in self._people(number))):
            if not seen.person.name or present.setdefault(seen.person.name, seen) is not seen:
                nameless.append(seen)
        self._last = {track: seen for track, seen in self._last.items() if number - seen.number <= _FORGOTTEN_AFTER}
        pairs = [
            (seen.distance(earlier), place, track)
            for place, seen in enumerate(nameless)
            for track, earlier in self._last.items()
        ]
        waiting = dict(enumerate(nameless))
        for distance, place, track in sorted(pairs, key=lambda pair: pair[0]):
            if distance <= _FARTHEST and place in waiting and track not in present:
                present[track] = waiting.pop(place)
        present |= {next(self._new_tracks): seen for seen in waiting.values()}
        self._last |= present
        return present

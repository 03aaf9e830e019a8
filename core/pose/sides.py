"""The one rule that reads left and right from joints' names, and pairs them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from ..sample import Side

Words: TypeAlias = tuple[str, ...]

_SPELLINGS = (("left", "right"), ("左", "右"), ("lt", "rt"), ("l", "r"))
_SIDES = {word: side for pair in _SPELLINGS for word, side in zip(pair, (Side.LEFT, Side.RIGHT), strict=True)}
_OTHER = {word: other for pair in _SPELLINGS for word, other in (pair, pair[::-1])}
_BREAKS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=\d)(?=\D)|(?<=\D)(?=\d)")
# With no twin to vouch for it, a side that is joined to a word counts only beside these. "rear" is not an ear.
_PAIRED = "ankle|arm|elbow|eye|foot|hand|heel|hip|knee|leg|paw|shoulder|toe|wing|wrist"
_JOINED = re.compile(rf"(left|right).{{3,}}|[左右].+|[lr]({_PAIRED})|({_PAIRED}|ear)(left|right)")
_LEG = re.compile(r"[lr][fhb]")


class JointName(NamedTuple):
    side: Side
    part: str
    """The name without its side, in lower case: "knee"."""
    twin: int
    """The slot of the same part on the other side, or else its own."""

    @property
    def plain(self) -> str:
        """As the known skeletons spell it: "left knee"."""
        return self.part if self.side is Side.CENTRE else f"{self.side.value} {self.part}".strip()


class _Reading(NamedTuple):
    """One way in which a name may state a side."""

    doubt: int
    side: Side
    part: Words
    twin: Words
    stands_alone: bool


def _words(joint: str) -> Words:
    return tuple(re.findall(r"[^\W_]+", _BREAKS.sub(" ", joint).lower()))


def _readings(joint: str) -> Iterator[_Reading]:
    words = _words(joint)
    # L5 is a vertebra, and forelegL4 a leg.
    is_numbered = re.search(r"(?<![a-z])[LR]\d|(?<![A-Za-z])[lr]\d", joint) is not None
    for place, word in enumerate(words):
        before, after = words[:place], words[place + 1 :]
        if word in _SIDES:
            side, doubt = _SIDES[word], 0 if word in _SPELLINGS[0] else 2
            # The left corner of the left eye is the twin of the right corner of the right one.
            yield _Reading(doubt, side, before + after, tuple(_OTHER.get(each, each) for each in words), False)
            yield _Reading(
                doubt + 1, side, before + after, (*before, _OTHER[word], *after), not (doubt and is_numbered)
            )
            continue
        alone = bool(_JOINED.fullmatch(word) or (_LEG.fullmatch(word) and len(words) > 1))
        for mark, side in _SIDES.items():
            doubt = 4 if mark in _SPELLINGS[0] else 6
            if mark in _SPELLINGS[2]:
                continue
            if word.startswith(mark):
                rest = word.removeprefix(mark)
                yield _Reading(doubt, side, (*before, rest, *after), (*before, _OTHER[mark] + rest, *after), alone)
            if word.endswith(mark):
                rest = word.removesuffix(mark)
                yield _Reading(doubt + 1, side, (*before, rest, *after), (*before, rest + _OTHER[mark], *after), alone)


@lru_cache(256)
def read_names(joints: tuple[str, ...]) -> tuple[JointName, ...]:
    """Names are read together, since only `rwrist` beside it shows that `lwrist` has a side and `lip` has none."""
    words = [_words(joint) for joint in joints]
    names = [JointName(Side.CENTRE, " ".join(each), slot) for slot, each in enumerate(words)]
    slots: dict[Words, list[int]] = {}
    for slot, each in enumerate(words):
        slots.setdefault(each, []).append(slot)
    readings = [(slot, reading) for slot, joint in enumerate(joints) for reading in _readings(joint)]
    readings.sort(key=lambda each: each[1].doubt)
    for slot, reading in readings:
        free = [twin for twin in slots.get(reading.twin, ()) if names[twin].twin == twin]
        if free and names[slot].twin == slot:
            other = Side.LEFT if reading.side is Side.RIGHT else Side.RIGHT
            names[slot] = JointName(reading.side, " ".join(reading.part), free[0])
            names[free[0]] = JointName(other, " ".join(reading.part), slot)
    for slot, reading in readings:
        if reading.stands_alone and names[slot].side is Side.CENTRE:
            names[slot] = JointName(reading.side, " ".join(reading.part), slot)
    return tuple(names)

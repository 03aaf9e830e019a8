"""What planning needs to know of all the objects. It is gathered in one pass, since they may have to be unpacked."""

from __future__ import annotations

import sys
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from ...run.jobs import Job
from ...sample import Skeleton
from .objects import Entry
from .packed import skimmed


class Tally:
    def __init__(self, entries: Iterable[Entry], skeleton: Skeleton | None, job: Job) -> None:
        self._joints = skeleton.joints if skeleton else ()
        self._names: list[tuple[str, ...]] = []
        self._labelled: dict[str, set[int]] = {}
        corners, count, outlined = array("d"), 0, 0
        for entry in entries:
            job.check()
            names = set()
            for thing in skimmed(entry.things):
                names.add(thing.name)
                count, outlined = count + 1, outlined + bool(thing.outline)
                if not entry.fractions:
                    corners.extend(thing.corners)
                if len(thing.joints) and len(slots := self._labelled.setdefault(thing.name, set())) < len(self._joints):
                    slots.update(slot for slot, flag in enumerate(thing.joints[2::3]) if flag > 0)
            self._names.append(tuple(map(sys.intern, names)))
        self.images_with = Counter(name for names in self._names for name in names)
        self.outlined = Counter({True: outlined, False: count - outlined})
        """How many objects have an outline, and how many have none."""
        self.look_like_fractions = _look_like_fractions(corners)
        """Of the boxes that should be in pixels."""

    def strata(self, numbers: Mapping[str, int]) -> Iterator[int | None]:
        """An image is shared out with its rarest class, which is the one most easily missed by a split."""
        for names in self._names:
            yield numbers[min(names, key=lambda each: (self.images_with[each], each))] if names else None

    def keypoints_by_class(self, numbers: Mapping[str, int]) -> dict[int, dict[int, str]]:
        """A label may occur once in a label map, so each goes under the first class in which it is labelled."""
        labelled = [(numbers[name], slots) for name, slots in self._labelled.items()]
        first = min([number for number, _ in labelled] or numbers.values(), default=0)
        listed: dict[int, dict[int, str]] = {}
        for slot, joint in enumerate(self._joints):
            if self._joints.index(joint) == slot:
                owner = min((number for number, slots in labelled if slot in slots), default=first)
                listed.setdefault(owner, {})[slot] = joint
        return listed


def _look_like_fractions(corners: array[float]) -> bool:
    boxes = np.frombuffer(corners).reshape(-1, 4)
    reach = np.maximum(boxes.max(axis=1), -boxes.min(axis=1))
    finite = np.isfinite(reach)
    return bool(finite.any() and np.median(reach[finite]) < 1.5 and (boxes[finite] % 1 > 0).any())

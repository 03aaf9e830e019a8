"""One list of joints for classes that each have their own."""

from __future__ import annotations

from array import array
from collections.abc import Mapping, Sequence

import numpy as np

from .objects import Entry, Thing


def with_shared_joints(joints: Mapping[str, Sequence[str]], entries: list[Entry]) -> tuple[list[str], list[Entry]]:
    """A record has the same slots for every object, so each gets those of all classes. `joints` is by class."""
    names = list(dict.fromkeys(joint for each in joints.values() for joint in each))
    slots = {name: [names.index(joint) for joint in each] for name, each in joints.items()}

    def widened(thing: Thing) -> Thing:
        if not thing.joints:
            return thing
        rows = np.zeros((len(names), 3))
        rows[slots[thing.name]] = np.reshape(thing.joints, (-1, 3))
        return thing._replace(joints=array("d", rows.tobytes()))

    if any(each != list(range(len(names))) for each in slots.values()):
        entries = [entry._replace(things=list(map(widened, entry.things))) for entry in entries]
    return names, entries

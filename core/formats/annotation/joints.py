"""One list of joints for classes that each have their own."""

from __future__ import annotations

from array import array
from collections.abc import Mapping, Sequence

import numpy as np

from ...storage.blob_file import BlobFile
from .objects import Entry, Thing
from .packed import kept_like, skimmed


def with_shared_joints(joints: Mapping[str, Sequence[str]], entries: list[Entry]) -> tuple[list[str], list[Entry]]:
    """A record has the same slots for every object, so each gets those of all classes. `joints` is by class.

    An object may have only the first of its class's, as a body among whole bodies does.
    """
    names = list(dict.fromkeys(joint for each in joints.values() for joint in each))
    slots = {name: [names.index(joint) for joint in each] for name, each in joints.items()}
    in_order = list(range(len(names)))

    def spread(name: str, values: Sequence[float], filling: float) -> Sequence[float]:
        if not values or (len(values) == 3 * len(names) and slots[name] == in_order):
            return values
        rows = np.full((len(names), 3), filling)
        rows[slots[name][: len(values) // 3]] = np.reshape(values, (-1, 3))
        return array("d", rows.tobytes())

    def widened(thing: Thing) -> Thing:
        joints = spread(thing.name, thing.joints, 0.0)
        if joints is thing.joints:
            return thing
        return thing._replace(joints=joints, joints_3d=spread(thing.name, thing.joints_3d, np.nan))

    if not names:
        return names, entries
    blobs = BlobFile()
    return names, [
        entry._replace(things=kept_like(entry.things, map(widened, skimmed(entry.things)), blobs)) for entry in entries
    ]

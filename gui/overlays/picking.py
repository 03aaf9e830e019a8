"""What a click on a picture means."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...core.pose.objects import Object
from .overlay import Choice


def choice_at(objects: Sequence[Object], x: float, y: float, reach: float, before: Choice | None) -> Choice | None:
    """The nearest joint within reach, or else the smallest object around the point.

    Where several lie on one another, each click takes the one after the choice `before` it.
    """
    joints, areas = [], []
    for each in objects:
        if each.pose is not None:
            distances = np.hypot(*(each.pose.points - (x, y)).T)
            near = np.flatnonzero((distances <= reach) & (each.pose.visibility > 0))
            joints += [(float(distances[slot]), Choice(each, int(slot))) for slot in near]
        if (extent := each.extent()) is not None:
            left, top, right, bottom = extent
            if left - reach <= x <= right + reach and top - reach <= y <= bottom + reach:
                areas.append(((right - left) * (bottom - top), Choice(each)))
    found = [choice for _, choice in sorted(joints or areas, key=lambda pair: pair[0])]
    last = next((place for place, choice in enumerate(found) if before and choice.is_same(before)), -1)
    return found[(last + 1) % len(found)] if found else None

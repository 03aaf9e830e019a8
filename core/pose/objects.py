"""The objects of a record: each box with the joints that go with it, and each person who has no box."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..sample import Box, Pose, Sample, Scaling


class Object(NamedTuple):
    box: Box | None
    pose: Pose | None
    name: str
    """Its class. A person without a box has the record's."""
    image: str
    frame: int | None

    @property
    def row(self) -> int:
        """Where its features hold it, as findings number it."""
        return next(each.origin.row for each in (self.box, self.pose) if each is not None)

    @property
    def scaling(self) -> Scaling:
        return next(each.scaling for each in (self.box, self.pose) if each is not None)

    def extent(self) -> tuple[float, float, float, float] | None:
        """Left, top, right and bottom, or None when it has no place."""
        if self.box is not None and all(map(math.isfinite, self.box.xyxy)):
            x0, y0, x1, y1 = self.box.xyxy
            return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
        if self.pose is not None and len(points := self.pose.points[self.pose.visibility > 0]):
            (x0, y0), (x1, y1) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
            return x0, y0, x1, y1
        return None


def objects_of(sample: Sample) -> list[Object]:
    """A box and a pose are one object when they lie in the same row of their features, and in the same frame."""
    objects = [Object(box, None, box.label, box.image, box.frame) for box in sample.boxes]
    if sample.poses:
        free = {(box.frame, box.origin.row): place for place, box in reversed(list(enumerate(sample.boxes)))}
        name = str(sample.labels[0]) if sample.labels else ""
        for pose in sample.poses:
            place = free.pop((pose.frame, pose.origin.row), None)
            if place is not None and len({objects[place].image, pose.image} - {""}) < 2:
                objects[place] = objects[place]._replace(pose=pose)
            else:
                objects.append(Object(None, pose, name, pose.image, pose.frame))
    return objects

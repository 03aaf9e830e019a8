"""Dragging a joint or a box's corner."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...core.pose.objects import Object
from ...core.sample import Box, Pose
from ...core.schema.edits.kinds import MoveBox, MoveJoint
from ..overlays.overlay import Choice
from ..overlays.scene import Scene

_CORNERS = ((0, 1), (2, 1), (0, 3), (2, 3))


class Handle(NamedTuple):
    choice: Choice
    corner: tuple[int, int] | None
    """The places of its x and y in the box's `xyxy`. None for a joint."""
    x: float
    y: float

    def edit(self) -> MoveJoint | MoveBox:
        (box, pose, *_), joint = self.choice
        if pose is not None and joint is not None:
            return move_joint(pose, joint, self.x, self.y)
        assert box is not None
        return MoveBox(box.origin, box.scaling.stored(*self._corners(box)))

    def _corners(self, box: Box) -> tuple[float, float, float, float]:
        assert self.corner is not None
        xyxy = list(box.xyxy)
        xyxy[self.corner[0]], xyxy[self.corner[1]] = self.x, self.y
        (x0, x1), (y0, y1) = sorted(xyxy[::2]), sorted(xyxy[1::2])
        return x0, y0, x1, y1

    def shown_in(self, scene: Scene) -> tuple[Scene, Choice]:
        """As it would be after the edit."""
        new = old = self.choice.owner
        if old.pose is not None and self.choice.joint is not None:
            points = old.pose.points.copy()
            points[self.choice.joint] = self.x, self.y
            new = old._replace(pose=replace(old.pose, points=points))
        elif old.box is not None:
            new = old._replace(box=replace(old.box, xyxy=self._corners(old.box)))
        boxes = [new.box if each is old.box and new.box else each for each in scene.boxes]
        poses = [new.pose if each is old.pose and new.pose else each for each in scene.poses]
        return replace(scene, boxes=boxes, poses=poses), self.choice._replace(owner=new)


def move_joint(pose: Pose, joint: int, x: float, y: float) -> MoveJoint:
    """To a place in the scene."""
    return MoveJoint(pose.origin, joint, *pose.scaling.stored(x, y))


def _handles(owner: Object) -> Iterator[Handle]:
    if owner.pose is not None:
        for slot in np.flatnonzero(owner.pose.visibility > 0).tolist():
            yield Handle(Choice(owner, slot), None, *owner.pose.points[slot].tolist())
    if owner.box is not None:
        yield from (Handle(Choice(owner), (x, y), owner.box.xyxy[x], owner.box.xyxy[y]) for x, y in _CORNERS)


def handle_at(objects: Sequence[Object], x: float, y: float, reach: float, chosen: Choice | None) -> Handle | None:
    """Within reach: what is chosen already, or else the nearest."""

    def rank(each: Handle) -> tuple[bool, float]:
        return not (chosen and each.choice.is_same(chosen)), float(np.hypot(each.x - x, each.y - y))

    return min(
        (each for owner in objects for each in _handles(owner) if rank(each)[1] <= reach), key=rank, default=None
    )

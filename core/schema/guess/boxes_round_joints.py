"""Four numbers may be a box in several orders. The one that holds the record's joints is the right one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..decode.record import to_sample
from ..probe import Probe
from ..spec import FeatureSpec, Order, Part, Role
from .coordinates import Scene

_ORDERS = (Order.XYXY, Order.XYWH, Order.YXYX, Order.CXCYWH)
_TRIED = 8


def round_joints(probe: Probe, scene: Scene, boxes: FeatureSpec, joints: Sequence[FeatureSpec]) -> FeatureSpec:
    flat = [each for each in joints if each.role is Role.JOINTS and each.image == boxes.image]
    if not flat or not boxes.image or boxes.order not in _ORDERS or Part.YMIN in boxes.parts or boxes.per_frame:
        return boxes
    others = [scene.owner(boxes.key), *flat]
    if _held(probe, boxes, others) > 0.8:
        return boxes
    fitting = [order for order in _ORDERS if _held(probe, replace(boxes, order=order), others) > 0.95]
    if len(fitting) != 1:
        return boxes
    return replace(boxes, order=fitting[0], reason=f"as {fitting[0]} in {boxes.units}, they lie round the joints")


def _held(probe: Probe, boxes: FeatureSpec, others: Sequence[FeatureSpec]) -> float:
    """The share of the joints that lie in a box which is no larger than it need be."""
    held: list[bool] = []
    for sample in (to_sample(example, [*others, boxes]) for example in probe.examples[:_TRIED]):
        corners = np.reshape([box.xyxy for box in sample.boxes], (-1, 2, 1, 2))
        low, high = corners[:, 0], corners[:, 1]
        for points in (pose.points[pose.visibility > 0] for pose in sample.poses if len(corners)):
            slack, span = (high - low) / 20, np.ptp(points, axis=0).max() if len(points) else 0
            within = ((points >= low - slack) & (points <= high + slack) & (high - low < 2 * span)).all(axis=2)
            held += within.any(axis=0).tolist()
    return sum(held) / len(held) if held else 1

"""What these sources share: an object made of joints alone, and their options."""

from __future__ import annotations

from array import array

import numpy as np

from ...sample import Array, Visibility
from ..annotation.finder import IMAGES_FOLDER
from ..annotation.inventory import OWN_SPLITS
from ..annotation.objects import Thing
from ..annotation.tidy import BAD_BOXES
from ..common.pictures import PICTURE_OPTIONS

POSE_OPTIONS = (IMAGES_FOLDER, BAD_BOXES, OWN_SPLITS, *PICTURE_OPTIONS)
PERSON = "person"
NO_JOINTS = "no joint is labelled"


def states_of(points: Array, visible: Array) -> Array:
    """A joint that is not visible is hidden if it has a place. Without one, it lies on or beyond the picture's edge."""
    placed = (points > 0).all(axis=1)
    visible = visible & ~((points == 0).all(axis=1) | (points == -1).all(axis=1))
    states: Array = np.where(visible, Visibility.VISIBLE, np.where(placed, Visibility.HIDDEN, Visibility.UNLABELLED))
    return states


def thing_of(name: str, place: str, points: Array, states: Array) -> Thing | None:
    """Its box lies round its joints, and has an area even round one. None when no joint is labelled."""
    labelled = (states > 0) & np.isfinite(points).all(axis=1)
    if not labelled.any():
        return None
    low, high = points[labelled].min(axis=0), points[labelled].max(axis=0)
    (x0, y0), (x1, y1) = (low - (low == high)).tolist(), (high + (low == high)).tolist()
    rows = np.where(labelled[:, None], np.column_stack([points, states]), 0).astype(np.float64)
    return Thing(name, (x0, y0, x1, y1), place, joints=array("d", rows.tobytes()), has_own_box=False)

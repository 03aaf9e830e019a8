"""Give joints the skeleton that their places bear out."""

from __future__ import annotations

from dataclasses import replace

from ...pose.naming import Naming
from ...pose.skeletons import POINTS, SKELETON_NAMES
from ..spec import FeatureSpec


def with_skeleton(spec: FeatureSpec, naming: Naming) -> FeatureSpec:
    name, reason = naming.skeleton.name, "; ".join(filter(None, (spec.reason, naming.reason)))
    if name in (*SKELETON_NAMES, POINTS):
        return replace(spec, skeleton=name, own_skeleton=None, reason=reason)
    return replace(spec, skeleton=POINTS, own_skeleton=naming.skeleton, reason=reason)

"""Which skeleton a record's joints are drawn with."""

from __future__ import annotations

from collections.abc import Sequence

from ...errors import MediaError
from ...media.text import lenient_text
from ...pose.skeletons import POINTS, SKELETON_NAMES, bare_points, known_skeleton, skeleton_with_joints, usual_skeleton
from ...sample import Skeleton
from ..spec import FeatureSpec

# HMR's records may have a face or not, and either way the keys fix the order.
_FIXED = ("lsp-14", "cocoplus-19", "hmmr-25")


def skeleton_of(spec: FeatureSpec, total: int, people: int, names: Sequence[bytes]) -> Skeleton:
    """For `total` joints. `people` and `names` are what the record itself says of them, if anything."""
    named = spec.own_skeleton or (known_skeleton(spec.skeleton) if spec.skeleton in SKELETON_NAMES else None)
    if named and total % len(named.joints) == 0:
        return named
    if named and spec.overridden:
        raise MediaError(f"{total} joints do not fit the skeleton {named.name}, which has {len(named.joints)}")
    count = total // people if people and total % people == 0 else total
    if spec.skeleton == POINTS or (named and not (spec.conventional and spec.skeleton in _FIXED)):
        return bare_points(count)
    if names and total % len(set(names)) == 0 and len(names) in (total, len(set(names))):
        return skeleton_with_joints([lenient_text(name) for name in names[: len(set(names))]])
    return usual_skeleton(count)

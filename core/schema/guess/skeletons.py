"""Give joints the skeleton that their places bear out."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...errors import MediaError
from ...pose.naming import Naming, name_skeleton
from ...pose.readings import scattered
from ...pose.skeletons import PART_OF, POINTS, SKELETON_NAMES, known_skeleton
from ...records.manifest import Manifest
from ...sample import Array
from ..decode.annotations import steps_of
from ..decode.joints import poses_3d_of, poses_of
from ..probe import Probe
from ..spec import FeatureSpec, Part, Role, Units
from .coordinates import Scene, extent

_LAYOUT = {"storage", "dtype", "order", "planar", "axes", "scalars", "per_frame", "parts", "flags"}
_STEPS = 4
_MOST_PEOPLE = 32


def with_skeleton(spec: FeatureSpec, naming: Naming) -> FeatureSpec:
    name, reason = naming.skeleton.name, "; ".join(filter(None, (spec.reason, naming.reason)))
    if name in (*SKELETON_NAMES, POINTS):
        return replace(spec, skeleton=name, own_skeleton=None, reason=reason)
    return replace(spec, skeleton=POINTS, own_skeleton=naming.skeleton, reason=reason)


def with_skeletons(
    probe: Probe, specs: list[FeatureSpec], manifest: Manifest | None, overrides: Mapping[str, Mapping[str, Any]]
) -> list[FeatureSpec]:
    """The last step, for joints that neither their guess, their records, a build nor the user has named."""

    def settled(spec: FeatureSpec) -> FeatureSpec:
        fields = overrides.get(spec.key, {})
        if "own_skeleton" in fields or spec.skeleton_file:
            return spec
        if "skeleton" in fields:
            return replace(spec, own_skeleton=None) if _is_partial(spec) or spec.scalars else spec
        if manifest and (manifest.layout or spec.key in manifest.specs):
            return spec
        if "role" in fields:
            return replace(spec, skeleton="", own_skeleton=None) if spec.skeleton == POINTS else spec
        is_new = not spec.conventional and fields.keys() & ({"scalars"} if spec.scalars else _LAYOUT)
        if Part.JOINT_NAMES in spec.parts or not (is_new or spec.conventional or not spec.skeleton):
            return spec
        expected = spec.skeleton if spec.conventional and spec.skeleton in SKELETON_NAMES else ""
        naming = naming_of(probe, spec, specs, expected)
        return with_skeleton(spec, naming) if naming else spec

    flat = [settled(each) if each.role is Role.JOINTS else each for each in specs]
    # A convention that holds in the picture holds in space too.
    fixed = (each for each in flat if each.role is Role.JOINTS and each.conventional and each in specs)
    holds = any(each.skeleton in SKELETON_NAMES for each in fixed)
    in_space = [s for s in flat if s.role is Role.JOINTS_3D and not (holds and s.skeleton in SKELETON_NAMES)]
    return [settled(each) if each in in_space else each for each in flat]


def _is_partial(spec: FeatureSpec) -> bool:
    return spec.own_skeleton is not None and spec.own_skeleton.name.startswith(PART_OF)


def naming_of(probe: Probe, spec: FeatureSpec, specs: list[FeatureSpec], expected: str = "") -> Naming | None:
    """Of the joints as the spec reads them, whatever its skeleton. None when these records have none."""
    people = list(_people(probe, replace(spec, skeleton=POINTS, own_skeleton=None), specs))
    if not people:
        return None
    counts = [len(each) for each in people]
    count = len(known_skeleton(expected).joints) if expected else math.gcd(*counts)
    if count < min(5, *counts) or not any(each % count == 0 for each in counts):  # One has lost or gained a joint.
        count, expected = max(counts, key=counts.count), ""
    points = np.concatenate([each.reshape(-1, count, each.shape[1]) for each in people if len(each) % count == 0])
    return name_skeleton(points, spec.key, expected)


def _people(probe: Probe, spec: FeatureSpec, specs: list[FeatureSpec]) -> Iterator[Array]:
    """Points in true proportions, NaN where unlabelled."""
    scene, found = Scene(probe, [each for each in specs if each.role is Role.IMAGE]), 0
    needs_picture = spec.units is Units.FRACTIONS or spec.per_frame
    for example in (probe.examples[index] for index in scattered(len(probe.examples)).argsort()):
        if found >= _MOST_PEOPLE:
            return
        with contextlib.suppress(MediaError):
            width, height, frames = (needs_picture and extent(example, scene.owner(spec.key))) or (1, 1, 0)
            steps = steps_of(example, spec, frames)
            for step in steps[:: len(steps) // _STEPS or 1]:
                if spec.role is Role.JOINTS_3D:
                    people = [each.points for each in poses_3d_of(step)]
                else:
                    poses = poses_of(step, (width, height))
                    people = [np.where(each.visibility[:, None] > 0, each.points, np.nan) for each in poses]
                found += len(people)
                yield from people

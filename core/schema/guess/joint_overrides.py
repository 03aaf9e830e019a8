"""What is left of a guessed layout of joints once the user has said how to read them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...pose.skeletons import SKELETON_NAMES
from ..spec import FeatureSpec, Flags, Part, Role
from ..spec_json import with_fields

_JOINTS = Role.JOINTS, Role.JOINTS_3D
_JOINT_AFTER_JOINT = "fjc", "fpjc"
_BESIDE = frozenset({Part.DEPTH, Part.VISIBILITY})


def under_override(guess: FeatureSpec, fields: Mapping[str, Any]) -> FeatureSpec:
    """The guess, less what would bend the meaning of these fields. An order alone means one joint after another."""
    if not guess.guessed or guess.role not in _JOINTS:
        return guess
    stated = with_fields(guess, fields)
    same_role = stated.role is guess.role
    same_width = stated.role in _JOINTS and _width(stated) == _width(guess)
    if "parts" in fields or not same_role or not (same_width or Part.Y in guess.parts):
        parts = {part: key for part, key in guess.parts.items() if part not in _BESIDE}
        flags = Flags.BINARY if guess.flags is Flags.OCCLUDED else guess.flags
        own_flags = stated.parts.get(Part.VISIBILITY) == guess.parts.get(Part.VISIBILITY)
        guess = replace(guess, parts=parts, flags=flags, flags_dtype=guess.flags_dtype * own_flags)
    if guess.scalars:
        scalars = _scalars(guess, stated) if Part.Y not in stated.parts and (same_role or same_width) else ()
        return replace(guess, scalars=scalars) if scalars else _plain(guess)
    if not (guess.planar or guess.axes):
        return guess
    if not same_width or Part.Y in stated.parts or ("shape" in fields and len(stated.shape) != len(guess.shape) > 0):
        return _plain(guess)
    has_bones = guess.skeleton in SKELETON_NAMES or guess.own_skeleton is not None
    if guess.planar or guess.axes == "pcj":
        stays = has_bones or "visible" in guess.columns or (same_role and "order" not in fields)
    else:
        stays = has_bones or guess.axes in _JOINT_AFTER_JOINT or "role" not in fields
    return guess if stays or "axes" in fields else _plain(guess)


def _width(spec: FeatureSpec) -> int:
    return 3 if spec.role is Role.JOINTS_3D else len(spec.columns)


def _scalars(guess: FeatureSpec, stated: FeatureSpec) -> tuple[str, ...]:
    """The keys that the stated order has a use for. Empty where it needs others."""
    width = _width(guess)
    if _width(stated) == width:
        return guess.scalars
    if not set(stated.columns) <= set(guess.columns):
        return ()
    return tuple(key for n, key in enumerate(guess.scalars) if guess.columns[n % width] in stated.columns)


def _plain(guess: FeatureSpec) -> FeatureSpec:
    shape = () if guess.axes else guess.shape
    return replace(guess, planar=False, axes="", shape=shape, scalars=(), skeleton="", own_skeleton=None, reason="")

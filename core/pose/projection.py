"""Where 3D joints fall in the picture, and how well that fits the 2D ones."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from ..sample import Array, Pose, Pose3D, Sample, Skeleton
from .skeletons import SKELETON_NAMES, plain_names

# The best fit has six numbers to choose, so it can put few joints nearly anywhere.
FEWEST_JOINTS = 6
# A picture may have been resized to another shape.
_WIDEST_STRETCH = 2.0
# Someone at the picture's edge is seen at an angle, which moves near joints against far ones.
_STEEPEST_VIEW = 0.6
_REFITS = 3
_TINY = 1e-9


def project(points: Array, camera: tuple[float, float, float]) -> Array:
    """... x 3 joints as ... x 2 pixels. Those that are not in front of the camera are NaN."""
    depth = points[..., 2:]
    with np.errstate(all="ignore"):
        pixels: Array = camera[0] * points[..., :2] / np.where(depth > 0, depth, np.nan) + camera[1:]
    return pixels


def camera_of(body: Pose3D) -> tuple[float, float, float] | None:
    """The stored camera, unless it is a stand-in, or the joints count from the body's root and not from it."""
    if body.camera is None or not (np.isfinite(body.camera).all() and body.camera[0] > 0):
        return None
    points = body.points[np.isfinite(body.points).all(axis=1)]
    if not len(points):
        return None
    return body.camera if np.abs(points.mean(axis=0)).max() > np.ptp(points, axis=0).max() else None


def body_of(pose: Pose, sample: Sample) -> Pose3D | None:
    """The 3D pose of the same person and frame."""
    place = pose.frame or 0, pose.origin.row
    bodies = (body for body in sample.poses_3d if (body.frame or 0, body.origin.row) == place)
    return next((body for body in bodies if len({body.image, pose.image} - {""}) < 2), None)


def shared_joints(pose: Pose, body: Pose3D) -> list[tuple[int, int]]:
    """The 2D slot and the 3D slot of each joint that both have, labelled or not."""
    return list(_shared(pose.skeleton, body.skeleton))


@lru_cache(64)
def _shared(flat: Skeleton, solid: Skeleton) -> tuple[tuple[int, int], ...]:
    names, slots = plain_names(flat.joints), {name: slot for slot, name in enumerate(plain_names(solid.joints))}
    # A known skeleton beside a file's own names, or beside bare points, was only chosen by its number of joints.
    by_count = not {flat.name, solid.name} <= set(SKELETON_NAMES) and set(names) != slots.keys()
    if flat.joints == solid.joints or (len(names) == len(solid.joints) and by_count):
        return tuple((slot, slot) for slot in range(len(names)))
    return tuple((slot, slots[name]) for slot, name in enumerate(names) if name in slots)


def comparable(pose: Pose, body: Pose3D) -> tuple[Array, Array] | None:
    """The 2D slots and the 3D slots of the shared joints that have a place in both. None when they are too few."""
    flat, solid = np.array(_shared(pose.skeleton, body.skeleton), np.intp).reshape(-1, 2).T
    kept = (pose.visibility[flat] > 0) & np.isfinite(body.points[solid]).all(axis=1)
    if kept.sum() < FEWEST_JOINTS or pose.wrong_units or not np.ptp(pose.points[flat[kept]], axis=0).any():
        return None
    return flat[kept], solid[kept]


def misfit(pose: Pose, body: Pose3D) -> float | None:
    """The mean distance between the labelled 2D joints and their 3D ones, as a share of the pose's diagonal."""
    slots = comparable(pose, body)
    if slots is None:
        return None
    return float(gaps(pose.points[slots[0]], body.points[None, slots[1]], camera_of(body)).mean())


def gaps(points: Array, bodies: Array, camera: tuple[float, float, float] | None, refits: int = _REFITS) -> Array:
    """For bodies x joints x 3, how far each falls from its place in `points`, as a share of their diagonal, up to 1.

    Without a camera each body is scaled and moved to fit best. Each refit gives far joints less weight.
    """
    size = float(np.hypot(*np.ptp(points, axis=0)))
    with np.errstate(all="ignore"):
        if camera is not None:
            found = _lengths(project(bodies, camera) - points) / size
        else:
            found = _lengths(_best_fit(points, bodies, np.ones(bodies.shape[:2]))) / size
            for _ in range(refits):
                found = _lengths(_best_fit(points, bodies, 1 / (found**2 + 0.03**2))) / size
    capped: Array = np.fmin(found, 1)
    return capped


def _lengths(offsets: Array) -> Array:
    lengths: Array = np.hypot(offsets[..., 0], offsets[..., 1])
    return lengths


def _best_fit(points: Array, bodies: Array, weights: Array) -> Array:
    """What is left of each joint's offset under a far camera that looks along z, and mirrors nothing."""
    shares = (weights / weights.sum(axis=1, keepdims=True))[:, None]
    both = np.empty((*bodies.shape[:2], 5))
    both[..., :3], both[..., 3:] = bodies, points
    both -= shares @ both
    moments = (both.transpose(0, 2, 1) * shares) @ both
    own, with_depth, depth = moments[:, (0, 1), (0, 1)], moments[:, :2, 2], moments[:, 2, 2:3]
    seen, seen_with_depth = moments[:, (0, 1), (3, 4)], moments[:, 2, 3:]
    depth = depth + _TINY * own.sum(axis=1, keepdims=True)
    scales = np.nan_to_num((seen - with_depth * seen_with_depth / depth) / (own - with_depth**2 / depth))
    overall = np.sqrt((moments[:, 3, 3] + moments[:, 4, 4]) / own.sum(axis=1))[:, None]
    scales = np.clip(scales, overall / _WIDEST_STRETCH, overall * _WIDEST_STRETCH)
    slants = np.clip((seen_with_depth / scales - with_depth) / depth, -_STEEPEST_VIEW, _STEEPEST_VIEW)
    left: Array = scales[:, None] * (both[..., :2] + slants[:, None] * both[..., 2:3]) - both[..., 3:]
    return left

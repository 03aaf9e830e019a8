"""Rotations, and the chain of SMPL's 24 joints. Leading axes are frames."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from ..sample import Array

PARENTS = (-1, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 12, 13, 14, 16, 17, 18, 19, 20, 21)
OTHER_SIDE = [0, 2, 1, 3, 5, 4, 6, 8, 7, 9, 11, 10, 12, 14, 13, 15, 17, 16, 19, 18, 21, 20, 23, 22]


def to_matrices(axis_angles: Array) -> Array:
    """... x 3 to ... x 3 x 3."""
    angle = np.linalg.norm(axis_angles, axis=-1)[..., None, None]
    cross = np.cross(np.eye(3), axis_angles[..., None, :])
    # Written with sinc, Rodrigues' formula needs no special case for a zero angle.
    matrices: Array = np.eye(3) + np.sinc(angle / np.pi) * cross + np.sinc(angle / (2 * np.pi)) ** 2 / 2 * cross @ cross
    return matrices


def to_axis_angles(matrices: Array) -> Array:
    """Frames x 3 x 3 to frames x 3."""
    return np.array([cv2.Rodrigues(matrix)[0][:, 0] for matrix in matrices]).reshape(-1, 3)


def chain(rotations: Array, rest: Array, parents: Sequence[int] = PARENTS) -> tuple[Array, Array]:
    """Each joint's overall rotation and its place, from its own rotation and its place at rest."""
    turns, places = [rotations[:, 0]], [rest[:, 0]]
    for joint, parent in enumerate(parents[1:], 1):
        turns.append(turns[parent] @ rotations[:, joint])
        places.append(places[parent] + np.einsum("tij,tj->ti", turns[parent], rest[:, joint] - rest[:, parent]))
    return np.stack(turns, axis=1), np.stack(places, axis=1)

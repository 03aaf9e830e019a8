"""A jointed mannequin on SMPL's tree of joints: how it moves, and how it looks through a camera.

Its sides can be told from the pixels alone: the visor is in front, the pictured right limbs are orange with a red
wristband, and the left ones are blue with a green wristband.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from ..sample import Array
from .kinematics import OTHER_SIDE, to_axis_angles, to_matrices
from .surreal import Camera, project

Colour = tuple[int, int, int]
"""Red first."""

ORANGE, BLUE = (240, 160, 40), (70, 160, 230)
RED, GREEN = (225, 20, 40), (20, 190, 70)
SHELL, VISOR, EYE = (232, 232, 236), (24, 26, 40), (255, 255, 255)
PELVIS_HEIGHT = 0.93

# Metres from the pelvis with the arms held out: +x is the body's left, +y up and +z forward.
_MIDDLE_AND_LEFT = {
    0: (0, 0, 0),
    1: (0.09, -0.08, 0),
    3: (0, 0.12, -0.01),
    4: (0.10, -0.47, 0.01),
    6: (0, 0.25, 0),
    7: (0.10, -0.87, -0.02),
    9: (0, 0.32, 0),
    10: (0.11, -0.90, 0.12),
    12: (0, 0.51, -0.01),
    13: (0.08, 0.43, 0),
    15: (0, 0.62, 0.01),
    16: (0.19, 0.44, 0),
    18: (0.46, 0.44, 0),
    20: (0.71, 0.44, 0),
    22: (0.81, 0.44, 0),
}
REST = np.zeros((24, 3))
for _joint, _place in _MIDDLE_AND_LEFT.items():
    REST[OTHER_SIDE[_joint]], REST[_joint] = np.multiply(_place, (-1, 1, 1)), _place

_HEAD_RADIUS = 0.125
_CIRCLE = np.stack([np.cos(np.arange(20) * np.pi / 10), np.sin(np.arange(20) * np.pi / 10)], axis=1)
_SUBPIXEL_BITS = 4
# From the rim to the highlight: the share of the radius, and of the colour.
_SHADES = ((1.0, 0.62), (0.8, 0.86), (0.52, 1.0))
_TOWARDS_LIGHT = np.array([-0.45, -0.55])


def walk(phase: Array, wave: Array) -> Array:
    """Frames x 24 x 3 axis-angles with the root at zero. `wave`, from 0 to 1, raises the body's left arm."""
    pose = np.zeros((len(phase), 24, 3))
    x, y, z = np.eye(3)
    for side, sign in enumerate((1, -1)):
        swing, lift = sign * np.sin(phase), np.maximum(sign * np.cos(phase), 0)
        raised = wave * (1 - side)
        pose[:, 1 + side] = np.outer(-0.42 * swing - 0.12 * lift, x)
        pose[:, 4 + side] = np.outer(0.1 + 0.85 * lift**2, x)
        pose[:, 7 + side] = np.outer(0.15 * swing, x)
        lowered = to_matrices(np.outer(sign * (-1.25 + 1.6 * raised), z))
        pose[:, 16 + side] = to_axis_angles(to_matrices(np.outer(0.5 * swing * (1 - raised), x)) @ lowered)
        pose[:, 18 + side] = np.outer(-sign * (0.5 - 0.25 * swing) * (1 - raised), y)
        pose[:, 18 + side] += np.outer(raised * (1 + 0.4 * np.sin(2 * phase)), z)
    pose[:, 6] = np.outer(0.12 * np.sin(phase), y)
    pose[:, 15] = np.outer(0.25 * np.sin(phase / 3), y)
    return pose


@dataclass(frozen=True)
class _Limb:
    """The hull round balls of these radii at these joints."""

    joints: tuple[int, ...]
    radii: tuple[float, ...]
    colour: Colour


def _limbs(shirt: Colour) -> list[_Limb]:
    limbs = [
        _Limb((1, 2, 3), (0.088, 0.088, 0.1), (70, 74, 92)),
        _Limb((3, 9, 13, 14), (0.115, 0.135, 0.088, 0.088), shirt),
        _Limb((12, 15), (0.045, 0.045), SHELL),
    ]
    # The camera shows the mirror image, so SMPL's left limbs are the right ones of the figure in the picture.
    for side, (colour, band) in enumerate(((ORANGE, RED), (BLUE, GREEN))):
        limbs += [
            _Limb(tuple(joint + side for joint in joints), radii, paint)
            for joints, radii, paint in (
                ((1, 4), (0.08, 0.06), colour),
                ((4, 7), (0.058, 0.04), colour),
                ((7, 10), (0.05, 0.038), SHELL),
                ((16, 18), (0.06, 0.044), colour),
                ((18, 20), (0.044, 0.034), colour),
                ((22,), (0.045,), SHELL),
                ((20,), (0.062,), band),
            )
        ]
    return limbs


def _fill(picture: Array, points: Array, colour: tuple[float, ...]) -> None:
    hull = cv2.convexHull((points.reshape(-1, 2) - 0.5).astype(np.float32))
    cv2.fillConvexPoly(
        picture, np.round(hull * 2**_SUBPIXEL_BITS).astype(np.int32), colour, cv2.LINE_AA, _SUBPIXEL_BITS
    )


def _draw_balls(picture: Array, centres: Array, radii: Array, colour: Colour, camera: Camera) -> None:
    spots, sizes = project(centres, camera)[:, None], (camera[0] * radii / centres[:, 2])[:, None, None]
    for share, light in _SHADES:
        _fill(
            picture, spots + sizes * (share * _CIRCLE + (1 - share) * _TOWARDS_LIGHT), tuple(np.multiply(colour, light))
        )


def _draw_head(picture: Array, centre: Array, axes: Array, camera: Camera) -> None:
    _draw_balls(picture, centre[None], np.array([_HEAD_RADIUS]), SHELL, camera)
    for colour, across, spread in ((VISOR, 0.0, (1.0, 0.42)), (EYE, -0.38, (0.09, 0.12)), (EYE, 0.38, (0.09, 0.12))):
        around, up = (np.concatenate([_CIRCLE, _CIRCLE / 2]) * spread + (across, 0.05)).T
        normals = np.stack([np.sin(around) * np.cos(up), np.sin(up), np.cos(around) * np.cos(up)], axis=1) @ axes.T
        seen = normals[normals @ centre < 0]
        if len(seen) > 2:
            _fill(picture, project(centre + _HEAD_RADIUS * seen, camera), colour)


def draw_figure(picture: Array, joints: Array, head_axes: Array, shirt: Colour, floor: float, camera: Camera) -> None:
    """Paint on an RGB picture. `joints`, `head_axes` and `floor`, a height, are in the camera's frame."""
    shaded = picture.copy()
    ground = np.column_stack([joints[:, 0], np.full(24, floor), joints[:, 2]])[[0, 7, 8, 10, 11, 16, 17], None]
    _fill(shaded, project(ground + 0.16 * np.insert(_CIRCLE, 1, 0, axis=1), camera), (0, 0, 0))
    cv2.addWeighted(picture, 0.75, shaded, 0.25, 0, picture)
    head = joints[15] + 0.04 * head_axes[:, 1]
    parts: list[tuple[float, _Limb | None]] = [(float(np.linalg.norm(head)) - _HEAD_RADIUS, None)]
    for limb in _limbs(shirt):
        # A ball on the end of a limb shows its near side even when the limb points away.
        nearer = 2 * limb.radii[0] if len(limb.joints) == 1 and limb.colour != SHELL else 0
        parts.append((float(np.linalg.norm(joints[list(limb.joints)].mean(axis=0))) - nearer, limb))
    for _, part in sorted(parts, key=lambda each: -each[0]):
        if part is None:
            _draw_head(picture, head, head_axes, camera)
        else:
            _draw_balls(picture, joints[list(part.joints)], np.array(part.radii), part.colour, camera)


def draw_stage(size: tuple[int, int], tint: Colour, floor: float, camera: Camera) -> Array:
    """A tiled floor that fades into a tinted wall."""
    columns, rows = np.meshgrid(np.arange(size[0]) + 0.5 - camera[1], np.arange(size[1]) + 0.5 - camera[2])
    depth = floor * camera[0] / np.maximum(rows, 1e-3)
    across = columns * depth / camera[0]
    tiles = np.clip(np.sin(across * 2 * np.pi / 1.4) * np.sin(depth * 2 * np.pi / 1.4) * 14, -1, 1)
    near = np.clip((19 - depth) / 11, 0, 1)
    glow = 1.05 - 0.3 * np.hypot(columns / size[0], (rows - 25) / size[1] * 1.5)
    light = glow * (1 - near * (0.17 + 0.06 * tiles))
    stage: Array = np.clip(light[:, :, None] * tint, 0, 255)
    return stage.astype(np.uint8)

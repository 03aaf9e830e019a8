"""SURREAL's annotations, and their passage into the frame of its camera, which shows the body's mirror image."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import StudioError
from ..sample import Array
from ..storage.matlab import read_mat
from . import projection
from .kinematics import OTHER_SIDE, to_axis_angles, to_matrices
from .smpl import BETAS, FaceModel

SIZE = (320, 240)
FOCAL_LENGTH = 600.0
WORLD_TO_CAMERA = np.array([[0.0, 0, -1], [0, 1, 0], [-1, 0, 0]])
"""A reflection: its determinant is -1."""
UPRIGHT = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])
"""From Blender's axes, in which z is up, to the world's, in which -y is."""
HEAD_TOP = 13
"""This slot holds SMPL's head joint, which lies inside the head and so is stored as hidden."""
_ACROSS = np.diag([-1.0, 1, 1])
_LSP = [8, 5, 2, 1, 4, 7, 21, 19, 17, 16, 18, 20, 12, 15]
_LSP_OTHER_SIDE = [OTHER_SIDE[joint] for joint in _LSP]
_FACE_OTHER_SIDE = [0, 2, 1, 4, 3]
_PER_FRAME = {"joints2D": (2, 24), "joints3D": (3, 24), "pose": (72,), "shape": (BETAS,)}
_FIELDS = (*_PER_FRAME, "zrot", "gender", "camLoc")

Camera = tuple[float, float, float]


class Mirror(StrEnum):
    RELABEL = "relabel"
    FLIP = "flip"
    NONE = "none"


@dataclass(frozen=True, eq=False)
class ClipInfo:
    """An _info.mat, with frames along the first axis."""

    joints_2d: Array
    joints_3d: Array
    pose: Array
    shape: Array
    zrot: Array
    gender: Array
    camera_place: Array
    faults: dict[int, str]
    """The frames whose values cannot be used, and why."""

    def __len__(self) -> int:
        return len(self.zrot)


@dataclass(frozen=True, eq=False)
class Body:
    """A clip's person as the stored pictures show them, before any crop. Frames are along the first axis."""

    points: Array
    """The 14 LSP joints and then, given a model, the 5 face points."""
    joints_3d: Array
    pose: Array
    translation: Array


def _load_fields(path: Path) -> dict[str, Any]:
    if not path.exists():
        raise StudioError("the info file is missing", path)
    return read_mat(path, _FIELDS, "the info file")


def read_info(path: Path) -> ClipInfo:
    fields, values = _load_fields(path), {}
    for name in _FIELDS:
        if name not in fields:
            raise StudioError(f"the info file has no {name}", path)
        if not isinstance(fields[name], np.ndarray) or fields[name].dtype.kind not in "biuf":
            raise StudioError(f"the info file's {name} is not numbers", path)
        values[name] = fields[name].astype(np.float64)
    zrot, gender, place = (values[name].ravel() for name in ("zrot", "gender", "camLoc"))
    # zrot is constant in a clip, so some writers store it once.
    count = len(zrot) if len(zrot) != 1 else values["pose"].size // 72
    if not count:
        raise StudioError("the info file has no frames", path)
    for name, shape in _PER_FRAME.items():
        array = values[name]
        # With one frame the last axis is dropped, and a vector may be a row.
        fits = array.shape[: len(shape)] == shape or (count == 1 and array.squeeze().shape == shape)
        if not fits or array.size != math.prod(shape) * count:
            wanted = (*shape, count)
            raise StudioError(f"the info file's {name} has the shape {array.shape} where {wanted} is expected", path)
        values[name] = np.moveaxis(array.reshape(*shape, count), -1, 0)
    if len(gender) not in (1, count) or not np.isin(gender, (0, 1)).all():
        raise StudioError("the info file's gender is not a 0 or a 1 for each frame", path)
    if len(place) != 3 or not np.isfinite(place).all():
        raise StudioError("the info file's camLoc is not three finite numbers", path)
    values["zrot"] = np.broadcast_to(zrot, count)
    faults = _faults(values, count)
    # Frames at fault are never written. Zeros keep them from upsetting the arithmetic on the whole clip.
    pose, betas, zrot, joints_3d = (
        np.where(_finite(values[name]), values[name], 0.0) for name in ("pose", "shape", "zrot", "joints3D")
    )
    joints_2d, gender = values["joints2D"].swapaxes(1, 2), np.broadcast_to(gender, count).astype(int)
    return ClipInfo(joints_2d, joints_3d.swapaxes(1, 2), pose, betas, zrot, gender, place, faults)


def _finite(values: Array) -> Array:
    """Finite once stored, which is as float32."""
    finite: Array = np.abs(values) <= np.finfo(np.float32).max
    return finite


def _faults(values: dict[str, Array], count: int) -> dict[int, str]:
    blank = ~values["joints3D"].reshape(count, -1).any(axis=1)
    faults = dict.fromkeys(np.flatnonzero(blank).tolist(), "the 3D joints are all zero")
    for name in (*_PER_FRAME, "zrot"):
        for number in np.flatnonzero(~_finite(values[name]).reshape(count, -1).all(axis=1)).tolist():
            faults[number] = f"non-finite values in {name}"
    return faults


def camera_for(size: tuple[int, int]) -> Camera:
    """The lens and the sensor are fixed, so a clip rendered at another size has its focal length in proportion."""
    return FOCAL_LENGTH * size[0] / SIZE[0], size[0] / 2, size[1] / 2


def to_camera(points: Array, camera_place: Array) -> Array:
    moved: Array = (points - camera_place) @ WORLD_TO_CAMERA.T
    return moved


def project(points: Array, camera: Camera) -> Array:
    """A point behind the camera gets (-1, -1), which lies outside every picture."""
    return np.where(points[..., 2:] > 1e-6, projection.project(points, camera), -1.0)


def fits_size(info: ClipInfo, size: tuple[int, int]) -> bool:
    """Whether the annotations were made for frames of this size, and not before the video was resized."""
    if size == SIZE:
        return True
    gaps = np.abs(project(to_camera(info.joints_3d, info.camera_place), camera_for(size)) - info.joints_2d)
    return bool((gaps < 2).mean() > 0.5)


def pictured_body(info: ClipInfo, mirror: Mirror, size: tuple[int, int], model: FaceModel | None) -> Body:
    heading = to_matrices(info.zrot[:, None] * (0, 0, 1))
    root = UPRIGHT @ heading @ to_matrices(info.pose[:, :3])
    order = _LSP_OTHER_SIDE if mirror is Mirror.RELABEL else _LSP
    joints, points = to_camera(info.joints_3d, info.camera_place), info.joints_2d[:, order]
    pose = info.pose.reshape(-1, 24, 3).copy()
    if model is not None:
        rotations = to_matrices(pose)
        rotations[:, 0] = root
        face = to_camera(model.face(rotations, info.shape) + info.joints_3d[:, :1], info.camera_place)
        face = face[:, _FACE_OTHER_SIDE] if mirror is Mirror.RELABEL else face
        points = np.concatenate([points, project(face, camera_for(size))], axis=1)
    # The camera's reflection has no axis-angle form. A second one, of the picture or of the body, undoes it.
    if mirror is Mirror.FLIP:
        points = points * (-1, 1) + (size[0], 0)
        joints, root = joints @ _ACROSS, _ACROSS @ WORLD_TO_CAMERA @ root
    else:
        root = WORLD_TO_CAMERA @ root @ _ACROSS
    if mirror is Mirror.RELABEL:
        pose = pose[:, OTHER_SIDE] * (1, -1, -1)
    pose[:, 0] = to_axis_angles(root)
    translation = joints[:, 0] - (model.rest_joints(info.shape)[:, 0] if model is not None else 0)
    return Body(points, joints[:, order], pose.reshape(-1, 72), translation)

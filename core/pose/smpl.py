"""The user's own SMPL model, cut down to what poses the nose, the eyes and the ears."""

from __future__ import annotations

import re
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import StudioError, naming
from ..run.jobs import Job
from ..sample import Array
from ..storage.pickles import StandIn, load_pickle
from ..storage.walk import walk
from .kinematics import chain

FACE_VERTICES = [332, 2800, 6260, 583, 4071]
"""Nose, left eye, right eye, left ear, right ear."""
BETAS = 10
_VERTICES = 6890
_SHAPES = {
    "v_template": (_VERTICES, 3),
    "shapedirs": (_VERTICES, 3, BETAS),
    "posedirs": (_VERTICES, 3, 207),
    "J_regressor": (24, _VERTICES),
    "weights": (_VERTICES, 24),
    "kintree_table": (2, 24),
}
_SUFFIXES = (".npz", ".pkl")
_OTHER_MODELS = re.compile(r"smpl[-_+]?[xh](?![a-z])|mano|flame", re.IGNORECASE)


class Gender(StrEnum):
    FEMALE = "female"
    MALE = "male"
    NEUTRAL = "neutral"


@dataclass(frozen=True, eq=False)
class FaceModel:
    joints: Array
    joint_shapes: Array
    vertices: Array
    vertex_shapes: Array
    vertex_poses: Array
    weights: Array
    parents: tuple[int, ...]

    def rest_joints(self, betas: Array) -> Array:
        """Frames x 24 x 3."""
        joints: Array = self.joints + np.einsum("kcb,tb->tkc", self.joint_shapes, betas)
        return joints

    def face(self, rotations: Array, betas: Array) -> Array:
        """Frames x 5 x 3, measured from the pelvis. `rotations` is frames x 24 x 3 x 3."""
        rest = self.rest_joints(betas)
        bends = (rotations[:, 1:] - np.eye(3)).reshape(len(betas), -1)
        vertices = self.vertices + np.einsum("vcb,tb->tvc", self.vertex_shapes, betas)
        vertices += np.einsum("vcq,tq->tvc", self.vertex_poses, bends)
        turns, places = chain(rotations, rest, self.parents)
        moved = (vertices[:, None] - rest[:, :, None]) @ turns.swapaxes(2, 3) + places[:, :, None]
        face: Array = np.einsum("vk,tkvc->tvc", self.weights, moved) - rest[:, :1]
        return face


class _Chumpy(StandIn):
    def dense(self) -> Array:
        return _dense(self.state["x"])


class _Selection(_Chumpy):
    def dense(self) -> Array:
        chosen: Array = _dense(self.state["a"]).ravel()[self.state["idxs"]]
        return chosen.reshape(self.state.get("preferred_shape") or -1)


class _SparseColumns(_Chumpy):
    def dense(self) -> Array:
        owners = np.repeat(np.arange(len(self.state["indptr"]) - 1), np.diff(self.state["indptr"]))
        matrix = np.zeros(self.state.get("_shape") or self.state["shape"])
        np.add.at(matrix, self.places(self.state["indices"][: len(owners)], owners), self.state["data"][: len(owners)])
        return matrix

    def places(self, indices: Array, owners: Array) -> tuple[Array, Array]:
        return indices, owners


class _SparseRows(_SparseColumns):
    def places(self, indices: Array, owners: Array) -> tuple[Array, Array]:
        return owners, indices


_STAND_INS: Mapping[str, type[StandIn]] = {
    "chumpy.ch.Ch": _Chumpy,
    "chumpy.reordering.Select": _Selection,
    **{
        f"scipy.sparse.{private}{name}.{name}_{kind}": stand_in
        for name, stand_in in (("csc", _SparseColumns), ("csr", _SparseRows))
        for private in ("", "_")
        for kind in ("matrix", "array")
    },
}


def _dense(value: Any) -> Array:
    return value.dense() if isinstance(value, _Chumpy) else np.asarray(value, np.float64)


def _read_values(path: Path) -> Mapping[str, Any]:
    if path.suffix.lower() != ".npz":
        values = load_pickle(path, "latin1", _STAND_INS)
        return values if isinstance(values, dict) else {}
    try:
        with naming(path), path.open("rb") as stream, np.lib.npyio.NpzFile(stream, allow_pickle=False) as archive:
            return {key: archive[key] for key in _SHAPES if key in archive}
    except (ValueError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
        raise StudioError(f"not a readable .npz of plain arrays ({error})", path) from error


def load_model(path: Path) -> FaceModel:
    values, arrays = _read_values(path), {}
    for key, shape in _SHAPES.items():
        if key not in values:
            raise StudioError(f"not an SMPL model: it has no {key}", path)
        try:
            array = _dense(values[key])
        except (KeyError, ValueError, TypeError, IndexError, AttributeError, MemoryError, RecursionError) as error:
            raise StudioError(f"the model's {key} is not an array of numbers", path) from error
        arrays[key] = array[:, :, :BETAS] if key == "shapedirs" and array.ndim == 3 else array
        if arrays[key].shape != shape:
            raise StudioError(f"not an SMPL model: {key} has the shape {array.shape} where SMPL has {shape}", path)
        if not np.isfinite(arrays[key]).all():
            raise StudioError(f"the model's {key} has values that are not finite", path)
    parents = (-1, *(int(parent) for parent in arrays["kintree_table"][0, 1:]))
    if not all(0 <= parent < joint for joint, parent in enumerate(parents) if joint):
        raise StudioError("the model's kintree_table is not a tree of joints", path)
    regressor = arrays["J_regressor"]
    return FaceModel(
        regressor @ arrays["v_template"],
        np.tensordot(regressor, arrays["shapedirs"], 1),
        arrays["v_template"][FACE_VERTICES],
        arrays["shapedirs"][FACE_VERTICES],
        arrays["posedirs"][FACE_VERTICES],
        arrays["weights"][FACE_VERTICES],
        parents,
    )


def _gender_in(name: str) -> Gender | None:
    words = re.findall(r"[a-z]+", name.lower())
    return next((gender for gender in Gender if gender in words or gender[0] in words), None)


def find_models(place: Path) -> dict[Gender, Path]:
    """The model files in a folder, at any depth. A single file, or a lone one of no gender, serves every gender."""
    if place.is_file():
        return {Gender.NEUTRAL: place}
    if not place.is_dir():
        raise StudioError("there is no such folder of SMPL models", place)
    listed = walk(place, Job(), lambda *_: None, lambda name: Path(name).suffix.lower() in _SUFFIXES)
    files = [Path(entry.path) for _, entry in listed]
    found: dict[Gender, Path] = {}
    for path in sorted(files, key=lambda each: (len(each.parts), each.suffix.lower(), each)):
        relative = path.relative_to(place)
        gender = _gender_in(path.stem) or (_gender_in(relative.parent.name) if path.stem == "model" else None)
        if gender is not None and not _OTHER_MODELS.search(relative.as_posix()):
            found.setdefault(gender, path)
    if not found and len(files) == 1 and not _OTHER_MODELS.search(files[0].name):
        return {Gender.NEUTRAL: files[0]}
    if not found:
        raise StudioError(
            "no SMPL model was found",
            place,
            advice="Looked for .pkl and .npz files named like basicModel_f_lbs_10_207_0_v1.0.0.pkl or SMPL_MALE.npz.",
        )
    return found

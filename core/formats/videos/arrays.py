"""A .npy of frames x joints x numbers: x, y and perhaps a confidence, or MediaPipe's x, y, z and visibility."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tokenize import TokenError

import numpy as np

from ...errors import naming
from ...media.arrays import from_npy, npy_header
from ...output.causes import Cause, Unfit
from ...sample import Array
from .estimates import (
    FEW_PIXELS,
    PROBED_FRAMES,
    Estimates,
    Person,
    PoseFiles,
    are_flags,
    are_fractions,
    found_joints,
    neither_unit,
    past_the_end,
    spread,
)

_BODY, _HAND = 33, 21
_SKELETONS = {_BODY: "mediapipe-33", _HAND: "hand-21"}


def joints_shape(path: Path) -> tuple[int, ...]:
    """By the header alone. Empty when the file holds no joints."""
    with suppress(OSError, ValueError, TypeError, SyntaxError, TokenError), path.open("rb") as file:
        return _as_joints(npy_header(file)[0])
    return ()


def is_mediapipes(path: Path) -> bool:
    return joints_shape(path)[1:] in ((_BODY, 3), (_BODY, 4))


def _as_joints(shape: tuple[int, ...]) -> tuple[int, ...]:
    # MediaPipe's landmarks are often flattened to one row a frame.
    if shape[1:] in ((3 * _BODY,), (4 * _BODY,)):
        shape = shape[0], _BODY, shape[1] // _BODY
    return shape if len(shape) == 3 and all(shape) and (shape[2] in (2, 3) or shape[1:] == (_BODY, 4)) else ()


def frame_numbers(files: PoseFiles) -> Sequence[int]:
    return range(sum(joints_shape(files.path)[:1]))


def read(files: PoseFiles, count: int, briefly: bool) -> Estimates:
    path = files.path
    with naming(path):
        stored = from_npy(path.read_bytes())
    if stored.dtype.kind not in "iuf" or not (shape := _as_joints(stored.shape)):
        cause = f"the joints are {stored.dtype} of shape {stored.shape}, not frames x joints x 2 or 3 numbers"
        raise Unfit(cause, path, why=Cause.BAD_ANNOTATION)
    stored = stored.reshape(shape).astype(np.float64)
    deep = shape[2] == 4 or (shape[2] == 3 and _has_depth(stored))
    scored = shape[2] == 3 + deep
    joints = np.dstack([stored[:, :, :2], stored[:, :, -1] if scored else np.ones(shape[:2])])
    if deep:
        joints = found_joints(joints * joints[:, :, :2].any(axis=2, keepdims=True))

    def people(number: int) -> list[Person]:
        if number >= len(joints):
            raise past_the_end(len(joints))
        return [Person(joints[number])]

    return Estimates(
        people,
        range(len(joints)),
        spread(range(len(joints)), PROBED_FRAMES),
        shape[1],
        "MediaPipe" if deep else "",
        _SKELETONS[shape[1]] if deep else "",
        fractions=_in_mediapipes_fractions(joints, path) if deep else are_fractions(joints, path),
        confident=scored and (deep or not are_flags(joints[:, :, 2])),
        alone=True,
        warnings=["MediaPipe's z, which is a depth, is not stored."] if deep else [],
    )


def _has_depth(joints: Array) -> bool:
    """MediaPipe's z is signed or small. A confidence is neither, and -1 stands for a joint that is missing."""
    third = joints[:, :, 2][np.isfinite(joints).all(axis=2) & joints[:, :, :2].any(axis=2)]
    if joints.shape[1] not in _SKELETONS or not third.size:
        return False
    signed = ((third < 0) & (third != -1)).mean() > 0.1
    return bool(signed or (joints.shape[1] == _BODY and np.abs(third).max() <= 0.5))


def _in_mediapipes_fractions(joints: Array, path: Path) -> bool:
    """It places the limbs that are out of the picture too, far past 1. Its world landmarks lie round 0."""
    values = joints[:, :, :2][joints[:, :, 2] > 0]
    if not values.size or np.median(np.abs(values)) > FEW_PIXELS:
        return False
    if ((values < 0).mean(axis=0) > 0.2).all():
        raise neither_unit(values, path)
    return True

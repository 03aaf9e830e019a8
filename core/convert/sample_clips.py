"""Synthetic clips in SURREAL's layout and with its mirror, for trying the app with no download."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ..errors import StudioError, naming
from ..pose import figure
from ..pose.kinematics import OTHER_SIDE, chain, to_axis_angles, to_matrices
from ..pose.surreal import SIZE, UPRIGHT, WORLD_TO_CAMERA, camera_for, project, to_camera
from ..run.jobs import Job
from ..sample import Array
from ..storage.files import replacing

FRAME_RATE = 30
_SPEED = 1.3
_STRIDE = 1.35
_CAMERA_HEIGHT = 0.95
# It is raised when the clips change, so that those in users' caches are drawn again.
_EDITION = ".edition-2"
_KNEE, _ANKLE, _ELBOW, _WRIST = 4, 7, 18, 20


@dataclass(frozen=True)
class Scene:
    """A walk along an arc. In radians, a heading of 0 faces the camera, and a positive one the picture's right."""

    start: float = 0.0
    """Metres to the right of the picture's centre."""
    distance: float = 7.0
    heading: float = 0.0
    turn: float = 0.0
    """How far the heading changes over the clip."""
    waves: bool = False
    zrot: float = 0.0
    gender: int = 0
    shirt: figure.Colour = (236, 236, 240)
    tint: figure.Colour = (186, 200, 214)


@dataclass(frozen=True)
class Mistake:
    """A wrong 2D joint, for the user to find. Without a `move` in pixels, it is exchanged with its twin."""

    frame: int
    joint: int
    move: tuple[int, int] | None = None


SAMPLE_FRAMES = 60
SAMPLE_SCENES = {
    "train/run0/01_01/01_01_c0001": Scene(-0.5, 8.2, 0.7, -1.3, True, 0.6),
    "train/run0/01_01/01_01_c0002": Scene(-0.3, 7.4, 0.9, 0.9, False, 2.1, 1, (120, 110, 190), (214, 204, 190)),
    "train/run1/01_01/01_01_c0001": Scene(0.6, 7.0, -1.2, 5.0, False, 4.0, 1, (90, 96, 116), (190, 210, 200)),
    "val/run0/02_01/02_01_c0001": Scene(1.0, 8.0, -0.3, -1.8, True, 5.2, 0, (60, 140, 150), (208, 196, 214)),
    "test/run0/03_01/03_01_c0001": Scene(-1.1, 6.6, 2.6, -2.4, False, 1.3, 1, (190, 130, 170), (200, 204, 210)),
}
SAMPLE_MISTAKES = {
    "train/run0/01_01/01_01_c0001": (Mistake(24, _KNEE), Mistake(44, _ELBOW, (-45, 20))),
    "train/run0/01_01/01_01_c0002": (Mistake(8, _ANKLE),),
    "train/run1/01_01/01_01_c0001": (Mistake(14, _WRIST), Mistake(40, _KNEE, (-65, -10))),
    "val/run0/02_01/02_01_c0001": (Mistake(8, _ELBOW),),
    "test/run0/03_01/03_01_c0001": (Mistake(55, _KNEE),),
}


def make_sample(folder: Path, job: Job) -> Path:
    """Write a small SURREAL tree under `folder`, and return its root. Clips that are up to date are kept."""
    root = folder / "walking-figures"
    job.begin("Drawing sample clips", len(SAMPLE_SCENES) * SAMPLE_FRAMES, "frames")
    is_current = (root / _EDITION).is_file()
    for name, scene in SAMPLE_SCENES.items():
        video = root / "cmu" / f"{name}.mp4"
        if is_current and video.is_file() and _info_path(video).is_file():
            job.advance(SAMPLE_FRAMES)
        else:
            write_clip(video, scene, SAMPLE_FRAMES, job, SAMPLE_MISTAKES[name])
    with naming(root):
        (root / _EDITION).touch()
    return root


def _info_path(video: Path) -> Path:
    return video.with_name(f"{video.stem}_info.mat")


def _act(scene: Scene, frames: int) -> tuple[Array, Array, Array]:
    """SURREAL's pose, whose root leaves out zrot, and each joint's rotation and place in the world."""
    along = np.arange(frames) / max(frames - 1, 1)
    heading, step = scene.heading + scene.turn * along, _SPEED / FRAME_RATE
    phase = 2 * np.pi * np.arange(frames) * step / _STRIDE
    pose = figure.walk(phase, np.clip(2 * np.sin(np.pi * along), 0, 1) * scene.waves)
    rotations = to_matrices(pose)
    # Stood up by UPRIGHT twice, the body looks along the world's -z, and the camera is out along +x.
    rotations[:, 0] = UPRIGHT @ to_matrices(np.outer(np.pi / 2 - heading, (0, 0, 1))) @ UPRIGHT
    pose[:, 0] = to_axis_angles(to_matrices(np.array([0, 0, -scene.zrot])) @ UPRIGHT.T @ rotations[:, 0])
    turns, places = chain(rotations, np.broadcast_to(figure.REST, (frames, 24, 3)))
    pelvis = np.cumsum(step * rotations[:, 0, :, 2], axis=0) - (0, figure.PELVIS_HEIGHT, scene.start)
    pelvis[:, 1] += 0.03 * np.sin(phase) ** 2
    return pose.reshape(frames, 72), turns, places + pelvis[:, None]


def _with_mistakes(points: Array, mistakes: Sequence[Mistake]) -> Array:
    wrong = points.copy()
    for each in mistakes:
        if each.move is None:
            pair = [each.joint, OTHER_SIDE[each.joint]]
            wrong[each.frame, pair] = points[each.frame, pair[::-1]]
        else:
            wrong[each.frame, each.joint] += each.move
    return wrong


def write_clip(video: Path, scene: Scene, frames: int, job: Job, mistakes: Sequence[Mistake] = ()) -> None:
    """Write a video and the _info.mat beside it."""
    from scipy.io import savemat

    pose, turns, world = _act(scene, frames)
    camera, camera_place = camera_for(SIZE), np.array([scene.distance, -_CAMERA_HEIGHT, 0])
    joints = to_camera(world, camera_place)
    fields = {
        "joints2D": _with_mistakes(np.round(project(joints, camera)), mistakes).T,
        "joints3D": world.T,
        "pose": pose.T,
        "shape": np.zeros((10, frames)),
        "zrot": np.full((frames, 1), scene.zrot),
        "camLoc": camera_place[:, None],
        "camDist": np.full((1, 1), scene.distance),
    }
    info: dict[str, object] = {name: values.astype(np.float32) for name, values in fields.items()}
    info |= {"gender": np.full((frames, 1), scene.gender, np.uint8), "sequence": video.stem, "source": "synthetic"}
    stage = figure.draw_stage(SIZE, scene.tint, _CAMERA_HEIGHT, camera)
    # OpenCV picks the container by the suffix, and the dot hides an unfinished clip from the listing.
    part = video.with_name(f".{video.name}")
    with naming(video):
        video.parent.mkdir(parents=True, exist_ok=True)
        writer = cv2.VideoWriter(str(part), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*"mp4v"), FRAME_RATE, SIZE)
        if not writer.isOpened():
            raise StudioError("a video cannot be written here", video)
        try:
            for places, head in zip(joints, WORLD_TO_CAMERA @ turns[:, 15], strict=True):
                picture = stage.copy()
                figure.draw_figure(picture, places, head, scene.shirt, _CAMERA_HEIGHT, camera)
                writer.write(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))
                job.advance()
            writer.release()
            with replacing(_info_path(video)) as info_part, info_part.open("wb") as stream:
                savemat(stream, info, do_compression=True)
            part.replace(video)
        finally:
            writer.release()
            part.unlink(missing_ok=True)

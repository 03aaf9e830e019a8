"""Bodies, hands and faces with a name for each point, in no particular unit. y is down."""

from functools import cache
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from support import bodies, made_poses


def joints(text):
    """From words such as `r_hip`."""
    sides = {"l": "left", "r": "right"}
    return tuple(" ".join(sides.get(word, word) for word in name.split("_")) for name in text.split())


COCO = joints("""nose l_eye r_eye l_ear r_ear l_shoulder r_shoulder l_elbow r_elbow l_wrist r_wrist
    l_hip r_hip l_knee r_knee l_ankle r_ankle""")
_LEGS = joints("r_ankle r_knee r_hip l_hip l_knee l_ankle")
_ARMS = joints("r_wrist r_elbow r_shoulder l_shoulder l_elbow l_wrist")
MPII = (*_LEGS, "pelvis", "thorax", "neck", "head", *_ARMS)
LSP = (*_LEGS, *_ARMS, "neck", "head")
LIMBS = (COCO[0], *COCO[5:])
MEDIAPIPE = (
    *joints("nose l_eye l_eye l_eye r_eye r_eye r_eye l_ear r_ear l_mouth r_mouth"),
    *COCO[5:11],
    *joints("l_little r_little l_index r_index l_thumb r_thumb"),
    *COCO[11:],
    *joints("l_heel r_heel l_toe r_toe"),
)
OPENPOSE = joints("""nose neck r_shoulder r_elbow r_wrist l_shoulder l_elbow l_wrist pelvis r_hip r_knee r_ankle
    l_hip l_knee l_ankle r_eye l_eye r_ear l_ear l_toe l_toe l_heel r_toe r_toe r_heel""")
KINECT = joints("""pelvis spine neck head l_shoulder l_elbow l_wrist l_hand r_shoulder r_elbow r_wrist r_hand
    l_hip l_knee l_ankle l_toe r_hip r_knee r_ankle r_toe thorax l_index l_thumb r_index r_thumb""")
HAND = ("wrist", *(finger for finger in ("thumb", "index", "middle", "ring", "little") for _ in range(4)))
FACE = (*["jaw"] * 17, *["brow"] * 10, *["nose"] * 9, *["eye"] * 12, *["mouth"] * 20)
FACE_5 = joints("r_eye l_eye nose r_mouth l_mouth")
_REAL = Path(__file__).parents[4] / "shared/corpus/cases/poses/mpii-1479.npz"


def body(random, names):
    """In metres, with a depth."""
    yaw, head_yaw, roll = random.normal(0, (35, 20, 8))
    at = dict(zip(COCO, bodies.person(random.integers(1 << 30), yaw, head_yaw, roll=roll)[0], strict=True))
    at["pelvis"], at["thorax"], ears = (
        (at[f"left {part}"] + at[f"right {part}"]) / 2 for part in ("hip", "shoulder", "ear")
    )
    up = ears - at["thorax"]
    at |= {"spine": (at["pelvis"] + at["thorax"]) / 2, "neck": at["thorax"] + 0.3 * up, "head": ears + 0.6 * up}
    forward = Rotation.from_euler("y", yaw, degrees=True).apply((0, 0, -1))
    for side in ("left", "right"):
        wrist, ankle = at[f"{side} wrist"], at[f"{side} ankle"]
        for part, reach in (("hand", 0.25), ("thumb", 0.25), ("index", 0.45), ("little", 0.35)):
            at[f"{side} {part}"] = wrist + reach * (wrist - at[f"{side} elbow"]) + random.normal(0, 0.012, 3)
        at[f"{side} heel"] = ankle + np.array((0, 0.06, 0)) - 0.05 * forward
        at[f"{side} toe"] = ankle + np.array((0, 0.07, 0)) + 0.15 * forward
        at[f"{side} mouth"] = at[f"{side} eye"] - 0.35 * up
    return np.array([at[name] for name in names]) + random.normal(0, 0.008, (len(names), 3))


@cache
def _real_poses():
    return made_poses.mpii(_REAL)[1]


def mpii_body(random):
    """A real pose when the corpus is there."""
    if _REAL.exists():
        return random.choice(_real_poses())
    return body(random, MPII)[:, :2]


def hand(random):
    """The wrist, then each finger from its root. Some fingers are curled."""
    points = [np.zeros(3)]
    fingers = (-0.9, 0.35, 0.34), (-0.25, 0.95, 0.3), (0, 0.95, 0.33), (0.22, 0.9, 0.3), (0.45, 0.85, 0.24)
    for spread, palm, length in fingers:
        direction = np.array((np.sin(spread), -np.cos(spread), 0))
        curl = random.choice((0.1, 0.9), p=(0.65, 0.35)) + random.normal(0, 0.1)
        points.append(palm * direction)
        for step, share in enumerate((1.25, 0.9, 0.75), 1):
            bone = np.cos(step * curl) * direction + (0, 0, -np.sin(step * curl))
            points.append(points[-1] + share * length * bone)
    turn = Rotation.from_euler("xyz", random.normal(0, (0.3, 0.5, 0.5)))
    return turn.apply(points * np.array((random.choice((-1, 1)), 1, 1))) + random.normal(0, 0.015, (21, 3))


def face(random):
    return made_poses.faces(1, random.integers(1 << 30))[1][0]


def five_of(face):
    return np.array([face[36:42].mean(0), face[42:48].mean(0), face[30], face[48], face[54]])


def mesh(random, count):
    """Points all over a face, with a depth, in the same order each time."""
    x, y = np.random.default_rng(count).uniform(-1, 1, (2, count))
    x *= 0.8 * np.sqrt(1 - y**2)
    return Rotation.from_euler("xyz", random.normal(0, 0.2, 3)).apply(np.column_stack([x, y, x**2 + y**2 / 3 - 0.4]))


def outline(random, count):
    """Points round a garment or another thing whose shape varies a little."""
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    radii = np.random.default_rng(count).uniform(0.6, 1, count) + random.normal(0, 0.05, count)
    return np.column_stack([np.sin(angles), -np.cos(angles)]) * radii[:, None]

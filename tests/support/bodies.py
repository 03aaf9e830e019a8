"""People in 3D with COCO's joints, and what a camera and a labeller make of them."""

import numpy as np
from scipy.spatial.transform import Rotation

from support.catalog import picture

CAMERA = (200.0, 80.0, 60.0)
SIZE = (160, 120)
COCO_TWINS = [0, 2, 1, 4, 3, 6, 5, 8, 7, 10, 9, 12, 11, 14, 13, 16, 15]
LSP_TWINS = [5, 4, 3, 2, 1, 0, 11, 10, 9, 8, 7, 6, 12, 13]
# The nose, eyes and ears from the head's centre, and the way that each faces. x is the left, y down and z the back.
_FACE = np.array([(0, 0.02, -0.11), (0.032, -0.02, -0.085), (-0.032, -0.02, -0.085), (0.075, 0, 0), (-0.075, 0, 0)])
_NORMALS = np.array([(0, 0, -1), (0.4, 0, -0.9), (-0.4, 0, -0.9), (1, 0, -0.1), (-1, 0, -0.1)])


def person(seed, yaw=0.0, head_yaw=0.0, head_pitch=0.0, roll=0.0, distance=4.5):
    """17 joints in the camera's frame, and which can be seen. Angles are in degrees, and 0 faces the camera."""
    random = np.random.default_rng(seed)
    head = Rotation.from_euler("xy", (head_pitch, head_yaw), degrees=True)
    joints = np.zeros((17, 3))
    joints[:5] = head.apply(_FACE) + np.array((0, -0.7, 0))
    for slot, sign in enumerate((1, -1)):
        joints[5 + slot], joints[11 + slot] = (0.19 * sign, -0.5, 0), (0.1 * sign, 0, 0)
        joints[7 + slot] = joints[5 + slot] + random.normal((0.12 * sign, 0.22, 0), 0.06)
        joints[9 + slot] = joints[7 + slot] + random.normal((0.08 * sign, 0.15, -0.1), 0.08)
        thigh = random.uniform(-0.2, 0.7)
        shin = thigh - random.uniform(0.4, 1.0)
        joints[13 + slot] = joints[11 + slot] + (0.04 * sign, 0.42 * np.cos(thigh), -0.42 * np.sin(thigh))
        joints[15 + slot] = joints[13 + slot] + (0.02 * sign, 0.42 * np.cos(shin), -0.42 * np.sin(shin))
    turn = Rotation.from_euler("yz", (yaw, roll), degrees=True)
    seen = np.ones(17, bool)
    seen[:5] = (turn * head).apply(_NORMALS)[:, 2] < 0.25
    return turn.apply(joints) + np.array((random.uniform(-0.7, 0.7), 0, distance)), seen


def in_picture(joints):
    return joints[:, :2] / joints[:, 2:] * CAMERA[0] + CAMERA[1:]


def coco_record(seed, points, seen):
    (left, top), (right, bottom) = points.min(axis=0) / SIZE, points.max(axis=0) / SIZE
    x, y = (np.where(seen[:, None], points, 0) / SIZE).T.tolist()
    box = {"xmin": left, "ymin": top, "xmax": right, "ymax": bottom}
    record = picture(seed, *SIZE) | {f"image/object/bbox/{name}": [float(at)] for name, at in box.items()}
    joints = {"x": x, "y": y, "visibility": (2 * seen).tolist()}
    return record | {f"image/object/keypoint/{name}": values for name, values in joints.items()}


def as_lsp(joints):
    return np.array([*joints[[16, 14, 12, 11, 13, 15, 10, 8, 6, 5, 7, 9]], joints[5:7].mean(0), joints[3:5].mean(0)])


def hmr_record(seed, points, body, camera=CAMERA):
    x, y = points.T.tolist()
    record = picture(seed, *SIZE) | {"image/x": x, "image/y": y, "image/visibility": [1] * 14}
    return record | {"mosh/gt3d": body.ravel().tolist()} | ({"image/cam": list(camera)} if camera else {})

"""Kinds with keypoints and no picture."""

import numpy as np

from . import figures
from .figures import COCO, HAND, KINECT, LIMBS, MEDIAPIPE, OPENPOSE
from .kind import Pose, Truth, raw, read_in, tensor
from .scene import padded


def _poses(frames, names=(), known=False):
    return [Pose(each[:, :2], names, known) for each in frames]


def _hand(scene):
    return scene.fractions(figures.hand(scene.random), (0.2, 0.4))


def _body(scene, names):
    return scene.fractions(figures.body(scene.random, names))


@read_in('holds "def datasetTFCreation(hands_model)"')
def hand_signs(scene):
    points, label = _hand(scene)[:, :2], scene.integer(5)
    return {"landmarks": points, "label": label}, Truth(poses=_poses([points], HAND, True), classes={"label": label})


@read_in('holds "class TFRecordProcessor(DataProcessor)"')
def one_or_two_hands(scene):
    """A record is a frame, and a file is one word."""
    hands = [_hand(scene) for _ in range(1 + scene.number % 2)]
    features = {"word": "thanks", "frame": scene.number, "landmarks": hands}
    return features, Truth(poses=_poses(hands, HAND, True), optional=("word",))


@read_in('holds "def extract_meshes_to_tfrecords("')
def gaze_face_mesh(scene):
    """`x` and `y` are where the person looks on a screen."""
    points, (x, y) = scene.fractions(figures.mesh(scene.random, 478)), scene.random.uniform(0, 100, 2).round()
    return {"x": x, "y": y, "landmarks": tensor(points)}, Truth(poses=_poses([points]))


@read_in('holds "data/normalized_pose_phase.json"')
def diving_phases(scene):
    """13 of MediaPipe's joints, as runs of x, y, z and visibility."""
    points, label = _body(scene, LIMBS), scene.number // 3
    features = {"keypoints": np.column_stack([points, scene.random.uniform(0.6, 1, 13)]), "label": label}
    return features, Truth(poses=_poses([points], LIMBS), classes={"label": label})


@read_in("holds \"[f'x_right_hand_{i}' for i in range(21)]\"")
def fingerspelling_columns(scene):
    """A feature for each coordinate with a value for each frame. The hand that does not spell is NaN."""
    frames, phrase, arms = scene.integer(20, 40), " ".join(scene.words(2)), [*range(13, 23, 2), *range(14, 23, 2)]
    hand, body = scene.moving(_hand(scene), frames), scene.moving(_body(scene, MEDIAPIPE), frames)
    features = {"phrase": phrase}
    for axis, letter in enumerate("xyz"):
        features |= {f"{letter}_right_hand_{slot}": hand[:, slot, axis] for slot in range(21)}
        features |= {f"{letter}_left_hand_{slot}": np.full(frames, np.nan) for slot in range(21)}
        features |= {f"{letter}_pose_{slot}": body[:, slot, axis] for slot in arms}
    poses = _poses(hand, tuple(f"right {name}" for name in HAND))
    poses += _poses(body[:, arms], tuple(MEDIAPIPE[slot] for slot in arms))
    return features, Truth(poses=poses, texts=[phrase])


@read_in('holds "Documents/Tesis/Datasets/LSA64"', "GZIP")
def holistic_signs(scene):
    """Raw float32 frames x 543 x 3: the face, the left hand, the body and the right hand."""
    face = scene.fractions(figures.mesh(scene.random, 468), (0.15, 0.25))
    frames = scene.moving(np.vstack([face, _hand(scene), _body(scene, MEDIAPIPE), _hand(scene)]), scene.integer(6, 14))
    frames[:, 468:489], sign = np.nan, scene.integer(64)
    features = {"coordinates": raw(frames, np.float32), "participant_id": 1 + scene.number % 3, "sign": sign}
    features["sequence_id"] = scene.integer(10**9)
    poses = _poses(frames, (*["face"] * 468, *HAND, *MEDIAPIPE, *HAND))
    return features, Truth(poses=poses, classes={"sign": sign})


@read_in('holds "create tfrecord for training from The Public DGS"')
def dgs_openpose(scene):
    """Frames x 1 x 137 x 2 in pixels: the body, the face and both hands. `tags` has a byte for each frame."""
    face = figures.face(scene.random)
    face = scene.fractions(np.vstack([face, figures.five_of(face)[:2]]), (0.1, 0.15))
    parts = [_body(scene, OPENPOSE)[:, :2], face, _hand(scene)[:, :2], _hand(scene)[:, :2]]
    frames = scene.moving(np.vstack(parts) * (1280, 720), 20)
    frames[:, [10, 11, 13, 14, *range(19, 25)]] = np.nan
    confidence = scene.random.uniform(0.5, 0.95, (20, 137)) * ~np.isnan(frames[..., 0])
    features = {"pose_data": tensor(padded(frames, 0)[:, None]), "pose_confidence": tensor(confidence[:, None])}
    features |= {"fps": 50, "tags": raw(np.repeat([0, 2, 1, 0], [5, 1, 8, 6]))}
    poses = _poses(frames, (*OPENPOSE, *figures.FACE, "eye", "eye", *HAND, *HAND))
    return features, Truth(poses=poses, optional=("tags",))


@read_in('holds "def gen_tfrecord_data(num_shards, label_path"')
def ntu_actions(scene):
    """Axes x 300 frames x 25 joints x 2 people, in metres with y up. Unused frames and people are 0."""
    frames = scene.moving(figures.body(scene.random, KINECT) * (1, -1, 1), scene.integer(50, 90))
    clip, label = np.zeros((3, 300, 25, 2)), scene.integer(60)
    clip[:, : len(frames), :, 0] = np.moveaxis(frames, 2, 0)
    return {"features": tensor(clip), "label": label}, Truth(poses=_poses(frames, KINECT), classes={"label": label})


@read_in('holds "paired mel/keypoint samples"')
def music_and_motion(scene):
    """Frames x 17 x 3 in one list. The writer leaves the third number open, and MoveNet's confidence is taken."""
    frames = scene.moving(_body(scene, COCO)[:, :2], 30)
    mel = scene.photo(80, 86)[:, :, 0] / 4 - 70.0
    features = {"keypoints": np.dstack([frames, scene.random.uniform(0.4, 0.9, (30, 17))]), "kp_frames": 30, "fps": 30}
    features |= {"mel": mel, "mel_frames": 86, "time_signature": [3 + scene.number % 2, 4]}
    features |= {"tempo": scene.random.uniform(60, 160), "source_file": f"take_{scene.number}.mp4"}
    return features, Truth(poses=_poses(frames, COCO, True), optional=("mel", "time_signature"))


@read_in("google-research/google-research poem/tools/gen_train_tfrecords.py")
def poem_pairs(scene):
    """A feature for each coordinate of each named joint, with a value for each of two cameras."""
    views, action = np.array([_body(scene, LIMBS) for _ in range(2)]), ("Eating", "Walking", "Posing")[scene.number % 3]
    features = {"image/object/subject": ["S1"] * 2, "image/subaction": [action] * 2, "image/width": [1000] * 2}
    features |= {"image/height": [1002, 1000], "image/object/camera": [60457274, 58860488]}
    features["image/frame_index"] = [scene.integer(2000)] * 2
    for slot, joint in enumerate(LIMBS):
        name = "NOSE_TIP" if joint == "nose" else joint.upper().replace(" ", "_")
        features[f"image/object/part/{name}/score"] = scene.random.uniform(0.6, 1, 2)
        features |= {f"image/object/part/{name}/center/{'xy'[axis]}": views[:, slot, axis] for axis in range(2)}
        features |= {
            f"image/object/part_3d/{name}/center/{'xyz'[axis]}": 2500 * views[:, slot, axis] for axis in range(3)
        }
    optional = ("image/subaction", "image/object/subject")
    return features, Truth(poses=_poses(views, LIMBS, True), optional=optional)

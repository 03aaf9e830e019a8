"""Kinds with a picture and keypoints."""

import numpy as np

from support import made_poses
from support.data import image_file

from . import figures
from .figures import COCO, FACE, FACE_5, HAND, LSP, MPII, joints
from .kind import Box, Pose, Truth, raw, read_in, tensor
from .scene import around, corners, encoded, labelled, ovals, padded, size_of, sizes


@read_in("ethanyanjiali/deep-vision Datasets/MPII/tfrecords_mpii.py")
def hourglass_mpii(scene):
    pixels = scene.photo()
    points = scene.place(figures.mpii_body(scene.random), size_of(pixels)).round()
    (x, y), middle = padded(points, -1).astype(int).T, np.nanmean(points, axis=0).astype(int)
    person = {"parts/x": x, "parts/y": y, "parts/v": 2 * labelled(points), "center/x": middle[0], "center/y": middle[1]}
    features = {f"image/object/{key}": each for key, each in person.items()} | encoded(pixels)
    features |= {"image/object/scale": np.ptp(y) / 200, "image/depth": 3, "image/filename": scene.file_name}
    return features, Truth({"image/encoded": pixels}, poses=[Pose(points, MPII, known=True)])


@read_in("rohitgirdhar/AttentionalPoolingAction utils/dataset_utils/gen_tfrecord_mpii.py")
def mpii_actions(scene):
    """Runs of x, y and visible for all the people, with -1, -1, 0 for a missing joint."""
    pixels, action, poses, runs = scene.photo(), scene.integer(393), [], []
    for _ in range(scene.integer(1, 4)):
        points = scene.place(figures.mpii_body(scene.random), size_of(pixels), (0.4, 0.7)).round()
        seen = labelled(points) & (scene.random.random(16) > 0.2)
        runs.append(np.column_stack([padded(points, -1), seen]).astype(int))
        poses.append(Pose(points, MPII, known=True, hidden=tuple(np.flatnonzero(~seen))))
    features = encoded(pixels) | {"image/format": "jpg", "image/class/pose": runs, "image/class/action_label": action}
    return features, Truth({"image/encoded": pixels}, poses=poses, classes={"image/class/action_label": action})


@read_in("akanazawa/hmr src/datasets/common.py")
def hmr_coco(scene):
    pixels, names = scene.photo(300, 300), (*LSP, *COCO[:5])
    points = scene.drop(scene.place(figures.body(scene.random, names)[:, :2], size_of(pixels)), 0.15)
    (x, y), seen = padded(points, 0).T, labelled(points)
    features = {"image/x": x[:14], "image/y": y[:14], "image/visibility": seen[:14], "image/center": [150, 150]}
    features |= {
        "image/face_pts": [x[14:], y[14:], seen[14:]],
        "image/format": "JPEG",
        "image/filename": scene.file_name,
    }
    return features | encoded(pixels), Truth({"image/encoded": pixels}, poses=[Pose(points, names, known=True)])


@read_in("MikeOfZen/Yet-Another-Openpose-Implementation training/transform_dataset.py, configs/keypoints_config.py")
def openpose_own_order(scene):
    """Joints x people x (y, x, flag) in fractions, in an order of its own. `joints` holds both ends of each bone."""
    side = "shoulder elbow wrist hip knee ankle eye ear"
    names = ("nose", "thorax", *(f"{each} {part}" for each in ("right", "left") for part in side.split()))
    pixels = scene.photo()
    people = [figures.body(scene.random, names)[:, :2] for _ in range(scene.integer(1, 4))]
    people = np.array([scene.drop(scene.place(each, size_of(pixels), (0.4, 0.7)), 0.15) for each in people])
    runs = np.dstack([padded(people / size_of(pixels), 0)[..., ::-1], 2 * labelled(people)]).swapaxes(0, 1)
    parents = runs[[0, 1, 2, 3, 1, 5, 6, 0, 8, 1, 10, 11, 1, 13, 14, 0, 16]]
    flags = np.minimum(parents[..., 2:], runs[1:, :, 2:])
    bones = np.dstack([parents[..., :2], runs[1:, :, :2], flags]) * (flags > 0)
    features = {"id": scene.integer(10**6), "image_raw": image_file(pixels), "size": pixels.shape[:2]}
    features |= {"kpts": tensor(runs), "joints": tensor(bones), "mask": tensor(np.ones((46, 46)))}
    return features, Truth({"image_raw": pixels}, poses=[Pose(each, names) for each in people], optional=("mask",))


@read_in('holds "deal with invisible (v = 1) kps"')
def coco_person_crops(scene):
    """The box and the corner are those of the uncropped picture."""
    side, (left, top) = scene.integer(160, 300), scene.random.uniform(20, 250, 2)
    pixels = scene.photo(side, side)
    points = scene.drop(scene.place(figures.body(scene.random, COCO)[:, :2], size_of(pixels), (0.7, 0.8)), 0.2)
    (x, y), flags, box = padded(points, 0).T, labelled(points) * scene.random.choice((1, 2, 2, 2), 17), around(points)
    features = {"keypoints/x": x, "keypoints/y": y, "keypoints/vis": flags, "keypoints/num": np.count_nonzero(flags)}
    features |= {"bbox_x": left, "bbox_y": top, "original_bbox": [left + box[0], top + box[1], *(box[2:] - box[:2])]}
    features |= {"ann_id": scene.integer(10**6), "image_id": scene.integer(10**6), "image": image_file(pixels)}
    features |= {"image_path": f"train2017/{scene.file_name}", "coco_url": f"http://example.org/{scene.file_name}"}
    return features | sizes(pixels, ""), Truth({"image": pixels}, poses=[Pose(points, COCO, known=True)])


@read_in("timctho/convolutional-pose-machines-tensorflow utils/create_cpm_tfr_fulljoints.py")
def cpm_heat_maps(scene):
    """A map for each joint and one for the background, and no coordinates."""
    pixels = scene.photo(64, 64)
    points, (y, x) = scene.place(figures.hand(scene.random), size_of(pixels)), np.indices((64, 64))[..., None]
    maps = np.exp(-((x - points[:, 0]) ** 2 + (y - points[:, 1]) ** 2) / 2)
    features = {"image": raw(pixels), "heatmaps": np.dstack([maps, 1 - maps.max(axis=2)])}
    return features, Truth({"image": pixels}, optional=("heatmaps",))


@read_in("holds \"'keypoints': _float64_feature(output_coords_raw)\"")
def cpm_seven_points(scene):
    pixels = scene.photo(128, 128)
    points = scene.place(figures.outline(scene.random, 7), size_of(pixels))
    return {"image": raw(pixels), "keypoints": points}, Truth({"image": pixels}, poses=[Pose(points)])


@read_in("holds \"joint_uvd = matlab_data['joint_uvd']\", by Ruimin Shen")
def hands_by_path(scene):
    """Raw int32 runs of x, y and 1, and the paths of another machine."""
    pixels, name = scene.photo(320, 240), f"rgb_1_{scene.number + 1:07d}"
    hand = figures.hand(scene.random)[:, :2]
    points = scene.place(np.vstack([hand[::-1], (hand[1:16] + hand[2:17]) / 2]), size_of(pixels), (0.3, 0.5)).round()
    scene.save(f"train/{name}.png", image_file(pixels, "PNG"))
    features = {"imagepath": f"/home/shen/data/nyu/train/{name}.png", "maskpath": f"/home/shen/cache/{name}.mask.jpg"}
    features["keypoints"] = raw(np.column_stack([points, np.ones(36)]), np.int32)
    return features, Truth({"imagepath": pixels}, poses=[Pose(points)])


@read_in('holds "keypoints.extend([lmk.y for lmk in hand_landmarks"')
def gestures_planar(scene):
    """All of MediaPipe's x, then all y, then all z."""
    pixels, label = scene.photo(640, 480), scene.integer(3)
    points = scene.place(figures.hand(scene.random), size_of(pixels), (0.3, 0.6))
    features = {"image": image_file(pixels), "keypoints": (points / (640, 480, 640)).T, "label": label}
    return features, Truth({"image": pixels}, poses=[Pose(points[:, :2], HAND, known=True)], classes={"label": label})


@read_in('holds "def create_synthesis_segment_dataset(rootdir"')
def synthhands(scene):
    """The joints are millimetres from the camera, so they have no place on the picture."""
    pixels = scene.photo(640, 480)
    points = 90 * figures.hand(scene.random) + scene.random.normal((0, 60, 400), 40)
    features = {"data": raw(pixels), "joints": points, "mask": ovals(pixels, scene.objects(pixels, 1)[0])}
    return features, Truth({"data": pixels}, masks={"mask": 1})


@read_in("holds \"'list_landmarks_celeba.txt', 'celeba_train\"")
def celeba_raw(scene):
    pixels = scene.photo()
    points = figures.five_of(scene.place(figures.face(scene.random), size_of(pixels))).round()
    features = {"data": raw(pixels), "shape": pixels.shape, "landmarks": points.astype(int)}
    return features, Truth({"data": pixels}, poses=[Pose(points, FACE_5, known=True)])


@read_in("AITTSMD/MTCNN-Tensorflow prepare_data/tfrecord_utils.py")
def mtcnn(scene):
    """Only class -2 has landmarks. `roi` holds offsets to regress, and is no box."""
    pixels, label = scene.photo(48, 48), (-2, 1, 0, -2, -1)[scene.number % 5]
    points = figures.five_of(scene.place(figures.face(scene.random), size_of(pixels), (0.85, 1)))
    features = {"image/encoded": raw(pixels), "image/label": label, "image/landmark": points / 48 * (label == -2)}
    features["image/roi"] = scene.random.normal(0, 0.12, 4) * (abs(label) == 1)
    poses = [Pose(points, FACE_5, known=True)] if label == -2 else []
    # A negative class often means "none", so it need not be listed.
    classes = {"image/label": label} if label >= 0 else {}
    return features, Truth({"image/encoded": pixels}, poses=poses, classes=classes, optional=("image/label",))


@read_in("peteryuX/retinaface-tf2 data/convert_train_tfrecord.py")
def retinaface(scene):
    """Pixels throughout, a feature for each coordinate with a value for each face, and -1 for no landmarks."""
    pixels = scene.photo()
    faces = [scene.place(figures.face(scene.random), size_of(pixels), (0.15, 0.3)) for _ in range(scene.integer(1, 5))]
    boxes, points = np.array([around(each) for each in faces]), np.array([figures.five_of(each) for each in faces])
    points[2:] = np.nan
    features = {"image/img_name": f"0_Parade_{scene.number}", "image/encoded": image_file(pixels)}
    features |= corners(boxes, (1, 1)) | {"image/object/landmark/valid": 2.0 * labelled(points[:, 0]) - 1}
    for slot, axis in np.ndindex(5, 2):
        features[f"image/object/landmark{slot}/{'xy'[axis]}"] = padded(points[:, slot, axis], -1)
    poses = [Pose(each, FACE_5, known=True) for each in points]
    return features, Truth({"image/encoded": pixels}, poses=poses, boxes=[Box(each) for each in boxes])


@read_in("holds \"_float_feature(ibug_sample['marks'])\"")
def ibug_marks(scene):
    """`label/pose` is the head's three angles. The writer leaves the unit open, and fractions are taken."""
    pixels = scene.photo(128, 128)
    points = scene.place(figures.face(scene.random), size_of(pixels))
    features = encoded(pixels) | {"image/depth": 3, "image/filename": scene.file_name[:-4], "image/format": "jpg"}
    features |= {"label/marks": points / 128, "label/pose": scene.random.normal(0, 0.3, 3)}
    return features, Truth({"image/encoded": pixels}, poses=[Pose(points, FACE, known=True)])


@read_in('holds "300w_validation.record"')
def marks_as_tensor(scene):
    pixels = scene.photo(450, 450)
    points = scene.place(figures.face(scene.random), size_of(pixels), (0.4, 0.5))
    features = {
        "image/filename": scene.file_name,
        "image/encoded": image_file(pixels),
        "label/marks": tensor(points.ravel()),
    }
    return features, Truth({"image/encoded": pixels}, poses=[Pose(points, FACE, known=True)])


@read_in("visipedia/tfrecords README.md")
def visipedia_animals(scene):
    pixels, label = scene.photo(), scene.integer(3)
    skeleton, (points,) = made_poses.animals(1, scene.integer(1 << 30))
    points, name = scene.place(points, size_of(pixels), (0.5, 0.8)), ("Red Fox", "Grey Wolf", "Coyote")[label]
    (x, y), box = padded(points / size_of(pixels), 0).T, around(points)
    found = {"parts/x": x, "parts/y": y, "parts/v": 2 * labelled(points), "parts/score": np.ones(len(x)), "count": 1}
    found |= {
        "bbox/label": label,
        "bbox/text": name,
        "bbox/score": 1.0,
        "bbox/conf": 1.0,
        "area": 0.3,
        "id": str(scene.number),
    }
    classes = {"image/class/label": label, "image/class/text": name}
    features = {f"image/object/{key}": each for key, each in found.items()} | corners(box[None], size_of(pixels))
    features |= (
        encoded(pixels) | classes | {"image/id": str(scene.number), "image/colorspace": "RGB", "image/format": "JPEG"}
    )
    pose = Pose(points, joints(" ".join(each.replace(" ", "_") for each in skeleton.joints)))
    return features, Truth({"image/encoded": pixels}, poses=[pose], boxes=[Box(box, label, name)], classes=classes)


@read_in("HiKapok/tf.fashionAI convert_tfrecords.py")
def fashion_ai(scene):
    """24 slots, of which a blouse uses 13. A flag is -1 for none, 0 for hidden and 1 for visible."""
    pixels, used = scene.photo(256, 256), np.r_[:7, 9:15]
    points, flags, ids = np.full((24, 2), np.nan), np.full(24, -1), np.full(24, -1)
    points[used] = scene.place(figures.outline(scene.random, 13), size_of(pixels)).round()
    flags[used], ids[used] = scene.random.random(13) > 0.15, np.arange(13)
    x, y = padded(points, -1).astype(int).T
    columns = {"x": x, "y": y, "v": flags, "id": ids, "gid": np.arange(24)}
    features = {f"image/keypoint/{key}": each for key, each in columns.items()} | encoded(pixels)
    features |= {"image/channels": 3, "image/classid": 1, "image/format": "JPEG", "image/filename": scene.file_name}
    pose = Pose(points, hidden=tuple(np.flatnonzero(flags == 0)))
    return features, Truth({"image/encoded": pixels}, poses=[pose], classes={"image/classid": 1})


@read_in('holds "SUBMASK_REQUIRED = 3"')
def deepfashion_tensors(scene):
    pixels = scene.photo(256, 256)
    points = scene.drop(scene.place(figures.outline(scene.random, 25), size_of(pixels)), 0.15)
    features = {"image": image_file(pixels), "landmarks": tensor(padded(points, 0).ravel() / 256)}
    parts = np.moveaxis(ovals(pixels, scene.objects(pixels, 3)[0]), 0, 2)
    features |= {"lm_mask": tensor(labelled(points)), "segmentation": tensor(parts)}
    return features, Truth({"image": pixels}, masks={"segmentation": 1}, poses=[Pose(points)])


@read_in("holds \"[b'top_left',b'top_right',b'bot_right'\"")
def parking_corners(scene):
    pixels, names = scene.photo(), ("top_left", "top_right", "bot_right", "bot_left")
    boxes, size = scene.objects(pixels)[0], size_of(pixels)
    slant = scene.random.uniform(0, 9, (len(boxes), 4, 1)) * [[1, 0], [0, 1], [-1, 0], [0, -1]]
    points = boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]] + slant
    (x, y), count = (points / size).reshape(-1, 2).T, len(boxes)
    found = {"keypoint/x": x, "keypoint/y": y, "keypoint/visibility": [2] * len(x), "keypoint/text": [*names] * count}
    found |= {"class/text": ["slot"] * count, "class/label": [1] * count}
    features = {f"image/object/{key}": each for key, each in found.items()} | corners(boxes, size) | encoded(pixels)
    poses = [Pose(each, joints(" ".join(names)), known=True) for each in points]
    return features, Truth({"image/encoded": pixels}, poses=poses, boxes=[Box(each, 1, "slot") for each in boxes])

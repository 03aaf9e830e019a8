"""Kinds for detection, segmentation, depth, classification and video."""

import hashlib

import numpy as np

from support.data import image_file

from .kind import Box, Truth, raw, read_in, tensor
from .scene import NAMES, corners, encoded, ovals, size_of, sizes


def _detection(scene, pixels):
    """The Object Detection API's features, and the boxes."""
    boxes, ids, names = scene.objects(pixels)
    features = encoded(pixels) | corners(boxes, size_of(pixels)) | {"image/format": "jpeg"}
    features |= {"image/filename": scene.file_name, "image/source_id": scene.file_name[:-4]}
    features |= {"image/object/class/text": names, "image/object/class/label": ids}
    features["image/key/sha256"] = hashlib.sha256(features["image/encoded"]).hexdigest()
    return features, list(map(Box, boxes, ids, names))


@read_in("zzh8829/yolov3-tf2 tools/voc2012.py")
def yolo_voc(scene):
    pixels = scene.photo()
    features, boxes = _detection(scene, pixels)
    features |= {f"image/object/{key}": scene.random.integers(2, size=len(boxes)) for key in ("difficult", "truncated")}
    features["image/object/view"] = scene.random.choice(["Left", "Frontal", "Unspecified"], len(boxes)).tolist()
    return features, Truth({"image/encoded": pixels}, boxes=boxes)


@read_in("tensorflow/models research/object_detection/dataset_tools/create_coco_tf_record.py")
def coco_masks_and_captions(scene):
    pixels, captions = scene.photo(), [" ".join(scene.words()) for _ in range(5)]
    features, boxes = _detection(scene, pixels)
    masks = ovals(pixels, [box.xyxy for box in boxes])
    features |= {"image/object/mask": [image_file(each, "PNG") for each in masks], "image/caption": captions}
    features |= {"image/object/is_crowd": [0] * len(boxes), "image/object/area": masks.sum(axis=(1, 2), dtype=float)}
    return features, Truth({"image/encoded": pixels}, {"image/object/mask": len(boxes)}, boxes=boxes, texts=captions)


@read_in("balancap/SSD-Tensorflow datasets/pascalvoc_to_tfrecords.py")
def ssd_voc(scene):
    pixels = scene.photo()
    boxes, ids, names = scene.objects(pixels)
    found = {"label": ids, "label_text": names, "difficult": 0 * ids, "truncated": 0 * ids}
    features = {f"image/object/bbox/{key}": each for key, each in found.items()} | corners(boxes, size_of(pixels))
    features |= encoded(pixels) | {"image/channels": 3, "image/shape": pixels.shape, "image/format": "JPEG"}
    return features, Truth({"image/encoded": pixels}, boxes=list(map(Box, boxes, ids, names)))


@read_in("DetectionTeamUCAS/Faster-RCNN_Tensorflow data/io/convert_data_to_tfrecord.py")
def faster_rcnn_raw(scene):
    pixels = scene.photo()
    boxes, ids, _ = scene.objects(pixels)
    features = {"img_name": scene.file_name, "img": raw(pixels), "num_objects": len(ids), **sizes(pixels, "img_")}
    features["gtboxes_and_label"] = raw(np.column_stack([boxes, ids]), np.int32)
    return features, Truth({"img": pixels}, boxes=list(map(Box, boxes, ids)))


@read_in("keras-team/keras-io examples/keras_recipes/creating_tfrecords.py")
def keras_coco_object(scene):
    """One object to a record, as x, y, width and height in pixels."""
    pixels = scene.photo()
    (box,), (label,), _ = scene.objects(pixels, 1)
    sides = box[2:] - box[:2]
    features = {"image": image_file(pixels), "path": f"datasets/val2017/{scene.file_name}", "area": 0.7 * sides.prod()}
    features |= {
        "bbox": [*box[:2], *sides],
        "category_id": label,
        "id": scene.integer(10**6),
        "image_id": scene.integer(10**6),
    }
    return features, Truth({"image": pixels}, boxes=[Box(box, label)], classes={"category_id": label})


@read_in('holds "_create_tf_record_from_visdrone_annotations"')
def visdrone_short_keys(scene):
    """`mask` is a placeholder of one zero."""
    pixels = scene.photo()
    boxes, ids, names = scene.objects(pixels, scene.integer(3, 12))
    features = corners(boxes, size_of(pixels), "") | {"area": (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)}
    features |= {"category_id": ids, "is_crowd": 0 * ids, "text": names, "format": "jpeg", "mask": raw(0, np.int64)}
    features |= {"image_name": scene.file_name, "image_jpeg": image_file(pixels)}
    return features, Truth({"image_jpeg": pixels}, boxes=list(map(Box, boxes, ids, names)))


@read_in("CharlesShang/FastMaskRCNN libs/datasets/download_and_convert_coco.py", "ZLIB")
def mask_rcnn_raw(scene):
    pixels = scene.photo()
    boxes, ids, _ = scene.objects(pixels)
    masks = ovals(pixels, boxes)
    features = {"image/img_id": scene.integer(10**6), "image/encoded": raw(pixels), "label/num_instances": len(ids)}
    features |= {"label/gt_boxes": raw(np.column_stack([boxes, ids]), np.float32), "label/gt_masks": raw(masks)}
    features |= sizes(pixels) | {"label/encoded": raw((masks * ids[:, None, None]).max(axis=0))}
    counts = {"label/gt_masks": len(ids), "label/encoded": 1}
    return features, Truth({"image/encoded": pixels}, counts, boxes=list(map(Box, boxes, ids)))


@read_in("warmspringwinds/tf-image-segmentation tf_image_segmentation/utils/tf_records.py")
def fcn_raw_pairs(scene):
    pixels = scene.photo()
    features = sizes(pixels, "") | {"image_raw": raw(pixels), "mask_raw": raw(scene.class_mask(pixels))}
    return features, Truth({"image_raw": pixels}, {"mask_raw": 1})


@read_in("holds \"'image/segmentation/class/encoded': (\", as DeepLab and its many copies do")
def deeplab(scene):
    pixels, key = scene.photo(), "image/segmentation/class/encoded"
    features = encoded(pixels) | {"image/filename": scene.file_name[:-4], "image/format": "jpeg", "image/channels": 3}
    features |= {key: image_file(scene.class_mask(pixels), "PNG"), "image/segmentation/class/format": "png"}
    return features, Truth({"image/encoded": pixels}, {key: 1})


@read_in('holds "train_huashan.tfrecords"')
def grey_scans_without_size(scene):
    pixels = scene.photo(200, 150, channels=1)
    features = {"image": raw(pixels), "mask": raw(255 * (scene.class_mask(pixels) > 0))}
    return features, Truth({"image": pixels}, {"mask": 1})


@read_in('holds "Datasets/Data/nyu/tfrecords/train/nyu.tfrecords"')
def nyu_depth_without_size(scene):
    pixels = scene.photo(224, 224)
    depth = scene.depth(pixels)
    features = {"image_raw": raw(pixels), "depth_raw": raw(depth, np.float32)}
    return features, Truth({"image_raw": pixels, "depth_raw": depth})


@read_in("holds \"'action_depth_raw': _bytes_feature(\"")
def grasps_with_depth(scene):
    colour = {key: scene.photo(160, 128) for key in ("rgb_raw", "action_rgb_raw")}
    depth, label = {key.replace("rgb", "depth"): scene.depth(each) for key, each in colour.items()}, scene.integer(2)
    features = {key: image_file(each) for key, each in colour.items()} | {
        key: tensor(each) for key, each in depth.items()
    }
    features |= {"height": 128, "width": 160, "channels": 3, "label": label}
    return features, Truth(colour | depth, classes={"label": label})


@read_in('holds "def get_stereo_fts_example("')
def kitti_stereo(scene):
    left = scene.photo(414, 125)
    views = {"left_view_raw": left, "right_view_raw": np.roll(left, -6, axis=1)}
    views["depth_raw"] = (256 * 60 / scene.depth(left)).astype(np.uint16)
    features = {key: image_file(each, "PNG") for key, each in views.items()}
    return features | {"sequence_id": f"{scene.number:06d}_10"}, Truth(views)


@read_in("holds \"'anatom_site_general_challenge': _int64\"")
def melanoma(scene):
    pixels, target = scene.photo(256, 256), int(scene.number % 5 == 1)
    features = {"image": image_file(pixels), "image_name": f"ISIC_{scene.file_name[2:-4]}", "target": target}
    features |= {"patient_id": scene.integer(2000), "age_approx": 5 * scene.integer(4, 17)}
    groups = {"sex": scene.integer(2), "anatom_site_general_challenge": scene.integer(6), "source": scene.integer(3)}
    return features | groups, Truth({"image": pixels}, classes={"target": target}, optional=tuple(groups))


@read_in("holds '\"one_hot_class\": _float_feature('")
def flowers_one_hot(scene):
    pixels, label = scene.photo(192, 192), scene.integer(5)
    classes = {"class": label, "label": NAMES[label]}
    features = classes | {"image": image_file(pixels), "size": [192, 192], "one_hot_class": np.eye(5)[label]}
    return features, Truth({"image": pixels}, classes=classes | {"one_hot_class": label})


@read_in("tkarras/progressive_growing_of_gans dataset_tool.py")
def gan_channels_first(scene):
    pixels = scene.photo(128, 128)
    return {"shape": [3, 128, 128], "data": raw(np.moveaxis(pixels, 2, 0))}, Truth({"data": pixels})


@read_in("ferreirafabio/video2tfrecord video2tfrecord.py")
def video_key_for_each_frame(scene):
    pixels = scene.photo(160, 120)
    frames = {f"blob/{frame}": np.roll(pixels, 3 * frame, axis=1) for frame in range(5)}
    return {key: image_file(each) for key, each in frames.items()} | sizes(pixels, "") | {"depth": 3}, Truth(frames)

"""`build --for`: each output is read in TensorFlow, with the trainer's own pattern and feature spec."""

import re
import shlex

import numpy as np
import pytest
import yaml

from support.annotations import Built, coco, put, voc_xml
from support.cli import studio, studio_json
from support.surreal import clip
from support.videos import write_video
from tfrecord_studio.core.convert.recipe import command_line, make_recipe

pytestmark = pytest.mark.usefixtures("no_worker_processes")

JOINTS = ["nose"] + [
    f"{side}_{part}"
    for part in ("eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle")
    for side in ("left", "right")
]
SIZE = 900, 900
HEIGHTS = {"nose": 300, "eye": 300, "ear": 300, "shoulder": 340, "elbow": 380, "wrist": 380, "hip": 440, "knee": 520}


def person(*lacking, hidden=()):
    """60 wide. From the nose, the wrists are 80 down, the knees 220 and the ankles 297; the torso is 100 long."""
    rows = []
    for joint in JOINTS:
        side, _, part = joint.rpartition("_")
        row = [{"left": 480, "right": 420, "": 450}[side], HEIGHTS.get(part, 597), 1 if part in hidden else 2]
        rows += [0, 0, 0] if part in lacking else row
    return {
        "category_id": 1,
        "bbox": [400, 280, 100, 330],
        "keypoints": rows,
        "segmentation": [[410, 290, 490, 290, 450, 600]],
    }


def people(root, images, name="train", ids=None):
    categories = [{"id": 1, "name": "person", "keypoints": JOINTS}, {"id": 4, "name": "kite"}]
    document = coco(images, categories, SIZE)
    for image, new in zip(document["images"], ids or (), strict=False):
        for each in document["annotations"]:
            each["image_id"] = new if each["image_id"] == image["id"] else each["image_id"]
        image["id"] = new
    for image in images:
        put(root / name / image, size=SIZE)
    put(root / f"{name}.json", document)
    return root


@pytest.fixture
def two_splits(tmp_path):
    people(tmp_path / "in", {"a.jpg": [person(), {"category_id": 4, "bbox": [1, 2, 30, 40]}], "b.jpg": [person()]})
    return people(tmp_path / "in", {"c.jpg": [person()]}, "val", ids=[30])


def segmented(root, top=3, dtype=np.uint8):
    for split, count in (("training", 3), ("validation", 1)):
        for number in range(count):
            mask = np.zeros((50, 100), dtype)
            mask[0], mask[1], mask[2] = 255, 1, top if number == 2 else 2
            put(root / "images" / split / f"{split}{number}.jpg")
            put(root / "masks" / split / f"{split}{number}.png", mask)
    return root


def read(tf, pattern, spec):
    files = tf.io.gfile.glob(str(pattern))
    assert files, f"{pattern} matches nothing"
    return [tf.io.parse_single_example(payload, spec) for payload in tf.data.TFRecordDataset(files)]


def hmr_spec(tf, has_3d=False):
    fixed = tf.io.FixedLenFeature
    spec = {key: fixed([], tf.string, "") for key in ("image/encoded", "image/filename")}
    spec |= {key: fixed([1], tf.int64) for key in ("image/height", "image/width")}
    spec |= {"image/center": fixed((2, 1), tf.int64), "image/visibility": fixed((1, 14), tf.int64)}
    spec |= {key: fixed((1, 14), tf.float32) for key in ("image/x", "image/y")}
    spec["image/face_pts"] = fixed((1, 15), tf.float32)
    if has_3d:
        spec |= {f"mosh/{key}": fixed((n,), tf.float32) for key, n in (("pose", 72), ("shape", 10), ("gt3d", 42))}
        spec["meta/has_3d"] = fixed((1,), tf.int64)
    return spec


def detection_spec(tf):
    spec = {key: tf.io.FixedLenFeature((), tf.string) for key in ("image/encoded", "image/source_id")}
    spec |= {key: tf.io.FixedLenFeature((), tf.int64) for key in ("image/height", "image/width")}
    floats = ["bbox/xmin", "bbox/xmax", "bbox/ymin", "bbox/ymax", "area", "keypoint/x", "keypoint/y"]
    spec |= {f"image/object/{key}": tf.io.VarLenFeature(tf.float32) for key in floats}
    spec |= {f"image/object/{key}": tf.io.VarLenFeature(tf.int64) for key in ("class/label", "is_crowd")}
    return spec | {"image/object/mask": tf.io.VarLenFeature(tf.string)}


def source_ids(tf, pattern):
    records = read(tf, pattern, detection_spec(tf))
    return sorted(int(tf.strings.to_number(each["image/source_id"], tf.int64)) for each in records)


def test_hmr_finds_its_files_from_the_flags_that_it_is_given(tf, tmp_path, two_splits):
    config = Built("coco", two_splits, tmp_path / "my set", "--for", "hmr").result["config"]
    flags = dict(word.split("=") for word in shlex.split(config[1]))
    records = read(tf, f"{flags['--data_dir']}/{flags['--datasets']}/train_*.tfrecord", hmr_spec(tf))
    assert sorted(each["image/filename"].numpy() for each in records) == [b"a.jpg", b"b.jpg"]
    assert tf.io.decode_jpeg(records[0]["image/encoded"]).shape == (400, 400, 3)
    assert '"my set": 2,' in config
    assert "3D" not in "".join(config)


@pytest.mark.parametrize(
    ("annotation", "scale", "old_scale"),
    [
        (person(), 150 / 303, 150 / 303),
        (person("ankle"), 75 / 100, 150 / np.hypot(60, 220)),
        (person("ankle", "knee", "hip"), 50 / 100, 150 / 100),
        (person(hidden=["ankle"]), 150 / 303, 150 / np.hypot(60, 220)),
    ],
    ids=["whole", "no ankles", "no hips", "hidden ankles"],
)
def test_a_person_seen_in_part_is_scaled_as_hmr_does_it(tmp_path, annotation, scale, old_scale):
    source = people(tmp_path / "in", {"a.jpg": [annotation]})
    for options, wanted in ((["--for", "hmr"], scale), (["--layout", "hmr"], old_scale)):
        features = Built("coco", source, tmp_path / options[0][2:], *options).features["a.jpg"]
        right, left = features["image/x"].numbers[8:10]
        assert left - right == pytest.approx(60 * wanted, abs=0.1)


def test_hmr_gets_hidden_joints_of_coco_as_usable(tmp_path):
    source = people(tmp_path / "in", {"a.jpg": [person("ankle", hidden=["knee"])]})
    features = Built("coco", source, tmp_path / "out", "--for", "hmr").features["a.jpg"]
    assert list(features["image/visibility"].numbers) == [0, 1, 2, 2, 1, 0, 2, 2, 2, 2, 2, 2, 2, 0]


@pytest.mark.parametrize("options", [[], ["--per-clip"]])
def test_surreal_for_hmr_is_3d_data_and_the_head_top_is_told(tf, tmp_path, options):
    clip(tmp_path / "in")
    built = Built("surreal", tmp_path / "in", tmp_path / "out", "--for", "hmr", *options)
    assert len(read(tf, tmp_path / "out" / "train_*.tfrecord", hmr_spec(tf, has_3d=True))) == 4
    assert '_3D_DATASETS.append("out")' in built.result["config"]
    assert "inside the head" in built.warnings


def test_clips_with_joints_for_hmr(tf, tmp_path):
    write_video(tmp_path / "in" / "a.mp4", 3)
    joints = np.reshape(person()["keypoints"], (1, 17, 3)) * (0.07, 0.07, 1)
    np.save(tmp_path / "in" / "a.npy", joints.repeat(3, axis=0))
    Built("videos", tmp_path / "in", tmp_path / "out", "--for", "hmr")
    assert len(read(tf, tmp_path / "out" / "train_*.tfrecord", hmr_spec(tf))) == 3


def test_object_detection_api(tf, tmp_path, two_splits):
    text = "\n".join(Built("coco", two_splits, tmp_path / "out", "--for", "object-detection").result["config"])
    train, val = (read(tf, each, detection_spec(tf)) for each in re.findall(r'input_path: "(.*)"', text))
    assert (len(train), len(val)) == (2, 1)
    assert tf.io.decode_png(val[0]["image/object/mask"].values[0]).shape == (900, 900, 1)
    assert val[0]["image/object/keypoint/x"].values[0] == 0.5
    for line in ("num_classes: 4", "mask_type: PNG_MASKS", "num_keypoints: 17", "eval_input_reader {"):
        assert line in text
    with open(re.search(r'label_map_path: "(.*)"', text)[1], encoding="utf-8") as file:
        assert re.findall(r'label: "(.*)"', file.read()) == JOINTS


def test_model_garden_reads_every_file_that_its_pattern_matches(tf, tmp_path, two_splits):
    config = Built("coco", two_splits, tmp_path / "out", "--for", "model-garden", "--shards", 2).result["config"]
    assert source_ids(tf, tmp_path / "out" / "train*") == [7, 8]
    task = yaml.safe_load("\n".join(config))["task"]
    assert task["model"]["num_classes"] == 5
    assert source_ids(tf, task["validation_data"]["input_path"]) == [30]
    flags = dict(word.split("=", 1) for word in shlex.split(config[-1][1:]))
    assert source_ids(tf, flags["--train_file_pattern"]) == [7, 8]
    assert (flags["--num_examples_per_epoch"], flags["--eval_samples"]) == ("2", "1")
    assert len(list((tmp_path / "out" / "indexes").glob("*.tfindex"))) == 3


@pytest.mark.parametrize("ids", [["x", "y"], ["007", "8"], [2**24 + 1, 8]])
def test_ids_that_are_no_exact_numbers_are_replaced_with_a_warning(tf, tmp_path, ids):
    source = people(tmp_path / "in", {"a.jpg": [person()], "b.jpg": [person()]}, ids=ids)
    assert "numbered from 1" in Built("coco", source, tmp_path / "out", "--for", "model-garden").warnings
    assert source_ids(tf, tmp_path / "out" / "train-*") == [1, 2]


def test_sources_without_ids_get_them_only_for_a_trainer(tf, tmp_path):
    for name in "ab":
        put(tmp_path / "in" / f"{name}.jpg")
        put(tmp_path / "in" / f"{name}.xml", voc_xml(f"{name}.jpg", [("cat", 1, 2, 30, 40)]))
    table = put(tmp_path / "in" / "t.csv", "filename,xmin,ymin,xmax,ymax\na.jpg,1,2,30,40\nb.jpg,1,2,30,40\n")
    for kind, source in (("voc", tmp_path / "in"), ("csv", table)):
        Built(kind, source, tmp_path / kind, "--for", "model-garden")
        assert source_ids(tf, tmp_path / kind / "train-*") == [1, 2]
    plain = Built("voc", tmp_path / "in", tmp_path / "plain")
    assert plain.features["a.jpg"]["image/source_id"].blobs[0] == b"a.jpg"
    assert "config" not in plain.result
    assert (tmp_path / "plain" / "train-00000-of-00001.tfindex").exists()


def test_model_garden_classifies_from_folders_with_any_spelling_of_the_splits(tf, tmp_path):
    for name in ("Training_Set/cat/a", "Training_Set/dog/b", "validation/dog/c"):
        put(tmp_path / "in" / f"{name}.png")
    built = Built("images", tmp_path / "in", tmp_path / "out", "--for", "model-garden")
    spec = {
        "image/encoded": tf.io.FixedLenFeature((), tf.string),
        "image/class/label": tf.io.FixedLenFeature((), tf.int64),
    }
    assert sorted(int(each["image/class/label"]) for each in read(tf, tmp_path / "out" / "train*", spec)) == [0, 1]
    assert built.splits == {"train": 2, "val": 1}
    assert yaml.safe_load("\n".join(built.result["config"]))["task"]["model"]["num_classes"] == 2


def test_deeplab_is_given_a_class_count_above_every_id(tf, tmp_path):
    config = Built("masks", segmented(tmp_path / "in", top=6), tmp_path / "out", "--for", "deeplab").result["config"]
    names = {"DatasetDescriptor": dict, "_DATASETS_INFORMATION": {}}
    exec("\n".join(config), names)
    wanted = {"splits_to_sizes": {"train": 3, "val": 1}, "num_classes": 7, "ignore_label": 255}
    assert names["_DATASETS_INFORMATION"] == {"out": wanted}
    texts = ("encoded", "filename", "format", "segmentation/class/encoded", "segmentation/class/format")
    spec = {f"image/{key}": tf.io.FixedLenFeature((), tf.string) for key in texts}
    spec |= {f"image/{key}": tf.io.FixedLenFeature((), tf.int64) for key in ("height", "width")}
    records = read(tf, tmp_path / "out" / "train-*", spec)
    masks = [tf.io.decode_png(each["image/segmentation/class/encoded"], 1) for each in records]
    assert np.unique(masks).tolist() == [0, 1, 2, 6, 255]


def test_deeplab_cannot_have_ids_above_255(tmp_path):
    outcome = studio(
        "build", "masks", segmented(tmp_path / "in", 300, np.uint16), "-o", tmp_path / "out", "--for", "deeplab"
    )
    assert outcome.status == 2
    assert "training2.png: has the id 300" in outcome.err


@pytest.mark.parametrize(
    "options",
    [
        "--for hmr --layout detection",
        "--for hmr --one-file a.tfrecord",
        "--for model-garden --compression gzip",
        "--for object-detection --encoding raw",
        "--for object-detection --rename image/encoded=image",
    ],
)
def test_an_option_that_the_trainer_cannot_use_is_refused(tmp_path, two_splits, options):
    outcome = studio("build", "coco", two_splits, "-o", tmp_path / "out", *options.split())
    assert outcome.status == 2
    assert f"cannot use what {options.split(maxsplit=2)[2]} writes" in outcome.err
    assert not (tmp_path / "out").exists()


def test_a_source_that_the_trainer_cannot_read_is_refused(tmp_path, two_splits):
    table = put(tmp_path / "t.csv", "a,b\n1,2\n")
    for kind, source, trainer, cause in (
        ("coco", two_splits, "deeplab", "choose from hmr, object-detection, model-garden"),
        ("csv", table, "model-garden", "gives no images"),
        ("pairs", two_splits, "hmr", "none of the trainers"),
    ):
        outcome = studio("build", kind, source, "-o", tmp_path / "out", "--for", trainer)
        assert (outcome.status, cause in outcome.err) == (2, True), outcome.err


def test_what_would_trip_the_trainers_pattern_is_told(tmp_path):
    source = people(tmp_path / "in", {"a.jpg": [person()], "b.jpg": [person()]}, "val")

    def warnings(*options):
        return Built("coco", source, tmp_path / "out", "--for", "model-garden", *options).warnings

    assert "No split is called train" in warnings()
    assert not warnings("--split", "train=1", "--no-masks")
    assert "also matches the files of train-more" in warnings("--split", "train=0.5,train-more=0.5")
    assert "matches index files" in warnings("--indexes", "beside")


def test_a_recipe_takes_on_a_trainer_and_keeps_it(tmp_path, two_splits):
    studio_json("build", "coco", two_splits, "-o", tmp_path / "a")
    first = studio_json("build", "--recipe", tmp_path / "a" / "recipe.toml", "--for", "hmr", "--overwrite")
    assert not list((tmp_path / "a").glob("*.tfindex"))
    assert studio_json("build", "--recipe", tmp_path / "a" / "recipe.toml", "--resume")["config"] == first["config"]
    assert first["files"][0].endswith("train_00000-of-00001.tfrecord")


def test_the_command_line_names_what_differs_from_the_trainers_defaults(tmp_path):
    line = command_line(make_recipe("coco", tmp_path, {"for": "hmr", "margin": 150}), tmp_path / "out")
    assert line.endswith("--for hmr --margin 150")


def test_indexes_can_go_in_a_folder_without_a_trainer(tmp_path, two_splits):
    beside = Built("coco", two_splits, tmp_path / "a").folder
    apart = Built("coco", two_splits, tmp_path / "b", "--indexes", "folder").folder
    name = "train-00000-of-00001.tfindex"
    assert (apart / "indexes" / name).read_bytes() == (beside / name).read_bytes()
    assert not list(apart.glob("*.tfindex"))
    assert not (Built("coco", two_splits, apart, "--seed", 1).folder / "indexes").exists()


def test_the_config_names_single_files_in_a_folder_with_brackets(tf, tmp_path, two_splits):
    options = "--for", "model-garden", "--one-file", "all.tfrecord", "--no-own-splits", "--split", "train=0.6,kept=0.4"
    task = yaml.safe_load("\n".join(Built("coco", two_splits, tmp_path / "a[1]", *options).result["config"]))["task"]
    ids = [source_ids(tf, task[use]["input_path"]) for use in ("train_data", "validation_data")]
    assert (len(ids[0]), sorted(ids[0] + ids[1])) == (2, [7, 8, 30])


@pytest.mark.parametrize("command", ["repair", "export", "export --split train=0.6,val=0.4"])
@pytest.mark.parametrize(("trainer", "pattern"), [("hmr", "train_*"), ("object-detection", "train-*")])
def test_a_copy_still_suits_the_trainer(tf, tmp_path, two_splits, command, trainer, pattern):
    built = Built("coco", two_splits, tmp_path / "built", "--for", trainer).folder
    studio_json(*command.split(), built, "-o", tmp_path / "copy")
    assert len(read(tf, tmp_path / "copy" / pattern, hmr_spec(tf) if trainer == "hmr" else detection_spec(tf))) == 2
    if trainer != "hmr":
        assert (tmp_path / "copy" / "label_map.pbtxt").read_bytes() == (built / "label_map.pbtxt").read_bytes()

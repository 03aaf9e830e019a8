import json
from pathlib import PurePosixPath

import numpy as np
import pytest

from support.annotations import coco, contents_of, put
from support.cli import studio, studio_json
from tfrecord_studio.core.formats.registry import recognise
from tfrecord_studio.core.media.images import mask_values
from tfrecord_studio.core.pose.skeletons import known_skeleton

JOINTS = [joint.replace(" ", "_") for joint in known_skeleton("coco-17").joints]
PERSON, DOG = {"id": 1, "name": "person"}, {"id": 18, "name": "dog"}
POINTS = [value for slot in range(17) for value in (20 + slot, 5 + 2 * slot, 2)]
MAN = {"category_id": 1, "bbox": [15, 2, 30, 40], "segmentation": [[15, 2, 45, 2, 45, 42, 15, 42]]}
PACK = {"category_id": 18, "bbox": [1, 0, 2, 50], "iscrowd": 1}
PACK["segmentation"] = {"size": [50, 100], "counts": [50, 100, 4850]}


@pytest.fixture
def tree(root):
    for split in ("train2017", "val2017"):
        put(root / split / "1.jpg")
        put(root / split / f"empty-{split}.jpg")
        images = {"1.jpg": [MAN, PACK], f"empty-{split}.jpg": []}
        put(root / f"annotations/instances_{split}.json", coco(images, [PERSON, DOG]))
        people = coco({"1.jpg": [MAN | {"keypoints": POINTS}]}, [PERSON | {"keypoints": JOINTS}])
        put(root / f"annotations/person_keypoints_{split}.json", people)
        put(root / f"annotations/captions_{split}.json", coco({"1.jpg": [{"caption": "A man."}]}, []))
    put(root / "annotations/image_info_test2017.json", coco({"9.jpg": []}, [PERSON, DOG]))
    return root


def test_the_standard_tree(build, tree):
    assert recognise(tree) == "coco"
    built = build("coco")
    assert built.splits == {"train": 2, "val": 2} and built.classes() == {"person": 1, "dog": 18}
    assert built.boxes("1.jpg") == [("person", 15, 2, 45, 42), ("dog", 1, 0, 3, 50)]
    sample = built.samples["1.jpg"]
    assert [box.crowd for box in sample.boxes] == [False, True]
    assert [mask_values(mask.picture).sum() for mask in sample.masks] == [1200, 100]
    assert sample.poses[0].points == pytest.approx(np.reshape(POINTS, (17, 3))[:, :2])
    assert not sample.poses[1].visibility.any()
    assert built.features["1.jpg"].keys() == built.features["empty-val2017.jpg"].keys()
    assert "captions_val2017.json hold annotations and are not used" in built.warnings
    assert len(built.reasons) == 1 and "test2017.json: none of its images" in built.reasons[0]
    assert not [each for each in studio_json("check", built.folder)["findings"] if each["severity"] == "error"]


def test_one_file_finds_the_images_of_its_split(build, tree):
    put(tree / "val2017/1.jpg", quality=20)
    built = build("coco", "--no-masks", source=tree / "annotations/instances_val2017.json")
    assert built.splits == {"val": 2} and not built.samples["1.jpg"].masks
    assert built.samples["1.jpg"].images[0].encoded == (tree / "val2017/1.jpg").read_bytes()
    resplit = build("coco", "--split", "a=0.5,b=0.5", source=tree / "annotations/instances_val2017.json")
    assert resplit.splits == {"a": 1, "b": 1}


def test_people_in_the_hmr_layout(build, tree):
    built = build("coco", "--layout", "hmr")
    assert built.splits == {"train": 1, "val": 1}
    (picture,), (pose,) = built.samples["1.jpg"].images, built.samples["1.jpg"].poses
    named = dict(zip(pose.skeleton.joints, pose.points, strict=True))
    assert picture.format == "jpeg"
    assert named["right ankle"] - named["nose"] == pytest.approx(np.array([16, 32]) * 150 / np.hypot(16, 32), abs=1)


def test_roboflow_with_classes_that_disagree_between_splits(build, root):
    for split, names in (("train", ["cat", "dog"]), ("valid", ["dog", "cat"])):
        categories = [{"id": n, "name": name, "supercategory": "cat"} for n, name in enumerate(["cat", *names])]
        things = [{"category_id": 1, "bbox": [1, 2, "3.5", 4], "segmentation": []}]
        put(
            root / split / "_annotations.coco.json", coco({put(root / split / f"{split}.jpg").name: things}, categories)
        )
    built = build("coco")
    assert built.splits == {"train": 1, "valid": 1} and built.classes() == {"cat": 1, "dog": 2}
    assert built.boxes("valid.jpg") == [("dog", 1, 2, 4.5, 6)]
    assert "image/object/mask" not in built.features["valid.jpg"]
    assert build("coco", source=root / "valid/_annotations.coco.json").splits == {"valid": 1}


def test_classes_with_their_own_joints_and_bones(build, root):
    categories = [
        {"id": 0, "name": "fish", "keypoints": ["head", "fin", "tail"], "skeleton": [[1, 3], [2, 3]]},
        {"id": 1, "name": "worm", "keypoints": ["tail", "head"]},
    ]
    things = [
        {"category_id": 0, "keypoints": [10, 10, 2, 20, 15, 1, 30, 20, 2]},
        {"category_id": 1, "bbox": [0, 0, 9, 9], "keypoints": [1, 2, 2, 300, 4, 2]},
    ]
    put(root / "a.json", coco({put(root / "a.jpg").name: things}, categories))
    built = build("coco")
    fish, worm = built.samples["a.jpg"].poses
    assert (fish.skeleton.joints, fish.skeleton.bones) == (("head", "fin", "tail"), ((0, 2), (1, 2)))
    assert worm.visibility.tolist() == [1, 0, 2] and worm.points[2] == pytest.approx([1, 2])
    assert built.boxes("a.jpg")[0] == ("fish", 10, 10, 30, 20) and built.classes() == {"fish": 1, "worm": 2}
    assert built.reasons[0].endswith("outside the image (head): marked as hidden")


def test_damaged_annotations_are_listed_and_the_rest_is_kept(build, root):
    things = [MAN, {"category_id": 1, "bbox": [1, 2]}, PACK | {"segmentation": {"size": [50, 100], "counts": [5]}}]
    document = coco({put(root / "a.jpg").name: [*things, MAN | {"image_id": 99}], "gone.jpg": []}, [PERSON, DOG])
    put(root / "a.json", document)
    built = build("coco")
    assert [box[0] for box in built.boxes("a.jpg")] == ["person", "dog"]
    causes = ("the id 99", "gone.jpg was not found", "annotation 2 cannot be read", "do not add up")
    assert all(cause in reason for cause, reason in zip(causes, built.reasons, strict=True))


@pytest.mark.parametrize(("text", "cause"), [('[{"image_id": 1}]', "results"), ('{"images": [', "not valid JSON")])
def test_what_is_no_dataset_is_named(root, tmp_path, text, cause):
    outcome = studio("build", "coco", put(root / "a.json", text), "-o", tmp_path / "out")
    assert outcome.status == 2 and "a.json" in outcome.err and cause in outcome.err


def round_trip(build, source, folder):
    def objects(path):
        document = json.loads(path.read_text())
        files = {each["id"]: PurePosixPath(each["file_name"]).stem for each in document["images"]}
        kinds = {each["id"]: (each["name"], each["keypoints"], each["skeleton"]) for each in document["categories"]}
        return sorted(
            (
                files[each["image_id"]],
                np.round(each["bbox"] + each["keypoints"], 2).tolist(),
                kinds[each["category_id"]],
            )
            for each in document["annotations"]
        )

    studio_json("export", build("coco", source=source).folder, "-o", folder, "--to", "coco")
    (written,) = (path for path in folder.rglob("*.json") if "annotations" in json.loads(path.read_text()))
    assert objects(written) == objects(source) != []


def test_coco_in_coco_out(build, root, tmp_path):
    fish = {"id": 1, "name": "fish", "keypoints": ["head", "fin", "tail"], "skeleton": [[1, 3]]}
    things = [{"category_id": 1, "bbox": [1.25, 2, 30, 40.5], "keypoints": [10, 10, 2, 0, 0, 0, 30.5, 20, 1]}]
    round_trip(build, put(root / "a.json", coco({put(root / "a.jpg").name: things}, [fish])), tmp_path / "back")


@pytest.mark.parametrize("name", ["coco-keypoints/test_coco.json", "coco-animalpose/test_animalpose.json"])
def test_real_coco_in_coco_out(build, corpus, tmp_path, name):
    round_trip(build, corpus / "sources" / name, tmp_path / "back")


def test_real_people_give_as_many_crops_as_hmr_wrote(build, corpus):
    built = build("coco", "--layout", "hmr", source=corpus / "sources/coco-keypoints")
    assert built.result["written"] == len(contents_of(corpus / "made/pose-hmr.tfrecord")) == 12


@pytest.mark.parametrize("source", ["", "words.json"])
def test_captions_are_never_dropped_in_silence(build, root, tmp_path, source):
    put(root / "a.jpg")
    put(root / "words.json", coco({"a.jpg": [{"caption": "a cat"}]}, []))
    built = build("coco", source=root / source)
    assert list(built.features["a.jpg"]["image/caption"].blobs) == [b"a cat"] and not built.reasons
    outcome = studio("build", "coco", root / source, "--layout", "hmr", "-o", tmp_path / "refused")
    assert outcome.status == 2 and "has no keypoints" in outcome.err
    objects = [{"caption": "a cat"}, {"caption": "its ear", "category_id": 1, "bbox": [1, 2, 3, 4]}]
    put(root / "words.json", coco({"a.jpg": objects}, [{"id": 1, "name": "ear"}]))
    built = build("coco", source=root / source)
    assert built.boxes("a.jpg") == [("ear", 1, 2, 4, 6)]
    assert "captions in words.json were not written: 2" in built.warnings


def test_real_captions(build, corpus):
    built = build("coco", source=corpus / "cases/build/coco-captions")
    assert built.features and all(len(each["image/caption"]) for each in built.features.values())

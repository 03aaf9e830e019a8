import gzip
import json
import shutil

import numpy as np
import pytest

from support.cli import studio, studio_json
from support.data import image_file, write_records
from support.edits import Opened, differences, payloads_in, read_with
from support.poses import detection_record, flat_png, hmr_record
from tfrecord_studio.core.sample import Origin
from tfrecord_studio.core.schema.edits.editor import Change
from tfrecord_studio.core.schema.edits.kinds import DropRecord, MoveJoint

LABEL, TEXT = "image/object/class/label", "image/object/class/text"
NUMBERS = {"cat": 1, "dog": 2, "Tench, Tinca tinca": 3, "owl": 7}
LABEL_MAP = "".join(
    f'item {{\n  name: "{name}"\n  id: {number}\n  keypoints {{ id: 0 label: "nose of {number}" }}\n}}\n'
    for name, number in NUMBERS.items()
)


def boxes_of(*names):
    corners = {"xmin": 0.125, "ymin": 0.25, "xmax": 0.5, "ymax": 0.75}
    record = {f"image/object/bbox/{key}": [at + row / 64 for row in range(len(names))] for key, at in corners.items()}
    return record | {"image/encoded": flat_png(40, 30), LABEL: [NUMBERS[name] for name in names], TEXT: list(names)}


@pytest.fixture
def animals(tmp_path):
    (folder := tmp_path / "animals").mkdir()
    write_records(folder / "train.tfrecord", [boxes_of("cat", "dog"), boxes_of("owl"), boxes_of("dog", "dog", "cat")])
    write_records(folder / "val.tfrecord", [boxes_of("Tench, Tinca tinca"), boxes_of("dog")])
    (folder / "pets.pbtxt").write_text(LABEL_MAP)
    return folder


@pytest.fixture
def pictures(tmp_path):
    """Classes by number alone, with their names in a file."""
    (folder := tmp_path / "pictures").mkdir()
    write_records(folder / "a.tfrecord", [{"image": flat_png(8, 8), "label": number % 3} for number in range(6)])
    (folder / "labels.txt").write_text("cat\ndog\nowl\n")
    return folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def counts(document):
    return document["written"], document["changed"], document["dropped"]


def classes_shown(path):
    return [Opened(path).content(number).sample for number in range(len(Opened(path).dataset))]


def test_a_renamed_class_keeps_its_number_and_other_records_their_bytes(tf, animals, out):
    document = studio_json("edit", animals, "-o", out, "--rename-class", "cat=猫")
    assert counts(document) == (5, 2, 0)
    assert document["files"] == [str(out / "train.tfrecord"), str(out / "val.tfrecord")]
    found = list(map(differences, read_with(tf, animals), read_with(tf, out)))
    assert found == [{TEXT: ["猫".encode(), b"dog"]}, {}, {TEXT: [b"dog", b"dog", "猫".encode()]}, {}, {}]
    assert [a == b for a, b in zip(payloads_in(tf, animals), payloads_in(tf, out), strict=True)] == [
        not f for f in found
    ]
    assert (out / "pets.pbtxt").read_text("utf-8") == LABEL_MAP.replace("cat", "猫")


def test_a_merged_class_takes_the_others_number_and_no_other_changes(tf, animals, out):
    studio_json("edit", animals, "-o", out, "--rename-class", "dog=owl")
    assert [each[LABEL] for each in read_with(tf, out)] == [[1, 7], [7], [7, 7, 1], [3], [7]]
    assert (out / "labels.txt").read_text() == "1:cat\n3:Tench, Tinca tinca\n7:owl\n"
    text = (out / "pets.pbtxt").read_text()
    assert "dog" not in text and "nose of 7" in text


def test_a_merge_needs_no_class_file(tf, animals, out):
    (animals / "pets.pbtxt").unlink()
    studio_json("edit", animals, "-o", out, "--rename-class", "Tench, Tinca tinca=owl")
    assert (read_with(tf, out)[3][LABEL], read_with(tf, out)[3][TEXT]) == ([7], [b"owl"])


def test_two_renamings_hold_at_once(tf, animals, out):
    studio_json("edit", animals, "-o", out, "--rename-class", "cat=dog", "--rename-class", "dog=cat")
    assert (read_with(tf, out)[0][LABEL], read_with(tf, out)[0][TEXT]) == ([1, 2], [b"dog", b"cat"])


def test_a_dropped_class_loses_its_objects_and_the_records_stay(tf, animals, out):
    assert counts(studio_json("edit", animals, "-o", out, "--drop-class", "dog")) == (5, 3, 0)
    records = read_with(tf, out)
    assert [each[LABEL] for each in records] == [[1], [7], [1], [3], []]
    assert records[2]["image/object/bbox/xmin"] == [0.125 + 2 / 64]
    assert studio_json("check", out)["records"] == 5


def test_where_classes_are_numbers_a_new_name_changes_only_the_class_file(pictures, out):
    assert counts(studio_json("edit", pictures, "-o", out, "--rename-class", "dog=wolf")) == (6, 0, 0)
    assert [str(each.labels[0]) for each in classes_shown(out)] == ["cat", "wolf", "owl"] * 2


def test_records_of_a_dropped_class_go_and_the_others_keep_their_numbers(tf, pictures, out):
    assert counts(studio_json("edit", pictures, "-o", out, "--drop-class", "dog")) == (4, 0, 2)
    assert [each["label"] for each in read_with(tf, out)] == [[0], [2]] * 2
    assert (out / "labels.txt").read_text() == "0:cat\n2:owl\n"


def test_classes_without_names_go_by_their_numbers(tf, pictures, out):
    (pictures / "labels.txt").unlink()
    studio_json("edit", pictures, "-o", out, "--rename-class", "2=0,1=dog")
    assert [each["label"] for each in read_with(tf, out)] == [[0], [1], [0]] * 2
    assert [str(each.labels[0]) for each in classes_shown(out)][:3] == ["0", "dog", "0"]


@pytest.mark.parametrize(
    ("stored", "fields", "merged", "dropped"),
    [
        ([[0, 1, 0], [1, 0, 1]], {"one_hot": True}, [[0, 1, 0], [0, 1, 1]], [[0, 1, 0], [0, 0, 1]]),
        ([[1], [0, 2]], {}, [[1], [1, 2]], [[1], [2]]),
        ([["1"], ["0", "2"]], {}, [[b"1"], [b"1", b"2"]], [[b"1"], [b"2"]]),
    ],
)
def test_several_classes_to_a_record(tf, tmp_path, stored, fields, merged, dropped):
    path = write_records(tmp_path / "a.tfrecord", [{"label": each} for each in stored])
    (overrides := tmp_path / "o.json").write_text(json.dumps({"features": {"label": {"role": "label", **fields}}}))
    for name, rule, wanted in (("m", ("--rename-class", "0=1"), merged), ("d", ("--drop-class", "0"), dropped)):
        studio_json("edit", path, "-o", tmp_path / name, "--overrides", overrides, *rule)
        assert [each["label"] for each in read_with(tf, tmp_path / name)] == wanted


def test_classes_in_masks(tf, tmp_path, out):
    mask = image_file(np.array([[0, 1], [2, 3]], np.uint8), "PNG")
    record = {"image/encoded": flat_png(2, 2), "image/segmentation/class/encoded": mask}
    path = write_records(tmp_path / "a.tfrecord", [record])
    outcome = studio("edit", path, "-o", out, "--rename-class", "3=1", "--drop-class", "2")
    pixels = tf.io.decode_png(read_with(tf, out)[0]["image/segmentation/class/encoded"][0])
    assert pixels.numpy().ravel().tolist() == [0, 1, 255, 1]
    assert "become 255" in outcome.err


def test_where_limits_the_edits_and_the_others_are_copied(tf, animals, out):
    outcome = studio("edit", animals, "-o", out, "--rename-class", "dog=wolf", "--where", "split = 'val'")
    assert payloads_in(tf, out)[:4] == payloads_in(tf, animals)[:4]
    assert (read_with(tf, out)[4][LABEL], read_with(tf, out)[4][TEXT]) == ([8], [b"wolf"])
    assert "has the number 8" in outcome.err
    assert "2:dog" in (out / "labels.txt").read_text() and 'id: 8\n  name: "wolf"' in (out / "pets.pbtxt").read_text()


def test_renamed_features_keep_their_meaning_in_the_copy(tf, tmp_path, out):
    path = write_records(tmp_path / "a.tfrecord", [detection_record()])
    rules = "--rename", "image/encoded=Foto", "--rename", "image/object/bbox/ymin=top", "--drop-feature", "image/width"
    studio_json("edit", path, "-o", out, *rules)
    before, after = read_with(tf, path)[0], read_with(tf, out)[0]
    assert differences(before, after) == {
        **dict.fromkeys(("image/encoded", "image/object/bbox/ymin", "image/width")),
        "Foto": before["image/encoded"],
        "top": [0.25, 0.5],
    }
    (old,), (new,) = classes_shown(path), classes_shown(out)
    assert [(box.xyxy, box.label) for box in new.boxes] == [(box.xyxy, box.label) for box in old.boxes]
    assert np.array_equal(new.poses[1].points, old.poses[1].points)


def test_it_says_that_smpls_pose_cannot_follow(tmp_path, out):
    path = write_records(tmp_path / "a.tfrecord", [hmr_record() | {"mosh/pose": [0.5] * 72, "weights": [0.5] * 19}])
    outcome = studio("edit", path, "-o", out, "--swap-sides")
    assert "'mosh/pose' cannot follow" in outcome.err and "'weights' cannot follow" in outcome.err


def test_tensorflow_datasets_labels_keep_their_lines(tmp_path, out):
    (folder := tmp_path / "tfds").mkdir()
    write_records(folder / "a-train.tfrecord", [{"label": number} for number in range(3)])
    label = {"pythonClassName": "tfds.ClassLabel", "classLabel": {"numClasses": "3"}}
    features = {"pythonClassName": "tfds.FeaturesDict", "featuresDict": {"features": {"label": label}}}
    (folder / "features.json").write_text(json.dumps(features))
    (folder / "label.labels.txt").write_text("cat\ndog\nowl\n")
    studio_json("edit", folder, "-o", out, "--rename-class", "owl=hawk", "--drop-class", "cat")
    assert (out / "label.labels.txt").read_text() == "cat\ndog\nhawk\n"
    assert [str(each.labels[0]) for each in classes_shown(out)] == ["dog", "hawk"]
    assert "features.json" in studio("edit", folder, "-o", tmp_path / "other", "--rename", "label=y").err
    assert [str(each.labels[0]) for each in classes_shown(tmp_path / "other")] == ["cat", "dog", "owl"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "no edit was given"),
        (("--fix", "bad-image"), "there is no fix for bad-image"),
        (("--fix", "odd"), "there is no finding called 'odd'"),
        (("--drop-class", "Cat"), "there is no class 'Cat'. Did you mean 'cat'?"),
        (("--rename-class", "cat"), "write OLD=NEW"),
        (("--rename-class", "cat="), "cannot name a class"),
        (("--rename-class", "cat=a", "--rename-class", "cat=b"), "two new ones"),
        (("--drop-feature", "nothing"), "there is no feature 'nothing'"),
        (("--rename", f"{LABEL}={TEXT}"), "already"),
        (("--swap-sides",), "it has no joints"),
        (("--drop-class", "cat", "--where", "colour = 3"), "there is no column"),
    ],
)
def test_what_cannot_be_done_is_refused_and_nothing_is_written(animals, out, arguments, message):
    outcome = studio("edit", animals, "-o", out, *arguments)
    assert outcome.status == 2 and message in outcome.err
    assert not out.exists()


def test_the_input_folder_is_no_output(animals):
    before = {path: path.read_bytes() for path in animals.iterdir()}
    assert "is not empty" in studio("edit", animals, "-o", animals, "--drop-class", "cat").err
    assert {path: path.read_bytes() for path in animals.iterdir()} == before


def test_damaged_records_are_listed_and_compressed_files_read(tf, tmp_path, out):
    data = bytearray(write_records(tmp_path / "plain", [{"a": 1, "b": number} for number in range(3)]).read_bytes())
    data[-6] ^= 1
    (path := tmp_path / "a.tfrecord.gz").write_bytes(gzip.compress(data))
    document = studio_json("edit", path, "-o", out, "--drop-feature", "a")
    assert [each["record"] for each in document["lost"]] == [2]
    assert read_with(tf, out) == [{"b": [0]}, {"b": [1]}]


@pytest.fixture
def reviewed(tmp_path):
    (folder := tmp_path / "people").mkdir()
    for name in ("a", "b"):
        write_records(folder / f"{name}.tfrecord", [hmr_record() | {"name": f"{name}{each}"} for each in range(3)])
    changes = Change.of_one(MoveJoint(Origin("image/x"), 1, 22.5, 71), 4), Change(DropRecord(), np.array([2, 3]))
    Opened(folder).save(tmp_path / "first", *changes)
    return folder, tmp_path / "first"


def test_the_edits_file_repeats_a_save_on_a_copy_of_the_files(reviewed, tmp_path, out):
    folder, first = reviewed
    shutil.copytree(folder, tmp_path / "moved", copy_function=shutil.copy)
    assert json.loads((first / "edits.json").read_text())["version"] == 1
    assert counts(studio_json("edit", tmp_path / "moved", "-o", out, "--edits", first / "edits.json")) == (4, 1, 2)
    assert {path.name: path.read_bytes() for path in out.glob("*.tfrecord")} == {
        path.name: path.read_bytes() for path in first.glob("*.tfrecord")
    }


@pytest.mark.parametrize("whole_bytes", [8 << 20, 64])
def test_edits_of_records_are_never_made_to_a_changed_file(reviewed, tmp_path, out, monkeypatch, whole_bytes):
    monkeypatch.setattr("tfrecord_studio.core.review.stored.WHOLE_BYTES", whole_bytes)
    monkeypatch.setattr("tfrecord_studio.core.review.stored._SAMPLE_BYTES", 1)
    folder, first = reviewed
    write_records(folder / "b.tfrecord", [hmr_record() | {"name": f"b{each}"} for each in (1, 0, 2)])
    outcome = studio("edit", folder, "-o", out, "--edits", first / "edits.json")
    assert outcome.status == 2 and "b.tfrecord: has changed since" in outcome.err
    assert not out.exists()


def test_rules_alone_fit_other_data_by_their_names(tf, animals, tmp_path, out):
    studio_json("edit", animals, "-o", tmp_path / "first", "--rename-class", "dog=cat")
    other = write_records(tmp_path / "other.tfrecord", [boxes_of("cat", "dog") | {LABEL: [5, 4]}])
    studio_json("edit", other, "-o", out, "--edits", tmp_path / "first/edits.json")
    assert read_with(tf, out)[0][LABEL] == [5, 5]


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"version": 2, "edits": []}, "Upgrade"),
        ({"version": 1}, "'edits' is missing"),
        ({"version": 1, "edits": [{"do": "paint"}]}, "edit 1: \"do\" is 'paint'"),
        ({"version": 1, "edits": [{"do": "drop-feature"}]}, "'key'"),
        ({"version": 1, "edits": [{"do": "drop-feature", "key": 3}]}, "wrong type"),
        ({"version": 1, "edits": [{"do": "swap-sides", "record": "3"}]}, "no setting 'record'"),
        ({"version": 1, "edits": [{"do": "drop-record"}]}, 'needs "records"'),
        ({"version": 1, "edits": [{"do": "drop-record", "records": {"a": "1"}}]}, "not among"),
    ],
)
def test_a_faulty_edits_file_is_named_with_its_fault(animals, tmp_path, out, document, message):
    (path := tmp_path / "e.json").write_text(json.dumps(document))
    outcome = studio("edit", animals, "-o", out, "--edits", path)
    assert outcome.status == 2 and "e.json" in outcome.err and message in outcome.err


def test_a_rule_that_is_typed_into_the_file_must_fit(tf, reviewed, tmp_path, out):
    folder, first = reviewed
    document = json.loads((first / "edits.json").read_text())
    for key, status in (("Name", 2), ("name", 0)):
        edits = [*document["edits"], {"do": "drop-feature", "key": key}]
        (path := tmp_path / "e.json").write_text(json.dumps(document | {"edits": edits}))
        assert studio("edit", folder, "-o", out, "--edits", path).status == status
    assert "name" not in read_with(tf, out)[0]


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize(("rule", "numbers"), [("0=1,1=0", [1, 0, 2]), ("0=1,1=2,2=3", [1, 2, 3])])
def test_numbers_that_move_at_once_take_their_names_along(tf, pictures, tmp_path, out, named, rule, numbers):
    if not named:
        (pictures / "labels.txt").unlink()
    studio_json("edit", pictures, "-o", out, "--rename-class", rule)
    assert [each["label"][0] for each in read_with(tf, out)] == numbers * 2
    names = ["cat", "dog", "owl"] if named else list(map(str, numbers))
    assert [str(each.labels[0]) for each in classes_shown(out)] == names * 2
    studio_json("edit", pictures, "-o", tmp_path / "again", "--edits", out / "edits.json")
    assert payloads_in(tf, tmp_path / "again") == payloads_in(tf, out)


def test_two_classes_change_places_in_some_records(tf, animals, out):
    studio_json("edit", animals, "-o", out, "--rename-class", "cat=dog,dog=cat", "--where", "record = 0")
    assert [each[LABEL] for each in read_with(tf, out)][:3] == [[2, 1], [7], [2, 2, 1]]
    assert (out / "pets.pbtxt").read_text() == LABEL_MAP


def test_a_number_that_two_features_have_needs_its_key(tf, tmp_path, out):
    path = write_records(tmp_path / "a.tfrecord", [{"label": n, "coarse_label": n // 2} for n in range(4)])
    assert "coarse_label:1 or label:1" in studio("edit", path, "-o", out, "--rename-class", "1=0").err
    outcome = studio("edit", path, "-o", out, "--rename-class", "label:1=0")
    assert [(*each["label"], *each["coarse_label"]) for each in read_with(tf, out)] == [(0, 0), (0, 0), (2, 1), (3, 1)]
    assert "'coarse_label' cannot follow" in outcome.err


def test_a_records_classes_stay_a_set_and_take_their_scores_along(tf, tmp_path, out):
    labels = [[0, 1], [1], [0, 1, 2]]
    studio_json(
        "edit", write_records(tmp_path / "a", [{"labels": each} for each in labels]), "-o", out, "--rename-class", "0=1"
    )
    assert [each["labels"] for each in read_with(tf, out / "a")] == [[1], [1], [1, 2]]
    path = write_records(tmp_path / "b", [{"labels": each, "sure": [n + 0.5 for n in each]} for each in labels])
    studio_json("edit", path, "-o", tmp_path / "dropped", "--drop-class", "1")
    assert read_with(tf, tmp_path / "dropped/b") == [
        {"labels": [0], "sure": [0.5]},
        {"labels": [0, 2], "sure": [0.5, 2.5]},
    ]


def test_the_last_class_leaves_the_class_files_too(pictures, tmp_path, out):
    studio_json("edit", pictures, "-o", tmp_path / "first", "--rename-class", "cat=owl,dog=owl")
    write_records(tmp_path / "first" / "a.tfrecord", [{"image": flat_png(8, 8), "label": each} for each in (2, 5) * 3])
    studio_json("edit", tmp_path / "first", "-o", out, "--drop-class", "owl")
    assert "owl" not in (out / "manifest.json").read_text() and not (out / "labels.txt").exists()


def test_it_says_that_a_left_and_a_right_feature_do_not_change_places(tmp_path, out):
    path = write_records(tmp_path / "a.tfrecord", [hmr_record() | {"left_hand": [1.0], "right_hand": [2.0]}])
    assert "'left_hand' may have to" in studio("edit", path, "-o", out, "--swap-sides").err

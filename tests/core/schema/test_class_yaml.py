import pytest

from support.cli import studio_json
from support.data import image_file, photo, write_records
from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.schema.class_names import read_class_file

JPEG = image_file(photo())
BOX = {f"image/object/bbox/{axis}{end}": at for axis in "xy" for end, at in (("min", 0.2), ("max", 0.7))}
LISTED = "train: ../train/images\nnc: 3\nnames: ['cat', no, 010]\nroboflow:\n  version: 2\n"
NUMBERED = "path: ../pets  # root\nnames:\n  0: cat\n  1: no\n  2: 010\n"


def detected(folder, *labels):
    records = [{"image/encoded": JPEG, "image/object/class/label": label, **BOX} for label in labels]
    path = write_records(folder / "pets.tfrecord", records)
    return [studio_json("show", path, "--record", number)["boxes"][0]["label"] for number in range(len(labels))]


@pytest.mark.parametrize("text", [LISTED, NUMBERED])
@pytest.mark.parametrize(("labels", "expected"), [((1, 2), ["cat", "no"]), ((0, 2), ["cat", "010"])])
def test_detection_records_count_from_one_unless_they_have_class_zero(tmp_path, text, labels, expected):
    (tmp_path / "data.yaml").write_text(text)
    assert detected(tmp_path / "train", *labels) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_records_count_from_zero(tmp_path, encoding):
    (tmp_path / "Pets.YML").write_text(LISTED, encoding, newline="\r\n")
    path = write_records(tmp_path / "a.tfrecord", [{"image": JPEG, "label": 1}])
    assert studio_json("show", path)["labels"][0]["name"] == "no"


def test_a_label_map_that_covers_the_numbers_wins(tmp_path):
    (tmp_path / "data.yaml").write_text(LISTED)
    (tmp_path / "map.pbtxt").write_text("item { id: 1 name: 'owl' }")
    assert detected(tmp_path, 1) == ["owl"] and detected(tmp_path, 2, 3) == ["no", "010"]


def test_another_programs_file_gives_no_names(tmp_path):
    (tmp_path / "columns.yaml").write_text("names: [age, town]\n")
    assert detected(tmp_path, 1) == ["1"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("nc: 3", "no class names"),
        ("names: [a, b", "line 1"),
        ("names: obj.names", "must be a list"),
        ("- a", "fields"),
    ],
)
def test_a_chosen_file_without_names_says_why(tmp_path, text, cause):
    (path := tmp_path / "data.yaml").write_text(text)
    with pytest.raises(StudioError, match=f"data.yaml.*{cause}"):
        read_class_file(path)

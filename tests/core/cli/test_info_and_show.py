import subprocess
import sys

import numpy as np
import pytest

from support.cli import studio, studio_json
from support.data import example, image_file, photo, write_records
from support.poses import detection_record, hmr_record

CORPUS = {
    "od-raccoon": ([44], "none", "example"),
    "od-masks": ([32], "none", "example"),
    "od-datumaro": ([1, 1, 1], "none", "example"),
    "od-roboflow": ([2], "none", "example"),
    "slim-inception": ([50], "none", "example"),
    "cifar10-png": ([128], "none", "example"),
    "jpeg-in-image-raw": ([25], "none", "example"),
    "mnist-floats": ([1000], "none", "example"),
    "raw-base64-tfrecorder": ([2], "gzip", "example"),
    "raw-float32-deepconsensus": ([65], "gzip", "example"),
    "zlib-baskerville": ([1, 2], "zlib", "example"),
    "tfds-rlds-bridge": ([25, 25], "none", "example"),
    "seq-audioset": ([7, 3], "none", "sequence_example"),
    "seq-tfx": ([4500], "gzip", "sequence_example"),
    "tab-penguin": ([234], "gzip", "example"),
    "tab-taxi": ([424, 425], "gzip", "example"),
    "text-squad": ([50], "none", "example"),
    "ranking-elwc": ([10, 9], "none", "other"),
    "nucleus": ([4, 4, 5], "none", "other"),
    "tfevents": ([7], "none", "other"),
}


@pytest.mark.parametrize("name", CORPUS)
def test_info_on_real_files(corpus, name):
    info = studio_json("info", corpus / "records" / name)
    assert ([file["records"] for file in info["files"]], info["files"][0]["compression"], info["kind"]) == CORPUS[name]


def test_info_lists_a_key_that_only_the_last_record_has(tmp_path):
    path = write_records(tmp_path / "a", [{"n": 1}] * 99 + [example({"late": 0.5}, {"steps": ["a"]})])
    info = studio_json("info", path)
    assert {key: each["type"] for key, each in info["features"].items()} == {
        "n": "int64",
        "late": "float",
        "steps": "bytes",
    }
    assert (info["records"], info["kind"]) == (100, "sequence_example")
    assert "100 records" in studio("info", path).out


def test_show_gives_boxes_and_keypoints_in_pixels(tmp_path):
    shown = studio_json("show", write_records(tmp_path / "a", [detection_record()]), "--record", 0)
    assert [(box["xyxy"], box["label"]) for box in shown["boxes"]] == [
        ([25, 25, 75, 75], "adult"),
        ([100, 50, 200, 100], "<b>child</b>"),
    ]
    first, second = shown["skeletons"]
    assert (first["name"], first["points"][:3]) == ("points", [[50, 50, 2], [50, 50, 1], [50, 50, 0]])
    assert first["joints"] == [""] * 17
    assert second["points"] == [[150, 62.5, 2]] * 17


def test_show_joins_the_face_points_to_the_joints(tmp_path):
    [skeleton] = studio_json("show", write_records(tmp_path / "a", [hmr_record()]))["skeletons"]
    assert (skeleton["name"], skeleton["joints"][13:15]) == ("cocoplus-19", ["head top", "nose"])
    assert skeleton["points"][11:] == [
        [110, 45, 0],
        [50, 22, 1],
        [0, 0, 0],
        [50, 12, 1],
        [54, 8, 1],
        [46, 8, 1],
        [58, 10, 1],
        [0, 0, 0],
    ]


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_raw_pixels_with_sizes(tmp_path, dtype):
    raw = photo(7, 5, channels=1).astype(dtype).tobytes()
    path = write_records(tmp_path / "a", [{"image_raw": raw, "height": 5, "width": 7, "depth": 1, "label": 3}])
    [image] = studio_json("show", path)["images"]
    assert [image[name] for name in ("key", "width", "height", "channels", "dtype")] == ["image_raw", 7, 5, 1, dtype]


def test_an_encoded_image_under_any_key(tmp_path):
    [image] = studio_json("show", write_records(tmp_path / "a", [{"照片": image_file(photo(30, 20))}]))["images"]
    assert (image["key"], image["width"], image["height"]) == ("照片", 30, 20)


def test_json_stays_strict_and_keeps_every_digit(tmp_path):
    path = write_records(tmp_path / "a", [{"odd": [np.nan, np.inf], "big": 2**63 - 1, "bytes": b"\xff\x00"}])
    values = {key: each["values"] for key, each in studio_json("show", path)["features"].items()}
    assert values == {"odd": ["NaN", "Infinity"], "big": [2**63 - 1], "bytes": [{"base64": "/wA="}]}


@pytest.mark.parametrize("number", [2, -1])
def test_a_record_that_is_not_there(tmp_path, number):
    outcome = studio("show", write_records(tmp_path / "a", [{"n": 1}] * 2), "--record", number, "--json")
    assert (outcome.status, outcome.out) == (2, "")
    assert "numbered 0 to 1" in outcome.err


def test_commands_load_neither_qt_nor_tensorflow(tmp_path):
    code = (
        "import sys; from tfrecord_studio.main import main; main(); print({'PySide6', 'tensorflow'} & set(sys.modules))"
    )
    path = write_records(tmp_path / "a", [detection_record()])
    done = subprocess.run([sys.executable, "-c", code, "show", path], capture_output=True, text=True, check=True)
    assert "Box adult: 25.0, 25.0, 75.0, 75.0" in done.stdout
    assert done.stdout.splitlines()[-1] == "set()"


@pytest.mark.parametrize("command", ["info", "show"])
def test_control_characters_are_printed_as_text(tmp_path, command):
    out = studio(command, write_records(tmp_path / "a", [{"two\nlines\x1b[2J": "猫\x1b[0m"}])).out
    assert "two\\nlines\\x1b[2J" in out and "\x1b" not in out

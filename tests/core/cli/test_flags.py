"""An option means the same to every command that has it."""

import pytest

from support.cli import studio, studio_json
from support.data import image_file, photo, write_records


@pytest.fixture
def data(tmp_path):
    for name in ("train", "faces"):
        write_records(tmp_path / "data" / f"{name}.tfrecord", [{"image": image_file(photo(32)), "x": 0.5}])
    return tmp_path / "data"


@pytest.mark.parametrize(("text", "size"), [("224", "(224, 224)"), ("64X48", "(48, 64)"), ("64, 48", "(48, 64)")])
def test_a_loader_takes_a_size_as_a_build_does(data, text, size):
    assert f"size={size}" in studio("loader", data, "--for", "Torch", "--size", text).out


def test_the_empty_split_is_that_of_the_files_without_one(data):
    assert 'split="",' in studio("loader", data, "--for", "tensorflow", "--split", "").out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("loader --for torch --batch 0", "batch cannot be '0': it must be a whole number of 1 or more"),
        ("loader --for jax", "choose from tensorflow, torch"),
        ("loader --for=", "for cannot be empty"),
        ("loader", "required: --for"),
        ("export -o out --to csv --compression gzip", "--compression is only for --to tfrecord"),
        ("export -o out --merge --split a=0.5,b=0.5", "--merge and --split cannot be given together"),
        ("export -o out --to repair", "choose from tfrecord, images"),
        ("repair --output=", "output cannot be empty"),
        ("build -o out --workers 0 images", "workers cannot be '0'"),
    ],
)
def test_a_wrong_value_is_named_and_nothing_is_written(data, monkeypatch, command, message):
    monkeypatch.chdir(data.parent)
    outcome = studio(*command.split(), data)
    assert outcome.status == 2 and message in " ".join(outcome.err.split())
    assert list(data.parent.iterdir()) == [data]


def test_a_default_may_be_given_where_the_option_has_no_effect(data, tmp_path):
    options = "--to", "JSONL", "--seed", 0, "--compression", "none"
    assert studio_json("export", data, "-o", tmp_path / "out", *options)["written"] == 2


def test_findings_to_leave_out_add_up(tmp_path):
    image = image_file(photo(32))
    records = [{"image/encoded": each, "x": x} for each, x in ((image, 0.5), (image[:40], 1.5), (image, float("nan")))]
    path = write_records(tmp_path / "data.tfrecord", records)
    result = studio_json(
        "repair", path, "-o", tmp_path / "out", "--leave-out", "Bad-Image", "--leave-out", "non-finite"
    )
    assert sorted(each["code"] for each in result["lost"]) == ["bad-image", "non-finite"]

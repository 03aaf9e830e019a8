import shlex

import pytest

from support.cli import studio, studio_json
from support.data import image_file, photo
from tfrecord_studio.core.convert.recipe import command_line, read_recipe


@pytest.fixture
def source(tmp_path):
    for number in range(10):
        path = tmp_path / "我的 图片" / "ab"[number % 2] / f"{number}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(image_file(photo(seed=number)))
    (path.parent / "bad.jpg").write_text("<html>")
    return path.parent.parent


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_saved_recipe_and_the_command_line_repeat_a_build(source, tmp_path):
    first = tmp_path / "first"
    options = ["--split", "train=0.8,test=0.2", "--size", "8x6", "--rename", "image/encoded=x", "--one-file", "faces"]
    report = studio_json("build", "images", source, "-o", first, *options, "--no-shuffle", "--workers", 1)
    assert (report["written"], report["rejected"]) == (10, 1)
    assert report["files"] == [str(first / "faces_train.tfrecord"), str(first / "faces_test.tfrecord")]
    assert (first / "rejected.csv").read_text("utf-8").splitlines()[0] == "source,item,reason"
    assert (first / "labels.txt").read_text() == "0:a\n1:b\n"
    studio_json("build", "--recipe", first / "recipe.toml", "-o", tmp_path / "second")
    studio_json(*shlex.split(command_line(read_recipe(first / "recipe.toml")[0], tmp_path / "third"))[1:])
    assert contents(first) == contents(tmp_path / "second") == contents(tmp_path / "third")
    refused = studio("build", "images", source, "-o", first)
    assert refused.status == 2 and "--overwrite" in refused.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_recipe_reads_the_same_however_it_was_saved(source, tmp_path, encoding):
    text = 'kind = "images"\r\nsource = "我的 图片"\r\noutput = "out"\r\n[options]\r\nsize = "8X6"\r\n'
    (tmp_path / "r.toml").write_bytes(text.encode(encoding))
    recipe, output = read_recipe(tmp_path / "r.toml")
    assert (recipe.source, recipe.options["size"], output) == (source, (8, 6), tmp_path / "out")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--split", "train=0.5,test=0.1"], "add up to 0.6"),
        (["--split", "../up=1"], "split's name"),
        (["--size", "0x5"], "224x224"),
        (["--quality", "101"], "from 1 to 100"),
        (["--layout", "webface", "--gray"], "always RGB JPEG"),
        (["--bgr"], "only raw"),
        (["--rename", "nope=x"], "no key 'nope'"),
        (["--rename", "image/width=image/height"], "two keys"),
        (["--one-file", "../x"], "plain file name"),
        (["--workers", "0"], "1 or more"),
    ],
)
def test_an_unusable_call_names_its_cause_and_writes_nothing(source, tmp_path, options, message):
    outcome = studio("build", "images", source, "-o", tmp_path / "out", *options)
    assert outcome.status == 2 and message in outcome.err
    assert not (tmp_path / "out").exists()


def test_the_source_is_never_written_to(source):
    assert "inside the source" in studio("build", "images", source, "-o", source / "out").err

"""The files in stored/ were written by release 0.1.0, and must open whole in every later one.

Never write them again or edit them. The only change made to them is that absolute paths now start with `<inputs>`
or `<stored>`. See expectations.py for how to record a case.
"""

import hashlib
import os
import shutil
from pathlib import Path

import pytest
from promises.cases import BUILDS
from promises.expectations import expect

STORED = Path(__file__).with_name("stored")
USES = {
    "info": "info {}",
    "show": "show {}",
    "check": "check {}",
    "images": "export {} -o OUT --to images",
    "coco": "export {} -o OUT --to coco",
    "tfrecord": "export {} -o OUT",
}
DATASETS = {
    "built-raw": "info show check images tfrecord",
    "built-values": "show tfrecord",
    "built-keypoints": "show coco",
    "exported": "info show images tfrecord",
    "unfinished": "info check",
}


def restore(guard, name):
    """A copy in TMP. Class names are left to the manifest alone."""
    copy = guard.scratch / name
    shutil.copytree(STORED / name, copy, ignore=shutil.ignore_patterns("labels.txt", "*.pbtxt"))
    for path in copy.glob("*.toml"):
        path.write_text(path.read_text("utf-8").replace("<inputs>", guard.inputs.as_posix()), "utf-8")
    return copy


@pytest.mark.parametrize("name, use", [(name, use) for name, uses in DATASETS.items() for use in uses.split()])
def test_manifest(guard, name, use):
    restore(guard, name)
    expect(f"stored/{name}-{use}", guard.run(USES[use].format(f"TMP/{name}")))


def test_manifest_tells_of_lost_records(guard):
    shard = next(restore(guard, "built-raw").glob("train*.tfrecord"))
    shard.write_bytes(shard.read_bytes()[: 16 + len(guard.payloads(shard)[1][0])])
    expect("stored/built-raw-shortened", guard.run("check TMP/built-raw"))


@pytest.mark.parametrize("name", ["built-raw", "unfinished"])
def test_an_old_build_is_kept_until_it_is_replaced(guard, no_worker_processes, name):
    """It cannot be resumed, because its source's path and times were others."""
    before = guard.folder(restore(guard, name).rename(guard.out))
    for options in ("", "--resume"):
        assert guard.call(f"build --recipe OUT/recipe.toml {options}").status == 2
        assert guard.folder(guard.out) == before
    found = guard.run("build images images -o OUT --overwrite")
    expect("build-images/default", found, record=False)
    assert sum(name.endswith((".tfrecord", ".tfindex")) for name in found["files"]) == 2


@pytest.mark.parametrize("kind", BUILDS)
def test_recipe_builds_what_its_options_did(guard, no_worker_processes, kind):
    restore(guard, "recipes")
    expect(f"build-{kind}/many", guard.run(f"build --recipe TMP/recipes/{kind}.toml -o OUT"), record=False)


@pytest.mark.parametrize("name, options", [("as-it-is", ""), ("overridden", "--size 8x8 --seed 1")])
def test_recipe_with_relative_paths(guard, no_worker_processes, name, options):
    """This one is the manual's example, which a person writes."""
    folder = restore(guard, "recipes")
    shutil.copytree(guard.inputs / "images", folder / "photos")
    found = guard.run(f"build --recipe TMP/recipes/manual.toml {options}")
    expect(f"stored/recipe-{name}", found | {"files": guard.folder(folder / "photos-tfrecords")})


@pytest.mark.parametrize("use", ["show", "images", "coco", "tfrecord"])
def test_overrides(guard, use):
    restore(guard, "overrides")
    command = USES[use].format("data/unknown")
    expect(f"stored/overrides-{use}", guard.run(f"{command} --overrides TMP/overrides/saved.json"))


def test_remembered_overrides(guard, own_home):
    """The settings folder has a file for each folder of records, named after its path."""
    name = hashlib.sha256(os.fsencode(guard.inputs / "data" / "unknown")).hexdigest()[:32]
    store = own_home / "settings" / "overrides" / f"{name}.json"
    store.parent.mkdir(parents=True)
    text = (STORED / "overrides" / "remembered.json").read_text("utf-8")
    store.write_text(text.replace("<stored>", STORED.as_posix()), "utf-8")
    expect("stored/overrides-show", guard.run("show data/unknown"), record=False)

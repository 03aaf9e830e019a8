"""`build` prints the same JSON and writes the same files and records. See expectations.py for how to record a case."""

import pytest
from promises.cases import BUILDS
from promises.expectations import expect


@pytest.mark.parametrize("kind, name", [(kind, name) for kind in BUILDS for name in BUILDS[kind]])
def test_build(guard, no_worker_processes, kind, name):
    expect(f"build-{kind}/{name}", guard.run(f"build {kind} {BUILDS[kind][name]} -o OUT"))


def test_worker_processes_write_the_same(guard):
    expect("build-coco/default", guard.run("build coco coco -o OUT --workers 2"), record=False)


def test_output_is_replaced_only_when_asked(guard, no_worker_processes):
    assert guard.call("build images images-split -o OUT").status == 0
    before = guard.folder(guard.out)
    assert guard.call("build images images -o OUT").status == 2
    assert guard.folder(guard.out) == before
    expect("build-images/default", guard.run("build images images --output OUT --overwrite"), record=False)
    assert not list(guard.out.glob("val*"))


def test_resuming_writes_a_missing_shard(guard, no_worker_processes):
    assert guard.call(f"build images {BUILDS['images']['in-order']} -o OUT").status == 0
    sorted(guard.out.glob("*.tfrecord"))[1].unlink()
    expect("build-images/in-order", guard.run("build --recipe OUT/recipe.toml --resume"), record=False)

"""An append that is stopped leaves the old dataset whole, and the same command finishes it."""

import itertools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.appending import SPLIT, append, build, contents, file_faults, names, photos
from support.cli import studio
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.run.jobs import Job

pytestmark = pytest.mark.usefixtures("no_worker_processes")
MAIN = Path(__file__).parents[4] / "main.py"
KILLED = """
import os, runpy, signal, sys
replace = os.replace
def dying(old, new):
    replace(old, new)
    if str(new).endswith(os.environ["LAST"]):
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
os.replace = dying
sys.argv = sys.argv[1:]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


class Stopped(BaseException):
    pass


def grown(tmp_path, *options):
    """The old dataset, and what it holds after an append that is not stopped."""
    source, old = tmp_path / "photos", tmp_path / "old"
    photos(source, "cat", range(5))
    build("images", source, old, *SPLIT, *options)
    photos(source, "ant", range(5, 10))
    append(whole := shutil.copytree(old, tmp_path / "whole"))
    return old, contents(whole)


def stop_at(step, patch, out):
    """Every change to a folder fails from this one on, as after a kill. False if there are fewer."""
    steps = itertools.count()

    def failing(call):
        def checked(path, *more, **named):
            if "home" not in str(path) and next(steps) >= step:
                raise Stopped
            return call(path, *more, **named)

        return checked

    with patch.context() as patched:
        for name in ("replace", "rmdir"):
            patched.setattr(os, name, failing(getattr(os, name)))
        try:
            append(out)
        except Stopped:
            return True
    return False


@pytest.mark.parametrize("options", [("--indexes", "folder"), ("--one-file", "pets")])
def test_stopping_at_each_step(tf, tmp_path, monkeypatch, options):
    old, whole = grown(tmp_path, *options)
    for step in itertools.count():
        if not stop_at(step, monkeypatch, out := shutil.copytree(old, tmp_path / str(step))):
            break
        read = names(tf, out)
        assert len(set(read)) == len(read) and set(names(tf, old)) <= set(read)
        (dataset := Dataset.open([out])).index(Job())
        assert dataset.sound_count == len(read)
        # One file is replaced just before the manifest that counts its records.
        assert "--one-file" in options or not dataset.warnings()
        append(out)
        assert contents(out) == whole
    assert step > 15


def test_a_source_that_grows_after_the_stop_gives_no_record_twice(tf, tmp_path, monkeypatch):
    old, _ = grown(tmp_path)
    outs = []
    while stop_at(3 * len(outs), monkeypatch, out := shutil.copytree(old, tmp_path / str(len(outs)))):
        outs.append(out)
    photos(tmp_path / "photos", "bee", [10])
    for out in outs:
        assert append(out)["total"] == len(set(names(tf, out))) == len(names(tf, out)) == 11


def test_resume_and_overwrite_meet_a_stopped_append(tf, tmp_path, monkeypatch):
    old, _ = grown(tmp_path)
    stop_at(8, monkeypatch, old)
    assert "Use --append to finish it" in studio("build", "--recipe", old / "recipe.toml", "--resume").err
    build("images", tmp_path / "photos", old, "--overwrite")
    assert len(names(tf, old)) == 10 and not [path for path in old.iterdir() if path.is_dir()]


@pytest.mark.parametrize("last", [".adding/train-added1-00000-of-00001.tfrecord", "old/labels.txt"])
def test_a_real_kill(tf, tmp_path, last):
    old, whole = grown(tmp_path)
    before = names(tf, old)
    command = [sys.executable, "-c", KILLED, MAIN, "build", "-o", old, "--append", "--workers", "1"]
    assert subprocess.run(command, env=os.environ | {"LAST": str(Path(last))}, timeout=60).returncode not in (0, 1, 2)
    assert names(tf, old) == before and not file_faults(old)
    assert append(old)["total"] == 10 and contents(old) == whole

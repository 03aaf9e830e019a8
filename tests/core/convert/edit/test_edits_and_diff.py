"""For random edits, diff reports those edits and no others. What each edit changes is worked out here by hand."""

import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.cli import studio_json
from support.data import image_file, photo, write_records
from support.edits import Opened, read_with, write_poses
from support.made_poses import mpii, people
from support.planted import plant
from tfrecord_studio.core.sample import Origin, Visibility
from tfrecord_studio.core.schema.edits import kinds
from tfrecord_studio.core.schema.edits.editor import Change

COUNT = 12
OBJECT = "image/object/"
XMIN, YMIN, XMAX, YMAX = (f"{OBJECT}bbox/{each}" for each in ("xmin", "ymin", "xmax", "ymax"))
X, Y, FLAGS = (f"{OBJECT}keypoint/{each}" for each in ("x", "y", "visibility"))
LABEL, TEXT = f"{OBJECT}class/label", f"{OBJECT}class/text"
NAMES = "cat", "dog", "owl"


def record(number):
    """Two objects, of classes that differ. Neighbours share their picture."""
    random, classes = np.random.default_rng(number), [number % 3, (number + 1) % 3]
    return {
        "image/encoded": image_file(photo(64, 32, seed=number // 2)),
        "image/source_id": str(number),
        "weight": 0.5,
        XMIN: [0.125, 0.25],
        YMIN: [0.125, 0.25],
        XMAX: [0.5, 0.75],
        YMAX: [0.5, 0.75],
        X: random.uniform(0.1, 0.9, 34),
        Y: random.uniform(0.1, 0.9, 34),
        FLAGS: [2] * 34,
        LABEL: [each + 1 for each in classes],
        TEXT: [NAMES[each] for each in classes],
    }


def own_edit(kind, row, opened, number):
    """The edit, and the keys that it changes."""
    pose, box = Origin(X, None, row), Origin(XMIN, None, row)
    if kind == "delete":
        edit = opened.maker.delete_object(box, opened.content(number).example)
        return edit, {XMIN, YMIN, XMAX, YMAX, X, Y, FLAGS, LABEL, TEXT}
    if kind == "class":
        return opened.maker.set_class("fox", LABEL, box), {LABEL, TEXT}
    return {
        "move": (kinds.MoveJoint(pose, 3, 1, 1), {X, Y}),
        "hide": (kinds.SetVisibility(pose, 5, Visibility.HIDDEN), {FLAGS}),
        "pair": (kinds.ReorderJoints(pose, (0, 2, 1, *range(3, 17))), {X, Y}),
        "axes": (kinds.ExchangeAxes(pose), {X, Y}),
        "box": (kinds.MoveBox(box, ((8, 4, 60, 16), (16, 8, 60, 24))[row]), {XMAX}),
        "drop": (kinds.DropRecord(), None),
    }[kind]


KINDS = st.sampled_from(["move", "hide", "pair", "axes", "box", "delete", "class", "drop"])


@settings(max_examples=25)
@given(
    st.dictionaries(st.integers(0, COUNT - 1), st.tuples(KINDS, st.integers(0, 1)), max_size=6),
    st.sampled_from(["", "rename", "drop feature", "merge"]),
)
def test_diff_reports_random_edits_and_no_others(own, rule):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for shard in (0, 1):
            write_records(folder / "a" / f"part-{shard}.tfrecord", map(record, range(shard * 6, shard * 6 + 6)))
        opened, keys, changes = Opened(folder / "a"), {number: set() for number in range(COUNT)}, []
        for number, (kind, row) in own.items():
            edit, keys[number] = own_edit(kind, row, opened, number)
            changes.append(Change.of_one(edit, number))
        kept = [number for number in range(COUNT) if keys[number] is not None]
        if rule == "merge":
            changes.append(Change(opened.maker.rename_class("dog", "cat")))
            for number in kept:
                kind, row = own.get(number, ("", None))
                rows = {0, 1} - ({row} if kind in ("delete", "class") else set())
                keys[number] |= {LABEL, TEXT} if any((number + each) % 3 == 1 for each in rows) else set()
        elif rule:
            renames = rule == "rename"
            changes.append(Change(kinds.RenameFeature("weight", "w") if renames else kinds.DropFeature("weight")))
            keys = {number: keys[number] | ({"weight", "w"} if renames else {"weight"}) for number in kept}
        saved = opened.save(folder / "b", *changes)
        changed = [{"a": a, "b": b, "keys": sorted(keys[a])} for b, a in enumerate(kept) if keys[a]]
        found = studio_json("diff", folder / "a", folder / "b", status=int(bool(changed) or len(kept) < COUNT))
    assert (found["changed"], found["added"]) == (changed, [])
    assert (found["same"], found["removed"]) == (len(kept) - len(changed), sorted(set(range(COUNT)) - set(kept)))
    assert (saved.changed, saved.dropped) == (len(changed), COUNT - len(kept))


@pytest.mark.parametrize("source", ["made", "real"])
def test_sure_fixes_restore_exchanged_sides_and_leave_right_poses(tf, tmp_path, request, source):
    skeleton, points = people(1500)
    if source == "real":
        skeleton, points = mpii(request.getfixturevalue("corpus") / "cases" / "poses" / "mpii-1479.npz")
    wrong, faults = plant(skeleton, points)
    right = read_with(tf, write_poses(tmp_path / "right.tfrecord", skeleton, points))
    studio_json(
        "edit", write_poses(tmp_path / "a.tfrecord", skeleton, wrong), "-o", tmp_path / "out", "--fix", "odd-pose"
    )
    same = np.array([a == b for a, b in zip(right, read_with(tf, tmp_path / "out"), strict=True)])
    assert same[faults == "sides"].mean() >= 0.7
    assert same[faults == ""].mean() > 0.99

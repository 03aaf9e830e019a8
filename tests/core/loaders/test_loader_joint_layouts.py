"""A resize and a flip move joints in every layout, and leave their padding and their depths alone."""

import numpy as np

from support.cli import studio
from support.data import write_records
from support.loaders import always_flipping, verify
from support.stored_joints import DEPTHS, LAYOUTS, PEOPLE, PICTURE, records_of
from support.unknown_files import tensor_bytes


def test_every_layout(child, tmp_path):
    """They lie side by side in one file, since each run of a loader takes a while."""
    records = [{"p": PICTURE} for _ in PEOPLE]
    for letter, layout in zip("abcdefghi", LAYOUTS, strict=True):
        for record, own in zip(records, records_of(layout), strict=True):
            record |= {f"{letter * 3}/{key}": value for key, value in own.items() if key != "p"}
    plan = verify(child, write_records(tmp_path / "a.tfrecord", records))
    assert sum(each.role == "joints" for each in plan.fields.values()) == len(LAYOUTS)


def test_depths_change_sides_and_people_stored_a_column_at_a_time_stay_whole(child, tmp_path):
    crowd = np.nan_to_num(PEOPLE[:2], nan=-1).reshape(-1, 2)
    path = write_records(tmp_path / "a.tfrecord", [records_of("depth apart")[0] | {"joints": crowd.T.ravel()}])
    source = always_flipping(studio("loader", path, "--for", child.framework, "--flip").out)
    (given,) = child.run(source, 1, batch_size=1, size=(120, 160), flip=True)
    assert given["kp/z"][0][:3].tolist() == DEPTHS[[0, 2, 1]].tolist()
    x, y = np.reshape(given["joints"][0], (2, 2, 17))
    assert (x[1, 5], y[1, 5]) == (160 - PEOPLE[1, 6, 0] / 2, PEOPLE[1, 6, 1] / 2)
    assert (x[1, 4], y[1, 4]) == (-1, -1)


def test_people_in_blocks_are_flipped_and_those_stored_joint_by_joint_are_not(child, tmp_path):
    crowds = [np.nan_to_num(each, nan=-1).astype("f4") for each in (PEOPLE[:2], PEOPLE)]
    blocks = [{"p": PICTURE, "joints": each.swapaxes(1, 2).ravel()} for each in crowds]
    path = write_records(tmp_path / "a.tfrecord", blocks)
    source = always_flipping(studio("loader", path, "--for", child.framework, "--flip").out)
    (given,) = child.run(source, 1, batch_size=1, size=(120, 160), flip=True)
    x, y = np.reshape(given["joints"][0], (2, 2, 17))[1]
    assert (x[5], y[5]) == (160 - PEOPLE[1, 6, 0] / 2, PEOPLE[1, 6, 1] / 2)
    mixed = [{"p": PICTURE, "joints": tensor_bytes(each.swapaxes(0, 1))} for each in crowds]
    outcome = studio("loader", write_records(tmp_path / "b.tfrecord", mixed), "--for", child.framework, "--flip")
    assert "does not hold each person's joints together" in outcome.out + outcome.err

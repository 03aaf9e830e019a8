"""A resize and a flip move joints in every layout, and leave their padding and their depths alone."""

import numpy as np

from support.cli import studio
from support.data import write_records
from support.loaders import always_flipping, verify
from support.stored_joints import DEPTHS, LAYOUTS, PEOPLE, PICTURE, records_of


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

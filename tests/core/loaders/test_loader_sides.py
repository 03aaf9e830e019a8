"""A flip exchanges sides under any spelling of them."""

from support.catalog import picture
from support.cli import studio
from support.data import write_records
from support.loaders import always_flipping

NAMES = ["head", "forelegR1", "forelegR2", "forelegL1", "forelegL2", "leftear", "rightear"]


def test_a_flip_exchanges_a_flys_legs(child, tmp_path):
    joints = {"image/x": [1.0, 2, 3, 4, 5, 6, 7], "image/y": [10.0, 11, 12, 13, 14, 15, 16], "image/joint_names": NAMES}
    path = write_records(tmp_path / "a.tfrecord", [picture(0) | joints | {"image/visibility": [1] * 7}])
    (given,) = child.run(always_flipping(studio("loader", path, "--for", child.framework, "--flip").out))
    assert given["image/y"].tolist() == [10, 13, 14, 11, 12, 16, 15]
    assert given["image/x"].tolist() == [39, 36, 35, 38, 37, 33, 34]

"""Pictures that records name by a path, or store one byte to a value, through both frameworks."""

import numpy as np
import pytest

from support.annotations import put
from support.cli import studio
from support.data import photo, write_records
from support.loaders import verify
from support.scenes import byte_list, put_mask, put_picture, scene, scene_record
from tfrecord_studio.core.loaders.generate import write_module

BOX = {f"image/object/bbox/{name}": [at] for name, at in {"xmin": 0.25, "ymin": 0.5, "xmax": 0.5, "ymax": 1.0}.items()}


@pytest.mark.parametrize(("channels", "last"), [(3, False), (1, True)])
def test_byte_lists(child, tmp_path, channels, last):
    scenes = [scene(seed, 24, 32, channels, 5) for seed in range(3)]
    noise = byte_list(np.random.default_rng(0).integers(0, 256, 70))
    records = [scene_record(*each, last) | {"code": noise} for each in scenes]
    record = child.run(write_module(verify(child, write_records(tmp_path / "a.tfrecord", records))))[1]
    np.testing.assert_array_equal(child.channels_last(record["image"]), scenes[1][0])
    np.testing.assert_array_equal(record["mask"].reshape(5, 24, 32), scenes[1][1])


def test_paths(child, tmp_path):
    paths = ["C:\\far\\images\\0.png", "gs://far/IMAGES/1.PNG"]
    for number in range(2):
        put_picture(tmp_path / f"data/set/images/{number}.png", seed=number)
        put_mask(tmp_path / f"data/set/masks/{number}.png")
    records = [{"image/filename": path, "mask_path": f"masks/{n}.png"} | BOX for n, path in enumerate(paths)]
    file = write_records(tmp_path / "data/a.tfrecord", records)
    source = write_module(verify(child, file))
    record = child.run(source)[1]
    assert record["image/filename"].item() == paths[1].encode()
    np.testing.assert_array_equal(child.channels_last(record["image/filename/image"]), photo(32, 24, 1))
    assert record["mask_path/mask"].max() == 2
    write_records(file, [records[0] | {"image/filename": str(put_picture(tmp_path / "secret.png"))}])
    with pytest.raises(RuntimeError, match=r"secret\.png' was not found"):
        child.run(source)


def test_a_missing_picture_leaves_the_paths_alone(torch_child, tmp_path):
    put_picture(tmp_path / "0.png")
    plan = verify(torch_child, write_records(tmp_path / "a.tfrecord", [{"file": "0.png"}, {"file": "1.png"}]))
    assert not plan.pictures
    assert "1.png was not found" in plan.notes[0]


def test_named_pictures_of_several_sizes_do_not_stand_in_the_way_of_batches(tmp_path):
    put(tmp_path / "0.png", size=(20, 10)), put(tmp_path / "1.png", size=(10, 10))
    file = write_records(tmp_path / "a.tfrecord", [{"file": "0.png"}, {"file": "1.png"}])
    batched = studio("loader", file, "--for", "tensorflow", "--batch", "2")
    assert batched.status == 0 and "needs --size" in batched.out and "file/image" not in batched.out

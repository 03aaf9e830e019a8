import errno
import json
import pickle
import tempfile
import tracemalloc
from array import array

import numpy as np
import pytest

from support.annotations import coco, put
from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.formats.annotation.large_json import read_large_json
from tfrecord_studio.core.formats.annotation.objects import Thing
from tfrecord_studio.core.formats.annotation.packed import PackedList, PackedThings, skimmed
from tfrecord_studio.core.formats.coco.file import read_coco
from tfrecord_studio.core.media.outlines import Runs
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.storage import blob_file
from tfrecord_studio.core.storage.blob_file import BlobFile
from tfrecord_studio.core.storage.text import reading_text_as

DOCUMENT = {
    "count": 12345.5e-3,
    "long": [{"name": '小猫咪和小狗 "],', "box": [1, 2.5]}, -1e-7, None, [], 10**30],
    "other": {"long": [1]},
    "empty": [],
    "last": 1234567,
}


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(blob_file, "_IN_MEMORY", 20)
    return tmp_path / "large.json"


@pytest.mark.parametrize("piece", [4, 7, 1000])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gb18030"])
@pytest.mark.parametrize("form", [{"separators": (",", ":")}, {"indent": 9, "separators": (" , ", " : ")}])
def test_a_file_in_pieces_gives_what_json_does(path, monkeypatch, piece, encoding, form):
    monkeypatch.setattr("tfrecord_studio.core.storage.text._PIECE", piece)
    path.write_text(f" {json.dumps(DOCUMENT, ensure_ascii=False, **form)}\n", encoding, newline="\r\n")
    with reading_text_as(None) as notes:
        read = read_large_json(path, dict, ("long", "empty", "last"))
    assert isinstance(read["long"], PackedList)
    assert read | {"long": list(read["long"]), "empty": list(read["empty"])} == DOCUMENT
    assert len(notes) == (encoding == "gb18030")


@pytest.mark.parametrize(
    "text",
    ["", '{"long": [1, 2', '{"long": [1,\n]}', '{"long": [1 2]}', '{"long": [1}}', "{1: 2}", '{"a": 1,}', "{} {}"],
)
def test_a_fault_is_told_as_json_tells_it(path, text):
    path.write_text(text)
    with pytest.raises(json.JSONDecodeError) as expected:
        json.loads(text)
    with pytest.raises(StudioError) as raised:
        read_large_json(path, dict, ("long",))
    assert raised.value.cause == f"is not valid JSON: {expected.value}"


@pytest.mark.parametrize("odd", [0.07, 655.35, 655.36, -3.5, -0.0, 1.005, 1e300, np.inf, np.nan])
def test_packed_numbers_keep_every_bit(path, odd):
    numbers = array("d", [12.34, odd, 5])
    things = [
        Thing("猫", (1.0, 2.0, 3.0, 4.5), "line 1", True, area=2.5, joints=numbers, outline=(numbers, numbers[:1])),
        Thing("dog", (0.0, 0.0, 1.0, 1.0), outline=Runs(2, 3, numbers), joints_3d=numbers),
        Thing("dog", (0.0, 0.0, 1.0, 1.0), outline=Runs(2, 3, "0PP3")),
        Thing("dog", (0.0, 0.0, 1.0, 1.0)),
    ]
    packed = PackedThings(things, blobs := BlobFile())
    for each in (packed, PackedThings(skimmed(packed), blobs), pickle.loads(pickle.dumps(packed))):
        assert len(each) == 4 and repr(list(each)) == repr(things)


def test_outlines_are_not_held_in_memory(path, monkeypatch):
    monkeypatch.setattr("tfrecord_studio.core.storage.text._PIECE", 1 << 14)
    polygon = np.random.default_rng(0).uniform(0, 50, 200).tolist()
    thing = {"category_id": 1, "bbox": [1, 2, 3, 4], "segmentation": [polygon]}
    put(path, coco({f"{number}.jpg": [thing] * 10 for number in range(100)}, [{"id": 1, "name": "cat"}]))
    read_coco(path, BlobFile(), Job(), whole_bodies=True)  # Its imports do not count.
    tracemalloc.start()
    try:
        file = read_coco(path, BlobFile(), Job(), whole_bodies=True)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < path.stat().st_size / 4
    assert [thing.outline[0].tolist() for thing in file.images[-1].things] == [polygon] * 10


def test_a_full_disk_is_named(path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile.SpooledTemporaryFile, "rollover", full)
    path.write_text(json.dumps(DOCUMENT))
    with pytest.raises(StudioError, match=r"No space left on device.*TMPDIR"):
        read_large_json(path, dict, ("long",))

import pytest

from support.cli import studio, studio_json
from support.data import example, write_records
from tfrecord_studio.core.catalog import catalog as table
from tfrecord_studio.core.storage.home import cache_folder


@pytest.mark.parametrize("cells", [0, 1 << 20], ids=["from the files", "from memory"])
def test_a_damaged_scan_is_named_and_made_anew(tmp_path, monkeypatch, cells):
    monkeypatch.setattr(table, "_SMALL_CELLS", cells)
    write_records(path := tmp_path / "a.tfrecord", [example({"label": n % 7}) for n in range(300)])
    before = studio_json("stats", path)
    (part,) = cache_folder().glob("*.rows.parquet")
    data = part.read_bytes()
    part.write_bytes(data[:4] + bytes(2000) + data[2004:])
    outcome = studio("stats", path)
    assert outcome.status == 2 and "a.tfrecord: its scan in the cache was deleted or damaged" in outcome.err
    assert studio_json("stats", path) == before

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.conversions import MAGIC, rec_bytes
from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.formats.recordio import framing as recordio
from tfrecord_studio.core.run.jobs import Job

WORDS = st.sampled_from([MAGIC, bytes(4), b"\4\0\0\x20", b"\0\0\0\x40", b"\0\0\0\x60", b"\x08\0\0\0"])
PAYLOADS = st.lists(WORDS | st.binary(max_size=9), max_size=14).map(b"".join)


def read(path, data):
    path.write_bytes(data)
    found = recordio.scan(path, Job())
    stretches = zip(found.starts, found.ends, strict=True)
    return [recordio.unframe(data[start:end]) for start, end in stretches], found.damage


def test_the_bytes_of_a_record():
    assert recordio.frame(b"abc") == bytes.fromhex("0A23D7CE 03000000 61626300")


@given(payloads=st.lists(PAYLOADS, max_size=6))
def test_records_come_back_whatever_they_hold(tmp_path, payloads):
    assert list(map(recordio.frame, payloads)) == list(map(rec_bytes, payloads))
    assert read(tmp_path / "a.rec", b"".join(map(rec_bytes, payloads))) == (payloads, [])


@given(data=st.lists(PAYLOADS | PAYLOADS.map(rec_bytes), max_size=8).map(b"".join))
def test_any_bytes_are_records_or_gaps_and_raise_only_our_errors(tmp_path, data):
    payloads, gaps = read(tmp_path / "a.rec", data)
    assert bool(payloads or gaps) == bool(data) and all(gap.offset < len(data) for gap in gaps)
    for attempt in (recordio.unframe, recordio.unpack):
        with suppress(StudioError):
            attempt(data)


@pytest.mark.parametrize(
    "damage",
    [
        lambda record: b"XXXX" + record[4:],
        lambda record: record[:4] + b"\x48\0\0\0" + record[8:],
        lambda record: record[:4] + b"\xff\xff\xff\x0f" + record[8:],
        lambda record: record[:20] + record[27:],
    ],
    ids=["magic", "longer", "past the end", "bytes lost"],
)
def test_damage_costs_one_record(tmp_path, damage):
    payloads = [bytes([number]) * 50 for number in range(5)]
    records = list(map(rec_bytes, payloads))
    records[2] = damage(records[2])
    found, gaps = read(tmp_path / "a.rec", b"".join(records))
    assert found == payloads[:2] + payloads[3:] and [(gap.record, gap.offset) for gap in gaps] == [(2, 120)]

import gzip
import pickle

import numpy as np
import pytest

from support.data import write_records
from tfrecord_studio.core.errors import DamagedRecordError
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.records.record_set import RecordSet
from tfrecord_studio.core.run.jobs import Job

PAYLOADS = [b"record %d" % number for number in range(10)]
FRAMED = 12 + 8 + 4


@pytest.fixture
def files(tmp_path):
    plain = write_records(tmp_path / "a.tfrecord", PAYLOADS[:6])
    packed = write_records(tmp_path / "b.tfrecord", PAYLOADS[6:])
    packed.write_bytes(gzip.compress(packed.read_bytes()))
    return plain, packed


def all_of(*paths):
    dataset = Dataset.open(paths)
    dataset.index(Job())
    return RecordSet.of(dataset, range(len(dataset)))


def test_any_records_in_any_order_without_the_dataset(files):
    order = [8, 2, 3, 6, 0]
    records = pickle.loads(pickle.dumps(all_of(*files).take(np.array(order))))
    assert [(each.number, each.payload) for each in records.records()] == [(n, PAYLOADS[n]) for n in order]
    assert [len(each) for each in records.cut(size=10**6, records=2)] == [2, 2, 1]


def test_an_id_stays_when_other_files_are_opened(files):
    alone, together = ([each.id for each in all_of(*paths).records()] for paths in (files[1:], files))
    assert alone == together[6:] == [(files[1], number, number * FRAMED) for number in range(4)]


def test_a_damaged_record_is_listed_or_is_an_error(files):
    data = bytearray(files[0].read_bytes())
    data[2 * FRAMED + 14] ^= 1
    files[0].write_bytes(data)
    records, damaged = all_of(files[0]), []
    assert list(records.payloads(damaged)) == PAYLOADS[:2] + PAYLOADS[3:6] and damaged == [2]
    with pytest.raises(DamagedRecordError, match="record 2"):
        list(records.payloads())

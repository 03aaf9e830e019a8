"""Some of a dataset's records, always the same ones, for when reading all of them would take too long."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ..errors import DamagedRecordError
from ..run.jobs import Job
from .dataset import Dataset
from .record_set import RecordSet
from .shard import Shard

_FIRST_FILES = 8
_FIRST_RECORDS = 24
_FIRST_BYTES = 32 << 20
# Of large remote files, where each byte is fetched before the first picture.
_FAR_FILES = 4
_FAR_BYTES = 2 << 20
_RUNS = 64


def first_payloads(shards: Sequence[Shard], job: Job) -> list[bytes]:
    """The first sound records of a few files. They are there at once, with no need of an index."""
    chosen = first_files(shards)
    records, size = (
        each // max(len(chosen), 1) for each in (_FIRST_RECORDS, _FAR_BYTES if are_far(shards) else _FIRST_BYTES)
    )
    return [payload for shard in chosen for payload in payloads_at_start(shard, job, records, size)]


def first_files(shards: Sequence[Shard]) -> list[Shard]:
    """Those that `first_payloads` reads."""
    filled = [shard for shard in shards if shard.file.size]
    return filled[:: -(-len(filled) // (_FAR_FILES if are_far(shards) else _FIRST_FILES)) or 1]


def are_far(shards: Sequence[Shard]) -> bool:
    return sum(shard.file.size for shard in shards if shard.file.is_remote) > 2 * _FAR_BYTES


def payloads_at_start(shard: Shard, job: Job, records: int, size: int) -> list[bytes]:
    """The sound ones among a file's first records, until they have about `size` bytes."""
    payloads = []
    for number in range(records):
        shard.scan(job, number + 1, patient=False)
        if number >= len(shard) or size <= 0:
            break
        with suppress(DamagedRecordError):
            payloads.append(shard.read(number))
            size -= len(payloads[-1])
    return payloads


def sample_of(dataset: Dataset, records: int, size: int) -> RecordSet:
    """All of a small indexed dataset. Of a large one, about so many records or bytes, in runs from all over it."""
    share = min(1.0, records / max(len(dataset), 1), size / max(dataset.content_size, 1))
    runs, numbers = -(-_RUNS // len(dataset.shards)), [np.empty(0, np.int64)]
    for _, span in dataset.spans():
        stride = -(-len(span) // runs) or 1
        length = max(round(stride * share), 1)
        numbers += [np.arange(start, min(start + length, span.stop)) for start in span[::stride]]
    return RecordSet.of(dataset, np.concatenate(numbers))

"""A dataset's kind and features, from a bounded share of its records."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from ..run.jobs import Job
from .dataset import Dataset
from .example import Kind, RecordKind, parse
from .shard import Shard

_MAX_RECORDS = 20_000
_MAX_BYTES = 128 << 20


@dataclass(frozen=True)
class Survey:
    kind: RecordKind
    features: dict[str, Kind]
    lists: frozenset[str]
    """The keys that are feature lists of a SequenceExample."""
    records_read: int


def survey(dataset: Dataset, job: Job) -> Survey:
    """A small dataset is read whole. Of a large one, the start of each file is."""
    job.begin("Reading features", len(dataset.shards), "files")
    kinds: Counter[RecordKind] = Counter()
    features: dict[str, Counter[Kind]] = {}
    lists: set[str] = set()
    content_bytes = sum(shard.index.bounds[-1] for shard in dataset.shards)
    share = min(1.0, _MAX_RECORDS / max(len(dataset), 1), _MAX_BYTES / max(content_bytes, 1))
    for shard in dataset.shards:
        for payload in _first_payloads(shard, share):
            job.check()
            example = parse(payload)
            kinds[example.kind] += 1
            lists.update(example.lists)
            for key, kind in example.kinds().items():
                features.setdefault(key, Counter())[kind] += kind is not Kind.NONE
        job.advance()
    usual = {key: counts.most_common(1)[0][0] for key, counts in sorted(features.items())}
    return Survey(RecordKind.of_most(kinds), usual, frozenset(lists), kinds.total())


def _first_payloads(shard: Shard, share: float) -> Iterator[bytes]:
    count = min(len(shard), max(1, round(len(shard) * share)))
    return (payload for payload in shard.payloads(0, count) if isinstance(payload, bytes))

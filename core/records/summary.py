"""A dataset's kind and features, from a bounded share of its records."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from ..run.jobs import Job
from .dataset import Dataset
from .example import Kind, RecordKind, parse
from .sampling import sample_of

_MAX_RECORDS = 20_000
_MAX_BYTES = 128 << 20


@dataclass(frozen=True)
class Summary:
    kind: RecordKind
    features: dict[str, Kind]
    lists: frozenset[str]
    """The keys that are feature lists of a SequenceExample."""
    records_read: int


def summarise(dataset: Dataset, job: Job) -> Summary:
    sample, damaged = sample_of(dataset, _MAX_RECORDS, _MAX_BYTES), list[int]()
    job.begin("Reading features", len(sample), "records")
    kinds: Counter[RecordKind] = Counter()
    features: dict[str, Counter[Kind]] = {}
    lists: set[str] = set()
    for example in map(parse, sample.payloads(damaged)):
        kinds[example.kind] += 1
        lists.update(example.lists)
        for key, kind in example.kinds().items():
            features.setdefault(key, Counter())[kind] += kind is not Kind.NONE
        job.advance()
    dataset.note_damage(damaged)
    usual = {key: counts.most_common(1)[0][0] for key, counts in sorted(features.items())}
    return Summary(RecordKind.of_most(kinds), usual, frozenset(lists), kinds.total())

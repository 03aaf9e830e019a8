"""Which files hold the same kind of record, going by the first records of each."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ..media.images import image_format
from ..media.text import as_text
from ..records.dataset import Dataset
from ..records.example import Feature, Kind, RecordKind, parse
from ..records.sampling import are_far, first_files, payloads_at_start
from ..records.shard import Shard
from ..records.split_names import SPLIT_WORDS
from ..run.jobs import Job

_RECORDS = 3
_BYTES = 4 << 20
_REMOTE_BYTES = 1 << 17
_MOST_PATTERNS = 12
_FAR_PATTERNS = 4
# With more than these, it is the keys that vary, as in a sparse table.
_MOST_GROUPS = 64
_LONG = 16
_PIXELS = 256
_VARYING = re.compile(rf"[0-9a-f-]{{16,}}|\d+|{SPLIT_WORDS}|\.(gz|zlib|tfrec\w*|records?)\b|[\W_]")
_SIZE = re.compile(r"height|width|shape|size|rows|cols|len|dim|(?<![a-z])[hw](?![a-z])", re.IGNORECASE)
_PICTURE_PATH = re.compile(rb"\.(jpe?g|png|bmp|gif|tiff?|webp)$", re.IGNORECASE)


class _Form(Enum):
    """No two of these can be read in one way. Text and short lists may be anything, or a fault, and have no form."""

    IMAGE_FILE = auto()
    PATH = auto()
    BINARY = auto()
    NUMBER = auto()
    PIXELS = auto()


@dataclass(frozen=True)
class _Outline:
    """What a file's first records hold. It has no keys if they are not Examples."""

    keys: frozenset[str]
    always: frozenset[str]
    lists: frozenset[str]
    """The keys that hold more than one number or one text."""
    forms: frozenset[tuple[str, _Form]]
    sizes: frozenset[tuple[str, object]]
    """For each long value, the keys that may state its size, or else its length if that is the same in each record."""
    single: bool


class FileGroups(NamedTuple):
    numbers: Mapping[Path, int]
    """Each file's group, counted in the order of the files."""
    complete: bool
    """Otherwise some files were placed by their names alone."""
    outlines: Mapping[Shard, _Outline | None]

    def fullest(self, shards: Sequence[Shard]) -> tuple[list[Shard], frozenset[str]]:
        """Of one group, the files with the most lists that others lack, and the keys of those lists."""
        seen = {shard: outline for shard in shards if (outline := self.outlines.get(shard))}
        outlines = list(dict.fromkeys(seen.values()))
        shared = frozenset.intersection(*(each.keys for each in outlines)) if outlines else frozenset()
        extra = max((each.lists - shared for each in outlines), key=len, default=frozenset())
        return [shard for shard, outline in seen.items() if extra <= outline.keys], extra


_OUTLINES: WeakKeyDictionary[Shard, _Outline | None] = WeakKeyDictionary()


def group_files(dataset: Dataset, job: Job) -> FileGroups:
    """It opens the files that indexing has come to and a few more. The others go with those that are named alike."""
    names = {shard: _pattern(shard, dataset) for shard in dataset.shards}
    patterns: dict[str, list[Shard]] = {}
    for shard in dataset.shards:
        patterns.setdefault(names[shard], []).append(shard)
    built = {shard for shard in dataset.shards if _is_built(shard, dataset)}
    if len(dataset.shards) == 1 or (built and len(patterns) == 1):
        return FileGroups({shard.file.path: 0 for shard in dataset.shards}, True, {})
    wanted = [shard for shard, _ in dataset.spans() if shard not in built]
    chosen = list(patterns.values())[
        :: -(-len(patterns) // (_FAR_PATTERNS if are_far(dataset.shards) else _MOST_PATTERNS))
    ]
    chosen += [each for each in patterns.values() if each[0] in built]
    wanted += [shard for each in chosen for shard in islice((shard for shard in each if shard.file.size), 1)]
    outlines: dict[Shard, _Outline | None] = {}
    while True:
        outlines |= {shard: _outline_of(shard, job) for shard in wanted}
        groups = _groups(names, outlines)
        # A meaning is worked out from these, so none may be of another kind.
        sampled = (shard for each in groups for shard in first_files(each))
        if not (wanted := [shard for shard in sampled if shard not in outlines and shard not in built]):
            break
    numbers = {shard.file.path: number for number, each in enumerate(groups) for shard in each}
    return FileGroups(numbers, all(s in outlines or s in built or not s.file.size for s in names), outlines)


def _is_built(shard: Shard, dataset: Dataset) -> bool:
    """A build's files are of one kind, as a copy's need not be."""
    return shard.file.manifest is not None and bool(dataset.manifests[shard.file.manifest].layout)


def _pattern(shard: Shard, dataset: Dataset) -> str:
    """The same for the shards and splits of one dataset."""
    if _is_built(shard, dataset):
        return str(shard.file.manifest)
    return "".join(_VARYING.sub("", part.lower()) for part in shard.file.path.parts[-2:])


def _groups(names: Mapping[Shard, str], outlines: Mapping[Shard, _Outline | None]) -> list[list[Shard]]:
    seen = {shard: (outline, names[shard]) for shard in names if (outline := outlines.get(shard))}
    heads: list[tuple[_Outline, str]] = []
    places: dict[tuple[_Outline, str], int] = {}
    # The fullest lead, or a file with few keys would join two kinds.
    for (outline, name), _ in sorted(
        Counter(seen.values()).items(), key=lambda each: (-len(each[0][0].keys), -each[1])
    ):
        fitting = [n for n, (head, own) in enumerate(heads) if _are_one_kind(head, outline, own == name)]
        places[outline, name] = min(fitting, key=lambda n: heads[n][1] != name, default=len(heads))
        heads += [] if fitting else [(outline, name)]
        if len(heads) > _MOST_GROUPS:
            return [list(names)]
    votes = Counter((each[1], places[each]) for each in seen.values())
    usual = dict(vote for vote, _ in reversed(votes.most_common()))
    commonest = votes.most_common(1)[0][0][1] if votes else 0
    groups: dict[int, list[Shard]] = {}
    for shard, name in names.items():
        groups.setdefault(places[seen[shard]] if shard in seen else usual.get(name, commonest), []).append(shard)
    return list(groups.values())


def _are_one_kind(one: _Outline, other: _Outline, named_alike: bool) -> bool:
    """Keys may be optional, and a test split may have ids in place of labels."""
    if not (shared := one.keys & other.keys):
        return one.keys == other.keys
    # One record that differs from its fellow shards' is likelier to be faulty.
    if named_alike and one.keys == other.keys and (one.single or other.single):
        return True
    if _differ(one.forms, other.forms) or (not named_alike and _differ(one.sizes, other.sizes)):
        return False
    mine, theirs = one.always - other.keys, other.always - one.keys
    if named_alike or not (mine and theirs):
        return len(shared) >= min(len(mine), len(theirs))
    return len(shared) >= len(mine | theirs) and (mine | theirs).isdisjoint(one.lists | other.lists)


def _differ(one: frozenset[tuple[str, object]], other: frozenset[tuple[str, object]]) -> bool:
    return bool((dict(one).keys() & dict(other).keys()) - dict(one & other).keys())


def _outline_of(shard: Shard, job: Job) -> _Outline | None:
    """None for a file that starts with no sound record that holds anything."""
    if shard not in _OUTLINES:
        job.check()
        size = _REMOTE_BYTES if shard.file.is_remote else _BYTES
        _OUTLINES[shard] = _outline(payloads_at_start(shard, job, _RECORDS, size) if shard.file.size else [])
    return _OUTLINES[shard]


def _outline(payloads: Sequence[bytes]) -> _Outline | None:
    parsed = [parse(payload) for payload in payloads]
    examples = [each for each in parsed if each.features or each.lists]
    if not examples and not any(each.kind is RecordKind.OTHER for each in parsed):
        return None
    counts = Counter(key for each in examples for key in (*each.features, *each.lists))
    lists, forms, sizes = set[str](), set[tuple[str, _Form]](), set[tuple[str, object]]()
    size_keys = frozenset(filter(_SIZE.search, counts))
    for key in counts:
        values = [step for each in examples for step in each.steps(key)[:1] if len(step)]
        own = {form for each in values if (form := _form_of(each))}
        forms.update((key, form) for form in own)
        lengths = [len(each.blobs[0]) if own == {_Form.BINARY} and each.blobs else len(each.numbers) for each in values]
        if size_keys and own & {_Form.BINARY, _Form.PIXELS}:
            sizes.add((key, size_keys))
        elif not size_keys and len(lengths) == _RECORDS and min(lengths) == max(lengths) >= _LONG:
            sizes.add((key, lengths[0]))
        if own - {_Form.NUMBER, _Form.PATH} or any(len(each) > 1 for each in values):
            lists.add(key)
    always = frozenset(key for key, count in counts.items() if count == len(examples))
    return _Outline(frozenset(counts), always, frozenset(lists), frozenset(forms), frozenset(sizes), len(parsed) == 1)


def _form_of(feature: Feature) -> _Form | None:
    if feature.kind is not Kind.BYTES:
        return _Form.NUMBER if len(feature) == 1 else _Form.PIXELS if len(feature) >= _PIXELS else None
    blob = feature.blobs[0]
    if image_format(blob):
        return _Form.IMAGE_FILE
    if _PICTURE_PATH.search(blob[-8:]):
        return _Form.PATH
    return _Form.BINARY if len(blob) >= 4 * _LONG and as_text(blob) is None else None

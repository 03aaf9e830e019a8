"""How many records a dataset has, before all of it is indexed."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import StudioError
from ..storage.text import read_text
from .shard import Shard

_TFDS_SHARD = re.compile(r".*-(?P<split>[^-]+?)\.\w+-(?P<number>\d+)-of-(?P<total>\d+)")


class Count(NamedTuple):
    records: int
    estimated: bool


def count_of(shards: Sequence[Shard]) -> Count:
    counts = counts_of(shards)
    return Count(sum(each.records for each in counts), any(each.estimated for each in counts))


def counts_of(shards: Sequence[Shard]) -> list[Count]:
    """A file that states no count is taken to be as dense as what is known of them all."""
    known = {each: count for each in shards if (count := _count_if_known(each)) is not None}
    records = sum(known.get(each, len(each)) for each in shards)
    size = max(sum(each.file.size if each in known else each.bytes_indexed for each in shards), 1)
    return [
        Count(known.get(each, max(len(each), round(each.file.size * records / size))), each not in known)
        for each in shards
    ]


def _count_if_known(shard: Shard) -> int | None:
    if shard.index.complete or not shard.file.size:
        return shard.sound_count
    stated = shard.file.stated_records
    return stated if stated is not None and stated >= len(shard) else None


def tfds_lengths(folder: Path) -> dict[str, list[int]]:
    """By split, the `shardLengths` of TensorFlow Datasets. Empty where there is no such file, or it is another's."""
    if not (path := folder / "dataset_info.json").is_file():
        return {}
    try:
        return {each["name"]: list(map(int, each["shardLengths"])) for each in json.loads(read_text(path))["splits"]}
    except (StudioError, ValueError, KeyError, TypeError, RecursionError):
        return {}


def tfds_length(name: str, lengths: dict[str, list[int]]) -> int | None:
    if not (found := _TFDS_SHARD.fullmatch(name)):
        return None
    own, number = lengths.get(found["split"], []), int(found["number"])
    return own[number] if number < len(own) == int(found["total"]) and own[number] >= 0 else None

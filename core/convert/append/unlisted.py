"""Work out the items of a build that has no list of them, from its recipe and the file names in its records."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...errors import StudioError
from ...formats.masks.read import MASKS_SOURCE
from ...formats.recordio.read import RECORDIO
from ...formats.surreal import SURREAL
from ...formats.videos.read import VIDEOS
from ...output.companions import RECIPE_NAME
from ...output.item_list import ItemList
from ...output.ownership import digests_of
from ...output.plan import Item, Reject
from ...output.result import Result
from ...records.dataset import Dataset
from ...records.example import MISSING, parse
from ...records.manifest import Manifest
from ...records.record_set import RecordSet
from ...records.split_names import purpose_of
from ...run.jobs import Job
from ...schema.conventions.classification import FILENAME
from ...schema.conventions.detection import SOURCE_ID
from ..planner import Build
from ..recipe import read_recipe
from .additions import as_stored, extended, picked
from .alike import AFRESH
from .signatures import Signatures

_NO_LIST = "was built without a list of its items"


def options_of_unlisted(folder: Path, old: Manifest) -> ItemList:
    """A list without items, from the folder's recipe."""
    path = folder / RECIPE_NAME
    if not path.is_file():
        raise StudioError(f"has no {RECIPE_NAME}, and only what a build wrote can be added to", folder)
    if old.files is not None and not digests_of({RECIPE_NAME: path.read_bytes()}).items() <= old.files.items():
        raise StudioError(f"{_NO_LIST}, and its {RECIPE_NAME} has been changed since", folder, advice=AFRESH)
    recipe = read_recipe(path)[0]
    options = {name: value for name, value in recipe.options.items() if value is not None}
    return ItemList(recipe.kind, str(recipe.source), as_stored(options), {})


def list_from_records(build: Build, now: Signatures, folder: Path, old: Manifest, job: Job) -> ItemList:
    """The items that are found in the records are taken to be as they are now."""
    kind, items = build.recipe.kind, build.inventory.items
    if kind == RECORDIO.kind:
        raise StudioError(f"{_NO_LIST}, and its records do not tell their .rec file", folder, advice=AFRESH)
    written, ids = _names_in(folder, old, job, of_clips=kind in (VIDEOS.kind, SURREAL.kind))
    places: dict[str, list[int]] = {}
    for place, item in enumerate(items):
        places.setdefault(_record_name(item, kind), []).append(place)
    found: dict[int, str] = {}
    gone: list[tuple[str, str]] = []
    for name, splits in written.items():
        for split, records in splits.items():
            alike = [n for n in places.get(name, ()) if n not in found]
            own = [n for n in alike if items[n].split and purpose_of(items[n].split) == purpose_of(split)]
            alike = own or alike
            # The people of one image are one item, and several records.
            if len(alike) > (records if own else splits.total()) and len(alike) > 1:
                cause = f"{_NO_LIST}, and the name {name} in its records fits several of them"
                raise StudioError(cause, folder, advice=AFRESH)
            found |= dict.fromkeys(alike[:records], split)
            gone += [] if name in places else [(name, split)]
    if not found:
        raise StudioError(f"{_NO_LIST}, and no name in its records is one of the source's", folder, advice=AFRESH)
    order = sorted(found)
    members = [(split, [items[place] for place in order if found[place] == split]) for split in old.splits]
    zeros, counts = np.zeros(len(gone), np.uint64), Counter(split for _, split in gone)
    listed = replace(options_of_unlisted(folder, old), names=[name for name, _ in gone], files=zeros, contents=zeros)
    listed = replace(listed, counts=[(split, None, count) for split, count in counts.items()])
    listed = extended(listed, [items[place] for place in order], picked(now, order), members)
    return _with_rejects(replace(listed, ids=ids if listed.ids else ()), build, set(found), folder, old)


def _with_rejects(listed: ItemList, build: Build, found: set[int], folder: Path, old: Manifest) -> ItemList:
    """Without the rows of the items that are tried again."""

    def row(reject: Reject) -> tuple[str, str]:
        return Path(reject.source).name, reject.item

    items, kind = build.inventory.items, build.recipe.kind
    again = {name for n, item in enumerate(items) if n not in found for name in (item.name, _record_name(item, kind))}
    rows = Result.of_finished(folder, old).rejects
    before, scanned = set(map(row, rows)), set(map(row, build.inventory.rejects))
    return replace(
        listed,
        scan_rejects=[each for each in build.inventory.rejects if row(each) in before],
        other_rejects=[each for each in rows if row(each) not in scanned and each.item not in again],
    )


def _record_name(item: Item, kind: str) -> str:
    if image := getattr(item.data, "image", None):
        return str(image.name)
    return item.name.rpartition("/")[2] if kind == MASKS_SOURCE.kind else item.name


def _names_in(folder: Path, old: Manifest, job: Job, of_clips: bool) -> tuple[dict[str, Counter[str]], list[str]]:
    """For each name, its records by split; and all source ids. A frame's name is its clip's with a number."""
    dataset = Dataset.open([folder / shard.file for _, shard in old.shards() if shard.records], job)
    dataset.index(job)
    job.begin("Scanning", len(dataset), "records")
    written, ids = dict[str, Counter[str]](), list[str]()
    for shard, numbers in dataset.spans():
        for payload in RecordSet.of(dataset, numbers).payloads():
            job.advance()
            features = parse(payload).features
            name, own_id = (features.get(old.renamed.get(key, key), MISSING).blobs for key in (FILENAME, SOURCE_ID))
            if not name:
                raise StudioError(f"{_NO_LIST}, and its records hold no file names to go by", folder, advice=AFRESH)
            text = name[0].decode(errors="surrogateescape")
            written.setdefault(text.rpartition("_")[0] if of_clips else text, Counter())[shard.file.split] += 1
            ids += [each.decode(errors="replace") for each in own_id]
    return written, ids

"""Plan what a source would add to the dataset that was built from it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from ...errors import StudioError
from ...formats.annotation.objects import Entry
from ...formats.common.class_options import LIMIT, LIMIT_PER_CLASS
from ...formats.common.classing import Trial
from ...formats.recordio.read import RECORDIO
from ...output.adding import renamed_shards
from ...output.companions import RECIPE_NAME
from ...output.item_list import ItemList, read_item_list
from ...output.items import Rows
from ...output.items import picked as items_at
from ...output.plan import Item, ShardPlan
from ...output.splits import split_additions
from ...output.staging import ADDED, finish_adding, locked
from ...output.trainers import trainer_of
from ...records.manifest import Manifest, read_manifest
from ...run.jobs import Job
from ...schema.conventions.detection import SOURCE_ID
from ...storage.files import counted
from ..choice import chosen
from ..choice.trial import trial_set
from ..planner import Build, Scan, check_options, dealt, with_shards, without_shards
from ..recipe import Recipe, read_recipe
from ..scan.scanning import scan_source
from .additions import Addition, Comparison, empty_list, picked
from .alike import AFRESH, check_records, check_source, differing_options
from .signatures import signatures_of
from .unlisted import list_from_records, options_of_unlisted

_STOPPED = "An append that had been stopped while its files moved into place was finished first."


def recipe_in(folder: Path) -> Recipe | None:
    """The recipe of the dataset, which an append that is whole may not have moved up yet."""
    paths = (place / RECIPE_NAME for place in (folder / ADDED, folder))
    return next((read_recipe(path)[0] for path in paths if path.is_file()), None)


def plan_append(recipe: Recipe, folder: Path, job: Job, scan: Scan = scan_source) -> Build:
    """It writes nothing, except to finish an append that was stopped while its files moved into place."""
    check_options(recipe)
    warnings = []
    if (folder / ADDED).is_dir():
        with locked(folder, "Make room, then add to the dataset again."):
            warnings += [_STOPPED] if finish_adding(folder) else []
    old = _finished_manifest(folder)
    listed = read_item_list(folder, old.fingerprint)
    built = listed or options_of_unlisted(folder, old)
    differing = differing_options(recipe, built, folder)
    scanned = scan(recipe, job)
    inventory = chosen(scanned, {**recipe.options, LIMIT.name: None}, job, old.classes)
    build = without_shards(recipe, scanned, inventory, job, old)
    now, fresh = signatures_of(recipe, scanned, inventory.items, job), empty_list(recipe, scanned)
    if listed is None:
        listed = list_from_records(build, now, folder, old, job)
        warnings.append("It was built without a list of its items, so changes to them until now cannot be told.")
    check_source(build, old, listed, fresh, folder)

    job.begin("Planning")
    same_source = built.source == fresh.source
    found = Comparison(listed, now, same_source, retry=bool(differing))
    if now.are_rows and not now.files.any() and same_source and listed.names[1:] and not found.recognised:
        cause = "none of its rows is as it was at the build, so the new ones cannot be told from the old"
        raise StudioError(cause, recipe.source, advice=AFRESH)
    if differing and (count_left := sum(each.left_out for each in listed.other_rejects)):
        warnings.append(
            f"Not tried again, as the rest of their clip or image is in the dataset: {counted(count_left, 'record')}."
            " To get them, build afresh with --overwrite."
        )
    if not same_source:
        warnings.append(f"The dataset was built from {built.source}, and items are matched by their names there.")
    places = _within_limit(build, found.new, built, old, warnings, job)
    items = _items_at(build, places)
    items = _with_free_ids(items, listed.ids, warnings) if listed.ids else items
    warnings += check_records(build, items, folder, old, job)

    # An image that is missing now, and is in the dataset, is not left out.
    gone, known = set(found.gone), {(each.item, each.reason) for each in listed.scan_rejects}
    rejects = [each for each in inventory.rejects if each.kept or each.item not in gone]
    listed = replace(listed, source=fresh.source, options=fresh.options, left_out=found.left_out, scan_rejects=rejects)
    signatures = picked(now, places)
    addition = Addition(signatures.names, found.changed, found.gone, old, listed, signatures, items)
    shards = _shards(build, addition, recipe.options["shards"] != built.options.get("shards"), job)
    plan = replace(build.plan, rejects=[each for each in rejects if (each.item, each.reason) not in known])
    warnings = [*build.warnings, *warnings, *addition.warnings()]
    return with_shards(replace(build, plan=plan, warnings=warnings, addition=addition), shards)


def _finished_manifest(folder: Path) -> Manifest:
    manifest = read_manifest(folder)
    if manifest is None:
        raise StudioError("holds no build to add to", folder, advice="Build it first, without --append.")
    if not manifest.finished:
        raise StudioError("holds an unfinished build", folder, advice="Finish it with --resume, then add to it.")
    for _, shard in manifest.shards():
        if not (folder / shard.file).is_file():
            raise StudioError(f"has lost its shard {shard.file}", folder, advice=f"Put it back. {AFRESH}")
    return manifest


def _within_limit(
    build: Build, places: list[int], built: ItemList, old: Manifest, warnings: list[str], job: Job
) -> list[int]:
    """A limit is one on the whole dataset."""
    options, inventory = build.recipe.options, build.inventory
    limit, in_runs = options[LIMIT.name], build.recipe.kind == RECORDIO.kind
    if options.get(LIMIT_PER_CLASS.name) or built.options.get(LIMIT_PER_CLASS.name):
        raise StudioError(f"a trial set by {LIMIT_PER_CLASS.flag} cannot be added to", advice=AFRESH)
    if (limit or built.options.get(LIMIT.name)) and (in_runs or any(item.records > 1 for item in inventory.items)):
        raise StudioError("a trial set that takes only some records of a file cannot be added to", advice=AFRESH)
    if not limit or len(places) <= (room := max(limit - sum(old.counts().values()), 0)):
        return places
    warnings.append(
        f"The trial set holds at most {counted(limit, 'record')}, so new items were passed over:"
        f" {len(places) - room:,}. Give a higher {LIMIT.flag} to add them."
    )
    new = replace(inventory, items=items_at(inventory.items, places))
    drawn = {item.name for item in trial_set(new, Trial(room, 0, options["seed"]), job).items} if room else ()
    return [place for place, item in zip(places, new.items, strict=True) if item.name in drawn]


def _items_at(build: Build, places: Sequence[int]) -> Sequence[Item]:
    if build.recipe.kind != RECORDIO.kind:
        return items_at(build.inventory.items, places)
    # The places are those of files, and an item has a row for each of its records: the file first, the size last.
    items = []
    for item in build.inventory.items:
        rows = np.frombuffer(item.data, np.int64).reshape(item.records, -1)
        if len(rows := rows[np.isin(rows[:, 0], places)]):
            items.append(item._replace(size=int(rows[:, -1].sum()), records=len(rows), data=rows.tobytes()))
    return items


def _with_free_ids(items: Sequence[Item], used: Sequence[str], warnings: list[str]) -> list[Item]:
    taken, ids = set(used), [item.data.source_id if isinstance(item.data, Entry) else "" for item in items]
    if clashes := sum(each in taken for each in ids):
        warnings.append(f"New images whose {SOURCE_ID} was in use were given a free one: {clashes:,}.")
    wanted = taken.union(ids)
    free = (text for text in map(str, count(1)) if text not in wanted)
    return [
        item._replace(data=item.data._replace(source_id=next(free))) if own in taken else item
        for item, own in zip(items, ids, strict=True)
    ]


def _shards(build: Build, addition: Addition, is_count_new: bool, job: Job) -> list[ShardPlan]:
    """A number of shards that suited the whole dataset would make crumbs of a few new records."""
    options, listed, old = build.recipe.options, addition.listed, addition.manifest
    shares: Mapping[str, float] = options["split"] or {}
    items = addition.items
    if trainer := trainer_of(options):
        own = [name for name in dict.fromkeys(item.split for item in build.inventory.items) if name]
        given = list(dict.fromkeys([*own, *(() if all(item.split for item in items) else shares)]))
        usual = dict(zip(given, trainer.named_splits({name: [] for name in given}), strict=True))
        shares = {usual.get(name, name): share for name, share in shares.items()}
        items = [item._replace(split=usual.get(item.split, "")) for item in items]
    splits = split_additions(items, shares, options["seed"], job, options["stratify"], listed.groups, listed.counts)
    rows = addition.items
    parts = {name: rows.among(own) for name, own in splits.items()} if isinstance(rows, Rows) else splits
    shards = dealt(build, parts, options["shards"] if is_count_new else None)
    return renamed_shards(shards, old, options["one_file"] or "", bool(options.get("per_clip")))

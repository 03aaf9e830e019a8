"""Make sure that the records which an append writes are like those that the dataset has."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ...errors import StudioError
from ...formats.registry import SOURCES
from ...options import Form, Option
from ...output.item_list import ItemList
from ...output.plan import Item
from ...records.dataset import Dataset
from ...records.example import Kind, parse
from ...records.manifest import Manifest
from ...run.jobs import Job
from ..planner import Build, probe
from ..recipe import Recipe
from .additions import as_stored

AFRESH = "To start afresh, use --overwrite."
_SHARING = {"split", "stratify", "shuffle", "seed", "shards", "limit", "limit_per_class"}
_ADMITTING = {"unannotated", "bad_boxes", "wrong_size", "min_visible", "verify", "text_encoding", "separator"}
"""They decide which items can be written. Any option that is in neither set shapes the records."""
MAY_DIFFER = _SHARING | _ADMITTING
_SAMPLED = 200


def differing_options(recipe: Recipe, built: ItemList, folder: Path) -> list[str]:
    """Those that may let in what was left out. Raises for any that would make new records unlike the old."""
    if recipe.kind != built.kind:
        raise StudioError(f"was built from {built.kind}, so {recipe.kind} cannot be added to it", folder)
    declared, now = SOURCES[recipe.kind].options, as_stored(recipe.options)
    names = [name for name in declared if name not in _SHARING and now[name] != built.options.get(name)]
    # A folder or a file may have moved.
    moved = {name for name in names if declared[name].form is Form.PATH and now[name] and name in built.options}
    if unlike := [name for name in names if name not in _ADMITTING | moved]:
        told = "; ".join(_difference(declared[name], built.options.get(name), now[name]) for name in unlike)
        advice = f"Leave {'them' if unlike[1:] else 'it'} as the build had {'them' if unlike[1:] else 'it'}. {AFRESH}"
        raise StudioError(f"new records would be unlike the old: {told}", folder, advice=advice)
    return names


def _difference(option: Option, old: object, new: object) -> str:
    if option.form is Form.FLAG:
        return f"{option.flag} was {'not ' if bool(old) == bool(option.default) else ''}given"
    was, wanted = (option.text(value) or "not given" for value in (old, new))
    return f"{option.flag} was {was}, and is {wanted} now"


def check_source(build: Build, old: Manifest, listed: ItemList, fresh: ItemList, folder: Path) -> None:
    """Raises where the source has changed in something that it settles for all its records."""
    new = build.manifest
    specs = as_stored(new.specs)
    differences = {
        "their layout": (new.layout, new.renamed, new.channel_order) != (old.layout, old.renamed, old.channel_order),
        "whether they have classes": bool(new.classes) and not old.classes,
        "their classes' numbers": not old.classes.items() <= new.classes.items(),
        **{f"what {key} holds": specs.get(key, fields) != fields for key, fields in old.specs.items()},
        **{trait: fresh.traits.get(trait, value) != value for trait, value in listed.traits.items()},
    }
    if unlike := [what for what, differs in differences.items() if differs]:
        cause = f"the source has changed, so that new records would differ from the old in {' and in '.join(unlike)}"
        raise StudioError(cause, folder, advice=AFRESH)


def check_records(build: Build, items: Sequence[Item], folder: Path, old: Manifest, job: Job) -> list[str]:
    """Compares a few new records with a few old. Raises for a feature of another kind, and warns of a new one."""
    if not items:
        return []
    kinds, renamed = _kinds_in(folder, old, job), build.converter.renamed
    unknown: dict[str, None] = {}
    for sample in probe(build.converter, items, job):
        for key, feature in build.converter.features(sample).items():
            if (was := kinds.get(name := renamed.get(key, key))) is None:
                unknown[name] = None
            elif len(feature) and was not in (feature.kind, Kind.NONE):
                cause = f"{name} holds {was} in the old records, and would hold {feature.kind} in the new"
                raise StudioError(cause, folder, advice=AFRESH)
    return [f"New records have features that the first old ones lack: {', '.join(unknown)}."] if unknown else []


def _kinds_in(folder: Path, old: Manifest, job: Job) -> dict[str, Kind]:
    kinds: dict[str, Kind] = {}
    for shards in old.splits.values():
        for shard in [each for each in shards if each.records][:1]:
            dataset = Dataset.open([folder / shard.file], job)
            dataset.index(job, until=_SAMPLED)
            for number in range(min(len(dataset), _SAMPLED)):
                for key, feature in parse(dataset.read(number).payload).features.items():
                    if kinds.get(key, Kind.NONE) is Kind.NONE:
                        kinds[key] = feature.kind
    return kinds

"""Turn a recipe into a plan, and run it."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from .. import __version__
from ..errors import StudioError
from ..formats.common.class_options import CLASSES
from ..formats.common.pictures import Target
from ..formats.registry import SOURCES
from ..formats.source import Inventory
from ..formats.tfrecord import TFRecordSink
from ..output.adding import add_to_dataset
from ..output.companions import CLASS_NAMES, RECIPE_NAME, class_names_text
from ..output.item_list import ItemList
from ..output.items import Rows, at_hand, names_of, splits_of
from ..output.plan import Item, Plan, Reject, ShardPlan, deal, deal_one_each
from ..output.runner import Existing, Result, write_dataset
from ..output.splits import split_items
from ..output.trainers import FOLDER, INDEXES, trainer_of
from ..records.manifest import Manifest
from ..records.record_file import Compression
from ..run.jobs import Job
from ..run.workers import Executor
from ..sample import Sample
from ..schema.conventions.registry import CONVENTIONS
from .append.additions import Addition, empty_list, extended
from .append.row_list import listing_rows
from .append.signatures import signatures_of
from .choice import chosen
from .converter import Converter
from .recipe import Recipe, read_recipe, recipe_text
from .scan.scanning import scan_source
from .trainer_config import config_lines

Scan: TypeAlias = Callable[[Recipe, Job], Inventory]
_PROBED_ITEMS = 16
_RAW_IMAGE = {"role": "image", "storage": "raw", "dtype": "uint8"}


@dataclass(frozen=True)
class Build:
    recipe: Recipe
    inventory: Inventory
    converter: Converter
    plan: Plan
    manifest: Manifest
    warnings: Sequence[str]
    scanned: Inventory
    """All that the source holds, before classes and limits were chosen."""
    addition: Addition | None = None
    """Set by `plan_append`, whose plan has only the new items."""


def plan_build(recipe: Recipe, job: Job, scan: Scan = scan_source) -> Build:
    options = recipe.options
    check_options(recipe)
    scanned = scan(recipe, job)
    build = without_shards(recipe, scanned, chosen(scanned, options, job), job)
    items, warnings = build.inventory.items, list(build.warnings)
    splits = split_items(items, options["split"] or {}, options["seed"], job, options["stratify"])
    if "" in splits_of(items).counts():
        warnings += [f"Too few items to give {name} any." for name in options["split"] or () if name not in splits]
    if trainer := trainer_of(options):
        splits = trainer.named_splits(splits)
        warnings += trainer.warnings(splits, options)
    if options["shards"] and any(len(members) < options["shards"] for members in splits.values()):
        warnings.append(f"A split with fewer than {options['shards']} items gets one shard for each item.")
    return with_shards(replace(build, warnings=warnings), dealt(build, splits, options["shards"]))


def check_options(recipe: Recipe) -> None:
    """What can be told without the source."""
    options = recipe.options
    _target(recipe)
    if options["one_file"] and (options["shards"] or 1) > 1:
        raise StudioError("one file and several shards exclude each other", advice="Choose one of the two.")
    if options.get("per_clip") and (options["one_file"] or options["shards"]):
        raise StudioError("one file a clip excludes a number of shards and one file", advice="Choose one of them.")


def _target(recipe: Recipe) -> Target | None:
    options = recipe.options
    if options.get("encoding") != "raw" and options.get("bgr") and SOURCES[recipe.kind].options["bgr"].default:
        # Nobody asked for it: it is the source's habit for raw pixels.
        options = {**options, "bgr": False}
    return Target.of(options) if "encoding" in options else None


def without_shards(
    recipe: Recipe, scanned: Inventory, inventory: Inventory, job: Job, old: Manifest | None = None
) -> Build:
    """All of a build but its dealing. Raw pixels take the shape that they have in an `old` dataset."""
    options, target = recipe.options, _target(recipe)
    target = target and replace(target, copies_jpegs=inventory.copies_jpegs)
    items, layout, renamed = inventory.items, options.get("layout", ""), options["rename"] or {}
    layout = layout if inventory.layout is None else inventory.layout
    if (trainer := trainer_of(options)) and layout not in trainer.layouts:
        cause = f"gives {f'the {layout} layout' if layout else 'no images'}, which {trainer.title} does not read"
        raise StudioError(cause, recipe.source, advice=f"It needs the {' or '.join(trainer.layouts)} layout.")
    if options["split"] != SOURCES[recipe.kind].options["split"].default and "" not in (
        own := splits_of(items).counts()
    ):
        names = ", ".join(own)
        advice = "Leave the split option out, or build from one split alone."
        raise StudioError(f"has splits of its own ({names})", recipe.source, advice=advice)

    job.begin("Planning")
    converter = Converter(
        recipe.source, inventory.read, inventory.encode or layout, renamed, target, extra=inventory.extra
    )
    specs = {renamed.get(key, key): fields for key, fields in inventory.specs.items()}
    if inventory.encode is None:
        _check_names(CONVENTIONS[layout].keys, renamed)
        if target and target.encoding == "raw" and not CONVENTIONS[layout].stores_size:
            converter, key = _with_shape_of(old, converter, target) or _with_one_shape(converter, target, items, job)
            if converter.shape:
                specs[key] = {**_RAW_IMAGE, "shape": list(converter.shape)}
    elif renamed:
        _check_names(
            sorted({key for each in probe(converter, items, job) for key in converter.features(each)}), renamed
        )
    order = "bgr" if target and target.bgr else "rgb"
    manifest = Manifest(False, {}, layout, renamed, order, inventory.classes, specs)
    files = {RECIPE_NAME: recipe_text(recipe), **inventory.files}
    if inventory.classes:
        files[CLASS_NAMES] = class_names_text(inventory.classes)
    sink = TFRecordSink(Compression(options["compression"]), options[INDEXES.name] == FOLDER)
    inputs = inventory.stamp.with_read(options[CLASSES.name]) if options.get(CLASSES.name) else inventory.stamp
    plan = Plan((), converter.producer, sink, manifest, files, inventory.rejects, inputs)
    return Build(
        recipe, inventory, converter, plan, manifest, [*inventory.warnings, *_surprises(recipe, target)], scanned
    )


def dealt(build: Build, splits: Mapping[str, Sequence[Item]], count: int | None) -> list[ShardPlan]:
    options, inventory = build.recipe.options, build.inventory
    seed = options["seed"] if options["shuffle"] else None
    mix = not (inventory.shuffled or isinstance(inventory.items, Rows)) and any(
        item.records > 1 for item in inventory.items
    )
    one_file = options["one_file"] or ""
    shards = deal_one_each(splits) if options.get("per_clip") else deal(splits, seed, count, one_file, mix)
    return trainer.named_shards(shards) if (trainer := trainer_of(options)) else shards


def with_shards(build: Build, shards: Sequence[ShardPlan]) -> Build:
    fingerprint = _fingerprint(build.plan.files[RECIPE_NAME], build.inventory, shards)
    manifest = replace(build.manifest, fingerprint=fingerprint)
    return replace(build, plan=replace(build.plan, shards=shards, manifest=manifest), manifest=manifest)


def _fingerprint(recipe: bytes, inventory: Inventory, shards: Sequence[ShardPlan]) -> str:
    """The classes and the dealing count too, as a source may take them from files beyond those that it stamps."""
    digest = hashlib.sha256(
        ascii((__version__, inventory.stamp.digest, inventory.classes, inventory.files, recipe)).encode()
    )
    for shard in shards:
        digest.update(shard.file.encode(errors="backslashreplace"))
        for names in names_of(shard.items):
            digest.update("\0".join(["", *names]).encode(errors="backslashreplace"))
    return digest.hexdigest()


def _surprises(recipe: Recipe, target: Target | None) -> Iterator[str]:
    """Options that will not do what they seem to promise."""
    options = recipe.options
    if target and target.quality and target.quality != SOURCES[recipe.kind].options["quality"].default:
        if target.encoding in ("png", "raw"):
            yield f"The JPEG quality does nothing with the {target.encoding} encoding."
        elif target.encoding == "keep" and not target.size:
            yield "Images that are kept keep their quality too. Choose the jpeg encoding to change it."
    if (options["one_file"] or "").lower().endswith((".gz", ".zz")) and options["compression"] == Compression.NONE:
        yield f"{options['one_file']} will not be compressed, whatever its name says. Choose a compression."


def check_output(recipe: Recipe, folder: Path) -> None:
    if folder.resolve().is_relative_to(recipe.source.resolve()):
        raise StudioError("lies inside the source, which is never written to", folder, advice="Choose another folder.")


def plan_for(build: Build, folder: Path) -> Plan:
    """A recipe that someone wrote in the output folder stays as they wrote it."""
    with suppress(StudioError, OSError):
        if read_recipe(folder / RECIPE_NAME)[0] == build.recipe:
            return replace(build.plan, files={**build.plan.files, RECIPE_NAME: (folder / RECIPE_NAME).read_bytes()})
    return build.plan


def run_build(build: Build, folder: Path, executor: Executor, job: Job, existing: Existing = Existing.REFUSE) -> Result:
    check_output(build.recipe, folder)
    if (existing is Existing.APPEND) != (build.addition is not None):
        raise ValueError("a build from plan_append, and no other, is run with Existing.APPEND")
    plan, items = plan_for(build, folder), build.inventory.items
    if build.addition:
        compression, lister = Compression(build.recipe.options["compression"]), partial(_listed, build, job)
        result = add_to_dataset(plan, build.addition.manifest, lister, compression, folder, executor, job)
    elif isinstance(items, Rows):
        with listing_rows(_unlisted(build), items, plan.shards, job) as row_lister:
            result = write_dataset(plan, folder, executor, job, existing, row_lister)
    else:
        result = write_dataset(plan, folder, executor, job, existing, partial(_listed, build, job))
    if trainer := trainer_of(build.recipe.options):
        return replace(result, config=config_lines(trainer, result.whole, build.inventory, job))
    return result


def _listed(build: Build, job: Job, barren: Collection[str], rejects: Sequence[Reject]) -> ItemList:
    splits = ((shard.split, shard.items) for shard in build.plan.shards)
    if addition := build.addition:
        return extended(addition.listed, addition.items, addition.signatures, splits, barren, rejects)
    listed, items = _unlisted(build), build.inventory.items
    return extended(listed, items, signatures_of(build.recipe, build.scanned, items, job), splits, barren, rejects)


def _unlisted(build: Build) -> ItemList:
    return replace(empty_list(build.recipe, build.scanned), scan_rejects=build.plan.rejects)


def _check_names(keys: Sequence[str], renamed: Mapping[str, str]) -> None:
    for old in renamed:
        if old not in keys:
            raise StudioError(f"there is no key {old!r} to rename", advice=f"The keys are {', '.join(keys)}.")
    for name, count in Counter(renamed.get(key, key) for key in keys).items():
        if count > 1:
            raise StudioError(f"two keys would both be called {name!r}")


def probe(converter: Converter, items: Sequence[Item], job: Job) -> Iterator[Sample]:
    for item in at_hand(items, range(0, len(items), -(-len(items) // _PROBED_ITEMS)), job):
        job.check()
        for each in islice((each for each in converter.samples(item) if isinstance(each, Sample)), 1):
            with suppress(StudioError):
                yield converter.prepare(each)[0]


def _with_shape_of(old: Manifest | None, converter: Converter, target: Target) -> tuple[Converter, str] | None:
    for key, fields in old.specs.items() if old else ():
        if _RAW_IMAGE.items() <= fields.items() and len(shape := tuple(fields.get("shape", ()))) == 3:
            target = replace(target, channels=3) if shape[2] == 3 else target
            return replace(converter, target=target, shape=shape), key
    return None


def _with_one_shape(converter: Converter, target: Target, items: Sequence[Item], job: Job) -> tuple[Converter, str]:
    """Raw pixels without a stored size can be read only if all have one shape. Also gives the key that holds them."""
    samples = [each for each in probe(converter, items, job) if each.images]
    if not samples:
        return converter, ""
    pictures = [each.images[0] for each in samples]
    (height, width), count = Counter((each.height, each.width) for each in pictures).most_common(1)[0]
    if count < 0.75 * len(pictures):
        cause = f"the images differ in size, and the {converter.layout} layout stores none with raw pixels"
        raise StudioError(cause, advice="Give a size, or choose the simple layout.")
    if any(each.channels > 1 for each in pictures):
        target = replace(target, channels=3)
    features = converter.features(samples[0])
    key = max(features, key=lambda name: sum(map(len, features[name].blobs)))
    key = converter.renamed.get(key, key)
    return replace(converter, target=target, shape=(height, width, target.channels or 1)), key

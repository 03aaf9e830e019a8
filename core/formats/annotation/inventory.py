"""From a source's annotated images to its Inventory: class numbers, the label map, splits and strata."""

from __future__ import annotations

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ...options import Form, Option, Section
from ...output.causes import Cause
from ...output.companions import LABEL_MAP_NAME, label_map
from ...output.plan import Item, Reject
from ...output.trainers import trainer_of
from ...run.jobs import Job
from ...sample import Skeleton
from ...schema.class_names import ClassFile, read_class_file
from ...schema.conventions import detection
from ...schema.spec import FeatureSpec, Role
from ...schema.spec_json import to_fields
from ...storage.blob_file import BlobFile
from ...storage.files import counted, folded, natural_key
from ...storage.stamp import stamp_of
from ..common.class_options import CLASSES as CLASSES
from ..common.classing import Classing, Moves, about_dropped
from ..source import Inventory
from .finder import IMAGES_FOLDER, Found, ImageFinder, stem_of
from .objects import Entry, ObjectReader
from .packed import kept_like, skimmed
from .tally import Tally
from .tidy import TIDY_OPTIONS, Rules

UNLISTED = "unlisted"
# EfficientDet holds an id in a float32.
EXACT_IDS = 2**24
OWN_SPLITS = Option(
    "own_splits", "Use the source's splits", "The source's own splits are kept, unless this is switched off",
    Form.FLAG, True, section=Section.FILES,
)  # fmt: skip
MASKS = Option(
    "masks", "Write instance masks", "Outlines are written as one mask an object, unless this is switched off",
    Form.FLAG, True,
)  # fmt: skip
UNANNOTATED = Option(
    "unannotated", "Unannotated images", "An image with no annotation file: keep writes it with no objects, and skip"
    " leaves it out", Form.CHOICE, "keep", ("keep", "skip"),
    titles={"keep": "Write them without objects", "skip": "Leave them out"},
)  # fmt: skip
ANNOTATION_OPTIONS = (IMAGES_FOLDER, *TIDY_OPTIONS, OWN_SPLITS)


@dataclass
class Annotations:
    """What a source gathers while it scans."""

    finder: ImageFinder
    entries: list[Entry] = field(default_factory=list)
    rejects: list[Reject] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    """Every file that was read, so that a change to one is noticed."""
    numbers: dict[str, int] = field(default_factory=dict)
    """Classes whose numbers the source settles, from 1. The others follow them in order of name."""
    skeleton: Skeleton | None = None
    has_class_file: bool = False
    """`chosen_classes` has read the user's."""


def inventory_of(found: Annotations, options: Mapping[str, Any], job: Job) -> Inventory:
    """In the detection layout."""
    warnings = [*found.warnings, *found.finder.warnings()]
    tally = Tally(found.entries, found.skeleton, job)
    entries = _with_fractions_noticed(found.entries, tally, warnings)
    if (trainer := trainer_of(options)) and trainer.whole_ids:
        entries = _with_whole_ids(entries, warnings)
    numbers = dict(found.numbers)
    unnumbered = sorted(tally.images_with.keys() - numbers.keys(), key=natural_key)
    numbers |= {name: number for number, name in enumerate(unnumbered, max(numbers.values(), default=0) + 1)}
    warnings += lookalikes(sorted(tally.images_with))
    outlined = tally.outlined
    masks = bool(options.get(MASKS.name) and outlined[True])
    if masks and outlined[False]:
        warnings.append(
            f"{outlined[False]:,} of {outlined.total():,} objects have no outline, so their masks are empty."
        )
    splits = settled_splits([entry.split for entry in entries], options, warnings)
    items, taken = [], Counter[str]()
    job.begin("Planning")
    for entry, split, label in zip(entries, splits, tally.strata(numbers), strict=True):
        job.check()
        relative = entry.image.relative
        taken[relative] += 1
        name = relative if taken[relative] == 1 else f"{relative} ({taken[relative]})"
        items.append(Item(name, size_of(entry.image.path), split, relative, label, data=entry))
    classes = dict(sorted((number, name) for name, number in numbers.items()))
    specs = {}
    if skeleton := found.skeleton:
        joints = FeatureSpec(detection.KEYPOINT_X, Role.JOINTS, own_skeleton=skeleton)
        specs[joints.key] = to_fields(joints, "own_skeleton")
    return Inventory(
        items,
        ObjectReader(numbers, Rules.of(options), skeleton, masks),
        stamp_of([*found.files, *(entry.image.path for entry in entries)]),
        classes,
        found.rejects,
        warnings,
        {LABEL_MAP_NAME: label_map(classes, tally.keypoints_by_class(numbers))},
        specs,
        classing=_OfObjects(set(found.numbers.values()), has_class_file=found.has_class_file, numbers=numbers),
    )


@dataclass(frozen=True)
class _OfObjects(Classing):
    """Objects are changed before they are read, so all that is written of one follows, and its faults go with it."""

    numbers: Mapping[str, int] = field(default_factory=dict)
    first = 1

    def opened(self, inventory: Inventory, job: Job | None = None) -> Inventory:
        """Crops of people are written without a class."""
        return inventory if inventory.classes else replace(inventory, classing=Classing())

    def classes_of(self, item: Item) -> Sequence[int]:
        return [self.numbers[thing.name] for thing in skimmed(item.data.things)]

    def counts(self, inventory: Inventory) -> Counter[int]:
        return Counter(number for item in inventory.items for number in self.classes_of(item))

    def moved(self, inventory: Inventory, moves: Moves, job: Job) -> Inventory:
        news = {name: new for name, old in self.numbers.items() if (new := moves.new(old)) is not None}
        names = {old: moves.names[new] for old, new in news.items()}
        numbers = {moves.names[new]: new for new in news.values()}
        entries, lost, emptied, blobs = [], 0, 0, BlobFile()
        for item in inventory.items:
            job.check()
            kept = (thing for thing in skimmed(item.data.things) if thing.name in names)
            things = kept_like(item.data.things, (thing._replace(name=names[thing.name]) for thing in kept), blobs)
            lost += len(item.data.things) - len(things)
            emptied += bool(item.data.things and not things)
            entries.append(item.data._replace(things=things))
        read = inventory.read
        assert isinstance(read, ObjectReader)
        tally = Tally(entries, read.skeleton, job)
        items = [
            item._replace(label=label, data=entry)
            for item, entry, label in zip(inventory.items, entries, tally.strata(numbers), strict=True)
        ]
        warnings = about_dropped(lost, "object")
        if emptied:
            warnings.append(f"Written without objects, as all theirs were dropped: {counted(emptied, 'image')}.")
        text = label_map(moves.names, tally.keypoints_by_class(numbers))
        return replace(
            inventory,
            items=items,
            read=replace(read, numbers=numbers),
            warnings=[*inventory.warnings, *warnings],
            files={**inventory.files, LABEL_MAP_NAME: text},
            classing=replace(self, numbers=numbers),
        )


def _with_whole_ids(entries: list[Entry], warnings: list[str]) -> list[Entry]:
    """The source's own are kept if they will do, as an evaluation against its annotations goes by them."""
    own = {entry.source_id for entry in entries}
    if len(own) == len(entries) and all(re.fullmatch("0|[1-9][0-9]{0,7}", e) and int(e) < EXACT_IDS for e in own):
        return entries
    if any(own):
        warnings.append(
            f"The images were numbered from 1 in {detection.SOURCE_ID}, as the source's ids are not all different whole"
            f" numbers below {EXACT_IDS:,}. Evaluate against the records, and not against the source's files."
        )
    return [entry._replace(source_id=str(number)) for number, entry in enumerate(entries, 1)]


def chosen_classes(options: Mapping[str, Any], found: Annotations, first: int) -> dict[int, str]:
    """From the user's file of class names, if any. `first` is the number that the source's classes start at."""
    if not options[CLASSES.name]:
        return {}
    file = read_class_file(Path(options[CLASSES.name]), found.warnings)
    found.files.append(file.path)
    found.has_class_file = True
    return listed_classes(file, first)


def listed_classes(file: ClassFile, first: int) -> dict[int, str]:
    """Numbered from `first` or above. Where that is 1, a background at the top of the file is no class."""
    names = {number: name for number, name in file.names.items() if name != "__ignore__"}
    if first and "background" in names.get(min(names, default=0), "").lower():
        del names[min(names)]
    if file.numbered and (not first or min(names, default=0) >= first):
        return names
    return {number - min(names) + first: name for number, name in names.items()}


def add_unannotated(
    found: Annotations,
    claimed: Set[str],
    split_of: Callable[[Found], str],
    options: Mapping[str, Any],
    listed: Callable[[Found], object] = lambda image: False,
) -> None:
    """Tools write no file for an image without objects. Those are the ones among annotated images, or `listed`.

    `claimed` are the folded stems of images whose annotations could not be used: they do have objects.
    """
    used = {entry.image.relative for entry in found.entries}
    places = {folded(stem_of(relative)) for relative in used}
    folders = {relative.rpartition("/")[0] for relative in used}
    bare, apart = [], []
    for image in (found.finder.listed(relative) for relative in found.finder.files if relative not in used):
        if folded(stem_of(image.name)) in claimed or folded(stem_of(image.relative)) in places:
            continue
        if image.relative.rpartition("/")[0] in folders or listed(image):
            bare.append(image)
        elif not found.finder.is_mask(image.relative):
            apart.append(image.relative)
    if apart:
        found.warnings.append(f"Passed over images in folders without annotations: {len(apart):,}, such as {apart[0]}.")
    if options[UNANNOTATED.name] == "skip":
        reason, remedy = "it has no annotation file", {UNANNOTATED.name: "keep"}
        found.rejects += [
            Reject(image.path, image.relative, reason, cause=Cause.UNANNOTATED, remedy=remedy) for image in bare
        ]
    elif bare:
        found.entries += [Entry(image, image.path, split=split_of(image)) for image in bare]
        found.warnings.append(
            f"Images with no annotation file were written without objects: {len(bare):,}, such as {bare[0].relative}."
        )


def settled_splits(splits: Sequence[str], options: Mapping[str, Any], warnings: list[str]) -> Sequence[str]:
    """A source that is one split can be split again. Among several, what is in none is kept out of them all."""
    named = set(splits) - {""}
    if not named or not options.get(OWN_SPLITS.name, True) or (len(named) == 1 and options.get("split")):
        return [""] * len(splits)
    if count := splits.count(""):
        warnings.append(f"The split {UNLISTED} holds the images that are in none of the source's splits: {count:,}.")
    return [split or UNLISTED for split in splits]


def lookalikes(names: Iterable[str]) -> Iterator[str]:
    seen: dict[str, str] = {}
    for name in names:
        other = seen.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip(".,;"), name)
        if other != name:
            yield f"The classes {other!r} and {name!r} are nearly the same, and were kept apart."


def _with_fractions_noticed(entries: list[Entry], tally: Tally, warnings: list[str]) -> list[Entry]:
    """Converters leave fractions of the image in formats that are meant to hold pixels."""
    if not tally.look_like_fractions:
        return entries
    things = (thing for entry in entries if not entry.fractions for thing in skimmed(entry.things))
    if any(thing.outline or thing.joints for thing in things):
        warnings.append("The boxes look like fractions of their images, but were taken as pixels, as the format says.")
        return entries
    warnings.append("The boxes were taken as fractions of their images.")
    return [
        entry._replace(things=[thing._replace(area=None) for thing in entry.things], fractions=True, stated_size=None)
        for entry in entries
    ]


def size_of(path: str) -> int:
    try:
        return os.path.getsize(path)
    except OSError:
        return 0  # Reading it will put the cause on the bad list.

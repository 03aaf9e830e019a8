"""Images with a mask of class ids each, matched by stem."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import StudioError
from ...media.masks import IGNORED
from ...options import Form, Option
from ...output.causes import Cause, Unfit
from ...output.plan import Item, Reject
from ...output.trainers import trainer_of
from ...records.split_names import SPLIT_WORDS, split_in, usual_name
from ...run.jobs import Job
from ...schema.class_names import ClassFile, read_class_file, read_unchosen
from ...storage.files import folded
from ...storage.stamp import stamp_of
from ...storage.walk import IMAGE_NAME, files_in, files_named, relative_name, spot
from ..annotation.finder import IMAGES_FOLDER, stem_of
from ..annotation.image_sets import ImageSets
from ..annotation.inventory import CLASSES, OWN_SPLITS, settled_splits, size_of
from ..annotation.tidy import DRAWN_ON, WRONG_SIZE, Rules
from ..common.pictures import PICTURE_OPTIONS
from ..source import Inventory, Source, layout_option, list_unreadable
from .classes import Painted, dense_numbers
from .ids import choose_rule, looks_like_a_mask
from .reader import MaskReader

_OPTIONS = (
    Option("mask_folder", "Masks folder", "Where the masks are, if no name tells", Form.PATH, unset="By its name"),
    Option(
        "mask_suffix", "Mask suffix", "What a mask's stem ends in, such as _labelIds, if there are several kinds",
        Form.TEXT, unset="Any usual one",
    ),
    Option(
        "mask_values", "Mask values", "ids keeps grey levels as class ids; binary writes dark as 0 and light as 1;"
        " dense numbers the ids that occur from 0; auto takes binary for masks that are black and white",
        Form.CHOICE, "auto", ("auto", "ids", "binary", "dense"),
        titles={"auto": "Automatic", "ids": "Keep the values", "binary": "Dark is 0, light is 1",
                "dense": "Number them from 0"},
    ),
)  # fmt: skip
_MASK_WORDS = (
    r"masks?|labels?|annotations?|annot|anns?|gts?|gtfine|gtcoarse|ground[_ -]?truths?|segs?|segmentations?|trimaps?"
)
_MASK_FOLDER = re.compile(rf"(?:^|[\W\d_]|{SPLIT_WORDS})(?:{_MASK_WORDS})(?![a-z])|^segmentation|manual$")
_SUFFIX = rf"{_MASK_WORDS}|label(?:train)?ids|instance(?:train)?ids|train_id|manual\d?|lab|l|m"
_MASK_AFFIX = re.compile(rf"(?:[_. -](?:{_SUFFIX})(?:[_. -]colou?r)?)+$|^(?:masks?|labels?|gt|seg)[_ -]?(?=\d)")
_IMAGE_AFFIX = re.compile(
    r"[_. -](?:leftimg8bit|images?|img|rgb|sat|raw|input|training|test)$|^(?:image|img)[_ -]?(?=\d)"
)
_ROLE_ALONE = re.compile(rf"images?|img|rgb|input|({_MASK_WORDS})")
_SNIFFED_FILES = 4
_ALL_IDS = range(2**16)
_FOR_SHOW = re.compile(r"colou?r|instance|object|panoptic|visuali[sz]ation|rgb")
_CLASS_FILE = re.compile(r"^_?(label_?map|label_?colou?rs|\w*class\w*|labels)\.(txt|csv)$", re.IGNORECASE)


class _File(NamedTuple):
    path: Path
    folders: tuple[str, ...]
    """Folded, from the top."""
    stem: str
    key: str
    """What an image and its mask have in common."""
    split: str
    is_mask: bool


@lru_cache(maxsize=256)
def _holds_masks(folders: tuple[str, ...]) -> bool:
    for name in reversed(folders):
        if re.fullmatch(r"(jpeg|png)?images?|imgs?|img_dir|leftimg8bit", name):
            return False
        if _MASK_FOLDER.search(name):
            return True
    return False


def _described(paths: Iterable[Path], root: Path, suffix: str = "", is_mask: bool | None = None) -> list[_File]:
    files, top = [], len(root.parts)
    for path in paths:
        folders, stem = tuple(map(folded, path.parts[top:-1])), folded(stem_of(path.name))
        bare = _MASK_AFFIX.sub("", stem.removesuffix(suffix))
        seems_mask = bare != stem or _holds_masks(folders)
        key = _IMAGE_AFFIX.sub("", bare).strip("_. -")
        if folders and (role := _ROLE_ALONE.fullmatch(stem)):
            key, seems_mask = "/".join(folders), bool(role[1])
        files.append(_File(path, folders, stem, key, split_in(folders), seems_mask if is_mask is None else is_mask))
    if is_mask is None:
        # What looks like a mask's suffix is just part of the name when a mask in a folder of masks has it too.
        stems = {each.stem for each in files if _holds_masks(each.folders)}
        files = [f._replace(is_mask=False) if f.stem in stems and not _holds_masks(f.folders) else f for f in files]
    return files


def _recognise(path: Path) -> bool:
    files = _described(spot(path, IMAGE_NAME, each_folder=2000, most=12_000), path) if path.is_dir() else []
    # Beside a class folder called mask there is one called no_mask.
    images = {each.key for each in files if not each.is_mask and "mask" not in "".join(each.folders[-1:])}
    masks = {each.key for each in files if each.is_mask}
    if 20 * len(masks) <= len(images):
        return False
    # Names alone mislead: labels may be a class beside bottles, and shirt_l a size.
    matched = sorted(each.path for each in files if each.is_mask and each.key in images)
    return any(map(looks_like_a_mask, matched[:: len(matched) // _SNIFFED_FILES + 1]))


def _scan(root: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    if not root.is_dir():
        raise StudioError("is a file", root, advice="Choose the folder that holds the images and the masks.")
    rejects: list[Reject] = []
    images, masks = _images_and_masks(root, options, job, rejects)
    by_key: dict[str, list[_File]] = {}
    for mask in masks:
        by_key.setdefault(mask.key, []).append(mask)
    sets, warnings = ImageSets("Segmentation", "Main"), list[str]()
    pairs, passed = [], list[tuple[_File, _File]]()
    for image in images:
        job.check()
        try:
            mask, others = _mask_of(image, by_key.get(image.key, ()))
            pairs.append((image, mask))
            passed += [(other, mask) for other in others]
        except StudioError as error:
            rejects.append(Reject.of_error(image.path, relative_name(image.path, root), error, Cause.BAD_ANNOTATION))
    pairs = _one_image_each(pairs, root, rejects)
    keys = {image.key for image in images}
    rejects += [
        Reject(str(m.path), relative_name(m.path, root), "no image has this mask's name", cause=Cause.MISSING)
        for m in masks
        if m.key not in keys
    ]
    if not pairs:
        advice = f"{rejects[0].item}: {rejects[0].reason}." if rejects else f"It must hold {MASKS_SOURCE.looks_for}."
        raise StudioError("no image with a mask was found here", root, advice=advice)
    if passed:
        lost, won = (relative_name(each.path, root) for each in passed[0])
        warnings.append(f"Passed over masks of another kind: {len(passed):,}, such as {lost} in favour of {won}.")
    class_file = (
        Path(options["classes"]) if options["classes"] else min(files_in(root, _CLASS_FILE.search), default=None)
    )
    read = read_class_file if options["classes"] else read_unchosen
    file = read(class_file, warnings) if class_file else ClassFile(root, {}, False)
    own = [sets.split_of(image.path.parent, image.stem) or image.split for image, _ in pairs]
    stamp = stamp_of([*(each.path for pair in pairs for each in pair), *sets.files, *filter(None, [class_file])])
    rule, made_up = choose_rule([str(m.path) for _, m in pairs], options["mask_values"], file, warnings, job)
    items = [
        Item(relative_name(image.path, root), size_of(str(image.path)), split, data=(str(image.path), str(mask.path)))
        for (image, mask), split in zip(pairs, settled_splits(own, options, warnings), strict=True)
    ]
    trainer, is_dense, names = trainer_of(options), options["mask_values"] == "dense", made_up or file.names
    classing = Painted(() if made_up else _ALL_IDS, has_class_file=True)
    present = classing.ids_of_each(items, rule, job) if trainer or is_dense or options["stratify"] else []
    if is_dense and not made_up:
        numbers, names = dense_numbers(set().union(*present), rule.binary, file, warnings)
        rule, present = rule.then(numbers), [{numbers.get(old, old) for old in each} for each in present]
        classing = replace(classing.renumbered(numbers), settled=_ALL_IDS if file.names else ())
    if options["stratify"]:
        items = _with_rarest_class(items, present)
    for item, ids in zip(items, present, strict=False):
        if trainer and max(ids, default=0) > IGNORED:
            cause = f"has the id {max(ids):,}, and {trainer.title} reads masks as ids up to {IGNORED}"
            raise StudioError(cause, item.data[1], advice="If it holds instances, give the masks of classes.")
    highest = max(set().union(*present) - {IGNORED}, default=0)
    warnings += sets.warnings({image.stem for image in images})
    reader = MaskReader(rule, Rules.of(options))
    return Inventory(items, reader, stamp, names, rejects, warnings, highest_id=highest, classing=classing)


def _images_and_masks(
    root: Path, options: Mapping[str, Any], job: Job, rejects: list[Reject]
) -> tuple[list[_File], list[_File]]:
    suffix = folded(stem_of(options["mask_suffix"] or ""))

    def under(folder: Path, is_mask: bool | None = None) -> list[_File]:
        if not folder.is_dir():
            raise StudioError("no such folder", folder)
        return _described(
            files_named(folder, IMAGE_NAME, job, list_unreadable(folder, rejects)), folder, suffix, is_mask
        )

    files = under(root)
    images, masks = [each for each in files if not each.is_mask], [each for each in files if each.is_mask]
    if options["images"]:
        images = [each for each in under(Path(options["images"])) if not each.is_mask]
        taken = {each.path for each in images}
        masks = masks or [each for each in files if each.path not in taken]
    if options["mask_folder"]:
        masks = under(Path(options["mask_folder"]), True)
        if {each.path for each in images} <= (taken := {each.path for each in masks}):
            masks = [each for each in files if each.is_mask]
        else:
            images = [each for each in images if each.path not in taken]
    if not masks:  # Only their format can still tell them apart.
        masks = [each for each in images if each.path.suffix.lower() == ".png"]
        images = [each for each in images if each.path.suffix.lower() != ".png"]
    return images, [each for each in masks if each.stem.endswith(suffix)]


def _mask_of(image: _File, masks: Sequence[_File]) -> tuple[_File, list[_File]]:
    """Also those of another kind that lost to it."""

    def nearness(mask: _File) -> tuple[int, ...]:
        shared = len(set(mask.folders) & set(image.folders))
        return usual_name(mask.split) == usual_name(image.split), shared, mask.stem == image.stem != image.key

    def worth(mask: _File) -> tuple[bool, ...]:
        kind = "/".join(
            [*(each for each in mask.folders if each not in image.folders), mask.stem.replace(mask.key, "")]
        )
        return not _FOR_SHOW.search(kind), "gtcoarse" not in kind, "train" in mask.stem.replace(mask.key, "")

    fitting = [m for m in masks if not (m.split and image.split) or usual_name(m.split) == usual_name(image.split)]
    if not fitting:
        raise Unfit("it has no mask", why=Cause.UNANNOTATED)
    nearest = max(map(nearness, fitting))
    near = [mask for mask in fitting if nearness(mask) == nearest]
    first, *others = sorted(near, key=worth, reverse=True)
    if others and worth(others[0]) == worth(first):
        names = " or ".join("/".join(each.path.parts[-2:]) for each in (first, others[0]))
        raise StudioError(f"its mask is ambiguous: it could be {names}; give the masks folder or suffix")
    return first, others


def _one_image_each(
    pairs: Sequence[tuple[_File, _File]], root: Path, rejects: list[Reject]
) -> list[tuple[_File, _File]]:
    """Of the images that claim one mask, only one that shares more folders with it than the others can have it."""
    claims: dict[Path, list[tuple[int, Path]]] = {}
    for image, mask in pairs:
        shared = len(set(image.folders) & set(mask.folders)) - bool(_FOR_SHOW.search("".join(image.folders[-1:])))
        claims.setdefault(mask.path, []).append((shared, image.path))
    kept = []
    for image, mask in pairs:
        (best, owner), *rivals = sorted(claims[mask.path], reverse=True)
        if rivals and (owner != image.path or rivals[0][0] == best):
            rival = relative_name(rivals[0][1] if owner == image.path else owner, root)
            cause = f"the mask {relative_name(mask.path, root)} is ambiguous: it could be for {rival}"
            rejects.append(Reject(str(image.path), relative_name(image.path, root), cause, cause=Cause.BAD_ANNOTATION))
        else:
            kept.append((image, mask))
    return kept


def _with_rarest_class(items: Sequence[Item], present: Sequence[set[int]]) -> list[Item]:
    counts = Counter(number for each in present for number in each)
    rarest = (min(each, key=lambda number: (counts[number], number), default=None) for each in present)
    return [item._replace(label=label) for item, label in zip(items, rarest, strict=True)]


MASKS_SOURCE = Source(
    "masks",
    "Images and masks",
    "images, and masks with the same stems in a folder such as masks or with a suffix such as _mask",
    _recognise,
    _scan,
    (
        layout_option("deeplab"),
        IMAGES_FOLDER,
        *_OPTIONS,
        CLASSES,
        replace(WRONG_SIZE, choices=("auto", "scale", "skip")),
        DRAWN_ON,
        OWN_SPLITS,
        *PICTURE_OPTIONS,
    ),
)

"""Images that belong together, each perhaps with a mask: originals and their changed copies, or any folders."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import MediaError, StudioError
from ..media import images
from ..media.arrays import from_npy, is_npy
from ..media.resize import Fit, same_proportions
from ..options import Form, Option
from ..output.causes import Cause, Unfit
from ..output.options import SIZE, SPLIT
from ..output.plan import Item, Reject
from ..records.example import Feature, bytes_feature, int_feature
from ..records.split_names import split_in
from ..run.jobs import Job
from ..sample import Array, Mask, Picture, Sample
from ..schema.conventions.pairs import MASK_OF
from ..storage.files import natural_key
from ..storage.stamp import stamp_of
from ..storage.walk import IMAGE_NAME, files_in, glimpse, subfolders, walk
from .common.nested import find_nested
from .common.pictures import BGR, ENCODING, FIT, GRAY, INTERPOLATION, QUALITY, Target, conform_picture, lost_pages
from .source import Inventory, Source, list_unreadable

_HEIGHT, _WIDTH, _NAME = "height", "width", "filename"
_MASK_FOLDER = re.compile(r"mask|label|seg(?:s|ment|$)|^ann", re.IGNORECASE)
_USUAL_FOLDERS = ({"input", "target"}, {"input", "gt"}, {"lr", "hr"}, {"blur", "sharp"}, {"noisy", "clean"})
_FOLDERS = Option(
    "folders", "Image folders",
    "Folders whose images are paired by file name, as KEY=FOLDER; each folder in the source unless given", Form.PAIRS,
    of_folders=True,
)  # fmt: skip
_MASKS = Option(
    "mask_folders", "Mask folders",
    "Folders of masks (images or .npy), as KEY=FOLDER; a mask goes with the image whose key starts its own",
    Form.PAIRS, of_folders=True,
)  # fmt: skip


@dataclass(frozen=True)
class _Member:
    key: str
    mask_of: str = ""
    """For a mask, the key of its image."""


@dataclass(frozen=True)
class _Match:
    name: str
    group: str
    files: Sequence[str]
    """One for each member."""
    split: str = ""


_TREE = (*map(_Member, MASK_OF), *(_Member(mask, image) for image, mask in MASK_OF.items()))


def _tree_folders(root: Path) -> tuple[Path, Path] | None:
    named = {folder.name.lower(): folder for folder in subfolders(root)}
    return (named["anns"], named["rec"]) if {"anns", "rec"} <= named.keys() else None


def _is_tree(root: Path) -> bool:
    tree = _tree_folders(root)
    return tree is not None and any(file.parent.name.lower().endswith("_ori") for file in glimpse(tree[1], depth=2))


def _has_usual_folders(root: Path) -> bool:
    # Class folders can share file names too, so only folders with telling names count.
    folders = subfolders(root)
    if {folder.name.lower() for folder in folders} not in _USUAL_FOLDERS:
        return False
    first = next((file for file in glimpse(folders[0], depth=0) if IMAGE_NAME.search(file.name)), None)
    return first is not None and bool(files_in(folders[1], lambda name: name.rpartition(".")[0] == first.stem))


def _recognise(root: Path) -> bool:
    usual = find_nested(root, _has_usual_folders)
    return bool((usual.splits and not usual.passed) or find_nested(root, _is_tree).splits)


def _has_folders(named: Sequence[str], root: Path) -> bool:
    if named:
        return all((root / os.path.expanduser(folder)).is_dir() for folder in named)
    folders = subfolders(root)
    return len(folders) > 1 and not all(split_in([folder.name]) and subfolders(folder) for folder in folders)


def _scan(root: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    if not root.is_dir():
        raise StudioError("is a file", root, advice=f"Choose the folder that holds {PAIRS.looks_for}.")
    job.begin("Listing pairs", unit="files")
    rejects: list[Reject] = []
    pictures, masks = options["folders"] or {}, options["mask_folders"] or {}
    named = [*pictures.values(), *masks.values()]
    nested = find_nested(root, _is_tree)
    if named or not nested.splits:
        nested = find_nested(root, partial(_has_folders, named))
    members: Sequence[_Member] = ()
    matches: list[_Match] = []
    for place, split in (nested.splits or {root: ""}).items():
        if not named and (tree := _tree_folders(place)):
            here, found = _TREE, _match_tree(*tree, rejects, job)
        else:
            folders = _chosen_folders(place, pictures, masks)
            here, found = tuple(folders), _match_stems(folders, rejects, job)
        if here != (members := members or here):
            keys = (", ".join(member.key for member in each) for each in (here, members))
            raise StudioError("holds {}, where another split holds {}".format(*keys), place)
        prefix = f"{place.relative_to(root).as_posix()}/" if split else ""
        matches += [replace(match, name=prefix + match.name, split=split) for match in found]
    pairs = _Pairs(
        members, options["encoding"], options["gray"], options["size"] is not None, options["fit"] == Fit.SHORTER
    )
    size = _record_size(matches[0], members, options) if matches else 0
    return Inventory(
        [Item(match.name, size, match.split, group=match.group, data=match.files) for match in matches],
        pairs.read,
        stamp_of(file for match in matches for file in match.files),
        rejects=rejects,
        warnings=nested.warnings(root, "pairs"),
        specs=pairs.specs(options["rename"] or {}),
        encode=pairs.encode,
    )


def _files_by_stem(folder: Path, rejects: list[Reject], job: Job) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, entry in walk(folder, job, list_unreadable(folder, rejects)):
        if IMAGE_NAME.search(name) or name.lower().endswith(".npy"):
            found.setdefault(name.rpartition(".")[0], []).append(entry.path)
    return found


def _match_tree(changed: Path, originals: Path, rejects: list[Reject], job: Job) -> Iterator[_Match]:
    """anns/<n>/<id>_<x>/ goes with rec/<n>/<id>_ori/."""

    def by_folder(top: Path) -> dict[str, dict[str, list[str]]]:
        folders: dict[str, dict[str, list[str]]] = {}
        for stem, files in _files_by_stem(top, rejects, job).items():
            folder, _, name = stem.rpartition("/")
            folders.setdefault(folder, {})[name.lower()] = files
        return folders

    ours = by_folder(originals)
    spelled = {folder[:-4]: folder for folder in ours if folder.lower().endswith("_ori")}
    unused = dict.fromkeys(ours)
    for folder, files in by_folder(changed).items():
        above, slash, name = folder.rpartition("/")
        # An id can hold underscores itself, so the longest start that has an original counts.
        ids = [above + slash + name.rsplit("_", cut)[0] for cut in range(1, name.count("_") + 2)]
        group = next((each for each in ids if each in spelled), ids[-1])
        original = spelled.get(group, f"{group}_ori")
        unused.pop(original, None)
        wanted = [
            (f"{top.name}/{place}/{stem}{suffix}", held.get(stem, []))
            for stem, suffix in (("img", ".jpg"), ("label", ".npy"))
            for top, place, held in ((originals, original, ours.get(original, {})), (changed, folder, files))
        ]
        # A picture of the mask often lies beside the array.
        found = [(name, [f for f in each if f.lower().endswith(name[-4:])] or each) for name, each in wanted]
        if fault := _fault(found):
            rejects.append(Reject(str(changed / folder), folder, fault[0], cause=fault[1]))
        else:
            yield _Match(folder, group, [each[0] for _, each in found])
    for folder in unused:
        reason = f"its partner is missing: none is in {changed.name}"
        rejects.append(Reject(str(originals / folder), folder, reason, cause=Cause.MISSING))


def _fault(found: Sequence[tuple[str, Sequence[str]]]) -> tuple[str, Cause] | None:
    for wanted, files in found:
        if not files:
            return f"its partner is missing: there is no {wanted}", Cause.MISSING
        if len(files) > 1:
            return f"{' and '.join(map(os.path.basename, files))} could each be {wanted}", Cause.REPEATED
    return None


def _chosen_folders(root: Path, pictures: Mapping[str, str], masks: Mapping[str, str]) -> dict[_Member, Path]:
    if not pictures:
        taken = {root / folder for folder in masks.values()}
        names = [folder.name for folder in subfolders(root) if folder not in taken]
        guessed = {} if masks else {name: name for name in names if _holds_masks(root / name)}
        pictures, masks = {name: name for name in names if name not in guessed}, masks or guessed
    if not pictures or len(pictures) + len(masks) < 2:
        advice = f"It must hold {PAIRS.looks_for}; or name the folders as KEY=FOLDER."
        raise StudioError("there are no two folders to pair, one of them of images", root, advice=advice)
    keys = [*pictures, *masks, _HEIGHT, _WIDTH, _NAME]
    if twice := [key for key in keys if keys.count(key) > 1]:
        raise StudioError(f"two features would both be called {twice[0]!r}", advice="Give that folder another key.")
    folders = {_Member(key): folder for key, folder in pictures.items()}
    for position, (key, folder) in enumerate(masks.items()):
        in_turn = list(pictures)[position if len(masks) == len(pictures) else 0]
        folders[_Member(key, max(filter(key.startswith, pictures), key=len, default=in_turn))] = folder
    found = {member: root / os.path.expanduser(folder) for member, folder in folders.items()}
    for path in found.values():
        if not path.is_dir():
            raise StudioError("no such folder", path)
    return found


def _holds_masks(folder: Path) -> bool:
    return bool(_MASK_FOLDER.search(folder.name)) or any(file.suffix.lower() == ".npy" for file in glimpse(folder, 0))


def _match_stems(folders: Mapping[_Member, Path], rejects: list[Reject], job: Job) -> Iterator[_Match]:
    listings = [(folder, _files_by_stem(folder, rejects, job)) for folder in folders.values()]
    for stem in sorted({stem for _, files in listings for stem in files}, key=natural_key):
        found = [(f"{folder.name}/{stem}.*", files.get(stem, [])) for folder, files in listings]
        if fault := _fault(found):
            rejects.append(Reject(next(files[0] for _, files in found if files), stem, fault[0], cause=fault[1]))
        else:
            yield _Match(stem, "", [files[0] for _, files in found])


def _record_size(match: _Match, members: Sequence[_Member], options: Mapping[str, Any]) -> int:
    with suppress(OSError, StudioError):
        if options["encoding"] != "raw":
            return sum(map(os.path.getsize, match.files))
        header = images.read_header(Path(match.files[0]).read_bytes())
        width, height = options["size"] or (header.width, header.height)
        return width * height * sum(1 if member.mask_of or options["gray"] else 3 for member in members)
    return 0


@dataclass(frozen=True)
class _Pairs:
    members: Sequence[_Member]
    """Images come before masks."""
    encoding: str
    gray: bool
    resized: bool
    keeps_proportions: bool

    def read(self, item: Item) -> Iterator[Sample | Reject]:
        pictures: dict[str, Picture] = {}
        masks: list[Mask] = []
        notes: list[tuple[str, str]] = []
        for member, file in zip(self.members, item.data, strict=True):
            try:
                data = Path(file).read_bytes()
                if member.mask_of:
                    picture = images.picture_from_array(member.key, _mask_values(data))
                    _check_size(picture, pictures[member.mask_of])
                    masks.append(Mask(picture, member.mask_of))
                else:
                    pictures[member.key] = picture = self._picture(member.key, data)
                    first = pictures[self.members[0].key]
                    alike = same_proportions((picture.width, picture.height), (first.width, first.height))
                    # A record stores one height and one width.
                    if not self.resized or (self.keeps_proportions and not alike):
                        _check_size(picture, first)
                # What has been decoded here has lost its later pages.
                if picture.encoded is not data and not is_npy(data):
                    notes.append((file, lost_pages(images.picture_from_bytes(member.key, data))))
            except MediaError as error:
                shown = Sample(item.name, tuple(pictures.values()))
                yield replace(Reject.of_error(file, item.name, error), sample=shown)
                return
        yield (sample := Sample(item.name, tuple(pictures.values()), tuple(masks)))
        yield from (Reject(file, item.name, note, kept=True, sample=sample) for file, note in notes if note)

    def _picture(self, key: str, data: bytes) -> Picture:
        picture = images.picture_from_bytes(key, data)
        if picture.dtype != "uint8" and (self.gray or self.encoding in ("raw", "jpeg")):
            raise Unfit(f"its {picture.dtype} pixels do not fit uint8; the keep encoding stores them as they are")
        if picture.orientation == 1:
            return picture
        # Masks are drawn on the picture as viewers show it, so they must not be turned with it.
        return conform_picture(picture, Target(self.encoding))[0]

    def encode(self, sample: Sample) -> dict[str, Feature]:
        first = sample.images[0]
        features = {_HEIGHT: int_feature(first.height), _WIDTH: int_feature(first.width)}
        features[_NAME] = bytes_feature(sample.name)
        for picture in sample.images:
            pixels = picture.array
            if pixels is not None and not self.gray and picture.channels != 3:
                pixels = pixels[:, :, [0, 0, 0] if picture.channels < 3 else [0, 1, 2]]
            features[picture.key] = bytes_feature(picture.encoded or b"" if pixels is None else pixels.tobytes())
        for mask in sample.masks:
            ids = images.mask_values(mask.picture)
            stored = ids.tobytes() if self.encoding == "raw" else images.encode_image(ids, "png")
            features[mask.picture.key] = bytes_feature(stored)
        return features

    def specs(self, renamed: Mapping[str, str]) -> dict[str, dict[str, Any]]:
        sizes = {"height": renamed.get(_HEIGHT, _HEIGHT), "width": renamed.get(_WIDTH, _WIDTH)}
        stored = {"storage": "raw", "dtype": "uint8"} if self.encoding == "raw" else {"storage": "encoded", "dtype": ""}
        return {_NAME: {"role": "name"}} | {
            member.key: {
                "role": "mask" if member.mask_of else "image",
                "image": renamed.get(member.mask_of, member.mask_of),
                "shape": [],
                "parts": sizes,
                **stored,
            }
            for member in self.members
        }


def _check_size(picture: Picture, other: Picture) -> None:
    if (picture.width, picture.height) != (other.width, other.height):
        raise Unfit(
            f"the sizes differ: {picture.key} is {picture.width} x {picture.height},"
            f" and {other.key} is {other.width} x {other.height}",
            why=Cause.WRONG_SIZE,
        )


def _mask_values(data: bytes) -> Array:
    if is_npy(data):
        values = from_npy(data)
    else:
        picture = images.picture_from_bytes("mask", data)
        plain = picture.channels < 3 or images.read_header(data).mode == "P"
        values = images.mask_values(picture) if plain else images.pixels_of(picture)[:, :, :3]
    if values.ndim == 3 and values.size and np.all(values == values[:, :, :1]):
        values = values[:, :, 0]
    if values.ndim != 2 or not values.size or values.dtype.kind == "c":
        reason = f"a mask has one whole number for each pixel, and this has the shape {values.shape}"
        raise Unfit(reason, why=Cause.BAD_ANNOTATION)
    unfit = values[~((values >= 0) & (values <= 255) & (values == np.floor(values)))] if values.dtype != bool else []
    if len(unfit):
        raise Unfit(f"the mask holds {unfit[0]}, which does not fit uint8", why=Cause.BAD_ANNOTATION)
    return values.astype(np.uint8)


PAIRS = Source(
    "pairs",
    "Image pairs",
    "anns/<n>/<id>_<x>/ and rec/<n>/<id>_ori/ with img.jpg and label.npy, or folders whose files share names",
    _recognise,
    _scan,
    (
        _FOLDERS,
        _MASKS,
        replace(ENCODING, default="raw"),
        QUALITY,
        SIZE,
        FIT,
        INTERPOLATION,
        GRAY,
        replace(BGR, default=True, help="Raw pixels are in OpenCV's channel order, unless this is switched off"),
        replace(SPLIT, default={"train": 0.9, "test": 0.1}, unset="train=0.9,test=0.1"),
    ),
)

"""The image files that records name by a path.

A path is only ever compared with what lies in the allowed folders, from its end. It is never opened as it stands.
"""

from __future__ import annotations

import contextlib
import filecmp
import os
import re
import uuid
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from ..errors import MediaError
from ..media.text import lenient_text
from ..records.dataset import Dataset
from ..records.split_names import purpose_of, split_named
from ..storage.address import is_remote
from ..storage.files import folded
from ..storage.image_index import ImageIndex, Parts, index_of, is_vast, shared_end
from ..storage.stamp import stamp_of
from ..storage.walk import IMAGE_NAME
from .spec import FeatureSpec, Storage

LONGEST_PATH = 1024
_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_USUAL_SUFFIXES = (".jpg", ".png", ".jpeg", ".JPEG")
_MOST_PARTS = 24
_MOST_STARTS = 16


class PictureFileError(MediaError):
    """No file, or more than one, fits a path."""


def roots_of(dataset: Dataset) -> tuple[str, ...]:
    """The folders that were opened, and those of the files that were opened on their own. None is remote."""
    own = dict.fromkeys(shard.file.path.parent for shard in dataset.shards)
    loose = (folder for folder in own if not any(map(folder.is_relative_to, dataset.opened_folders)))
    return tuple(str(each) for each in (*dataset.opened_folders, *loose) if not is_remote(each))


def parts_of(path: bytes) -> Parts:
    """Its folders and name, without any that could lead up or to another drive."""
    text = path[-LONGEST_PATH:].decode(errors="surrogateescape").strip("\0 \t\r\n\"'")
    if _URL.match(text):
        text = unquote(re.split(r"[?#]", text)[0] if text[:4].lower() == "http" else text)
    parts: list[str] = []
    for part in re.split(r"[\\/]", re.sub(r"^[A-Za-z]:", "", text)):
        if part == "..":
            del parts[-1:]
        elif part.strip(". "):
            parts.append(part)
    return tuple(parts[-_MOST_PARTS:])


def read_picture(path: bytes, spec: FeatureSpec) -> bytes:
    file = find_picture(path, spec)
    try:
        return Path(file).read_bytes()
    except OSError as error:
        raise PictureFileError(f"the picture {file} cannot be read: {error.strerror}") from error


def find_picture(path: bytes, spec: FeatureSpec) -> str:
    """The real path of the file with the longest end in common. The folder that the user picked goes first."""
    parts, stated = parts_of(path), lenient_text(path[-LONGEST_PATH:])
    folders = folders_of(spec)
    for group in (folders[:1], folders[1:]) if spec.picture_folder else (folders,):
        files = _best(parts, group) if parts else []
        if len(files) > 1 and not _are_copies(files):
            raise PictureFileError(f"the picture {stated} could be {' or '.join(files[:3])}, so none is shown")
        if files:
            return files[0]
    where = " or ".join(folders[:3]) or "the dataset's folder"
    partly = any(not is_vast(each) and not index_of(each).whole for each in folders)
    advice = ", where there are too many files to look through; pick a folder nearer to it" if partly else ""
    raise PictureFileError(f"the picture {stated} was not found in {where}{advice}")


def _are_copies(files: Sequence[str]) -> bool:
    """As an export into the dataset's own folder leaves them."""
    with contextlib.suppress(OSError):
        return all(filecmp.cmp(files[0], other, shallow=False) for other in files[1:])
    return False


def stamp_of_pictures(specs: Iterable[FeatureSpec]) -> str:
    """For the keys of caches. It changes with any image file that the specs could name, and is empty without paths."""
    folders = sorted({folder for each in specs if each.storage is Storage.PATH for folder in folders_of(each)})
    indexes = [index_of(folder, fresh=True) for folder in folders]
    if not all(each.whole for each in indexes):
        return uuid.uuid4().hex
    stamp = stamp_of(sorted(path for each in indexes for path in each.paths()))
    return stamp.digest + stamp.marks if folders else ""


def about_copying(specs: Iterable[FeatureSpec]) -> list[str]:
    """Notes for a copy of the records."""
    return [
        f"The pictures that {spec.key!r} names were not copied. To see them with the copy, put them in its folder, "
        f"or pick theirs in the Meaning panel (picture_folder): they are in {' or '.join(folders_of(spec)[:3])}."
        for spec in specs
        if spec.storage is Storage.PATH
    ]


def folders_of(spec: FeatureSpec) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (spec.picture_folder, *spec.roots))))


def _best(parts: Parts, folders: Sequence[str]) -> list[str]:
    """The files that fit best, and equally well."""
    real = [os.path.join(os.path.realpath(each), "") for each in folders]

    def allowed(files: Sequence[str]) -> list[str]:
        resolved = dict.fromkeys(map(os.path.realpath, files))
        return [each for each in resolved if each.startswith(tuple(real)) and os.path.isfile(each)]

    # The whole path cannot be bettered, so it needs no listing.
    whole = [file for folder in folders for end in _whole_ends(parts, folder) for file in _at(folder, end)]
    if IMAGE_NAME.search(parts[-1]) and (files := allowed(whole)):
        return files
    ranked: dict[tuple[int, bool], list[str]] = {}
    wanted = tuple(map(folded, parts[:-1]))
    for folder in folders:
        index = index_of(folder)
        least = index.longest_folder_end(wanted)
        for found in {*index.named(parts[-1]), *_direct(parts, folder, index)}:
            # Numbered names repeat from folder to folder, so a file that is missing from its own is not borrowed.
            above = tuple(map(folded, (os.path.basename(folder), *found[:-1])))
            if shared_end(wanted, above[1:]) >= least and not _of_other_splits(wanted, above):
                exact = parts[-1] in (found[-1], IMAGE_NAME.sub("", found[-1]))
                ranked.setdefault((shared_end(wanted, above), exact), []).append(os.path.join(folder, *found))
    return next(filter(None, (allowed(sorted(ranked[rank])) for rank in sorted(ranked, reverse=True))), [])


def _of_other_splits(one: Parts, other: Parts) -> bool:
    """As val/cat and train/cat are: where they part, each is named after a split."""
    shared = shared_end(one, other)
    splits = [split_named(each[-shared - 1]) if len(each) > shared else "" for each in (one, other)]
    return all(splits) and purpose_of(splits[0]) != purpose_of(splits[1])


def _whole_ends(parts: Parts, folder: str) -> list[Parts]:
    """The path as one that starts at the folder, or passes through it."""
    own = Path(folder).parts[1:]
    return [parts, parts[len(own) :]] if own and parts[: len(own)] == own != parts else [parts]


def _direct(parts: Parts, folder: str, index: ImageIndex) -> Iterator[Parts]:
    """The path's ends that lead to a file from the folder, or from one of their own name where not all were listed."""
    for first in range(len(parts)):
        starts = [] if index.whole or not first else index.folders_named(parts[first - 1])[:_MOST_STARTS]
        for start in ((), *starts):
            end = (*start, *parts[first:])
            # A listing knows the letter case, which some file systems overlook.
            if not (index.whole and first == len(parts) - 1):
                yield from ((*end[:-1], os.path.basename(file)) for file in _at(folder, end))


def _at(folder: str, end: Parts) -> list[str]:
    if os.name == "nt" and any(":" in part for part in end):
        return []
    path = os.sep.join((folder, *end))
    paths = [path] if IMAGE_NAME.search(path) else [path + suffix for suffix in _USUAL_SUFFIXES]
    return list(filter(os.path.lexists, paths))

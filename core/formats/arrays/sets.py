"""Which array files belong together, and what each array is for."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ...errors import StudioError
from ...records.split_names import split_in, without_split
from ...run.jobs import Job
from ...storage.walk import Unreadable, files_in, files_named
from ..common.columns import IGNORE, IMAGE, LABEL, chosen_roles
from . import cifar
from .files import Stored, arrays_in

VALUES, CLASS_NAMES = "values", "class_names"
ROLES = (IMAGE, LABEL, VALUES, CLASS_NAMES, IGNORE)
_ENDING = re.compile(r"(\.np[yz]|[-._]idx\d?([-._]\w+)?|[-._]ubyte)(\.gz)?$", re.IGNORECASE)
FILE_NAME = re.compile(f"{_ENDING.pattern}|{cifar.BATCH_NAME.pattern}", re.IGNORECASE)
_LABEL_NAME = re.compile(r"(.*[-_.])?(y|ys|labels?|lbls?|targets?|class)|arr_1", re.IGNORECASE)
_NAMES_NAME = re.compile(r"(list_)?classes|(class|label|target)_?names", re.IGNORECASE)
_PARTNERS = {"images": "labels", "image": "label", "data": "labels", "x": "y", "X": "y"}
_LEAST_SIDE = 8
_FLAT_PICTURES = {784: (28, 28)}


@dataclass
class ArraySet:
    """Arrays whose rows make records together."""

    name: str
    split: str
    arrays: dict[str, Stored] = field(default_factory=dict)


def is_array_file(path: Path) -> bool:
    return bool(_ENDING.search(path.name)) or cifar.is_batch(path)


def array_sets(source: Path, job: Job, unreadable: Unreadable) -> list[ArraySet]:
    root = source if source.is_dir() else source.parent
    paths = (
        filter(is_array_file, files_named(root, FILE_NAME, job, unreadable))
        if source.is_dir()
        else _with_partner(source)
    )
    # torchvision keeps each file both packed and unpacked.
    files = [path for path in paths if path == source or path.suffix != ".gz" or not path.with_suffix("").is_file()]
    sets: dict[tuple[str, str], ArraySet] = {}
    for path in files:
        job.check()
        relative = path.relative_to(root)
        if cifar.is_batch(path):
            split = "test" if "test" in path.name else "train"
            sets[relative.as_posix(), split] = ArraySet(relative.as_posix(), split, cifar.batch_arrays(path))
            continue
        stem, outer = _split_off(_ENDING.sub("", path.name))
        outer = outer or split_in(relative.parts[:-1])
        for member, stored in arrays_in(path).items():
            name, split = _split_off(member) if member else (stem, "")
            place = (relative if member else relative.parent).as_posix()
            split, name = split or outer, name or "data"
            together = sets.setdefault((place, split), ArraySet("" if place == "." else place, split))
            if name in together.arrays:
                cause = f"holds the array {name}, and so does {together.arrays[name].path}"
                raise StudioError(cause, path, advice="Keep one of the two in the source.")
            together.arrays[name] = stored
    if not sets:
        raise StudioError("no array was found here", source)
    return list(sets.values())


def _with_partner(path: Path) -> list[Path]:
    """The labels come along with a file of images: x_train.npy with y_train.npy."""
    words = re.split(r"([-_.])", _ENDING.sub("", path.name))
    wanted = "".join(_PARTNERS.get(word, word) for word in words).casefold()
    if wanted == "".join(words).casefold() or path.suffix.lower() == ".npz":
        return [path]
    beside = files_in(path.parent, _ENDING.search)
    return [path, *[each for each in beside if _ENDING.sub("", each.name).casefold() == wanted][:1]]


def _split_off(name: str) -> tuple[str, str]:
    """x_train gives x and train. MNIST calls its test set t10k."""
    name = re.sub(r"(?<![a-z0-9])t10k", "test", name)
    split = split_in([name])
    return without_split(name, split) if split else name, split


def picture_shape(stored: Stored) -> tuple[tuple[int, ...], bool] | None:
    """Of one row as a picture, and whether its channels come first."""
    shape = stored.shape[1:]
    if len(shape) == 1:
        return (_FLAT_PICTURES[shape[0]], False) if shape[0] in _FLAT_PICTURES else None
    if len(shape) == 2 or (len(shape) == 3 and shape[2] in (1, 3, 4)):
        return shape, False
    return (shape, True) if len(shape) == 3 and shape[0] in (1, 3, 4) else None


def roles_of(sets: Sequence[ArraySet], chosen: Mapping[str, str] | None) -> dict[str, str]:
    first: dict[str, Stored] = {}
    for each in sets:
        first |= {name: stored for name, stored in each.arrays.items() if name not in first}
    names = list(first)
    roles = {names[place]: role for place, role in chosen_roles(names, chosen, ROLES).items()}
    for role, count in Counter(roles.values()).items():
        if count > 1 and role in (IMAGE, LABEL, CLASS_NAMES):
            raise StudioError(f"only one array can be {role}")
    usable = {name: stored for name, stored in first.items() if stored.dtype != "O" and stored.shape and stored.span}
    for name, role in roles.items():
        if role != IGNORE and name not in usable:
            raise StudioError(f"{name} is not a plain array of numbers or text", first[name].path)
        if role == IMAGE and not (picture_shape(usable[name]) and np.dtype(usable[name].dtype) == np.uint8):
            cause = f"{name} is {described(usable[name])}, and images must be uint8 with a height and a width"
            raise StudioError(cause, usable[name].path, advice=f"Make it {VALUES}.")
        if role == LABEL and usable[name].row_bytes != np.dtype(usable[name].dtype).itemsize:
            raise StudioError(f"{name} is {described(usable[name])}, and a label is one value a row", usable[name].path)
    free = sorted(usable.keys() - roles.keys(), key=lambda name: (-usable[name].row_bytes, "coarse" in name, name))
    guesses = {
        IMAGE: [name for name in free if _looks_like_pictures(usable[name])],
        CLASS_NAMES: [name for name in free if _NAMES_NAME.fullmatch(name) and _lists_names(usable, name)],
        LABEL: [name for name in free if _LABEL_NAME.fullmatch(name) and _has_one_value(usable[name])],
    }
    for role, found in guesses.items():
        if found and role not in roles.values() and (role == IMAGE or IMAGE in roles.values()):
            roles[found[0]] = role
    return {name: roles.get(name, VALUES if name in usable else IGNORE) for name in names}


def described(stored: Stored) -> str:
    dtype = np.dtype(stored.dtype)
    kind = "text" if dtype.kind in "SU" else "objects" if dtype.kind == "O" else dtype.name
    return f"{' x '.join(map(str, stored.shape)) or 'one'} {kind}"


def _looks_like_pictures(stored: Stored) -> bool:
    found = picture_shape(stored) if np.dtype(stored.dtype) == np.uint8 else None
    return found is not None and sorted(found[0])[-2] >= _LEAST_SIDE


def _has_one_value(stored: Stored) -> bool:
    return stored.row_bytes == np.dtype(stored.dtype).itemsize


def _lists_names(arrays: Mapping[str, Stored], name: str) -> bool:
    return np.dtype(arrays[name].dtype).kind in "SU" and len(arrays[name].shape) == 1

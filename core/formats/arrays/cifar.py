"""CIFAR-10 and CIFAR-100, as pickles and in their binary form."""

from __future__ import annotations

import re
from pathlib import Path

import numpy as np

from ...errors import StudioError
from ...schema.class_names import read_unchosen
from ...storage.stamp import note_read
from ...storage.text import decode_names
from .files import Stored, pickled_dictionary

BATCH_NAME = re.compile(r"^(data_batch_\d+|test_batch|train|test)(\.bin)?$")
IMAGE_KEY = "image"
_SHAPE, _PIXELS = (3, 32, 32), 3 * 32 * 32
_PICKLED = {"labels": "label", "fine_labels": "fine_label", "coarse_labels": "coarse_label", "filenames": "filename"}
_NAMES = {
    "label": ("batches.meta", "label_names", "batches.meta.txt"),
    "fine_label": ("meta", "fine_label_names", "fine_label_names.txt"),
    "coarse_label": ("meta", "coarse_label_names", "coarse_label_names.txt"),
}


def is_batch(path: Path) -> bool:
    """Other things are called train and train.bin too."""
    if not BATCH_NAME.search(path.name):
        return False
    if "batch" in path.name:
        return True
    if path.suffix:
        return path.stat().st_size % (_PIXELS + 2) == 0 or path.with_name("fine_label_names.txt").exists()
    with open(path, "rb") as file:
        return file.read(1) == b"\x80"


def batch_arrays(path: Path) -> dict[str, Stored]:
    note_read(path)
    if path.suffix:
        labels = ["label"] if "batch" in path.name else ["coarse_label", "fine_label"]
        count, rest = divmod(path.stat().st_size, stride := _PIXELS + len(labels))
        if rest:
            raise StudioError(f"is cut short: its size is not a multiple of CIFAR's {stride:,} bytes a record", path)
        found = {IMAGE_KEY: Stored(str(path), "u1", (count, *_SHAPE), len(labels), stride=stride)}
        return found | {name: Stored(str(path), "u1", (count,), at, stride=stride) for at, name in enumerate(labels)}
    batch = pickled_dictionary(path)
    data = batch.get("data")
    if not isinstance(data, np.ndarray) or data.dtype != np.uint8 or data.shape[1:] != (_PIXELS,):
        raise StudioError(f"is not a CIFAR batch: it needs `data`, with {_PIXELS:,} bytes a row", path)
    found = {IMAGE_KEY: Stored(str(path), "u1", (len(data), *_SHAPE), member="data", packed=True, pickled=True)}
    for key in [key for key in _PICKLED if key in batch]:
        try:
            values = np.asarray(batch[key])
        except ValueError:
            values = np.zeros(())
        if values.ndim != 1 or values.dtype.kind not in "iuSU":
            raise StudioError(f"its {key} are not a list of numbers or names", path)
        found[_PICKLED[key]] = Stored(str(path), values.dtype.str, values.shape, member=key, packed=True, pickled=True)
    return found


def class_names(folder: Path, label: str, warnings: list[str]) -> tuple[dict[int, str], Path | None]:
    """And the file that they are from."""
    if label not in _NAMES:
        return {}, None
    pickle, key, text = _NAMES[label]
    if (path := folder / text).is_file():
        listed = dict(read_unchosen(path, warnings, by_line=True).names)
        return dict(enumerate(listed[0].split())) if listed.keys() == {0} else listed, path
    if (path := folder / pickle).is_file() and isinstance(names := pickled_dictionary(path, "bytes").get(key), list):
        as_bytes = all(isinstance(name, bytes) for name in names)
        return dict(enumerate(decode_names(names, path) if as_bytes else map(str, names))), path
    return {}, None

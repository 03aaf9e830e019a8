"""Image files in a folder for each class."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ...run.jobs import Job
from ..common.export import Entry, Exporting, FileSink, picture_stem
from ..common.levels import Levels


class _Row(NamedTuple):
    label: str
    files: list[tuple[str, bytes, str]]
    """The stem, the bytes and the suffix of each."""


def _encode(levels: Levels, entry: Entry) -> _Row:
    sample = entry.picture_sample()
    label = str(sample.labels[0]) if sample.labels else ""
    # Among the images of a class, a mask would be taken for one of them.
    masks = [] if label else [each.picture for each in sample.masks if each.instance is None]
    if len(sample.labels) > 1:
        entry.count("records with several labels were filed under the first")
    files = [
        (picture_stem(entry, sample, each), *entry.image_file(each, levels, sample.name))
        for each in (*sample.images, *masks)
    ]
    return _Row(label, files)


class ImagesSink(FileSink[_Row]):
    kind = "images"
    title = "Image folders"
    note = "A folder for each class. Stored files are not re-encoded."

    def __init__(self, exporting: Exporting, job: Job) -> None:
        super().__init__(exporting, job)
        self.encode = partial(_encode, Levels(exporting.records, exporting.schema, job))

    def write_split(self, split: str, rows: Iterator[_Row]) -> None:
        folders = {"": self.split_folder(split)}
        for label, files in rows:
            if label not in folders:
                folders[label] = self.names.claim(folders[""], label)
            for stem, data, suffix in files:
                self.new_file(folders[label], stem, suffix).write_bytes(data)

"""Image files in a folder for each class."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..common.export import Entry, FileSink, picture_stem


class _Row(NamedTuple):
    label: str
    files: list[tuple[str, bytes, str]]
    """The stem, the bytes and the suffix of each."""


def _encode(entry: Entry) -> _Row:
    sample = entry.picture_sample()
    label = str(sample.labels[0]) if sample.labels else ""
    # Among the images of a class, a mask would be taken for one of them.
    masks = [] if label else [each.picture for each in sample.masks if each.instance is None]
    if len(sample.labels) > 1:
        entry.count("records with several labels were filed under the first")
    pictures = (*sample.images, *masks)
    return _Row(label, [(picture_stem(entry, sample, each), *entry.image_file(each, sample.name)) for each in pictures])


class ImagesSink(FileSink[_Row]):
    kind = "images"
    title = "Image folders"
    note = "A folder for each class. Stored files are not re-encoded."
    encode = staticmethod(_encode)

    def write_split(self, split: str, rows: Iterator[_Row]) -> None:
        folders = {"": self.split_folder(split)}
        for label, files in rows:
            if label not in folders:
                folders[label] = self.names.claim(folders[""], label)
            for stem, data, suffix in files:
                self.new_file(folders[label], stem, suffix).write_bytes(data)

"""Image files in a folder for each class."""

from __future__ import annotations

from functools import partial

from ...sample import Sample
from ..common.output import Entry, Output, picture_stem


def write_images(output: Output) -> None:
    for split in output.splits:
        output.each_picture_record(split, partial(_write, output, output.split_folder(split), {}))


def _write(output: Output, top: str, folders: dict[str, str], entry: Entry, sample: Sample) -> None:
    label = str(sample.labels[0]) if sample.labels else ""
    if label and label not in folders:
        folders[label] = output.names.claim(top, label)
    # Among the images of a class, a mask would be taken for one of them.
    masks = [] if label else [each.picture for each in sample.masks if each.instance is None]
    files = [
        (picture_stem(entry, sample, each), *output.image_file(each, sample.name)) for each in (*sample.images, *masks)
    ]
    for stem, data, suffix in files:
        output.new_file(folders.get(label, top), stem, suffix).write_bytes(data)
    if len(sample.labels) > 1:
        output.changes["records with several labels were filed under the first"] += 1

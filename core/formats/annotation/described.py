"""Images whose annotations are about the whole of them: any number of classes, and captions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...output.plan import Item
from ...run.jobs import Job
from ...sample import Label, Sample
from ...storage.stamp import stamp_of
from ..common.columns import encode_values
from ..common.pictures import read_picture
from ..source import Inventory
from .finder import Found
from .inventory import Annotations, settled_splits, size_of

CAPTION_KEY = "image/caption"
LAYOUT = "classification"


@dataclass(frozen=True, slots=True)
class Described:
    """An Item's `data`."""

    name: str
    """Of the Item."""
    image: Found
    split: str = ""
    labels: Sequence[Label] = ()
    captions: Sequence[str] | None = None
    """None where the source has no captions at all."""


def sample_of(described: Described) -> Sample:
    texts = {} if described.captions is None else {CAPTION_KEY: tuple(described.captions)}
    picture = read_picture(described.image.path)
    return Sample(described.image.name, (picture,), labels=tuple(described.labels), texts=texts)


def _read(item: Item) -> Iterator[Sample]:
    yield sample_of(item.data)


def labels_of(names: Iterable[str], numbers: Mapping[str, int]) -> tuple[Label, ...]:
    return tuple(Label(numbers[name], name) for name in dict.fromkeys(names))


def described_inventory(
    images: Sequence[Described], found: Annotations, options: Mapping[str, Any], job: Job
) -> Inventory:
    """`found` has all but the entries."""
    splits = settled_splits([each.split for each in images], options, found.warnings)
    images_with = Counter(label.id for each in images for label in each.labels)
    items = []
    for each, split in zip(images, splits, strict=True):
        job.check()
        # An image is shared out with its rarest class, which is the one most easily missed by a split.
        rarest = min((label.id for label in each.labels), key=lambda id: (images_with[id], id), default=None)
        items.append(Item(each.name, size_of(each.image.path), split, each.image.relative, rarest, data=each))
    classes = dict(sorted((number, name) for name, number in found.numbers.items()))
    stamp = stamp_of([*found.files, *(each.image.path for each in images)])
    warnings = [*found.warnings, *found.finder.warnings()]
    return Inventory(items, _read, stamp, classes, found.rejects, warnings, extra=encode_values)

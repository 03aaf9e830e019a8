"""What the user chooses. The choices become the defaults of the generated module's arguments."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from ..options import NO_LIMIT, Form, Option
from ..output import options as build
from .dialects import Framework
from .survey import MAX_RECORDS


class Normalization(StrEnum):
    NONE = "none"
    UNIT = "unit"
    SIGNED = "signed"
    IMAGENET = "imagenet"


FRAMEWORK = Option(
    "for", "For", "The library that the module is written for", Form.CHOICE, Framework.TENSORFLOW.value,
    tuple(each.value for each in Framework), titles={Framework.TENSORFLOW: "TensorFlow", Framework.TORCH: "PyTorch"},
    required=True,
)  # fmt: skip
SPLIT = Option("split", "Split", "Read only the files of this split", Form.NAME, unset="All")
SIZE = replace(build.SIZE, help="Width and height for every picture, such as 224x224; boxes and joints follow")
NORMALIZE = Option(
    "normalize", "Values",
    "How images are normalised: unit is x / 255, signed is (x - 127.5) / 128, imagenet uses ImageNet's statistics",
    Form.CHOICE, Normalization.NONE.value, tuple(each.value for each in Normalization),
    titles={
        Normalization.NONE: "As stored",
        Normalization.UNIT: "x / 255",
        Normalization.SIGNED: "(x − 127.5) / 128",
        Normalization.IMAGENET: "ImageNet's statistics",
    },
)  # fmt: skip
BGR = Option("bgr", "Blue first (BGR)", "Give the colours in OpenCV's order", Form.FLAG, False)
FLIP = Option(
    "flip", "Flip at random",
    "Mirror half of the records. Boxes, masks and joints follow, and left and right joints change places.", Form.FLAG,
    False,
)  # fmt: skip
SHUFFLE = replace(build.SHUFFLE, help="A new order in each epoch", default=False)
AUGMENT = Option(
    "augment", "Augment for training", "Flip and shuffle a training split, and leave the other splits as they are",
    Form.FLAG, False,
)  # fmt: skip
BATCH = Option(
    "batch", "Batch size", "Records in a batch", Form.INTEGER, choices=("8", "16", "32", "64", "128", "256"),
    limits=(1, NO_LIMIT), unset="No batches",
)  # fmt: skip
MODULE_OPTIONS = (FRAMEWORK, SPLIT, SIZE, NORMALIZE, BGR, FLIP, SHUFFLE, AUGMENT, BATCH)

# The window has a button or a page for each of these.
READ_ALL = Option(
    "read_all", "Read all records", f"Take the features from every record, not from up to {MAX_RECORDS:,}", Form.FLAG,
    False,
)  # fmt: skip
INDEX = Option(
    "index", "Index files", "Also write an index file for each plain file into this folder", Form.PATH, metavar="DIR"
)
DESCRIPTION = Option(
    "description", "Description", "Print the `tfrecord` package's description in place of a module", Form.FLAG, False
)
LOADER_OPTIONS = (*MODULE_OPTIONS, READ_ALL, INDEX, DESCRIPTION)


@dataclass(frozen=True)
class Options:
    split: str | None = None
    size: tuple[int, int] | None = None
    """Width and height."""
    normalization: Normalization = Normalization.NONE
    bgr: bool = False
    flip: bool = False
    shuffle: bool = False
    batch_size: int | None = None
    augment: bool = False


def loader_arguments(values: Mapping[str, Any]) -> tuple[Framework, Options]:
    """What a `Blueprint` takes, for the parsed values of MODULE_OPTIONS."""
    return Framework(values[FRAMEWORK.name]), Options(
        split=values[SPLIT.name],
        size=values[SIZE.name],
        normalization=Normalization(values[NORMALIZE.name]),
        bgr=values[BGR.name],
        flip=values[FLIP.name],
        shuffle=values[SHUFFLE.name],
        batch_size=values[BATCH.name],
        augment=values[AUGMENT.name],
    )

"""What a source is. A new one is a module in this folder and a line in registry.py."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol, TypeAlias, runtime_checkable

from ..options import Form, Option, Section
from ..output.options import COMPRESSION, ONE_FILE, SEED, SHARDS, SHUFFLE, SPLIT, STRATIFY
from ..output.plan import Item, Producer, Reject
from ..output.trainers import AUTOMATIC_LAYOUT, FOLDER, INDEXES, TRAINER, TRAINERS
from ..records.example import Feature
from ..run.jobs import Job
from ..sample import Sample
from ..storage.stamp import Stamp
from .common.class_options import CLASS_OPTIONS, LIMIT
from .common.classing import Classing
from .common.columns import Columns

Encoder: TypeAlias = Callable[[Sample], dict[str, Feature]]
Reader: TypeAlias = Callable[[Item], Iterable[Sample | Reject]]
"""Runs in a worker, so it must be picklable and small: what belongs to one item travels in `Item.data`.

Annotations are in the picture's stored pixels, and follow it when it is turned or resized. A StudioError or
OSError ends the item with one Reject, and the build goes on.
"""


@runtime_checkable
class BulkReader(Protocol):
    """A Reader that makes its records itself, many at once. It gives Samples only for a look at a few."""

    def producer(self, renamed: Mapping[str, str]) -> Producer: ...


class Offer(str):
    """A warning, with the options that would settle it. The wizard makes a button of them."""

    options: Mapping[str, Any]

    def __new__(cls, text: str, **options: Any) -> Offer:
        made = super().__new__(cls, text)
        made.options = options
        return made


@dataclass(frozen=True)
class Unused:
    """Annotations of one form that lie in the source, and that the build does not read."""

    files: Sequence[str]
    """As they are named within the source."""
    form: str = ""
    """Such as "COCO" or "Label Studio", where it can be told."""
    kind: str = ""
    """The kind of source that would read them, if there is one."""


@dataclass(frozen=True)
class Inventory:
    """What a source holds."""

    items: Sequence[Item]
    """In an order that does not depend on the file system. A table's are `Rows`."""
    read: Reader
    stamp: Stamp
    """Of every file that is read."""
    classes: Mapping[int, str] = field(default_factory=dict)
    rejects: Sequence[Reject] = ()
    warnings: Sequence[str] = ()
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Further small files for the output folder, such as a label map."""
    specs: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """For the manifest, by key before renaming."""
    encode: Encoder | None = None
    """In place of a layout, for a source whose keys the user chooses."""
    extra: Encoder | None = None
    """Features to write beside the layout's."""
    layout: str | None = None
    """Set where what the source holds decides the layout."""
    shuffled: bool = False
    """An item's records are drawn at random already, so shards need no second shuffle within."""
    copies_jpegs: bool = False
    """Its JPEGs were prepared for training already, so those that need no change need not be decoded."""
    highest_id: int = 0
    """Of a class, where the data may have more than `classes` names. Only a build for a trainer needs it."""
    unused: Sequence[Unused] = ()
    """Each is among the warnings too, once `scan_source` has given the Inventory."""
    variety: str = ""
    """A name that needs no translation, where a kind has several forms: "OpenPose"."""
    idle: Collection[str] = ()
    """The options that can do nothing for this source, which the wizard hides."""
    classing: Classing = field(default_factory=Classing)
    """Where its items hold their classes."""


@dataclass(frozen=True)
class Source:
    kind: str
    title: str
    looks_for: str
    """Completes "It looks for ..."."""
    recognise: Callable[[Path], bool]
    """Must be quick on a huge tree."""
    scan: Callable[[Path, Mapping[str, Any], Job], Inventory]
    """Takes the path and every option's value by name."""
    own_options: tuple[Option, ...] = ()
    """Without PICTURE_OPTIONS, pictures are stored as they are read. One named as a common option replaces it."""
    columns: Callable[[Path, Mapping[str, Any], Job], Columns] | None = None
    """For a source with the option `columns`: a quick look at them, for the wizard."""
    for_trainers: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """By trainer, further defaults that change for it."""
    light_workers: bool = False
    """It may have no pictures, so its workers import what pictures need only once they meet one."""

    @property
    def options(self) -> dict[str, Option]:
        own = {option.name: option for option in self.own_options}
        layouts = set(own["layout"].choices if "layout" in own else ())
        trainers = tuple(name for name, trainer in TRAINERS.items() if layouts.intersection(trainer.layouts))
        first = {TRAINER.name: replace(TRAINER, choices=trainers)} if trainers else {}
        # HMR's records have no class, nor have those whose keys the user chooses.
        common = (*(CLASS_OPTIONS if layouts - {"hmr"} else ()), *COMMON_OPTIONS)
        return first | own | {option.name: own.get(option.name, option) for option in common}

    def options_for(self, trainer: str | None) -> dict[str, Option]:
        """With the defaults that this trainer has."""
        options = self.options
        if trainer is None:
            return options
        fitting = (*TRAINERS[trainer].layouts, AUTOMATIC_LAYOUT)
        layout = next(each for each in options["layout"].choices if each in fitting)
        defaults = {"layout": layout, INDEXES.name: FOLDER, **self.for_trainers.get(trainer, {})}
        return options | {name: replace(options[name], default=value) for name, value in defaults.items()}


def list_unreadable(root: Path, rejects: list[Reject]) -> Callable[[str, OSError], None]:
    """For `walk`: puts what cannot be read under `root` on the bad list."""
    return lambda name, error: rejects.append(Reject.of_error(root / name, name, error))


_LAYOUT_TITLES = {
    AUTOMATIC_LAYOUT: "From the columns",
    "classification": "Image and class, as in ImageNet",
    "simple": "Image with its size and label",
    "minimal": "Image and label only",
    "webface": "Faces, as in WebFace",
    "detection": "Objects, as in the Object Detection API",
    "deeplab": "Image and mask, as in DeepLab",
    "frames": "Frames with their joints",
    "hmr": "One person a record, as in HMR",
}


def layout_option(*names: str) -> Option:
    """The layouts that a source can be written in, its default first."""
    return Option(
        "layout", "Layout", "Which keys a record has", Form.CHOICE, names[0], names, section=Section.RECORDS,
        titles=_LAYOUT_TITLES,
    )  # fmt: skip


RENAME = Option("rename", "Rename keys", "Give keys other names, as OLD=NEW", Form.PAIRS, section=Section.RECORDS)
TEXT_ENCODING = Option(
    "text_encoding", "Text encoding", "Such as utf-8, gbk or cp1252, if the guess is wrong", Form.TEXT, unset="Guessed"
)  # fmt: skip
COMMON_OPTIONS = (LIMIT, TEXT_ENCODING, RENAME, SPLIT, STRATIFY, SHUFFLE, SEED, SHARDS, ONE_FILE, COMPRESSION, INDEXES)

"""All that a module is written from, and the parts of it that both frameworks share."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from ..errors import StudioError
from ..records.counts import count_of
from ..records.dataset import Dataset
from ..records.example import RecordKind
from ..records.record_file import Compression
from ..records.split_names import is_training
from ..schema.picture_files import folders_of
from ..schema.spec import Role
from ..storage.address import is_remote
from ..storage.image_index import is_vast
from ..storage.walk import IMAGE_NAME, relative_name
from .dialects import DIALECTS, Framework, entry, listed, quoted
from .fields import make_fields
from .files import name_list
from .geometry import make_geometry
from .layout import comment, function, table
from .options import Normalization, Options
from .survey import Survey

_SHUFFLE_RECORDS = 10_000
_SHUFFLE_BYTES = 512 << 20
_STATISTICS = {
    Normalization.UNIT: (0.0, 255.0),
    Normalization.SIGNED: (127.5, 128.0),
    Normalization.IMAGENET: (114.495, 57.63),
}
_IMAGENET_COLOURS = ((123.675, 116.28, 103.53), (58.395, 57.12, 57.375))
_HELP = {
    "split": "one of the keys of FILES, or None for all",
    "size": "(height, width) for every picture; annotations follow",
    "normalize": "(mean, deviation), to give images as (x - mean) / deviation in float32",
    "bgr": "blue first",
    "flip": "mirror half of the records at random, with their annotations",
    "shuffle": "a new order in each epoch",
    "folder": "a copy of FOLDER to read instead, as on another machine",
    "pictures": "the folder of the image files that records name, if not one of PICTURE_FOLDERS",
}


class NeedsResizeError(StudioError):
    """Pictures of several sizes were to be batched."""


class Blueprint:
    def __init__(self, dataset: Dataset, survey: Survey, framework: Framework, options: Options) -> None:
        self.dataset, self.survey, self.framework, self.options = dataset, survey, framework, options
        self.notes = _about_files(dataset, survey)
        self.examples = survey.kind is not RecordKind.OTHER
        one_size = bool(options.batch_size and not options.size)
        self.fields = make_fields(survey, DIALECTS[framework], self.notes, one_size) if self.examples else {}
        self.stored = {key: each for key, each in sorted(self.fields.items()) if not each.named_by}
        self.geometry = make_geometry(self.fields, DIALECTS[framework])
        self.pictures = [each for each in self.fields.values() if each.picture]
        self.images = [each for each in self.pictures if each.role is Role.IMAGE]
        self.colour = [each for each in self.images if each.shape[-1] == 3]
        self.mixed = [each for each in self.pictures if each.mixed_sizes]
        self.named = [each for each in self.pictures if each.named_by]
        self.can_flip = bool(self.pictures) and not self.geometry.no_flip
        self.splits = dataset.splits if len(dataset.splits) > 1 else []
        self.training = list(filter(is_training, dataset.splits))
        self.notes += self._about_augment() if options.augment else []
        # People copy the folder that they opened, even if the files lie deeper.
        self.root = next(filter(dataset.root.is_relative_to, dataset.opened_folders), dataset.root)
        self.folder = self.root.as_posix()
        self.needs_copy = is_remote(self.folder) and not (
            framework is Framework.TENSORFLOW and self.folder.startswith("gs://")
        )
        if self.needs_copy:
            self.notes.insert(
                0, f"The module cannot read {quoted(self.folder)}. Give it a copy or a mount as `folder`."
            )
        self.names = {shard: relative_name(shard.file.path, self.root) for shard in dataset.shards}
        self.compressions = {shard.file.compression for shard in dataset.shards if shard.file.size} or {
            Compression.NONE
        }

    def check(self) -> None:
        """Refuse options that the dataset cannot meet."""
        options, name = self.options, self.dataset.name
        if options.split is not None and options.split not in self.dataset.splits:
            there = ", ".join(filter(None, self.dataset.splits)) or "none"
            raise StudioError(f"there is no split {options.split!r} (splits: {there})", name)
        if not self.pictures and (options.size or options.flip):
            raise StudioError("there is no picture to resize or flip", name)
        if not self.images and options.normalization is not Normalization.NONE:
            raise StudioError("there is no image to normalise", name)
        if options.flip and not self.can_flip:
            raise StudioError(f"records cannot be flipped: {self.geometry.no_flip}", name)
        if options.batch_size and self.mixed and not options.size:
            raise NeedsResizeError(self._needs_resize(), name, advice="Choose a size (--size WxH).")

    def _needs_resize(self) -> str:
        return f"the pictures in {self.mixed[0].key!r} differ in size, so a batch needs a resize"

    def size_guard(self, condition: str) -> list[str]:
        if not self.mixed:
            return []
        return [
            f"if {condition}:",
            '    raise ValueError("Pictures differ in size: to batch them, resize with size=(height, width)")',
        ]

    def header(self, summary: str) -> str:
        notes = [line for note in self.notes for line in comment(note)]
        return "\n".join([f'"""{summary} Written by TFRecord Studio."""', *([""] * bool(notes)), *notes])

    def file_constants(self) -> list[str]:
        def names(split: str | None) -> str:
            return name_list([name for shard, name in self.names.items() if split in (None, shard.file.split)])

        lines = [f"FOLDER = {None if self.needs_copy else quoted(self.folder)}"]
        if self.splits:
            lines.append(table("FILES", ((each, names(each)) for each in self.splits)))
        else:
            lines.append(f"FILES = {names(None)}")
        return [*lines, *self._picture_folders()]

    def _picture_folders(self) -> list[str]:
        specs = [spec for each in self.named if (spec := each.facts.spec)]
        picked = {spec.picture_folder for spec in specs}
        folders = dict.fromkeys(folder for spec in specs for folder in folders_of(spec))
        rows = [
            f"    ({quoted(_seen_from(self.root, Path(each)))}, {int(each in picked)}, {not is_vast(each)}),"
            for each in folders
        ]
        if not rows:
            return []
        return [
            "# As seen from FOLDER. Each has its priority, and whether all that lies below it is searched.",
            *("PICTURE_FOLDERS = [", *rows, "]"),
            f'IMAGE_NAME = re.compile(r"{IMAGE_NAME.pattern}", re.IGNORECASE)',
            "LISTED = {}",
        ]

    def opening(self) -> list[str]:
        """The first lines of make_dataset. They settle `names`, and what `augment` and `pictures` stand for."""
        lines = []
        if self.needs_copy:
            message = "Give the folder of a copy or a mount of the dataset as folder=..., or set FOLDER"
            lines += ["if not (folder or FOLDER):", f'    raise ValueError("{message}")']
        if self.training:
            turned_on = "flip = shuffle" if self.can_flip else "shuffle"
            splits = listed([quoted(each) for each in self.training])
            some = f" and split in {splits}" if self.training[1:] else f" and split == {splits[1:-1]}"
            lines += [f"if augment{some * (self.training != self.dataset.splits)}:", f"    {turned_on} = True"]
        if self.splits:
            lines.append(
                "names = [name for each in FILES.values() for name in each] if split is None else FILES[split]"
            )
        return lines + ["places = picture_folders(folder, pictures)"] * bool(self.named)

    @property
    def chosen_files(self) -> str:
        return "names" if self.splits else "FILES"

    def shuffle_buffer(self) -> str:
        shards = self.dataset.shards
        records = count_of(shards).records
        size = sum(shard.index.bounds[-1] for shard in shards) // max(sum(map(len, shards)), 1)
        return f"SHUFFLE_BUFFER = {max(min(records, _SHUFFLE_RECORDS, _SHUFFLE_BYTES // max(size, 1)), 2)}"

    def picture_arguments(self) -> dict[str, object]:
        """Those that this dataset has a use for, with the user's choices as their defaults."""
        options = self.options
        possible = {
            "size": (self.pictures, options.size and options.size[::-1]),
            "normalize": (self.images, self._statistics()),
            "bgr": (self.colour, options.bgr),
            "flip": (self.can_flip, options.flip),
        }
        return {name: default for name, (usable, default) in possible.items() if usable}

    def arguments(self) -> dict[str, object]:
        split = self.options.split
        return ({"split": None if split is None else quoted(split)} if self.splits else {}) | self.picture_arguments()

    def later_arguments(self) -> dict[str, object]:
        """They follow each framework's own."""
        return {"augment": self.options.augment, "folder": None} | ({"pictures": None} if self.named else {})

    def _statistics(self) -> object:
        chosen = self.options.normalization
        if chosen is Normalization.NONE:
            return None
        if all(each.dtype == "uint16" for each in self.images):
            return tuple(round(each * 257, 3) for each in _STATISTICS[chosen])
        in_colour = chosen is Normalization.IMAGENET and self.colour == self.images
        return _IMAGENET_COLOURS if in_colour else _STATISTICS[chosen]

    def summary(self, first_line: str, arguments: Iterable[str], more: dict[str, str]) -> str:
        augment = (
            f"{'flip and shuffle' if self.can_flip else 'shuffle'}{', if `split` is for training' * bool(self.splits)}"
        )
        texts = _HELP | {"augment": augment if self.training else "no effect, since no split is for training"} | more
        if self.needs_copy:
            texts["folder"] = "the folder that holds a copy or a mount of FILES"
        return "\n".join([first_line, "", *(f"{name}: {texts[name]}" for name in arguments), ""])

    def _about_augment(self) -> list[str]:
        split, names = self.options.split, " or ".join(map(quoted, self.training))
        if not self.training:
            return ["Augmenting changes nothing here, since no split is for training."]
        if self.training != self.dataset.splits and split is None:
            return [f"Augmenting needs the split {names}. All the splits together are neither flipped nor shuffled."]
        if self.pictures and not self.can_flip:
            return [f"Augmenting only shuffles, since {self.geometry.no_flip}."]
        return []

    def decoding(self) -> list[str]:
        return [line for each in self.fields.values() for line in each.lines] + self.geometry.as_floats

    @property
    def _decode(self) -> str:
        return "decode(record, places)" if self.named else "decode(record)"

    def preparing(self, flipping: list[str]) -> list[str]:
        """What follows parsing."""
        lines = [f"record = {self._decode}"] * bool(self.decoding())
        lines += ["if size:", "    record = resize(record, size)"] * bool(self.pictures)
        lines += flipping * self.can_flip
        if self.images:
            lines.append("if normalize:")
            lines += [f"    {entry(each.key)} = normalized({entry(each.key)}, *normalize)" for each in self.images]
        if self.colour:
            reverse = DIALECTS[self.framework].reversed_colours
            lines += ["if bgr:", *(f"    {entry(each.key)} = {reverse(entry(each.key))}" for each in self.colour)]
        return lines

    def functions(self) -> list[str]:
        flip = ["record = dict(record)", *self.geometry.flip]
        bodies = {
            self._decode.replace("places", "places=None"): self.decoding(),
            "resize(record, size)": self.geometry.resize,
            "flipped(record)": flip * self.can_flip,
        }
        return [function(signature, [*lines, "return record"]) for signature, lines in bodies.items() if lines]


def _seen_from(root: Path, folder: Path) -> str:
    """A folder in, above or beside the dataset's is taken to move with it, and any other to stay."""
    near = root.is_relative_to(folder) or (folder.is_relative_to(root.parent) and root.parent != root.parent.parent)
    return Path(os.path.relpath(folder, root) if near or folder.is_relative_to(root) else folder).as_posix()


def _about_files(dataset: Dataset, survey: Survey) -> list[str]:
    notes = [f"{quoted(gap.path.name)}: {gap.cause}." for gap in dataset.gaps()]
    notes += survey.notes
    if not survey.complete:
        total = count_of(dataset.shards)
        among = f"{'about' if total.estimated else 'the'} {total.records:,}"
        notes.append(f"The features are those of {survey.read:,} of {among} records.")
    if survey.strangers and survey.kind is not RecordKind.OTHER:
        notes.append(f"Records that are not Examples will stop the loader, and there are {survey.strangers:,}.")
    for shard in dataset.shards:
        name = quoted(shard.file.path.name)
        notes += [f"{name} is damaged at record {each.record}: repair it first." for each in shard.damage[:1]]
        if shard.index.several_streams and shard.file.compression is Compression.ZLIB:
            notes.append(f"{name} holds several zlib streams, and TensorFlow reads only the first.")
    return notes

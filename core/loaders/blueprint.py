"""All that a module is written from, and the parts of it that both frameworks share."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from ..errors import StudioError
from ..records.dataset import Dataset, short_name
from ..records.example import RecordKind
from ..records.record_file import Compression
from ..schema.picture_files import folders_of
from ..schema.spec import Role
from ..storage.image_index import is_vast
from ..storage.walk import IMAGE_NAME
from .dialects import DIALECTS, Framework, entry, quoted
from .fields import make_fields
from .files import name_list
from .geometry import make_geometry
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
    "size": "(height, width) for every picture; boxes and joints follow",
    "normalize": "(mean, deviation), to give images as (x - mean) / deviation in float32",
    "bgr": "blue first",
    "flip": "mirror half of the records at random, with their annotations",
}


class NeedsResizeError(StudioError):
    """Pictures of several sizes were to be batched."""


def function(signature: str, lines: Iterable[str], summary: str = "") -> str:
    body = [f'"""{summary}"""'] * bool(summary)
    for line in lines:
        if line or (body and body[-1]):
            body.append(line)
    text = "\n".join(body).splitlines()
    return "\n".join([f"def {signature}:", *(f"    {line}" if line else "" for line in text)])


def table(name: str, rows: Iterable[tuple[str, object]]) -> str:
    lines = [f"    {quoted(key)}: {value}," for key, value in rows]
    return "\n".join([f"{name} = {{", *lines, "}"]) if lines else f"{name} = {{}}"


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
        self.can_flip = bool(self.pictures) and not self.geometry.no_flip
        self.splits = dataset.splits if len(dataset.splits) > 1 else []
        self.folder = dataset.root.as_posix()
        self.names = {shard: short_name(shard.file.path, dataset) for shard in dataset.shards}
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
        notes = [f"# {' '.join(note.splitlines())}" for note in self.notes]
        return "\n".join([f'"""{summary} Written by TFRecord Studio."""', *([""] * bool(notes)), *notes])

    def file_constants(self) -> list[str]:
        def names(split: str | None, indent: str = "") -> str:
            return name_list([name for shard, name in self.names.items() if split in (None, shard.file.split)], indent)

        files = table("FILES", ((each, names(each, "    ")) for each in self.splits))
        return [
            f"FOLDER = {quoted(self.folder)}",
            files if self.splits else f"FILES = {names(None)}",
            *self._picture_folders(),
        ]

    def _picture_folders(self) -> list[str]:
        specs = [spec for each in self.pictures if each.named_by and (spec := each.facts.spec)]
        picked = {spec.picture_folder for spec in specs}
        folders = (folder for spec in specs for folder in folders_of(spec))
        written = {each: "FOLDER" if Path(each) == self.dataset.root else quoted(each) for each in folders}
        rows = [f"    ({text}, {int(each in picked)}, {not is_vast(each)})," for each, text in written.items()]
        if not rows:
            return []
        return [
            "# Each with its priority, and whether all that lies below it is searched.",
            *("PICTURE_FOLDERS = [", *rows, "]"),
            f'IMAGE_NAME = re.compile(r"{IMAGE_NAME.pattern}", re.IGNORECASE)',
            "LISTED = {}",
        ]

    def chosen_files(self) -> str:
        return "sum(FILES.values(), []) if split is None else FILES[split]" if self.splits else "FILES"

    def shuffle_buffer(self) -> str:
        records = max(len(self.dataset), 1)
        size = sum(shard.index.bounds[-1] for shard in self.dataset.shards) // records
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

    def _statistics(self) -> object:
        chosen = self.options.normalization
        if chosen is Normalization.NONE:
            return None
        if all(each.dtype == "uint16" for each in self.images):
            return tuple(round(each * 257, 3) for each in _STATISTICS[chosen])
        in_colour = chosen is Normalization.IMAGENET and self.colour == self.images
        return _IMAGENET_COLOURS if in_colour else _STATISTICS[chosen]

    def summary(self, first_line: str, more: dict[str, str]) -> str:
        lines = [f"{name}: {_HELP[name]}" for name in self.arguments()] + [
            f"{name}: {text}" for name, text in more.items()
        ]
        return "\n".join([first_line, "", *lines, ""]) if lines else first_line

    def decoding(self) -> list[str]:
        return [line for each in self.fields.values() for line in each.lines] + self.geometry.as_floats

    def preparing(self, flipping: list[str]) -> list[str]:
        """What follows parsing."""
        lines = ["record = decode(record)"] * bool(self.decoding())
        lines += ["if size:", "    record = resize(record, size)"] * bool(self.pictures)
        lines += flipping * self.can_flip
        if self.images:
            lines.append("if normalize:")
            lines += [f"    {entry(each.key)} = normalized({entry(each.key)}, *normalize)" for each in self.images]
        if self.colour:
            lines += ["if bgr:", *(f"    {entry(each.key)} = {entry(each.key)}[..., ::-1]" for each in self.colour)]
        return lines

    def functions(self) -> list[str]:
        flip = ["record = dict(record)", *self.geometry.flip]
        bodies = {
            "decode(record)": self.decoding(),
            "resize(record, size)": self.geometry.resize,
            "flipped(record)": flip * self.can_flip,
        }
        return [function(signature, [*lines, "return record"]) for signature, lines in bodies.items() if lines]


def signature(name: str, arguments: dict[str, object]) -> str:
    items = [f"{key}={value}" for key, value in arguments.items()]
    line = f"{name}({', '.join(items)})"
    return line if len(line) < 114 else "\n".join([f"{name}(", *(f"    {item}," for item in items), ")"])


def _about_files(dataset: Dataset, survey: Survey) -> list[str]:
    notes = [f"{quoted(gap.path.name)}: {gap.cause}." for gap in dataset.gaps()]
    notes += survey.notes
    if not survey.complete:
        notes.append(f"The features are those of {survey.read:,} of the {dataset.sound_count:,} records.")
    if survey.strangers and survey.kind is not RecordKind.OTHER:
        notes.append(f"Records that are not Examples will stop the loader, and there are {survey.strangers:,}.")
    for shard in dataset.shards:
        name = quoted(shard.file.path.name)
        notes += [f"{name} is damaged at record {each.record}: repair it first." for each in shard.damage[:1]]
        if shard.index.several_streams and shard.file.compression is Compression.ZLIB:
            notes.append(f"{name} holds several zlib streams, and TensorFlow reads only the first.")
    return notes

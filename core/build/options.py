"""An option is declared once, and from that appears in recipes, on the command line and in the wizard."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from ..errors import StudioError
from ..files import path_text, typed_path
from ..media.images import MAX_PIXELS
from ..media.resize import INTERPOLATIONS
from ..records.record_file import Compression

# File systems allow 255, and a split and a suffix may be added.
_LONGEST_NAME = 200


class Form(Enum):
    FLAG = auto()
    CHOICE = auto()
    INTEGER = auto()
    NUMBER = auto()
    TEXT = auto()
    FILE_NAME = auto()
    PATH = auto()
    SIZE = auto()
    """Width and height, written as 224x224."""
    SHARES = auto()
    """Names with fractions that add up to 1."""
    PAIRS = auto()
    """Names with texts, written as A=B."""


class Section(Enum):
    SOURCE = auto()
    RECORDS = auto()
    PICTURES = auto()
    FILES = auto()


@dataclass(frozen=True)
class Option:
    name: str
    """The key in a recipe."""
    label: str
    help: str
    form: Form
    default: Any = None
    choices: tuple[str, ...] = ()
    limits: tuple[float, float] = (0, 2**31 - 1)
    unset: str = ""
    """What having no value means, in a word or two."""
    section: Section = Section.SOURCE
    is_file: bool = False
    """A PATH names a file, not a folder."""
    of_folders: bool = False
    """The texts of PAIRS are folders."""
    only_for: tuple[str, str] | None = None
    """Another option and the value of it without which this one has no effect."""
    compared: bool = False
    """The preview offers it too, so that its choices can be seen one after the other."""

    @property
    def flag(self) -> str:
        return f"--{'no-' if self.default is True else ''}{self.name.replace('_', '-')}"

    def parse(self, value: object) -> Any:
        """Check a value, given as text or as a recipe holds it, and return its one proper form."""
        if value is None or value == "":
            return self.default
        try:
            return self._parse(value)
        except ValueError as error:
            raise StudioError(f"{self.name} cannot be {value!r}: {error}") from None

    def _parse(self, value: object) -> Any:
        match self.form, value:
            case Form.FLAG, bool():
                return value
            case Form.CHOICE, str(text) if text.lower() in self.choices:
                return text.lower()
            case Form.CHOICE, _:
                raise ValueError(f"choose from {', '.join(self.choices)}")
            case Form.INTEGER | Form.NUMBER, _:
                return self._number(str(value))
            case Form.TEXT, str():
                return value
            case Form.FILE_NAME, str(text) if len(os.fsencode(text)) > _LONGEST_NAME:
                raise ValueError(f"a file name can have at most {_LONGEST_NAME} bytes")
            case Form.FILE_NAME, str(text) if not re.search(r'^[. ]|[\\/:*?"<>|\x00-\x1f]', text):
                return text
            case Form.PATH, str(text):
                return str(typed_path(text))
            case Form.SIZE, _:
                return _size(value)
            case Form.SHARES, _:
                return _shares(_pairs(value)) or self.default
            case Form.PAIRS, _:
                return _pairs(value) or self.default
        wanted = {Form.FLAG: "true or false", Form.FILE_NAME: "a plain file name, without a folder"}
        raise ValueError(f"it must be {wanted.get(self.form, 'text')}")

    def _number(self, text: str) -> float:
        whole, (low, high) = self.form is Form.INTEGER, self.limits
        try:
            number = int(text) if whole else float(text)
        except ValueError:
            number = math.nan
        if not low <= number <= high:
            raise ValueError(f"it must be a {'whole ' * whole}number from {low} to {high}")
        return number

    def text(self, value: Any) -> str:
        """The value as a person would type it."""
        if value is None:
            return ""
        if self.form is Form.SIZE:
            return f"{value[0]}x{value[1]}"
        if self.form is Form.PATH:
            return path_text(value)
        if isinstance(value, Mapping):
            return ",".join(f"{name}={each}" for name, each in value.items())
        return str(value)


def _size(value: object) -> tuple[int, int]:
    text = "x".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    match = re.fullmatch(r"\s*([1-9]\d*)\s*(?:[xX×*,]\s*([1-9]\d*)\s*)?", text)
    if match is None:
        raise ValueError("write the width and the height, such as 224x224")
    width, height = int(match[1]), int(match[2] or match[1])
    if width * height > MAX_PIXELS:
        raise ValueError("that is past the limit of 256 megapixels")
    return width, height


def _pairs(value: object) -> dict[str, str]:
    if isinstance(value, Mapping):
        pairs = [(str(name), str(each)) for name, each in value.items()]
    else:
        text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
        parts = (part.partition("=") for part in re.split("[,;，]", text) if part.strip())
        pairs = [(name.strip(), each.strip()) for name, _, each in parts]
    if not all(name and each for name, each in pairs):
        raise ValueError("write NAME=VALUE, with commas between several")
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a name comes twice")
    return dict(pairs)


def _shares(pairs: Mapping[str, str]) -> dict[str, float]:
    if not all(re.fullmatch(r"\w[\w-]*", name) for name in pairs):
        raise ValueError("a split's name is made of letters, digits, _ and -")
    if not all(re.fullmatch(r"(\d+\.?\d*|\.\d+)(e-\d+)?\s*%?", text) for text in pairs.values()):
        raise ValueError("write it as train=0.9,test=0.1")
    numbers = {name: float(text.rstrip("%")) for name, text in pairs.items()}
    total = sum(numbers.values())
    if pairs and math.isclose(total, 100, rel_tol=0.011):
        numbers, total = {name: number / 100 for name, number in numbers.items()}, total / 100
    if pairs and not math.isclose(total, 1, rel_tol=0.011):
        raise ValueError(f"the shares add up to {total:g}, not to 1")
    return {name: number for name, number in numbers.items() if number}


def layout_option(*names: str) -> Option:
    """The layouts that a source can be written in, its default first."""
    return Option("layout", "Layout", "Which keys a record has", Form.CHOICE, names[0], names, section=Section.RECORDS)


# fmt: off
RENAME = Option(
    "rename", "Rename keys", "Give keys other names, as OLD=NEW", Form.PAIRS, unset="OLD=NEW", section=Section.RECORDS
)
ENCODING = Option(
    "encoding", "Encoding", "How images are stored; keep changes only files that a trainer would misread",
    Form.CHOICE, "keep", ("keep", "jpeg", "png", "raw"), section=Section.PICTURES,
)
QUALITY = Option(
    "quality", "JPEG quality", "From 1 to 100, for images that are encoded as JPEG; 95 unless given",
    Form.INTEGER, limits=(1, 100), unset="95", section=Section.PICTURES,
)
SIZE = Option(
    "size", "Resize to", "Width and height, such as 224x224", Form.SIZE, unset="Original size", section=Section.PICTURES
)
INTERPOLATION = Option(
    "interpolation", "Interpolation", "How pixels are resampled; area suits shrinking and is fastest on large JPEGs",
    Form.CHOICE, "area", tuple(INTERPOLATIONS), section=Section.PICTURES,
)
GRAY = Option("gray", "Make all grey", "One 8-bit channel each", Form.FLAG, False, section=Section.PICTURES)
RGB = Option("rgb", "Make all colour", "Three 8-bit channels each", Form.FLAG, False, section=Section.PICTURES)
BGR = Option("bgr", "Blue first (BGR)", "Raw pixels in OpenCV order", Form.FLAG, False, section=Section.PICTURES)
SPLIT = Option(
    "split", "Split", "Shares such as train=0.9,test=0.1, for a source without splits of its own",
    Form.SHARES, unset="No split", section=Section.FILES,
)
STRATIFY = Option(
    "stratify", "Split each class alike", "Give every class the same shares", Form.FLAG, False, section=Section.FILES
)
SHUFFLE = Option(
    "shuffle", "Shuffle", "Records are shuffled across the whole split, unless this is switched off",
    Form.FLAG, True, section=Section.FILES,
)
SEED = Option("seed", "Seed", "The same seed gives the same split and order", Form.INTEGER, 0, section=Section.FILES)
SHARDS = Option(
    "shards", "Shards", "Files in each split; one for about 200 MB unless given",
    Form.INTEGER, limits=(1, 99999), unset="Automatic", section=Section.FILES,
)
ONE_FILE = Option(
    "one_file", "One file", "Write one file of this name for each split, in place of shards",
    Form.FILE_NAME, unset="File name, in place of shards", section=Section.FILES,
)
COMPRESSION = Option(
    "compression", "Compression", "Worth it for raw pixels and numbers; JPEG and PNG hardly shrink",
    Form.CHOICE, "none", tuple(each.value for each in Compression), section=Section.FILES,
)
# fmt: on

PICTURE_OPTIONS = (ENCODING, QUALITY, SIZE, INTERPOLATION, GRAY, RGB, BGR)
COMMON_OPTIONS = (RENAME, SPLIT, STRATIFY, SHUFFLE, SEED, SHARDS, ONE_FILE, COMPRESSION)

"""An option is declared once, and from that appears on the command line, in the window and, for a build, in recipes."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote_to_bytes

from .errors import StudioError
from .sample import MAX_PIXELS

# File systems allow 255, and a split and a suffix may be added.
_LONGEST_NAME = 200
_URL = "file://"
NO_LIMIT = 2**31 - 1


class Form(Enum):
    FLAG = auto()
    CHOICE = auto()
    INTEGER = auto()
    NUMBER = auto()
    TEXT = auto()
    NAME = auto()
    """One of the names that a dataset has. The empty name is one too."""
    WORDS = auto()
    """Any number of words, with commas between."""
    TEXTS = auto()
    """Any number of texts, each as it is given."""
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
    """The key in a recipe, and the name of the flag."""
    label: str
    help: str
    form: Form
    default: Any = None
    choices: tuple[str, ...] = ()
    """All that a CHOICE can be. For another form, what the window suggests."""
    limits: tuple[float, float] = (0, NO_LIMIT)
    unset: str = ""
    """What having no value means, in a word or two."""
    section: Section = Section.SOURCE
    is_file: bool = False
    """A PATH names a file, not a folder."""
    of_folders: bool = False
    """The texts of PAIRS are folders."""
    only_for: tuple[str, ...] = ()
    """Another option's name, then those of its values without which this one has no effect."""
    titles: Mapping[str, str] = field(default_factory=dict, hash=False)
    """What the window calls a choice, if not by its name."""
    notes: Mapping[str, str] = field(default_factory=dict, hash=False)
    """What the window says about a choice."""
    unit: str = ""
    """What the window puts after a number."""
    proposed: Any = None
    """What the wizard starts with, where the default must stay as it is for commands and recipes."""
    required: bool = False
    """The command line must give it."""
    short_flag: str = ""
    metavar: str = ""
    """What --help calls the value, where its form says too little."""

    @property
    def flag(self) -> str:
        return f"--{'no-' if self.default is True else ''}{self.name.replace('_', '-')}"

    def applies(self, values: Mapping[str, Any]) -> bool:
        """Whether it has an effect, given the values of the options beside it."""
        return not self.only_for or values[self.only_for[0]] in self.only_for[1:]

    def parse(self, value: object) -> Any:
        """Check a value, given as text or as a recipe holds it, and return its one proper form."""
        if value is None or (value == "" and self.form is not Form.NAME):
            if self.required:
                raise StudioError(f"{self.name} cannot be empty")
            return self.default
        try:
            return self._parse(value)
        except ValueError as error:
            raise StudioError(f"{self.name} cannot be {value!r}: {error}") from None

    def fault(self, value: object) -> str:
        """What is wrong with a value, or nothing."""
        try:
            if value not in (None, ""):
                self._parse(value)
        except ValueError as error:
            return str(error)
        return ""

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
            case Form.TEXT | Form.NAME, str():
                return value
            case Form.WORDS, _:
                return tuple(re.findall(r"[^,;\s]+", _joined(value).lower()))
            case Form.TEXTS, str():
                return (value,)
            case Form.TEXTS, list() | tuple():
                return tuple(str(each) for each in value if each != "") or self.default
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
            span = f"from {low} to {high}" if high < NO_LIMIT or number > high else f"of {low} or more"
            raise ValueError(f"it must be a {'whole number' if whole else 'number'} {span}")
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
        return _joined(value)


def parse_all(options: Iterable[Option], given: Mapping[str, object]) -> dict[str, Any]:
    """Every option's checked value by name, with the default for one that is not given."""
    return {option.name: option.parse(given.get(option.name)) for option in options}


def _joined(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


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
    elif isinstance(value, list) and all(isinstance(each, tuple) for each in value):
        pairs = value
    else:
        parts = (part.partition("=") for part in re.split("[,;，]", _joined(value)) if part.strip())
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


def path_text(path: str | Path) -> str:
    """Neither TOML nor Qt holds bytes that are not Unicode, so a path with some is written as a URL."""
    try:
        return str(path).encode().decode()
    except UnicodeEncodeError:
        return _URL + quote(os.fsencode(path))


def typed_path(text: str, start: Path = Path()) -> Path:
    """The absolute path that a person or `path_text` wrote."""
    if text.startswith(_URL):
        text = os.fsdecode(unquote_to_bytes(text.removeprefix(_URL)))
    return Path(os.path.abspath(start / os.path.expanduser(text)))

"""The options that choose classes and trial sets, and how the names in their values are told apart."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...errors import StudioError
from ...options import NO_LIMIT, Form, Option, Section

CLASSES = Option(
    "classes", "Class names", "A label map or a list of names, which settles the classes' numbers",
    Form.PATH, unset="From the source", is_file=True,
)  # fmt: skip
DROP_CLASS = Option(
    "drop_class", "Drop a class", "Delete its objects, and the records that are of this class alone", Form.TEXTS,
    metavar="NAME",
)  # fmt: skip
RENAME_CLASS = Option(
    "rename_class", "Rename a class", "Rename it, or merge it into NEW if that is a class already", Form.TEXTS,
    metavar="OLD=NEW",
)  # fmt: skip
LIMIT = Option(
    "limit", "Trial set", "Write only this many records, drawn from across the source", Form.INTEGER,
    limits=(1, NO_LIMIT), unset="All", section=Section.RECORDS, unit="records",
)  # fmt: skip
LIMIT_PER_CLASS = Option(
    "limit_per_class", "Trial set by class", "Write only this many records of each class", Form.INTEGER,
    limits=(1, NO_LIMIT), unset="All", section=Section.RECORDS, unit="records a class",
)  # fmt: skip
CLASS_OPTIONS = (CLASSES, RENAME_CLASS, DROP_CLASS, LIMIT_PER_CLASS)


def names_in(texts: Sequence[str] | None, is_known: Callable[[str], bool]) -> list[str]:
    """A name may have commas in it, so a text is a list only if it is no name."""
    lists = ([text] if is_known(text) else [each.strip() for each in text.split(",")] for text in texts or ())
    return list(dict.fromkeys(name for each in lists for name in each))


def renamings(option: Option, values: Mapping[str, Any], is_known: Callable[[str], bool]) -> list[tuple[str, str]]:
    """OLD may have = and commas in it, so it is the longest start of the text that is a name."""

    def cuts(text: str) -> list[tuple[str, str]]:
        return [(text[: match.start()], text[match.end() :]) for match in re.finditer("=", text)]

    pairs: list[tuple[str, str]] = []
    for text in values[option.name] or ():
        is_list = re.fullmatch(r"[^=,]+=[^=,]+(,[^=,]+=[^=,]+)+", text)
        for each in text.split(",") if is_list and not any(is_known(old) for old, _ in cuts(text)[1:]) else [text]:
            if not (ways := cuts(each)):
                raise StudioError(f"{option.flag} cannot be {each!r}: write OLD=NEW")
            old, new = next((cut for cut in reversed(ways) if is_known(cut[0])), (ways[0][0].strip(), ways[0][1]))
            pairs.append((old, new.strip()))
    if len(dict(pairs)) < len(set(pairs)):
        raise StudioError(f"{option.flag} gives one name two new ones")
    return list(dict.fromkeys(pairs))

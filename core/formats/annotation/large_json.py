"""Read a JSON object whose lists are too long to hold as text or as Python's objects."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from ...storage.text import text_pieces
from .json_files import read_json
from .packed import PackedList

_MARK = re.compile(r"[ \t\n\r]*([,:\[\]{}])[ \t\n\r]*")
_SPACE = re.compile(r"[ \t\n\r]*")


def read_large_json(path: Path, each_object: Callable[[dict[str, Any]], Any], lists: Collection[str]) -> Any:
    """As `read_json`, but a piece of the file at a time. A list under one of the keys `lists` is a PackedList."""
    with suppress(ValueError, RecursionError), closing(text_pieces(path)) as pieces:
        return each_object(_Reader(pieces, json.JSONDecoder(object_hook=each_object)).document(lists))
    # It is no object, or has a fault, which this finds the line of.
    return read_json(path, each_object)


class _Reader:
    """Only the outer object and its long lists are read here. Every value in them is left to `json`."""

    def __init__(self, pieces: Iterator[str], decoder: json.JSONDecoder) -> None:
        self._pieces, self._decode = pieces, decoder.raw_decode
        self._text, self._at = "", 0

    def document(self, lists: Collection[str]) -> dict[str, Any]:
        if not self._takes("{"):
            raise ValueError("not an object")
        fields, mark = {}, "}" if self._takes("}") else ","
        while mark == ",":
            key, mark = self._value()
            if not isinstance(key, str) or mark != ":":
                raise ValueError("not a key")
            fields[key], mark = self._list() if key in lists and self._takes("[") else self._value()
        if mark != "}" or self._next():
            raise ValueError("not the end")
        return fields

    def _list(self) -> tuple[PackedList, str]:
        members, mark = PackedList(), "]" if self._takes("]") else ","
        while mark == ",":
            member, mark = self._value()
            members.append(member)
        if mark != "]":
            raise ValueError("not the end of a list")
        mark = self._next()
        self._at += 1
        return members, mark

    def _value(self) -> tuple[Any, str]:
        """And the mark that follows it, which shows that a number was not cut by the end of a piece."""
        while True:
            try:
                value, end = self._decode(self._text, self._at)
                if mark := _MARK.match(self._text, end):
                    self._at = mark.end()
                    return value, mark[1]
            except json.JSONDecodeError:
                pass
            if not self._skip_space() and not self._read_more():
                raise ValueError("not a value")

    def _takes(self, mark: str) -> bool:
        found = self._next() == mark
        self._at += found
        return found

    def _next(self) -> str:
        """The next character that is no space, or none at the end."""
        while self._skip_space() or (self._at == len(self._text) and self._read_more()):
            pass
        return self._text[self._at : self._at + 1]

    def _skip_space(self) -> bool:
        before, space = self._at, _SPACE.match(self._text, self._at)
        self._at = space.end() if space else before
        return self._at > before

    def _read_more(self) -> bool:
        """At least as much as is waiting, so that a long value is tried only a few times."""
        waiting, more, size = self._text[self._at :], [], 0
        for piece in self._pieces:
            more.append(piece)
            if (size := size + len(piece)) > len(waiting):
                break
        self._text, self._at = "".join([waiting, *more]), 0
        return size > 0

"""Lay out generated Python as a formatter would: functions, tables, comments and lines that are too long."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator

from .dialects import quoted

WIDTH = 120
_INDENT = "    "
_STRING = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'""")


def function(signature: str, lines: Iterable[str], summary: str = "") -> str:
    body = [f'"""{summary}"""'] * bool(summary)
    for line in lines:
        if line or (body and body[-1]):
            body.append(line)
    text = "\n".join(body).splitlines()
    return "\n".join([f"def {signature}:", *(f"{_INDENT}{line}" if line else "" for line in text)])


def signature(name: str, arguments: dict[str, object]) -> str:
    return f"{name}({', '.join(f'{key}={value}' for key, value in arguments.items())})"


def table(name: str, rows: Iterable[tuple[str, object]]) -> str:
    lines = [f"{_INDENT}{quoted(key)}: {value}," for key, value in rows]
    return "\n".join([f"{name} = {{", *lines, "}"]) if lines else f"{name} = {{}}"


def comment(text: str) -> list[str]:
    lines = textwrap.wrap(" ".join(text.splitlines()), WIDTH - 6, break_long_words=False, break_on_hyphens=False)
    return [f"# {line}" for line in lines]


def wrapped(code: str) -> str:
    """Each long line is broken inside its widest brackets. Docstrings must fit already."""
    return "\n".join(part for line in code.split("\n") for part in _broken(line))


def _broken(line: str) -> Iterator[str]:
    brackets = list(re.finditer(r"[(\[{]_+[)\]}]", _outline(line))) if len(line) > WIDTH else []
    if not brackets or line.lstrip().startswith("#"):
        yield line
        return
    start, end = max(brackets, key=lambda each: len(each[0])).span()
    indent = line[: len(line) - len(line.lstrip())]
    head, body, tail = line[: start + 1], line[start + 1 : end - 1], indent + line[end - 1 :]
    inner, outline = indent + _INDENT, _outline(body)
    if re.fullmatch(r"[\d, ]+", body) and line[start] == "[" and end == len(line):
        rows = textwrap.wrap(f"{body},", WIDTH, initial_indent=inner, subsequent_indent=inner)
        yield from (head, *rows, f"{tail}  # fmt: skip")
        return
    is_call = line[start] == "(" and line[start - 1] != " "
    if len(inner + body) <= WIDTH and (is_call or ", " not in outline or " for " in outline):
        items = [body]
    elif " for " in outline:
        items = _cut(body, outline, " (?=for |if )")
    else:
        items = _cut(body, re.sub("lambda [^:]*", lambda each: "_" * len(each[0]), outline), ", ")
        items = [f"{each}," for each in items] if len(items) > 1 else items
    yield head
    for item in items:
        yield from _broken(inner + item)
    yield tail


def _outline(code: str) -> str:
    """Of the same length, with strings and all that is inside brackets blanked out."""
    depth, kept = 0, []
    for letter in _STRING.sub(lambda each: "_" * len(each[0]), code):
        depth -= letter in ")]}"
        kept.append("_" if depth > 0 else letter)
        depth += letter in "([{"
    return "".join(kept)


def _cut(code: str, outline: str, separator: str) -> list[str]:
    edges = [0, *(edge for each in re.finditer(separator, outline) for edge in each.span()), len(code)]
    return [code[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]

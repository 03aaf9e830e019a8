"""Files of class names: label maps, lists, tables, JSON, data.yaml, and the colours of masks."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from google.protobuf import message_factory, text_format

from ..errors import StudioError
from ..records.messages import SequenceExampleMessage
from ..storage.odd_rows import is_totals, is_units
from ..storage.text import read_text
from .class_yaml import YAML_NAME, names_in, yaml_fields

_NUMBER = re.compile(r"-?[0-9]{1,18}(?:[.,]0+)?")
_ITEM = re.compile(r"^\s*item\s*:?\s*[{<]", re.MULTILINE)
_SLIP = re.compile(r"""(?:#|//).*|((["'])(?:\\.|[^\\\n])*?\2)|\b(id|(?:display_)?name)\b[ \t:]*([^\s{}<>:,;#"']*)""")
_LabelMap = message_factory.GetMessageClass(SequenceExampleMessage.DESCRIPTOR.file.message_types_by_name["LabelMap"])
_MARK = r"\s*(?:[-=]>|[:=|：])\s*|\s+[-–]\s+"
_NUMBERED = (
    re.compile(rf"[{{\[(]?(?P<number>-?\d{{1,18}})(?:(?P<mark>{_MARK}|[\])、]\s*|\.(?!\d)\s*)|\s+)(?P<name>.+?)[,}}]?"),
    re.compile(rf"(?P<name>.+?)(?:(?P<mark>{_MARK})|\s+)(?P<number>-?\d{{1,18}})"),
)
_RGB = r"[\s,;]+".join([r"(\d{1,3})(?:\.0+)?"] * 3)
_COLOUR = re.compile(rf"^{_RGB}[\s,;]+(?=\D)|\s*[:,;\t]\s*{_RGB}(?::.*|[,;]+)?$")
_REMARK = re.compile(r"^(# +\S|// |```|sep=).*", re.MULTILINE)
_SETTLE = "If that is wrong, write each line as NUMBER: NAME."
_CHANNELS = ("red", "green", "blue")
_ID_TITLES = ("index", "id", "classid", "labelid", "categoryid", "classindex", "idx", "number", "label", "class")
_LIST_TITLES = ("name", "names", "classname", "labelname", "displayname", "classes", "labels")
_NAME_TITLES = ("displayname", "name", "classname", "labelname", "categoryname", "names", "class", "label", "category")


@dataclass(frozen=True)
class ClassFile:
    path: Path
    names: Mapping[int, str]
    numbered: bool
    """False for a bare list, whose names are counted from 0 here."""
    colours: Mapping[int, int] = field(default_factory=dict)
    """The class of each colour, as 0xRRGGBB."""

    def counted_from(self, first: int) -> Mapping[int, str]:
        return self.names if self.numbered else {number + first: name for number, name in self.names.items()}


def read_class_file(path: Path, warnings: list[str] | None = None, by_line: bool = False) -> ClassFile:
    """`by_line` says that the dataset's format has one name a line, so that what is in doubt stays a whole name."""
    text, notes = read_text(path).rstrip(), list[str]()
    # TensorFlow Datasets writes one name a line, whatever numbers and commas are in it.
    verbatim = path.name.endswith(".labels.txt") and (path.parent / "features.json").is_file()
    is_yaml = bool(YAML_NAME.search(path.name))
    found: dict[int, str] | list[str]
    colours: list[int] = []
    try:
        if is_yaml:
            found = names_in(yaml_fields(text))
        else:
            found, colours = (text.lstrip().splitlines(), []) if verbatim else _parse(text, notes, by_line)
    except (ValueError, csv.Error, text_format.ParseError, RecursionError) as error:
        raise StudioError(f"is not a file of class names: {error}", path) from error
    if not found:
        raise StudioError("holds no class names", path)
    if warnings is not None:
        warnings += [f"{path.name} {note}" for note in dict.fromkeys(notes)]
    names = found if isinstance(found, dict) else dict(enumerate(found))
    pairs = list(zip(colours, names, strict=True)) if len(colours) == len(names) else []
    # YOLO always counts from 0, which says nothing about records that were converted from it.
    numbered = isinstance(found, dict) and not (is_yaml and sorted(names) == list(range(len(names))))
    return ClassFile(path, names, numbered, dict(reversed(pairs)))


def read_unchosen(path: Path, warnings: list[str], by_line: bool = False) -> ClassFile:
    """A file that was only found in a source gives no names and a warning, if it cannot be read."""
    try:
        return read_class_file(path, warnings, by_line)
    except StudioError as error:
        warnings.append(f"Passed over {path.name}: {error.cause}.")
        return ClassFile(path, {}, False)


def _parse(text: str, notes: list[str], by_line: bool) -> tuple[dict[int, str] | list[str], list[int]]:
    """The names, and the colour of each if the file has colours."""
    if item := _ITEM.search(text):
        return label_map_names("\n" * text.count("\n", 0, item.start()) + _REMARK.sub("", text[item.start() :])), []
    written = [line.strip() for line in text.split("\n") if by_line or not _REMARK.match(line)]
    lines = list(filter(None, written))
    if re.match(r"""\[\s*["{\]]|\{\s*["}]""", body := "\n".join(lines)):
        return _from_json(json.loads(body)), []
    for titles, *rows in (table for table in _tables(lines) if _is_header(table[0])):
        rows = _without_totals(rows, notes)
        rgb = [n for colour in _CHANNELS for n, title in enumerate(titles) if _title(title) in (colour, colour[0])]
        texts = [",".join(["", *(cell for n in rgb for cell in row[n : n + 1])] if rgb else row) for row in rows]
        if (colours := _colours(texts)) and (rgb or re.search("colo|rgb", _title("".join(titles)))):
            marks = dict(zip(map(tuple, rows), map(_COLOUR.search, texts), strict=True))
            notes += _passed_over([",".join(row) for row, mark in marks.items() if not mark], "colour")
            rows = [row for row in rows if marks[tuple(row)]]
        elif len(rows) > 1 and is_units(rows[0], rows[1:]):
            notes.append(f"has {','.join(rows.pop(0))!r}, taken as a row of units.")
        return _from_table([titles, *rows]) or [], colours
    plain = [line.replace('"', "") for line in lines if not line.startswith("#")]
    colours = _colours(plain)
    if 2 * len(colours) >= len(plain) and 2 * len(set(colours)) > len(colours):
        notes += _passed_over([line for line in plain if not _COLOUR.search(line)], "colour")
        written = lines = [_COLOUR.sub("", line) for line in plain if _COLOUR.search(line)]
    else:
        colours = []
    if found := next(filter(None, map(_from_table, _tables(lines))), None) or _numbered_lines(lines, notes, by_line):
        return found, colours
    # A spreadsheet saves one column with quotes too.
    written = [re.sub(r'^"([^"]*)"$', r"\1", line) for line in written]
    lines = list(filter(None, written))
    if lines[1:] and _title(lines[0]) in _ID_TITLES and all(map(_NUMBER.fullmatch, lines[1:])):
        raise ValueError("it has numbers and no names")
    if lines and _title(lines[0]) in _LIST_TITLES and not (by_line or colours):
        notes.append(f"starts with {lines[0]!r}, which was taken as a title. {_SETTLE}")
        return lines[1:], []
    # An empty line after every name is only a way of saving the file.
    if "" in written[: len(lines)] and not (len(lines) > 2 and written[::2] == lines and not any(written[1::2])):
        after = written.index("")
        notes.append(
            f"has an empty line before {lines[after]!r}, which is taken as class {after}. Some tools give an empty"
            " line a number; if yours did, write a name on it."
        )
    return lines, colours


def _without_totals(rows: list[list[str]], notes: list[str]) -> list[list[str]]:
    if len(rows) < 3 or not is_totals(rows[-1], rows[:-1]):
        return rows
    notes.append(
        f"ends with {','.join(rows[-1])!r}, taken as totals. If it is a class, start each row with its number."
    )
    return rows[:-1]


def _colours(lines: Iterable[str]) -> list[int]:
    found = (filter(None, match.groups()) for line in lines if (match := _COLOUR.search(line)))
    return [int(red) << 16 | int(green) << 8 | int(blue) for red, green, blue in found]


def _passed_over(lines: Sequence[str], lack: str) -> list[str]:
    return [f"has lines without a {lack}, which were passed over: {len(lines):,}, such as {x!r}." for x in lines[:1]]


def _numbered_lines(lines: Sequence[str], notes: list[str], by_line: bool) -> dict[int, str] | None:
    for pattern in _NUMBERED:
        matches = [match for line in lines if (match := pattern.fullmatch(line))]
        others = [line for line in lines if not pattern.fullmatch(line)]
        pairs = [(int(match["number"]), match["name"].strip("'\"")) for match in matches]
        numbers, count = sorted({number for number, _ in pairs}), len(pairs)
        marked = sum(bool(match["mark"]) for match in matches) > max(len(others), count // 2)
        # One word again and again is part of the names, as in "class 1" and "class 2", or "1 euro" and "2 euros".
        variety = len({name if marked else name.removesuffix("s") for _, name in pairs})
        if variety <= count // 2:
            continue
        if not marked and (len(numbers) < count or not all(_is_header(line.split()) for line in others)):
            continue
        gaps = by_line and numbers[-1] >= count + min(numbers[0], 1)
        if (gaps and pairs[0][1].isdigit()) or (0 not in numbers and (gaps or not marked)):
            from_one = numbers == list(range(1, count + 1))
            counts = (from_one and count > 1) if by_line else from_one or (count > 2 and numbers[0] < 100)
            taken = counts and variety > 0.9 * count
            notes.append(f"has {matches[0][0]!r}, taken as a {'number and a' if taken else 'whole'} name. {_SETTLE}")
            if not taken:
                continue
        notes += _passed_over(others, "number")
        return _numbered(pairs)
    return None


def _numbered(pairs: Iterable[tuple[object, object]]) -> dict[int, str]:
    names: dict[int, str] = {}
    for number, name in pairs:
        if not _NUMBER.fullmatch(str(number)) or not isinstance(name, str):
            raise ValueError(f"{str(number)[:40]!r} and {str(name)[:40]!r} are not a number and a name")
        whole = int(re.split("[.,]", str(number))[0])
        if names.setdefault(whole, name) != name:
            raise ValueError(f"class {whole} is both {names[whole]!r} and {name!r}")
    return names


def label_map_names(text: str) -> dict[int, str]:
    """People leave out quotes and colons, and quote numbers, so every value is read as text."""
    text = _SLIP.sub(lambda m: f'{m[3]}: "{m[4]}"' if m[4] else f"{m[3]}:" if m[3] else m[1] or "", text)
    found: Any = text_format.Merge(text, _LabelMap(), allow_unknown_field=True)
    return _numbered((item.id.decode() or 0, (item.display_name or item.name).decode()) for item in found.item)


def _from_json(document: Any) -> dict[int, str] | list[str]:
    if isinstance(document, dict):
        for key in ("id2label", "categories", "names", "classes", "labels"):
            if isinstance(document.get(key), list | dict):
                return _from_json(document[key])
        numbered = all(map(_NUMBER.fullmatch, document)) and any(isinstance(each, str) for each in document.values())
        if not numbered and all(_NUMBER.fullmatch(str(value)) for value in document.values()):
            return _numbered((number, name) for name, number in document.items())
        return _numbered((key, name[-1] if name and isinstance(name, list) else name) for key, name in document.items())
    if all(isinstance(each, str) for each in document):
        return list(document)
    if all(isinstance(each, dict) for each in document):
        return _numbered((each.get("id"), each.get("name")) for each in document)
    raise ValueError("it is a list of neither names nor classes")


def _title(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.lower())


def _is_header(row: Sequence[str]) -> bool:
    return len(row) > 1 and any(_title(cell) in _NAME_TITLES for cell in row) and not any(map(_NUMBER.fullmatch, row))


def _tables(lines: Sequence[str]) -> Iterator[list[list[str]]]:
    spaced = [f"{line}\n" for line in lines]  # A quoted name may run over several lines.
    # The comma in "1,000 won" or "0,5 l" parts nothing.
    for separator in "\t;" if all(re.match(r"\d+,\d+ ", line) for line in lines) else "\t;,":
        cells = csv.reader(spaced, delimiter=separator)
        rows = [[cell.strip().replace("\n", " ") for cell in row] for row in cells if any(row)]
        # Titles may stand above the header.
        headers = [index for index, row in enumerate(rows[:5]) if _is_header(row)]
        rows = rows[headers[-1] :] if headers else rows
        if rows and all(len(row) > 1 for row in rows):
            yield rows


def _from_table(rows: Sequence[Sequence[str]]) -> dict[int, str] | list[str] | None:
    titled = not any(_NUMBER.fullmatch(cell) for cell in rows[0])
    titles, body = ([_title(cell) for cell in rows[0]], rows[1:]) if titled else ([], rows)
    columns = list(zip(*body, strict=False))
    numeric = [index for index, column in enumerate(columns) if all(map(_NUMBER.fullmatch, column))]
    worded = [index for index, column in enumerate(columns) if index not in numeric and any(column)]

    def named(wanted: Sequence[str], among: Sequence[int]) -> list[int]:
        return [index for title in wanted for index in among if titles[index : index + 1] == [title]]

    names, numbers = named(_NAME_TITLES, worded), named(_ID_TITLES, numeric)
    if names and not numbers and len(columns) > 2:
        return list(columns[names[0]])
    if numeric and worded:
        return _numbered(zip(columns[(numbers or numeric)[0]], columns[(names or worded)[0]], strict=True))
    return list(columns[names[0]]) if names else None

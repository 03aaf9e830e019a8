"""Files of class names: label maps, lists, tables and JSON."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from google.protobuf import message_factory, text_format

from ..errors import StudioError
from ..records.messages import SequenceExampleMessage
from ..storage.text import read_text

_NUMBER = re.compile(r"-?[0-9]{1,18}(?:[.,]0+)?")
_ITEM = re.compile(r"^\s*item\s*:?\s*[{<]", re.MULTILINE)
_UNQUOTED = re.compile(r"""#.*|(["'])(?:\\.|[^\\\n])*?\1|\b(id|(?:display_)?name)[ \t:]+([^\s{}<>:,;#"']+)""")
_LabelMap = message_factory.GetMessageClass(SequenceExampleMessage.DESCRIPTOR.file.message_types_by_name["LabelMap"])
_NUMBER_FIRST = re.compile(r"\{?(-?[0-9]{1,18})(?:\s*[:=]\s*|[.)]\s+|\s+-\s+|\s+)(.+?)[,}]?")
_NUMBER_LAST = re.compile(r"(.+?)(?:\s*[:=]\s*|\s+)(-?[0-9]{1,18})")
_REMARK = re.compile(r"^(# +\S|// |```|sep=).*", re.MULTILINE)
_ID_TITLES = ("index", "id", "classid", "labelid", "categoryid", "classindex", "idx", "number", "label", "class")
_NAME_TITLES = ("displayname", "name", "classname", "labelname", "categoryname", "names", "class", "label", "category")


@dataclass(frozen=True)
class ClassFile:
    path: Path
    names: Mapping[int, str]
    numbered: bool
    """False for a bare list, whose names are counted from 0 here."""

    def counted_from(self, first: int) -> Mapping[int, str]:
        return self.names if self.numbered else {number + first: name for number, name in self.names.items()}


def read_class_file(path: Path) -> ClassFile:
    text = read_text(path).strip()
    # TensorFlow Datasets writes one name a line, whatever numbers and commas are in it.
    verbatim = path.name.endswith(".labels.txt") and (path.parent / "features.json").is_file()
    try:
        found = text.splitlines() if verbatim else _parse(text)
    except (ValueError, csv.Error, text_format.ParseError, RecursionError) as error:
        raise StudioError(f"is not a file of class names: {error}", path) from error
    if not found:
        raise StudioError("holds no class names", path)
    return ClassFile(path, found if isinstance(found, dict) else dict(enumerate(found)), isinstance(found, dict))


def _parse(text: str) -> dict[int, str] | list[str]:
    text = _REMARK.sub("", text)
    if item := _ITEM.search(text):
        return _label_map("\n" * text.count("\n", 0, item.start()) + text[item.start() :])
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if re.match(r"""\[\s*["{\]]|\{\s*["}]""", body := "\n".join(lines)):
        return _from_json(json.loads(body))
    spaced = [f"{line}\n" for line in lines]  # A quoted name may run over several lines.
    for separator in "\t;,":
        rows = [
            [cell.strip().replace("\n", " ") for cell in row]
            for row in csv.reader(spaced, delimiter=separator)
            if any(row)
        ]
        # Titles may stand above the header.
        headers = [index for index, row in enumerate(rows[:5]) if len(row) > 1 and _is_header(row)]
        rows = rows[headers[-1] :] if headers else rows
        if rows and all(len(row) > 1 for row in rows):
            table = _from_table(rows)
            if table or headers:
                return table or []
    for pattern, number, name in ((_NUMBER_FIRST, 1, 2), (_NUMBER_LAST, 2, 1)):
        matches = [match for line in lines if (match := pattern.fullmatch(line))]
        # "class 1" and "class 2" are names that end in a number.
        if len(matches) < len(lines) or len({match[name] for match in matches}) <= len(lines) // 2:
            continue
        # So are "Boeing 737" and "Audi A5 2012".
        if any(int(match[number]) < 100 or re.search("[:=]", match[0]) for match in matches):
            return _numbered((match[number], match[name].strip("'\"")) for match in matches)
    if lines and _title(lines[0]) in ("name", "names", "classname", "labelname", "displayname", "classes", "labels"):
        return lines[1:]
    if lines[1:] and _title(lines[0]) in _ID_TITLES and all(map(_NUMBER.fullmatch, lines[1:])):
        raise ValueError("it has numbers and no names")
    return lines


def _numbered(pairs: Iterable[tuple[object, object]]) -> dict[int, str]:
    names: dict[int, str] = {}
    for number, name in pairs:
        if not _NUMBER.fullmatch(str(number)) or not isinstance(name, str):
            raise ValueError(f"{str(number)[:40]!r} and {str(name)[:40]!r} are not a number and a name")
        whole = int(re.split("[.,]", str(number))[0])
        if names.setdefault(whole, name) != name:
            raise ValueError(f"class {whole} is both {names[whole]!r} and {name!r}")
    return names


def _label_map(text: str) -> dict[int, str]:
    """People leave names unquoted and quote numbers, so every value is read as text."""
    text = _UNQUOTED.sub(lambda match: f'{match[2]}: "{match[3]}"' if match[2] else match[0], text)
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
    return any(_title(cell) in _NAME_TITLES for cell in row) and not any(map(_NUMBER.fullmatch, row))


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

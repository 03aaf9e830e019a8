"""WebDataset: data/SPLIT-000000.tar, in which every sample has files of the same extensions."""

from __future__ import annotations

import base64
import json
import re
import tarfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ...errors import MediaError
from ...output.plan import SHARD_BYTES
from ...run.jobs import Job
from ...schema.spec import Role
from ..common.class_numbers import ClassNumbering
from ..common.export import Entry, Exporting, FileSink
from .card import CARD_NAME, DATA, card, feature_yaml, split_names
from .fields import Field, Fields, Type, class_list

_NO_CLASS = -1
_CAPTION = re.compile("(.*[/_])?captions?|text|txt", re.IGNORECASE)
_CODED = (Type.IMAGE, Type.BINARY)


class _File(NamedTuple):
    extension: str
    place: int
    """Of its field."""
    frame: int | None = None


class _Layout:
    """Which fields get files of their own. The others, whose values differ in number, share the sample's JSON."""

    def __init__(self, exporting: Exporting, job: Job) -> None:
        self._fields = fields = Fields(exporting, job)
        self.notes, self.meanings, self.files = list(fields.notes), list(fields.meanings()), list[_File]()
        self._roles, self._total = {each.key: each.role for each in exporting.schema.specs}, len(exporting.records)
        for place, field in enumerate(fields.all):
            if field.type is Type.IMAGE:
                self._add_pictures(place, field)
            elif (field.type, field.depth, field.records) == (Type.BINARY, 0, self._total):
                self.files.append(_File(self._extension(field.name, ".bin"), place))
        filed = {each.place for each in self.files}
        self._in_json = {place: field for place, field in enumerate(fields.all) if place not in filed}
        if coded := [each.name for each in self._in_json.values() if each.type in _CODED]:
            self.notes.append(
                f"The bytes of {', '.join(map(repr, coded))} are base64 in the JSON, as every sample must have the"
                " same files and the records differ in how many they have."
            )
        self._label = next(iter(self._single(Role.LABEL)), None)
        texts = (place for place in self._single(Role.TEXT) if fields.all[place].type is Type.TEXT)
        self._text = next((place for place in texts if _CAPTION.fullmatch(fields.all[place].key)), None)
        self._classes: Field | None = None
        self._numbers: Mapping[Any, int] | None = None
        if self._label is not None:
            self._number_classes(fields.all[self._label], exporting, job)

    def _single(self, role: Role) -> list[int]:
        fitting = (each for each in self._in_json.items() if each[1].type in (Type.INT64, Type.TEXT))
        return [place for place, field in fitting if self._roles.get(field.key) is role and not field.depth]

    def _add_pictures(self, place: int, field: Field) -> None:
        counts, suffixes = self._fields.survey.counts[field.key], self._fields.survey.suffixes[field.key]
        # A trainer needs the main picture, so the few records without it are left out rather than all changed.
        is_main = not place and self._roles[field.key] is Role.IMAGE and 2 * field.records > self._total
        if len(counts) > 1 or not (is_main or field.records == self._total):
            return
        suffix = max(sorted(suffixes), key=suffixes.__getitem__)
        if len(suffixes) > 1:
            self.notes.append(
                f"The pictures of {field.key!r} are {', '.join(sorted(suffixes))} files. They stay as they are and all"
                f" end in {suffix}, as every sample must have the same extensions; decoders go by the content."
            )
        if is_main and not field.depth:
            self.files.append(_File(suffix[1:], place))
        elif not field.depth:
            self.files.append(_File(self._extension(field.name, suffix), place))
        else:
            frames = range(max(counts))
            self.files += [_File(self._extension(field.name, f".{n:04d}{suffix}"), place, n) for n in frames]

    def _extension(self, name: str, suffix: str) -> str:
        """`webdataset` puts extensions in lower case, and takes those that start with _ for its own."""
        stem = re.sub(r"[^a-z0-9]+", "_", name.lower())[:60].strip("_") or "feature"
        while any(each.extension == stem + suffix for each in self.files):
            stem += "_"
        return stem + suffix

    def _number_classes(self, field: Field, exporting: Exporting, job: Job) -> None:
        self._classes = Field("cls", field.key, Type.INT64, class_names=field.class_names)
        if field.type is Type.TEXT:
            numbering = ClassNumbering(exporting.dataset, exporting.schema, job, (Role.LABEL,))
            self._numbers = numbering.numbers([], first=0)
            self.notes += numbering.notes
            names = class_list({number: name for name, number in self._numbers.items()})
            self._classes = replace(self._classes, class_names=names)

    def sample(self, entry: Entry) -> bytes:
        """As it lies in the tar."""
        row, problems = self._fields.row(entry)
        files = {}
        for extension, place, frame in self.files:
            if (value := row[place]) is None:
                key = self._fields.all[place].key
                raise MediaError(problems.get(key) or f"it has no {key!r}, and every sample must have the same files")
            value = value if frame is None else value[frame]
            files[extension] = value["bytes"] if isinstance(value, dict) else value
        if self._label is not None:
            label = row[self._label] if self._numbers is None else self._numbers.get(row[self._label])
            files["cls"] = str(_NO_CLASS if label is None else label).encode()
            if label is None:
                entry.count(f"records without a label have {_NO_CLASS} in their .cls file")
        if self._text is not None:
            files["txt"] = (row[self._text] or "").encode()
        if self._in_json:
            values = {field.name: _plain(row[place], field) for place, field in self._in_json.items()}
            files["json"] = json.dumps(values, ensure_ascii=False).encode()
        return b"".join(_member(f"{entry.number:09d}.{extension}", data) for extension, data in files.items())

    def features(self) -> list[dict[str, Any]]:
        """Left to itself, `datasets` would take the types from the first five samples."""
        all = self._fields.all
        fields = [Field(each.extension, "", all[each.place].type) for each in self.files]
        fields += [self._classes] if self._classes else []
        fields += [Field(name, "", Type.TEXT) for name in ("txt", "__key__", "__url__")[self._text is None :]]
        inner = [replace(f, type=Type.TEXT) if f.type in _CODED else f for f in self._in_json.values()]
        struct = [{"name": "json", "struct": list(map(feature_yaml, inner))}] if inner else []
        return [*map(feature_yaml, fields), *struct]

    def contents(self) -> list[str]:
        places = {each.extension: each.place for each in self.files} | {"cls": self._label, "txt": self._text}
        names = {end: self._fields.all[place].name for end, place in places.items() if place is not None}
        return [f"A sample's files hold these features: {json.dumps(names, ensure_ascii=False)}."] if names else []


def _plain(value: Any, field: Field, depth: int = 0) -> Any:
    if value is None or field.type in (Type.INT64, Type.TEXT):
        return value
    if field.type is Type.FLOAT and field.depth - depth < 2:
        # The fewest digits that give the same float32 back.
        return np.array(value, np.float32).astype(np.str_).astype(np.float64).tolist()
    if isinstance(value, list):
        return [_plain(each, field, depth + 1) for each in value]
    return base64.b64encode(value["bytes"] if isinstance(value, dict) else value).decode()


def _member(name: str, data: bytes) -> bytes:
    info = tarfile.TarInfo(name)
    info.size = len(data)
    return info.tobuf(tarfile.USTAR_FORMAT) + data + bytes(-len(data) % tarfile.BLOCKSIZE)


class WebDatasetSink(FileSink[bytes]):
    kind = "webdataset"
    title = "WebDataset"
    note = "Tar files with each record's image, class and other features, for webdataset and Hugging Face datasets."

    def __init__(self, exporting: Exporting, job: Job) -> None:
        super().__init__(exporting, job)
        self._layout = _Layout(exporting, job)
        self._splits, self._written = split_names(exporting.splits, self._layout.notes), list[str]()
        self.encode = self._layout.sample

    def write_split(self, split: str, rows: Iterator[bytes]) -> None:
        name = self._splits[split]
        for number, first in enumerate(rows):
            self._written += [] if number else [name]
            with open(self.new_file(DATA, f"{name}-{number:06d}", ".tar"), "wb") as file:
                for sample in chain([first], rows):
                    file.write(sample)
                    if file.tell() >= SHARD_BYTES:
                        break
                file.write(bytes(2 * tarfile.BLOCKSIZE))

    def close(self) -> tuple[Sequence[str], Mapping[str, int]]:
        layout, types = self._layout, {"features": self._layout.features()}
        paragraphs = [*layout.contents(), *layout.notes]
        text = card(self.folder, self._written, paragraphs, layout.meanings, dataset_info=types)
        (self.folder / CARD_NAME).write_bytes(text)
        return super().close()

    def notes(self) -> Sequence[str]:
        return self._layout.notes

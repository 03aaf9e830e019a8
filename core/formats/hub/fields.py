"""Records as rows of typed fields. Each field has one type in all rows, and no stored value is left without one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from ...errors import MediaError, StudioError
from ...records.example import Feature, Kind, RecordKind
from ...run.jobs import Job
from ...schema.spec import FeatureSpec, Part, Role, Storage, Wrapping
from ..common.export import Entry, Exporting, picture_stem
from ..common.levels import Levels
from ..common.stored_keys import Seen, StoredKey, list_keys, stored_keys
from .pictures import Held, pictures_in, survey

STORED = " (stored)"
"""Ends the name of a field with the stored values of pictures that an image file does not hold exactly."""
# `datasets` wants a name for every number from 0 up.
_MOST_UNNAMED = 100_000


class Type(StrEnum):
    """As `datasets` calls them."""

    INT64 = "int64"
    FLOAT = "float32"
    TEXT = "string"
    BINARY = "binary"
    IMAGE = "image"


@dataclass(frozen=True)
class Field:
    name: str
    key: str
    type: Type
    depth: int = 0
    """Of lists: 0 for one value, and 2 for a feature list's steps."""
    class_names: Sequence[str] = ()
    records: int = 0
    """How many have a value in it."""


class Fields:
    """It reads all the records to find them."""

    def __init__(self, exporting: Exporting, job: Job) -> None:
        records, schema = exporting.records, exporting.schema
        keys, self.survey = stored_keys(records, schema, job), survey(records, schema, job)
        if not keys:
            raise StudioError("its records have no features, so they make no columns", exporting.dataset.name)
        self._levels, self._specs = Levels(records, schema, job), {each.key: each for each in schema.specs}
        self.notes: list[str] = []
        self.all: list[Field] = []
        self._taken = {each.key for each in keys}
        with_key = Counter[str]()
        for each, seen in keys.items():
            with_key[each.key] += seen.records
        self._lacked = {key for key, count in with_key.items() if count < len(records)}
        self._picture_places: dict[str, int] = {}
        self._places: dict[StoredKey, int] = {}
        for key in sorted(self.survey.counts, key=lambda key: (self._specs[key].role is not Role.IMAGE, key)):
            if counts := self.survey.counts[key]:
                listed = max(counts) > 1 or self._specs[key].instances or any(k.stepped for k in keys if k.key == key)
                self._picture_places[key] = len(self.all)
                self.all.append(Field(key, key, Type.IMAGE, int(listed), records=counts.total()))
        self._add_stored(keys, list_keys(schema))

    def _add_stored(self, keys: Mapping[StoredKey, Seen], lists: set[str]) -> None:
        forms: dict[str, list[StoredKey]] = {}
        for each in keys:
            forms.setdefault(each.key, []).append(each)
        for key, own in forms.items():
            is_picture = key in self._picture_places
            # Another of the datasets may store something else under a picture's key.
            all_held = is_picture and sum(keys[each].filled for each in own) == self.survey.counts[key].total()
            if all_held and key not in self.survey.inexact:
                continue
            # A feature without a kind has no value either, so it needs a field only if there is no other.
            own = [a for a in own if a.kind is not Kind.NONE or [b.stepped for b in own].count(a.stepped) == 1]
            own.sort(key=lambda each: (each.stepped, -keys[each].filled))
            names = [self._free(key + STORED) if is_picture else key or self._free("unnamed")]
            names += [self._free(f"{key} ({'steps' if e.stepped > own[0].stepped else e.kind})") for e in own[1:]]
            for stored, name in zip(own, names, strict=True):
                self._places[stored] = len(self.all)
                self._places.setdefault(stored._replace(kind=Kind.NONE), len(self.all))
                self.all.append(self._field(name, stored, keys[stored], key in lists))
            if is_picture:
                self.notes.append(f"Where no image file holds {key!r} exactly, its stored value is in {names[0]!r}.")
            if len(own) > 1:
                self.notes.append(f"The records store {key!r} in {len(own)} ways: {', '.join(map(repr, names))}.")

    def _free(self, name: str) -> str:
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name

    def _field(self, name: str, stored: StoredKey, seen: Seen, is_list: bool) -> Field:
        of_bytes = Type.BINARY if seen.binary else Type.TEXT
        type = {Kind.INT64: Type.INT64, Kind.FLOAT: Type.FLOAT}.get(stored.kind, of_bytes)
        depth = 2 if stored.stepped else int(is_list or seen.several)
        records = min(seen.filled, self.survey.inexact.get(stored.key, seen.filled))
        field = Field(name, stored.key, type, depth, records=records)
        return replace(field, class_names=self._class_list(name, stored.key, seen)) if type is Type.INT64 else field

    def _class_list(self, name: str, key: str, seen: Seen) -> list[str]:
        """A name for each number from 0 up, so that no number changes. Empty where the key holds no named classes."""
        specs = [each for each in self._specs.values() if each.class_key == key and _holds_classes(each)]
        listed = {number: text for spec in reversed(specs) for number, text in spec.class_names.items()}
        known = set(listed.values())
        names = {n: text for k, n, text in sorted(self.survey.classes) if k == key and text not in known} | listed
        if not (specs and names):
            return []
        count = max(seen.high, *names) + 1
        if seen.low < -1 or count - len(names) > _MOST_UNNAMED:
            number = seen.low if seen.low < -1 else count - 1
            self.notes.append(f"{name!r} holds plain numbers, since `datasets` has no place for a class {number}.")
            return []
        return class_list({count - 1: ""} | names)

    def row(self, entry: Entry) -> tuple[list[Any], dict[str, str]]:
        """A value or None for each field, with an image as a dict of bytes and path; and why pictures are missing."""
        example, row = entry.example, list[Any]([None] * len(self.all))
        if example.kind is RecordKind.OTHER:
            raise MediaError("it is not an Example")
        held = self._put_pictures(entry, row) if self.survey.counts else {}
        done = {key for key, each in held.items() if each.exact}
        for key, feature in example.features.items():
            if key not in done and (place := self._places.get(StoredKey(key, False, feature.kind))) is not None:
                values = _values(feature, self.all[place])
                row[place] = values if self.all[place].depth else values[0] if values else None
                if row[place] is None and key in self._lacked:
                    entry.count(f"records have no value under {key!r}, which became null as in those without the key")
        for key, steps in example.lists.items():
            kind = next((step.kind for step in steps if step.kind is not Kind.NONE), Kind.NONE)
            if key not in done and (place := self._places.get(StoredKey(key, True, kind))) is not None:
                fitting = [step.kind in (kind, Kind.NONE) for step in steps]
                row[place] = [_values(s, self.all[place]) if f else None for s, f in zip(steps, fitting, strict=True)]
                if not all(fitting):
                    entry.lose_part(f"the steps of {key!r} that are not {kind}, as its first is, became null")
        return row, {key: each.problem for key, each in held.items()}

    def _put_pictures(self, entry: Entry, row: list[Any]) -> dict[str, Held]:
        sample, held = pictures_in(entry.example, entry.schema.specs)
        for key, each in held.items():
            try:
                files = [entry.image_file(picture, self._levels, sample.name) for picture in each.pictures]
            except MediaError as error:
                # Such pixels are floats, which count as inexact already.
                held[key], files = Held((), False, error.cause), []
            if problem := held[key].problem:
                entry.lose_part(f"{key!r} is not written as a picture, but only as it is stored: {problem}")
            if any(picture.bgr and picture.encoded for picture in each.pictures):
                entry.count(f"records have red and blue exchanged in the image files of {key!r}, which stay so")
            if files:
                stems = (picture_stem(entry, sample, picture).replace("/", "_") for picture in each.pictures)
                images = [{"bytes": data, "path": stem + end} for stem, (data, end) in zip(stems, files, strict=True)]
                place = self._picture_places[key]
                row[place] = images if self.all[place].depth else images[0]
        return held

    def meanings(self) -> Iterator[FeatureSpec]:
        """Of the features as they are written."""
        for spec in self._specs.values():
            if spec.role is not Role.VALUE and spec.key in self._taken:
                yield _as_file(spec) if spec.key in self._picture_places else spec
        for field in self.all:
            if field.key in self._picture_places and field.name.startswith(field.key + STORED):
                spec = self._specs[field.key]
                yield replace(spec, key=field.name, role=Role.VALUE if spec.in_files else Role.ARRAY, levels=None)


def class_list(names: Mapping[int, str]) -> list[str]:
    """A name of its own for each number from 0 up."""
    classes = dict[str, None]()
    for number in range(max(names, default=-1) + 1):
        text = names.get(number) or str(number)
        while text in classes:
            text = f"{text} ({number})"
        classes[text] = None
    return list(classes) if len(classes) - len(names) <= _MOST_UNNAMED else []


def _as_file(spec: FeatureSpec) -> FeatureSpec:
    if spec.in_files:
        return replace(spec, storage=Storage.ENCODED, wrapping=Wrapping.NONE)
    parts: dict[Part, str] = {part: key for part, key in spec.parts.items() if part not in (Part.SHAPE, Part.FRAMES)}
    plain = FeatureSpec(spec.key, spec.role, Storage.ENCODED, instances=spec.instances, image=spec.image, parts=parts)
    return replace(plain, class_names=spec.class_names)


def _holds_classes(spec: FeatureSpec) -> bool:
    return Part.CLASS_ID in spec.parts or (spec.role is Role.LABEL and not spec.one_hot)


def _values(feature: Feature, field: Field) -> list[Any]:
    if feature.kind is not Kind.BYTES:
        return list(feature.numbers.tolist())
    return [blob.decode() for blob in feature.blobs] if field.type is Type.TEXT else list(feature.blobs)

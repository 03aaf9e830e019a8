"""One numbering of classes for several datasets. The first keeps its numbers, and new names follow the highest."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..errors import MediaError, StudioError
from ..media.masks import IGNORED, mapped, with_new_ids
from ..output.plan import Item, Output, Producer
from ..records.example import Feature, bytes_feature, parse, serialize
from ..records.record_file import Record
from ..records.record_set import FILE, RecordSet
from ..schema.merging import Conflict
from ..schema.schema import Schema
from ..schema.spec import FeatureSpec, Part, Role, Storage


@dataclass(frozen=True)
class _Change:
    numbers: Mapping[int, int]
    """From old to new, for each class that the dataset names."""
    taken: frozenset[int]

    def new(self, old: int) -> int:
        """A number that has no name stays, as -1 or 255 must, unless a name has it now."""
        if old not in self.numbers and old in self.taken:
            raise MediaError(f"class {old} has no name in its own dataset, and the number is another class's now")
        return self.numbers.get(old, old)


class Renumbering:
    def __init__(self, schema: Schema, records: RecordSet, clashes: Iterable[Conflict]) -> None:
        self.names: dict[str, dict[int, str]] = {}
        for clash in clashes:
            # Keys whose classes clash with each other's share one table.
            keys, shared = (clash.spec.class_key, clash.other_key or clash.spec.class_key), dict[int, str]()
            tables = [self.names.setdefault(key, {}) for key in keys]
            self.names |= {key: shared for key, own in self.names.items() if any(own is each for each in tables)}
        numbers: list[dict[str, dict[int, int]]] = [
            {spec.class_key: self._joined(spec, member) for spec in member.specs if spec.class_key in self.names}
            for member in schema.members
        ]
        changes = [{key: _Change(each, frozenset(self.names[key])) for key, each in own.items()} for own in numbers]
        self._of_file = {
            position: changes[schema.members.index(schema.of_file(file.path))]
            for position, file in records.files.items()
        }
        self.notes = [
            f"In {member.place}, classes were renumbered: {', '.join(moved[:8])}{', …' if moved[8:] else ''}."
            for member, own in zip(schema.members, numbers, strict=True)
            for key, each in own.items()
            if (moved := [f"{self.names[key][new]} from {old} to {new}" for old, new in each.items() if old != new])
        ]

    def _joined(self, spec: FeatureSpec, member: Schema) -> dict[int, int]:
        if not spec.class_names or not _can_be_changed(spec):
            why = "is not stored as a list of numbers or as a PNG" if spec.class_names else "has no class names"
            raise StudioError(f"{spec.class_key!r} {why}, so it cannot be renumbered", member.place)
        names = self.names[spec.class_key]
        if not names:
            names |= spec.class_names
        known, numbers = {name: number for number, name in reversed(names.items())}, {}
        is_mask = spec.role is Role.MASK
        free = (each for each in itertools.count(max(names.keys() - ({IGNORED} if is_mask else set()), default=0) + 1))
        for old, name in sorted(spec.class_names.items()):
            if names.get(old) == name or (is_mask and old == IGNORED):
                numbers[old] = old
            elif name in known:
                numbers[old] = known[name]
            else:
                numbers[old] = known[name] = new = next(free)
                names[new] = name
                if is_mask and new >= IGNORED:
                    raise StudioError(f"together they have more than the {IGNORED} classes that a mask can hold")
        return numbers

    def around(self, produce: Producer) -> Producer:
        """A producer whose items hold RecordSets is given the changed records."""
        return _Around(produce, self._of_file)


def _can_be_changed(spec: FeatureSpec) -> bool:
    if spec.role is Role.MASK:
        return spec.storage is Storage.ENCODED
    return (
        spec.storage is Storage.PLAIN and not spec.one_hot and (spec.role is Role.LABEL or Part.CLASS_ID in spec.parts)
    )


@dataclass(frozen=True)
class _Around:
    produce: Producer
    of_file: Mapping[int, Mapping[str, _Change]]

    def __call__(self, items: Sequence[Item]) -> Iterator[tuple[Item, Output]]:
        for item in items:
            changed = item._replace(data=_Changed(item.data, self.of_file))
            yield from ((item, output) for _, output in self.produce([changed]))


@dataclass(frozen=True)
class _Changed:
    """It is read as a RecordSet is."""

    originals: RecordSet
    of_file: Mapping[int, Mapping[str, _Change]]

    def payloads(self) -> Iterator[bytes]:
        return (record.payload for record in self.records())

    def records(self) -> Iterator[Record]:
        for position, record in zip(self.originals.rows[:, FILE].tolist(), self.originals.records(), strict=True):
            try:
                yield record._replace(payload=_renumbered(record.payload, self.of_file[position]))
            except MediaError as error:
                raise StudioError(
                    f"it cannot be renumbered: {error.cause}", record.id.path, record.id.number
                ) from error


def _renumbered(payload: bytes, changes: Mapping[str, _Change]) -> bytes:
    """A record whose numbers stay keeps its bytes."""
    example = parse(payload)
    features = {key: _feature(each, changes[key]) for key, each in example.features.items() if key in changes}
    lists = {key: [_feature(s, changes[key]) for s in steps] for key, steps in example.lists.items() if key in changes}
    if all(list(example.steps(key)) == steps for key, steps in (lists | {k: [f] for k, f in features.items()}).items()):
        return payload
    return serialize({**example.features, **features}, {**example.lists, **lists} or None)


def _feature(feature: Feature, change: _Change) -> Feature:
    if feature.blobs:
        return bytes_feature(with_new_ids(blob, change.new) if blob else blob for blob in feature.blobs)
    return replace(feature, numbers=mapped(feature.numbers, change.new))

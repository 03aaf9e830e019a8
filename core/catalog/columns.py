"""Parse a whole block of Examples at once, into a column a feature.

Walking protobuf's objects from Python costs microseconds for each feature of each record. Here all the records take
each step together, in NumPy. Only the form that every usual writer produces is understood; a record in any other is
left to `example.parse`, and written again in that form.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ..records.example import Kind, RecordKind, parse, serialize
from ..records.record_set import Block
from ..records.strict import Refusal, refusal_of
from ..sample import Array

_FIRST, _SECOND, _THIRD = 0x0A, 0x12, 0x1A
_KINDS = {0: Kind.NONE, _FIRST: Kind.BYTES, _SECOND: Kind.FLOAT, _THIRD: Kind.INT64}
# With fewer messages left than this, a plain loop beats NumPy's cost for each call.
_FEW = 16
_LONGEST_VARINT = 10
_SHORTEST_BYTE_LIST = 3 * 512
_BYTE_LIST = 0xFF
"""In place of a tag, for all the fields of a list of single bytes."""


@dataclass(frozen=True, eq=False)
class Column:
    """One key in those records of a block in which it has one kind. A feature list's steps are run together."""

    key: str
    kind: Kind
    sequence: bool
    rows: Array
    sizes: Array
    """The bytes that it takes up in each record."""
    lengths: Array
    values: Array
    """All the numbers, or for each byte string its start and end in the data."""
    steps: Array
    """For each record: how many steps there are, and the lengths of the shortest and the longest."""


@dataclass(frozen=True, eq=False)
class Columns:
    data: memoryview
    columns: list[Column]
    foreign: Array
    """For each record, whether it is something other than an Example."""
    refusals: dict[int, Refusal]
    """By row, for the records that TensorFlow does not read as we do."""
    crowded: bool
    """There were too many columns, and the rarest were left out."""


@dataclass(frozen=True, eq=False)
class _Spans:
    """Fields in the order in which they lie in the data."""

    record: Array
    parent: Array
    tag: Array
    start: Array
    end: Array

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, chosen: Array) -> _Spans:
        return _Spans(self.record[chosen], self.parent[chosen], self.tag[chosen], self.start[chosen], self.end[chosen])


def read_columns(block: Block, limit: int) -> Columns:
    foreign, refusals = np.zeros(len(block), bool), {}
    walk = _Walk(block.data, block.starts, block.ends)
    if walk.odd.any():
        payloads = list(block.payloads())
        for row in np.flatnonzero(walk.odd).tolist():
            example = parse(payloads[row])
            foreign[row] = example.kind is RecordKind.OTHER
            if refusal := refusal_of(payloads[row], example):
                refusals[row] = refusal
            payloads[row] = serialize(example.features, example.lists or None)
        bounds = np.cumsum([0, *map(len, payloads)])
        walk = _Walk(memoryview(b"".join(payloads)), bounds[:-1], bounds[1:])
    columns = walk.columns(limit + 1)
    return Columns(walk.data, columns[:limit], foreign, refusals, len(columns) > limit)


def gather(data: memoryview, starts: Array, ends: Array) -> pa.LargeBinaryArray:
    """Copies of the stretches, which must be in ascending order."""
    offsets = np.append(np.stack([starts, ends], axis=1), len(data)).astype(np.int64, copy=False)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    with_gaps = pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, buffers)
    return with_gaps.take(np.arange(0, len(offsets) - 1, 2))


def joined_bytes(strings: pa.LargeBinaryArray) -> tuple[Array, Array]:
    """The bytes of what `gather` gave, and the offsets of its strings."""
    _, offset_buffer, data = strings.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64, len(strings) + 1)
    return np.frombuffer(data, np.uint8, offsets[-1]), offsets


class _Walk:
    def __init__(self, data: memoryview, starts: Array, ends: Array) -> None:
        self.data = data
        self.odd = np.zeros(len(starts), bool)
        self._bytes = np.frombuffer(data, np.uint8)
        records = np.arange(len(starts))
        groups = self._inside(_Spans(records, records, records, starts, ends), _SECOND)
        entries = self._entries = self._inside(groups, _FIRST)
        in_lists = groups.tag[entries.parent] == _SECOND
        halves = self._inside(entries, _SECOND)
        keys, values = (halves[np.flatnonzero(halves.tag == tag)] for tag in (_FIRST, _SECOND))
        for half in (keys, values):
            self.odd[entries.record[np.bincount(half.parent, minlength=len(entries)) != 1]] = True
        self.odd[halves.record[1:][(np.diff(halves.parent) == 0) & (halves.tag[1:] == _FIRST)]] = True
        self._name(keys, in_lists)
        self._steps = self._steps_of(values, in_lists[values.parent])
        self._lists = self._inside(self._steps, _THIRD)
        self.odd[self._lists.record[1:][np.diff(self._lists.parent) == 0]] = True
        of_one_key = np.diff(self._steps.parent[self._lists.parent]) == 0
        self.odd[self._lists.record[1:][of_one_key & (np.diff(self._lists.tag) != 0)]] = True
        self.odd |= np.bincount(self._lists.record, minlength=len(starts)) == 0
        items = self._items = self._inside(self._lists, _FIRST, of_values=True)
        kinds, size = self._lists.tag[items.parent], items.end - items.start
        self.odd[items.record[(kinds == _SECOND) & (size % 4 != 0)]] = True
        self.odd[items.record[(kinds == _THIRD) & (self._bytes[items.end - 1] >= 0x80)]] = True
        self.odd[items.record[1:][(np.diff(items.parent) == 0) & (kinds[1:] != _FIRST)]] = True
        self._refuse_overlong(items[np.flatnonzero((kinds == _THIRD) & (size > _LONGEST_VARINT))])

    def _refuse_overlong(self, integers: _Spans) -> None:
        packed, offsets = joined_bytes(gather(self.data, integers.start, integers.end))
        found = (packed >= 0x80).tobytes()
        if (overlong := b"\1" * _LONGEST_VARINT) in found:
            places = [match.start() for match in re.finditer(overlong, found)]
            self.odd[integers.record[offsets.searchsorted(places, side="right") - 1]] = True

    def _name(self, keys: _Spans, in_lists: Array) -> None:
        coded = gather(self.data, keys.start, keys.end).dictionary_encode()
        codes = coded.indices.to_numpy().astype(np.int64)
        raw = coded.dictionary.to_pylist()
        self._keys = [key.decode(errors="replace") for key in raw]
        is_text = np.array([key.encode() == each for key, each in zip(self._keys, raw, strict=True)], bool)
        self.odd[keys.record[~is_text[codes]]] = True
        self._slots = np.zeros(len(self._entries), np.int64)
        self._slots[keys.parent] = codes * 2 + in_lists[keys.parent]
        stride = 2 * len(raw) + 1
        pairs = np.sort(self._entries.record * stride + self._slots)
        self.odd[pairs[1:][np.diff(pairs) == 0] // stride] = True

    def _steps_of(self, values: _Spans, in_lists: Array) -> _Spans:
        """Every Feature message, with its entry as the parent."""
        if not in_lists.any():
            return values
        plain, lists = values[~in_lists], values[in_lists]
        steps = self._inside(lists, _FIRST)
        both = _Spans(
            np.concatenate([plain.record, steps.record]),
            np.concatenate([plain.parent, lists.parent[steps.parent]]),
            np.concatenate([plain.tag, steps.tag]),
            np.concatenate([plain.start, steps.start]),
            np.concatenate([plain.end, steps.end]),
        )
        return both[np.argsort(both.start, kind="stable")]

    def _inside(self, messages: _Spans, last_tag: int, of_values: bool = False) -> _Spans:
        """The fields of the messages. Only those that have a length, and a tag up to `last_tag`, are expected."""
        parent = np.flatnonzero(messages.start < messages.end)
        at, stop = messages.start[parent], messages.end[parent]
        rounds = []
        if of_values and (lists := self._byte_lists(messages.tag[parent], at, stop)):
            rounds.append((parent[lists], np.full(len(lists), _BYTE_LIST), at[lists], stop[lists]))
            parent, at, stop = (np.delete(each, lists) for each in (parent, at, stop))
        while len(parent) >= _FEW:
            tag = self._bytes[at]
            start, end = self._stretch(at + 1)
            good = (tag & 7 == 2) & (tag >= _FIRST) & (tag <= last_tag) & (end <= stop)
            if not good.all():
                self.odd[messages.record[parent[~good]]] = True
                parent, tag, start, end, stop = parent[good], tag[good], start[good], end[good], stop[good]
            rounds.append((parent, tag, start, end))
            more = np.flatnonzero(end < stop)
            parent, at, stop = parent[more], end[more], stop[more]
        if len(parent) or not rounds:
            rounds.append(self._one_by_one(messages, parent, at, last_tag))
        parent, tag, start, end = (np.concatenate(each) for each in zip(*rounds, strict=True))
        found = _Spans(messages.record[parent], parent, tag, start, end)
        return found[np.argsort(start, kind="stable")] if len(rounds) > 1 else found

    def _byte_lists(self, tags: Array, starts: Array, ends: Array) -> list[int]:
        """Which of the messages are long lists of single bytes. Field by field, one of them takes a second."""
        long = np.flatnonzero((ends - starts >= _SHORTEST_BYTE_LIST) & (tags == _FIRST))
        long = long[((ends[long] - starts[long]) % 3 == 0) & (self._bytes[starts[long] + 1] == 1)]
        tables = ((each, self._bytes[starts[each] : ends[each]].reshape(-1, 3)) for each in long.tolist())
        return [each for each, table in tables if (table[:, 0] == _FIRST).all() and (table[:, 1] == 1).all()]

    def _stretch(self, at: Array) -> tuple[Array, Array]:
        """Start and end of what follows a length. A length of more than five bytes ends past everything."""
        byte = self._bytes.take(at, mode="clip")
        length, start, longer = (byte & 0x7F).astype(np.int64), at + 1, np.flatnonzero(byte >= 0x80)
        for shift in (7, 14, 21, 28):
            if not len(longer):
                break
            byte = self._bytes.take(start[longer], mode="clip")
            length[longer] |= (byte & 0x7F).astype(np.int64) << shift
            start[longer] += 1
            longer = longer[byte >= 0x80]
        length[longer] = len(self.data)
        return start, start + length

    def _one_by_one(
        self, messages: _Spans, parents: Array, places: Array, last_tag: int
    ) -> tuple[Array, Array, Array, Array]:
        data, found = self.data, []
        for parent, at, stop in zip(parents.tolist(), places.tolist(), messages.end[parents].tolist(), strict=True):
            while at < stop:
                tag, length, shift, byte, at = data[at], 0, 0, 0x80, at + 1
                while byte >= 0x80 and at < stop and shift <= 28:
                    byte = data[at]
                    length, shift, at = length | (byte & 0x7F) << shift, shift + 7, at + 1
                if byte >= 0x80 or tag & 7 != 2 or not _FIRST <= tag <= last_tag or at + length > stop:
                    self.odd[messages.record[parent]] = True
                    break
                found.append((parent, tag, at, at + length))
                at += length
        table = np.array(found, np.int64).reshape(-1, 4)
        return table[:, 0], table[:, 1], table[:, 2], table[:, 3]

    def columns(self, limit: int) -> list[Column]:
        """The commonest first."""
        entries, steps, lists, items = self._entries, self._steps, self._lists, self._items
        # A feature list has the kind of its first step that has one.
        list_entry = steps.parent[lists.parent]
        leading = np.flatnonzero(np.diff(list_entry, prepend=-1))
        tags = np.zeros(len(entries), np.int64)
        tags[list_entry[leading]] = lists.tag[leading]
        groups = self._slots * 32 + tags
        item_groups = np.where(lists.tag == tags[list_entry], groups[list_entry], -1)[items.parent]
        steps_by_group, items_by_group = _grouped(groups[steps.parent]), _grouped(item_groups)
        columns, none = [], np.empty(0, np.int64)
        for group, members in sorted(_grouped(groups).items(), key=lambda each: -len(each[1]))[:limit]:
            own_steps, own_items = steps_by_group.get(group, none), items_by_group.get(group, none)
            kind = _KINDS[group % 32]
            values, counts = self._values(kind, items.tag[own_items], items.start[own_items], items.end[own_items])
            step_of_item = own_steps.searchsorted(lists.parent[items.parent[own_items]])
            step_lengths = np.bincount(step_of_item, counts, len(own_steps)).astype(np.int64)
            step_counts = np.bincount(members.searchsorted(steps.parent[own_steps]), minlength=len(members))
            extremes = [per_run(each, step_lengths, step_counts) for each in (np.minimum, np.maximum)]
            columns.append(
                Column(
                    key=self._keys[group // 64],
                    kind=kind,
                    sequence=bool(group // 32 % 2),
                    rows=entries.record[members],
                    sizes=entries.end[members] - entries.start[members],
                    lengths=per_run(np.add, step_lengths, step_counts),
                    values=values,
                    steps=np.stack([step_counts, *extremes]),
                )
            )
        return columns

    def _values(self, kind: Kind, tags: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
        """The values in these fields, and how many each holds."""
        if (whole := tags == _BYTE_LIST).any():
            return _with_single_bytes(whole, starts, ends)
        if kind in (Kind.BYTES, Kind.NONE):
            return np.stack([starts, ends], axis=1), np.ones(len(starts), np.int64)
        packed, offsets = joined_bytes(gather(self.data, starts, ends))
        if kind is Kind.FLOAT:
            return packed.view("<f4"), (ends - starts) // 4
        stops = np.flatnonzero(packed < 0x80) + 1
        widths = np.diff(stops, prepend=0)
        firsts = stops - widths
        numbers = (packed[firsts] & 0x7F).astype(np.uint64)
        for place in range(1, min(widths.max(initial=0), _LONGEST_VARINT)):
            wide = np.flatnonzero(widths > place)
            numbers[wide] |= (packed[firsts[wide] + place] & 0x7F).astype(np.uint64) << np.uint64(7 * place)
        return numbers.view(np.int64), np.diff(stops.searchsorted(offsets, side="right"))


def _with_single_bytes(whole: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """As `_values`, where the `whole` fields stand for lists in which each byte follows a tag and a length."""
    counts = np.where(whole, (ends - starts) // 3, 1)
    firsts = np.cumsum(counts) - counts
    spans = np.empty((2, counts.sum()), np.int64)
    spans[:, firsts] = starts, ends
    for first, count, start in zip(firsts[whole], counts[whole], starts[whole], strict=True):
        np.add(np.arange(0, 3 * count, 3), [[start + 2], [start + 3]], out=spans[:, first : first + count])
    return spans.T, counts


def _grouped(groups: Array) -> dict[int, Array]:
    """The positions at which each number stands."""
    order = np.argsort(groups, kind="stable")
    cuts = np.flatnonzero(np.diff(groups[order])) + 1
    return {int(groups[each[0]]): each for each in np.split(order, cuts) if len(each)}


def per_run(operation: np.ufunc, values: Array, lengths: Array) -> Array:
    """Reduce runs of values that follow one another. An empty run gives 0."""
    filled = lengths > 0
    if len(values) == len(lengths) and filled.all():
        return values
    result = np.zeros(len(lengths), values.dtype)
    result[filled] = operation.reduceat(values, (np.cumsum(lengths) - lengths)[filled])
    return result

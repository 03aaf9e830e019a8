"""Numbers for classes that records only name. They depend neither on the records' order nor on which are exported."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from ...catalog.passes import run_chunks
from ...errors import NotRecordsError
from ...records.dataset import Dataset
from ...records.example import Kind, parse
from ...records.listing import record_files_in
from ...records.record_set import RecordSet
from ...records.split_names import split_in, split_named, without_split
from ...run.jobs import Job
from ...run.placement import Work, executor_for
from ...sample import Label, Origin
from ...schema.decode.record import to_sample
from ...schema.schema import Schema
from ...schema.spec import FeatureSpec, Part, Role

_SHARD_NUMBER = re.compile(r"[-_]?\d+-of-\d+|(?<![^-_.])\d+(?![^-_.])")
# Longer ones might not fit a float32.
_NUMBER = re.compile(r"0|[1-9][0-9]{0,6}")


class ClassNumbering:
    """It reads the classes of the whole dataset, and of its other splits where they lie beside it."""

    def __init__(self, dataset: Dataset, schema: Schema, job: Job, roles: Collection[Role]) -> None:
        self._dataset, self._schema, self._job, self._roles = dataset, schema, job, roles
        self._specs = [(each, spec) for each in schema.members for spec in each.specs if spec.role in roles]
        self._labels: set[Label] | None = None
        self._beside: list[Path] = []
        self.notes: list[str] = []
        self.has_names = any(_has_only_names(*each) for each in self._specs)
        """Otherwise names without numbers are rare, and the records are read only if one turns up."""
        if self.has_names:
            self._read()

    def numbers(self, wanted: Iterable[str], first: int, taken: Mapping[int, str] | None = None) -> dict[str, int]:
        """For the `wanted` names and all the others. Free numbers start at `first`, and `taken` are in use."""
        labels = self._read()
        keys = {each.origin.key for each in labels if each.id is None}
        names = sorted({*wanted, *(each.name for each in labels if each.id is None)})
        given = sorted((each.id, each.name) for each in labels if each.id is not None and each.origin.key in keys)
        listed = [each for _, spec in self._specs if spec.key in keys for each in spec.class_names.items()]
        files = (file.counted_from(first) for file in self._schema.class_files)
        listed = listed or next((list(each.items()) for each in files if set(each.values()) >= set(names)), [])
        spelled = [(int(name), name) for name in names] if all(map(_NUMBER.fullmatch, names)) else []
        classes = dict([*spelled, *listed, *given, *(taken or {}).items()])
        known = {name: number for number, name in reversed(classes.items())}
        new = [name for name in names if name not in known]
        if new:
            self.notes = [self._note()]
        free = (number for number in itertools.count(first) if number not in classes)
        return known | dict(zip(new, free, strict=False))

    def _note(self) -> str:
        beside = f", with those of {', '.join(each.name for each in self._beside[:3])}" if self._beside else ""
        return (
            f"Classes that have only a name were numbered in the order of their names{beside}"
            f"{' and more' if self._beside[3:] else ''}. Records with other classes would get other numbers: "
            'to fix them, set "class_file" in the overrides.'
        )

    def _read(self) -> set[Label]:
        if self._labels is None:
            self._labels = self._labels_of(self._dataset, self._schema)
            with suppress(NotRecordsError, PermissionError):
                if paths := _other_splits(self._dataset):
                    others = Dataset.open(paths, self._job)
                    others.index(self._job)
                    self._labels |= self._labels_of(others, Schema.of(others, self._job, self._schema.overrides))
                    self._beside = paths
        return self._labels

    def _labels_of(self, dataset: Dataset, schema: Schema) -> set[Label]:
        self._job.begin("Scanning", len(dataset), "records")
        executor = executor_for(Work.RECORDS, len(dataset), dataset.content_size)
        chunks = RecordSet.of(dataset, range(len(dataset))).cut(32 << 20, 2048)
        calls = ((each, schema, self._roles) for each in chunks)
        return set[Label]().union(*run_chunks(executor, _labels_in, calls, self._job))


def _has_only_names(schema: Schema, spec: FeatureSpec) -> bool:
    if spec.role is Role.LABEL:
        return schema.kinds.get(spec.key) is Kind.BYTES
    return Part.CLASS_NAME in spec.parts and spec.parts.get(Part.CLASS_ID) not in schema.settled_keys


def _labels_in(records: RecordSet, schema: Schema, roles: Collection[Role], check: Callable[[], None]) -> set[Label]:
    labels = set()
    for record in records.records([]):
        check()
        example = parse(record.payload)
        specs = [each for each in schema.of_file(record.id.path).specs_for(example) if each.role in roles]
        sample = to_sample(example, specs)
        # The classes of boxes are written only where the record has none of its own.
        for each in sample.labels or [Label(box.class_id, box.label, box.origin) for box in sample.boxes]:
            labels.add(each._replace(origin=Origin(each.origin.key)))
    return labels


def _other_splits(dataset: Dataset) -> list[Path]:
    """The files and folders that are not open, and whose names differ from those that are only in the split."""

    def but_split(name: str) -> str | None:
        split = split_in([name], strict=True)
        return re.sub(r"[-_.]", "", _SHARD_NUMBER.sub("", without_split(name, split))) if split else None

    root, own = dataset.root, {shard.file.path for shard in dataset.shards}
    if stems := {but_split(path.name) for path in own if path.parent == root} - {None}:
        names = (name for name in record_files_in(root) if but_split(name) in stems)
        if files := [root / name for name in names if root / name not in own]:
            return files
    folders = sorted(root.parent.glob("*/")) if split_named(root.name) else []
    return [each for each in folders if each != root and split_named(each.name)]

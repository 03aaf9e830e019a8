"""The table with a row a record, and the names under which users see its columns."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.dataset

from ..errors import StudioError
from ..records.dataset import Dataset, short_name
from ..records.example import Kind
from ..run.jobs import Job
from ..sample import Array
from ..schema.schema import Schema
from .features import FEATURE_COLUMN, MAX_LIST, Stored
from .parts import TablePart
from .rows import MAX_FEATURES
from .sql import Connection, connection, literal

_ALWAYS = pa.schema(
    {"record": pa.int64(), "file": pa.int64(), "bytes": pa.int64(), "is_foreign": pa.bool_(), "has_values": pa.bool_()}
)
# Name: the stored column that it needs, and how it follows from that.
_DERIVED = {
    "record": ("record", "record"),
    "bytes": ("bytes", "bytes"),
    "width": ("width", "width"),
    "height": ("height", "height"),
    "channels": ("channels", "channels"),
    "format": ("format", "format"),
    "label": ("labels", "labels[1]"),
    "labels": ("labels", "labels"),
    "class": ("classes", "classes[1]"),
    "classes": ("classes", "classes"),
    "boxes": ("boxes", "coalesce(boxes, 0)"),
    "box_sizes": ("box_sizes", "box_sizes"),
    "object_classes": ("object_classes", "object_classes"),
    "people": ("people", "coalesce(people, 0)"),
    "visible_joints": ("visible", "coalesce(len(visible), 0)"),
    "visible": ("visible", "visible"),
    "hidden": ("hidden", "hidden"),
    "unlabelled": ("unlabelled", "unlabelled"),
}
# How DuckDB's versions pass on an error of Arrow's.
_UNREADABLE = re.compile("arrow_scan|stream registered|IOError")
_SMALL_CELLS = 1 << 20
_SMALL_BYTES = 8 << 20
# The columns of a wider table are each allowed as much as these are.
_NARROW = 2000
# These come from outside the scan, and are joined on by `selection`.
JOINED = ("finding", "findings", "tags", "marked", "unusual")


class CacheEmptiedError(StudioError):
    """The scan's files are gone, and a new scan mends that."""


@dataclass(frozen=True)
class FeatureColumn:
    key: str
    name: str
    """In SQL. It differs from the key only where SQL could not tell two keys apart."""
    variants: tuple[Stored, ...]
    """One for each kind that the key has, the usual one first."""

    @property
    def usual(self) -> Stored:
        return self.variants[0]

    @property
    def records(self) -> int:
        return sum(variant.records for variant in self.variants)

    @property
    def has_values(self) -> bool:
        return self.usual.has_values and self.usual.longest <= MAX_LIST

    @property
    def is_list(self) -> bool:
        return self.usual.longest > 1 or self.usual.sequence

    def any_kind(self, column: str) -> str:
        """SQL for a stored column that every kind has."""
        return f"coalesce({', '.join(variant.column(column) for variant in self.variants)})"

    def expressions(self) -> dict[str, str]:
        usual, found = self.usual, {}
        if self.has_values:
            found[self.name] = usual.column("values") + ("" if self.is_list else "[1]")
        found |= {f"{self.name}#{column}": self.any_kind(column) for column in ("length", "bytes")}
        if usual.sequence:
            found[f"{self.name}#steps"] = usual.column("steps")
        if usual.kind in (Kind.FLOAT, Kind.INT64) and self.is_list:
            found |= {f"{self.name}#{column}": usual.column(column) for column in ("min", "max")}
            found[f"{self.name}#mean"] = f"{usual.column('sum')} / ({_finite_count(usual)})"
        return found


def _finite_count(stored: Stored) -> str:
    return stored.column("length") + (f" - {stored.column('non_finite')}" if stored.kind is Kind.FLOAT else "")


class Catalog:
    """The rows of the sound records that were scanned. It never changes, and any thread may query it."""

    def __init__(self, dataset: Dataset, schema: Schema, parts: Sequence[TablePart], complete: bool = True) -> None:
        self.dataset = dataset
        self.schema = schema
        self.complete = complete
        self._parts = tuple(parts)
        self.records: int = sum(part.facts["records"] for part in parts)
        self.joints: tuple[str, ...] = tuple(dict.fromkeys(name for part in parts for name in part.facts["joints"]))
        features = _merge_features(parts)
        self.features = dict(sorted(features[:MAX_FEATURES], key=lambda each: each[0]))
        self.crowded = len(features) > MAX_FEATURES or any(part.facts["crowded"] for part in parts)
        """There are more features than the table takes, and the rarest are left out."""
        self._taken = {feature.name.lower() for feature in self.features.values()}
        self._schema = pa.unify_schemas([_ALWAYS, *(part.schema for part in parts)])
        self._stored = frozenset(self._schema.names)
        self.columns = self._name_columns()
        """From each name that a condition can use to what it stands for in the view `rows`."""

    def by_group(self) -> list[Catalog]:
        """One for each kind of file."""
        if len(groups := self.schema.groups) == 1:
            return [self]
        parts: dict[int, list[TablePart]] = {each.group: [] for each in groups}
        for part in self._parts:
            parts[self.schema.of_file(self.dataset.shards[part.facts["file"]].file.path).group].append(part)
        return [Catalog(self.dataset, each, parts[each.group], self.complete) for each in groups]

    def has(self, stored_column: str) -> bool:
        return stored_column in self._stored

    def values(self, key: str, kind: Kind) -> str:
        """The stored column with a feature's values, if it has them and they are of this kind."""
        usual = self.features[key].usual if key in self.features else None
        return usual.column("values") if usual and usual.has_values and usual.kind is kind else ""

    @cached_property
    def shard_names(self) -> list[str]:
        return [short_name(shard.file.path, self.dataset) for shard in self.dataset.shards]

    def _name_columns(self) -> dict[str, str]:
        splits = [shard.file.split for shard in self.dataset.shards]
        derived = {name: sql for name, (needed, sql) in _DERIVED.items() if self.has(needed)}
        for name, values in (("shard", self.shard_names), ("split", splits)):
            derived[name] = f"[{', '.join(map(literal, values))}][file + 1]"
        derived |= {name: name for name in JOINED if name != "unusual" or self.has("people")}
        columns = {name: sql for feature in self.features.values() for name, sql in feature.expressions().items()}
        columns |= {name: sql for name, sql in derived.items() if name not in self._taken}
        return columns | {f"#{name}": sql for name, sql in derived.items()}

    def derived(self, name: str) -> str:
        """The name of a derived column. A feature of the same name comes first."""
        return f"#{name}" if name in self._taken else name

    def plain_names(self) -> list[str]:
        """Each column once: the features, then the derived ones, then what is known about each feature."""
        derived = [self.derived(name[1:]) for name in self.columns if name[0] == "#"]
        values = [feature.name for feature in self.features.values() if feature.has_values]
        return list(
            dict.fromkeys(
                [
                    *values,
                    *sorted(derived, key=lambda name: name.lstrip("#")),
                    *(name for name in self.columns if name[0] != "#"),
                ]
            )
        )

    def _rows(self) -> pa.Table | pyarrow.dataset.Dataset:
        """Every query opens every part, which for a small table takes longer than the query itself."""
        cells, size = self.records * len(self._schema), sum(part.size for part in self._parts)
        scale = max(len(self._schema) / _NARROW, 1)
        if cells > _SMALL_CELLS * scale or size > _SMALL_BYTES * scale:
            return read_parts(self._parts, self._schema)
        tables = [pa.Table.from_batches([], self._schema), *(part.read() for part in self._parts)]
        return pa.concat_tables(tables, promote_options="permissive").combine_chunks()

    def _offer_rows(self, database: Connection, only: str) -> None:
        """A query takes time for each column on offer, used or not, so it gets those of the features that it names."""
        rows, offered = self._rows(), set[str]()
        common = [name for name in self._schema.names if not FEATURE_COLUMN.match(name)]

        def offer(names: list[str]) -> None:
            schema = pa.schema(map(self._schema.field, names))
            database.register(
                "scanned", rows.select(names) if isinstance(rows, pa.Table) else rows.replace_schema(schema)
            )
            database.execute(f"CREATE OR REPLACE VIEW rows AS SELECT * FROM scanned {only}")

        def prepare(query: str) -> None:
            nonlocal offered
            if not (named := self._stored.intersection(FEATURE_COLUMN.findall(query))) <= offered:
                offered = set(named)
                offer([*common, *named])

        offer(common)
        database.prepare = prepare

    @contextmanager
    def connect(self, job: Job, chosen: Array | None = None, also: Sequence[TablePart] = ()) -> Iterator[Connection]:
        """The view `rows` has the stored columns of all the records, or of the `chosen` ones.

        `also` names further parts that the caller is going to read.
        """
        try:
            with connection(job) as database:
                only = ""
                if chosen is not None:
                    # A bit a record: a join's hash table would take some fifty bytes for each.
                    bits = np.zeros(len(self.dataset) + 1, bool)
                    bits[chosen] = True
                    database.execute("CREATE TABLE chosen AS SELECT ?::BLOB::BIT", [np.packbits(bits).tobytes()])
                    only = "WHERE get_bit((FROM chosen), record::INTEGER) = 1"
                self._offer_rows(database, only)
                yield database
        except (duckdb.Error, pa.ArrowException, OSError, StudioError) as error:
            parts = (*self._parts, *also)
            # Most errors are mistakes in a condition, and those are not worth reading every part for.
            if isinstance(error, OSError | pa.ArrowException) or _UNREADABLE.search(f"{error} {error.__cause__}"):
                for part in parts:
                    part.remove_if_damaged()
            if not all(part.path.exists() for part in parts):
                cause = "its scan in the cache was deleted or damaged"
                raise CacheEmptiedError(cause, self.dataset.name, advice="Try again, and it is made anew.") from error
            raise


def read_parts(parts: Sequence[TablePart], schema: pa.Schema) -> pyarrow.dataset.Dataset:
    # By default, all of a file's columns that a query uses would be read at once.
    piecemeal = pyarrow.dataset.ParquetFileFormat(pre_buffer=False)
    return pyarrow.dataset.dataset([str(part.path) for part in parts], schema=schema, format=piecemeal)


def _merge_features(parts: Sequence[TablePart]) -> list[tuple[str, FeatureColumn]]:
    """The commonest first."""
    by_key: dict[str, dict[tuple[str, bool], Stored]] = {}
    for part in parts:
        for key, kind, sequence, *counts in part.facts["features"]:
            stored, variants = Stored(key, Kind(kind), sequence, *counts), by_key.setdefault(key, {})
            variants[kind, sequence] = (
                stored.merged(variants[kind, sequence]) if (kind, sequence) in variants else stored
            )
    features = [
        FeatureColumn(key, name, tuple(sorted(by_key[key].values(), key=_rank))) for key, name in _names(by_key).items()
    ]
    return [(feature.key, feature) for feature in sorted(features, key=lambda each: -each.records)]


def _rank(stored: Stored) -> tuple[bool, int, str]:
    return stored.kind is Kind.NONE, -stored.records, stored.type_name


def _names(keys: Mapping[str, object]) -> dict[str, str]:
    """SQL ignores case, so of `Label` and `label` the second in this order becomes `Label#2`."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for key in sorted(keys, key=lambda key: (key != key.lower(), key)):
        name = base = key if key.isprintable() and key[:1] not in ("", "#") else repr(key)
        count = 1
        while name.lower() in taken:
            count += 1
            name = f"{base}#{count}"
        names[key] = name
        taken |= {name.lower() + suffix for suffix in ("", "#length", "#bytes", "#steps", "#min", "#max", "#mean")}
    return names

"""Why a feature spec fails: on which key, in which records, and what it should be."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..catalog.catalog import Catalog, FeatureColumn
from ..catalog.features import Stored
from ..catalog.sql import Connection, each_row, one_row
from ..records.example import Kind
from ..run.jobs import Job
from ..sample import Array
from .parser_spec import DESCRIBED_TYPES, TF_TYPES, Form, Wanted

_DEFAULTS = {Kind.BYTES: 'b""', Kind.FLOAT: "0.0", Kind.INT64: "-1"}


@dataclass(frozen=True)
class Diagnosis:
    records: int
    causes: Mapping[tuple[str, str], Array]
    """By key and cause, the records on which the parser fails. None fail for a remark on what does not stop it."""
    corrected: str
    """A spec for the same keys that fits the records."""
    refused: bool = False
    """Some records are written so that no spec parses them."""

    @property
    def failing(self) -> Array:
        return np.unique(np.concatenate([np.empty(0, np.int64), *self.causes.values()]))


def diagnose(catalog: Catalog, spec: Sequence[Wanted], job: Job) -> Diagnosis:
    causes: dict[tuple[str, str], Array] = {}
    with catalog.connect(job) as database:
        for wanted in spec:
            for condition, cause in _faults(catalog, database, wanted):
                found = database.execute(f"SELECT record FROM rows WHERE {condition or 'false'} ORDER BY record")
                records = np.asarray(found.fetchnumpy()["record"], np.int64)
                if len(records) or not condition:
                    causes[wanted.key, cause] = np.union1d(records, causes.get((wanted.key, cause), records))
        refusals = _refusals(database, {each.key for each in spec}) if catalog.has("refusal") else {}
        corrected = _corrected(catalog, database, spec)
    return Diagnosis(catalog.records, causes | refusals, corrected, bool(refusals))


def _refusals(database: Connection, keys: Collection[str]) -> dict[tuple[str, str], Array]:
    query = "SELECT refused_key, refusal, list(record ORDER BY record) FROM rows WHERE refusal > '' GROUP BY ALL"
    found = each_row(database, f"{query} ORDER BY min(record)")
    return {(key or "any key", cause): np.array(records) for key, cause, records in found if not key or key in keys}


def _nearest(catalog: Catalog, key: str) -> FeatureColumn | None:
    alike = [each for each in catalog.features if key.lower() in (each.lower(), each.lower().rpartition("/")[2])]
    close = [key] if key in catalog.features else alike or difflib.get_close_matches(key, catalog.features, 1, 0.7)
    return catalog.features[close[0]] if close else None


def _faults(catalog: Catalog, database: Connection, wanted: Wanted) -> Iterator[tuple[str, str]]:
    """A condition for the failing records, or none for a remark, with the cause."""
    if wanted.form is Form.UNREAD:
        yield "", "not checked, since its key is computed; write it out, or paste what print() shows for the dict"
        return
    feature = catalog.features.get(wanted.key)
    if wanted.kind is None:
        allowed = [repr(name) for name in DESCRIBED_TYPES] if wanted.form is Form.DESCRIBED else TF_TYPES
        yield (
            "true",
            f"the type {wanted.type_name or '(none given)'} is none of {', '.join(allowed)}; convert after parsing",
        )
    if wanted.count == -1:
        yield "true", "a shape cannot have an open size; use VarLenFeature or FixedLenSequenceFeature"
    if feature is None:
        near = _nearest(catalog, wanted.key)
        cause = "no record has this key" + (f"; did you mean {near.key!r}?" if near else "")
        yield ("", f"the result is always empty or the default, since {cause}") if wanted.optional else ("true", cause)
        return
    as_list = feature.usual.sequence and wanted.form is not Form.FIXED
    variants = [
        each for each in feature.variants if each.sequence == as_list and (as_list or each.kind is not Kind.NONE)
    ]
    if wanted.form is Form.FIXED_SEQUENCE and not as_list and not wanted.optional:
        yield "true", "for a plain feature, FixedLenSequenceFeature needs allow_missing=True"
    elif feature.usual.sequence and not as_list:
        yield (
            "" if wanted.optional else "true",
            "this is a feature list: it belongs in the sequence_features of parse_sequence_example",
        )
    elif not wanted.optional:
        absent = " AND ".join(f"{each.column('length')} IS NULL" for each in variants) or "true"
        remedy = {
            Form.FIXED: ", and the spec gives no default_value",
            Form.FIXED_SEQUENCE: ", and allow_missing is off",
        }
        yield absent, f"the feature is missing{remedy.get(wanted.form, '')}"
    for stored in variants:
        if wanted.kind is not None and stored.kind not in (wanted.kind, Kind.NONE):
            cause = f"the records hold {stored.kind}, and the spec asks for {wanted.type_name}"
            yield f"{stored.column('length')} IS NOT NULL", cause
        elif wanted.form in (Form.FIXED, Form.FIXED_SEQUENCE):
            yield from _lengths(database, wanted, stored)


def _lengths(database: Connection, wanted: Wanted, stored: Stored) -> Iterator[tuple[str, str]]:
    if wanted.count is None:
        yield "", "the text does not say what its shape is, so lengths were not checked"
        return
    if wanted.count < 0:
        return
    count, column = wanted.count, stored.column
    low, high = (column("step_min"), column("step_max")) if stored.sequence else (column("length"), column("length"))
    condition, asked = f"({low} != {count} OR {high} != {count})", f"{count:,}"
    if stored.sequence:
        condition += f" AND {column('steps')} > 0"
    elif wanted.form is Form.FIXED_SEQUENCE:
        condition, asked = f"{low} % {max(count, 1)} != 0", f"a multiple of {count:,}"
    least, most = one_row(database, f"SELECT min({low}), max({high}) FROM rows WHERE {condition}")
    if least is not None:
        held = f"{least:,}" if least == most else f"{least:,} to {most:,}"
        cause = f"the number of values{' in a step' * stored.sequence} is {held}, and the shape asks for {asked}"
        if stored.kind is Kind.BYTES and most == 1:
            cause += "; a byte string is one value, whatever it holds, so decode and reshape it after parsing"
        elif stored.sequence and one_row(database, f"SELECT max({column('steps')}) FROM rows")[0] == 1 < most:
            cause += "; all frames lie in one step, so add a Feature to the list for each frame when you write it"
        yield condition, cause


def _corrected(catalog: Catalog, database: Connection, spec: Sequence[Wanted]) -> str:
    described = spec[0].form is Form.DESCRIBED
    lines: dict[bool, dict[str, str]] = {False: {}, True: {}}
    for wanted in (each for each in spec if each.form is not Form.UNREAD):
        feature = _nearest(catalog, wanted.key)
        if feature is None or feature.usual.kind is Kind.NONE:
            lines[False][wanted.key] = f"# {wanted.key!r} has no value in any record"
            continue
        entry = f"{feature.key!r}: {_entry(catalog, database, feature, described)},"
        if any(each.kind not in (feature.usual.kind, Kind.NONE) for each in feature.variants):
            entry = f"# {entry}  no spec fits, since its type differs between records"
        elif described and feature.usual.records < catalog.records:
            entry = f"# {entry}  a description cannot have a key that some records lack"
        lines[feature.usual.sequence][feature.key] = entry
    names = ("description", "sequence_description") if described else ("features", "sequence_features")
    return "\n".join(
        "\n    ".join([f"{name} = {{", *entries.values()]) + "\n}"
        for name, entries in zip(names, lines.values(), strict=True)
        if entries
    )


def _entry(catalog: Catalog, database: Connection, feature: FeatureColumn, described: bool) -> str:
    stored = feature.usual
    name = next(name for name, kind in (DESCRIBED_TYPES if described else TF_TYPES).items() if kind is stored.kind)
    if described:
        return repr(name)
    low, high = ("step_min", "step_max") if stored.sequence else ("length", "length")
    least, most = one_row(database, f"SELECT min({stored.column(low)}), max({stored.column(high)}) FROM rows")
    if least != most or not most:
        return f"tf.io.VarLenFeature(tf.{name})"
    shape, lacking = "[]" if most == 1 else f"[{most}]", stored.records < catalog.records
    if stored.sequence:
        return f"tf.io.FixedLenSequenceFeature({shape}, tf.{name}{', allow_missing=True' * lacking})"
    default = _DEFAULTS[stored.kind] if most == 1 else f"[{_DEFAULTS[stored.kind]}] * {most}"
    return f"tf.io.FixedLenFeature({shape}, tf.{name}{f', default_value={default}' * lacking})"

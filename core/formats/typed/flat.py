"""Arrow columns of any type as those that an Example can hold: numbers, text or bytes, or one list of them a row."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...sample import Array
from ...storage.arrow import arrow_of, numpy_of, offsets_of, texts

LENGTHS = "/lengths"
"""Ends the name of a column with the lengths of another's inner lists, which were run together."""
PATH = "/path"
"""Ends the name of a column with the names of another's files."""
# Each can hold the values of those before it.
_WIDENING = (pa.null(), pa.int64(), pa.float32(), pa.float64(), pa.string(), pa.binary())


def nested_name(name: str, field: str, fields: list[str]) -> str:
    """`datasets` stores a file as its bytes and its path."""
    return name if field == "bytes" and sorted(fields) == ["bytes", "path"] else f"{name}/{field}"


def leaves(name: str, array: pa.Array) -> Iterator[tuple[str, pa.Array]]:
    """The field b of a is a/b, in a list as well."""
    kind = array.type
    if isinstance(kind, pa.BaseExtensionType):
        yield from leaves(name, array.storage)
    elif pa.types.is_dictionary(kind):
        yield from leaves(name, array.dictionary_decode())
    elif pa.types.is_map(kind):
        yield from leaves(name, array.cast(pa.list_(pa.struct([kind.key_field, kind.item_field]))))
    elif pa.types.is_struct(kind):
        fields = [each.name for each in kind]
        for field, child in zip(fields, array.flatten(), strict=True):
            yield from leaves(nested_name(name, field, fields), child)
    elif pa.types.is_nested(kind):
        inner, ends = list(leaves(name, array.flatten())), _ends(array)
        for key, values in inner:
            if not pa.types.is_list(values.type):
                yield key, _listed(ends, values, array)
                continue
            inner_ends = _ends(values)
            yield key, _listed(inner_ends[ends], values.flatten(), array)
            if key + LENGTHS not in dict(inner):
                yield key + LENGTHS, _listed(ends, arrow_of(np.diff(inner_ends)), array)
    else:
        yield name, _plain(array)


def _ends(lists: pa.Array) -> Array:
    """Where each list starts among the flattened values, and where the last one ends."""
    counts = numpy_of(pc.list_value_length(lists), np.int64) * numpy_of(lists.is_valid(), np.bool_)
    return np.concatenate([[0], counts.cumsum()])


def _listed(ends: Array, values: pa.Array, like: pa.Array) -> pa.Array:
    return pa.ListArray.from_arrays(arrow_of(ends.astype(np.int32)), values, mask=like.is_null())


def _plain(array: pa.Array) -> pa.Array:
    kind, types = array.type, pa.types
    if types.is_null(kind) or kind in (pa.float32(), pa.float64()):
        return array
    if types.is_floating(kind):
        return array.cast(pa.float32())
    if types.is_integer(kind) or types.is_boolean(kind):
        too_large = kind == pa.uint64() and (pc.max(array).as_py() or 0) >> 63
        return array.cast(pa.string() if too_large else pa.int64())
    if types.is_timestamp(kind) and kind.tz:
        # It is stored in UTC, and Arrow has no table of zones on Windows.
        return pc.binary_join_element_wise(_plain(array.cast(pa.timestamp(kind.unit))), *texts(["Z", ""]))
    if types.is_duration(kind):
        return pc.binary_join_element_wise(array.cast(pa.int64()).cast(pa.string()), *texts([kind.unit, " "]))
    if types.is_temporal(kind) or types.is_decimal(kind):
        return array.cast(pa.string())
    data = array.cast(pa.binary())
    try:
        return data.cast(pa.string()) if "string" in str(kind) else data
    except pa.ArrowInvalid:
        return data


def value_type(kind: pa.DataType) -> pa.DataType:
    return kind.value_type if pa.types.is_list(kind) else kind


def values_in(array: pa.Array) -> pa.Array:
    return array.flatten() if pa.types.is_list(array.type) else array


def with_values(array: pa.Array, values: pa.Array) -> pa.Array:
    """In the place of `values_in` it."""
    return _listed(_ends(array), values, array) if pa.types.is_list(array.type) else values


def rows_at(array: pa.Array, places: Array) -> Array:
    """The rows that hold these of `values_in` it."""
    if not pa.types.is_list(array.type):
        return places
    rows: Array = _ends(array).searchsorted(places, "right") - 1
    return rows


def joined_type(one: pa.DataType, other: pa.DataType) -> pa.DataType:
    both = {value_type(one), value_type(other)}
    wider = pa.float64() if both == {pa.int64(), pa.float32()} else max(both, key=_WIDENING.index)
    return pa.list_(wider) if pa.types.is_list(one) or pa.types.is_list(other) else wider


def as_type(array: pa.Array, kind: pa.DataType) -> pa.Array:
    """`kind` was joined from its own."""
    if array.type == kind:
        return array
    values, wanted = values_in(array), value_type(kind)
    if wanted == pa.binary() and values.type != wanted:
        values = values.cast(pa.string())
    array = with_values(array, values.cast(wanted, safe=False))
    if pa.types.is_list(kind) and not pa.types.is_list(array.type):
        ends = np.concatenate([[0], numpy_of(array.is_valid(), np.int64).cumsum()])
        return _listed(ends, array.drop_null(), array)
    return array


def sizes_of(array: pa.Array) -> Array:
    """About the bytes of each row's cell."""
    values = values_in(array)
    has_bytes = values.type in (pa.string(), pa.binary()) and len(values)
    ends = offsets_of(values).astype(np.int64) if has_bytes else np.arange(len(values) + 1) * 4
    return np.diff(ends[_ends(array)] if pa.types.is_list(array.type) else ends)

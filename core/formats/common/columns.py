"""What tables and sets of arrays share: named columns, each with a role that is guessed and can be chosen."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...errors import StudioError
from ...options import Form, Option
from ...records.example import Feature, bytes_feature, float_feature, int_feature
from ...sample import Sample

IMAGE, LABEL, IGNORE = "image", "label", "ignore"
COLUMNS = Option(
    "columns", "Columns", "What a column or an array is, as NAME=ROLE or #3=ROLE", Form.PAIRS, unset="Guessed"
)


class Column(NamedTuple):
    name: str
    role: str
    examples: Sequence[str]


class Columns(NamedTuple):
    """What the wizard shows, so that roles can be chosen."""

    columns: Sequence[Column]
    roles: Sequence[str]
    idle: Sequence[Option] = ()
    """The options that do nothing while the columns have these roles."""


def chosen_roles(names: Sequence[str], chosen: Mapping[str, str] | None, roles: Sequence[str]) -> dict[int, str]:
    """By position."""
    spellings = (names, [name.casefold() for name in names], [f"#{n}" for n in range(1, len(names) + 1)])
    found = {}
    for name, role in (chosen or {}).items():
        places = [each.index(wanted) for each in spellings for wanted in (name, name.casefold()) if wanted in each]
        if not places:
            advice = f"Write NAME=ROLE, where NAME is one of {', '.join(names[:30])}."
            raise StudioError(f"there is no column {name!r}", advice=advice)
        if role.lower() not in roles:
            raise StudioError(f"the column {name} cannot be {role!r}", advice=f"Choose from {', '.join(roles)}.")
        found[places[0]] = role.lower()
    return found


def check_free(names: Sequence[str], keys: Sequence[str]) -> None:
    for name in names:
        if name in keys:
            advice = f"Choose another layout, or give --columns {name}=ignore."
            raise StudioError(f"the column {name} has the name of one of the layout's keys", advice=advice)


def encode_values(sample: Sample) -> dict[str, Feature]:
    """Each array and text under its own name."""
    features = {key: bytes_feature(texts) for key, texts in sample.texts.items()}
    for key, array in sample.arrays.items():
        features[key] = float_feature(array) if array.dtype.kind == "f" else int_feature(array)
    return features

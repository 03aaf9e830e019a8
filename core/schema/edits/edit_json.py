"""An edit's stored form, such as {"do": "move-joint", "pose": ["image/x", null, 0], "joint": 3, "x": 1.5, "y": 2}."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Mapping
from dataclasses import asdict, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from ...sample import Origin, Visibility
from .kinds import Edit

_NAMES = {kind: re.sub(r"(?<!^)(?=[A-Z])", "-", kind.__name__).lower() for kind in get_args(Edit)}
_KINDS = {name: kind for kind, name in _NAMES.items()}
_hints = cache(get_type_hints)


def edit_to_json(edit: Edit) -> dict[str, Any]:
    return {"do": _NAMES[type(edit)], **json.loads(json.dumps(asdict(edit)))}


def edit_from_json(fields: Mapping[str, Any]) -> Edit:
    """Raises ValueError or TypeError for anything else."""
    if fields.get("do") not in _KINDS:
        raise ValueError(f'"do" is {fields.get("do")!r}, and must be one of {", ".join(_KINDS)}')
    edit: Edit = _typed({name: value for name, value in fields.items() if name != "do"}, _KINDS[fields["do"]])
    return edit


def _typed(value: Any, kind: Any) -> Any:
    container, parts = get_origin(kind), get_args(kind)
    if container is UnionType:
        return None if value is None else _typed(value, parts[0])
    if container is tuple and isinstance(value, list):
        return tuple(_typed(each, parts[0]) for each in value)
    if container is Mapping and isinstance(value, dict):
        return {key: _typed(each, parts[1]) for key, each in value.items()}
    if kind is Origin and isinstance(value, list) and len(value) == len(Origin._fields):
        return Origin(*map(_typed, value, _hints(Origin).values()))
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        if unknown := sorted(value.keys() - _hints(kind).keys()):
            raise ValueError(f"it has no setting {unknown[0]!r}")
        return kind(**{name: _typed(each, _hints(kind)[name]) for name, each in value.items()})
    if type(value) is kind or (type(value) is int and kind in (float, Visibility)):
        if isinstance(value, float) and not math.isfinite(value):
            raise ValueError(f"{value} is no place")
        return kind(value)
    raise TypeError(f"{str(value)[:40]!r} is of the wrong type")

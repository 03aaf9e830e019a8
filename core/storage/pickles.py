"""Pickles from strangers. Only containers, numbers, text and plain arrays come out, and nothing named in a file runs.

Even NumPy's own constructors stay out of reach, since they can be talked into treating bytes as pointers.
"""

from __future__ import annotations

import pickle
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ..errors import StudioError, naming
from ..sample import Array

MAX_DEPTH = 64


class StandIn:
    """Takes the place of a class that a file names, and only keeps what the file says about the instance."""

    arguments: tuple[Any, ...] = ()
    state: Any = None

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _Dtype(StandIn):
    def resolve(self) -> np.dtype[Any] | None:
        """None for any but numbers and fixed-width text."""
        code = _text(self.arguments[0])
        return np.dtype(_text(self.state[1]) + code) if re.fullmatch(r"[biufcSU][0-9]+", code) else None


class _Array(StandIn):
    def resolve(self) -> Array | list[Any] | None:
        shape, kind, by_columns, data = self.state[-4:]
        if isinstance(data, list):
            return data
        return _from_buffer(data, kind, shape, "F" if by_columns else "C")


def _text(value: str | bytes) -> str:
    return value.decode("latin1") if isinstance(value, bytes) else value


def _encode(value: str | bytes, _encoding: str = "latin1") -> bytes:
    return value.encode("latin1") if isinstance(value, str) else value


def _from_buffer(data: str | bytes, kind: _Dtype, shape: tuple[int, ...], order: Literal["C", "F"]) -> Array | None:
    dtype = kind.resolve()
    return None if dtype is None else np.frombuffer(_encode(data), dtype).reshape(shape, order=order)


def _scalar(kind: _Dtype, data: str | bytes) -> Any:
    value = _from_buffer(data, kind, (), "C")
    return None if value is None else value[()]


def _empty_bytes() -> bytes:
    return b""


def _reconstruct(kind: type, _base: object, _state: object) -> StandIn:
    if not issubclass(kind, StandIn):
        raise pickle.UnpicklingError("it asks for an object that is not plain data")
    return kind()


_ALLOWED: Mapping[str, object] = {
    "numpy.core.multiarray._reconstruct": _Array,
    "numpy.core.multiarray.scalar": _scalar,
    "numpy.core.numeric._frombuffer": _from_buffer,
    "numpy.ndarray": _Array,
    "numpy.dtype": _Dtype,
    "copyreg._reconstructor": _reconstruct,
    "builtins.object": StandIn,
    "builtins.set": set,
    "builtins.bytes": _empty_bytes,
    "_codecs.encode": _encode,
}
_SPELLINGS = {"copy_reg": "copyreg", "__builtin__": "builtins"}


def load_pickle(
    path: Path, encoding: Literal["latin1", "bytes"] = "latin1", stand_ins: Mapping[str, type[StandIn]] | None = None
) -> Any:
    """`encoding` is for Python 2's strings. `stand_ins` admits further classes, by "module.name".

    An array of objects comes out as a flat list.
    """
    allowed = {**_ALLOWED, **(stand_ins or {})}

    class Unpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            found = allowed.get(f"{_SPELLINGS.get(module, module).replace('numpy._core', 'numpy.core')}.{name}")
            if found is None:
                raise StudioError(f"the pickle asks for {module}.{name}, which is not plain data and is not run", path)
            return found

    try:
        with naming(path), path.open("rb") as stream:
            return _resolve(Unpickler(stream, encoding=encoding).load(), {}, 0)
    except StudioError:
        raise
    except Exception as error:  # Damaged opcodes can raise nearly anything.
        raise StudioError(f"not a readable pickle ({str(error) or type(error).__name__})", path) from error


def _resolve(value: Any, seen: dict[int, tuple[Any, Any]], depth: int) -> Any:
    """Put real arrays where their stand-ins are. `seen` keeps shared and circular parts from being walked again."""
    if not isinstance(value, dict | list | tuple | StandIn):
        return value
    if id(value) in seen:
        return seen[id(value)][1]
    if depth > MAX_DEPTH:
        raise pickle.UnpicklingError(f"it is past the limit of {MAX_DEPTH} levels of nesting")
    seen[id(value)] = value, value
    result: Any = value
    if isinstance(value, dict):
        value.update({key: _resolve(each, seen, depth + 1) for key, each in value.items()})
    elif isinstance(value, list):
        value[:] = [_resolve(each, seen, depth + 1) for each in value]
    elif isinstance(value, tuple):
        result = tuple(_resolve(each, seen, depth + 1) for each in value)
    elif isinstance(value, _Array):
        result = _resolve(value.resolve(), seen, depth + 1)
    else:
        value.state = _resolve(value.state, seen, depth + 1)
    seen[id(value)] = value, result
    return result

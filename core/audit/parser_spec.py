"""Read a feature spec out of pasted Python. The code is parsed and never run."""

from __future__ import annotations

import ast
import math
import operator
import re
import textwrap
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

from ..errors import StudioError
from ..records.example import Kind
from ..storage.text import STRAIGHT_QUOTES

MAX_CHARACTERS = 200_000
# The fences of Markdown, the prompts of an interpreter, and a notebook's own commands.
_NOT_CODE = re.compile(r"^([ \t]*(```|%\w|!\w).*|(>>>|\.\.\.|In \[\d+\]:| +\.\.\.:)( |$))", re.MULTILINE)


class Form(StrEnum):
    FIXED = "FixedLenFeature"
    FIXED_SEQUENCE = "FixedLenSequenceFeature"
    VARIABLE = "VarLenFeature"
    RAGGED = "RaggedFeature"
    DESCRIBED = "description"
    """An entry of the `tfrecord` package's description."""
    UNREAD = "unread"
    """Only running the code would tell its key, so its line stands for that."""


TF_TYPES = {"string": Kind.BYTES, "float32": Kind.FLOAT, "int64": Kind.INT64}
DESCRIBED_TYPES = {"byte": Kind.BYTES, "float": Kind.FLOAT, "int": Kind.INT64}
_PARAMETERS = {
    Form.FIXED: ("shape", "dtype", "default_value"),
    Form.FIXED_SEQUENCE: ("shape", "dtype", "allow_missing", "default_value"),
    Form.VARIABLE: ("dtype",),
    Form.RAGGED: ("dtype", "value_key"),
}
_OPERATORS = {ast.Mult: operator.mul, ast.Add: operator.add, ast.Sub: operator.sub, ast.FloorDiv: operator.floordiv}
_LARGEST = 2**40
_Names = Mapping[str, ast.expr]


@dataclass(frozen=True)
class Wanted:
    key: str
    form: Form
    type_name: str
    """As it was written, without its module."""
    count: int | None = None
    """How many values the shape holds: None when the text does not tell, and -1 when a size is left open."""
    optional: bool = False

    @property
    def kind(self) -> Kind | None:
        return (DESCRIBED_TYPES if self.form is Form.DESCRIBED else TF_TYPES).get(self.type_name)


def parse_spec(text: str) -> list[Wanted]:
    if len(text) > MAX_CHARACTERS:
        raise StudioError(f"the text is past the limit of {MAX_CHARACTERS:,} characters", advice="Paste only the spec.")
    tree = _parse(text)
    assignments = [node for node in ast.walk(tree) if isinstance(node, ast.Assign)]
    names = {each.id: node.value for node in assignments for each in node.targets if isinstance(each, ast.Name)}
    pairs = [(_text(key, names), _resolved(value, names)) for key, value in _pairs(tree, names)]
    wanted = [each for key, value in pairs if key is not None and (each := _from_call(key, value, names))]
    read = {value for key, value in pairs if key is not None}
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call) and _last_name(node.func) in _PARAMETERS)
    wanted += [Wanted(f"line {node.lineno}", Form.UNREAD, "") for node in calls if node not in read]
    if not wanted and any(_text(value, names) in (*DESCRIBED_TYPES, "bytes", "int64") for _, value in pairs):
        described = [(key, _text(value, names)) for key, value in pairs]
        wanted = [Wanted(key, Form.DESCRIBED, name) for key, name in described if key is not None and name is not None]
    if not wanted:
        advice = """Paste a dict such as {"label": tf.io.FixedLenFeature([], tf.int64)} or {"label": "int"}."""
        raise StudioError("there is no feature spec in this text", advice=advice)
    return list(dict.fromkeys(wanted))


def _parse(text: str) -> ast.AST:
    """People also paste the inside of a dict, or a piece of a function."""
    plain = text.translate({0xFEFF: None, 0xA0: " ", **STRAIGHT_QUOTES})
    code, errors = textwrap.dedent(_NOT_CODE.sub("", "\n".join(plain.splitlines()))), []
    for attempt in (f"{{{code}\n}}", code, code.lstrip()):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(attempt)
        except SyntaxError as error:
            errors.append(f"line {error.lineno or 1}: {error.msg}")
        except (ValueError, RecursionError, MemoryError):
            errors.append("it is too deeply nested, or is not text")
    raise StudioError(f"this cannot be read as Python ({errors[1]})", advice="Paste the whole dict, with its braces.")


def _pairs(tree: ast.AST, names: _Names) -> Iterator[tuple[ast.expr, ast.expr]]:
    for node in ast.walk(tree):
        match node:
            case ast.Dict(keys, values):
                yield from ((key, value) for key, value in zip(keys, values, strict=True) if key is not None)
            case ast.Assign([ast.Subscript(_, key)], value):
                yield key, value
            case ast.DictComp(ast.Name(name), value, [ast.comprehension(ast.Name(each), keys, [])]) if name == each:
                yield from ((key, value) for key in _items(keys, names))
            case ast.For(ast.Name(each), keys, [ast.Assign([ast.Subscript(_, ast.Name(name))], value)]) if name == each:
                yield from ((key, value) for key in _items(keys, names))
            case ast.Call(ast.Name("dict"), _, keywords):
                yield from ((ast.Constant(each.arg), each.value) for each in keywords)


def _items(node: ast.expr, names: _Names) -> list[ast.expr]:
    found = _resolved(node, names)
    return found.elts if isinstance(found, ast.List | ast.Tuple | ast.Set) else []


def _resolved(node: ast.expr, names: _Names) -> ast.expr:
    return names.get(node.id, node) if isinstance(node, ast.Name) else node


def _text(node: ast.expr | None, names: _Names) -> str | None:
    found = node and _resolved(node, names)
    return found.value if isinstance(found, ast.Constant) and isinstance(found.value, str) else None


def _last_name(node: ast.expr | None) -> str:
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def _from_call(key: str, node: ast.expr, names: _Names) -> Wanted | None:
    if not isinstance(node, ast.Call) or _last_name(node.func) not in _PARAMETERS:
        return None
    form = Form(_last_name(node.func))
    given = dict(zip(_PARAMETERS[form], node.args, strict=False)) | {
        str(each.arg): each.value for each in node.keywords
    }
    dtype, switch = given.get("dtype"), given.get("default_value" if form is Form.FIXED else "allow_missing")
    is_off = isinstance(switch, ast.Constant) and (
        switch.value is None or (form is not Form.FIXED and not switch.value)
    )
    return Wanted(
        _text(given.get("value_key"), names) or key,
        form,
        _text(dtype, names) or _last_name(dtype and _resolved(dtype, names)),
        _count(given["shape"], names) if "shape" in given else None,
        form in (Form.VARIABLE, Form.RAGGED) or not (switch is None or is_off),
    )


def _count(shape: ast.expr, names: _Names) -> int | None:
    shape = _resolved(shape, names)
    sizes = [_size(each, names) for each in (shape.elts if isinstance(shape, ast.List | ast.Tuple) else [shape])]
    known = [size for size in sizes if size is not None]
    if any(size < 0 for size in known):
        return -1
    return min(math.prod(known), _LARGEST) if len(known) == len(sizes) else None


def _size(node: ast.expr, names: _Names, depth: int = 0) -> int | None:
    if depth > 8:
        return None
    match _resolved(node, names):
        case ast.Constant(None) | ast.UnaryOp(ast.USub()):
            return -1
        case ast.Constant(int(size)):
            return min(size, _LARGEST)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            first, second = _size(left, names, depth + 1), _size(right, names, depth + 1)
            if first is not None and second:
                return min(int(_OPERATORS[type(sign)](first, second)), _LARGEST)
    return None

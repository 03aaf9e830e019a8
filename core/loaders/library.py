"""Complete a generated module with the imports and helpers that it uses, and no others."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Mapping
from functools import cache
from importlib.resources import files

from ... import resources
from ..records.example import Kind
from .blueprint import Blueprint
from .dialects import Framework
from .fields import Field
from .layout import wrapped

_THIRD_PARTY = ("cv2", "np", "Image", "tf", "torch")
_CONDITIONAL = re.compile(r"^(?P<line>(?P<indent> +).*)  # if (?P<trait>\w+)(?P<block>\n(?:(?P=indent) .*\n)*)", re.M)


@cache
def _definitions(framework: Framework, traits: frozenset[str]) -> Mapping[str, str]:
    found = {}
    for name in (framework.value, "common"):
        source = (files(resources) / "loaders" / f"{name}.txt").read_text(encoding="utf-8")
        source = _CONDITIONAL.sub(lambda each: each["line"] + each["block"] if each["trait"] in traits else "", source)
        lines = source.splitlines()
        for node in ast.parse(source).body:
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            text = "\n".join(lines[first - 1 : node.end_lineno]).replace("\n\n\n", "\n\n")
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                found[node.name] = text
            elif isinstance(node, ast.Import | ast.ImportFrom):
                found[node.names[0].asname or node.names[0].name] = text
    return found


def _traits(fields: Collection[Field]) -> frozenset[str]:
    """Which of the helpers' branches these features can reach."""
    pictures = [each for each in fields if each.picture]
    found = {
        "feature_lists": any(each.is_list for each in fields),
        "byte_lists": any(each.kind is Kind.BYTES and max(each.facts.counts, default=0) > 256 for each in fields),
        "many_integers": any(each.kind is Kind.INT64 and each.parsed != () for each in fields),
        "wide_unsigned": any(each.dtype in ("uint16", "uint32") for each in fields),
        "deep_pictures": any(each.dtype != "uint8" for each in pictures),
        "empty_pictures": any(each.may_be_empty for each in pictures),
    }
    return frozenset(name for name, holds in found.items() if holds)


def _names(source: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}


def _import_order(line: str) -> tuple[bool, str]:
    return line.startswith("from "), line


def assemble(plan: Blueprint, summary: str, constants: list[str], functions: list[str]) -> str:
    library = _definitions(plan.framework, _traits(plan.fields.values()))
    tables, *functions = map(wrapped, ["\n".join(constants), *functions])
    used: set[str] = set()
    waiting = [tables, *functions]
    while waiting:
        new = (_names(waiting.pop()) & library.keys()) - used
        used |= new
        waiting += [library[name] for name in new]
    imports = {name for name in used if library[name].startswith(("import ", "from "))}
    standard = sorted((library[name] for name in imports.difference(_THIRD_PARTY)), key=_import_order)
    others = sorted((library[name] for name in imports.intersection(_THIRD_PARTY)), key=_import_order)
    top = "\n\n".join(filter(None, [plan.header(summary), "\n".join(standard), "\n".join(others), tables]))
    helpers = [text for name, text in library.items() if name in used - imports]
    return "\n\n\n".join([top, *functions, *helpers]) + "\n"

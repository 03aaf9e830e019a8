"""Complete a generated module with the imports and helpers that it uses, and no others."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from ... import resources
from .dialects import Framework

_THIRD_PARTY = ("cv2", "np", "Image", "tf", "torch")


@cache
def _definitions(framework: Framework) -> Mapping[str, str]:
    found = {}
    for name in (framework.value, "common"):
        source = (files(resources) / "loaders" / f"{name}.txt").read_text(encoding="utf-8")
        lines = source.splitlines()
        for node in ast.parse(source).body:
            text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                found[node.name] = text
            elif isinstance(node, ast.Import | ast.ImportFrom):
                found[node.names[0].asname or node.names[0].name] = text
    return found


def _names(source: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}


def assemble(framework: Framework, header: str, constants: str, functions: list[str]) -> str:
    library = _definitions(framework)
    used: set[str] = set()
    waiting = [constants, *functions]
    while waiting:
        new = (_names(waiting.pop()) & library.keys()) - used
        used |= new
        waiting += [library[name] for name in new]
    imports = {name for name in used if library[name].startswith(("import ", "from "))}
    standard = sorted(library[name] for name in imports.difference(_THIRD_PARTY))
    others = sorted((library[name] for name in imports.intersection(_THIRD_PARTY)), key=lambda line: (line < "i", line))
    top = "\n\n".join(filter(None, [header, "\n".join(standard), "\n".join(others), constants]))
    helpers = [text for name, text in library.items() if name in used - imports]
    return "\n\n\n".join([top, *functions, *helpers]) + "\n"

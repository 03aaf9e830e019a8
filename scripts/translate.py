"""Bring resources/translations up to date with the code. Run it with the environment's Python.

New strings are added unfinished. Fill them in, with Qt Linguist or an editor, and run it again to compile them.
Qt's lupdate is not used, because it cannot see the words that the window takes from core's tables.
"""

from __future__ import annotations

import ast
import importlib
import subprocess
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[1]
CATALOGUE = ROOT / "resources" / "translations" / "zh_CN.ts"
Key = tuple[str, str]
"""A context and a source text."""


def _literals(node: ast.expr) -> list[str]:
    if isinstance(node, ast.IfExp):
        return _literals(node.body) + _literals(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def _marked(node: ast.AST, owner: str = "") -> Iterator[Key]:
    if isinstance(node, ast.Call) and node.args:
        name, first = getattr(node.func, "attr", getattr(node.func, "id", "")), _literals(node.args[0])
        if name == "tr":
            if not first or not owner:
                raise ValueError(f"line {node.lineno}: tr needs a literal, and a class around it")
            yield from ((owner, text) for text in first)
        elif name in ("translate", "QT_TRANSLATE_NOOP") and first and len(node.args) > 1:
            yield from ((first[0], text) for text in _literals(node.args[1]))
        elif name == "begin":
            yield from (("Core", text) for text in first)
    for child in ast.iter_child_nodes(node):
        yield from _marked(child, node.name if isinstance(node, ast.ClassDef) else owner)


def _core_words() -> Iterator[str]:
    def table(module: str, name: str) -> Any:
        return getattr(importlib.import_module(f"tfrecord_studio.core.{module}"), name)

    sources, layouts = table("formats.registry", "SOURCES"), table("schema.conventions.registry", "CONVENTIONS")
    codes = table("audit.findings", "CODES")
    options = [
        *table("output.options", "RUN_OPTIONS"),
        *table("convert.export_options", "EXPORT_OPTIONS"),
        *table("loaders.options", "MODULE_OPTIONS"),
    ]
    for source in sources.values():
        yield from (source.title, source.looks_for)
        options += source.options.values()
    for option in options:
        yield from (
            option.label,
            option.help,
            option.unset,
            option.unit,
            *option.titles.values(),
            *option.notes.values(),
        )
    yield from (layout.summary for layout in layouts.values() if layout.encode)
    yield from (text for code in codes for text in (code.heading, code.fix))


def window_strings() -> list[Key]:
    found = {("Core", text) for text in _core_words()}
    for path in [*ROOT.glob("gui/**/*.py"), *ROOT.glob("core/**/*.py")]:
        try:
            found.update(_marked(ast.parse(path.read_bytes())))
        except ValueError as error:
            raise ValueError(f"{path}, {error}") from None
    return sorted(key for key in found if key[1])


def read_catalogue() -> dict[Key, str]:
    contexts = ElementTree.parse(CATALOGUE).iter("context") if CATALOGUE.exists() else ()
    return {
        (context.findtext("name", ""), message.findtext("source", "")): message.findtext("translation", "")
        for context in contexts
        for message in context.iter("message")
    }


def write_catalogue(translations: dict[Key, str]) -> None:
    root = ElementTree.Element("TS", version="2.1", language=CATALOGUE.stem)
    contexts: dict[str, ElementTree.Element] = {}
    for (name, source), text in translations.items():
        if name not in contexts:
            contexts[name] = ElementTree.SubElement(root, "context")
            ElementTree.SubElement(contexts[name], "name").text = name
        message = ElementTree.SubElement(contexts[name], "message")
        ElementTree.SubElement(message, "source").text = source
        ElementTree.SubElement(message, "translation", {} if text else {"type": "unfinished"}).text = text
    ElementTree.indent(root)
    CATALOGUE.write_bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n")


def main() -> None:
    known = read_catalogue()
    by_source = {source: text for (_, source), text in known.items() if text}
    translations = {key: known.get(key) or by_source.get(key[1], "") for key in window_strings()}
    write_catalogue(translations)
    subprocess.run([Path(sysconfig.get_path("scripts"), "pyside6-lrelease"), "-silent", CATALOGUE], check=True)
    print(f"{sum(not text for text in translations.values())} of {len(translations)} strings are unfinished.")


if __name__ == "__main__":
    main()

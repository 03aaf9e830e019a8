"""A recipe: the source and the options of a build, as the wizard and the command line share them."""

from __future__ import annotations

import os
import shlex
import subprocess
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w

from ..errors import StudioError
from ..formats.registry import SOURCES
from ..options import Form, parse_all, path_text, typed_path
from ..output.trainers import TRAINER, trainer_of
from ..storage.address import require_local
from ..storage.text import read_text

RECIPE_VERSION = 1


@dataclass(frozen=True)
class Recipe:
    """Make one with `make_recipe`, which checks it."""

    kind: str
    source: Path
    options: Mapping[str, Any]
    """Every option of the kind, by name."""


def make_recipe(kind: str, source: str | Path, options: Mapping[str, object] | None = None) -> Recipe:
    kind = kind.lower()
    if kind not in SOURCES:
        raise StudioError(f"there is no kind of source called {kind!r}", advice=f"Choose from {', '.join(SOURCES)}.")
    declared, given = SOURCES[kind].options, options or {}
    for name in given:
        if name == TRAINER.name and name not in declared:
            raise StudioError(f"none of the trainers reads what {kind} gives", advice=f"Leave {TRAINER.flag} out.")
        if name not in declared:
            raise StudioError(f"{kind} has no option {name!r}", advice=f"Its options are {', '.join(declared)}.")
    chosen = declared.get(TRAINER.name, TRAINER).parse(given.get(TRAINER.name))
    values = parse_all(SOURCES[kind].options_for(chosen).values(), given)
    if trainer := trainer_of(values):
        trainer.check(declared, values)
    require_local(path := typed_path(str(source)), "a source")
    return Recipe(kind, path, values)


def changed_options(recipe: Recipe) -> dict[str, Any]:
    """Those that do not have their default, which is all that it takes to make the recipe again."""
    declared = SOURCES[recipe.kind].options_for(recipe.options.get(TRAINER.name))
    return {name: value for name, value in recipe.options.items() if value != declared[name].default}


def recipe_text(recipe: Recipe, output: Path | None = None) -> bytes:
    """Defaults are written out too, so that the recipe means the same if one ever changes."""
    declared = SOURCES[recipe.kind].options
    options = {
        name: declared[name].text(value) if declared[name].form in (Form.SIZE, Form.PATH) else value
        for name, value in recipe.options.items()
        if value is not None
    }
    paths = {"source": path_text(recipe.source)} | ({"output": path_text(output)} if output else {})
    document = {"version": RECIPE_VERSION, "kind": recipe.kind, **paths, "options": options}
    return tomli_w.dumps(document).encode(errors="replace")


def read_recipe(path: Path) -> tuple[Recipe, Path | None]:
    """The recipe, and its output folder if it names one. Relative paths start at the recipe's folder."""
    text = read_text(path)

    def place(name: str) -> str:
        return str(typed_path(name, path.parent))

    try:
        document = tomllib.loads(text)
        version, options = document.pop("version", RECIPE_VERSION), document.pop("options", {})
        if isinstance(version, int) and version > RECIPE_VERSION:
            raise StudioError("was written by a newer TFRecord Studio", advice="Upgrade to use it.")
        kind, source, output = document.pop("kind", None), document.pop("source", None), document.pop("output", "")
        if not (isinstance(kind, str) and isinstance(source, str) and isinstance(output, str)):
            raise StudioError("is not a recipe: it needs `kind` and `source`, as text")
        if document or not isinstance(options, dict):
            raise StudioError(
                f"{next(iter(document), 'options')!r} is out of place", advice="Options go under [options]."
            )
        for name, option in SOURCES[kind].options.items() if kind in SOURCES else ():
            if option.form is Form.PATH and isinstance(options.get(name), str) and options[name]:
                options[name] = place(options[name])
        return make_recipe(kind, place(source), options), Path(place(output)) if output else None
    except tomllib.TOMLDecodeError as error:
        advice = "Put a path with backslashes in single quotes." if "\\" in text else ""
        raise StudioError(f"is not valid TOML: {error}", path, advice=advice) from None
    except StudioError as error:
        raise StudioError(error.cause, path, advice=error.advice) from None


def command_line(recipe: Recipe, output: Path) -> str:
    """The command that builds the same dataset, quoted for this system's shell."""
    words = ["tfrecord-studio", "build", recipe.kind, str(recipe.source), "-o", str(output)]
    for name, value in changed_options(recipe).items():
        option = SOURCES[recipe.kind].options[name]
        for text in value if option.form is Form.TEXTS else ["" if option.form is Form.FLAG else option.text(value)]:
            words += [f"{option.flag}={text}"] if text.startswith("-") else filter(None, (option.flag, text))
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)

"""`build`: make a dataset from a source or a recipe."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from ..convert.append.appending import plan_append, recipe_in
from ..convert.executors import executor_for, worker_modules
from ..convert.planner import check_output, plan_build, run_build
from ..convert.recipe import Recipe, changed_options, make_recipe, read_recipe
from ..errors import StudioError
from ..formats.registry import SOURCES
from ..options import Option
from ..output.companions import RECIPE_NAME
from ..output.options import OUTPUT, RUN_OPTIONS, SCHEDULER, WORKERS
from ..output.plan import Reject
from ..output.runner import Existing
from ..run.workers import Workers
from .console import add_json, console_job, print_json, warn
from .flags import add_flags, given

_SHOWN_REJECTS = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", nargs="?", metavar="KIND", help=", ".join(SOURCES))
    parser.add_argument("source", nargs="?", metavar="SOURCE", help="the folder or file to convert")
    add_flags(parser, RUN_OPTIONS)
    parser.add_argument("--recipe", metavar="FILE", help="in place of KIND and SOURCE; other options override it")
    existing = parser.add_mutually_exclusive_group()
    existing.add_argument("--resume", action="store_true", help="finish a build that was stopped")
    existing.add_argument(
        "--overwrite", action="store_true", help="replace the dataset in DIR once the new one is whole"
    )
    existing.add_argument(
        "--append", action="store_true", help="add what is new in the source to the finished build in DIR"
    )
    add_json(parser)
    add_flags(parser.add_argument_group("options of the recipe"), _recipe_options())


def _recipe_options() -> Iterator[Option]:
    """One for each flag that any source has, with the choices of them all and the kinds that it is for."""
    by_flag: dict[str, dict[str, Option]] = {}
    for source in SOURCES.values():
        for option in source.options.values():
            by_flag.setdefault(option.flag, {})[source.kind] = option
    for by_kind in by_flag.values():
        option = next(iter(by_kind.values()))
        choices = tuple(dict.fromkeys(choice for each in by_kind.values() for choice in each.choices))
        kinds = "" if len(by_kind) == len(SOURCES) else f" ({', '.join(by_kind)})"
        yield replace(option, choices=choices, help=option.help + kinds)


def run(arguments: argparse.Namespace) -> int:
    typed = given(arguments, RUN_OPTIONS)
    recipe, folder = _recipe_and_folder(arguments, OUTPUT.parse(typed.get(OUTPUT.name)))
    workers, scheduler = WORKERS.parse(typed.get(WORKERS.name)), typed.get(SCHEDULER.name)
    check_output(recipe, folder)
    existing = Existing.RESUME if arguments.resume else Existing.OVERWRITE if arguments.overwrite else Existing.REFUSE
    existing = Existing.APPEND if arguments.append else existing
    shown = 0

    def show(reject: object) -> None:
        nonlocal shown
        if isinstance(reject, Reject) and (shown := shown + 1) <= _SHOWN_REJECTS:
            warn(reject)

    with console_job(show) as job, closing(Workers(workers)) as local:
        if scheduler is None:
            local.start_early(*worker_modules(recipe))
        build = plan_append(recipe, folder, job) if arguments.append else plan_build(recipe, job)
        for warning in build.warnings:
            warn(warning)
        executor = executor_for(build, folder, local, scheduler, job)
        result = run_build(build, folder, executor, job, existing)
    for note in result.notes:
        warn(note)
    if arguments.json:
        files = [str(file) for file in result.files]
        counts: dict[str, object] = {"splits": dict(result.splits), "changes": dict(result.tallies)}
        config = {"config": list(result.config)} if result.config else {}
        if addition := build.addition:
            found = {"new": len(addition.new), "changed": list(addition.changed), "gone": list(addition.gone)}
            counts |= {"total": result.total, "total_splits": dict(result.whole.splits), **found}
        rejected = {"rejected": result.rejected, "rejected_frames": result.rejected_frames}
        print_json({"written": result.written, **rejected, "files": files, **counts, **config})
    else:
        print(result, *(f"{count:,} {change}" for change, count in result.tallies.items()), sep="\n")
        if result.config:
            print("", *result.config, sep="\n")
    return 0


def _recipe_and_folder(arguments: argparse.Namespace, folder: str | None) -> tuple[Recipe, Path]:
    options, output = given(arguments, _recipe_options()), Path(folder) if folder else None
    if arguments.recipe is None:
        built = recipe_in(output) if arguments.append and output else None
        kind, source = arguments.kind, arguments.source
        if built and (kind is None or (source is not None and kind.lower() == built.kind)):
            kind, source, options = built.kind, source or built.source, _own_options(built) | options
        if source is None or output is None:
            raise StudioError("build needs KIND SOURCE -o DIR, or --recipe FILE")
        return make_recipe(kind, source, options), output
    if arguments.kind is not None:
        raise StudioError("--recipe takes the place of KIND and SOURCE")
    path = Path(os.path.abspath(arguments.recipe))
    recipe, named = read_recipe(path)
    output = output or named or (path.parent if path.name == RECIPE_NAME else None)
    if output is None:
        raise StudioError("names no output folder", path, advice="Give -o DIR.")
    return make_recipe(recipe.kind, recipe.source, _own_options(recipe) | options), output


def _own_options(recipe: Recipe) -> dict[str, object]:
    return {name: list(value) if isinstance(value, tuple) else value for name, value in changed_options(recipe).items()}

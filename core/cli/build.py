"""`build`: make a dataset from a source or a recipe."""

from __future__ import annotations

import argparse
import os
from contextlib import closing
from pathlib import Path

from ..convert.executors import executor_for, worker_modules
from ..convert.planner import check_output, plan_build, run_build
from ..convert.recipe import RECIPE_NAME, Recipe, make_recipe, read_recipe
from ..errors import StudioError
from ..formats.registry import SOURCES
from ..options import Form, Option
from ..output.plan import Reject
from ..output.receipts import REJECTED_NAME
from ..output.runner import Existing, Result
from ..run.workers import Workers
from .console import add_json, console_job, print_json, warn

_SHOWN_REJECTS = 20
_PREFIX = "option_"
_METAVARS = {
    Form.INTEGER: "N",
    Form.SIZE: "WxH",
    Form.SHARES: "NAME=SHARE,...",
    Form.PAIRS: "A=B",
    Form.FILE_NAME: "NAME",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", nargs="?", metavar="KIND", help=", ".join(SOURCES))
    parser.add_argument("source", nargs="?", metavar="SOURCE", help="the folder or file to convert")
    parser.add_argument("-o", "--output", metavar="DIR", help="the folder to write to")
    parser.add_argument("--recipe", metavar="FILE", help="in place of KIND and SOURCE; other options override it")
    parser.add_argument("--workers", type=int, metavar="N", help="processes to use; one for each core unless given")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="build on a Dask cluster, such as tcp://HOST:8786")
    existing = parser.add_mutually_exclusive_group()
    existing.add_argument("--resume", action="store_true", help="finish a build that was stopped")
    existing.add_argument(
        "--overwrite", action="store_true", help="replace the dataset in DIR once the new one is whole"
    )
    add_json(parser)
    by_flag: dict[str, dict[str, Option]] = {}
    for source in SOURCES.values():
        for option in source.options.values():
            by_flag.setdefault(option.flag, {})[source.kind] = option
    group = parser.add_argument_group("options of the recipe")
    for flag, by_kind in by_flag.items():
        option = next(iter(by_kind.values()))
        choices = "/".join(dict.fromkeys(choice for each in by_kind.values() for choice in each.choices))
        kinds = "" if len(by_kind) == len(SOURCES) else f" ({', '.join(by_kind)})"
        text, name = (option.help + kinds).replace("%", "%%"), _PREFIX + option.name
        if option.form is Form.FLAG:
            group.add_argument(flag, dest=name, action="store_const", const=not option.default, help=text)
        else:
            metavar = choices or _METAVARS.get(option.form, option.form.name)
            action = "append" if option.form is Form.PAIRS else "store"
            group.add_argument(flag, dest=name, action=action, metavar=metavar, help=text)


def run(arguments: argparse.Namespace) -> int:
    recipe, folder = _recipe_and_folder(arguments)
    if arguments.workers is not None and arguments.workers < 1:
        raise StudioError("--workers must be 1 or more")
    check_output(recipe, folder)
    existing = Existing.RESUME if arguments.resume else Existing.OVERWRITE if arguments.overwrite else Existing.REFUSE
    shown = 0

    def show(reject: object) -> None:
        nonlocal shown
        if isinstance(reject, Reject) and (shown := shown + 1) <= _SHOWN_REJECTS:
            place = (
                reject.source
                if Path(reject.source).as_posix().endswith(reject.item)
                else f"{reject.source}, {reject.item}"
            )
            warn(f"{'kept' if reject.kept else 'left out'} {place}: {reject.reason}")

    with console_job(show) as job, closing(Workers(arguments.workers)) as local:
        if arguments.scheduler is None:
            local.start_early(*worker_modules(recipe))
        build = plan_build(recipe, job)
        for warning in build.warnings:
            warn(warning)
        executor = executor_for(build, folder, local, arguments.scheduler, job)
        result = run_build(build, folder, executor, job, existing)
    if arguments.json:
        files = [str(file) for file in result.files]
        counts = {"splits": dict(result.splits), "changes": dict(result.tallies)}
        print_json({"written": result.written, "rejected": result.rejected, "files": files, **counts})
    else:
        _print_summary(result)
    return 0


def _recipe_and_folder(arguments: argparse.Namespace) -> tuple[Recipe, Path]:
    given = {
        name.removeprefix(_PREFIX): value
        for name, value in vars(arguments).items()
        if name.startswith(_PREFIX) and value is not None
    }
    output = Path(os.path.abspath(os.path.expanduser(arguments.output))) if arguments.output else None
    if arguments.recipe is None:
        if arguments.source is None or output is None:
            raise StudioError("build needs KIND SOURCE -o DIR, or --recipe FILE")
        return make_recipe(arguments.kind, arguments.source, given), output
    if arguments.kind is not None:
        raise StudioError("--recipe takes the place of KIND and SOURCE")
    path = Path(os.path.abspath(arguments.recipe))
    recipe, named = read_recipe(path)
    output = output or named or (path.parent if path.name == RECIPE_NAME else None)
    if output is None:
        raise StudioError("names no output folder", path, advice="Give -o DIR.")
    return make_recipe(recipe.kind, recipe.source, {**recipe.options, **given}), output


def _print_summary(result: Result) -> None:
    files = "1 file" if len(result.files) == 1 else f"{len(result.files):,} files"
    print(f"Wrote {result.written:,} {'record' if result.written == 1 else 'records'} in {files} to {result.folder}")
    for split, count in result.splits.items():
        print(f"  {split}: {count:,}")
    for change, count in result.tallies.items():
        print(f"{count:,} {change}")
    if result.rejects:
        kept = len(result.rejects) - result.rejected
        also = f", {kept:,} kept with a note" if kept else ""
        print(f"{result.rejected:,} left out{also}: see {result.folder / REJECTED_NAME}")

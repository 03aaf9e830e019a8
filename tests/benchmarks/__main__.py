"""Print the benchmarks' tables as Markdown."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from . import budgets, loaders, odd_poses, ratios, tables
from .strangers import score


def print_table(heading, rows):
    print(f"\n| {' | '.join(heading)} |\n|{'---|' * len(heading)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def main():
    jobs = [*dict.fromkeys(contest.job for contest in ratios.CONTESTS), *budgets.BUDGETS, "odd_poses", "strangers"]
    jobs += [*loaders.JOBS, *tables.JOBS]
    parser = argparse.ArgumentParser(prog="python3 -m scripts.benchmark", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"only these: {', '.join(jobs)}")
    parser.add_argument("--repeats", type=int, default=5, help="rounds of each comparison (default: 5)")
    usual = Path(tempfile.gettempdir(), "tfrecord-studio-benchmarks")
    parser.add_argument("--data", type=Path, default=usual, help="where the data is made and kept")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="where `strangers` leaves its files")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(jobs):
        parser.error(f"there is no benchmark called {', '.join(unknown)}")
    folder = arguments.data.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["TFRECORD_STUDIO_HOME"] = str(folder / "home")
    # The first round compiles what each side imports. Otherwise every round would.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    contests = [each for each in ratios.CONTESTS if each.job in (arguments.names or jobs)]
    if contests:
        print_table(ratios.HEADING, (ratios.run_contest(each, folder, arguments.repeats) for each in contests))
    if chosen := [each for name, each in budgets.BUDGETS.items() if name in (arguments.names or jobs)]:
        print_table(budgets.HEADING, (row for budget in chosen for row in budget(folder)))
    if set(loaders.JOBS) & set(arguments.names or jobs):
        print_table(loaders.HEADING, loaders.rows(arguments.names or jobs, folder, arguments.repeats))
    if set(tables.JOBS) & set(arguments.names or jobs):
        print_table(tables.HEADING, tables.rows(arguments.names or jobs, folder, arguments.repeats))
    if "odd_poses" in (arguments.names or jobs):
        print_table(odd_poses.HEADING, odd_poses.accuracy(folder))
        print_table(budgets.HEADING, odd_poses.cost(folder))
    if "strangers" in (arguments.names or jobs):
        print_table(score.HEADING, score.rows(arguments.keep))


if __name__ == "__main__":
    main()

"""Run ruff, mypy and import-linter. All three run, so that one pass shows everything."""

from __future__ import annotations

import os
import subprocess
import tempfile
from pathlib import Path

from .environment import ROOT, Environment, run_script, say
from .source import copy_package


def lint() -> int:
    environment = Environment()
    environment.prepare(["app", "dev"])
    settings = str(ROOT / "pyproject.toml")
    mypy = ["mypy", "--config-file", settings, "--cache-dir", str(ROOT / ".mypy_cache")]
    failed = []
    with tempfile.TemporaryDirectory() as copy:
        copy_package(Path(copy))
        for folder, (tool, *arguments) in (
            (ROOT, ["ruff", "check", "."]),
            (copy, [*mypy, "-p", "tfrecord_studio"]),
            (ROOT, [*mypy, "--follow-imports", "silent", "-p", "scripts"]),
            (copy, ["lint-imports", "--config", settings, "--no-cache"]),
        ):
            say(f"== {tool}")
            command = [os.path.join(environment.programs, tool), *arguments]
            if subprocess.call(command, cwd=folder, env=os.environ | {"MYPYPATH": copy}):
                failed.append(tool)
    if failed:
        say(f"Failed: {', '.join(failed)}")
    return 1 if failed else 0


if __name__ == "__main__":
    run_script(lint)

"""Regenerate scripts/pins/ from pyproject.toml. Needs uv, on the PATH or named by $UV; users need only pip.

Versions stay as they are unless pyproject.toml rules them out. Arguments go to `uv pip compile`: try `--upgrade`.
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from core.errors import StudioError

from .environment import ROOT, run_script

PINS = ROOT / "scripts" / "pins"
HEADER = "# Written by `python3 -m scripts.pin` from pyproject.toml.\n"


def name_of(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()


def declared() -> dict[str, list[str]]:
    """The requirements behind each pin file."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    project, groups = settings["project"], settings["dependency-groups"]
    tensorflow = [line for line in project["dependencies"] if name_of(line) == "tensorflow"]
    return {
        "app": [line for line in project["dependencies"] if line not in tensorflow]
        + settings["build-system"]["requires"],
        # Without its marker, so that a set-up tries it everywhere and finds a wheel that appeared later.
        "tensorflow": [line.partition(";")[0] for line in tensorflow],
        "dev": groups["dev"] + project["optional-dependencies"]["cluster"],
        "freeze": groups["freeze"],
        "torch": groups["torch"],
    }


def _resolve(requirements: list[str], preferred: list[str], options: list[str]) -> list[str]:
    uv = os.environ.get("UV") or shutil.which("uv")
    if not uv:
        raise StudioError("uv is not on the PATH", advice="Install it with pip, or set UV to its path.")
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.txt"), Path(folder, "out.txt")
        source.write_text("\n".join(requirements), encoding="utf-8")
        output.write_text("\n".join(preferred), encoding="utf-8")
        flags = ["--universal", "--python-version", "3.11", "--no-header", "--no-annotate", "--quiet"]
        if subprocess.call([uv, "pip", "compile", source, "-o", output, *flags, *options], cwd=folder):
            raise StudioError("uv could not resolve the requirements; its reason is above")
        return output.read_text(encoding="utf-8").splitlines()


def pin() -> int:
    wanted = declared()
    # Resolving PyTorch would bring in the CUDA packages of its Linux build. The dev group lists what it needs.
    pins = {"torch": wanted.pop("torch")}
    before = [line for path in PINS.glob("*.txt") for line in path.read_text(encoding="utf-8").splitlines()]
    # One resolution of everything, so that the files agree on each version that they share.
    versions = _resolve([line for lines in wanted.values() for line in lines], before, sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        limits = Path(folder, "limits.txt")
        limits.write_text("\n".join(versions), encoding="utf-8")
        for name, requirements in wanted.items():
            lines = _resolve(wanted["app"] + requirements, versions, ["--constraint", str(limits)])
            pins[name] = [line for line in lines if line not in pins.get("app", [])]
    for name, lines in pins.items():
        (PINS / f"{name}.txt").write_text(HEADER + "\n".join(lines) + "\n", encoding="utf-8", newline="\n")
    return 0


if __name__ == "__main__":
    run_script(pin)

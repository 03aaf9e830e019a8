"""Ask pip whether the pins have wheels for the oldest version of each system, and meet what those wheels require.

Run it with the environment's Python. It downloads the wheels and installs nothing. Arguments are Python versions.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Sequence
from importlib.metadata import distributions
from itertools import product
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement

from .environment import ROOT, run_script, say
from .pin import PINS, name_of


class System(NamedTuple):
    name: str
    platform: str
    machine: str
    tags: Sequence[str]

    def markers(self, python: str) -> dict[str, str]:
        return {
            "sys_platform": self.platform,
            "platform_system": {"linux": "Linux", "darwin": "Darwin", "win32": "Windows"}[self.platform],
            "os_name": "nt" if self.platform == "win32" else "posix",
            "platform_machine": self.machine,
            "python_version": python,
            "python_full_version": f"{python}.0",
            "extra": "",
        }


def _linux(machine: str, glibc: int) -> System:
    # pip adds the tags of older versions by itself for macOS, but not for these.
    tags = [f"manylinux_2_{minor}_{machine}" for minor in range(glibc, 4, -1)] + [f"manylinux2014_{machine}"]
    return System(f"Linux with glibc 2.{glibc} on {machine}", "linux", machine, tags)


# docs/install.md states these.
SYSTEMS = (
    _linux("x86_64", 34),
    _linux("aarch64", 39),
    System("Windows on x86_64", "win32", "AMD64", ["win_amd64"]),
    System("macOS 13 on Arm", "darwin", "arm64", ["macosx_13_0_arm64"]),
    System("macOS 13 on Intel", "darwin", "x86_64", ["macosx_13_0_x86_64"]),
)
# The oldest and the newest that it states.
PYTHONS = ("3.11", "3.14")


def _applying(lines: Sequence[str], markers: dict[str, str]) -> list[Requirement]:
    """pip would judge the markers by the system that it runs on."""
    found = (Requirement(line) for line in lines if not line.startswith("#"))
    return [each for each in found if each.marker is None or each.marker.evaluate(markers)]


def faults(system: System, python: str, pin_files: Sequence[Path]) -> list[str]:
    markers = system.markers(python)
    pins = _applying([line for path in pin_files for line in path.read_text(encoding="utf-8").splitlines()], markers)
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "pip", "download", "-qq", "--no-deps", "--only-binary", ":all:"]
        command += ["--dest", folder, "--python-version", python, *(f"--platform={tag}" for tag in system.tags)]
        outcome = subprocess.run([*command, *(f"{pin.name}{pin.specifier}" for pin in pins)], capture_output=True)
        if outcome.returncode:
            return [outcome.stderr.decode(errors="replace").strip()]
        wheels = list(distributions(path=[str(path) for path in Path(folder).iterdir()]))
        versions = {name_of(wheel.name): wheel.version for wheel in wheels}
        return [
            f"{wheel.name} needs {needed.name}{needed.specifier}, which the pins do not give"
            for wheel in wheels
            for needed in _applying(wheel.requires or (), markers)
            if (name := name_of(needed.name)) not in versions or versions[name] not in needed.specifier
        ]


def check() -> int:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    tensorflow = [line for line in project["dependencies"] if name_of(line) == "tensorflow"]

    def resolves(system: System, python: str) -> bool:
        names = ["app", "tensorflow"] if _applying(tensorflow, system.markers(python)) else ["app"]
        found = faults(system, python, [PINS / f"{name}.txt" for name in names])
        say(f"{system.name}, Python {python}, {' and '.join(names)}: " + ("\n".join(found) or "ok"))
        return not found

    with ThreadPool(2) as pool:
        return 0 if all(pool.starmap(resolves, product(SYSTEMS, sys.argv[1:] or PYTHONS), 1)) else 1


if __name__ == "__main__":
    run_script(check)

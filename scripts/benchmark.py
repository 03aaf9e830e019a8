"""Set up what is missing, then run the benchmarks. Arguments go to tests/benchmarks."""

from __future__ import annotations

import os
import sys

from core.desktop.libraries import require_qt_libraries

from .environment import ROOT, Environment, run_script


def benchmark() -> int:
    environment = Environment()
    environment.prepare(["app", "tensorflow", "dev"])
    require_qt_libraries(x11=False, install=True)
    os.environ["PYTHONPATH"] = str(ROOT / "tests")
    environment.hand_over("-m", "benchmarks", *sys.argv[1:])


if __name__ == "__main__":
    run_script(benchmark)

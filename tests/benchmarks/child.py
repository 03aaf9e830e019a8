"""Run one contender in a process of its own: child MODULE.FUNCTION SOURCE OUT."""

import importlib
import json
import os
import sys
import time
from pathlib import Path

_STARTED = "BENCHMARK_WORK_STARTED"


def report(result):
    """Print the outcome and leave at once: no contender's shutdown is timed."""
    seconds = time.time() - float(os.environ[_STARTED])
    print(json.dumps({"result": result, "seconds": seconds, "ended": time.time()}), file=sys.__stdout__, flush=True)
    os._exit(0)


def use_offscreen_without_a_display():
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def main():
    module, function = sys.argv[1].split(".")
    work = getattr(importlib.import_module(f"benchmarks.{module}"), function)(*map(Path, sys.argv[2:]))
    os.environ[_STARTED] = repr(time.time())
    report(work())


if __name__ == "__main__":
    main()

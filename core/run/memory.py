"""How much memory the libraries take and the allocators hold on to, and how often Python looks for more."""

from __future__ import annotations

import ctypes
import gc
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


class _WithoutPandas(PathFinder):
    """Arrow imports pandas wherever it is installed, which costs each process 50 MB and half a second."""

    @classmethod
    def find_spec(cls, fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return None if fullname == "pandas" else super().find_spec(fullname, path, target)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)


def tune_process(has_window: bool) -> None:
    """For main.py and a worker's entry point, before any thread starts and before Arrow and OpenCV are imported."""
    # Arrow fails on the usual way to hide a module, None in `sys.modules`.
    sys.meta_path = [_WithoutPandas if finder is PathFinder else finder for finder in sys.meta_path]
    # OpenCV would print a line for each damaged file, beside our own error.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    # Arrow's own allocator reserves a gigabyte of addresses, and glibc 64 MB for each thread. `ulimit -v` counts it.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    _call_glibc("mallopt", _M_ARENA_MAX, 3)
    if not has_window:
        # The system would otherwise map and clear the pages of every picture anew.
        _call_glibc("mallopt", _M_MMAP_THRESHOLD, 16 << 20)
        _call_glibc("mallopt", _M_TRIM_THRESHOLD, 32 << 20)
        # Listing a million files makes no cycles, and Python's collector would spend a sixth of the time seeking them.
        gc.set_threshold(20_000)


def release_freed_memory() -> None:
    """glibc keeps what was freed for later use, which after a large query is hundreds of megabytes."""
    _call_glibc("malloc_trim", 0)

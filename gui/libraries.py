"""Import slow libraries off the window's thread. Each takes up to a second, for which it would stand still."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Sequence

from .task import Task

PLOTS = ("pyqtgraph",)
TABLES = ("duckdb", "pyarrow.dataset", "pyarrow.parquet")
_under_way: set[str] = set()


def _load(names: Sequence[str]) -> None:
    for name in names:
        if name in _under_way or name not in sys.modules:
            _under_way.add(name)
            try:
                importlib.import_module(name)
            finally:
                _under_way.discard(name)


class Libraries(Task):
    """`succeeded` follows a `have` that has answered no."""

    def have(self, names: Sequence[str]) -> bool:
        # A module is listed from the moment at which its import begins.
        if all(name in sys.modules and name not in _under_way for name in names):
            return True
        self.start_next(lambda job: _load(names))
        return False

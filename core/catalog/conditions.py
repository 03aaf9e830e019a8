"""Pieces of the conditions that charts and typed filters lead to."""

from __future__ import annotations

JOINT_STATES = ("visible", "hidden", "unlabelled")


def any_fits(column: str, is_list: bool, *tests: str) -> str:
    """`column` is SQL. Its value, or any one in its list, passes all the tests, each of which is like `> 3`."""
    passes = " AND ".join(f"{'x' if is_list else column} {test}" for test in tests)
    return f"len(list_filter({column}, lambda x: {passes})) > 0" if is_list else passes

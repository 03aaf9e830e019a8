"""Long lines of generated code are broken without a change of meaning."""

import ast

import pytest

from tfrecord_studio.core.loaders.layout import wrapped

KEY = "a, (b] \\' for lambda: " * 3


@pytest.mark.parametrize(
    "line",
    [
        f'record["{KEY}"] = move(record["{KEY}"], 3, lambda x, y: (x * across, y * down), run=5)',
        f'x, y = record["{KEY}"], record["{KEY}"]',
        f'x = {{key: one(key, "{KEY}") for key, form in two("{KEY}", 1) if key}}',
        f'x = ["{KEY}", "{KEY}"]',
        f"twins = {list(range(133))}",
    ],
    ids=range(5),
)
def test_a_long_line(line):
    broken = wrapped(line)
    assert ast.dump(ast.parse(broken)) == ast.dump(ast.parse(line))
    assert max(map(len, broken.splitlines())) <= 120 < len(line)

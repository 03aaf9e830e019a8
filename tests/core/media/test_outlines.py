from array import array

import numpy as np
import pytest

from tfrecord_studio.core.errors import MediaError
from tfrecord_studio.core.media.outlines import Runs, polygon_mask, runs_mask


def rows(mask):
    assert mask.dtype == np.uint8 and mask.flags.c_contiguous
    return " ".join("".join(map(str, row)) for row in mask)


@pytest.mark.parametrize(
    ("polygons", "expected"),
    [
        ([[1, 0, 4, 0, 4, 2, 1, 2]], "01110 01110 00000"),
        ([[0, 0, 2, 0, 2, 2, 0, 2], [1, 1, 5, 1, 5, 3, 1, 3]], "11000 11111 01111"),
        ([[-9, -9, 2, -9, 2, 90, -9, 90]], "11000 11000 11000"),
        ([[0, 0, 6, 0, 0, 3]], "11111 11100 10000"),
        ([np.array([[3, 1], [5, 1], [5, 2], [3, 2]])], "00000 00011 00000"),
        # pycocotools would take four numbers for a box.
        ([[0, 0, 4, 3], [0, 0, 1, 0, 1, 1, 0, 1]], "10000 00000 00000"),
        ([[0, 0, 4, 3], []], "00000 00000 00000"),
        ([], "00000 00000 00000"),
    ],
)
def test_a_polygon_covers_the_pixels_whose_middles_are_inside(polygons, expected):
    assert rows(polygon_mask(polygons, (5, 3))) == expected


@pytest.mark.parametrize(
    "polygon",
    [[0, 0, 1, 0, 1], [0, 0, 1, 0, 1, np.nan], [0, 0, 1, 0, 1e12, 1], [-190_000, 0, 190_000, 1] * 5000],
)
def test_bad_polygons(polygon):
    with pytest.raises(MediaError, match="its polygon"):
        polygon_mask([polygon], (5, 3))


# As text, the fourth count is its difference from the second, and "O" is -1.
@pytest.mark.parametrize("counts", [[1, 2, 2, 1], array("d", [1, 2, 2, 1]), [1, 1, 0, 1, 2, 1], "122O", "110020"])
def test_runs_go_down_the_columns(counts):
    assert rows(runs_mask(Runs(3, 2, counts))) == "010 101"


def test_a_count_of_two_letters():
    """X is 8 with more to come, and the 1 after it counts 32."""
    assert rows(runs_mask(Runs(42, 1, "X12"))) == "0" * 40 + "11"


@pytest.mark.parametrize("counts", [[1, 2], [7, -1], [2.5, 3.5], [np.nan], "", "12", "19", "~", "é", "o" * 40])
def test_damaged_runs(counts):
    with pytest.raises(MediaError, match="runs"):
        runs_mask(Runs(3, 2, counts))


@pytest.mark.parametrize("size", [(0, 2), (-3, -2), (70_000, 70_000)])
def test_runs_of_an_impossible_size(size):
    with pytest.raises(MediaError, match="cannot be"):
        runs_mask(Runs(*size, [size[0] * size[1]]))

import zlib

import numpy as np
import pytest

from tfrecord_studio.core.errors import MediaError
from tfrecord_studio.core.media.outlines import Runs, polygon_mask, runs_mask

TWO_PARTS = "0`0>4L5K4La70^H1O1N2O2M2OL^ON`0OE1:NH260K031MO13OM05OK060JN82IL84HJ:6FI;7601O0000000000001O1O"


@pytest.mark.parametrize(
    ("polygons", "size", "counts", "checksum"),
    [
        ([[1.2, 0.7, 10.6, 2.1, 7.5, 8.9, 3, 5.5]], (12, 10), "e0372N1O010O1ON2Nd0", 4282413734),
        ([[-4, -3, 30.5, 4.25, 6, 40], [20, 20, 39, 22.5, 45, 35, 18.1, 29]], (40, 30), TWO_PARTS, 968636864),
        ([[2, 2, 8, 8, 8, 2, 2, 8, 2, 8]], (10, 10), "f056N2N10O2N2a0", 873633572),
    ],
)
def test_masks_are_those_of_pycocotools(polygons, size, counts, checksum):
    """The counts, and the CRC-32 of the rows, are what pycocotools 2.0.11 makes of these polygons."""
    assert zlib.crc32(polygon_mask(polygons, size).tobytes()) == checksum
    assert zlib.crc32(runs_mask(Runs(*size, counts)).tobytes()) == checksum


def test_plain_runs_go_down_the_columns():
    assert np.array_equal(runs_mask(Runs(3, 2, [1, 2, 2, 1])), [[0, 1, 0], [1, 0, 1]])


@pytest.mark.parametrize("counts", [[1, 2], [7, -1], [2.5, 3.5], "", "~", "o" * 40])
def test_damaged_runs(counts):
    with pytest.raises(MediaError):
        runs_mask(Runs(3, 2, counts))

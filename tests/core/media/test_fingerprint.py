import numpy as np
import pytest

from support.data import photo
from tfrecord_studio.core.media.fingerprint import fingerprints_of


def fingerprint_of(pixels):
    return fingerprints_of([pixels])[0]


@pytest.mark.parametrize("size", [(16, 16), (37, 21), (101, 77), (160, 128)])
def test_a_cell_is_the_mean_of_its_share_of_the_picture(size):
    pixels = photo(*size, channels=1)
    expected = pixels.repeat(16, axis=0).repeat(16, axis=1).reshape(16, size[1], 16, size[0]).mean(axis=(1, 3))
    cells = np.frombuffer(fingerprint_of(pixels).cells, np.uint8)
    assert np.abs(cells[:256] - expected.ravel()).max() <= 0.51
    assert cells[256:].tolist() == [round(pixels.mean())] * 3


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "int64", "float16", "float32"])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("side", [16, 90])
def test_any_pixels_that_can_be_shown(dtype, channels, side):
    pixels = photo(side, side, channels=channels).astype(dtype)[:, ::-1]
    pixels.flags.writeable = False
    assert len(fingerprint_of(pixels).cells) == 259


def test_nothing_to_go_by():
    assert fingerprint_of(photo(200, 15)) is None
    assert fingerprint_of(photo() // 128) is None
    assert fingerprint_of(np.full((20, 20, 3), np.nan)) is None


def test_a_fingerprint_does_not_depend_on_the_other_pictures():
    pictures = [photo(200, 15), photo(90, 70), photo() // 128, photo(40, 30, channels=1), photo(64, 64)]
    together = fingerprints_of(pictures)
    assert together == list(map(fingerprint_of, pictures))
    assert [each is None for each in together] == [True, False, True, False, False]

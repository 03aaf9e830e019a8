import cv2
import numpy as np

from support.data import photo
from tfrecord_studio.core.pose.crop import crop_person


def test_hand_worked_crop():
    # The diagonal is 100, so the scale is 1.5 and 321 x 240 becomes 481 x 360.
    crop = crop_person(np.array([[240.0, 20], [300, 100]]), (321, 240), 150, 150)
    assert (crop.scaled_size, crop.origin, crop.size, crop.centre) == ((481, 360), (255, 0), (226, 240), (150, 90))
    np.testing.assert_allclose(crop.move(np.array([321, 240])), (226, 360))
    np.testing.assert_allclose(crop.move_camera((600, 160.5, 120)), (900, -14.5, 180))


def test_a_small_person_gets_the_pixels_of_a_whole_resize():
    picture = photo(320, 240)
    crop = crop_person(np.array([[100.0, 220], [109, 232]]), (320, 240), 150, 150)
    assert (crop.origin, crop.size) == ((895, 2110), (300, 290))
    expected = cv2.resize(picture, (3200, 2400))[2110:, 895:1195]
    assert np.abs(crop.cut(picture).astype(int) - expected).max() <= 1


def test_joints_in_one_spot_give_no_crop():
    assert crop_person(np.full((14, 2), 50.0), (320, 240), 150, 150) is None

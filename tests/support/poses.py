"""Records with joints and boxes at known places."""

import numpy as np

from support.data import image_file


def flat_png(width, height, colour=(90, 90, 90)):
    return image_file(np.full((height, width, 3), colour, np.uint8), "PNG")


def hmr_record():
    """The right ankle is at (10, 80) and the left at (90, 80). The left wrist is hidden, the head top unlabelled."""
    x = [10.0, 20, 40, 60, 80, 90, 5, 20, 35, 65, 80, 110, 50, 0]
    y = [80.0, 70, 55, 55, 70, 80, 45, 35, 25, 25, 35, 45, 22, 0]
    return {
        "image/encoded": flat_png(100, 90),
        "image/x": x,
        "image/y": y,
        "image/visibility": [1] * 11 + [0, 1, 0],
        "image/face_pts": [50.0, 54, 46, 58, 0, 12, 8, 8, 10, 0, 1, 1, 1, 1, 0],
    }


def detection_record():
    """Two people of 17 keypoints in a picture of 200 x 100."""
    return {
        "image/encoded": flat_png(200, 100),
        "image/height": 100,
        "image/width": 200,
        "image/object/bbox/xmin": [0.125, 0.5],
        "image/object/bbox/ymin": [0.25, 0.5],
        "image/object/bbox/xmax": [0.375, 1.0],
        "image/object/bbox/ymax": [0.75, 1.0],
        "image/object/class/label": [1, 2],
        "image/object/class/text": ["adult", "<b>child</b>"],
        "image/object/keypoint/x": [0.25] * 17 + [0.75] * 17,
        "image/object/keypoint/y": [0.5] * 17 + [0.625] * 17,
        "image/object/keypoint/visibility": [2, 1] + [0] * 15 + [2] * 17,
        "image/object/keypoint/num": [2, 17],
    }

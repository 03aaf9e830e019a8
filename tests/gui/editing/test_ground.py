"""Records without a picture, in the window."""

import numpy as np
import pytest

from support.catalog import BOX
from support.data import write_records
from support.edits import differences, read_with
from support.made_poses import people
from support.window import choose, open_dataset, open_record, settle
from tfrecord_studio.gui.browser.overview import Mode

X, Y = "image/object/keypoint/x", "image/object/keypoint/y"


def person(**more):
    sides = {"xmin": [0.25], "ymin": [0.25], "xmax": [0.75], "ymax": [0.75]}
    return {X: [0.375, 0.5], Y: [0.375, 0.625], **{BOX + key: each for key, each in sides.items()}, **more}


def ground_of(user):
    return user.page.pane.view.canvas.frames[0].scene.area


@pytest.mark.parametrize("size", [None, (640, 320)])
def test_fractions_are_seen_and_dragged_and_stay_fractions(qtbot, window, user, tf, tmp_path, size):
    stated = {"image/width": size[0], "image/height": size[1]} if size else {}
    path = write_records(tmp_path / "data" / "a.tfrecord", [person(**stated)])
    open_dataset(qtbot, window, path)
    overview = window.browser.browse.overview
    for mode, place in ((Mode.RECORDS, None), (Mode.OBJECTS, 0)):
        assert overview.mode is mode and not overview.grid.tiles.get(0, place).image.isNull()
        user.keys("V" if place is None else "")
    pane = open_record(qtbot, window)
    scale = np.array(ground_of(user).size().toTuple())
    assert scale[0] / scale[1] == (2 if size else 1) and not pane.banner.isVisible()
    table = [[pane.objects.rows.index(row, column).data() for column in (1, 2)] for row in (0, 2)]
    assert table == [["0.25–0.75", "0.25–0.75"], ["0.500", "0.625"]]
    user.keys("E")
    user.drag(scale * (0.5, 0.625), scale * (0.6, 0.5))
    user.drag(scale * (0.75, 0.75), scale * (0.9, 0.8))
    changed = differences(read_with(tf, path)[0], read_with(tf, user.save())[0])
    expected = {X: [0.375, 0.6], Y: [0.375, 0.5], BOX + "xmax": [0.9], BOX + "ymax": [0.8]}
    assert changed == {key: pytest.approx(each, abs=0.005) for key, each in expected.items()}


def test_a_ground_holds_pixels_and_stays_when_a_joint_is_moved(qtbot, window, user, tmp_path):
    record = {"image/x": [-40.0, 60.0, *range(12)], "image/y": [900.0, 1100.0, *range(1000, 1012)]}
    open_record(qtbot, window, write_records(tmp_path / "a.tfrecord", [record | {"image/visibility": [1] * 14}]))
    before = ground_of(user)
    assert before.contains(-40, 900) and before.contains(60, 1100) and before.height() < 400
    user.keys("E")
    user.drag((60, 1100), (80, 1120))
    assert user.sample.poses[0].points[1] == pytest.approx((80, 1120), abs=1) and ground_of(user) == before


def test_a_stray_joint_is_reviewed_and_put_back_in_fractions(qtbot, window, user, tf, tmp_path):
    points = people(400)[1]
    number = int(np.flatnonzero(np.isfinite(points).all(axis=(1, 2)))[0])
    low, high = np.nanmin(points, axis=1, keepdims=True), np.nanmax(points, axis=1, keepdims=True)
    points = np.nan_to_num((points - (low + high) / 2) * 0.5 / (high - low).max(axis=2, keepdims=True) + 0.5)
    right = points[number, 5].copy()
    points[number, 5] = 0.95
    records = [{X: each[:, 0].tolist(), Y: each[:, 1].tolist()} for each in points]
    session = open_dataset(qtbot, window, write_records(tmp_path / "data" / "a.tfrecord", records))
    choose(qtbot, window.browser.browse.edit_button, "Review odd poses")
    settle(qtbot, window)
    assert session.current == number
    user.keys("A")
    saved = read_with(tf, user.save())[number]
    assert (saved[X][5], saved[Y][5]) == pytest.approx(right, abs=0.06)

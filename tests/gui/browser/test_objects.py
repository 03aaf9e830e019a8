import numpy as np
import pytest
from PySide6.QtCore import Qt

from support.catalog import BOX
from support.data import image_file, write_records
from support.poses import detection_record, hmr_record
from support.window import (
    click_facet,
    click_tab,
    click_tile,
    facets_of,
    open_dataset,
    open_record,
    press,
    settle,
)
from tfrecord_studio.core.pose.skeletons import known_skeleton
from tfrecord_studio.gui.look.tokens import PERSON_COLOURS, RIGHT

RED, BLUE = "#ff0000", "#0000ff"


def berries(*names):
    """A red square at the left and a blue one at the right, each in its box."""
    pixels = np.zeros((100, 400, 3), np.uint8)
    pixels[20:60, 40:80, 0] = pixels[50:90, 320:360, 2] = 255
    corners = {"xmin": [0.1, 0.8], "xmax": [0.2, 0.9], "ymin": [0.2, 0.5], "ymax": [0.6, 0.9]}
    lists = {BOX + key: each for key, each in corners.items()}
    return {"image/encoded": image_file(pixels, "PNG"), "image/object/class/text": list(names), **lists}


def tiles_of(qtbot, window):
    """Each tile's record, class, and colour a quarter of the way in."""
    settle(qtbot, window)
    session, grid = window.browser.session, window.browser.browse.overview.grid
    items = [session.item(position) for position in range(len(session.items))]
    tiles = [(number, grid.tiles.get(number, place)) for number, place in items]
    return [(n, t.caption, t.image.pixelColor(t.image.width() // 4, t.image.width() // 4).name()) for n, t in tiles]


@pytest.mark.parametrize(("more", "heading"), [({}, "Classes"), ({"image/class/label": 5}, "Objects")])
def test_a_wrong_class_stands_out_among_its_kind(qtbot, window, tmp_path, more, heading):
    records = [berries("cherry", "blueberry"), berries("cherry", "cherry")]
    session = open_dataset(qtbot, window, write_records(tmp_path / "a", [each | more for each in records]))
    assert facets_of(window)[heading] == {"cherry": 2, "blueberry": 1}
    click_tab(qtbot, window.browser.browse.overview.modes, "Objects")
    cherries = [(0, "cherry", RED), (1, "cherry", RED), (1, "cherry", BLUE)]
    assert tiles_of(qtbot, window) == [(0, "blueberry", BLUE), *cherries]
    assert facets_of(window)[heading] == {"cherry": 3, "blueberry": 1}
    click_facet(qtbot, window, "cherry")
    assert tiles_of(qtbot, window) == cherries
    click_tile(qtbot, window, 2)
    table = open_record(qtbot, window).objects
    assert (session.current, table.currentIndex().data()) == (1, "#1  cherry")
    press(qtbot, window, "Left")
    assert (session.current, table.currentIndex().data()) == (1, "#0  cherry")


def test_a_person_without_a_box_is_an_object_and_plain_pictures_have_no_such_view(qtbot, window, tmp_path):
    session = open_dataset(qtbot, window, write_records(tmp_path / "a", [hmr_record()] * 2))
    press(qtbot, window, "V")
    assert [session.item(0), session.item(1)] == [(0, 0), (1, 0)] and len(tiles_of(qtbot, window)) == 2
    open_dataset(qtbot, window, write_records(tmp_path / "b", [{"image/encoded": hmr_record()["image/encoded"]}]))
    press(qtbot, window, "V")
    assert window.browser.browse.overview.mode == "table"


def click_picture(qtbot, pane, x, y):
    qtbot.mouseClick(pane.view.canvas.viewport(), Qt.LeftButton, pos=pane.view.canvas.point_of(x, y).toPoint())
    return pane.objects.currentIndex().data()


def colours_near(pane, x, y, reach):
    image, centre = pane.view.canvas.grab().toImage(), pane.view.canvas.point_of(x, y).toPoint()
    steps = range(-reach, reach + 1)
    return {image.pixelColor(centre.x() + right, centre.y() + down).name() for right in steps for down in steps}


def test_the_joints_table_and_the_picture_point_at_each_other(qtbot, window, tmp_path):
    pane = open_record(qtbot, window, write_records(tmp_path / "a", [hmr_record()]))
    table = pane.objects
    assert [table.rows.index(0, column).data() for column in range(3)] == ["right ankle", "10.0", "80.0"]
    assert [table.rows.index(13, column).data() for column in range(3)] == ["head top", "", ""]
    assert click_picture(qtbot, pane, 80.3, 70) == "left knee"
    assert "#f2f2f2" in colours_near(pane, 80, 70, 13) - colours_near(pane, 10, 80, 13)
    qtbot.mouseClick(table.viewport(), Qt.LeftButton, pos=table.visualRect(table.rows.index(1, 0)).center())
    press(qtbot, window, "Up")
    assert "#f2f2f2" in colours_near(pane, 10, 80, 13) - colours_near(pane, 80, 70, 13)


def test_people_who_overlap_can_be_told_apart(qtbot, window, tmp_path):
    x, y = (np.linspace(0.3, 0.5, 17), np.linspace(0.2, 0.8, 17))
    joints = {"x": [*x, *(x + 0.1)], "y": [*y, *y], "visibility": [2] * 34}
    joints["text"] = list(known_skeleton("coco-17").joints) * 2
    record = detection_record() | {f"image/object/keypoint/{key}": each for key, each in joints.items()}
    record |= {BOX + "xmin": [0.2, 0.25], BOX + "xmax": [0.7, 0.8], BOX + "ymin": [0.1] * 2, BOX + "ymax": [0.9] * 2}
    pane = open_record(qtbot, window, write_records(tmp_path / "a", [record]))
    assert PERSON_COLOURS[0] in colours_near(pane, 60, 20, 25) and PERSON_COLOURS[1] in colours_near(pane, 80, 20, 25)
    assert pane.objects.rows.rowCount() == 2 and RIGHT in colours_near(pane, 120, 80, 1)
    assert click_picture(qtbot, pane, 130, 20) == "#0  adult" and pane.objects.rows.rowCount() == 2 + 17
    assert RIGHT in colours_near(pane, 100, 80, 1) - colours_near(pane, 120, 80, 1)
    assert click_picture(qtbot, pane, 130, 20) == "#1  <b>child</b>"
    assert RIGHT in colours_near(pane, 120, 80, 1) - colours_near(pane, 100, 80, 1)
    assert click_picture(qtbot, pane, 195, 50) is None

import numpy as np
from PySide6.QtCore import QPoint, Qt

from support.data import image_file, photo, write_records
from support.window import PATIENCE, click, click_tab, open_dataset, settle
from tfrecord_studio.core.sample import Side
from tfrecord_studio.gui.overlays.colours import SIDE_COLOURS

RIGHT_WRIST, LEFT_WRIST = 6, 11


def test_the_skeleton_turns_with_the_mouse_and_the_keys(qtbot, window, tmp_path):
    joints = np.column_stack([np.zeros(14), np.linspace(0.9, -0.9, 14), np.full(14, 7)])
    joints[RIGHT_WRIST], joints[LEFT_WRIST], joints[0, 0] = (-0.6, 0, 7), (0.6, 0, 7), np.nan
    record = {"image/encoded": image_file(photo()), "image/x": np.ones(14), "image/y": np.ones(14), "mosh/gt3d": joints}
    session = open_dataset(qtbot, window, write_records(tmp_path / "a.tfrecord", [record]))
    session.reveal(0)
    settle(qtbot, window)
    pane = window.browser.browse.record.pane
    qtbot.waitUntil(pane.tabs.isVisible, timeout=PATIENCE)
    click_tab(qtbot, pane.tabs, "3D")
    canvas, (pose,) = pane.view.canvas, pane.content.sample.poses_3d

    def wrist():
        return QPoint(*canvas.spots(pose)[RIGHT_WRIST, :2].round().astype(int).tolist())

    click(qtbot, pane.view.buttons[0])
    middle = canvas.rect().center()
    assert wrist().x() < middle.x() - 30
    assert canvas.grab().toImage().pixelColor(wrist()) == SIDE_COLOURS[Side.RIGHT]

    qtbot.mousePress(canvas, Qt.LeftButton, pos=middle - QPoint(157, 0))
    qtbot.mouseMove(canvas, middle + QPoint(157, 0))
    qtbot.mouseRelease(canvas, Qt.LeftButton, pos=middle + QPoint(157, 0))
    assert wrist().x() > middle.x() + 30
    assert canvas.grab().toImage().pixelColor(wrist()) == SIDE_COLOURS[Side.RIGHT]

    qtbot.mouseMove(canvas, wrist())
    qtbot.waitUntil(lambda: canvas.joint_under_pointer() == "right wrist (-0.600, 0.000, 7.000)", timeout=PATIENCE)
    qtbot.keyClicks(canvas, "a" * 12)
    assert wrist().x() < middle.x() - 30

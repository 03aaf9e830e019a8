"""Sizes that the user or the screen decides."""

import cv2
import numpy as np
import pytest
from PySide6.QtCore import QPoint, QSize, QSizeF, Qt

from support.data import write_records
from support.window import open_dataset, press
from tfrecord_studio.core.media.images import picture_from_bytes
from tfrecord_studio.core.sample import Sample
from tfrecord_studio.gui.views.thumbnail import render_thumbnail


def test_the_sidebar_keeps_its_width_for_the_next_dataset(window, qtbot, tmp_path):
    def sidebar_of(name):
        open_dataset(qtbot, window, write_records(tmp_path / name, [{"n": 1}]))
        if not window.browser.browse.overview.sidebar.isVisible():
            press(qtbot, window, "B")
        return window.browser.browse.overview.sidebar

    first = sidebar_of("a.tfrecord")
    before, handle = first.width(), window.browser.browse.overview.splitter.handle(1)
    qtbot.mousePress(handle, Qt.LeftButton, pos=QPoint(1, 50))
    qtbot.mouseMove(handle, QPoint(61, 50))
    qtbot.mouseRelease(handle, Qt.LeftButton, pos=QPoint(1, 50))
    assert first.width() == pytest.approx(before + 60, abs=3)
    assert sidebar_of("b.tfrecord").width() == pytest.approx(before + 60, abs=3)


def test_a_thumbnail_for_a_dense_screen_has_its_pixels(qapp):
    stripes = np.tile(np.array([0, 255], np.uint8), (144, 72))
    sample = Sample(images=(picture_from_bytes("", cv2.imencode(".png", stripes)[1].tobytes()),))
    image = render_thumbnail(sample, 72, ratio=2)
    assert (image.size(), image.deviceIndependentSize()) == (QSize(144, 144), QSizeF(72, 72))
    assert [image.pixelColor(x, 70).red() for x in (70, 71)] == [0, 255]

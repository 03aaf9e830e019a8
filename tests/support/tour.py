"""Go to every screen of the window, in any language. Each tour yields a screen's name while it is on show."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QTabBar
from scipy.io import savemat

from support.annotations import coco, put, voc_xml
from support.catalog import BOX
from support.conversions import write_insightface, write_pair_tree
from support.data import example, write_records
from support.hub import write_parquet
from support.poses import detection_record, flat_png, hmr_record
from support.surreal import clip
from support.videos import write_video
from support.window import click, click_tab, open_dataset, open_record, press, settle, type_filter
from support.wizard import finished, go_on, open_tile, previewed, set_up
from tfrecord_studio.core.formats.registry import SOURCES
from tfrecord_studio.gui.views.registry import VIEWS


def write_sources(root):
    for kind in (
        "coco",
        "voc",
        "mpii",
        "labelme",
        "cvat",
        "captions",
        "deeplabcut/labeled-data/v",
        "yolo/images",
        "masks/images",
        "csv",
        "images/cat",
    ):
        put(root / kind / "a.jpg")
    put(root / "images/dog/b.jpg", size=(60, 60))
    put(root / "images/dog/c.jpg", "not a picture")
    put(root / "coco/a.json", coco({"a.jpg": [{"category_id": 1, "bbox": [5, 5, 30, 30]}]}, [{"id": 1, "name": "cat"}]))
    put(root / "voc/a.xml", voc_xml("a.jpg", [("cat", 1, 2, 30, 40)]))
    put(root / "yolo/labels/a.txt", "0 .5 .5 .2 .2")
    put(root / "masks/masks/a.png", np.eye(50, 100, dtype=np.uint8))
    put(root / "mpii/a.json", [{"image": "a.jpg", "joints": [[10 + n, 5 + n] for n in range(16)]}])
    put(root / "lsp/images/im0001.jpg")
    savemat(root / "lsp/joints.mat", {"joints": np.arange(1.0, 43).reshape(14, 3, 1)})
    table = "scorer,me,me\nbodyparts,nose,nose\ncoords,x,y\nlabeled-data/v/a.jpg,5,6\n"
    put(root / "deeplabcut/labeled-data/v/CollectedData_me.csv", table)
    shape = {"label": "cat", "shape_type": "rectangle", "points": [[1, 2], [30, 40]]}
    put(root / "labelme/a.json", {"shapes": [shape], "imagePath": "a.jpg"})
    box = '<box label="cat" xtl="1" ytl="2" xbr="30" ybr="40"/>'
    put(root / "cvat/a.xml", f'<annotations><image name="a.jpg" width="100" height="50">{box}</image></annotations>')
    put(root / "captions/a.txt", "A cat sits on a mat.")
    put(root / "jsonl/a.jsonl", '{"words": "a cat", "at": [1, 2]}\n')
    write_parquet(root / "parquet/a.parquet", image=[(root / "csv/a.jpg").read_bytes()], label=["cat"])
    np.savez(root / "arrays.npz", x=np.zeros((4, 28, 28), np.uint8), y=np.arange(4))
    write_insightface(root / "recordio", 2, 1)
    write_pair_tree(root / "pairs", 1, 1)
    write_video(root / "videos/walk/a.mp4", 2)
    clip(root / "surreal", frames=2)
    files = {"csv": put(root / "csv/a.csv", "file,class\na.jpg,cat\n"), "arrays": root / "arrays.npz"}
    return {kind: files.get(kind, root / kind) for kind in SOURCES}


def wizard_tour(qtbot, window, folder):
    """The last step is the same for every source, so only one is built."""
    window.show_wizard()
    yield "source"
    wizard = window.wizard
    for kind, path in sorted(write_sources(folder).items(), key=lambda pair: pair[0] == "images"):
        page = set_up(qtbot, window, path)
        assert page.choices.source.kind == kind and previewed(qtbot, page).contents
        click(qtbot, page.choices.advanced_button)
        settle(qtbot, window)
        yield f"set-up of {kind}"
    click(qtbot, page.choices.fields["rename"].control.add_button)
    click_tab(qtbot, page.choices.pictures.ways, page.choices.pictures.ways.tabText(2))
    previewed(qtbot, page)
    open_tile(qtbot, page.grid)
    yield "a record that will be written"
    go_on(qtbot, wizard)
    finished(qtbot, wizard)
    yield "result"
    open_tile(qtbot, next(iter(wizard.run_page.bad_frames.cards.values())).tiles)
    yield "a bad item"


def _each_tab(qtbot, window, bar):
    for index in [*range(1, bar.count()), 0]:
        if bar.count() > 1:
            click_tab(qtbot, bar, bar.tabText(index))
        settle(qtbot, window)
        yield index


def _tools(pane):
    return pane.view.tools.findChildren(QAbstractButton) if hasattr(pane.view, "tools") else []


def browser_tour(qtbot, window, folder):
    yield "start"
    good = detection_record() | {"image/object/mask": [flat_png(200, 100, (1, 1, 1))] * 2}
    write_records(folder / "train.tfrecord", [good, good | {BOX + "xmax": [0.1, 1.5]}])
    write_records(folder / "test.tfrecord", [good])
    open_dataset(qtbot, window, folder)
    browser = window.browser
    press(qtbot, window, "1")
    type_filter(qtbot, window, "boxes > 0")
    press(qtbot, window, "Ctrl+A")
    for index in _each_tab(qtbot, window, browser.browse.overview.modes):
        yield f"overview {index}"
    browser.session.reveal(0)
    settle(qtbot, window)
    for index in _each_tab(qtbot, window, browser.browse.record.pane.side.tabBar()):
        yield f"side panel {index}"
    for index, each in enumerate(browser.rail.buttons[1:], 1):
        click(qtbot, each)
        settle(qtbot, window)
        yield f"screen {index}"
        for bar in [each for each in browser.screens.findChildren(QTabBar) if each.isVisible()]:
            click_tab(qtbot, bar, bar.tabText(1 if bar.isTabVisible(1) else 2))
            settle(qtbot, window)
            yield f"second page of screen {index}"
    other = write_records(
        folder.with_name(f"{folder.name}-other") / "train.tfrecord", [good | {BOX + "xmax": [0.3, 1]}]
    )
    press(qtbot, window, "Ctrl+4")
    browser.screens.currentWidget().widget.compare_with([other])
    settle(qtbot, window)
    yield "comparison"
    press(qtbot, window, "Ctrl+1")
    type_filter(qtbot, window, "boxes > 9")
    yield "no match"

    records = {
        "pose": hmr_record() | {"mosh/gt3d": np.linspace(-1, 1, 42)},
        "frames": example({}, {"image/encoded": [flat_png(40, 20)] * 3}),
        "table": {"title": "a few words of plain text", "curve": np.sin(np.arange(101) / 9)},
        "other": b"\x08\x01\x1a\x03abc",
    }
    seen = set()
    for name, record in records.items():
        pane = open_record(qtbot, window, write_records(folder / name, [record]))
        for _ in _each_tab(qtbot, window, pane.tabs):
            for toggle in [*pane.view.findChildren(QAbstractButton), *_tools(pane)]:
                if toggle.isVisible() and toggle.isCheckable() and not toggle.isChecked():
                    qtbot.mouseClick(toggle, Qt.LeftButton)
            seen.add(type(pane.view).__name__)
            yield f"{name} in {type(pane.view).__name__}"
    assert seen == {view.widget for view in VIEWS}
    window.close_dataset()
    yield "start with recent files"

"""Make docs/screenshot.png from the app's own sample clips. Run it with the environment's Python."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEvent, QEventLoop, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from tfrecord_studio.core.cli.commands import run
from tfrecord_studio.core.convert.sample_clips import make_sample
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.gui.editing.review import Review
from tfrecord_studio.gui.main_window import MainWindow
from tfrecord_studio.gui.preferences.theme import Theme, choose_theme
from tfrecord_studio.gui.runtime.lifetime import Collector, dispose
from tfrecord_studio.gui.runtime.task import is_busy

TARGET = Path(__file__).resolve().parents[1] / "docs" / "screenshot.png"
SIZE = 1280, 760


def settle(window: QWidget) -> None:
    """Wait until no work has been running for half a second."""
    quiet = 0
    while quiet < 10:
        loop = QEventLoop()
        QTimer.singleShot(50, loop.quit)
        loop.exec()
        quiet = 0 if is_busy(window) else quiet + 1


def photograph(dataset: Path) -> Image.Image:
    app = QApplication(["screenshot", "-platform", "offscreen", "-style", "Fusion"])
    Collector(app)
    choose_theme(Theme.DARK)
    window = MainWindow()
    window.resize(*SIZE)
    window.show()
    window.open_paths([dataset])
    settle(window)
    if window.browser is None:
        raise SystemExit(window.banner.message.text())
    window.browser.edit_banner.action_button.click()
    settle(window)
    window.browser.session.shared(Review).answer(False)
    settle(window)
    image = window.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    dispose(window)
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return Image.frombytes("RGBA", (image.width(), image.height()), bytes(image.constBits())).convert("RGB")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TFRECORD_STUDIO_HOME"] = str(Path(folder, "home"))
        dataset = Path(folder, "walking")
        if status := run(["build", "surreal", str(make_sample(Path(folder), Job())), "-o", str(dataset)]):
            raise SystemExit(status)
        photograph(dataset).save(TARGET, optimize=True)
    print(f"{TARGET}: {TARGET.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()

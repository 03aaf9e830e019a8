"""Render resources/icons/app.svg as the PNG, ICO and ICNS that launchers need. Run it with the environment's Python."""

from __future__ import annotations

from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

ICONS = Path(__file__).resolve().parents[1] / "resources" / "icons"


def render(size: int) -> Image.Image:
    image = QImage(size, size, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICONS / "app.svg")).render(painter)
    return Image.frombytes("RGBA", (size, size), bytes(image.constBits()))


if __name__ == "__main__":
    render(256).save(ICONS / "app.png", optimize=True)
    render(256).save(ICONS / "app.ico")
    render(1024).save(ICONS / "app.icns", append_images=[render(size) for size in (32, 64, 128, 256, 512)])

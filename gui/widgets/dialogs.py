"""Ask for files. A dialog starts where the user last was for the same purpose."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QWidget

from ..preferences.settings import last_folder, set_last_folder


def ask_files(parent: QWidget, title: str, purpose: str, filters: str = "") -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(last_folder(purpose)), filters)
    if names:
        set_last_folder(purpose, Path(names[0]).parent)
    return [Path(name) for name in names]


def ask_file(parent: QWidget, title: str, purpose: str, filters: str = "", start: str = "") -> Path | None:
    return _chosen(purpose, QFileDialog.getOpenFileName(parent, title, start or str(last_folder(purpose)), filters)[0])


def ask_folder(parent: QWidget, title: str, purpose: str, start: str = "") -> Path | None:
    return _chosen(purpose, QFileDialog.getExistingDirectory(parent, title, start or str(last_folder(purpose))))


def ask_save_path(parent: QWidget, title: str, purpose: str, name: str, filters: str = "") -> Path | None:
    return _chosen(purpose, QFileDialog.getSaveFileName(parent, title, str(last_folder(purpose) / name), filters)[0])


def ask_addresses(parent: QWidget, then: Callable[[list[str]], object]) -> None:
    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(QCoreApplication.translate("Addresses", "Open an address"))
    dialog.setLabelText(
        QCoreApplication.translate(
            "Addresses",
            "A file, a folder or a glob, such as gs://bucket/data/train-* or s3://bucket/data,\n"
            "or the https:// address of a file. Only what you look at is fetched.",
        )
    )

    def take(text: str) -> None:
        if addresses := [each.strip("\"'") for each in re.split(r"\s+(?=[\"']?\w+://)", text.strip()) if each]:
            then(addresses)

    dialog.textValueSelected.connect(take)
    dialog.open()


def _chosen(purpose: str, name: str) -> Path | None:
    if not name:
        return None
    set_last_folder(purpose, Path(name).parent)
    return Path(name)

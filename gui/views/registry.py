"""Every view of a record. Of those that fit equally well, the earlier one is shown."""

from __future__ import annotations

from PySide6.QtCore import QT_TRANSLATE_NOOP

from ...core.records.example import RecordKind
from ...core.schema.schema import Content
from ...core.schema.summary import joined_texts
from .view import Fit, View

_LONG_ARRAY = 64


def _picture_fit(content: Content) -> Fit:
    sample = content.sample
    return Fit.BEST if sample.images or sample.masks or sample.boxes or sample.poses else Fit.NONE


def _pose_3d_fit(content: Content) -> Fit:
    return Fit.GOOD if content.sample.poses_3d else Fit.NONE


def _tree_fit(content: Content) -> Fit:
    return Fit.GOOD if content.example.kind is RecordKind.OTHER else Fit.NONE


def _plot_fit(content: Content) -> Fit:
    sample = content.sample
    sizes = [array.size for array in sample.arrays.values()]
    if sample.sounds or max(sizes, default=0) >= _LONG_ARRAY:
        return Fit.GOOD
    return Fit.LAST_RESORT if sizes else Fit.NONE


def _text_fit(content: Content) -> Fit:
    if content.sample.images or not (content.example.features or content.example.lists):
        return Fit.POSSIBLE if _is_wordy(content) else Fit.NONE
    return Fit.GOOD if _is_wordy(content) else Fit.POSSIBLE


def _is_wordy(content: Content) -> bool:
    texts = content.sample.texts.values()
    return any(text.count(" ", 0, 1000) > 3 for each in texts for text in each[:3]) or bool(joined_texts(content))


def _hex_fit(content: Content) -> Fit:
    return Fit.LAST_RESORT if content.payload or not content.sample.images else Fit.NONE


VIEWS = (
    View(str(QT_TRANSLATE_NOOP("View", "Picture")), _picture_fit, "picture", "PictureView", plots=True),
    View(str(QT_TRANSLATE_NOOP("View", "3D")), _pose_3d_fit, "pose_3d", "Pose3DView"),
    View(str(QT_TRANSLATE_NOOP("View", "Tree")), _tree_fit, "tree", "TreeView"),
    View(str(QT_TRANSLATE_NOOP("View", "Text")), _text_fit, "text", "TextView"),
    View(str(QT_TRANSLATE_NOOP("View", "Plot")), _plot_fit, "plot", "PlotView", plots=True),
    View(str(QT_TRANSLATE_NOOP("View", "Hex")), _hex_fit, "hex", "HexView"),
)

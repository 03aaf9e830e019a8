"""Other ways to see raw values as a picture, or to join points by bones, as thumbnails to pick from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from ...core.pose.naming import name_skeleton
from ...core.pose.objects import Object
from ...core.pose.skeletons import POINTS, bare_points, known_skeleton
from ...core.records.example import Example
from ...core.schema.decode.record import to_sample
from ...core.schema.guess.pictures import candidates
from ...core.schema.probe import Probe
from ...core.schema.schema import Content
from ...core.schema.spec import FeatureSpec, Part, Role, Storage
from ..overlays.registry import DEFAULT_STYLE
from ..views.thumbnail import object_scene, render_scenes, render_thumbnail
from ..widgets.basics import described

_MOST = 6
_SIDE, _LARGE = 80, 128
_FIELDS = ("role", "storage", "wrapping", "dtype", "shape", "channels_first", "slices", "bgr")


@dataclass(frozen=True)
class Candidate:
    fields: dict[str, object]
    caption: str
    thumbnail: QImage
    current: bool


def find_candidates(probe: Probe, shown: Example | None, spec: FeatureSpec) -> list[Candidate]:
    """The present picture in both colour orders, then the likeliest other shapes. Can run on any thread."""
    example = next((each for each in (shown, *probe.examples) if each and any(map(len, each.steps(spec.key)))), None)
    if example is None or spec.in_files or spec.role not in (Role.IMAGE, Role.MASK, Role.ARRAY):
        return []
    role = Role.IMAGE if spec.role is Role.ARRAY else spec.role
    options = [replace(spec, bgr=False), replace(spec, bgr=True)] if role is spec.role else []
    sized = spec.parts.keys() & {Part.SHAPE, Part.HEIGHT} or spec.storage in (Storage.TENSOR, Storage.NPY)
    if probe.has(spec.key) and not (sized and options):
        options += [replace(each, role=role, bgr=spec.bgr) for each in candidates(probe, spec)]
    found: dict[str, Candidate] = {}
    for option in options:
        sample = to_sample(example, [replace(option, role=Role.IMAGE, image="")])
        if not sample.images or len(found) == _MOST:
            continue
        picture = sample.images[0]
        colours = ("BGR" if option.bgr else "RGB") if picture.channels in (3, 4) else ""
        layout = "CHW" if option.channels_first else ""
        size = f"{picture.height}×{picture.width}×{picture.channels}"
        caption = f"{size}\n{' '.join(filter(None, (picture.dtype, layout, colours)))}"
        fields = {name: getattr(option, name) for name in _FIELDS}
        current = all(value == getattr(spec, name) for name, value in fields.items())
        # Records that state their own size and type must go on doing so.
        fields = {"bgr": option.bgr} if replace(option, bgr=spec.bgr) == spec else fields
        if caption not in found:
            found[caption] = Candidate(fields, caption, render_thumbnail(sample, 2 * _SIDE), current)
    return list(found.values()) if not all(each.current for each in found.values()) else []


def find_skeletons(shown: Content | None, spec: FeatureSpec, bare_title: str) -> list[Candidate]:
    """The known skeletons with as many joints on the fullest pose, the likeliest first. Can run on any thread."""
    poses = [each for each in shown.sample.poses if each.origin.key == spec.key] if shown else []
    if shown is None or not poses:
        return []
    pose = max(poses, key=lambda each: np.count_nonzero(each.visibility))
    likely = name_skeleton(np.where(pose.visibility[:, None] > 0, pose.points, np.nan)[None], spec.key).likely
    skeletons = [*map(known_skeleton, likely[: _MOST - 1]), bare_points(len(pose.points))]
    found = []
    for skeleton in (each for each in skeletons if len(each.joints) == len(pose.points)):
        person = Object(None, replace(pose, skeleton=skeleton), "", pose.image, pose.frame)
        scene, area = object_scene(replace(shown.sample, masks=()), person, 2 * _LARGE)
        caption = bare_title if skeleton.name == POINTS else skeleton.name
        picture = render_scenes([scene], 2 * _LARGE, DEFAULT_STYLE, 3, area)
        found.append(
            Candidate({"skeleton": skeleton.name, "skeleton_file": ""}, caption, picture, skeleton == pose.skeleton)
        )
    return found if found[1:] else []


class CandidateGrid(QWidget):
    chosen = Signal(object)
    """The candidate's fields."""

    def __init__(self) -> None:
        super().__init__()
        self.candidates: Sequence[Candidate] = ()
        self.buttons = [QToolButton() for _ in range(_MOST)]
        grid = self._grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.85)
        for button in self.buttons:
            described(
                button, self.tr("Candidate"), self.tr("Read the feature this way. A size is height × width × channels")
            )
            button.setCheckable(True)
            button.setFont(font)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.setAutoRaise(True)
            button.clicked.connect(self._on_clicked)
            grid.addWidget(button)
        self.hide()

    def offer(self, found: Sequence[Candidate]) -> None:
        self.candidates = found
        self.setVisible(bool(found))
        # Bones need more room than a picture's shape does.
        side, columns = (_LARGE, 2) if found and "skeleton" in found[0].fields else (_SIDE, 3)
        for index, button in enumerate(self.buttons):
            self._grid.addWidget(button, index // columns, index % columns)
            self._grid.setColumnStretch(index, int(index < columns))
            button.setIconSize(QSize(side, side))
            button.setVisible(index < len(found))
            if index < len(found):
                button.setText(found[index].caption)
                button.setAccessibleName(" ".join(found[index].caption.split()))
                button.setIcon(QIcon(QPixmap.fromImage(found[index].thumbnail)))
                button.setChecked(found[index].current)

    def _on_clicked(self) -> None:
        for button, candidate in zip(self.buttons, self.candidates, strict=False):
            button.setChecked(button is self.sender())
            if button is self.sender() and not candidate.current:
                self.chosen.emit(candidate.fields)

"""The view of a record's pictures with their overlays."""

from __future__ import annotations

from dataclasses import dataclass, replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QToolTip

from ...core.errors import StudioError
from ...core.run.jobs import Job
from ...core.sample import Sample
from ...core.schema.schema import Content
from ...core.storage.files import replacing
from ..overlays.registry import OVERLAYS
from ..overlays.scene import make_scene, tracks_of
from ..runtime.task import Failure, Task
from ..widgets.banner import Banner, Tone
from ..widgets.basics import ShrinkingLabel, action, column, plain_tip, row, tool_button
from ..widgets.dialogs import ask_save_path
from .canvas import Canvas, Frame
from .display import Levels, to_display, to_qimage, usual_levels
from .picture_controls import FrameBar, LayerBar, Legend, ToneBar
from .view import RecordView

_MAX_SIDE_BY_SIDE = 16


@dataclass(frozen=True)
class _Prepared:
    frames: list[Frame]
    automatic_levels: Levels
    left_out: int


def _prepare(sample: Sample, number: int, levels: Levels | None, channel: int | None, job: Job) -> _Prepared:
    frames, tracks = [], tracks_of(sample)
    for track in tracks[:_MAX_SIDE_BY_SIDE]:
        job.check()
        picture = track[min(number, len(track) - 1)]
        scene = make_scene(sample, picture)
        frames.append(
            Frame(scene, None if scene.pixels is None else to_qimage(to_display(scene.pixels, levels, channel)))
        )
    first = frames[0].scene.pixels if frames else None
    return _Prepared(frames, (0, 255) if first is None else usual_levels(first), len(tracks) - len(frames))


class PictureView(RecordView):
    look_changed = Signal(object)
    """The `Style`, for thumbnails to follow."""

    def __init__(self) -> None:
        super().__init__()
        self.canvas = Canvas()
        self.canvas.setAccessibleName(self.tr("Picture"))
        # A tooltip would cover the very pixel that is being read.
        self.canvas.setAccessibleDescription(self.tr("The wheel zooms, and dragging pans"))
        self.canvas.pointed.connect(self._on_pointed)
        self.layers, self.tones, self.frame_bar, self.legend = LayerBar(), ToneBar(), FrameBar(), Legend()
        self.notice = Banner(closable=False)
        self.readout = ShrinkingLabel(muted=True)
        self._sample = Sample()
        self._facts = ""
        self._keys: frozenset[str] = frozenset()
        self._decoding = Task(self)
        self._decoding.succeeded.connect(self._on_prepared)
        self._decoding.failed.connect(self.notice.show_failure)
        self.layers.changed.connect(self._on_layers)
        self.tones.changed.connect(self._decode)
        self.frame_bar.slider.valueChanged.connect(self._decode)
        self.tones.hide()

        self.tone_action = action(
            self, self.tr("Levels"), self.tr("Choose a channel and levels"), self._show_tones, "L"
        )
        self.tone_action.setCheckable(True)
        fit = action(self, self.tr("Fit"), self.tr("Fit the picture to the view"), self.canvas.fit, "F")
        save = action(self, self.tr("Save…"), self.tr("Save the view as a PNG file"), self._save, "Ctrl+S")
        action(self, "", self.tr("Hide or show all overlays"), self.layers.toggle_all, "H")
        action(self, "", self.tr("Zoom in"), lambda: self.canvas.zoom(1.5), "+", "=")
        action(self, "", self.tr("Zoom out"), lambda: self.canvas.zoom(1 / 1.5), "-")
        bottom = row(self.readout, *map(tool_button, (self.tone_action, fit, save)), spacing=2)
        bottom.setStretch(0, 1)
        parts = self.layers, self.notice, self.canvas, self.legend, self.frame_bar, self.tones, bottom
        column(self, *parts).setStretchFactor(self.canvas, 1)

    def show_content(self, content: Content) -> None:
        self._sample = content.sample
        self.frame_bar.set_count(max(map(len, tracks_of(content.sample)), default=0))
        self._decode()

    def point_out(self, keys: frozenset[str]) -> None:
        self._keys = keys
        self.canvas.set_look(replace(self.layers.look(), highlighted_keys=keys))

    def _decode(self) -> None:
        adjusted = self.tone_action.isChecked()
        sample, number = self._sample, self.frame_bar.slider.value()
        levels, channel = (self.tones.levels(), self.tones.channel()) if adjusted else (None, None)
        self._decoding.start_next(lambda job: _prepare(sample, number, levels, channel, job))

    def _show_tones(self) -> None:
        self.tones.setVisible(self.tone_action.isChecked())
        self._decode()

    def _on_prepared(self, prepared: _Prepared) -> None:
        scenes = [frame.scene for frame in prepared.frames]
        self.canvas.show_frames(prepared.frames)
        self.layers.offer(scenes)
        self.legend.show_entries([entry for scene in scenes for each in OVERLAYS for entry in each.legend(scene)])
        self._facts = ""
        if scenes and scenes[0].pixels is not None:
            self.tones.offer(scenes[0].pixels, prepared.automatic_levels)
            first = scenes[0].picture
            self._facts = f"{first.width} × {first.height} × {first.channels}, {first.dtype}, {first.format}"
        self.readout.setText(self._facts)
        problems = [problem for scene in scenes for problem in scene.problems]
        turned = self.tr("{0} has EXIF orientation {1}. It is shown as TensorFlow decodes it, without turning.")
        notes = [turned.format(s.picture.key, s.picture.orientation) for s in scenes if s.picture.orientation != 1]
        if prepared.left_out:
            notes.append(self.tr("{0} more pictures do not fit side by side.").format(prepared.left_out))
        self.notice.hide()
        if problems or notes:
            self.notice.say("\n".join((problems + notes)[:3]), Tone.ERROR if problems else Tone.WARNING)

    def _on_layers(self) -> None:
        self.point_out(self._keys)
        self.look_changed.emit(self.layers.look())

    def _on_pointed(self, pixel: str, notes: str) -> None:
        self.readout.setText("   ".join(filter(None, (pixel, notes.replace("\n", "; ")))) or self._facts)
        if notes:
            QToolTip.showText(QCursor.pos(), plain_tip(notes).replace("pre-wrap", "pre"), self.canvas)
        else:
            QToolTip.hideText()

    def _save(self) -> None:
        path = ask_save_path(self, self.tr("Save the view"), "view", "view.png", self.tr("PNG image (*.png)"))
        if path is None:
            return
        try:
            with replacing(path if path.suffix else path.with_suffix(".png")) as part:
                if not self.canvas.grab().save(str(part), "PNG"):
                    raise StudioError("the picture could not be written", path)
        except (StudioError, OSError) as error:
            self.notice.show_failure(Failure.of(error))

"""The view of a record's pictures with their overlays."""

from __future__ import annotations

from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF
from PySide6.QtGui import QCursor, QGuiApplication, QImage, QImageWriter
from PySide6.QtWidgets import QMenu, QToolTip, QWidget

from ...core.errors import StudioError, naming
from ...core.pose.objects import Object, objects_of
from ...core.run.jobs import Job
from ...core.sample import Picture, Sample
from ...core.schema.schema import Content
from ...core.storage.files import replacing
from ..look.tokens import GAP, TIGHT
from ..overlays.overlay import Choice, Style, Suspect
from ..overlays.picking import choice_at
from ..overlays.registry import OVERLAYS, titles_for
from ..overlays.scene import Scene, make_scene, tracks_of
from ..runtime.task import Task
from ..widgets.banner import Banner, Tone
from ..widgets.basics import MenuButton, ShrinkingLabel, action, column, plain_tip, row, tool_button
from ..widgets.dialogs import ask_save_path
from .canvas import Canvas, Frame
from .display import Levels, to_display, to_qimage, usual_levels
from .dragging import Handle, handle_at, move_joint
from .overlay_menu import OverlayMenu
from .picture_controls import FrameBar, Legend, ToneBar
from .snapshot import snapshot
from .view import AnnotatedView

_MAX_SIDE_BY_SIDE = 16


@dataclass(frozen=True)
class _Prepared:
    frames: list[Frame]
    automatic_levels: Levels
    left_out: int


def _prepare(
    sample: Sample, before: Picture | None, number: int, levels: Levels | None, channel: int | None, job: Job
) -> _Prepared:
    frames, tracks = [], tracks_of(sample, before)
    for track in tracks[:_MAX_SIDE_BY_SIDE]:
        job.check()
        picture = track[min(number, len(track) - 1)]
        scene = make_scene(sample, picture)
        frames.append(
            Frame(scene, None if scene.pixels is None else to_qimage(to_display(scene.pixels, levels, channel)))
        )
    first = frames[0].scene.pixels if frames else None
    return _Prepared(frames, (0, 255) if first is None else usual_levels(first), len(tracks) - len(frames))


class PictureView(AnnotatedView):
    def __init__(self, overlays: OverlayMenu) -> None:
        super().__init__()
        self.canvas = Canvas()
        self.canvas.setAccessibleName(self.tr("Picture"))
        # A tooltip would cover the very pixel that is being read.
        self.canvas.setAccessibleDescription(self.tr("The wheel zooms, dragging pans, and a click picks an object"))
        self.canvas.pointed.connect(self._on_pointed)
        self.canvas.clicked.connect(self._on_click)
        self.canvas.grabs = self._grab
        self.canvas.dragged.connect(self._on_drag)
        self.overlays, self.tones, self.frame_bar, self.legend = overlays, ToneBar(), FrameBar(), Legend()
        self.notice = Banner(closable=False)
        self.readout = ShrinkingLabel(muted=True)
        self._sample = Sample()
        self._objects: list[Object] = []
        self._choice: Choice | None = None
        self._editing = False
        self._suspect: Suspect | None = None
        self._held: tuple[Scene, Handle] | None = None
        self._facts = ""
        self._keys: frozenset[str] = frozenset()
        self._decoding, self._saving = Task(self), Task(self)
        self._decoding.succeeded.connect(self._on_prepared)
        self._saving.succeeded.connect(self._on_snapshot)
        for task in (self._decoding, self._saving):
            task.failed.connect(self.notice.show_failure)
        overlays.changed.connect(self._repaint)
        self.tones.changed.connect(self._decode)
        self.frame_bar.slider.valueChanged.connect(self._on_frame)
        self.tones.hide()
        self._make_tools()
        under = QWidget()
        facts = row(self.readout, self.legend)
        facts.setStretch(0, 1)
        facts.setStretch(1, 1)
        column(under, self.frame_bar, self.tones, facts).setContentsMargins(GAP, TIGHT, GAP, TIGHT)
        column(self, self.notice, self.canvas, under, spacing=0).setStretchFactor(self.canvas, 1)

    def _make_tools(self) -> None:
        self.tone_action = action(
            self, self.tr("Levels"), self.tr("Choose a channel and levels"), self._show_tones, "L"
        )
        self.tone_action.setCheckable(True)
        fit = action(self, self.tr("Fit"), self.tr("Fit the picture to the view"), self.canvas.fit, "F")
        action(self, "", self.tr("Zoom in"), lambda: self.canvas.zoom(1.5), "+", "=")
        action(self, "", self.tr("Zoom out"), lambda: self.canvas.zoom(1 / 1.5), "-")
        menu, tip = QMenu(self), self.tr("Save or copy the picture with its overlays")
        save = action(self, self.tr("Save picture…"), self.tr("Save the picture as a PNG file"), self._save, "Ctrl+S")
        copy = action(self, self.tr("Copy picture"), self.tr("Copy the picture"), self._copy, "Ctrl+Shift+C")
        menu.addActions([save, copy])
        self.tools = QWidget()
        self.overlay_button = self.overlays.button_in(self.tools)
        self.save_button = MenuButton(menu, "download", self.tr("Save or copy"), tip)
        buttons = (tool_button(*each, flat=False) for each in ((self.tone_action, "contrast"), (fit, "scan")))
        self.tools.setLayout(row(self.overlay_button, *buttons, self.save_button))

    def show_content(self, content: Content) -> None:
        self._sample, self._objects, self._choice = content.sample, objects_of(content.sample), None
        self.frame_bar.set_count(max(map(len, tracks_of(content.sample)), default=0))
        self._decode()

    def start_with(self, place: int | None, joint: int | None = None) -> None:
        if place is not None and place < len(self._objects):
            self._choice = Choice(owner := self._objects[place], joint)
            self.frame_bar.slider.setValue(owner.frame or 0)
        self._list_objects()

    def choose(self, choice: Choice | None) -> None:
        self._choice = choice
        self._repaint()

    def point_out(self, keys: frozenset[str]) -> None:
        self._keys = keys
        self._repaint()

    def set_editing(self, editing: bool, suspect: Suspect | None) -> None:
        self._editing, self._suspect = editing, suspect
        self._repaint()

    def _look(self) -> Style:
        look = replace(self.overlays.look(), highlighted_keys=self._keys, choice=self._choice)
        return replace(look, editing=self._editing, suspect=self._suspect)

    def _repaint(self) -> None:
        self.canvas.set_look(self._look())

    def _in_frame(self) -> list[Object]:
        return [each for each in self._objects if each.frame in (None, self.frame_bar.slider.value())]

    def _list_objects(self) -> None:
        """The choice passes to the object in the same row of the frame on show."""
        objects = self._in_frame()
        if self._choice and not any(each is self._choice.owner for each in objects):
            same = (Choice(each) for each in objects if self._choice and each.row == self._choice.owner.row)
            self._choice = next(same, None)
        self._repaint()
        self.objects_shown.emit(objects, self._choice)

    def _on_frame(self) -> None:
        self._decode()
        self._list_objects()

    def _objects_in(self, scene: Scene) -> list[Object]:
        """None while the picture of another record is still on show."""
        drawn = {*map(id, scene.boxes), *map(id, scene.poses)}
        return [each for each in self._in_frame() if id(each.box) in drawn or id(each.pose) in drawn]

    def _on_click(self, scene: Scene, point: QPointF, reach: float) -> None:
        owner, joint = self._choice or (None, None)
        if self._editing and owner and owner.pose and joint is not None and not owner.pose.visibility[joint]:
            self.edited.emit(move_joint(owner.pose, joint, point.x(), point.y()))
            return
        self.choose(choice_at(self._objects_in(scene), point.x(), point.y(), reach, self._choice))
        self.chosen.emit(self._choice)

    def _grab(self, scene: Scene, point: QPointF, reach: float) -> bool:
        objects, origin = self._objects_in(scene), self._suspect and self._suspect.origin
        if not self._editing:
            objects = [each for each in objects if each.pose and each.pose.origin == origin]
        handle = handle_at(objects, point.x(), point.y(), reach, self._choice)
        self._held = (scene, handle) if handle and (self._editing or handle.corner is None) else None
        return self._held is not None

    def _on_drag(self, offset: QPointF | None, ends: bool) -> None:
        if self._held is None:
            return
        scene, handle = self._held
        moved = handle if offset is None else handle._replace(x=handle.x + offset.x(), y=handle.y + offset.y())
        shown, choice = moved.shown_in(scene)
        self.canvas.show_scene(scene, shown)
        self.canvas.set_look(replace(self._look(), choice=choice))
        if ends:
            self.canvas.show_scene(scene, scene)
            self.choose(handle.choice)
            self.chosen.emit(self._choice)
            if offset is not None and any(each is handle.choice.owner for each in self._objects):
                self.edited.emit(moved.edit())

    def _decode(self) -> None:
        adjusted = self.tone_action.isChecked()
        sample, number = self._sample, self.frame_bar.slider.value()
        levels, channel = (self.tones.levels(), self.tones.channel()) if adjusted else (None, None)
        before = self.canvas.frames[-1].scene.picture if self.canvas.frames else None
        self._decoding.start_next(lambda job: _prepare(sample, before, number, levels, channel, job))

    def _show_tones(self) -> None:
        self.tones.setVisible(self.tone_action.isChecked())
        self._decode()

    def _on_prepared(self, prepared: _Prepared) -> None:
        scenes = [frame.scene for frame in prepared.frames]
        self.canvas.show_frames(prepared.frames)
        self.overlays.offer(titles_for(scenes))
        self.legend.show_entries([entry for scene in scenes for each in OVERLAYS for entry in each.legend(scene)])
        self._facts = ""
        if scenes and scenes[0].pixels is not None:
            self.tones.offer(scenes[0].pixels, prepared.automatic_levels)
            first = scenes[0].picture
            self._facts = f"{first.width} × {first.height} × {first.channels}, {first.dtype}, {first.format}"
        elif scenes and not self._sample.images:
            self._facts = self._about_ground(scenes[0])
        self.readout.setText(self._facts)
        problems = [problem for scene in scenes for problem in scene.problems]
        turned = self.tr("{0} has EXIF orientation {1}. It is shown as TensorFlow decodes it, without turning.")
        notes = [turned.format(s.picture.key, s.picture.orientation) for s in scenes if s.picture.orientation != 1]
        if prepared.left_out:
            notes.append(self.tr("{0} more pictures do not fit side by side.").format(prepared.left_out))
        self.notice.hide()
        if problems or notes:
            self.notice.say("\n".join((problems + notes)[:3]), Tone.ERROR if problems else Tone.WARNING)

    def _about_ground(self, scene: Scene) -> str:
        if size := self._sample.stated_size:
            return self.tr("No picture. The record states a size of {0} × {1}.").format(*size)
        if scene.scaling.on_ground:
            return self.tr("No picture and no size. Fractions are drawn on a square.")
        return self.tr("No picture and no size.")

    def _on_pointed(self, pixel: str, notes: str) -> None:
        self.readout.setText("   ".join(filter(None, (pixel, notes.replace("\n", "; ")))) or self._facts)
        if notes:
            QToolTip.showText(QCursor.pos(), plain_tip(notes).replace("pre-wrap", "pre"), self.canvas)
        else:
            QToolTip.hideText()

    def _copy(self) -> None:
        if frames := self.canvas.frames:
            look = self._look()
            self._saving.start(lambda job: snapshot(frames, look))

    def _on_snapshot(self, image: QImage | None) -> None:
        if image is not None:
            QGuiApplication.clipboard().setImage(image)
            self.readout.setText(self.tr("The picture is copied."))

    def _save(self) -> None:
        frames, look = self.canvas.frames, self._look()
        path = ask_save_path(self, self.tr("Save the picture"), "view", "view.png", self.tr("PNG image (*.png)"))

        def save(job: Job) -> None:
            if path is not None and frames:
                with naming(path), replacing(path if path.suffix else path.with_suffix(".png")) as part:
                    if not QImageWriter(str(part), b"png").write(snapshot(frames, look)):
                        raise StudioError("the picture could not be written")

        self._saving.start(save)

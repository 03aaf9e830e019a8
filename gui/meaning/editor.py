"""The form for one FeatureSpec. It shows only the fields that matter to the spec's role."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from ...core.pose.skeletons import POINTS, SKELETON_NAMES
from ...core.records.example import Kind
from ...core.schema.class_files import wants_classes
from ...core.schema.decode.values import shape_text
from ...core.schema.guess.paths import names_pictures
from ...core.schema.guess.texts import could_be_tokens
from ...core.schema.probe import Probe
from ...core.schema.spec import BOX_COLUMNS, DTYPES, JOINT_COLUMNS, FeatureSpec, Order, Part, Role, Storage
from ..widgets.basics import described
from ..widgets.dialogs import ask_file, ask_folder
from .wording import Wording

_CHOOSE_FILE, _OWN_FILE = "\0choose", "\0file"
_SLICES = "slices"
_PICTURES = (Role.IMAGE, Role.MASK)


class Choice(QComboBox):
    """Holds its values in Python, since Qt would turn enums and booleans into other things."""

    def __init__(self) -> None:
        super().__init__()
        self.values: list[object] = []
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def offer(self, choices: Mapping[object, str], current: object) -> None:
        choices = choices if current in choices else {current: str(current), **choices}
        self.values = list(choices)
        self.clear()
        self.addItems(list(choices.values()))
        self.setCurrentIndex(self.values.index(current))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the form must not change how the dataset is read.


class ReadingEditor(QWidget):
    edited = Signal(object)
    """The changed fields, in their JSON form."""
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._words = Wording(self)
        self._spec = FeatureSpec("", Role.VALUE)
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setVerticalSpacing(4)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.choices: dict[str, Choice] = {}
        self.shape, self.rate = QLineEdit(), QLineEdit()
        self.shape.editingFinished.connect(self._on_shape)
        self.rate.editingFinished.connect(self._on_rate)
        for name, title, tip in self._rows():
            field: QWidget | None = {"shape": self.shape, "rate": self.rate}.get(name)
            if field is None:
                field = choice = self.choices[name] = Choice()
                choice.activated.connect(self._on_chosen)
            self._form.addRow(title, described(field, title, tip))

    def _rows(self) -> list[tuple[str, str, str]]:
        return [
            ("role", self.tr("Read as"), self.tr("What the feature is")),
            ("storage", self.tr("Stored as"), self.tr("What each byte string holds")),
            ("wrapping", self.tr("Inside"), self.tr("An encoding or compression to undo first")),
            ("dtype", self.tr("Type"), self.tr("The type of each number")),
            ("shape", self.tr("Shape"), self.tr("Sizes in stored order, such as 192 x 256 x 3. One may be -1.")),
            ("channels_first", self.tr("Layout"), self.tr("What the three sizes of the shape are")),
            ("bgr", self.tr("Colours"), self.tr("The order of the channels. OpenCV writes BGR.")),
            ("order", self.tr("Order"), self.tr("The numbers of one box or joint")),
            ("planar", self.tr("Grouped"), self.tr("Whether each joint's numbers lie together")),
            ("units", self.tr("Units"), self.tr("Pixels, or fractions of the picture's width and height")),
            (Part.YMIN, self.tr("2nd number"), self.tr("The feature with each box's second number")),
            (Part.XMAX, self.tr("3rd number"), self.tr("The feature with each box's third number")),
            (Part.YMAX, self.tr("4th number"), self.tr("The feature with each box's fourth number")),
            (Part.Y, self.tr("2nd number"), self.tr("The feature with each joint's second number, usually y")),
            (Part.VISIBILITY, self.tr("Visibility"), self.tr("The feature with a flag for each joint")),
            ("flags", self.tr("Flags"), self.tr("What the visibility numbers mean")),
            ("skeleton", self.tr("Skeleton"), self.tr("The order of the joints, and the bones between them")),
            ("instances", self.tr("Masks of"), self.tr("What each mask in the feature stands for")),
            ("one_hot", self.tr("Numbers"), self.tr("How the classes are stored")),
            ("image", self.tr("Drawn on"), self.tr("The image that it belongs to")),
            (Part.CLASS_ID, self.tr("Classes in"), self.tr("The feature with each object's class number")),
            ("class_file", self.tr("Class names"), self.tr("A label map, or a list or table of names")),
            ("first_class", self.tr("First name is"), self.tr("The class number of the list's first name")),
            ("picture_folder", self.tr("Pictures in"), self.tr("The folder that holds the files which it names")),
            ("vocabulary_file", self.tr("Vocabulary"), self.tr("The file with the word for each token id")),
            ("pieces", self.tr("Values"), self.tr("Whether the values are texts, or the pieces of one")),
            ("rate", self.tr("Rate (Hz)"), self.tr("Audio samples a second")),
        ]

    def show_spec(self, spec: FeatureSpec, kinds: Mapping[str, Kind], pictures: Sequence[str], shown: Probe) -> None:
        """`shown` has the record that is open, whose values tell what else could be set."""
        self._spec = spec
        is_bytes = kinds.get(spec.key) is Kind.BYTES
        offers = {"role": (self._words.roles(), spec.role)} | self._storage_offers(spec, is_bytes)
        offers |= self._annotation_offers(spec, kinds, pictures) | self._class_offers(spec, is_bytes)
        offers |= self._file_offers(spec, is_bytes, shown)
        for name, choice in self.choices.items():
            self._form.setRowVisible(choice, name in offers)
            if name in offers:
                choice.offer(*offers[name])
        shaped = spec.role in (*_PICTURES, Role.ARRAY) and not spec.in_files
        self._form.setRowVisible(self.shape, shaped)
        self.shape.setText(shape_text(spec.shape))
        sizes = [spec.parts[part] for part in (Part.SHAPE, Part.HEIGHT, Part.WIDTH) if part in spec.parts]
        self.shape.setPlaceholderText(
            self.tr("from {keys}").format(keys=", ".join(sizes)) if sizes else self.tr("as stored")
        )
        self._form.setRowVisible(self.rate, spec.role is Role.AUDIO and spec.storage is not Storage.ENCODED)
        self.rate.setText(str(spec.rate or ""))
        self.rate.setPlaceholderText(spec.parts.get(Part.RATE, ""))

    def _storage_offers(self, spec: FeatureSpec, is_bytes: bool) -> dict[str, tuple[dict[object, str], object]]:
        offers: dict[str, tuple[dict[object, str], object]] = {}
        if is_bytes and spec.storage is not Storage.PLAIN and spec.role not in (Role.TEXT, Role.NAME, Role.VALUE):
            offers["storage"] = self._words.storages(), spec.storage
            offers["wrapping"] = self._words.wrappings(), spec.wrapping
            if spec.storage in (Storage.RAW, Storage.BYTE_LIST):
                offers["dtype"] = {"": self.tr("By size"), **{name: name for name in DTYPES}}, spec.dtype
        if spec.role in _PICTURES and not spec.in_files:
            layouts = self._words.layouts() | {_SLICES: self.tr("Slices of a volume")}
            offers["channels_first"] = layouts, _SLICES if spec.slices else spec.channels_first
        if spec.role is Role.IMAGE:
            offers["bgr"] = {False: "RGB", True: "BGR"}, spec.bgr
        return offers

    def _annotation_offers(
        self, spec: FeatureSpec, kinds: Mapping[str, Kind], pictures: Sequence[str]
    ) -> dict[str, tuple[dict[object, str], object]]:
        offers: dict[str, tuple[dict[object, str], object]] = {}
        others: dict[object, str] = {
            key: key for key, kind in kinds.items() if kind is not Kind.BYTES and key != spec.key
        }

        def part(name: Part, otherwise: str) -> None:
            offers[name] = {"": otherwise, **others}, spec.parts.get(name, "")

        if spec.role is Role.BOXES:
            offers["order"] = self._words.box_orders(), spec.order if spec.order in BOX_COLUMNS else Order.XYXY
            for name in (Part.YMIN, Part.XMAX, Part.YMAX) if Part.YMIN in spec.parts else (Part.YMIN,):
                part(name, self.tr("In this feature"))
            part(Part.CLASS_ID, self.tr("None"))
        if spec.role is Role.JOINTS:
            offers["order"] = self._words.joint_orders(), spec.order if spec.order in JOINT_COLUMNS else Order.XY
            offers["flags"] = self._words.flags(), spec.flags
        if spec.role is Role.JOINTS and not spec.scalars:
            part(Part.Y, self.tr("In this feature"))
            if Part.Y not in spec.parts and not spec.axes:
                offers["planar"] = (
                    {False: self.tr("Joint by joint"), True: self.tr("All x, then all y")},
                    spec.planar,
                )
            if Part.Y in spec.parts or "visible" not in spec.columns:
                part(Part.VISIBILITY, self.tr("None"))
        if spec.role in (Role.BOXES, Role.JOINTS):
            offers["units"] = self._words.units(), spec.units
        if spec.role in (Role.JOINTS, Role.JOINTS_3D):
            known: dict[object, str] = {
                "": self.tr("By the number of joints"),
                **{name: name for name in SKELETON_NAMES},
            }
            known[POINTS] = self.tr("Bare points")
            own = spec.own_skeleton.name if spec.own_skeleton else ""
            offers["skeleton"] = self._with_file(known, spec.skeleton_file or own, spec.skeleton)
        if spec.role is Role.MASK:
            offers["instances"] = {False: self.tr("Classes"), True: self.tr("One object each")}, spec.instances
        if spec.role in (Role.MASK, Role.BOXES, Role.JOINTS, Role.JOINTS_3D):
            offers["image"] = {"": self.tr("Every image"), **{key: key for key in pictures}}, spec.image
        return offers

    def _class_offers(self, spec: FeatureSpec, is_bytes: bool) -> dict[str, tuple[dict[object, str], object]]:
        offers: dict[str, tuple[dict[object, str], object]] = {}
        if not wants_classes(spec) or (is_bytes and spec.storage is Storage.PLAIN):
            return offers
        if spec.role is Role.LABEL:
            offers["one_hot"] = {False: self.tr("Class numbers"), True: self.tr("One-hot")}, spec.one_hot
        built_in = spec.class_names and not spec.class_file
        without = self.tr("From manifest.json") if built_in else self.tr("No file")
        offers["class_file"] = self._with_file({"": without}, spec.class_file, "")
        if spec.bare_classes:
            offers["first_class"] = {0: self.tr("Class 0"), 1: self.tr("Class 1")}, spec.first_class
        return offers

    def _file_offers(
        self, spec: FeatureSpec, is_bytes: bool, shown: Probe
    ) -> dict[str, tuple[dict[object, str], object]]:
        offers: dict[str, tuple[dict[object, str], object]] = {}
        if spec.storage is Storage.PATH or (spec.role in (Role.NAME, Role.TEXT) and names_pictures(shown, spec.key)):
            choices, current = self._with_file({"": self.tr("The dataset's folder")}, spec.picture_folder, "")
            offers["picture_folder"] = choices | {_CHOOSE_FILE: self.tr("Choose a folder…")}, current
        is_open = spec.role in (Role.ARRAY, Role.VALUE, Role.TEXT, Role.LABEL) and spec.storage is not Storage.ENCODED
        if spec.vocabulary_file or (is_open and could_be_tokens(shown, spec.key)):
            offers["vocabulary_file"] = self._with_file({"": self.tr("No file")}, spec.vocabulary_file, "")
        elif spec.role is Role.TEXT and is_bytes and (spec.pieces or max(shown.counts(spec.key), default=0) > 1):
            offers["pieces"] = {False: self.tr("Separate texts"), True: self.tr("Pieces of one text")}, spec.pieces
        return offers

    def _with_file(self, choices: dict[object, str], file: str, current: str) -> tuple[dict[object, str], object]:
        own: dict[object, str] = {_OWN_FILE: Path(file).name} if file else {}
        return choices | own | {_CHOOSE_FILE: self.tr("Choose a file…")}, _OWN_FILE if file else current

    def _on_chosen(self, index: int) -> None:
        name, choice = next(each for each in self.choices.items() if each[1] is self.sender())
        value = choice.values[index]
        if value == _OWN_FILE:
            return
        if value == _CHOOSE_FILE:
            self._ask_for_file(name)
        elif name == "channels_first":
            self.edited.emit({name: value is True, "slices": value == _SLICES})
        elif name == "order" and self._spec.role is Role.JOINTS and self._spec.planar and not self._spec.axes:
            self.edited.emit({name: value, "planar": True})  # An order alone means one joint after another.
        elif isinstance(name, Part):
            parts = {**self._spec.parts, name: value}
            self.edited.emit({"parts": {part: key for part, key in parts.items() if key}})
        else:
            self.edited.emit({name: value, "skeleton_file": ""} if name == "skeleton" else {name: value})

    def _ask_for_file(self, name: str) -> None:
        if name == "skeleton":
            name, path = (
                "skeleton_file",
                ask_file(self, self.tr("Choose a skeleton"), "skeleton", self.tr("JSON (*.json)")),
            )
        elif name == "picture_folder":
            path = ask_folder(self, self.tr("Choose the folder of the pictures"), "pictures")
        elif name == "vocabulary_file":
            path = ask_file(self, self.tr("Choose a vocabulary"), "vocabulary")
        else:
            path = ask_file(self, self.tr("Choose a file of class names"), "classes")
        self.edited.emit({name: str(path)} if path else {})

    def _on_shape(self) -> None:
        if not self.shape.isModified():
            return
        self.shape.setModified(False)
        sizes = re.split(r"[\sx×*,;]+", self.shape.text().lower().strip(" ()[],"))
        if all(re.fullmatch(r"(-?[0-9]{1,12})?", size) for size in sizes):
            self.edited.emit({"shape": [int(size) for size in sizes if size]})
        else:
            self.refused.emit(self.tr("A shape is whole numbers, such as 192 x 256 x 3."))

    def _on_rate(self) -> None:
        if not self.rate.isModified():
            return
        self.rate.setModified(False)
        if re.fullmatch(r"[0-9]{0,9}", text := self.rate.text().strip()):
            self.edited.emit({"rate": int(text or 0)})
        else:
            self.refused.emit(self.tr("A rate is a whole number, such as 16000."))

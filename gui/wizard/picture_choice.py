"""What is done to the pictures, as one choice that sets the options behind it."""

from __future__ import annotations

from enum import IntEnum

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from ...core.output.trainers import HMR, trainer_of
from ..look.tokens import GAP
from ..widgets.basics import bold, column, label, row, segments
from ..widgets.form import OptionsForm

_FIRST_SIZE = "224x224"


class Way(IntEnum):
    AS_THEY_ARE = 0
    CROP = 1
    RESIZE = 2


class PictureChoice(QWidget):
    def __init__(self, form: OptionsForm) -> None:
        super().__init__()
        self._form = form
        self._size: object = _FIRST_SIZE
        self._has_people = False
        self.ways = segments(self.tr("Pictures"), self.tr("What is done to each picture"))
        for title in (self.tr("As they are"), self.tr("Crop to person"), self.tr("Resize")):
            self.ways.addTab(title)
        self.ways.currentChanged.connect(self._choose)
        self._resizing = QWidget()
        column(self._resizing, form.part(("size", "fit", "crop")))
        column(self, bold(label(self.tr("Pictures"))), row(self.ways, None), self._resizing, spacing=GAP)

    def show_people(self, has_people: bool) -> None:
        self._has_people = has_people
        self.follow()

    def follow(self, exactly: bool = False) -> None:
        """Show what the options say. Unless `exactly`, an empty size is one that is being typed."""
        fields, typing = self._form.fields, not exactly and self.ways.currentIndex() == Way.RESIZE
        self.setVisible("size" in self._form.shown())
        if "size" not in fields:
            return
        by_layout = "crop" not in fields and "layout" in fields and fields["layout"].value() == "hmr"
        crops = by_layout or (self._has_people and "crop" in fields and bool(fields["crop"].value()))
        way = Way.RESIZE if typing or fields["size"].value() else Way.CROP if crops else Way.AS_THEY_ARE
        trainer = trainer_of(self._form.values())
        with QSignalBlocker(self.ways):
            for each in Way:
                # HMR reads only crops, and no other trainer reads its layout.
                suits = each is Way.CROP if trainer is HMR else not trainer or each is not Way.CROP or "crop" in fields
                self.ways.setTabEnabled(each, suits or each is way)
            self.ways.setTabVisible(Way.CROP, crops or (self._has_people and "margin" in fields))
            self.ways.setCurrentIndex(way)
        self._resizing.setVisible(way is Way.RESIZE)
        if way is not Way.RESIZE and exactly and "fit" in fields:
            fields["fit"].set_value(None)

    def resize_to(self, size: object) -> None:
        self._size = size or self._size
        self._choose(Way.RESIZE)

    def _choose(self, way: int) -> None:
        fields = self._form.fields
        if way != Way.RESIZE:
            self._size = fields["size"].value() or self._size
        values: dict[str, object] = {"size": fields["size"].option.parse(None)}
        if way == Way.RESIZE:
            values["size"] = fields["size"].option.parse(
                _FIRST_SIZE if fields["size"].option.fault(self._size) else self._size
            )
        if "fit" in fields:
            values["fit"] = (fields["fit"].value() or fields["fit"].option.proposed) if way == Way.RESIZE else None
        if "crop" in fields:
            values |= {"crop": way == Way.CROP} if self._has_people and way != Way.RESIZE else {}
        elif "margin" in fields:
            values["layout"] = "hmr" if way == Way.CROP else fields["layout"].option.default
        for name, value in values.items():
            fields[name].set_value(value)
        self.follow(exactly=True)

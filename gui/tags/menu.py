"""The menu of tags, and the keys that give them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QMenu, QWidget

from ...core.review.tags import LEFT_OUT, MARKED, Tags
from ...core.sample import Array
from ..look.icons import swatch
from ..widgets.basics import action, literal_title
from ..widgets.dialogs import ask_file, ask_save_path
from .dialogs import KeysDialog, NewTagDialog
from .tagging import KEYS, Tagging

_LISTED = 30


class TagMenu(QMenu):
    """It acts on the records that `targets` gives. Its keys work while `screen` is on show."""

    def __init__(self, screen: QWidget, tagging: Tagging, targets: Callable[[], Array]) -> None:
        super().__init__(screen)
        self._screen, self._tagging, self._targets = screen, tagging, targets
        self._listed: list[QAction] = []
        self.setToolTipsVisible(True)
        self._keys = [action(screen, "", "", partial(self._use_key, place), str(place + 1)) for place in range(KEYS)]
        action(screen, "", self._about(MARKED), partial(self.toggle, MARKED), "M")
        tip = self.tr("Leave the records out of exports, or take them back")
        action(screen, self.tr("Leave out"), tip, partial(self.toggle, LEFT_OUT), "X")
        self._new = action(self, self.tr("New tag…"), self.tr("Name a tag and give it"), self.ask_new)
        action(
            self,
            self.tr("Number keys…"),
            self.tr("Choose the tag of each key"),
            lambda: KeysDialog(screen, tagging).open(),
        )
        self.addSeparator()
        self.save = action(self, self.tr("Save tags…"), self.tr("Save all tags in a file, to pass on"), self._save)
        self.load = action(self, self.tr("Load tags…"), self.tr("Add the tags in a saved file"), self._load)
        self.aboutToShow.connect(self._fill)
        tagging.changed.connect(self._enable)
        tagging.names_changed.connect(self._describe_keys)
        self._enable()
        self._describe_keys()

    def _about(self, name: str) -> str:
        return self.tr("Give or take away the tag “{0}”").format(name)

    def _describe_keys(self) -> None:
        for key, name in zip(self._keys, self._tagging.keyed, strict=True):
            key.setWhatsThis(self._about(name) if name else "")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The keys that the menu lists work in it too."""
        key = event.text().upper()
        if name := next(
            (each for each in (*self._tagging.names, LEFT_OUT) if key and self._tagging.key_of(each) == key), ""
        ):
            self.hide()
            self.toggle(name)
        else:
            super().keyPressEvent(event)

    def toggle(self, name: str) -> None:
        self._tagging.toggle(name, self._targets())

    def ask_new(self, key: int | None = None) -> None:
        dialog = NewTagDialog(self._screen)
        dialog.named.connect(partial(self._give_new, self._targets(), key))
        dialog.open()

    def _give_new(self, numbers: Array, key: int | None, name: str) -> None:
        tagging = self._tagging
        if key is not None and not tagging.key_of(name):
            tagging.set_keys([name if place == key else each for place, each in enumerate(tagging.keyed)])
        tagging.give_key(name)
        tagging.add(Tags({name: numbers}))

    def _use_key(self, place: int) -> None:
        if name := self._tagging.keyed[place]:
            self.toggle(name)
        else:
            self.ask_new(place)

    def _enable(self) -> None:
        self.save.setEnabled(self._tagging.ready and bool(self._tagging.tags))
        self.load.setEnabled(self._tagging.ready)

    def _fill(self) -> None:
        tagging, numbers = self._tagging, self._targets()
        for old in self._listed:
            self.removeAction(old)
            old.deleteLater()
        self._listed = []
        for name in dict.fromkeys([*tagging.names[:_LISTED], LEFT_OUT]):
            item = QAction(f"{literal_title(name)}\t{tagging.key_of(name)}", self, checkable=True)
            item.setChecked(given := tagging.all_have(name, numbers))
            if not given:
                item.setIcon(swatch(tagging.colour_of(name)))
            item.setEnabled(len(numbers) > 0)
            item.triggered.connect(lambda _=False, chosen=name: self.toggle(chosen))
            self._listed.append(item)
        self.insertActions(self._new, self._listed)

    def _save(self) -> None:
        if path := ask_save_path(self._screen, self.tr("Save the tags"), "tags", "tags.json", self.tr("Tags (*.json)")):
            self._tagging.save_as(path)

    def _load(self) -> None:
        if path := ask_file(self._screen, self.tr("Load tags"), "tags", self.tr("Tags (*.json)")):
            self._tagging.load_from(path)

"""The edits of the open record, in a bar above its picture."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from ...core.pose.objects import Object, objects_of
from ...core.pose.skeletons import mirrored_order
from ...core.sample import Pose, Visibility
from ...core.schema.edits import kinds
from ...core.schema.edits.editor import Change
from ...core.schema.spec import Role
from ..look.tokens import GAP, MARGIN, TIGHT
from ..session import Session
from ..views.dragging import move_joint
from ..views.record_pane import RecordPane
from ..widgets.basics import action, column, surface, tool_button
from ..widgets.flow import Flow
from . import questions
from .dialogs import NamesDialog
from .editing import Editing


class RecordTools(QWidget):
    """`toggle` shows it. Its keys work while `page` is on show, whether it is shown or not."""

    def __init__(self, page: QWidget, session: Session, pane: RecordPane) -> None:
        super().__init__()
        self._page, self._session, self._pane, self._editing = page, session, pane, session.shared(Editing)
        self.toggle = action(page, self.tr("Edit"), self.tr("Drag joints and corners, and more"), self._on_toggle, "E")
        self.toggle.setCheckable(True)
        self.buttons: dict[str, QWidget] = {}
        titles = self.tr("Unlabelled"), self.tr("Hidden"), self.tr("Visible")
        self._states = {
            state: self._add(
                icon, titles[state], self.tr("Set the chosen joint so (V or Del)"), partial(self._set_state, state)
            )
            for state, icon in zip(reversed(Visibility), ("eye", "eye-off", "minus"), strict=True)
        }
        for each in self._states.values():
            each.setCheckable(True)
        action(page, "", self.tr("Make the chosen joint hidden or visible"), self._toggle_hidden, "V")
        tip = self.tr("Exchange the chosen joint with its twin")
        self._pair = self._add("arrow-left-right", self.tr("Exchange pair"), tip, self._exchange_pair, "S")
        tip = self.tr("Exchange all left and right joints of this pose")
        self._sides = self._add(
            "triangles-centerline-dashed-horizontal", self.tr("All sides"), tip, self._exchange_sides, "Shift+S"
        )
        tip = self.tr("Set the class of the chosen object, or of the record")
        self._class = self._add("shapes", self.tr("Class…"), tip, self._set_class, "C")
        self._delete = self._add("eraser", self.tr("Delete"), self.tr("Delete the chosen object"), self._delete_object)
        action(page, "", self.tr("Delete the chosen joint or object"), self._delete_chosen, "Del", "Backspace")
        tip = self.tr("Leave this record out of the new dataset")
        self._add("trash", self.tr("Drop record"), tip, self._drop, "Shift+Del", "Shift+Backspace")
        self._flow = Flow()
        self._flow.set_items(list(self.buttons.values()))
        column(surface(self, "bar"), self._flow).setContentsMargins(MARGIN, TIGHT, GAP, TIGHT)
        pane.choice_changed.connect(self._offer)
        pane.edited.connect(self._edit)
        self.hide()
        self._offer()

    def _add(self, icon: str, title: str, tip: str, act: Callable[[], object], *keys: str) -> QAction:
        made = action(self._page, title, tip, act, *keys)
        self.buttons[icon] = tool_button(made, icon, titled=True)
        return made

    def _on_toggle(self) -> None:
        self.setVisible(self.toggle.isChecked())
        self._pane.set_editing(self.toggle.isChecked())
        if self.toggle.isChecked() and self._objects():
            self._editing.said.emit(self.tr("Drag a joint or a corner, or click one to choose it."))
        self._offer()

    def _objects(self) -> list[Object]:
        return objects_of(self._pane.content.sample) if self._pane.content else []

    def _pose(self) -> Pose | None:
        """The chosen one, or the only one."""
        choice, poses = self._pane.choice, self._pane.content.sample.poses if self._pane.content else ()
        return choice.owner.pose if choice else poses[0] if len(poses) == 1 else None

    def _joint(self) -> int | None:
        return self._pane.choice and self._pane.choice.joint

    def _deletable(self) -> Object | None:
        """A record's only person goes with the record."""
        owner = self._pane.choice and self._pane.choice.owner
        is_alone = owner and sum(each.frame == owner.frame for each in self._objects()) == 1
        return owner if owner and (owner.box or not is_alone) else None

    def _offer(self) -> None:
        pose, joint, roles = self._pose(), self._joint(), {each.role for each in self._session.schema.specs}
        twins = mirrored_order(pose.skeleton) if pose else []
        for state, each in self._states.items():
            each.setEnabled(joint is not None)
            each.setChecked(pose is not None and joint is not None and int(pose.visibility[joint]) == state)
        self._pair.setEnabled(joint is not None and twins[joint] != joint)
        self._sides.setEnabled(twins != sorted(twins))
        self._class.setEnabled(self._pane.content is not None)
        self._delete.setEnabled(self._deletable() is not None)
        self._delete.setVisible(not roles.isdisjoint((Role.BOXES, Role.JOINTS)))
        for each in (*self._states.values(), self._pair, self._sides):
            each.setVisible(Role.JOINTS in roles)
        self._class.setVisible(questions.class_spec(self._session.schema, True) is not None)
        if self.isVisible() and pose is not None and joint is not None and not pose.visibility[joint]:
            self._editing.said.emit(self.tr("Click where {0} belongs.").format(pose.skeleton.joints[joint]))
        for button in self.buttons.values():
            button.setHidden(not button.actions()[0].isVisible())
        self._flow.arrange()

    def _set_state(self, state: Visibility) -> None:
        pose, joint = self._pose(), self._joint()
        if pose is not None and joint is not None:
            edits: list[kinds.Edit] = [kinds.SetVisibility(pose.origin, joint, state)]
            labelled = pose.points[pose.visibility > 0]
            if state and not pose.visibility[joint] and not (pose.points[joint] > 0).all() and len(labelled):
                edits.insert(0, move_joint(pose, joint, *np.mean(labelled, axis=0).tolist()))
            self._edit(*edits)
        self._offer()

    def _toggle_hidden(self) -> None:
        if (pose := self._pose()) is not None and (joint := self._joint()) is not None:
            self._set_state(Visibility.HIDDEN if pose.visibility[joint] == Visibility.VISIBLE else Visibility.VISIBLE)

    def _edit(self, *edits: kinds.Edit) -> None:
        self._session.pinned = self._session.current
        self._editing.edit_shown(*edits)

    def _exchange_pair(self) -> None:
        if (pose := self._pose()) is not None and (joint := self._joint()) is not None:
            twins = mirrored_order(pose.skeleton)
            order = tuple(twin if joint in (slot, twin) else slot for slot, twin in enumerate(twins))
            self._edit(kinds.ReorderJoints(pose.origin, order, keep_fit=True))

    def _exchange_sides(self) -> None:
        if (pose := self._pose()) is not None:
            self._edit(kinds.ReorderJoints(pose.origin, tuple(mirrored_order(pose.skeleton)), True))

    def _set_class(self) -> None:
        shown, choice, objects = self._session.shown, self._pane.choice, self._objects()
        if shown is None or shown.content is None or not self._editing.may_edit():
            return
        box = choice.owner.box if choice else None
        spec = questions.class_spec(self._session.schema, box is not None)
        if spec is not None and spec.role is Role.BOXES:
            box = box or (objects[0].box if len(objects) == 1 else None)
            spec = next((each for each in shown.content.specs if box and each.key == box.origin.key), spec)
        if spec is not None:
            own = box if spec.role is Role.BOXES else None
            now = own.label if own else next(map(str, shown.content.sample.labels), "")
            question = questions.set_class(spec, np.array([shown.number]), own.origin if own else None, now)
            self._session.pinned = shown.number
            NamesDialog(self._page, self._editing, question).open()

    def _delete_chosen(self) -> None:
        if self._joint() is not None:
            self._set_state(Visibility.UNLABELLED)
        elif self._deletable():
            self._delete_object()
        elif self._objects():
            self._editing.said.emit(self.tr("Choose a joint or an object to delete. Shift+Del drops the record."))
        else:
            self._drop()

    def _delete_object(self) -> None:
        shown, owner = self._session.shown, self._deletable()
        thing = owner and (owner.box or owner.pose)
        # While it loads, what is on show may be an object that has just been deleted, whose row is now another's.
        if shown is not None and shown.content is not None and thing is not None and not self._session.is_loading:
            record, self._session.pinned = shown.content.example, shown.number
            self._editing.make(lambda maker: [Change.of_one(maker.delete_object(thing.origin, record), shown.number)])

    def _drop(self) -> None:
        if self._session.current is not None:
            self._editing.drop(np.array([self._session.current]))

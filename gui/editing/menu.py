"""The menu of edits: for the chosen records, and for the whole dataset."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from ...core.sample import Array
from ...core.schema.edits.classes import classed
from ...core.schema.edits.editor import Change
from ...core.schema.spec import Role
from ..insights.state import Insights
from ..session import Session
from ..widgets.basics import action
from . import questions
from .dialogs import NamesDialog, Question
from .editing import Editing
from .review import Review


class EditMenu(QMenu):
    """It acts on the records that `targets` gives. Its keys work while `overview` is on show."""

    def __init__(self, overview: QWidget, session: Session, targets: Callable[[], Array]) -> None:
        super().__init__(overview)
        self._overview, self._session, self._targets = overview, session, targets
        self._editing, self._review = session.shared(Editing), session.shared(Review)
        self.setToolTipsVisible(True)
        tip = self.tr("Go through the poses that look wrong, the most unusual first")
        self._start = action(self, self.tr("Review odd poses"), tip, self._review.start)
        self.addSeparator()
        tip = self.tr("Make the suggested fix for each odd pose of these records")
        self.fix = action(overview, self.tr("Apply suggested fixes"), tip, partial(self._answer, False), "A")
        tip = self.tr("Mark the odd poses of these records as right")
        self._right = action(overview, self.tr("Mark poses as right"), tip, partial(self._answer, True), "N")
        self.set_class = action(overview, self.tr("Set class…"), self.tr("Set their class"), self._set_class, "C")
        tip = self.tr("Leave these records out of the new dataset")
        self.drop = action(overview, self.tr("Drop"), tip, lambda: self._editing.drop(targets()), "Del", "Backspace")
        self.addActions([self.fix, self._right, self.set_class, self.drop])
        self.addSeparator()
        self.addAction(self.tr("In all records:")).setEnabled(False)
        self._of_classes = [self._add_rule(each) for each in (questions.rename_class(), questions.drop_class())]
        for question in (questions.rename_feature(), questions.drop_feature()):
            self._add_rule(question)
        tip = self.tr("Exchange the left and right joints of every pose")
        self._swap = action(self, self.tr("Exchange left and right"), tip, self._swap_sides)
        self.addSeparator()
        tip = self.tr("List the poses that you have marked as right among the findings again")
        self._again = action(self, self.tr("Ask again about right poses"), tip, self._review.ask_again)
        tip = self.tr("Take all edits back. Undo restores them")
        self._discard = action(self, self.tr("Discard all changes"), tip, partial(self._editing.replace_all, ()))
        for signal in (self.aboutToShow, session.schema_changed):
            signal.connect(self._offer)

    def _add_rule(self, question: Question) -> QAction:
        return action(self, f"{question.title}…", question.advice, partial(self.ask, question))

    def _offer(self) -> None:
        session = self._session
        has_poses = any(each.role is Role.JOINTS for each in session.schema.specs)
        for each in (self._start, self.fix, self._right, self._swap):
            each.setVisible(has_poses)
        self.set_class.setVisible(questions.class_spec(session.schema, False) is not None)
        for each in self._of_classes:
            each.setVisible(bool(classed(session.schema.specs)))
        self._again.setVisible(bool(session.shared(Insights).right_here))
        self._discard.setVisible(bool(session.changes))

    def ask(self, question: Question) -> None:
        if self._editing.may_edit():
            NamesDialog(self._overview, self._editing, question).open()

    def _answer(self, is_right: bool) -> None:
        if suspicions := self._review.suspicions(self._targets()):
            (self._review.confirm if is_right else self._review.fix)(suspicions)
        else:
            self._review.said.emit(self.tr("These records have no odd pose."))

    def _set_class(self) -> None:
        session, numbers = self._session, self._targets()
        spec = questions.class_spec(session.schema, session.places is not None)
        if spec is None or not len(numbers):
            self._review.said.emit(self.tr("These records have no class."))
        elif session.places is None or spec.role is not Role.BOXES:
            self.ask(questions.set_class(spec, numbers))
        else:
            chosen = np.flatnonzero(np.isin(session.items, numbers)).tolist()
            # One click selects a whole record, and means one object.
            chosen = [session.position] if len(numbers) == 1 and session.position in chosen else chosen
            tiles = [(int(session.items[each]), int(session.places[each])) for each in chosen]
            self.ask(questions.set_class_of_tiles(spec, session, tiles))

    def _swap_sides(self) -> None:
        self._editing.make(lambda maker: [Change(maker.swap_sides())])

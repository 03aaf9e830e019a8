"""One record before and after: its pictures, and its features."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from ...core.audit.diff.comparison import Comparison
from ...core.audit.diff.values import ValueRow, all_values, changed_values
from ...core.run.jobs import Job
from ..insights.numbering import place_in_file, record_name
from ..look.tokens import GAP, MARGIN
from ..runtime.task import Failure, Task
from ..widgets.banner import Banner, Tone
from ..widgets.basics import ShrinkingLabel, action, bold, column, keeping_keys, row
from .pictures import Marked, MarkedCanvas, marked_pictures
from .tables import Table

Numbers = tuple[int | None, int | None]
"""Before and after."""


@dataclass(frozen=True)
class _Loaded:
    numbers: Numbers
    name: str
    where: str
    pictures: Sequence[Marked]
    values: Sequence[ValueRow]
    context: Sequence[ValueRow] = ()
    """The features that have not changed. Without a picture, only they say what record it is."""


def _load(found: Comparison, numbers: Numbers, keys: Sequence[str], titles: Sequence[str], job: Job) -> _Loaded:
    sides = list(zip((found.before, found.after), numbers, strict=True))
    before, after = contents = [
        None if number is None else schema.content_of(dataset.read(number)) for (dataset, schema), number in sides
    ]
    job.check()
    places = (place_in_file(version.dataset, number) for version, number in sides if number is not None)
    everything = all_values(before, after)
    return _Loaded(
        numbers,
        "  →  ".join(dict.fromkeys(each.sample.name for each in contents if each and each.sample.name)),
        "  →  ".join(dict.fromkeys(filter(None, places))),
        marked_pictures([each.sample if each else None for each in contents], titles),
        changed_values(before, after, keys) if before and after and keys else everything,
        [each for each in everything if keys and each.key not in keys],
    )


class RecordPair(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.numbers: Numbers = None, None
        """Of what is on show."""
        self.heading, self._details, self.banner = bold(ShrinkingLabel()), ShrinkingLabel(muted=True), Banner(False)
        self.canvas = MarkedCanvas()
        self.canvas.setAccessibleName(self.tr("Before and after"))
        self.canvas.setAccessibleDescription(self.tr("What differs is ringed. The wheel zooms, and dragging pans"))
        self.values = Table(self.tr("Features"), self.tr("The record's values. Of a changed one, those that differ"))
        keeping_keys(self.values, Qt.Key.Key_Up, Qt.Key.Key_Down).setAlternatingRowColors(True)
        self._body = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=GAP)
        self._body.addWidget(self.canvas)
        self._body.addWidget(self.values)
        self._body.setStretchFactor(0, 1)
        self._body.setSizes([600, 150])
        heading = row(self.heading, self._details, None, spacing=MARGIN)
        column(self, heading, self.banner, self._body, spacing=GAP).setStretchFactor(self._body, 1)
        action(self, "", self.tr("Fit the picture to the view"), self.canvas.fit, "F")
        self._loading = Task(self)
        self._loading.succeeded.connect(self._on_loaded)
        self._loading.failed.connect(self._on_failure)

    def show_pair(self, found: Comparison, numbers: Numbers, keys: Sequence[str]) -> None:
        titles = self.tr("Before"), self.tr("After")
        self._loading.start_next(partial(_load, found, numbers, keys, titles))

    def clear(self) -> None:
        self._loading.abandon()
        self._on_loaded(_Loaded((None, None), "", "", (), ()))

    def _on_failure(self, failure: Failure) -> None:
        self._on_loaded(_Loaded((None, None), "", "", (), ()))
        self.banner.show_failure(failure)

    def _on_loaded(self, loaded: _Loaded) -> None:
        before, after = self.numbers = loaded.numbers
        text = "  →  ".join(dict.fromkeys(record_name(each) for each in loaded.numbers if each is not None))
        if (before is None) != (after is None):
            text = self.tr("{0}, added" if before is None else "{0}, removed").format(text)
        self.heading.setText(loaded.name or text)
        self._details.setText("  ·  ".join(filter(None, [text if loaded.name else "", loaded.where])))
        self.canvas.setVisible(bool(loaded.pictures))
        self.canvas.show_marked(loaded.pictures)
        if problems := [problem for each in loaded.pictures for problem in each.frame.scene.problems]:
            self.banner.say("\n".join(problems[:3]), Tone.ERROR)
        else:
            self.banner.hide()
        columns = [0, *(side + 1 for side, number in enumerate(loaded.numbers) if number is not None)]
        titles = self.tr("Feature"), self.tr("Before"), self.tr("After")
        rows = list(map(self._cells, (*loaded.values, *(() if loaded.pictures else loaded.context))))
        self.values.rows.muted_from = len(loaded.values)
        self.values.show_rows(
            [titles[each] for each in columns], len(rows), lambda at: [rows[at][each] for each in columns], (1, 2)
        )

    def _cells(self, value: ValueRow) -> tuple[str, str, str]:
        before = self.tr("and {0:,} more that differ").format(value.more) if value.more else value.before
        return f"{value.key}  {value.place}".rstrip(), before, value.after

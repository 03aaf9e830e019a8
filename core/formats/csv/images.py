"""A table's rows as images with their labels and captions."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TypeAlias

from ...errors import StudioError
from ...run.jobs import Job
from ..annotation.described import labels_of
from ..annotation.finder import Found
from ..common.columns import LABEL
from ..images.read import number_classes
from ..source import Offer
from .labels import IN_COLUMNS, IN_ROWS, ONE, flag_in, members_of, parting
from .roles import CAPTION, VALUES, Roles
from .table import Row, Table
from .values import DescribedByRows

Named: TypeAlias = tuple[Row, Found, str]
"""A row, its image and its split."""
# Fewer images than this with different labels in different rows are more likely slips.
_SHARE_IN_ROWS = 0.05


class ImageRows:
    def __init__(self, table: Table, roles: Roles, named: Sequence[Named], chosen: str | None) -> None:
        """`chosen` is the option of several labels."""
        self._table, self._roles, self._chosen = table, roles, chosen
        self._label = roles.place(LABEL)
        self._captions = [place for place, role in enumerate(roles.roles) if role == CAPTION]
        self._flags = self._flag_columns()
        cells = [] if self._label is None else [row.cells[self._label] for row, _, _ in named]
        parted = parting(table.names[self._label or 0], cells, chosen, table.warnings)
        self._classes = {cell: parted(cell) for cell in set(cells)}
        names = {name for each in self._classes.values() for name in each}
        self.numbers = {table.names[place]: n for n, place in enumerate(self._flags)} or number_classes(names)
        by_image: dict[tuple[str, str], list[Named]] = {}
        for each in named:
            by_image.setdefault((each[1].path, each[2]), []).append(each)
        repeated = [group for group in by_image.values() if len(group) > 1]
        self.varying = frozenset(
            place
            for place, role in enumerate(roles.roles)
            if role in VALUES and any(len({row.cells[place] for row, _, _ in group}) > 1 for group in repeated)
        )
        joined = bool(self._captions) or self._has_labels_in_rows(repeated, len(by_image))
        self._groups = list(by_image.values()) if joined else [[each] for each in named]
        if not joined:
            self.varying = frozenset()

    def described(self, name_of: Callable[[Row], str], job: Job) -> list[DescribedByRows]:
        images = []
        for group in self._groups:
            job.check()
            rows, (first, image, split) = [row for row, _, _ in group], group[0]
            labels = labels_of((name for row in rows for name in self._classes_of(row)), self.numbers)
            texts = [text for row in rows for place in self._captions for text in _captions_in(row.cells[place])]
            images.append(
                DescribedByRows(name_of(first), image, split, labels, texts if self._captions else None, rows)
            )
        if self.numbers and (bare := [each.rows[0].line for each in images if not each.labels]):
            self._table.warnings.append(
                f"Rows without a label were written without one: {len(bare):,}, such as line {bare[0]}."
            )
        return images

    def _classes_of(self, row: Row) -> Sequence[str]:
        if self._label is not None:
            return self._classes[row.cells[self._label]]
        return [self._table.names[place] for place in self._flags if flag_in(row.cells[place])]

    def _flag_columns(self) -> list[int]:
        """Those that say for one class each whether the image has it."""
        table, asked = self._table, self._chosen == IN_COLUMNS
        if self._label is not None and asked:
            raise StudioError(f"the classes cannot be in columns while {table.names[self._label]} is the label")
        if self._label is None and self._chosen not in (None, ONE, IN_COLUMNS):
            raise StudioError("no column holds the labels", advice="Give --columns NAME=label.")
        if not asked and (self._label is not None or self._chosen or self._captions):
            return []
        free = [place for place in sorted(self._roles.guessed) if self._roles.roles[place] in VALUES]
        cells = {place: set(table.column(place)) for place in free}
        flags = [place for place in free if any(cells[place]) and None not in map(flag_in, cells[place])]
        if asked and not flags:
            raise StudioError("no column has only 0 and 1, so none is a class", advice="Leave out --multi-label.")
        if asked or len(flags) < 2:
            return flags if asked else []
        names = ", ".join(table.names[place] for place in flags[:5]) + "…" * (len(flags) > 5)
        if 3 * len(flags) < 2 * len(free):
            text = f"The columns {names} were taken as values. If they are classes, give --multi-label {IN_COLUMNS}."
            table.warnings.append(Offer(text, multi_label=IN_COLUMNS))
            return []
        text = f"The columns {names} were also taken as classes. If they are only values, give --multi-label {ONE}."
        table.warnings.append(Offer(text, multi_label=ONE))
        return flags

    def _has_labels_in_rows(self, repeated: Sequence[Sequence[Named]], images: int) -> bool:
        if self._chosen == IN_ROWS or not repeated:
            return bool(repeated)
        mixed = [group for group in repeated if len({frozenset(self._classes_of(row)) for row, _, _ in group}) > 1]
        # Rows that differ in more than the label may be votes, or say that a class is absent.
        if self._chosen != ONE and not self.varying and len(mixed) >= _SHARE_IN_ROWS * images:
            text = f"Images with several rows get one record with all their labels: {_such_as(mixed)}."
            advice = f"For a record a row, give --multi-label {ONE}."
            self._table.warnings.append(Offer(f"{text} {advice}", multi_label=ONE))
            return True
        text = f"Images with several rows get a record for each: {_such_as(repeated)}."
        if mixed and not self._chosen:
            text = Offer(f"{text} For one with all its labels, give --multi-label {IN_ROWS}.", multi_label=IN_ROWS)
        self._table.warnings.append(text)
        return False


def _such_as(groups: Sequence[Sequence[Named]]) -> str:
    return f"{len(groups):,}, such as {groups[0][0][1].relative}"


def _captions_in(cell: str) -> list[str]:
    return members_of(cell) if re.fullmatch(r"""(?s)\[\s*(['"].*['"])?\s*\]""", cell) else [cell] if cell else []

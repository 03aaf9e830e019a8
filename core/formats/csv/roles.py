"""Guess what each column of a table is for, and which decimal mark its numbers have."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from ...errors import StudioError
from ...records.split_names import split_in
from ...run.jobs import Job
from ...storage.cells import DECIMAL, FLOAT, INT64, POINT, TEXT, filled, is_ambiguous, is_number, marks_of
from ...storage.files import folded
from ...storage.walk import IMAGE_NAME, glimpse, relative_name
from ..annotation.finder import IMAGES_FOLDER, images_root, stem_of
from ..common.columns import COLUMNS, IGNORE, IMAGE, LABEL, chosen_roles
from .column import ColumnCells
from .labels import IN_COLUMNS, MULTI_LABEL, ONE
from .lists import CAPTION_NAME, TEXT_NAME, is_prose, without_number
from .table import Table

CAPTION, SPLIT, WIDTH, HEIGHT = "caption", "split", "image_width", "image_height"
CORNERS = ("xmin", "ymin", "xmax", "ymax")
CORNER_AND_SIZE = ("xmin", "ymin", "box_width", "box_height")
CENTRE_AND_SIZE = ("x_centre", "y_centre", "box_width", "box_height")
BOX_FORMS = (CORNERS, CORNER_AND_SIZE, CENTRE_AND_SIZE)
VALUES = (INT64, FLOAT, TEXT)
_BOX_ROLES = tuple(dict.fromkeys(role for form in BOX_FORMS for role in form))
ROLES = (*VALUES, IGNORE, IMAGE, LABEL, CAPTION, SPLIT, *_BOX_ROLES, WIDTH, HEIGHT)
_BOX = "(?:b?box)?"
# Against names in lower case, without spaces and signs. The earlier pattern wins.
_NAMES: Mapping[str, Sequence[str]] = {
    IMAGE: (
        "(image|img|picture|photo|file)(file)?(name|path|uri|url)?|path|fname|图片|图像|文件名|路径",
        "(image|img)?id|name",
    ),
    LABEL: (
        "(class|label|category)(name|text)|类别名称",
        "class(es)?|labels?|category|标签|类别|分类",
        "(class|label|category)(id|index|idx)|cls|target|species|breed|diagnosis|tags?|klasse|classe|clase",
    ),
    SPLIT: ("(data)?(split|set)|subset|partition|usage|phase|数据集|划分",),
    "xmin": (f"{_BOX}(xmin|minx|x0|left|xtl)", f"(roi|{_BOX})x1", f"{_BOX}x"),
    "ymin": (f"{_BOX}(ymin|miny|y0|top|ytl)", f"(roi|{_BOX})y1", f"{_BOX}y"),
    "xmax": (f"(roi|{_BOX})(xmax|maxx|x2|right|xbr)", f"{_BOX}x1"),
    "ymax": (f"(roi|{_BOX})(ymax|maxy|y2|bottom|ybr)", f"{_BOX}y1"),
    "x_centre": (f"{_BOX}(cx|xc|xcent(er|re)|cent(er|re)x)",),
    "y_centre": (f"{_BOX}(cy|yc|ycent(er|re)|cent(er|re)y)",),
    "box_width": ("b?box(w|width)", "w", "width"),
    "box_height": ("b?box(h|height)", "h", "height"),
    WIDTH: ("(image|img)(w|width)", "width|宽度?"),
    HEIGHT: ("(image|img)(h|height)", "height|高度?"),
}
_SAMPLED = 200
_THREADS = 2
_ROW_NUMBER = re.compile("0|[1-9][0-9]{0,3}")
_ABOUT_PICTURES = re.compile("image|img|picture|photo|file|path|fname|jpe?g|png|图", re.IGNORECASE)


@dataclass(frozen=True)
class Roles:
    roles: Sequence[str]
    """One for each column."""
    marks: Sequence[str]
    """Each column's decimal mark. Empty where nothing tells, though it matters."""
    guessed: Set[int]
    """The columns whose role nobody chose."""
    warnings: Sequence[str]
    cells: list[ColumnCells]

    def place(self, role: str) -> int | None:
        return self.roles.index(role) if role in self.roles else None

    @property
    def box_form(self) -> tuple[str, ...]:
        return next((form for form in BOX_FORMS if set(form) <= set(self.roles)), ())


def roles_of(table: Table, source: Path, options: Mapping[str, Any], job: Job, of_captions: bool = False) -> Roles:
    """Unless the table is known to be `of_captions`, text that has one row an image is a column like any other."""
    chosen = chosen_roles(table.names, options[COLUMNS.name], ROLES)
    with ThreadPoolExecutor(_THREADS) as threads:
        cells = list(threads.map(partial(ColumnCells, table, job=job), range(len(table.names))))
    marks = _marks(cells, table.separator, options[DECIMAL.name])
    kinds = [each.kind(mark or POINT) for each, mark in zip(cells, marks, strict=True)]
    guess = _Guess(table, kinds, chosen, of_captions, options.get(MULTI_LABEL.name))
    roles = guess.roles(source, options[IMAGES_FOLDER.name])
    rest = [IGNORE] * len(kinds) if any(set(form) <= set(roles.values()) for form in BOX_FORMS) else kinds
    guessed = set(range(len(kinds))) - chosen.keys()
    return Roles([roles.get(place, other) for place, other in enumerate(rest)], marks, guessed, guess.warnings, cells)


def named(role: str, names: Sequence[str]) -> list[int]:
    """The columns whose names suit a role, the best first."""
    bare = list(map(_bare, names))
    return [place for each in _NAMES[role] for place, name in enumerate(bare) if re.fullmatch(each, name)]


def _bare(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def are_splits(cells: Iterable[str]) -> bool:
    names = set(cells)
    return len(names) < 9 and 2 * sum(bool(split_in([name])) and len(name) < 20 for name in names) > len(names)


def check_roles(table: Table, found: Roles) -> None:
    for role, count in Counter(found.roles).items():
        if count > 1 and role not in (*VALUES, IGNORE, CAPTION):
            names = [name for name, each in zip(table.names, found.roles, strict=True) if each == role]
            raise StudioError(f"only one column can be {role}, and not {' and '.join(names)}")
    if boxes := [role for role in found.roles if role in _BOX_ROLES]:
        if set(boxes) != set(found.box_form):
            advice = f"A box needs {', or '.join(' '.join(form) for form in BOX_FORMS)}."
            raise StudioError(f"the columns for {', '.join(boxes)} do not make one box", advice=advice)
        if IMAGE not in found.roles:
            raise StudioError("no column names the boxes' images", advice="Give --columns NAME=image.")
    if CAPTION in found.roles and (IMAGE not in found.roles or found.box_form):
        raise StudioError("captions need a column of images, and no boxes", advice="Make the column text instead.")
    if set(found.roles) <= {IGNORE, SPLIT}:
        raise StudioError("no column is left to write")
    for place, (role, mark) in enumerate(zip(found.roles, found.marks, strict=True)):
        is_unclear = not mark and role in (INT64, FLOAT, WIDTH, HEIGHT, *_BOX_ROLES)
        if is_unclear and (unclear := found.cells[place].alike(is_ambiguous)):
            row = table.row(unclear.row)
            cause = f"line {row.line}: {row.cells[place]} in {table.names[place]} may have decimals or thousands"
            raise StudioError(cause, row.file, advice="Give --decimal point or --decimal comma.")


def _marks(columns: Sequence[ColumnCells], separator: str, chosen: str) -> list[str]:
    """A column's own numbers decide, then those of the others."""
    if chosen != DECIMAL.default:
        return [chosen] * len(columns)
    possible = [marks_of(cells.filled) for cells in columns]
    shown = {mark for each in possible if len(each) == 1 for mark in each}
    marks = []
    for cells, own in zip(columns, possible, strict=True):
        own = own or cells.likeliest_marks()
        unclear = [cell for cell in cells.filled if is_ambiguous(cell)] if len(own) == 2 else []
        if len(own) == 1 or len(shown) == 1:
            marks.append(next(iter(own if len(own) == 1 else shown)))
        elif unclear and (separator == ";" or any("," in cell for cell in unclear)):
            marks.append("")
        else:
            marks.append(POINT)
    return marks


class _Guess:
    def __init__(
        self, table: Table, kinds: Sequence[str], chosen: Mapping[int, str], of_captions: bool, multi_label: str | None
    ) -> None:
        self._table, self._kinds, self._roles = table, kinds, dict(chosen)
        self._of_captions, self._multi_label = of_captions, multi_label
        self.warnings: list[str] = []
        self._names = list(map(_bare, table.names))
        rows = table.rows_at(range(0, table.count, max(table.count // _SAMPLED, 1)))
        self._some = [[row.cells[place] for row in rows if row.cells[place]] for place in range(len(kinds))]

    def roles(self, source: Path, images: str | None) -> dict[int, str]:
        self._take(SPLIT, [place for place in self._named(SPLIT) if self._holds_splits(place)])
        pictures = [place for place in self._free() if self._mostly(place, _is_image_name)]
        self._take(IMAGE, [*(place for place in self._named(IMAGE) if place in pictures), *pictures])
        if IMAGE not in self._roles.values():
            stems = (place for place in self._named(IMAGE) if self._holds_stems(place, source, images))
            self._take(IMAGE, list(islice(stems, 1)))
        if IMAGE not in self._roles.values():
            return self._roles
        self._take(
            SPLIT,
            [place for place in self._free() if self._names[place].startswith("column") and self._holds_splits(place)],
        )
        self._take_box()
        for role in (WIDTH, HEIGHT):
            self._take(role, [place for place in self._named(role) if self._mostly(place, is_number)])
        if self._multi_label == IN_COLUMNS:
            return self._roles
        self._take(LABEL, [place for place in self._named(LABEL) if self._could_be_classes(place)])
        captions = self._captions([place for place in self._free() if place not in pictures])
        if captions and not any(role in _BOX_ROLES for role in self._roles.values()):
            if self._of_captions or (LABEL not in self._roles.values() and self._repeats_images()):
                self._roles |= dict.fromkeys(captions, CAPTION)
            return self._roles
        others = [place for place in self._free() if self._some[place]]
        if len(others) == 1 and others[0] not in pictures and self._could_be_classes(others[0]):
            # Ids do not repeat.
            cells = self._some[others[0]]
            few = len(cells) < 20 and not any(" " in cell for cell in cells)
            if len(set(cells)) < len(cells) or few or self._multi_label not in (None, ONE):
                self._take(LABEL, others)
        return self._roles

    def _captions(self, places: Sequence[int]) -> list[int]:
        texts = [place for place in places if self._kinds[place] == TEXT and self._some[place]]
        if CAPTION in self._roles.values():
            return []
        if named := [place for place in texts if CAPTION_NAME.fullmatch(self._names[place])]:
            return named
        for place in texts if self._multi_label in (None, ONE) else ():
            usual, cells = TEXT_NAME.fullmatch(self._names[place]), self._table.column(place)
            # Long names of classes come again and again.
            varied = len(set(cells)) > (0.5 if usual else 0.8) * len(cells)
            if (usual or len(texts) == 1) and varied and is_prose(self._some[place], 3 if usual else 4):
                return [place]
        return texts[:1] if self._is_numbered() else []

    def _images(self) -> list[str]:
        return self._table.column(next(place for place, role in self._roles.items() if role == IMAGE))

    def _is_numbered(self) -> bool:
        return any(without_number(cell) != cell for cell in self._images())

    def _repeats_images(self) -> bool:
        return len(set(cells := self._images())) < len(cells) or self._is_numbered()

    def _take_box(self) -> None:
        before = dict(self._roles)
        for form in BOX_FORMS:
            for role in form:
                self._take(role, [place for place in self._named(role) if self._mostly(place, is_number)])
            if set(form) <= set(self._roles.values()):
                return
            self._roles = dict(before)
        numeric = [place for place in self._free() if self._mostly(place, is_number)]
        # RetinaNet's lists have no header: path, x1, y1, x2, y2, class.
        if self._names == [f"column{number}" for number in range(1, 7)] and numeric[:4] == [1, 2, 3, 4]:
            self._roles |= dict(zip(numeric, CORNERS, strict=False))

    def _take(self, role: str, places: Sequence[int]) -> None:
        if places and role not in self._roles.values():
            self._roles[places[0]] = role

    def _free(self) -> list[int]:
        return [place for place in range(len(self._names)) if place not in self._roles]

    def _named(self, role: str) -> list[int]:
        return [place for place in named(role, self._table.names) if place not in self._roles]

    def _mostly(self, place: int, test: Callable[[str], bool]) -> bool:
        cells = filled(self._some[place])
        return 2 * sum(map(test, cells)) > len(cells)

    def _holds_splits(self, place: int) -> bool:
        return self._kinds[place] == TEXT and are_splits(self._some[place])

    def _could_be_classes(self, place: int) -> bool:
        return (
            self._kinds[place] != FLOAT
            or self._multi_label == "commas"
            or all(re.fullmatch(r"-?\d+([.,]0*)?", each) for each in filled(self._some[place]))
        )

    def _holds_stems(self, place: int, source: Path, images: str | None) -> bool:
        """Kaggle's tables name images without their extension."""
        # Row numbers match any numbered pictures, so unless their folder is given, only near ones count.
        root = images_root(source, images) if images else source if source.is_dir() else source.parent
        near = (file for file in (glimpse(root) if images else glimpse(root, 2)) if IMAGE_NAME.search(file.name))
        by_stem, named, some = {folded(stem_of(file.name)): file for file in near}, dict[str, Path](), set[str]()
        for cells in self._table.arrays(place) if by_stem else ():
            stems = set(map(folded, cells.unique().to_pylist()))
            named |= {stem: by_stem[stem] for stem in stems & by_stem.keys()}
            some |= stems if len(some) < _SAMPLED else set()
        if len(named) < max(0.8 * min(len(some), _SAMPLED // 2), 1):
            return False
        name = self._table.names[place]
        if images or _ABOUT_PICTURES.search(name) or not all(map(_ROW_NUMBER.fullmatch, named)):
            return True
        files = sorted(relative_name(file, root) for file in named.values())
        if taken := [file for file in files if self._belongs(file.split("/")[:-1])]:
            verdict = f"such as {taken[0]}. If they only count the rows, give --columns {name}=int64"
            self.warnings.append(f"The numbers in {name} were taken as the names of pictures, {verdict}.")
        else:
            verdict = f"such as {files[0]} were not used. If it names them, give --columns {name}=image"
            self.warnings.append(f"The column {name} was taken as numbers, so pictures {verdict}.")
        return bool(taken)

    def _belongs(self, folders: Sequence[str]) -> bool:
        """Whether more than their numbers ties pictures in this folder, below the table's, to the table."""
        if not folders:
            return bool(self._named(LABEL) or self._named("xmin"))
        own = {
            Path(self._table.files[0]).stem,
            *(cell for place in self._named(LABEL) for cell in self._some[place]),
        }
        return bool(split_in(folders)) or any(each in own or _ABOUT_PICTURES.search(each) for each in folders)


def _is_image_name(cell: str) -> bool:
    return bool(IMAGE_NAME.search(without_number(cell).partition("?")[0]))

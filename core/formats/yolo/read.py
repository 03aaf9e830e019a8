"""YOLO: a text file of rows for each image, in a Darknet or an Ultralytics tree."""

from __future__ import annotations

import os
import re
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ...errors import StudioError
from ...output.causes import Cause
from ...output.plan import Reject
from ...pose.skeletons import skeleton_with_joints, usual_skeleton
from ...records.split_names import is_training, split_in, split_named, usual_name
from ...run.jobs import Job
from ...schema.class_names import read_unchosen
from ...schema.class_yaml import is_config
from ...storage.files import folded
from ...storage.text import read_text
from ...storage.walk import IMAGE_NAME, files_named, spot
from ..annotation.finder import Found, ImageFinder, images_root, stem_of
from ..annotation.inventory import (
    ANNOTATION_OPTIONS,
    CLASSES,
    MASKS,
    UNANNOTATED,
    Annotations,
    add_unannotated,
    chosen_classes,
    inventory_of,
)
from ..annotation.joints import with_shared_joints
from ..annotation.objects import Entry, Thing
from ..common.pictures import PICTURE_OPTIONS
from ..source import Inventory, Source, layout_option, list_unreadable
from .project import CONFIG_NAME, NAMES_NAME, Project, located, read_project

_Rows: TypeAlias = "list[tuple[int, array[float]]]"
"""Each line's number, and the numbers on it."""
_TEXT = re.compile(r"\.txt$", re.IGNORECASE)
_RELEVANT = re.compile(f"{_TEXT.pattern}|{CONFIG_NAME.pattern}|{NAMES_NAME.pattern}", re.IGNORECASE)
_ROW = re.compile(rb"\W*\d+(\.0*)?([ \t]+-?[01]?[.,]\d+(e-\d+)?|[ \t]+[01]\b){4}")
_LABELS_FOLDER = re.compile(r"labels?\d*|obj_\w+_data", re.IGNORECASE)
_SNIFFED_FILES = 60
# No fraction of an image is this large.
_PIXELS_FROM = 4


def _recognise(path: Path) -> bool:
    def has_row(file: Path) -> bool:
        with open(file, "rb") as stream:
            return bool(_ROW.match(stream.read(256).replace(b"\0", b"")))

    if any(map(is_config, islice(spot(path, CONFIG_NAME, depth=1), _SNIFFED_FILES))):
        return True
    return path.is_dir() and any(map(has_row, islice(spot(path, _TEXT), _SNIFFED_FILES)))


def _scan(source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    folder, project = source, Project()
    if not source.is_dir():
        project = read_project(source) if CONFIG_NAME.search(source.name) else project
        named = source.parent / project.root
        there = named.is_dir() and project.root.strip("./")
        folder = Path(os.path.abspath(named)) if there else located(project.root, [source.parent]) or source.parent
    found = Annotations(ImageFinder(images_root(folder, options["images"]), job))
    files = files_named(folder, _RELEVANT, job, list_unreadable(folder, found.rejects))
    found.files = [source, *files][source.is_dir() :]
    if source.is_dir():
        project = _project_among(files, found.warnings)
        if not project.file and (outer := next(filter(None, map(_project_in, _folders_above(folder))), None)):
            project = Project(joint_shape=outer.joint_shape, joint_names=outer.joint_names)
    names = chosen_classes(options, found, 0) or _names(project, folder, files, found.warnings)
    labels, lists = _read_texts(files, folder, found, job)
    splits = _Splits(project, folder, lists, found)
    if not project.joint_shape and (shape := _joint_shape(labels.values())):
        project.joint_shape = shape
        found.warnings.append(f"No data.yaml gives kpt_shape. The rows were read as a box and {shape[0]} keypoints.")
    used = {int(values[0]) for rows in labels.values() for _, values in rows}
    least = min(names, default=0)
    shifted = {number - least: name for number, name in names.items()}
    gain = len(used & shifted.keys()) - len(used & names.keys())
    # Where the rows fit either way, a chosen file is taken for a label map, which has no class 0.
    if least > 0 and names != project.names and (gain >= 0 if options[CLASSES.name] else gain > 0):
        names = shifted
        found.warnings.append(f"The names are numbered from {least} and YOLO's rows from 0, so 0 is {names[0]!r}.")
    used |= set(range(0 if names else project.class_count))
    if unnamed := sorted(used - names.keys()):
        listed = ", ".join(map(str, unnamed[:10])) + "…" * (len(unnamed) > 10)
        found.warnings.append(f"No name was found for these classes, so they go by their numbers: {listed}.")
    for number in sorted(used | {number for number in names if number >= 0}):
        name = names.get(number) or str(number)
        names[number] = f"{name} ({number})" if name in found.numbers else name
        found.numbers[names[number]] = number + 1
    given: dict[str, Path] = {}
    job.begin("Finding images", len(labels), unit="files")
    for path, rows in labels.items():
        job.advance()
        name = path.relative_to(folder).as_posix()
        try:
            image = found.finder.find(path.stem, path, split_in(path.relative_to(folder).parts[:-1]))
            distinct, notes = _without_repeats(rows)
            things = [_thing(line, values, names, project.joint_shape) for line, values in distinct]
            if (first := given.setdefault(image.path, path)) != path:
                reason = f"its image {image.relative} already has the labels in {first}"
                found.rejects.append(Reject(str(path), name, reason, cause=Cause.REPEATED, frames=0))
                continue
            found.entries.append(Entry(image, str(path), things, None, splits.of(image), fractions=True, notes=notes))
        except StudioError as error:
            found.rejects.append(Reject.of_error(path, name, error, Cause.BAD_ANNOTATION))
    if project.joint_shape:
        _name_joints(project, project.joint_shape[0], found)
    claimed = {folded(stem_of(Path(reject.source).stem)) for reject in found.rejects}
    add_unannotated(found, claimed, splits.of, options, splits.lists)
    return inventory_of(found, options, job)


def _project_among(files: Sequence[Path], warnings: list[str]) -> Project:
    configs = [path for path in files if CONFIG_NAME.search(path.name) and is_config(path)]
    configs.sort(
        key=lambda path: (len(path.parts), path.suffix == ".data", path.stem.lower() not in ("data", "dataset"))
    )
    if len(configs) > 1:
        warnings.append(f"Went by {configs[0].name}. To go by {configs[1].name}, choose that file as the source.")
    return read_project(configs[0]) if configs else Project()


def _folders_above(folder: Path) -> Sequence[Path]:
    """One split's folder may have been chosen, or only its labels."""
    is_part = _LABELS_FOLDER.fullmatch(folder.name) or split_named(folder.name, after=r"\d+")
    return folder.parents[:2] if is_part else ()


def _project_in(folder: Path) -> Project | None:
    return next(map(read_project, filter(is_config, sorted(spot(folder, CONFIG_NAME, depth=0)))), None)


def _name_joints(project: Project, count: int, found: Annotations) -> None:
    classes = {thing.name for entry in found.entries for thing in entry.things if thing.joints}
    ordered = sorted((number - 1, name) for name, number in found.numbers.items() if name in classes or not classes)
    named = {name: project.joints_of(number, name, found.warnings) for number, name in ordered}
    usual = usual_skeleton(count)
    joints = {name: own or usual.joints for name, own in named.items()}
    shared, found.entries = with_shared_joints(joints, found.entries)
    found.skeleton = skeleton_with_joints(shared) if any(named.values()) else usual


def _names(project: Project, folder: Path, files: Sequence[Path], warnings: list[str]) -> dict[int, str]:
    if project.names:
        return dict(project.names)
    named = located(project.names_file, [folder])
    near = [named] if named else [path for path in files if NAMES_NAME.search(path.name)]
    for above in () if near else _folders_above(folder):
        if (outer := _project_in(above)) and outer.names:
            return outer.names
        if near := sorted(spot(above, NAMES_NAME, depth=0)):
            break
    lists = {path: dict(read_unchosen(path, warnings, by_line=True).names) for path in near}
    longest = max(lists, key=lambda path: len(lists[path]), default=None)
    for path, names in lists.items():
        if longest and not names.items() <= lists[longest].items():
            raise StudioError(
                f"names the classes otherwise than {longest}", path, advice="Give the file of class names."
            )
    return lists[longest] if longest else {}


def _read_texts(
    files: Sequence[Path], folder: Path, found: Annotations, job: Job
) -> tuple[dict[Path, _Rows], list[Path]]:
    """The label files with their rows, and the lists of images."""
    labels, lists = {}, []
    job.begin("Reading annotations", len(files), unit="files")
    for path in files:
        job.advance()
        has_image = found.finder.has_stem(path.stem)
        if not _TEXT.search(path.name) or (NAMES_NAME.search(path.name) and not has_image):
            continue
        try:
            lines = read_text(path).split("\n")
            first = next(filter(None, map(str.strip, lines)), "")
            if IMAGE_NAME.search(first):
                lists.append(path)
            elif has_image or _ROW.match(first.encode()):
                labels[path] = list(label_rows(lines))
        except StudioError as error:
            found.rejects.append(
                Reject.of_error(path, path.relative_to(folder).as_posix(), error, Cause.BAD_ANNOTATION)
            )
    if not labels:
        first = f"{found.rejects[0].item}: {found.rejects[0].reason}." if found.rejects else ""
        raise StudioError(
            "no usable label file was found here", folder, advice=first or f"It must hold {YOLO.looks_for}."
        )
    return labels, lists


def label_rows(lines: Sequence[str]) -> Iterator[tuple[int, array[float]]]:
    for number, line in enumerate(lines, 1):
        if not (text := line.partition("#")[0].strip()):
            continue
        # A comma between digits is a decimal one where spaces part the numbers.
        spaced = len(text.split()) > 1 and "." not in text and ", " not in text
        try:
            values = array("d", map(float, text.replace(",", "." if spaced else " ").split()))
        except ValueError:
            raise StudioError(f"line {number} is not a row of numbers: {text[:60]!r}") from None
        if len(values) < 5 or not (values[0].is_integer() and 0 <= values[0] < 2**31 - 1):
            raise StudioError(f"line {number} is not a class number followed by at least four numbers: {text[:60]!r}")
        if min(values[3:5]) >= _PIXELS_FROM:
            raise StudioError(f"line {number} looks like pixels, where YOLO has fractions of the image: {text[:60]!r}")
        yield number, values


def _without_repeats(rows: _Rows) -> tuple[_Rows, list[str]]:
    """Ultralytics counts a repeated row once. Also gives a note for each."""
    firsts: dict[tuple[float, ...], int] = {}
    distinct, notes = [], []
    for line, values in rows:
        if (first := firsts.setdefault(tuple(values), line)) == line:
            distinct.append((line, values))
        else:
            notes.append(f"line {line} repeats line {first}: dropped")
    return distinct, notes


def _joint_shape(files: Iterable[_Rows]) -> tuple[int, int] | None:
    """Keypoints show by a visibility of 2, which no outline's coordinate can be, or by 0 or 1 there in every row."""
    long = [values for rows in files for _, values in rows if len(values) > 6]
    flagged = [values for values in long if len(values) % 3 == 2 and set(values[7::3]) <= {0, 1, 2}]
    # An outline along the image's edges has such numbers too, but not only in those places.
    alike = len(flagged) == len(long) and len(set(map(len, long))) == 1
    for values in flagged:
        if 2 in values[7::3] or (alike and all(0 < each < 1 for each in (*values[1:3], *values[5:7]))):
            return (len(values) - 5) // 3, 3
    return None


def _thing(line: int, values: array[float], names: Mapping[int, str], shape: tuple[int, int] | None) -> Thing:
    name, place, count = names[int(values[0])], f"line {line}", len(values)
    x, y, width, height = values[1:5]
    corners = x - width / 2, y - height / 2, x + width / 2, y + height / 2
    if shape and count == 5 + shape[0] * shape[1]:
        rows = np.reshape(values[5:], shape)
        flags = np.clip(np.ceil(rows[:, 2]), 0, 2) if shape[1] == 3 else 2.0 * (rows >= 0).all(axis=1)
        rows = np.column_stack([rows[:, :2], flags])
        rows[~np.isfinite(rows).all(axis=1)] = 0
        return Thing(name, corners, place, joints=array("d", rows.tobytes()))
    if count <= 6:  # A sixth number is a confidence or a track.
        return Thing(name, corners, place)
    if shape or count % 2 == 0:
        wanted = f"a box with {shape[0]} keypoints" if shape else "an outline"
        raise StudioError(f"{place} has {count} numbers, which are neither a box nor {wanted}")
    xs, ys = values[1::2], values[2::2]
    return Thing(name, (min(xs), min(ys), max(xs), max(ys)), place, outline=(values[1:],))


class _Splits:
    """By the project's word where its paths can be found, then by lists named after a split, then by folder names."""

    def __init__(self, project: Project, folder: Path, lists: Sequence[Path], found: Annotations) -> None:
        self._spellings = {usual_name(split): split for split, _ in project.places}
        self._folders: dict[str, str] = {}
        self._listed: dict[str, str] = {}
        starts = [project.file.parent, folder] if project.file else []
        places = [(split, located(written, starts)) for split, written in project.places]
        for split, path in places:
            if path and path.is_dir() and (first := self._folders.setdefault(str(path), split)) != split:
                found.warnings.append(f"The splits {first} and {split} name one folder. Its images were written once.")
        named = {path: split for split, path in reversed(places) if path and path.is_file()}
        others = {path: split for path in lists if not named and (split := split_in([path.stem]))}
        twice = []
        for path, split in sorted(
            (named or others).items(), key=lambda pair: (pair[1] == "trainval", not is_training(pair[1]))
        ):
            for line in filter(None, map(str.strip, read_text(path).split("\n"))):
                try:
                    image = found.finder.find(line, path)
                except StudioError as error:
                    found.rejects.append(Reject.of_error(path, line, error, Cause.MISSING))
                    continue
                if self._listed.setdefault(image.path, split) != split and split != "trainval":
                    twice.append(image.name)
        if twice:
            found.warnings.append(
                f"Images in two lists were written to the first only: {len(twice):,}, such as {twice[0]}."
            )

    def lists(self, image: Found) -> str:
        """The split that the project or a list puts it in."""
        if image.path in self._listed:
            return self._listed[image.path]
        folder = os.path.dirname(image.path)
        while self._folders and folder not in self._folders:
            folder, name = os.path.split(folder)
            # Of gone/val/images, only images may be left to find, and that holds every split.
            if not name or split_in([name]):
                return ""
        return self._folders.get(folder, "")

    def of(self, image: Found) -> str:
        by_folder = split_in(image.relative.split("/")[:-1])
        return self.lists(image) or self._spellings.get(usual_name(by_folder), by_folder)


YOLO = Source(
    "yolo",
    "YOLO",
    "a text file of boxes, outlines or poses for each image, with data.yaml or obj.names",
    _recognise,
    _scan,
    (layout_option("detection"), *ANNOTATION_OPTIONS, CLASSES, UNANNOTATED, MASKS, *PICTURE_OPTIONS),
)

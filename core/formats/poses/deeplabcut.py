"""A DeepLabCut project: config.yaml, and under labeled-data each video's frames with a table of their joints."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from ...errors import StudioError
from ...output.plan import Reject
from ...pose.skeletons import make_skeleton
from ...run.jobs import Job
from ...sample import Visibility
from ...storage.text import read_text
from ...storage.walk import files_named, spot
from ..annotation.finder import ImageFinder, images_root
from ..annotation.inventory import Annotations, inventory_of
from ..annotation.objects import Entry
from ..source import Inventory, Source, layout_option, list_unreadable
from .deeplabcut_table import LabelTable, read_labels
from .things import NO_JOINTS, POSE_OPTIONS, thing_of

_TABLE = re.compile(r"^CollectedData.*\.(csv|h5)$", re.IGNORECASE)
_CONFIG = "config.yaml"
_ANIMAL = "animal"
_SCENE = "single"
"""The individual under which a project of several animals keeps the points that belong to none."""


def _project_of(source: Path) -> Path:
    """The source may be the project, its config, or something under labeled-data."""
    folder = source if source.is_dir() else source.parent
    return next((each.parent for each in (folder, folder.parent) if each.name.lower() == "labeled-data"), folder)


def _place_of(source: Path) -> Path:
    """Where the tables are looked for."""
    return source.parent if source.name.lower() == _CONFIG else source


def _scan(source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    project = _project_of(source)
    found = Annotations(ImageFinder(images_root(project, options["images"]), job))
    scorer, bones = _read_config(project / _CONFIG, found)
    paths, tables = _tables(_place_of(source), scorer, found, job), list[LabelTable]()
    for path in paths:
        job.check()
        try:
            tables.append(read_labels(path))
        except StudioError as error:
            if len(paths) == 1:
                raise
            found.rejects.append(Reject(str(path), f"{path.parent.name}/{path.name}", error.cause))
    found.files += paths
    joints = list(dict.fromkeys(part for table in tables for _, part in table.columns))
    if unknown := sorted({end for bone in bones for end in bone} - set(joints)):
        found.warnings.append(f"The skeleton in {_CONFIG} has bones to {unknown[0]!r}, which no table has.")
    slots = {name: slot for slot, name in enumerate(joints)}
    found.skeleton = make_skeleton("named", joints, [(slots[a], slots[b]) for a, b in bones if {a, b} <= slots.keys()])
    for table in tables:
        _add(table, slots, found, job)
    if any(len({who for who, _ in table.columns} - {_SCENE}) > 1 for table in tables):
        found.warnings.append(f"The animals' names were not written: each is an object of the class {_ANIMAL}.")
    return inventory_of(found, options, job)


def _read_config(path: Path, found: Annotations) -> tuple[str, list[tuple[str, str]]]:
    """The scorer and the bones."""
    if not path.is_file():
        return "", []
    found.files.append(path)
    try:
        fields = yaml.load(read_text(path), yaml.BaseLoader)
        return str(fields.get("scorer", "")), [(a.strip(), b.strip()) for a, b in fields.get("skeleton") or ()]
    except (yaml.YAMLError, ValueError, TypeError, AttributeError, RecursionError) as error:
        found.warnings.append(f"{_CONFIG} cannot be read, so the joints have no bones: {' '.join(str(error).split())}")
        return "", []


def _tables(place: Path, scorer: str, found: Annotations, job: Job) -> list[Path]:
    """One for each folder: the project's scorer's, or else the first."""
    by_folder: dict[Path, list[Path]] = {}
    for path in files_named(place, _TABLE, job, list_unreadable(place, found.rejects)) if place.is_dir() else [place]:
        by_folder.setdefault(path.parent, []).append(path)
    chosen, advice = [], "Save each as CSV, as pandas.read_hdf(FILE).to_csv(CSV) does."
    for paths in by_folder.values():
        tables = [each for each in paths if each.suffix.lower() != ".h5"]
        tables.sort(key=lambda each: each.stem.lower() != f"collecteddata_{scorer.lower()}")
        if not tables:
            name = f"{paths[0].parent.name}/{paths[0].name}"
            found.rejects.append(Reject(str(paths[0]), name, "only the CSV form of a table is read, and there is none"))
        chosen += tables[:1]
        found.warnings += [
            f"Passed over {each.parent.name}/{each.name}, and used {tables[0].name}." for each in tables[1:]
        ]
    if not chosen:
        cause = "its labels are only in .h5 files" if by_folder else "no CollectedData table was found here"
        raise StudioError(cause, place, advice=advice if by_folder else f"It must hold {DEEPLABCUT.looks_for}.")
    return chosen


def _add(table: LabelTable, slots: Mapping[str, int], found: Annotations, job: Job) -> None:
    found.rejects += table.rejects
    owners: dict[str, list[int]] = {}
    for column, (who, _) in enumerate(table.columns):
        owners.setdefault(who, []).append(column)
    seen: dict[str, int] = {}
    for line, image, points in table.frames:
        job.check()
        things = []
        for who, columns in owners.items():
            own = np.full((len(slots), 2), np.nan)
            own[[slots[table.columns[each][1]] for each in columns]] = points[columns]
            place = f"line {line}, {who}" if who else f"line {line}"
            things.append(
                thing_of(_SCENE if who == _SCENE else _ANIMAL, place, own, np.full(len(own), Visibility.VISIBLE))
            )
        try:
            if not any(things):
                raise StudioError(NO_JOINTS)
            picture = found.finder.find(image, table.path)
            if (first := seen.setdefault(picture.path, line)) != line:
                raise StudioError(f"line {line} lists it again, and line {first} was used")
            found.entries.append(Entry(picture, str(table.path), list(filter(None, things))))
        except StudioError as error:
            found.rejects.append(Reject(str(table.path), image, error.cause))


DEEPLABCUT = Source(
    "deeplabcut",
    "DeepLabCut",
    "a project with labeled-data and its CollectedData tables, of one animal or several",
    lambda path: any(spot(_place_of(path), _TABLE, depth=3)),
    _scan,
    (layout_option("detection"), *POSE_OPTIONS),
)

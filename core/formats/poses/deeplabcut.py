"""A DeepLabCut project: config.yaml, and under labeled-data each video's frames with a table of their joints."""

from __future__ import annotations

import os
import re
from collections.abc import Container, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import StudioError
from ...output.causes import Cause, Unfit
from ...output.plan import Reject
from ...pose.skeletons import make_skeleton
from ...run.jobs import Job
from ...sample import Visibility
from ...storage.walk import files_named, spot, subfolders
from ..annotation.finder import ImageFinder, images_root
from ..annotation.inventory import Annotations, inventory_of
from ..annotation.objects import Entry
from ..source import Inventory, Source, layout_option, list_unreadable
from .deeplabcut_table import CONFIG, SCENE, LabelTable, read_config, read_labels
from .things import NO_JOINTS, POSE_OPTIONS, thing_of

_TABLE = re.compile(r"^CollectedData.*\.(csv|h5)$", re.IGNORECASE)
_LABELLED = "labeled-data"
_ANIMAL = "animal"


def _project_of(source: Path) -> Path:
    """The source may be the project, its config, or something under labeled-data."""
    folder = source if source.is_dir() else source.parent
    return next((each.parent for each in (folder, folder.parent) if each.name.lower() == _LABELLED), folder)


def _place_of(source: Path) -> Path:
    """Where the tables are looked for. A project's training-datasets has them all again, joined into one."""
    place = source.parent if source.name.lower() == CONFIG else source
    inner = subfolders(place) if place.is_dir() else []
    return next((each for each in inner if each.name.lower() == _LABELLED), place)


def _scan(source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    project = _project_of(source)
    found = Annotations(ImageFinder(images_root(project, options["images"]), job))
    found.files = [project / CONFIG] if (project / CONFIG).is_file() else []
    scorer, bones = read_config(project / CONFIG, found.warnings) if found.files else ("", [])
    paths, tables = _tables(_place_of(source), scorer, found, job), list[LabelTable]()
    for path in paths:
        job.check()
        try:
            tables.append(read_labels(path))
        except StudioError as error:
            if len(paths) == 1:
                raise
            found.rejects.append(Reject.of_error(path, _called(path), error, Cause.BAD_ANNOTATION))
    found.files += paths
    joints = list(dict.fromkeys(part for table in tables for _, part in table.columns))
    if unknown := sorted({end for bone in bones for end in bone} - set(joints)):
        found.warnings.append(f"The skeleton in {CONFIG} has bones to {unknown[0]!r}, which no table has.")
    slots = {name: slot for slot, name in enumerate(joints)}
    found.skeleton = make_skeleton("named", joints, [(slots[a], slots[b]) for a, b in bones if {a, b} <= slots.keys()])
    seen: dict[str, str] = {}
    for table in tables:
        _add(table, slots, seen, found, job)
    _note_unlisted(_place_of(source), seen, found)
    if any(len({who for who, _ in table.columns} - {SCENE}) > 1 for table in tables):
        found.warnings.append(f"The animals' names were not written: each is an object of the class {_ANIMAL}.")
    return inventory_of(found, options, job)


def _called(table: Path) -> str:
    return f"{table.parent.name}/{table.name}"


def _tables(place: Path, scorer: str, found: Annotations, job: Job) -> list[Path]:
    """One for each folder: the project's scorer's, or else the first."""
    by_folder: dict[Path, list[Path]] = {}
    for path in files_named(place, _TABLE, job, list_unreadable(place, found.rejects)) if place.is_dir() else [place]:
        if not place.is_dir() or "training-datasets" not in path.relative_to(place).parts:
            by_folder.setdefault(path.parent, []).append(path)
    chosen, own = [], f"collecteddata_{scorer.lower()}"
    for paths in by_folder.values():
        tables = sorted((each for each in paths if each.suffix.lower() != ".h5"), key=lambda t: t.stem.lower() != own)
        if not tables:
            reason = "only the CSV form of a table is read, and there is none"
            found.rejects.append(Reject(str(paths[0]), _called(paths[0]), reason, cause=Cause.BAD_ANNOTATION))
        elif tables[1:]:
            why = f"is by the scorer in {CONFIG}" if tables[0].stem.lower() == own else "comes first"
            found.warnings.append(
                f"Of the {len(tables)} tables in its folder, {_called(tables[0])} was used, as it {why}."
            )
        chosen += tables[:1]
    if not by_folder:
        raise StudioError(
            "no CollectedData table was found here", place, advice=f"It must hold {DEEPLABCUT.looks_for}."
        )
    if not chosen:
        advice = "Save each as CSV, as pandas.read_hdf(FILE).to_csv(CSV) does."
        raise StudioError("its labels are only in .h5 files", place, advice=advice)
    return chosen


def _add(table: LabelTable, slots: Mapping[str, int], seen: dict[str, str], found: Annotations, job: Job) -> None:
    """`seen` has where each image was first listed, and gains this table's."""
    found.rejects += [replace(each, cause=Cause.BAD_ANNOTATION) for each in table.rejects]
    owners: dict[str, list[int]] = {}
    for column, (who, _) in enumerate(table.columns):
        owners.setdefault(who, []).append(column)
    for line, image, points in table.frames:
        job.check()
        things, place = [], f"line {line}"
        for who, columns in owners.items():
            own = np.full((len(slots), 2), np.nan)
            own[[slots[table.columns[each][1]] for each in columns]] = points[columns]
            name, states = SCENE if who == SCENE else _ANIMAL, np.full(len(own), Visibility.VISIBLE)
            if thing := thing_of(name, f"{place}, {who}" if who else place, own, states):
                things.append(thing)
        try:
            picture = found.finder.find(image, table.path)
            if not things:
                seen.setdefault(picture.relative, "")
                raise Unfit(NO_JOINTS, why=Cause.UNANNOTATED)
        except StudioError as error:
            found.rejects.append(Reject.of_error(table.path, image or place, error))
            continue
        if first := seen.get(picture.relative):
            reason = f"{place} lists it again, and {first} was used"
            found.rejects.append(Reject(str(table.path), image, reason, cause=Cause.REPEATED, frames=0))
        else:
            seen[picture.relative] = f"{place} of {_called(table.path)}"
            found.entries.append(Entry(picture, str(table.path), things))


def _note_unlisted(place: Path, seen: Container[str], found: Annotations) -> None:
    """A folder such as clip_labeled has copies with the joints drawn in."""
    start = os.path.join(place if place.is_dir() else place.parent, "")
    images = (found.finder.listed(each) for each in found.finder.files if each not in seen and "_labeled/" not in each)
    if unlisted := [each.relative for each in images if each.path.startswith(start)]:
        found.warnings.append(
            f"Passed over frames with no usable row in a table: {len(unlisted):,}, such as {unlisted[0]}."
        )


DEEPLABCUT = Source(
    "deeplabcut",
    "DeepLabCut",
    "a project with labeled-data and its CollectedData tables, of one animal or several",
    lambda path: any(spot(_place_of(path), _TABLE, depth=3)),
    _scan,
    (layout_option("detection"), *POSE_OPTIONS),
)

"""Class names from files beside the data."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import takewhile
from pathlib import Path

from ..errors import MediaError, StudioError
from ..records.dataset import Dataset
from ..records.shard import Shard
from ..records.split_names import SPLIT_WORDS
from ..storage.address import path_of
from ..storage.walk import files_in
from .class_names import ClassFile, read_class_file
from .class_yaml import YAML_NAME, is_config
from .decode.annotations import steps_of
from .guess import names
from .pieces import is_special
from .probe import Probe
from .spec import FeatureSpec, Part, Role
from .vocabulary import is_vocabulary_name

_FILE = re.compile(
    r"(label|class|categor|synset|names|vocabulary).*\.(txt|csv|tsv|json)$|\.(pbtxt|names|labels|ya?ml)$", re.IGNORECASE
)
_SUBFOLDER = re.compile(rf"{SPLIT_WORDS}|record|shard", re.IGNORECASE)
_BACKGROUND = re.compile(r"_*(background|bg|void|none|unlabell?ed|\?+)_*", re.IGNORECASE)
_GENERAL = {"label", "labels", "class", "classes"}
_MAX_FILES = 12
_MAX_FILE_BYTES = 2 << 20


def datasets_in(dataset: Dataset, group_of: Mapping[Path, int]) -> list[tuple[list[Shard], list[Path]]]:
    """The shards of each, and the folders where files that describe them may lie, the nearest first.

    Within a group of files, each manifest's shards are one. The others are told apart only where their folders name
    different classes.
    """
    root, files_of = dataset.root, cache(lambda folder: class_files_in([folder]))

    @cache
    def home(folder: Path) -> Path | None:
        below_root = takewhile(lambda each: each != root, (folder, *folder.parents))
        return next((each for each in below_root if files_of(each)), None)

    homes = {shard: home(shard.file.path.parent) for shard in dataset.shards if not shard.file.manifest}
    classes = {each: repr([file.names for file in files_of(each)]) for each in set(homes.values()) if each}
    own = {shard: each for shard, each in homes.items() if each} if len(set(classes.values())) > 1 else {}
    groups: dict[tuple[int, Path | str | None], list[Shard]] = {}
    for shard in dataset.shards:
        source = classes[own[shard]] if shard in own else shard.file.manifest
        groups.setdefault((group_of[shard.file.path], source), []).append(shard)
    return [(shards, _folders_of(shards[0], homes.get(shards[0]), root)) for shards in groups.values()]


def _folders_of(first: Shard, home: Path | None, root: Path) -> list[Path]:
    folders = [first.file.path.parent, home or root, root]
    if _SUBFOLDER.search(root.name):
        folders.append(root.parent)
    return list(dict.fromkeys(folders))


def class_files_in(folders: Sequence[Path]) -> list[ClassFile]:
    paths: list[Path] = []
    for folder in folders:
        with contextlib.suppress(OSError):
            paths += files_in(folder, _FILE.search)
    found = []
    # A file that was written for the records comes before one for the YOLO tree that they were made from.
    for path in sorted(paths, key=_is_yaml)[:_MAX_FILES]:
        with contextlib.suppress(OSError, StudioError):
            if path.stat().st_size <= _MAX_FILE_BYTES and (not _is_yaml(path) or is_config(path)):
                file = read_class_file(path)
                # A label for each picture repeats itself, and other .pbtxt files are no lists.
                distinct = len(set(file.names.values())) > 0.9 * len(file.names)
                if distinct and (file.numbered or path.suffix.lower() != ".pbtxt") and not _is_of_tokens(file):
                    found.append(file)
    return found


def _is_yaml(path: Path) -> bool:
    return bool(YAML_NAME.search(path.name))


def _is_of_tokens(file: ClassFile) -> bool:
    return is_vocabulary_name(file.path.name) and any(map(is_special, file.names.values()))


def wants_classes(spec: FeatureSpec) -> bool:
    return spec.role in (Role.LABEL, Role.MASK) or Part.CLASS_ID in spec.parts or "class" in spec.columns


def with_class_file(spec: FeatureSpec, file: ClassFile, first: int) -> FeatureSpec:
    spec = replace(spec, class_file=str(file.path), bare_classes=not file.numbered)
    return replace(spec, first_class=first, class_names=file.counted_from(first))


def with_classes_beside(probe: Probe, specs: Sequence[FeatureSpec], files: Sequence[ClassFile]) -> list[FeatureSpec]:
    """Give each spec the nearest file that has a name for its class numbers and agrees with the records' names."""
    files = [file for file in files if all(each.vocabulary_file != str(file.path) for each in specs)]
    wanting = [each for each in specs if wants_classes(each) and not each.class_names] if files else []
    labels = [each for each in wanting if each.role is Role.LABEL and probe.features(each.key)]
    labels = [each for each in labels if _seen(probe, each)]
    named = {}
    for spec in wanting:
        seen = _seen(probe, spec)
        semantic = spec.role is Role.MASK and not spec.instances
        if not (seen or spec.parts.get(Part.CLASS_ID) or (semantic and not labels)):
            continue
        own = set(names.words(spec.class_key))
        for file in sorted(files, key=lambda each: -len(own.intersection(names.words(each.path.stem)) - _GENERAL)):
            # Of several labels, the file is for the one whose key its name is nearest to.
            if spec in labels and names.by_nearness(file.path.stem, [each.key for each in labels])[0] != spec.key:
                continue
            if found := _fitted(spec, file, seen):
                named[spec.key] = found
                break
    return [named.get(each.key, each) for each in specs]


def _seen(probe: Probe, spec: FeatureSpec) -> dict[int, str]:
    """Class numbers in the probed records, with the names that those give them."""
    seen: dict[int, str] = {}
    for example in probe.examples:
        with contextlib.suppress(MediaError):
            for step in steps_of(example, spec)[:8]:
                own = spec.role is Role.LABEL
                labels = step.own_labels() if own else step.labels(len(step.numbers(Part.CLASS_ID)))
                seen |= {label.id: label.name for label in labels if label.id is not None}
    return {number: name for number, name in seen.items() if number >= 0}


def first_class_of(spec: FeatureSpec, file: ClassFile, seen: dict[int, str]) -> tuple[int, str]:
    """The number of a bare list's first name, and why."""
    for first in (0, 1):
        if any(name and file.names.get(number - first) == name for number, name in seen.items()):
            return first, "the records' own names agree"
    if 0 in seen:
        return 0, "a record has class 0"
    if len(file.names) in seen:
        return 1, f"a record has class {len(file.names)}"
    if _BACKGROUND.fullmatch(file.names[0]):
        return 0, "the first name is the background"
    if spec.key.startswith("image/object/"):
        return 1, "the Object Detection API does"
    return 0, "most lists do"


def _fitted(spec: FeatureSpec, file: ClassFile, seen: dict[int, str]) -> FeatureSpec | None:
    first, why = (0, "") if file.numbered else first_class_of(spec, file, seen)
    table = file.counted_from(first)
    known = [number for number in seen if number in table]
    named = [number for number in known if seen[number]]
    if len(known) < 0.5 * len(seen) or (named and not any(seen[number] == table[number] for number in named)):
        return None
    note = f"class names from {file.path.name}" + f", counted from {first} as {why}" * bool(why)
    unproven = not file.numbered and not named
    spec = replace(spec, guessed=spec.guessed or unproven, reason=f"{spec.reason}; {note}")
    return with_class_file(spec, file, first)


def with_chosen_classes(probe: Probe, spec: FeatureSpec, first: int | None) -> FeatureSpec:
    """Read the spec's `class_file`. Without `first`, where a bare list starts is guessed."""
    if not spec.class_file:
        return replace(spec, class_names={}, bare_classes=False)
    file = read_class_file(path_of(spec.class_file))
    if first is None and not file.numbered:
        first = first_class_of(spec, file, _seen(probe, replace(spec, class_names={})))[0]
    return with_class_file(spec, file, first or 0)

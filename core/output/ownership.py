"""Which files in an output folder are ours. No other is ever replaced or removed."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from ..errors import StudioError
from ..records.listing import record_files_in
from ..records.manifest import MANIFEST_NAME, REJECTED_NAME, DamagedManifestError, Manifest, read_manifest
from ..records.names import INDEX_FOLDER, index_names
from ..storage.files import first_few
from ..storage.stamp import Stamp
from .companions import CLASS_NAMES, LABEL_MAP_NAME, RECIPE_NAME, class_names_text, label_map
from .item_list import ITEM_LIST_NAME
from .plan import Plan

_KEYPOINT = re.compile(rb"  keypoints \{\n.*\n.*\n  \}\n")
_NAMES_SHOWN = 6


def manifest_in(folder: Path) -> Manifest | None:
    """One that cannot be read counts as none."""
    try:
        return read_manifest(folder)
    except StudioError:
        return None


def digests_of(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}


def has_content(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def shard_names(files: Collection[str]) -> list[str]:
    """With those of their indexes."""
    return [name for file in files for name in (file, *index_names(file))]


def own_names(folder: Path) -> set[str]:
    """Of the files that the folder's manifest vouches for, the manifest apart."""
    manifest = manifest_in(folder)
    if manifest is None:
        return set()
    names = (RECIPE_NAME, CLASS_NAMES, LABEL_MAP_NAME) if manifest.files is None else manifest.files
    small = {path.name: path.read_bytes() for path in folder.iterdir() if path.name in names and path.is_file()}
    if manifest.files is None:
        unchanged = [name for name, data in small.items() if _follows_from(manifest, name, data)]
    else:
        unchanged = [name for name, digest in digests_of(small).items() if manifest.files[name] == digest]
    return {*shard_names([shard.file for _, shard in manifest.shards()]), REJECTED_NAME, ITEM_LIST_NAME, *unchanged}


def replaceable_names(folder: Path, inputs: Stamp) -> set[str]:
    """A list of classes that we once wrote may be what the next build reads."""
    return own_names(folder) - {name for name in (CLASS_NAMES, LABEL_MAP_NAME) if inputs.includes(folder / name)}


def _follows_from(manifest: Manifest, name: str, data: bytes) -> bool:
    """For a manifest of release 0.1.0, which does not list the small files."""
    if name == RECIPE_NAME:
        return data.startswith(b"version = 1\nkind = ")
    if name == LABEL_MAP_NAME:
        return _KEYPOINT.sub(b"", data) == label_map(manifest.classes)
    return data == class_names_text(manifest.classes)


def remove(folder: Path, names: Collection[str]) -> None:
    # The names come from a manifest, which anyone can edit, so they are matched and never joined to a path.
    doomed, indexes = set(names), folder / INDEX_FOLDER
    inner = list(indexes.iterdir()) if indexes.is_dir() else []
    for path in [*folder.iterdir(), *inner]:
        if path.relative_to(folder).as_posix() in doomed:
            path.unlink()
    if inner and not indexes.is_symlink() and not any(indexes.iterdir()):
        indexes.rmdir()


def fitted_to(plan: Plan, folder: Path) -> Plan:
    """Without the small files that the folder has from elsewhere already. Raises if it would harm what is not ours."""
    if not folder.is_dir():
        return plan
    own = replaceable_names(folder, plan.inputs)
    try:
        if read_manifest(folder):
            own.add(MANIFEST_NAME)
    except DamagedManifestError:
        own |= {MANIFEST_NAME, REJECTED_NAME}
    if manifest_in(folder) is None and (old := record_files_in(folder)):
        cause = f"holds shards that no readable manifest lists, and that would be read with the new ones: {_some(old)}"
        raise StudioError(cause, folder, advice="Move or remove them, or choose another folder.")
    files = {name: data for name, data in plan.files.items() if name in own or not has_content(folder / name, data)}
    wanted = [*files, MANIFEST_NAME, REJECTED_NAME, *shard_names([shard.file for shard in plan.shards])]
    _check_free(folder, [name for name in wanted if name not in own])
    return replace(plan, files=files)


def changed_files(plan: Plan, old: Manifest, folder: Path) -> dict[str, bytes]:
    """The small files that an append must write. Raises if it would harm what is not ours."""
    digests, own = digests_of(plan.files), replaceable_names(folder, plan.inputs)
    files = {
        name: data
        for name, data in plan.files.items()
        if digests[name] != (old.files or {}).get(name) and not has_content(folder / name, data)
    }
    _check_free(folder, [name for name in (*files, *shard_names([s.file for s in plan.shards])) if name not in own])
    return files


def _check_free(folder: Path, names: Collection[str]) -> None:
    if taken := [name for name in names if os.path.lexists(folder / name)]:
        cause = f"the build would replace {_some(taken)}, and replaces only what it wrote itself and does not read"
        raise StudioError(cause, folder, advice="Choose another folder, or move what is in the way.")


def strangers(folder: Path) -> list[str]:
    """A note on the record files beside a finished dataset that are no part of it."""
    others = sorted(set(record_files_in(folder)) - own_names(folder))
    note = f"The folder also holds {_some(others)}, which this build did not write, and which a glob would read too."
    return [note] if others else []


def _some(names: list[str]) -> str:
    return first_few(names, _NAMES_SHOWN)

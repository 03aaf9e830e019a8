"""From files, folders and globs to the shards of one dataset, each with its split."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ..errors import NotRecordsError, StudioError, os_error
from ..run.jobs import Job
from ..storage.address import is_remote, path_of
from ..storage.files import counted, natural_key
from ..storage.source import LocalFile
from ..storage.walk import files_in, matching, walk
from .counts import tfds_length, tfds_lengths
from .identify import identify
from .manifest import MANIFEST_NAME, DamagedManifestError, Manifest, read_manifest
from .names import NEVER_RECORDS, RECORD_NAME
from .record_file import RecordFile
from .split_names import split_in, split_order


@dataclass(frozen=True)
class Listing:
    name: str
    root: Path
    """The deepest folder that holds all the files."""
    files: tuple[RecordFile, ...]
    skipped: tuple[StudioError, ...]
    """Files that were named, or are named like records, and cannot be read as such."""
    manifests: Mapping[Path, Manifest]
    """Each that lists one of the files, or that lies in an opened folder and has lost all its own, by its path."""
    unreadable: tuple[StudioError, ...]
    """Manifests beside the files that cannot be read."""
    opened_folders: tuple[Path, ...] = ()


def list_files(paths: Sequence[str | Path], job: Job, skipped: list[StudioError] | None = None) -> Listing:
    """A list given as `skipped` learns of every file that was refused, even when that leaves no dataset."""
    job.begin("Looking for records", unit="files")
    files: dict[str, RecordFile] = {}
    skipped = [] if skipped is None else skipped
    emptied: dict[Path, Manifest] = {}
    remote, opened = _remote([str(each) for each in paths if is_remote(each)], skipped, job)
    for given in map(str, paths):
        files |= {str(file.path): file for file in remote.get(given, ())}
        for path, expected in () if given in remote else _candidates(given, len(paths) == 1, skipped, job):
            if path.name == MANIFEST_NAME and not expected:
                emptied |= _without_any_shard(path)
                continue
            try:
                files.setdefault(os.path.realpath(path), identify(LocalFile.at(path), expected))
            except (StudioError, OSError) as error:
                if expected or not isinstance(error, NotRecordsError):
                    skipped.append(os_error(error, path) if isinstance(error, OSError) else error)
    if not files:
        raise skipped[0] if skipped else _nothing_found(paths)
    root = _common_folder([file.path.parent for file in files.values()])
    manifests, unreadable = _manifests_near(list(files.values()))
    listed = {
        path.parent / shard.file: (split, path, shard.records)
        for path, each in manifests.items()
        for split, shard in each.shards()
    }
    named, lengths = [], cache(tfds_lengths)
    for file in files.values():
        split, manifest, stated = listed.get(file.path, ("", None, None))
        if file.is_remote and stated is None:
            stated = tfds_length(file.path.name, lengths(file.path.parent))
        split = split or _split_of(file.path, root)
        named.append(replace(file, split=split, manifest=manifest, stated_records=stated if file.is_remote else None))
    used = {file.manifest: manifests[file.manifest] for file in named if file.manifest} | emptied
    if len(paths) == 1:
        named.sort(key=lambda file: (split_order(file.split), natural_key(str(file.path))))
    opened += [Path(os.path.abspath(each)) for each in paths if os.path.isdir(each)]
    name = _name(paths, root, len(named), [*opened, named[0].path])
    return Listing(name, root, tuple(named), tuple(skipped), used, unreadable, tuple(opened))


def _remote(
    addresses: Sequence[str], skipped: list[StudioError], job: Job
) -> tuple[dict[str, list[RecordFile]], list[Path]]:
    if not addresses:
        return {}, []
    from .remote_listing import remote_files

    files, folders = remote_files(addresses, skipped, job)
    return dict(zip(addresses, files, strict=True)), [*folders]


def record_files_in(folder: Path) -> list[str]:
    """The names of the files directly in it that hold records, or are named as if they did."""
    names = []
    for path in files_in(folder, lambda name: not NEVER_RECORDS.search(name)):
        with suppress(StudioError, OSError):
            if RECORD_NAME.search(path.name) or (not is_remote(path) and identify(LocalFile.at(path), expected=False)):
                names.append(path.name)
    return sorted(names, key=natural_key)


def _without_any_shard(path: Path) -> dict[Path, Manifest]:
    with suppress(StudioError):
        manifest = read_manifest(path.parent)
        if manifest and not any(os.path.lexists(path.parent / shard.file) for _, shard in manifest.shards()):
            return {path: manifest}
    return {}


def _nothing_found(paths: Sequence[str | Path]) -> StudioError:
    place = ", ".join(str(path) for path in paths)
    manifest = read_manifest(path_of(paths[0])) if paths else None
    if manifest is not None and not manifest.finished:
        return StudioError("this dataset is unfinished, and has no shard yet", place, advice="Resume its build.")
    if manifest is not None and (shards := manifest.shards()):
        return StudioError(f"its {MANIFEST_NAME} lists {counted(len(shards), 'shard')}, and none is there", place)
    return NotRecordsError("no TFRecord file was found here", place)


def _candidates(given: str, alone: bool, skipped: list[StudioError], job: Job) -> Iterator[tuple[Path, bool]]:
    if given.lower().startswith("file://"):
        from urllib.request import url2pathname

        given = url2pathname(given[len("file://") :])
    if (scheme := re.match(r"[a-z][a-z0-9]+:/", given, re.IGNORECASE)) and not os.path.exists(given):
        cause = "only local files and gs://, s3://, https:// and http:// addresses can be opened"
        advice = "Mount it as a folder, or copy the files to this machine."
        raise StudioError(cause, f"{scheme[0]}/…", advice=advice)
    name = given if os.path.exists(given) else os.path.expanduser(given)
    literal = os.path.exists(name)
    matches = [name] if literal else matching(name)
    if not matches:
        raise StudioError("no file matches" if glob.escape(name) != name else "no such file or folder", given)
    for match in (Path(os.path.abspath(match)) for match in matches):
        if match.is_dir():
            yield from _files_under(match, skipped, job)
        elif not match.is_file():
            if literal:
                raise StudioError("not a regular file", given, advice="Save the data to a file first.")
        # A shell expands `folder/*` to everything in it, label files included.
        elif (literal and alone) or not NEVER_RECORDS.search(match.name):
            yield match, literal or bool(RECORD_NAME.search(match.name))


def _files_under(folder: Path, skipped: list[StudioError], job: Job) -> Iterator[tuple[Path, bool]]:
    def unreadable(name: str, error: OSError) -> None:
        skipped.append(os_error(error, folder / name))

    def wanted(name: str) -> bool:
        return name == MANIFEST_NAME or not NEVER_RECORDS.search(name)

    try:
        for _, entry in walk(folder, job, unreadable, wanted):
            job.check()
            expected = bool(RECORD_NAME.search(entry.name))
            if os.path.isfile(entry) or (expected and not os.path.exists(entry)):
                yield Path(entry.path), expected
    except OSError as error:
        unreadable("", error)


def _common_folder(folders: Sequence[Path]) -> Path:
    if any(map(is_remote, folders)):
        above = (each for each in (folders[0], *folders[0].parents) if is_remote(each))
        return next((each for each in above if all(folder.is_relative_to(each) for folder in folders)), folders[0])
    try:
        return Path(os.path.commonpath(folders))
    except ValueError:  # They are on different drives.
        return folders[0]


def _manifests_near(files: Sequence[RecordFile]) -> tuple[dict[Path, Manifest], tuple[StudioError, ...]]:
    """In the files' folders and in those above them, the nearer ones last; and the errors of the damaged ones."""
    own = dict.fromkeys(file.path.parent for file in files)
    manifests, unreadable = {}, list[StudioError]()
    for folder in dict.fromkeys([*(each.parent for each in own if each.parent not in own), *own]):
        try:
            if manifest := read_manifest(folder):
                manifests[folder / MANIFEST_NAME] = manifest
        except DamagedManifestError as error:
            unreadable += [error] if folder in own else []
    return manifests, tuple(unreadable)


def _split_of(path: Path, root: Path) -> str:
    """By the file's name, or else by the nearest folder's."""
    return split_in(path.parts[len(root.parts) - 1 :] if path.is_relative_to(root) else [path.name], strict=True)


def _name(paths: Sequence[str | Path], root: Path, count: int, found: Sequence[Path]) -> str:
    if len(paths) == 1 and is_remote(paths[0]) and path_of(paths[0]) in found:
        return path_of(paths[0]).name
    if len(paths) == 1 and os.path.exists(paths[0]):
        return Path(os.path.abspath(paths[0])).name or str(paths[0])
    return f"{root.name} ({counted(count, 'file')})"

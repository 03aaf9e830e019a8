"""What lies in a remote folder. Answers are remembered until the next dataset is opened."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import obstore

from ...run.jobs import Job
from ..address import BUCKETS, RemotePath
from . import blocks, requests
from .access import Store
from .file import RemoteFile
from .requests import Refused, at_once, request

if TYPE_CHECKING:
    from obstore import ObjectMeta

_PAGE = 1000
# A look beside one file must not list a million others.
_PAGES_BESIDE = 4
_USUAL_NAMES = ("label_map.pbtxt", "labels.txt", "classes.txt")


@dataclass
class _Folder:
    files: dict[str, RemoteFile | None] = field(default_factory=dict)
    """None for a name that was asked for in vain."""
    whole: bool = False


_folders: dict[RemotePath, _Folder] = {}
_signed_servers: set[tuple[str, ...]] = set()


def start_afresh() -> None:
    _folders.clear()
    _signed_servers.clear()
    requests.start_afresh()
    blocks.note_opening()


def note_alone(file: RemoteFile) -> None:
    """Its address was signed, which gives no right to anything beside it."""
    _signed_servers.add(file.path.parts[:2])


def files_under(folder: RemotePath, job: Job, depth: int | None = None) -> list[RemoteFile]:
    """In a bucket, down to `depth`, where 1 is the folder's own files."""
    files: list[RemoteFile] = []
    for page, _ in _pages(folder, depth):
        files += page
        job.advance(len(page))
    # Consoles mark a folder with an empty object, whose closing slash obstore drops.
    holders = {parent for each in {file.path.parent for file in files} for parent in (each, *each.parents)}
    files = [file for file in files if file.size or file.path not in holders]
    found = {folder: _Folder(whole=True)}
    for file in files:
        found.setdefault(file.path.parent, _Folder(whole=True)).files[file.path.name] = file
    _folders.update(found)
    return files


def file_at(path: RemotePath) -> RemoteFile | None:
    """None too where it may not be read: servers say that of missing files."""
    folder = _folder(path.parent)
    if path.name not in folder.files and not folder.whole:
        try:
            folder.files[path.name] = RemoteFile.at(path, optional=True)
        except Refused:
            folder.files[path.name] = None
    return folder.files.get(path.name)


def names_in(path: RemotePath) -> list[str]:
    """Of its files. Where it cannot be listed in full, the usual names of class files are tried."""
    if not (folder := _folder(path)).whole:
        at_once(file_at, (path / name for name in _USUAL_NAMES))
    return [name for name, file in folder.files.copy().items() if file]


def first_there(paths: Sequence[RemotePath]) -> RemotePath | None:
    """Those of one folder that cannot be listed are asked for at once."""
    found = map(file_at, paths) if is_listed(paths[0].parent) else at_once(file_at, paths)
    return next((file.path for file in found if file), None)


def is_listed(path: RemotePath) -> bool:
    """Otherwise nobody can tell what it lacks."""
    return path.scheme in BUCKETS and _folder(path).whole


def _folder(path: RemotePath) -> _Folder:
    if (folder := _folders.get(path)) is None:
        folder = _Folder(whole=path.parts[:2] in _signed_servers)
        with suppress(Refused):
            pages = _pages(path, 1, optional=True) if path.scheme in BUCKETS else iter(())
            for _, (files, folder.whole) in zip(range(_PAGES_BESIDE), pages, strict=False):
                folder.files.update((file.path.name, file) for file in files)
        _folders[path] = folder
    return folder


def _pages(folder: RemotePath, depth: int | None, optional: bool = False) -> Iterator[tuple[list[RemoteFile], bool]]:
    """Each with whether it is the last. obstore gives pages only of whole trees, so deeper folders are leapt over."""
    after, bucket = None, RemotePath(*folder.parts[:2])
    levels = None if depth is None else len(folder.parts) - 2 + depth
    while True:
        page = request(folder, partial(_page, after), optional=optional)
        near = (each for each in page if levels is None or each["path"].count("/") < levels)
        yield [RemoteFile.of(bucket / each["path"], each) for each in near], len(page) < _PAGE
        if len(page) < _PAGE:
            return
        parts = (after := page[-1]["path"]).split("/")
        if levels is not None and len(parts) > levels:
            after = max(after, "/".join([*parts[:levels], "\U0010ffff"]))


async def _page(after: str | None, store: Store, key: str) -> list[ObjectMeta]:
    async for page in obstore.list(store, key or None, offset=after, chunk_size=_PAGE):
        return list(page)
    return []

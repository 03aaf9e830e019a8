"""The names of files and folders that are not on this machine."""

from __future__ import annotations

import errno
import io
import os
import re
import stat
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import StudioError, without_secrets

if TYPE_CHECKING:
    from .remote.file import RemoteFile

if TYPE_CHECKING or sys.version_info >= (3, 12):
    _SystemPath = Path
else:
    _SystemPath = type(Path())

BUCKETS = ("gs", "s3")
# A path keeps only one of the two slashes.
_START = re.compile(r"(gs|s3|https?):[/\\]+", re.IGNORECASE)


def is_remote(path: str | os.PathLike[str]) -> bool:
    return _START.match(os.fspath(path)) is not None


def require_local(path: Path, what: str) -> None:
    """By now an address may have been taken for a relative path, and made absolute."""
    for place, part in enumerate(path.parts[:-1]):
        if is_remote(f"{part}/") and not os.path.exists(Path(*path.parts[: place + 1])):
            address = path_of("/".join(path.parts[place:]))
            raise StudioError(f"{what} must be on this machine", address, advice="A mounted bucket will do.")


def whole_address(text: str) -> str:
    """As it was typed, with its secrets."""
    return _START.sub(lambda found: f"{found[1].lower()}://", text.strip(), count=1)


def path_of(text: str | os.PathLike[str]) -> Path:
    """For what the user has given, or `str` has made of a path. Never for text that was found in data."""
    text = os.fspath(text)
    return RemotePath(without_secrets(whole_address(text), "")) if is_remote(text) else Path(text)


def real_name(path: str | os.PathLike[str]) -> str:
    """The same by whichever way the file was reached."""
    return str(path_of(path)) if is_remote(path) else os.path.realpath(path)


class RemotePath(_SystemPath):
    """An address without its secrets. It can be joined and split as any path, and a small file can be read by it."""

    def __str__(self) -> str:
        text = super().__str__()
        return whole_address(text.replace(os.sep, "/")) if is_remote(text) else text

    @property
    def scheme(self) -> str:
        return self.parts[0].removesuffix(":")

    @property
    def key(self) -> str:
        """Within its bucket."""
        return "/".join(self.parts[2:])

    @property
    def parent(self) -> RemotePath:
        return super().parent if self.key else self

    def relative_to(self, *other: Any, **options: Any) -> Any:
        return Path(*self.parts).relative_to(Path(*other), **options)

    def is_relative_to(self, *other: Any) -> bool:
        return Path(*self.parts).is_relative_to(Path(*other))

    def _file(self) -> RemoteFile:
        from .remote.folders import file_at

        if not is_remote(self) or (file := file_at(self)) is None:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(self))
        return file

    def stat(self, **_: Any) -> os.stat_result:
        file = self._file()
        times = {"st_mtime_ns": file.modified_ns, "st_ctime_ns": file.modified_ns}
        return os.stat_result((stat.S_IFREG, 0, 0, 1, 0, 0, file.size, 0, 0, 0), times)

    def is_file(self, **_: Any) -> bool:
        try:
            self._file()
        except FileNotFoundError:
            return False
        return True

    exists = is_file

    def open(self, mode: str = "r", *_: Any, **__: Any) -> Any:
        if mode != "rb":
            raise StudioError("a remote file can only be read", self)
        return io.BytesIO(self.read_bytes())

    def read_bytes(self) -> bytes:
        from .remote.requests import Denied

        try:
            return (file := self._file()).read(0, file.size)
        except Denied:
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(self)) from None

    def glob(self, pattern: Any, **_: Any) -> Any:
        """The files directly in it."""
        return (path for path in self.iterdir() if fnmatchcase(path.name, pattern))

    def iterdir(self) -> Any:
        """Its files."""
        from .remote.folders import names_in

        paths: Iterator[Path] = (self / name for name in names_in(self))
        return paths

"""A ByteSource for a file in a bucket or on a web server."""

from __future__ import annotations

import hashlib
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import obstore

from ...errors import FileChangedError, RemoteError
from ..address import RemotePath
from . import blocks
from .access import Store
from .requests import Missing, PastTheEnd, at_once, request

if TYPE_CHECKING:
    from obstore import GetOptions, ObjectMeta

_REQUEST_BYTES = 4 << 20
_MOST_AHEAD = 16 << 20
_RUNS_KEPT = 256
_runs: dict[tuple[object, int], int] = {}
"""By a file's version and the offset where a fetch ended: how many bytes were fetched in a row up to there."""


@dataclass(frozen=True)
class RemoteFile:
    """Every answer is compared with the version that was opened, and the cache is keyed by it."""

    path: RemotePath
    size: int
    modified_ns: int
    tag: str
    """The server's ETag."""
    url: str = field(default="", repr=False)
    """A web address with its secrets."""
    opening: str = ""
    """Where the server gives neither tag nor time, this keeps the cache from outlasting one opening."""

    @classmethod
    def of(cls, path: RemotePath, meta: ObjectMeta, url: str = "") -> RemoteFile:
        # A listing has milliseconds, and a header has none.
        modified, tag = int(meta["last_modified"].timestamp()) * 10**9, (meta["e_tag"] or "").removeprefix("W/")
        return cls(path, meta["size"], modified, tag.strip('"'), url, "" if tag or modified else uuid.uuid4().hex)

    @classmethod
    def at(cls, path: RemotePath, url: str = "", optional: bool = False) -> RemoteFile:
        """It asks for the first block, since an address that is signed for reading allows no other request."""
        try:
            meta, data = request(path, partial(_get, range(blocks.FIRST_BYTES)), url, optional)
        except PastTheEnd:
            meta, data = request(path, partial(_get, None), url, optional)
        file = cls.of(path, meta, url)
        file._keep(range(len(data)), data)
        return file

    @cached_property
    def version(self) -> tuple[object, ...]:
        # A query may be what tells two files apart.
        query = hashlib.sha256(urlsplit(self.url).query.encode()).hexdigest()
        return str(self.path), self.size, self.tag or self.modified_ns, query, self.opening

    def check_unchanged(self) -> None:
        """Asking costs a request for each file, and a change is noticed at the next fetch."""

    def read(self, offset: int, size: int) -> bytes:
        wanted = list(blocks.blocks_over(offset, offset + size, self.size))
        found = {block: blocks.load(self.version, block) for block in wanted}
        if missing := [block for block in wanted if found[block] is None]:
            for fetched in at_once(self._fetch, _joined(missing + self._ahead_of(missing))):
                found |= fetched
        views = (
            memoryview(found[block] or b"")[max(offset - block.start, 0) : offset + size - block.start]
            for block in wanted
        )
        return b"".join(views)

    @contextmanager
    def reading(self) -> Iterator[Callable[[memoryview, int], int]]:
        def read_into(target: memoryview, offset: int) -> int:
            data = self.read(offset, len(target))
            target[: len(data)] = data
            return len(data)

        yield read_into

    def _ahead_of(self, missing: list[range]) -> list[range]:
        """A long read in order gets few large requests at once. At most a fifth of it is fetched in vain."""
        start, end = missing[0].start, missing[-1].stop
        before = _runs.pop((self.version, start), 0)
        further = blocks.blocks_over(end, end + min(before // 4, _MOST_AHEAD) * (before >= _REQUEST_BYTES), self.size)
        ahead = [block for block in further if not blocks.has(self.version, block)]
        if len(_runs) > _RUNS_KEPT:
            _runs.clear()
        end = ahead[-1].stop if ahead else end
        _runs[self.version, end] = before + end - start
        return ahead

    def _fetch(self, span: range) -> dict[range, bytes]:
        try:
            meta, data = request(self.path, partial(_get, span), self.url)
        except (Missing, PastTheEnd):
            raise self._changed() from None
        now = self.of(self.path, meta)
        same = now.tag == self.tag if now.tag and self.tag else now.modified_ns == self.modified_ns
        if now.size != self.size or not same:
            raise self._changed()
        if len(data) != len(span):
            raise RemoteError(f"the server sent {len(data):,} bytes in place of {len(span):,}", self.path)
        return self._keep(span, data)

    def _keep(self, span: range, data: bytes) -> dict[range, bytes]:
        kept = {}
        for block in blocks.blocks_over(span.start, span.stop, self.size):
            kept[block] = data[block.start - span.start : block.stop - span.start]
            if len(kept[block]) == len(block):
                blocks.store(self.version, block, kept[block])
        blocks.note_fetched(len(data))
        return kept

    def _changed(self) -> FileChangedError:
        cause = "the file was changed or removed on the server after it was opened"
        return FileChangedError(cause, self.path, advice="Reload it.")


async def _get(span: range | None, store: Store, key: str) -> tuple[ObjectMeta, bytes]:
    options: GetOptions = {"range": (span.start, span.stop)} if span else {}
    answer = await obstore.get_async(store, key, options=options)
    meta = answer.meta
    # Without a range it is only asked whether the file is empty.
    return meta, bytes(await answer.bytes_async()) if span else b""


def _joined(wanted: list[range]) -> list[range]:
    spans: list[range] = []
    for block in wanted:
        if spans and spans[-1].stop == block.start and len(spans[-1]) < _REQUEST_BYTES:
            block = range(spans.pop().start, block.stop)
        spans.append(block)
    return spans

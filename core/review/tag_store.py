"""Keep a dataset's tags in the user's data folder, and pass them to and from a file of the user's choice."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial, reduce
from operator import or_
from pathlib import Path

import numpy as np

from ..errors import StudioError
from ..records.dataset import Dataset, short_name
from ..records.shard import Shard
from ..sample import Array
from ..storage.address import path_of, real_name
from ..storage.files import counted, folded
from ..storage.home import data_folder, name_for
from .stored import FileVersion, held, word_for
from .tag_file import FileTags, read_tag_file, write_tag_file
from .tags import Tags


@dataclass(frozen=True)
class Found:
    tags: Tags
    aside: Tags
    """Those that were given to another version of a file, as they would fall on the present one."""
    changed: tuple[str, ...] = ()
    """The names of those files."""
    beyond: int = 0
    """How many tags were given to records past a file's present end."""

    def note(self) -> str:
        if not self.changed:
            return ""
        more = f" and {counted(len(self.changed) - 1, 'more file')}" if self.changed[1:] else ""
        return f"The tags of {self.changed[0]}{more} are kept aside and not used: it has changed since they were given."


class TagStore:
    """One file for each folder of records, so that a split has the same tags whether it is opened alone or not.

    Only changes are written, so two windows on one dataset do not undo each other's work. Any thread may use it.
    """

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._versions: dict[Shard, FileVersion] = {}
        self._lock = threading.Lock()
        self._waiting: list[Callable[[], None]] = []

    def note(self, added: Tags, removed: Tags) -> None:
        """It takes no time. `flush` writes what was noted, in order."""
        self._waiting.append(partial(self._write, added, removed))

    def note_answer(self, given: bool) -> None:
        """Whether the user has said what to do with the tags that are aside. They stay, and are not told of again."""
        self._waiting.append(partial(self._write_answer, given))

    @property
    def is_behind(self) -> bool:
        return bool(self._waiting)

    def flush(self) -> None:
        """What could not be written stays noted."""
        with self._lock:
            while self._waiting:
                self._waiting[0]()
                del self._waiting[0]

    def exists(self) -> bool:
        """Whether anything is stored for the dataset's folders. It need not be indexed."""
        return any(path.exists() for path in self._folders((shard, range(0)) for shard in self._dataset.shards))

    def read(self) -> Found:
        """Of the records that are indexed."""
        pairs = [
            (shard, span, entry)
            for path, spans in self._folders(self._dataset.spans()).items()
            for entry in _stored(path)
            if entry.file in spans
            for shard, span in [spans[entry.file]]
        ]
        return self._found(pairs, FileVersion.is_surely)

    def save_as(self, path: Path, tags: Tags) -> None:
        shares = ((shard, tags.within(span)) for shard, span in self._dataset.spans())
        entries = [FileTags(short_name(s.file.path, self._dataset), self._version(s), own) for s, own in shares if own]
        write_tag_file(path, entries)

    def load_from(self, path: Path) -> tuple[Found, list[str]]:
        """The tags that a saved file has for this dataset, and the names of its files that are not open.

        A file is known by its name, and else by its contents, so it may have been copied or renamed.
        """
        spans = {short_name(shard.file.path, self._dataset): (shard, span) for shard, span in self._dataset.spans()}
        pairs, strangers = [], []
        for entry in read_tag_file(path):
            named = [each for name, each in spans.items() if name == entry.file]
            named += [each for name, each in spans.items() if folded(Path(name).name) == folded(Path(entry.file).name)]
            sized = (each for each in (*named, *spans.values()) if each[0].file.size == entry.version.size)
            alike = (each for each in sized if entry.version.looks_like(self._version(each[0])))
            if place := next(alike, None) or next(iter(named), None):
                pairs.append((*place, entry))
            else:
                strangers.append(entry.file)
        if strangers and not pairs:
            raise StudioError(f"holds the tags of {strangers[0]}, which is not open", path)
        return self._found(pairs, FileVersion.looks_like), strangers

    def _found(
        self, pairs: Iterable[tuple[Shard, range, FileTags]], same: Callable[[FileVersion, FileVersion], bool]
    ) -> Found:
        good: dict[str, list[Array]] = {}
        aside: dict[str, list[Array]] = {}
        changed, beyond = dict[str, None](), 0
        for shard, span, entry in pairs:
            if not (fits := same(entry.version, self._version(shard))):
                if entry.answered and entry.answered == self._version(shard).digest:
                    continue
                changed[short_name(shard.file.path, self._dataset)] = None
            for name in entry.tags:
                numbers = entry.tags[name]
                (good if fits else aside).setdefault(name, []).append(numbers[numbers < len(span)] + span.start)
                beyond += int(np.count_nonzero(numbers >= len(span)))
        both = (Tags() | Tags({name: np.concatenate(parts) for name, parts in each.items()}) for each in (good, aside))
        return Found(next(both), next(both), tuple(changed), beyond)

    def _version(self, shard: Shard) -> FileVersion:
        if shard not in self._versions:
            self._versions[shard] = FileVersion.so_far(shard.file.source)
        return self._versions[shard]

    @staticmethod
    def _folders(spans: Iterable[tuple[Shard, range]]) -> dict[Path, dict[str, tuple[Shard, range]]]:
        stores: dict[Path, dict[str, tuple[Shard, range]]] = {}
        store_for = cache(_store_for)
        for shard, span in spans:
            path = shard.file.path
            path = Path(os.path.realpath(path)) if os.path.islink(path) else path
            stores.setdefault(store_for(path.parent), {})[path.name] = shard, span
        return stores

    def _write_answer(self, given: bool) -> None:
        for path, spans in self._folders(self._dataset.spans()).items():
            if path.exists():
                with _editing(path) as entries:
                    for place, each in enumerate(entries):
                        if each.file in spans and not each.version.is_surely(now := self._version(spans[each.file][0])):
                            entries[place] = replace(each, answered=now.digest if given else "")

    def _write(self, added: Tags, removed: Tags) -> None:
        touched = (each for each in self._dataset.spans() if added.within(each[1]) or removed.within(each[1]))
        for path, spans in self._folders(touched).items():
            versions = {name: self._version(shard) for name, (shard, _) in spans.items()}
            with _editing(path) as entries:
                own = [
                    each for each in entries if each.file in versions and each.version.is_surely(versions[each.file])
                ]
                entries[:] = [each for each in entries if each not in own]
                for name, (_, span) in spans.items():
                    before = reduce(or_, (each.tags for each in own if each.file == name), Tags())
                    tags = before.changed(added.within(span), removed.within(span))
                    entries.append(FileTags(name, versions[name], tags))


def _store_for(folder: Path) -> Path:
    real = path_of(real_name(folder))
    return data_folder() / "tags" / f"{word_for(real)}-{name_for(real)}.json"


def _stored(path: Path) -> list[FileTags]:
    try:
        return read_tag_file(path) if path.exists() else []
    except StudioError as error:
        advice = f"{error.advice} To start without the tags in it, move it away.".strip()
        raise StudioError(error.cause, path, advice=advice) from error


@contextmanager
def _editing(path: Path) -> Iterator[list[FileTags]]:
    """A store that cannot be read is an error, and is never written over."""
    with held(path):
        entries = _stored(path)
        yield entries
        write_tag_file(path, entries)

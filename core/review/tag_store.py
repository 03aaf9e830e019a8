"""Keep a dataset's tags in the user's data folder, and pass them to and from a file of the user's choice."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from filelock import FileLock

from ..errors import FileChangedError, StudioError, naming
from ..records.dataset import Dataset, short_name
from ..records.shard import Shard
from ..sample import Array
from ..storage.files import counted, folded
from ..storage.home import data_folder, name_for
from .tag_file import FileTags, Stamp, read_tag_file, write_tag_file
from .tags import Tags

_PATIENCE_SECONDS = 30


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
        self._stamps: dict[Shard, Stamp] = {}
        self._lock = threading.Lock()
        self._waiting: list[tuple[Tags, Tags]] = []

    def note(self, added: Tags, removed: Tags) -> None:
        """It takes no time. `flush` writes what was noted, in order."""
        self._waiting.append((added, removed))

    def flush(self) -> None:
        """What could not be written stays noted."""
        with self._lock:
            while self._waiting:
                self._write(*self._waiting[0])
                del self._waiting[0]

    def exists(self) -> bool:
        """Whether anything is stored for the dataset's folders. It need not be indexed."""
        return any(path.exists() for path in self._folders((shard, range(0)) for shard in self._dataset.shards))

    def read(self) -> Found:
        """The dataset must be indexed."""
        pairs = [
            (shard, span, entry)
            for path, spans in self._folders(self._dataset.spans()).items()
            if path.exists()
            for entry in read_tag_file(path)
            if entry.file in spans
            for shard, span in [spans[entry.file]]
        ]
        return self._found(pairs, Stamp.is_surely)

    def discard_aside(self) -> None:
        for path, spans in self._folders(self._dataset.spans()).items():
            if path.exists():
                with _editing(path) as entries:
                    entries[:] = [
                        each
                        for each in entries
                        if each.file not in spans or each.stamp.is_surely(self._stamp(spans[each.file][0]))
                    ]

    def save_as(self, path: Path, tags: Tags) -> None:
        shares = ((shard, tags.within(span)) for shard, span in self._dataset.spans())
        entries = [FileTags(short_name(s.file.path, self._dataset), self._stamp(s), own) for s, own in shares if own]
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
            sized = (each for each in (*named, *spans.values()) if each[0].file.size == entry.stamp.size)
            alike = (each for each in sized if entry.stamp.looks_like(self._stamp(each[0])))
            if place := next(alike, None) or next(iter(named), None):
                pairs.append((*place, entry))
            else:
                strangers.append(entry.file)
        if strangers and not pairs:
            raise StudioError(f"holds the tags of {strangers[0]}, which is not open", path)
        return self._found(pairs, Stamp.looks_like), strangers

    def _found(self, pairs: Iterable[tuple[Shard, range, FileTags]], same: Callable[[Stamp, Stamp], bool]) -> Found:
        good: dict[str, list[Array]] = {}
        aside: dict[str, list[Array]] = {}
        changed, beyond = dict[str, None](), 0
        for shard, span, entry in pairs:
            if not (fits := entry.stamp.size == shard.file.size and same(entry.stamp, self._stamp(shard))):
                changed[short_name(shard.file.path, self._dataset)] = None
            for name in entry.tags:
                numbers = entry.tags[name]
                (good if fits else aside).setdefault(name, []).append(numbers[numbers < len(span)] + span.start)
                beyond += int(np.count_nonzero(numbers >= len(span)))
        both = (Tags() | Tags({name: np.concatenate(parts) for name, parts in each.items()}) for each in (good, aside))
        return Found(next(both), next(both), tuple(changed), beyond)

    def _stamp(self, shard: Shard) -> Stamp:
        if shard not in self._stamps:
            source = shard.file.source
            try:
                self._stamps[shard] = Stamp.of(source)
            except FileChangedError:  # It matches no file, so the tags are kept aside.
                self._stamps[shard] = Stamp(source.size, source.modified_ns, "")
        return self._stamps[shard]

    @staticmethod
    def _folders(spans: Iterable[tuple[Shard, range]]) -> dict[Path, dict[str, tuple[Shard, range]]]:
        folders: dict[Path, dict[str, tuple[Shard, range]]] = {}
        for shard, span in spans:
            folders.setdefault(shard.file.path.parent, {})[shard.file.path.name] = shard, span
        return {data_folder() / "tags" / f"{name_for(folder)}.json": files for folder, files in folders.items()}

    def _write(self, added: Tags, removed: Tags) -> None:
        touched = (each for each in self._dataset.spans() if added.within(each[1]) or removed.within(each[1]))
        for path, spans in self._folders(touched).items():
            stamps = {name: self._stamp(shard) for name, (shard, _) in spans.items()}
            with _editing(path) as entries:
                own = [each for each in entries if each.file in stamps and each.stamp.is_surely(stamps[each.file])]
                before = {each.file: each.tags for each in own}
                entries[:] = [each for each in entries if each not in own]
                for name, (_, span) in spans.items():
                    tags = before.get(name, Tags()).changed(added.within(span), removed.within(span))
                    entries.append(FileTags(name, stamps[name], tags))


@contextmanager
def _editing(path: Path) -> Iterator[list[FileTags]]:
    """A store that cannot be read is an error, and is never written over."""
    with naming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), timeout=_PATIENCE_SECONDS):
            entries = read_tag_file(path) if path.exists() else []
            yield entries
            write_tag_file(path, entries)

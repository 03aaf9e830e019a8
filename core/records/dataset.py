"""Many files as one run of numbered records."""

from __future__ import annotations

import bisect
import copy
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path

from ..errors import StudioError
from ..run.jobs import Job
from ..storage import cache
from ..storage.address import path_of
from ..storage.walk import relative_name
from .compressed import gzip_points
from .compressed.streams import Streams
from .gaps import Gap, gaps_in
from .index import Fault
from .index_files import index_file_of
from .listing import Listing, list_files
from .patch import Patch
from .record_file import Compression, Record, RecordId
from .shard import Shard

_GAPS_SHOWN = 8
_MOST_INDEX_FILES = 64
_INDEX_FILE_BYTES = 1 << 20


class Dataset:
    """It grows while `index` runs, and can be read from other threads meanwhile."""

    def __init__(self, listing: Listing) -> None:
        self.name = listing.name
        self.root = listing.root
        self.opened_folders = listing.opened_folders
        self.manifests = listing.manifests
        self._unreadable = listing.unreadable
        self.skipped = listing.skipped
        self.remote_size = sum(file.size for file in listing.files if file.is_remote)
        self.is_sample = False
        self.patch: Patch | None = None
        """Records are read with these edits made. One that is dropped keeps its number, and is in no block."""
        streams = Streams()
        self.shards = tuple(Shard(file, streams) for file in listing.files)
        # The first number of each shard that indexing has come to.
        self._starts = [0]

    @classmethod
    def open(cls, paths: Sequence[str | Path], job: Job | None = None) -> Dataset:
        return cls(list_files(paths, job or Job()))

    def with_patch(self, patch: Patch | None) -> Dataset:
        """The same files and indexes, read with other edits."""
        view = copy.copy(self)
        view.patch = patch
        return view

    def __len__(self) -> int:
        """Record numbers so far. A damaged stretch takes up one."""
        last = len(self._starts) - 1
        return self._starts[last] + len(self.shards[last])

    @property
    def indexed(self) -> bool:
        return len(self._starts) == len(self.shards) and self.shards[-1].index.complete

    @property
    def sound_count(self) -> int:
        """Records that are not known to be damaged."""
        return sum(shard.sound_count for shard in self.shards[: len(self._starts)])

    @property
    def size(self) -> int:
        return sum(shard.file.size for shard in self.shards)

    @property
    def content_size(self) -> int:
        """Of the records so far, uncompressed."""
        return sum(shard.index.bounds[-1] for shard in self.shards[: len(self._starts)])

    @property
    def splits(self) -> list[str]:
        return list(dict.fromkeys(shard.file.split for shard in self.shards))

    def index(self, job: Job, until: int | None = None, patient: bool = True) -> None:
        """Index all the files, or as far as the first `until` records. One thread at a time may call it."""
        job.begin("Indexing", self.size if until is None else None, "bytes")
        for position, shard in enumerate(self.shards):
            if position == len(self._starts):
                self._starts.append(len(self))
            shard.scan(job, None if until is None else until - self._starts[position], patient)
            if (shard.is_stuck and not patient) or (until is not None and len(self) >= until):
                return
        job.flush()
        self._save_seek_points(job)
        cache.prune()

    def index_start(self, job: Job, size: int) -> None:
        """Index the files at the start that have small index files, and at least `size` bytes of records."""
        spare = _INDEX_FILE_BYTES
        for position, shard in enumerate(self.shards[:_MOST_INDEX_FILES]):
            if not shard.index.complete:
                path = index_file_of(shard.file)
                if path is None or (spare := spare - path.stat().st_size) < 0:
                    break
                shard.scan(job, len(shard) + 1, patient=False)
                if not (shard.index.complete or (len(shard) and shard.take_index_file(None))):
                    break
            if position == len(self._starts):
                self._starts.append(len(self))
        while not self.indexed and self.content_size < size:
            self.index(job, len(self) + 1, patient=False)
            if self.shards[len(self._starts) - 1].is_stuck:
                return

    def leap_to(self, number: int, job: Job) -> None:
        """Index as far as one record, and only that can then be read: files that state their counts are leapt over."""
        while not self.indexed and (position := len(self._starts) - 1) < len(self.shards) - 1:
            start, shard = self._starts[position], self.shards[position]
            if (stated := shard.file.stated_records) is None or start + stated > number:
                shard.scan(job, number + 1 - start)
                if start + (stated := len(shard)) > number:
                    return
            self._starts.append(start + stated)
        self.shards[-1].scan(job, number + 1 - self._starts[-1])

    def first(self, size: int) -> Dataset:
        """The indexed records that start within `size` bytes, as a whole dataset. They keep their numbers."""
        view, shards = copy.copy(self), list[Shard]()
        for shard, _ in self.spans():
            if size > 0 and (len(shard) or shard.index.complete or not shards):
                shards.append(shard.cut(min(bisect.bisect_left(shard.index.bounds, size), len(shard))))
                size -= shard.index.bounds[-1]
        view.shards, view._starts, view.is_sample = tuple(shards), self._starts[: len(shards)], True
        return view

    def _save_seek_points(self, job: Job) -> None:
        """Not for remote files, which would be fetched a second time."""
        wanted = [
            shard
            for shard in self.shards
            if shard.file.compression is Compression.GZIP
            and not shard.file.is_remote
            and shard.file.size >= gzip_points.MIN_FILE_BYTES
            and len(shard)
            and not (shard.index.damage or gzip_points.has_points(shard.file))
        ]
        if wanted:
            job.begin("Saving seek points", sum(shard.index.bounds[-1] for shard in wanted), "bytes")
        for shard in wanted:
            gzip_points.save_points(shard.file, shard.index.bounds[-1], job)

    def spans(self) -> Iterator[tuple[Shard, range]]:
        """Each shard that indexing has come to, with the numbers of its records."""
        for shard, start in zip(self.shards, self._starts.copy(), strict=False):
            yield shard, range(start, start + len(shard))

    def parts_of(self, numbers: range) -> Iterator[tuple[int, int, range]]:
        """For each shard that has some of these records: its position, its first number, and their numbers in it."""
        first, last = (bisect.bisect_right(self._starts, number) for number in (numbers.start, numbers.stop - 1))
        for position in range(first - 1, last):
            start = self._starts[position]
            if part := range(max(numbers.start - start, 0), min(numbers.stop - start, len(self.shards[position]))):
                yield position, start, part

    def locate(self, number: int) -> tuple[Shard, int]:
        if not 0 <= number < len(self):
            held = f"its records are numbered 0 to {len(self) - 1}" if len(self) else "it holds no records"
            raise StudioError(f"there is no record {number}: {held}", self.name)
        position = bisect.bisect_right(self._starts, number) - 1
        return self.shards[position], number - self._starts[position]

    def id_of(self, number: int) -> RecordId:
        shard, local = self.locate(number)
        return RecordId(shard.file.path, local, shard.index.bounds[local])

    def read(self, number: int) -> Record:
        shard, local = self.locate(number)
        payload = self.patch.apply(number, shard.read(local)) if self.patch else shard.read(local)
        if payload is None:
            raise StudioError("a pending edit drops it", shard.file.path, local)
        return Record(number, self.id_of(number), payload)

    def note_damage(self, numbers: Iterable[int]) -> None:
        """Take in what a worker has met."""
        for shard, local in map(self.locate, numbers):
            shard.note_damage(local)

    def check_unchanged(self) -> None:
        for shard in self.shards:
            shard.file.source.check_unchanged()

    def gaps(self) -> list[Gap]:
        advice = "so the features' meanings are guessed, and missing records cannot be told"
        unread = [
            Gap(Fault.BAD_MANIFEST, Path(each.path or ""), f"{each.cause}, {advice}") for each in self._unreadable
        ]
        return [*unread, *gaps_in(self.shards, self.manifests)]

    def warnings(self) -> list[str]:
        """What a user should know about the files, damage apart."""
        gaps = self.gaps()
        more = [f"and {len(gaps) - _GAPS_SHOWN:,} more, which the health check lists"] if gaps[_GAPS_SHOWN:] else []
        return [*map(str, gaps[:_GAPS_SHOWN]), *more, *(f"Left out {error}" for error in self.skipped), *self.notes()]

    def notes(self) -> list[str]:
        """Those of the warnings that are no finding of the health check."""
        unfit = [shard.wrong_index_file for shard in self.shards if shard.wrong_index_file]
        notes = [f"{path}: this index does not fit its file, and is not used." for path in unfit]
        notes += [
            f"{shard.file.path}: it is damaged from record {len(shard):,} on. Only reading all of it tells how far."
            for shard in self.shards
            if shard.is_stuck
        ]
        return notes + [
            f"{shard.file.path}: several zlib streams follow one another, and TensorFlow reads only the first."
            for shard in self.shards
            if shard.index.several_streams and shard.file.compression is Compression.ZLIB
        ]


def short_name(file: str | PathLike[str], dataset: Dataset | None) -> str:
    """Within the dataset's folder, where it lies there."""
    return path_of(file).as_posix() if dataset is None else relative_name(path_of(file), dataset.root)

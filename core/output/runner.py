"""Carry out a plan. A shard takes its name only when it is whole, so resuming is skipping those that have theirs."""

from __future__ import annotations

import errno
import math
import os
import shutil
import uuid
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from itertools import pairwise
from pathlib import Path

from ..errors import StudioError, os_error
from ..records.manifest import Manifest, ManifestShard, write_manifest
from ..records.record_file import Compression
from ..run.jobs import Job
from ..run.workers import Executor
from ..storage.files import replacing
from .plan import Item, Plan, Reject
from .receipts import Receipt, read_receipt, read_rejected, write_receipt, write_rejected
from .staging import (
    STAGE,
    WORK,
    Holds,
    discard,
    has_content,
    holds,
    index_name,
    is_staged,
    locked,
    manifest_in,
    swap_in,
)
from .tasks import Joined, Piece, join_pieces, write_piece

_PIECE_BYTES = 32 << 20
_PIECE_RECORDS = range(16, 4096)
_PIECES_WANTED = 256
_WHOLE_ITEMS = 16384


class Existing(Enum):
    """What to do when the folder holds output already."""

    REFUSE = auto()
    RESUME = auto()
    OVERWRITE = auto()


@dataclass(frozen=True)
class Result:
    folder: Path
    files: Sequence[Path]
    splits: Mapping[str, int]
    rejects: Sequence[Reject]
    tallies: Mapping[str, int]

    @property
    def written(self) -> int:
        return sum(self.splits.values())

    @property
    def rejected(self) -> int:
        return sum(not reject.kept for reject in self.rejects)


def write_dataset(
    plan: Plan, folder: Path, executor: Executor, job: Job, existing: Existing = Existing.REFUSE
) -> Result:
    """Emits each Reject as it is found, and closes the executor."""
    try:
        with closing(executor), locked(folder):
            place = _place(plan, folder, existing)
            tallies: Mapping[str, int] = {}
            rejects = None
            # A staged dataset that is finished was stopped in the swap, and some of its files may have moved up.
            done = manifest_in(place)
            if not (done and done.finished and (place != folder or holds(plan, folder) is Holds.FINISHED)):
                rejects, tallies = _Run(plan, place, executor, job).write()
            shutil.rmtree(place / WORK, ignore_errors=True)
            if place != folder:
                swap_in(folder)
            shards = (manifest_in(folder) or plan.manifest).splits
            splits = {split: sum(shard.records or 0 for shard in each) for split, each in shards.items()}
            kept = {shard.file for each in shards.values() for shard in each}
            files = [folder / shard.file for shard in plan.shards if shard.keep_empty or shard.file in kept]
            return Result(folder, files, splits, read_rejected(folder) if rejects is None else rejects, tallies)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise StudioError("the disk is full", folder, advice="Make room, then resume the build.") from error
        raise os_error(error, folder) from error


def _place(plan: Plan, folder: Path, existing: Existing) -> Path:
    """The folder itself, or the stage within it."""
    found = holds(plan, folder)
    if found is Holds.NOTHING:
        return folder
    if existing is Existing.OVERWRITE:
        if (folder / STAGE).exists():
            shutil.rmtree(folder / STAGE)
        return folder / STAGE
    if existing is Existing.RESUME:
        if found in (Holds.UNFINISHED, Holds.FINISHED):
            return folder / STAGE if is_staged(plan, folder) else folder
        cause = "cannot be resumed: the recipe or the source has changed since it was written"
        raise StudioError(cause, folder, advice="Use --overwrite to start afresh.")
    if found is Holds.UNFINISHED:
        raise StudioError("holds an unfinished build", folder, advice="Use --resume, or --overwrite to start afresh.")
    raise StudioError("holds output already", folder, advice="Choose another folder, or use --overwrite to replace it.")


class _Run:
    def __init__(self, plan: Plan, folder: Path, executor: Executor, job: Job) -> None:
        self._plan, self._folder, self._executor, self._job = plan, folder, executor, job
        # A name of its own keeps out any straggler of a run before.
        self._scratch = folder / WORK / uuid.uuid4().hex
        self._receipts = {n: receipt for n in range(len(plan.shards)) if (receipt := self._finished(n))}
        self._missing = [number for number in range(len(plan.shards)) if number not in self._receipts]
        self._pieces: dict[int, list[Piece]] = {}
        self._piece_counts: dict[int, int] = {}

    def write(self) -> tuple[list[Reject], Counter[str]]:
        plan, folder = self._plan, self._folder
        for leftover in (folder / WORK).glob("*/"):
            shutil.rmtree(leftover, ignore_errors=True)
        self._scratch.mkdir(parents=True)
        write_manifest(folder, self._manifest(finished=False))
        added = [name for name, data in plan.files.items() if not has_content(folder / name, data)]
        for name in added:
            with replacing(folder / name) as part:
                part.write_bytes(plan.files[name])
        try:
            self._write_shards()
        finally:
            self._executor.close()
            shutil.rmtree(self._scratch, ignore_errors=True)
        receipts = [self._receipts[number] for number in range(len(plan.shards))]
        rejects = [*plan.rejects, *(reject for receipt in receipts for reject in receipt.rejects)]
        if rejects and not any(receipt.records for receipt in receipts):
            discard(folder, self._manifest(finished=False))
            for name in added:
                (folder / name).unlink()
            cause = f"no record could be written: all {len(rejects):,} items are bad"
            raise StudioError(cause, advice=f"The first is {rejects[0].source}: {rejects[0].reason}")
        for shard, receipt in zip(plan.shards, receipts, strict=True):
            if not (receipt.records or shard.keep_empty):
                (folder / shard.file).unlink()
                (folder / index_name(shard.file)).unlink(missing_ok=True)
        write_rejected(folder, rejects)
        write_manifest(folder, self._manifest(finished=True))
        return rejects, sum((Counter(receipt.tallies) for receipt in receipts), Counter[str]())

    def _write_shards(self) -> None:
        plan, job, executor = self._plan, self._job, self._executor
        total = sum(plan.shards[number].records for number in self._missing)
        job.begin("Writing", total, "records")
        job.emit(*plan.rejects, *(reject for receipt in self._receipts.values() for reject in receipt.rejects))
        pieces = self._piece_tasks(total)
        joins: deque[Callable[[Job], object]] = deque()
        while len(self._receipts) < len(plan.shards):
            while executor.has_room and (task := joins.popleft() if joins else next(pieces, None)):
                executor.submit(task)
            result = executor.next_result(job)
            if isinstance(result, Joined):
                self._finish(result)
                continue
            ready = self._pieces.setdefault(result.shard, [])
            ready.append(result)
            if len(ready) == self._piece_counts[result.shard]:
                ready.sort(key=lambda piece: piece.number)
                mix_seed = plan.shards[result.shard].mix_seed
                joins.append(partial(join_pieces, ready, plan.compression, mix_seed, executor.repeats))

    def _piece_tasks(self, total: int) -> Iterator[Callable[[Job], object]]:
        plan, executor, left = self._plan, self._executor, total
        fewest = min(max(total // _PIECES_WANTED, _PIECE_RECORDS.start), _PIECE_RECORDS.stop)
        for shard in self._missing:
            items, own = plan.shards[shard].items, plan.shards[shard].records
            left -= own
            # Joining copies every piece but the first, so a shard is cut up only when workers would otherwise idle.
            others_are_busy = left >= own * (executor.width - 1) and not executor.repeats
            if others_are_busy and len(items) <= _WHOLE_ITEMS:
                ends = [len(items)]
            else:
                ends = list(_ends(items, fewest, 0 if executor.repeats else left + own, executor.width))
            self._piece_counts[shard] = len(ends)
            as_written = plan.compression is Compression.NONE and plan.shards[shard].mix_seed is None
            for number, (start, end) in enumerate(pairwise([0, *ends])):
                copied = number > 0 or not as_written or executor.repeats
                piece = Piece(shard, number, self._scratch / f"{shard}-{number}.part", copied)
                yield partial(write_piece, piece, plan.produce, list(map(tuple, items[start:end])))

    def _finish(self, joined: Joined) -> None:
        pieces, file = self._pieces.pop(joined.shard), self._plan.shards[joined.shard].file
        receipt = Receipt(
            self._plan.manifest.fingerprint,
            sum(len(piece.lengths) for piece in pieces),
            joined.path.stat().st_size,
            [reject for piece in pieces for reject in piece.rejects],
            dict(sum((piece.tallies for piece in pieces), Counter[str]())),
        )
        if joined.index is not None:
            os.replace(joined.index, self._folder / index_name(file))
        write_receipt(self._receipt_path(joined.shard), receipt)
        os.replace(joined.path, self._folder / file)
        self._receipts[joined.shard] = receipt
        for piece in pieces if self._executor.repeats else ():
            # On Windows a late second attempt may have it open. It goes with the scratch folder then.
            with suppress(OSError):
                piece.path.unlink()

    def _receipt_path(self, shard: int) -> Path:
        return self._folder / WORK / f"{shard}.json"

    def _finished(self, shard: int) -> Receipt | None:
        receipt, path = read_receipt(self._receipt_path(shard)), self._folder / self._plan.shards[shard].file
        if receipt is None or receipt.fingerprint != self._plan.manifest.fingerprint:
            return None
        return receipt if path.is_file() and path.stat().st_size == receipt.size else None

    def _manifest(self, finished: bool) -> Manifest:
        splits: dict[str, list[ManifestShard]] = {}
        for number, shard in enumerate(self._plan.shards):
            records = self._receipts[number].records if finished else None
            if records != 0 or shard.keep_empty:
                splits.setdefault(shard.split, []).append(ManifestShard(shard.file, records))
        return replace(self._plan.manifest, finished=finished, splits={name: tuple(s) for name, s in splits.items()})


def _ends(items: Sequence[Item], fewest: int, left: int, width: int) -> Iterator[int]:
    """Where to cut. Pieces shrink to `fewest` records with the work that is `left`, so that workers end together."""
    start = records = size = 0
    # The first piece need not be copied, so it takes nearly a worker's whole share.
    most, most_bytes = max(fewest, left * 4 // (5 * width)), math.inf if left else _PIECE_BYTES
    for position, item in enumerate(items):
        if records >= most or size >= most_bytes or position - start >= _WHOLE_ITEMS:
            yield position
            left -= records
            start, records, size = position, 0, 0
            most, most_bytes = max(fewest, left // (4 * width)), _PIECE_BYTES
        records, size = records + item.records, size + item.size
    yield len(items)

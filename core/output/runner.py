"""Carry out a plan. A shard takes its name only when it is whole, so resuming is skipping those that have theirs."""

from __future__ import annotations

import os
import shutil
import uuid
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property, partial
from itertools import chain, groupby
from pathlib import Path
from typing import TypeAlias

from ..errors import FileChangedError, StudioError
from ..records.manifest import ManifestShard, write_manifest
from ..run.jobs import Job
from ..run.workers import Executor, run_all
from ..storage.files import counted, replacing
from .item_list import Lister, barren_apart, noting_barren, write_item_list
from .ownership import digests_of, fitted_to, has_content, manifest_in, remove, shard_names, strangers
from .pieces import cut, to_send
from .plan import Plan, Reject
from .receipts import Receipt, read_receipt, write_receipt, write_rejected
from .result import Result as Result
from .result import stored_frames
from .sink import Piece
from .staging import ADDING, STAGE, WORK, Holds, discard, finish_adding, holds, is_staged, locked, swap_in
from .tasks import Written, write_piece, write_shard

Ending: TypeAlias = Callable[[Collection[str], Sequence[Reject]], object]
"""Is told what a Lister is told, just before the dataset counts as finished."""


class Existing(Enum):
    """What to do when the folder holds output already."""

    REFUSE = auto()
    RESUME = auto()
    OVERWRITE = auto()
    APPEND = auto()
    """Only for a build from `plan_append`."""


def write_dataset(
    plan: Plan,
    folder: Path,
    executor: Executor,
    job: Job,
    existing: Existing = Existing.REFUSE,
    lister: Lister | None = None,
) -> Result:
    """Write a plan whose shards appear one by one, so that it can be resumed. Closes the executor."""
    with closing(executor), locked(folder, "Make room, then resume the build."):
        finish_adding(folder)
        if existing is Existing.OVERWRITE or holds(plan, folder) is not Holds.FINISHED:
            plan = fitted_to(plan, folder)
        place = _place(plan, folder, existing)
        # A staged dataset that is finished was stopped in the swap, and some of its files may have moved up.
        done = manifest_in(place)
        if not (done and done.finished and (place != folder or holds(plan, folder) is Holds.FINISHED)):
            result = write_plan(plan, place, executor, job, lister and partial(_list_items, lister, plan, place))
            result = result.moved_to(folder)
        else:
            shutil.rmtree(place / WORK, ignore_errors=True)
            result = Result.of_finished(folder, done, place)
        if place != folder:
            swap_in(folder, plan.inputs)
        return replace(result, notes=[*result.notes, *strangers(folder)])


def _list_items(lister: Lister, plan: Plan, folder: Path, barren: Collection[str], rejects: Sequence[Reject]) -> None:
    write_item_list(folder, replace(lister(barren, rejects), fingerprint=plan.fingerprint))


def write_plan(
    plan: Plan, folder: Path, executor: Executor, job: Job, ending: Ending | None = None, adds: bool = False
) -> Result:
    """The caller holds the folder. Emits each Reject as it is found, and closes the executor.

    If it `adds` to a dataset, it may end without a record.
    """
    with closing(executor):
        plan = replace(plan, produce=partial(noting_barren, plan.produce)) if ending else plan
        return _Run(plan, folder, executor, job).write(ending, adds)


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
        if (folder / ADDING).exists():
            raise StudioError("holds an append that was stopped", folder, advice="Use --append to finish it.")
        also = "--append to add what is new, or " if found is Holds.OTHER else ""
        raise StudioError(cause, folder, advice=f"Use {also}--overwrite to start afresh.")
    if found is Holds.UNFINISHED:
        raise StudioError("holds an unfinished build", folder, advice="Use --resume, or --overwrite to start afresh.")
    advice = "Choose another folder, or use --overwrite to replace it, or --append to add what is new."
    raise StudioError("holds output already", folder, advice=advice)


class _Run:
    def __init__(self, plan: Plan, folder: Path, executor: Executor, job: Job) -> None:
        self._plan, self._folder, self._executor, self._job = plan, folder, executor, job
        # A name of its own keeps out any straggler of a run before.
        self._scratch = folder / WORK / uuid.uuid4().hex
        self._receipts = {n: receipt for n in range(len(plan.shards)) if (receipt := self._finished(n))}
        self._missing = [number for number in range(len(plan.shards)) if number not in self._receipts]
        self._pieces: dict[int, list[Piece]] = {}
        self._piece_counts: dict[int, int] = {}
        # A worker that waited for the disk would stand idle for a quarter of a quick build.
        self._saver = ThreadPoolExecutor(1)
        self._saved: deque[Future[None]] = deque()

    def write(self, ending: Ending | None, adds: bool) -> Result:
        plan, folder = self._plan, self._folder
        for leftover in (folder / WORK).glob("*/"):
            shutil.rmtree(leftover, ignore_errors=True)
        self._scratch.mkdir(parents=True)
        self._write_manifest(finished=False)
        for name, data in plan.files.items():
            if not has_content(folder / name, data):
                with replacing(folder / name) as part:
                    part.write_bytes(data)
        try:
            plan.sink.open(folder)
            self._write_shards()
            own_files, tallies = plan.sink.close()
            for saved in self._saved:
                saved.result()
        finally:
            self._executor.close()
            self._saver.shutdown()
            shutil.rmtree(self._scratch, ignore_errors=True)
        try:
            plan.inputs.check_unchanged(self._job)
        except FileChangedError:
            discard(folder)
            raise
        receipts = [self._receipts[number] for number in range(len(plan.shards))]
        rejects = [*plan.rejects, *(reject for receipt in receipts for reject in receipt.rejects)]
        if rejects and receipts and not adds and not any(receipt.records for receipt in receipts):
            discard(folder)
            advice = f"Of {counted(len(rejects), 'item')}, it first {rejects[0]}"
            raise StudioError("no record could be written", advice=advice)
        files, splits, empty = list(own_files), Counter[str](), []
        for shard, receipt in zip(plan.shards, receipts, strict=True):
            if receipt.records or shard.keep_empty:
                splits[shard.split] += receipt.records
                files += [shard.file] if shard.file else []
            else:
                empty.append(shard.file)
        remove(folder, shard_names(empty))
        if rejects or plan.manifest:
            write_rejected(folder, rejects)
        all_tallies = Counter(tallies)
        for receipt in receipts:
            all_tallies.update(receipt.tallies)
        barren, tallies = barren_apart(+all_tallies)
        if ending:
            ending(barren, rejects[len(plan.rejects) :])
        self._write_manifest(finished=True, rejects=rejects)
        shutil.rmtree(folder / WORK, ignore_errors=True)
        return Result(folder, [folder / name for name in files], dict(splits), rejects, tallies, plan.sink.notes())

    def _write_shards(self) -> None:
        plan, job = self._plan, self._job
        total = sum(plan.shards[number].records for number in self._missing)
        job.begin("Writing", total, "records")
        job.emit(*plan.rejects, *(reject for receipt in self._receipts.values() for reject in receipt.rejects))
        if plan.sink.in_order:
            for number, pieces in groupby(self._in_order(self._piece_tasks()), lambda piece: piece.shard):
                self._finish(write_shard(plan.sink, number, plan.shards[number], pieces, job))
        else:
            self._write_in_workers(self._piece_tasks())

    def _write_in_workers(self, pieces: Iterator[Callable[[Job], Piece]]) -> None:
        plan, executor = self._plan, self._executor
        joins: deque[Callable[[Job], object]] = deque()
        while len(self._receipts) < len(plan.shards):
            while executor.has_room and (task := joins.popleft() if joins else next(pieces, None)):
                executor.submit(task)
            result = executor.next_result(self._job)
            if isinstance(result, Written):
                self._finish(result)
                continue
            ready = self._pieces.setdefault(result.shard, [])
            ready.append(result)
            if len(ready) == self._piece_counts[result.shard]:
                ready.sort(key=lambda piece: piece.number)
                shard = replace(plan.shards[result.shard], items=())
                joins.append(partial(write_shard, plan.sink, result.shard, shard, ready))

    def _in_order(self, tasks: Iterator[Callable[[Job], Piece]]) -> Iterator[Piece]:
        made, early = run_all(self._executor, tasks, self._job), dict[tuple[int, int], Piece]()
        for shard in self._missing:
            pieces = self._pieces[shard] = []
            while len(pieces) < self._piece_counts.get(shard, 1):
                while (shard, len(pieces)) not in early:
                    piece = next(made)
                    early[piece.shard, piece.number] = piece
                pieces.append(early.pop((shard, len(pieces))))
                yield pieces[-1]

    def _piece_tasks(self) -> Iterator[Callable[[Job], Piece]]:
        plan, executor = self._plan, self._executor
        shards, all_small = [plan.shards[n] for n in self._missing], executor.repeats or plan.sink.in_order
        parts = dict(zip(self._missing, cut(shards, executor.width, all_small), strict=True))
        self._piece_counts = {shard: len(own) for shard, own in parts.items()}
        places = ((shard, number) for shard, own in parts.items() for number in range(len(own)))
        for (shard, number), items in zip(places, to_send([*chain(*parts.values())], self._job), strict=True):
            piece = Piece(shard, number, self._scratch / f"{shard}-{number}.part", executor.repeats)
            yield partial(write_piece, piece, plan.produce, items)

    def _finish(self, written: Written) -> None:
        pieces, file = self._pieces.pop(written.shard), written.files.get(self._plan.shards[written.shard].file)
        receipt = self._receipts[written.shard] = Receipt(
            self._plan.fingerprint,
            sum(len(piece.lengths) for piece in pieces),
            file.stat().st_size if file else 0,
            [reject for piece in pieces for reject in piece.rejects],
            dict(sum((piece.tallies for piece in pieces), Counter[str]())),
            self._marks,
        )
        while self._saved and self._saved[0].done():
            self._saved.popleft().result()  # Raises what saving raised.
        self._saved.append(self._saver.submit(self._save, written, receipt))
        for piece in pieces if self._executor.repeats else ():
            # On Windows a late second attempt may have it open. It goes with the scratch folder then.
            with suppress(OSError):
                piece.path.unlink()

    def _save(self, written: Written, receipt: Receipt) -> None:
        for path in written.files.values():
            with open(path, "ab" if os.name == "nt" else "rb") as file:
                os.fsync(file.fileno())
        write_receipt(self._receipt_path(written.shard), receipt)
        for name, path in written.files.items():
            (self._folder / name).parent.mkdir(exist_ok=True)
            os.replace(path, self._folder / name)

    @cached_property
    def _marks(self) -> str:
        return self._plan.inputs.marks

    def _receipt_path(self, shard: int) -> Path:
        return self._folder / WORK / f"{shard}.json"

    def _finished(self, shard: int) -> Receipt | None:
        receipt, path = read_receipt(self._receipt_path(shard)), self._folder / self._plan.shards[shard].file
        if receipt is None or receipt.fingerprint != self._plan.fingerprint or receipt.marks not in ("", self._marks):
            return None
        return receipt if path.is_file() and path.stat().st_size == receipt.size else None

    def _write_manifest(self, finished: bool, rejects: Sequence[Reject] = ()) -> None:
        splits: dict[str, list[ManifestShard]] = {}
        for number, shard in enumerate(self._plan.shards):
            records = self._receipts[number].records if finished else None
            if records != 0 or shard.keep_empty:
                splits.setdefault(shard.split, []).append(ManifestShard(shard.file, records))
        if manifest := self._plan.manifest:
            listed = {name: tuple(shards) for name, shards in splits.items()}
            manifest = replace(manifest, rejected_frames=stored_frames(rejects))
            files = digests_of(self._plan.files)
            write_manifest(self._folder, replace(manifest, finished=finished, splits=listed, files=files))

"""Add shards to a finished dataset. They are written on a hidden stage, and one rename decides that they count."""

from __future__ import annotations

import os
import shutil
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from ..errors import StudioError
from ..records.framing import HEADER, OVERHEAD
from ..records.manifest import Manifest, ManifestShard, write_manifest
from ..records.names import index_names
from ..records.record_file import Compression
from ..records.writing import appending, write_index
from ..run.jobs import Job
from ..run.workers import Executor
from ..storage.files import replacing
from .item_list import ItemList, Lister, write_item_list
from .ownership import changed_files, digests_of, manifest_in, remove, shard_names, strangers
from .plan import Plan, ShardPlan, deal, safe_name
from .receipts import write_rejected
from .result import Result, stored_frames
from .runner import write_plan
from .staging import ADDED, ADDING, appended_fingerprint, finish_adding, locked

_BLOCK = 1 << 20
_ANY_HEADER = 47


def renamed_shards(shards: Sequence[ShardPlan], old: Manifest, one_file: str, per_clip: bool) -> list[ShardPlan]:
    """Each append has its own series, train-added1-00000-of-00002, so no old shard changes its name or its total."""
    tag, taken = f"added{old.appends + 1}", {shard.file.casefold() for _, shard in old.shards()}

    def named(shard: ShardPlan) -> str:
        if one_file and shard.split in old.splits:
            return old.splits[shard.split][0].file
        if one_file:
            # A split that is dealt alone would lack its own name in the file's.
            return deal({shard.split: (), "": ()}, None, None, one_file)[0].file
        if per_clip and shard.file.casefold() not in taken:
            return shard.file
        cut = len(safe_name(shard.split)) + 1
        return f"{shard.file[:cut]}{tag}-{shard.file[cut:]}"

    return [replace(shard, file=named(shard)) for shard in shards]


def add_to_dataset(
    plan: Plan, old: Manifest, lister: Lister, compression: Compression, folder: Path, executor: Executor, job: Job
) -> Result:
    """`plan` has the new items, and `old` is the manifest that it was made against. Closes the executor."""
    with closing(executor), locked(folder, "Make room, then add to the dataset again."):
        finish_adding(folder)
        if manifest_in(folder) != old:
            raise StudioError("has changed since this addition was planned", folder, advice="Add to it again.")
        stage = folder / ADDING
        staged = manifest_in(stage)
        if stage.exists() and (staged is None or staged.finished or staged.fingerprint != plan.fingerprint):
            shutil.rmtree(stage)
        if not (plan.shards or plan.rejects):
            return _with_whole(Result(folder, [], {}, [], {}), old)
        listed: list[ItemList] = []
        files = changed_files(plan, old, folder)
        stage.mkdir(exist_ok=True)
        result = write_plan(
            replace(plan, files=files), stage, executor, job, lambda *told: listed.append(lister(*told)), adds=True
        )
        splits = {split: count for split, count in result.splits.items() if count}
        new = _joined_manifest(plan, old, stage, list(splits), compression, job)
        new = replace(new, files={**(old.files or digests_of(plan.files)), **digests_of(files)})
        new = replace(new, rejected_frames=stored_frames(listed[0].rejects))
        write_rejected(stage, listed[0].rejects)
        write_item_list(stage, replace(listed[0], fingerprint=new.fingerprint))
        write_manifest(stage, new)
        written = [folder / file.name for file in result.files if file.exists()]
        os.replace(stage, folder / ADDED)
        finish_adding(folder)
        return _with_whole(replace(result, folder=folder, files=written, splits=splits), new)


def _with_whole(result: Result, manifest: Manifest) -> Result:
    whole = Result.of_finished(result.folder, manifest)
    return replace(result, dataset=whole, notes=[*result.notes, *strangers(result.folder)])


def _joined_manifest(
    plan: Plan, old: Manifest, stage: Path, grown: Sequence[str], compression: Compression, job: Job
) -> Manifest:
    """Also drops the staged shards of splits that gained nothing, and completes a split's one file."""
    staged = manifest_in(stage)
    if staged is None:
        raise StudioError("the added shards have lost their manifest", stage, advice="Add to the dataset again.")
    remove(stage, shard_names([shard.file for split, shard in staged.shards() if split not in grown]))
    splits = {split: {shard.file: shard.records or 0 for shard in shards} for split, shards in old.splits.items()}
    for split in grown:
        counts = splits.setdefault(split, {})
        for shard in staged.splits[split]:
            if shard.file in counts:
                _put_in_front(stage.parent / shard.file, stage / shard.file, compression, job)
            counts[shard.file] = counts.get(shard.file, 0) + (shard.records or 0)
    return replace(
        staged,
        splits={split: tuple(ManifestShard(*each) for each in counts.items()) for split, counts in splits.items()},
        fingerprint=appended_fingerprint(plan),
        appends=old.appends + 1,
    )


def _put_in_front(old: Path, new: Path, compression: Compression, job: Job) -> None:
    """Growing the old file in place would leave it torn after a kill. TensorFlow reads only one zlib stream."""
    job.begin("Writing", old.stat().st_size + new.stat().st_size, "bytes")
    with replacing(new) as part:
        with appending(part, compression) as write:
            for block in (block for path in (old, new) for block in _blocks(path, compression, job)):
                write(block)
        with open(part, "ab") as file:
            os.fsync(file.fileno())
    for index in (new.parent / name for name in index_names(new.name)):
        if index.exists():
            write_index(index, _lengths(new))


def _blocks(path: Path, compression: Compression, job: Job) -> Iterator[bytes]:
    inflate = zlib.decompressobj(_ANY_HEADER)
    try:
        with open(path, "rb") as file:
            while block := file.read(_BLOCK):
                job.advance(len(block))
                if compression is Compression.NONE:
                    yield block
                while compression is not Compression.NONE and block:
                    yield inflate.decompress(block, _BLOCK)
                    block = inflate.unconsumed_tail
        if compression is not Compression.NONE:
            yield inflate.flush()
            if not inflate.eof or inflate.unused_data:
                raise zlib.error("it does not end where it should")
    except zlib.error as error:
        raise StudioError(f"is damaged ({error})", path, advice="Build afresh with --overwrite.") from error


def _lengths(path: Path) -> Iterator[int]:
    with open(path, "rb") as file:
        while len(header := file.read(HEADER.size)) == HEADER.size:
            yield (length := HEADER.unpack(header)[0] + OVERHEAD)
            file.seek(length - HEADER.size, os.SEEK_CUR)

"""The search for odd poses in the inspected records: one pass takes a sample to learn from, and one judges them all."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ..catalog.parts import TablePart
from ..pose.alignment import FEWEST_JOINTS, Poses
from ..pose.learning import FEWEST_POSES, MOST_JOINTS, learn, sample_size
from ..pose.usual import UsualPoses
from ..run.jobs import Job
from ..sample import Array, Origin
from .checks.odd_poses import finding_of, key_and_skeleton
from .findings import Finding, PoseScores

_RECORDS_AT_ONCE = 4096
_BYTES_AT_ONCE = 16 << 20
_JOINTS_AT_ONCE = 1 << 17


class _Judged(NamedTuple):
    unusual: Array
    findings: list[Finding]


# By a digest of each batch, for as long as the model is kept: an edit changes one batch, and the rest need no judging.
_last_judged: WeakKeyDictionary[UsualPoses, dict[bytes, _Judged]] = WeakKeyDictionary()


class PoseSearch:
    def __init__(self, parts: Sequence[TablePart], job: Job, earlier: Mapping[str, UsualPoses]) -> None:
        """A group of poses that has a model among the `earlier` ones is judged by that."""
        self._parts, self._job = parts, job
        self._models: dict[str, UsualPoses] = {}
        self._records, self._unusual = list[Array](), list[Array]()
        self._findings: list[Finding] = []
        self._flagged: list[int] = []
        self._learn(earlier)
        self._judge()

    def notes(self) -> list[str]:
        learnt = {key_and_skeleton(group)[0] for group in self._models}
        return [
            f"{'Some' if key in learnt else 'The'} poses in {key!r} were not compared with one another. It takes "
            f"{FEWEST_POSES} different ones of one skeleton, with {FEWEST_JOINTS} to {MOST_JOINTS} labelled "
            "joints each, to learn what is usual."
            for key in sorted(self._unlearnt)
        ]

    def added_to(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        """Those, and then the odd poses that they do not tell of. A pose has one `odd-pose`, which is its first.

        Exchanged axes and a shifted order come before all, since they leave a face the wrong way round too.
        """
        told: set[tuple[int, Origin]] = set()
        whole = [each for each in self._findings if each.suspicion and not each.suspicion.joints]
        for source in (whole, findings, self._findings):
            for finding in source:
                if finding.suspicion is not None and finding.number is not None:
                    if (pose := (finding.number, finding.suspicion.fix.pose)) in told:
                        continue
                    told.add(pose)
                    self._flagged.append(finding.number)
                yield finding

    def scores(self) -> PoseScores | None:
        """From 0 to 1, and 1 more with an `odd-pose` among what `added_to` gave. None when there are no poses."""
        flagged = np.array(self._flagged, np.int64)
        records, places = np.unique(np.concatenate([*self._records, flagged]), return_inverse=True)
        if not len(records):
            return None
        unusual = np.zeros(len(records), np.float32)
        np.maximum.at(unusual, places, np.concatenate([*self._unusual, np.zeros(len(flagged), np.float32)]))
        # A logarithm keeps the wildest poses apart, and below 1.
        unusual = np.log1p(unusual)
        return PoseScores(records, unusual / (1 + unusual) + np.isin(records, flagged), self._models)

    def _learn(self, earlier: Mapping[str, UsualPoses]) -> None:
        samples: dict[str, tuple[Array, Poses]] = {}
        for group, batch in self._batches():
            if group in earlier:
                self._models[group] = earlier[group]
                continue
            poses = _poses(batch)
            ranks = _ranks(poses)
            if group in samples:
                kept_ranks, kept = samples[group]
                ranks = np.concatenate([kept_ranks, ranks])
                poses = Poses(*map(np.concatenate, zip(kept, poses, strict=True)))
            usable = poses.with_shape()
            rows = usable[np.unique(ranks[usable], return_index=True)[1][: sample_size(poses.points.shape[1])]]
            samples[group] = ranks[rows], poses.take(rows)
        self._unlearnt: set[str] = set()
        for group, (_, poses) in samples.items():
            key, skeleton = key_and_skeleton(group)
            if model := learn(poses, skeleton, self._job.check):
                self._models[group] = model
            else:
                self._unlearnt.add(key)

    def _judge(self) -> None:
        judged: dict[UsualPoses, dict[bytes, _Judged]] = {model: {} for model in self._models.values()}
        for group, batch in self._batches():
            self._records.append(batch["record"].to_numpy())
            if (model := self._models.get(group)) is None:
                self._unusual.append(np.zeros(len(batch), np.float32))
                continue
            digest = hashlib.sha256(batch.serialize()).digest()
            judged[model][digest] = result = _last_judged.get(model, {}).get(digest) or _judged(batch, model)
            self._unusual.append(result.unusual)
            self._findings += result.findings
        _last_judged.update(judged)

    def _batches(self) -> Iterator[tuple[str, pa.RecordBatch]]:
        """Rows of a POSE with its record, all of one group."""
        for table in _tables(self._parts, self._job):
            lists = table["poses"].combine_chunks()
            records = table["record"].combine_chunks().take(pc.list_parent_indices(lists))
            poses = pa.RecordBatch.from_struct_array(lists.flatten()).append_column("record", records)
            for group in pc.unique(poses["group"]).to_pylist():
                rows = np.flatnonzero(pc.equal(poses["group"], group).to_numpy(zero_copy_only=False))
                step = max(_JOINTS_AT_ONCE // len(key_and_skeleton(group)[1].joints), 1)
                for start in range(0, len(rows), step):
                    self._job.check()
                    yield group, poses.take(rows[start : start + step])


def _tables(parts: Sequence[TablePart], job: Job) -> Iterator[pa.Table]:
    """Parts together, since one of large pictures has few poses."""
    held: list[pa.Table] = []
    records = size = 0
    for part in parts:
        job.check()
        with part.path.open("rb") as handle:
            held.append(pq.ParquetFile(handle, pre_buffer=False).read(["record", "poses"], use_threads=False))
        records, size = records + len(held[-1]), size + held[-1].nbytes
        if records >= _RECORDS_AT_ONCE or size >= _BYTES_AT_ONCE or part is parts[-1]:
            yield pa.concat_tables(held)
            held, records, size = [], 0, 0


def _poses(batch: pa.RecordBatch) -> Poses:
    column = batch["points"]
    values = np.frombuffer(column.buffers()[2], "<f4", column.total_values_length // 4)
    return Poses.of(values.reshape(len(batch), -1, 2), batch["aspect"].to_numpy())


def _ranks(poses: Poses) -> Array:
    """A hash of each. The lowest are a random sample that has no repeats and does not depend on the records' order."""
    bits = poses.points.astype(np.complex64).view(np.uint64)
    mixed = (bits ^ bits >> 29) * (np.random.default_rng(0).integers(1 << 63, size=bits.shape[1], dtype=np.uint64) | 1)
    ranks: Array = (mixed ^ mixed >> 32).sum(axis=1)
    return ranks


def _judged(batch: pa.RecordBatch, model: UsualPoses) -> _Judged:
    verdicts = model.judge(_poses(batch))
    odd = np.flatnonzero(verdicts["evidence"] > 0)
    findings = [finding_of(*each, model) for each in zip(batch.take(odd).to_pylist(), verdicts[odd], strict=True)]
    return _Judged(verdicts["unusual"].copy(), findings)

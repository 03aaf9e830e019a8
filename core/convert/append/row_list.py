"""List the rows that a build writes, without holding a name or a digest for each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ...output.item_list import ItemList, Lister, Written
from ...output.items import Rows, are_named, labels_of, names_of, picked
from ...output.plan import Reject, ShardPlan
from ...run.jobs import Job
from ...sample import Array
from ...storage.arrow import arrow_of, numpy_of
from ...storage.spool import Spool
from .additions import extended
from .signatures import row_digests, row_signatures


@contextmanager
def listing_rows(empty: ItemList, rows: Rows, shards: Sequence[ShardPlan], job: Job) -> Iterator[Lister]:
    """The digests are made while the workers write, when this process has little else to do."""
    spool, signing = Spool(), Job()

    def sign() -> None:
        for digests in row_digests(rows, signing):
            spool.add(pa.record_batch([arrow_of(digests)], ["digest"]))

    def lister(barren: Collection[str], rejects: Sequence[Reject]) -> ItemList:
        are_barren, counts = are_named(rows, barren), Counter[tuple[str, int | None]]()
        lost = replace(rows, numbers=rows.array[are_barren] if barren else range(0))
        for shard in shards:
            written = picked(shard.items, ~are_named(shard.items, barren))
            counts.update({(shard.split, label): count for label, count in labels_of(written).counts().items()})
        listed = extended(
            empty, list(lost), row_signatures(lost, job), [(s.split, ()) for s in shards], barren, rejects
        )
        signed.result()

        def contents() -> Iterator[Array]:
            start = 0
            for digests in (numpy_of(spool[number][0], np.uint64) for number in range(len(spool))):
                yield digests[~are_barren[start : (start := start + len(digests))]]

        more = Written(lambda: ([name for name in run if name not in barren] for run in names_of(rows)), contents)
        return replace(listed, counts=[(*key, count) for key, count in counts.items()], more=more)

    with ThreadPoolExecutor(1) as thread:
        signed = thread.submit(sign)
        try:
            yield lister
        finally:
            signing.cancel()

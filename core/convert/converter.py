"""From an item to payloads: read, conform, lay out, rename, serialise."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import StudioError
from ..formats.common.pictures import Change, Target, conform
from ..formats.source import BulkReader, Encoder, Reader
from ..output.causes import Cause, Unfit
from ..output.options import SIZE
from ..output.plan import Item, Output, Producer, Reject, Tally
from ..records.example import Feature, serialize
from ..records.framing import MAX_RECORD_BYTES
from ..run.jobs import in_batches
from ..sample import Sample
from ..schema.conventions.registry import CONVENTIONS


@dataclass(frozen=True)
class Converter:
    """A build's Producer. Bad input becomes a Reject here, so any error that reaches the runner is about the output."""

    source: Path
    read: Reader
    layout: str | Encoder
    """A layout goes by its name, since its functions need not be picklable."""
    renamed: Mapping[str, str]
    target: Target | None
    shape: tuple[int, int, int] | None = None
    """What all raw pixels must be, where the records do not store a size."""
    extra: Encoder | None = None

    @property
    def producer(self) -> Producer:
        """Where the reader makes the records, workers need not import all that this module does."""
        return self.read.producer(self.renamed) if isinstance(self.read, BulkReader) else self._produce

    def __call__(self, items: Sequence[Item]) -> Iterable[tuple[Item, Output]]:
        return self.producer(items)

    def _produce(self, items: Sequence[Item]) -> Iterator[tuple[Item, Output]]:
        read = in_batches((item, each) for item in items for each in self.samples(item))
        for item, prepared in in_batches((item, self._prepared(item, each)) for item, each in read):
            if isinstance(prepared, Reject):
                yield item, prepared
                continue
            try:
                yield item, self.payload(prepared[0])
            except StudioError as error:
                yield item, self._reject(item, prepared[0], error)
                continue
            for change in prepared[1]:
                yield item, Tally(change.tally)
                if change.loss:
                    yield item, replace(self._reject(item, prepared[0], StudioError(change.loss)), kept=True)

    def _prepared(self, item: Item, sample: Sample | Reject) -> tuple[Sample, list[Change]] | Reject:
        if isinstance(sample, Reject):
            return sample
        try:
            return self.prepare(sample)
        except StudioError as error:
            return self._reject(item, sample, error)

    def _reject(self, item: Item, sample: Sample, error: StudioError) -> Reject:
        return replace(Reject.of_error(self._file(item), sample.name or item.name, error), sample=sample)

    def samples(self, item: Item) -> Iterator[Sample | Reject]:
        """An error that ends the item stands for all the records that it has not given."""
        given = 0
        try:
            for each in self.read(item):
                given += each.left_out if isinstance(each, Reject) else 1
                yield each
        except (StudioError, OSError) as error:
            file = (error.path if isinstance(error, StudioError) else error.filename) or self._file(item)
            yield replace(Reject.of_error(file, item.name, error), frames=max(item.records - given, 0 if given else 1))

    def prepare(self, sample: Sample) -> tuple[Sample, list[Change]]:
        return conform(sample, self.target) if self.target else (sample, [])

    def features(self, sample: Sample) -> dict[str, Feature]:
        encode = CONVENTIONS[self.layout].encode if isinstance(self.layout, str) else self.layout
        if encode is None:
            raise ValueError(f"the {self.layout} layout cannot be written")
        return encode(sample) | self.extra(sample) if self.extra else encode(sample)

    def payload(self, sample: Sample) -> bytes:
        size = 0
        for picture in sample.images:
            size += 0 if picture.array is None else picture.array.nbytes
            if self.shape and (picture.height, picture.width, picture.channels) != self.shape:
                height, width, channels = self.shape
                raise Unfit(
                    f"it is {picture.width} x {picture.height} x {picture.channels}, the others are"
                    f" {width} x {height} x {channels}, and this layout stores no size",
                    why=Cause.OTHER_SHAPE,
                    remedy={SIZE.name: f"{width}x{height}"} if picture.channels == channels else None,
                )
        if size > MAX_RECORD_BYTES:
            raise Unfit("its pixels are past the limit of 2 GiB for a record")
        features = self.features(sample)
        if self.renamed:
            features = {self.renamed.get(key, key): feature for key, feature in features.items()}
        return serialize(features)

    def _file(self, item: Item) -> str:
        return str(self.source if self.source.is_file() else self.source / item.name)

"""From an item to payloads: read, conform, lay out, rename, serialise."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import MediaError, StudioError
from ..formats.common.pictures import Change, Target, conform
from ..formats.source import Encoder, Reader
from ..output.plan import Item, Output, Reject, Tally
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

    def __call__(self, items: Sequence[Item]) -> Iterator[tuple[Item, Output]]:
        read = in_batches((item, each) for item in items for each in self.samples(item))
        for item, prepared in in_batches((item, self._prepared(item, each)) for item, each in read):
            if isinstance(prepared, Reject):
                yield item, prepared
                continue
            try:
                yield item, self.payload(prepared[0])
            except StudioError as error:
                yield item, self._reject(item, prepared[0], error.cause)
                continue
            for change in prepared[1]:
                yield item, Tally(change.tally)
                if change.loss:
                    yield item, self._reject(item, prepared[0], change.loss, kept=True)

    def _prepared(self, item: Item, sample: Sample | Reject) -> tuple[Sample, list[Change]] | Reject:
        if isinstance(sample, Reject):
            return sample
        try:
            return self.prepare(sample)
        except StudioError as error:
            return self._reject(item, sample, error.cause)

    def _reject(self, item: Item, sample: Sample, reason: str, kept: bool = False) -> Reject:
        return Reject(self._file(item), sample.name or item.name, reason, kept, sample=sample)

    def samples(self, item: Item) -> Iterator[Sample | Reject]:
        try:
            yield from self.read(item)
        except StudioError as error:
            yield Reject(str(error.path or self._file(item)), item.name, error.cause)
        except OSError as error:
            yield Reject(str(error.filename or self._file(item)), item.name, error.strerror or str(error))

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
                raise MediaError(
                    f"it is {picture.width} x {picture.height} x {picture.channels}, the others are"
                    f" {width} x {height} x {channels}, and this layout stores no size"
                )
        if size > MAX_RECORD_BYTES:
            raise MediaError("its pixels are past the limit of 2 GiB for a record")
        features = self.features(sample)
        if self.renamed:
            features = {self.renamed.get(key, key): feature for key, feature in features.items()}
        return serialize(features)

    def _file(self, item: Item) -> str:
        return str(self.source if self.source.is_file() else self.source / item.name)

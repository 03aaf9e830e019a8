"""From an item to payloads: read, conform, lay out, rename, serialise."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..errors import MediaError, StudioError
from ..formats.common.pictures import Target, conform
from ..formats.source import Encoder, Reader
from ..output.plan import Item, Output, Reject, Tally
from ..records.example import Feature, serialize
from ..records.framing import MAX_RECORD_BYTES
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

    def __call__(self, item: Item) -> Iterator[Output]:
        for sample in self.samples(item):
            if isinstance(sample, Reject):
                yield sample
                continue
            try:
                prepared, reasons = self.prepare(sample)
                yield self.payload(prepared)
            except StudioError as error:
                yield Reject(self._file(item), sample.name or item.name, error.cause, sample=sample)
                continue
            for reason in reasons:
                yield Tally(f"re-encoded ({reason})")

    def samples(self, item: Item) -> Iterator[Sample | Reject]:
        try:
            yield from self.read(item)
        except StudioError as error:
            yield Reject(str(error.path or self._file(item)), item.name, error.cause)
        except OSError as error:
            yield Reject(str(error.filename or self._file(item)), item.name, error.strerror or str(error))

    def prepare(self, sample: Sample) -> tuple[Sample, list[str]]:
        return conform(sample, self.target) if self.target else (sample, [])

    def features(self, sample: Sample) -> dict[str, Feature]:
        encode = CONVENTIONS[self.layout].encode if isinstance(self.layout, str) else self.layout
        if encode is None:
            raise ValueError(f"the {self.layout} layout cannot be written")
        return encode(sample) | self.extra(sample) if self.extra else encode(sample)

    def payload(self, sample: Sample) -> bytes:
        for picture in sample.images if self.shape else ():
            if self.shape and (picture.height, picture.width, picture.channels) != self.shape:
                height, width, channels = self.shape
                raise MediaError(
                    f"it is {picture.width} x {picture.height} x {picture.channels}, the others are"
                    f" {width} x {height} x {channels}, and this layout stores no size"
                )
        if sum(each.array.nbytes for each in sample.images if each.array is not None) > MAX_RECORD_BYTES:
            raise MediaError("its pixels are past the limit of 2 GiB for a record")
        features = self.features(sample)
        if self.renamed:
            features = {self.renamed.get(key, key): feature for key, feature in features.items()}
        return serialize(features)

    def _file(self, item: Item) -> str:
        return str(self.source if self.source.is_file() else self.source / item.name)

"""What a run has written."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..records.manifest import REJECTED_NAME, Manifest
from ..storage.files import counted
from .plan import Reject
from .receipts import read_rejected


@dataclass(frozen=True)
class Result:
    folder: Path
    files: Sequence[Path]
    splits: Mapping[str, int]
    rejects: Sequence[Reject]
    tallies: Mapping[str, int]
    """What had to be done to records, with how often."""
    notes: Sequence[str] = ()
    """What users should know about the output."""
    config: Sequence[str] = ()
    """The lines for the config of the trainer that it was built for."""
    stored_frames: int | None = None
    """The manifest's `rejected_frames`, for rejects that were read back from rejected.csv."""
    dataset: Result | None = None
    """After an append, the old and the new together. The other fields then tell of what was added."""

    @classmethod
    def of_finished(cls, folder: Path, manifest: Manifest, stage: Path | None = None) -> Result:
        files = [folder / shard.file for _, shard in manifest.shards()]
        place = next((each for each in (stage, folder) if each and (each / REJECTED_NAME).exists()), None)
        rejects = read_rejected(place) if place else []
        return cls(folder, files, manifest.counts(), rejects, {}, stored_frames=manifest.rejected_frames)

    @property
    def whole(self) -> Result:
        return self.dataset or self

    @property
    def total(self) -> int:
        """The records of the whole dataset."""
        return self.whole.written

    @property
    def written(self) -> int:
        return sum(self.splits.values())

    @property
    def rejected(self) -> int:
        return sum(not reject.kept for reject in self.rejects)

    @property
    def rejected_frames(self) -> int:
        """How many records the rejects would have been."""
        return _frames_of(self.rejects) if self.stored_frames is None else self.stored_frames

    def __str__(self) -> str:
        what = f"{counted(self.written, 'record')} in {counted(len(self.files), 'file')} to {self.folder}"
        if self.dataset is None:
            lines = [f"Wrote {what}", *(f"  {split}: {count:,}" for split, count in self.splits.items() if split)]
        elif self.written:
            lines = [f"Added {what}, which now holds {self.total:,}"]
            lines += [f"  {s}: {n:,} ({self.splits.get(s, 0):,} new)" for s, n in self.dataset.splits.items()]
        else:
            lines = [f"Nothing new to add to {self.folder}, which holds {counted(self.total, 'record')}"]
        if self.rejects:
            also = f", {kept:,} kept with a note" if (kept := len(self.rejects) - self.rejected) else ""
            frames = "" if self.rejected_frames == self.rejected else f" ({counted(self.rejected_frames, 'record')})"
            lines.append(f"{self.rejected:,} left out{frames}{also}: see {self.folder / REJECTED_NAME}")
        return "\n".join(lines)

    def moved_to(self, folder: Path) -> Result:
        return replace(self, folder=folder, files=[folder / file.relative_to(self.folder) for file in self.files])


def _frames_of(rejects: Sequence[Reject]) -> int:
    return sum(reject.left_out for reject in rejects)


def stored_frames(rejects: Sequence[Reject]) -> int | None:
    """For the manifest."""
    return None if (frames := _frames_of(rejects)) == sum(not reject.kept for reject in rejects) else frames

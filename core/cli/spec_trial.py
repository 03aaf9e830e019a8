"""check --spec: what the Parser tab shows, as lines or as JSON."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..audit.diagnosis import Diagnosis, diagnose
from ..audit.parser_spec import Wanted
from ..catalog.scan import scan
from ..records.dataset import Dataset
from ..run.jobs import Job
from ..schema.schema import Schema
from ..storage.files import counted
from .console import printable

_SHOWN = 6


@dataclass(frozen=True)
class Trial:
    dataset: Dataset
    diagnosis: Diagnosis

    @property
    def failing(self) -> int:
        return len(self.diagnosis.failing)

    def document(self) -> dict[str, object]:
        causes = [
            {"key": key, "message": cause, "records": records.tolist()}
            for (key, cause), records in self.diagnosis.causes.items()
        ]
        return {"failing": self.failing, "causes": causes, "corrected": self.diagnosis.corrected}

    def lines(self) -> Iterator[str]:
        count = f"{self.failing:,}" if self.failing else "none"
        yield f"\nThe spec fails on {count} of {counted(self.diagnosis.records, 'record')}."
        for (key, cause), records in self.diagnosis.causes.items():
            yield printable(f"  {key}: {cause}")
            if len(records):
                numbers = ", ".join(map(str, records[:_SHOWN])) + (", …" if len(records) > _SHOWN else "")
                first = self.dataset.id_of(int(records[0]))
                yield printable(f"    {counted(len(records), 'record')}: {numbers}; the first is in {first.path}")
        if self.diagnosis.causes:
            when = ", once the records that no spec can parse are written again" if self.diagnosis.refused else ""
            yield f"\nA spec that fits{when}:\n{self.diagnosis.corrected}"


def try_spec(dataset: Dataset, schema: Schema, spec: Sequence[Wanted], job: Job) -> Trial:
    return Trial(dataset, diagnose(scan(dataset, schema, job), spec, job))

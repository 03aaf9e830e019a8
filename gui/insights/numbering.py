"""In the window a record goes by its number in the dataset. Its file and its number there come second."""

from __future__ import annotations

from PySide6.QtCore import QCoreApplication

from ...core.audit.findings import Finding, name_in_file
from ...core.records.dataset import Dataset, short_name


def record_name(number: int) -> str:
    return QCoreApplication.translate("Numbering", "record {0:,}").format(number)


def place_in_file(dataset: Dataset, number: int) -> str:
    """Nothing where there is one file, as the two numbers are then the same."""
    if len(dataset.shards) == 1:
        return ""
    shard, local = dataset.locate(number)
    return QCoreApplication.translate("Numbering", "no. {1:,} in {0}").format(
        short_name(shard.file.path, dataset), local
    )


def cause_of(finding: Finding, dataset: Dataset) -> str:
    if finding.twin is None:
        return finding.text
    return f"{finding.text.removesuffix(name_in_file(dataset, finding.twin))}record {finding.twin:,}"

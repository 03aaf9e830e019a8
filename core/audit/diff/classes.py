"""The classes of two datasets."""

from __future__ import annotations

from typing import NamedTuple

from ...catalog.catalog import Catalog
from ...catalog.facets import CLASSES, class_counts
from ...run.jobs import Job
from ...schema.schema import Schema
from ...storage.files import natural_key

MOST_CLASSES = 100_000


class ClassCount(NamedTuple):
    name: str
    before: int
    after: int


class RenamedClass(NamedTuple):
    number: int
    before: str
    after: str


def _counts(catalog: Catalog, job: Job) -> dict[str, int]:
    if not catalog.has(CLASSES):
        return {}
    with catalog.connect(job) as database:
        return class_counts(database, CLASSES, MOST_CLASSES, of_records=False)[0]


def count_classes(before: Catalog, after: Catalog, job: Job) -> list[ClassCount]:
    """Each box or label counts. The greatest changes come first, and then the largest classes."""
    first, second = _counts(before, job), _counts(after, job)
    found = [ClassCount(name, first.get(name, 0), second.get(name, 0)) for name in first | second]
    return sorted(found, key=lambda each: (-abs(each.after - each.before), -each.before, natural_key(each.name)))


def renamed_classes(before: Schema, after: Schema) -> list[RenamedClass]:
    """The numbers to which the class files of the two give different names."""
    others = {spec.class_key: spec.class_names for spec in after.specs if spec.class_names}
    found = {
        RenamedClass(number, name, other)
        for spec in before.specs
        for number, name in spec.class_names.items()
        if (other := others.get(spec.class_key, {}).get(number, name)) != name
    }
    return sorted(found)

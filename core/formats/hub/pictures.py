"""A record's pictures as image files, and a first pass that tells what all the records have of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...catalog.passes import run_chunks
from ...media.text import lenient_text
from ...records.example import MISSING, Example, parse
from ...records.record_set import RecordSet
from ...run.jobs import Job
from ...run.placement import Work, executor_for
from ...sample import Picture, Sample
from ...schema.decode.record import to_sample
from ...schema.schema import Schema
from ...schema.spec import FeatureSpec, Part, Role, Storage
from ..common.export import image_suffix

PICTURE_ROLES = (Role.IMAGE, Role.MASK)


class Held(NamedTuple):
    """What one record has under a picture's key."""

    pictures: Sequence[Picture] = ()
    exact: bool = True
    """Image files hold all that is stored."""
    problem: str = ""


@dataclass
class Survey:
    counts: dict[str, Counter[int]] = field(default_factory=dict)
    """By key, how many records have so many pictures. Those that cannot be read are not counted."""
    suffixes: dict[str, Counter[str]] = field(default_factory=dict)
    inexact: Counter[str] = field(default_factory=Counter)
    classes: set[tuple[str, int, str]] = field(default_factory=set)
    """The key, number and name of each class that a record names itself."""

    def add(self, other: Survey) -> None:
        for key in other.counts:
            self.counts.setdefault(key, Counter()).update(other.counts[key])
            self.suffixes.setdefault(key, Counter()).update(other.suffixes[key])
        self.inexact += other.inexact
        self.classes |= other.classes


def pictures_in(example: Example, specs: Sequence[FeatureSpec]) -> tuple[Sample, dict[str, Held]]:
    filled = [each for each in specs if each.role in PICTURE_ROLES and any(map(len, example.steps(each.key)))]
    sample = to_sample(example, [*filled, *(each for each in specs if each.role is Role.NAME)])
    pictures, held = (*sample.images, *(mask.picture for mask in sample.masks)), {}
    for spec in filled:
        own, problem = [each for each in pictures if each.key == spec.key], sample.problems.get(spec.key, "")
        if problem or not own or not all(each.encoded or each.channels in (1, 3, 4) for each in own):
            held[spec.key] = Held((), False, problem)
        else:
            held[spec.key] = Held(own, _is_exact(example, spec, own))
    return sample, held


def _is_exact(example: Example, spec: FeatureSpec, pictures: Sequence[Picture]) -> bool:
    steps = example.lists.get(spec.key)
    if steps and (spec.key in example.features or len(steps) != len(pictures) or not all(map(len, steps))):
        return False
    if spec.storage is Storage.PATH:
        return False
    # Pillow, which both libraries decode with, keeps 16 bits only for grey.
    fitting = (each.dtype == "uint8" or (each.dtype, each.channels) == ("uint16", 1) for each in pictures)
    return all(each.encoded for each in pictures) or (all(fitting) and not spec.levels)


def survey(records: RecordSet, schema: Schema, job: Job) -> Survey:
    whole, specs = Survey(), [spec for member in schema.members for spec in member.specs]
    if any(each.role in PICTURE_ROLES or Part.CLASS_NAME in each.parts for each in specs):
        job.begin("Scanning", len(records), "records")
        executor = executor_for(Work.RECORDS, len(records), int(records.sizes.sum()))
        for found in run_chunks(executor, _survey_of, ((each, schema) for each in records.cut(32 << 20, 2048)), job):
            whole.add(found)
    return whole


def _survey_of(records: RecordSet, schema: Schema, check: Callable[[], None]) -> Survey:
    found = Survey()
    for record in records.records():
        check()
        example, specs = parse(record.payload), schema.of_file(record.id.path).specs
        for key, held in pictures_in(example, specs)[1].items():
            found.counts.setdefault(key, Counter()).update([len(held.pictures)] if held.pictures else [])
            formats = ("png" if each.encoded is None else each.format for each in held.pictures)
            found.suffixes.setdefault(key, Counter()).update(map(image_suffix, formats))
            if not held.exact:
                found.inexact[key] += 1
        for spec in (each for each in specs if Part.CLASS_NAME in each.parts):
            numbers = example.features.get(spec.class_key, MISSING).numbers
            names = example.features.get(spec.parts[Part.CLASS_NAME], MISSING).blobs
            if numbers.dtype.kind == "i" and len(numbers) == len(names):
                pairs = zip(numbers.tolist(), map(lenient_text, names), strict=True)
                found.classes.update((spec.class_key, number, name) for number, name in pairs if name)
    return found

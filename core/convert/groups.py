"""Records that belong together, and so stay in one split: an original's pairs, a clip's frames, an image's people."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress

import numpy as np
from fastcrc.crc64 import xz as crc64

from ..catalog.passes import run_chunks
from ..errors import StudioError
from ..media.video import VIDEO_SUFFIXES
from ..output.companions import RECIPE_NAME
from ..records.example import MISSING, parse
from ..records.record_set import RecordSet
from ..run.jobs import Job
from ..run.placement import Work, executor_for
from ..sample import Array
from ..schema.conventions.pairs import MASK_OF
from ..schema.schema import Schema
from ..schema.spec import Role
from .recipe import read_recipe

_FRAME = re.compile(rb"(.*(?:%s))_\d+" % "|".join(map(re.escape, VIDEO_SUFFIXES)).encode(), re.IGNORECASE | re.DOTALL)
_FROM_CLIPS = ("videos", "surreal")


def groups_of(records: RecordSet, schema: Schema, job: Job) -> Array | None:
    """A number for each record, the same throughout a group. None when no two belong together."""
    if not any(map(_telling_key, schema.members)):
        return None
    job.begin("Scanning", len(records), "records")
    executor = executor_for(Work.RECORDS, len(records), int(records.sizes.sum()))
    calls = ((each, schema) for each in records.cut(32 << 20, 4096))
    digests = dict(each for found in run_chunks(executor, _digests, calls, job) for each in found)
    distinct, groups = np.unique(np.array([digests[key] for key in sorted(digests)], np.uint64), return_inverse=True)
    # Some writers give every record one name.
    is_believable = len(distinct) > 1 or any(each.manifest for each in schema.members)
    return groups if len(distinct) < len(records) and is_believable else None


def unknown_groups(schema: Schema) -> list[str]:
    """A note for each build of clips that stores no names."""
    notes = []
    for member in (each for each in schema.members if each.manifest and not _telling_key(each)):
        with suppress(StudioError, OSError):
            if read_recipe(member.place / RECIPE_NAME)[0].kind in _FROM_CLIPS:
                notes.append(
                    f"The records in {member.place} do not name their clips, so a clip's frames are now in several "
                    "splits. To keep them together, build again with --split."
                )
    return notes


def _telling_key(member: Schema) -> str:
    renamed = member.manifest.renamed if member.manifest else {}
    original, changed = (renamed.get(key, key) for key in MASK_OF)
    if {original, changed} <= member.kinds.keys():
        return original
    roles = {spec.role: spec.key for spec in reversed(member.specs)}
    one_person_each = Role.JOINTS in roles and Role.BOXES not in roles
    return roles.get(Role.NAME, "") if (member.manifest and Role.IMAGE in roles) or one_person_each else ""


def _digests(records: RecordSet, schema: Schema, check: Callable[[], None]) -> list[tuple[tuple[int, int], int]]:
    """Each with its record's place in the dataset's order."""
    found = []
    files = {file.path: (_telling_key(schema.of_file(file.path)), file.split) for file in records.files.values()}
    names = {spec.key for spec in schema.specs if spec.role is Role.NAME}
    for record in records.records():
        check()
        (key, split), place = files[record.id.path], (record.number, record.id.offset)
        value = b"".join(parse(record.payload).features.get(key, MISSING).blobs) if key else b""
        if key in names and value:
            # Pictures in two splits may share a name, and be different.
            value = clip[1] if (clip := _FRAME.fullmatch(value)) else value + split.encode(errors="surrogateescape")
        found.append((place, crc64(value or repr(place).encode())))
    return found

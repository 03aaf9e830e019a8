"""Look at a build before it runs, and at its bad items afterwards."""

from __future__ import annotations

import random
import time
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from ..errors import StudioError
from ..formats.annotation.objects import Entry
from ..media.images import pixels_of
from ..media.jpeg import END_OF_IMAGE
from ..output.plan import Reject
from ..records.example import parse
from ..records.framing import OVERHEAD
from ..records.record_file import Compression
from ..run.jobs import Job
from ..sample import COLOUR_MODES, Picture, Sample
from ..schema.schema import Content, Schema
from .planner import Build

_SHOWN = 24
_MOST_ITEMS = 300
_LEAST_ITEMS = 6
_RECORDS_AN_ITEM = 8
_SECONDS = 1.5
# Their trainers resize and crop for themselves.
_ANY_SIZE = ("detection", "deeplab", "hmr")


@dataclass(frozen=True)
class Mixture:
    """A way in which the pictures differ, and the options that would make them alike."""

    what: str
    counts: Sequence[tuple[str, int]]
    cure: Mapping[str, Any]


@dataclass(frozen=True)
class Preview:
    build: Build
    contents: Sequence[Content]
    """Records that were encoded and decoded again."""
    rejects: Sequence[Reject]
    tried: int
    counts: Mapping[str, Counter[int | None]]
    """Records by split and class. An image counts for each class of its objects."""
    totals: Mapping[str, int]
    size: int
    """Estimated from the items that were tried."""
    mixtures: Sequence[Mixture]


def preview(build: Build, job: Job) -> Preview:
    items, compressed = build.inventory.items, build.recipe.options["compression"] != Compression.NONE
    payloads: list[bytes] = []
    rejects = list(build.plan.rejects)
    looks: Counter[tuple[str, int, tuple[int, int]]] = Counter()
    tried, records, stored, read = 0, 0, 0, 0.0
    job.begin("Trying some items")
    deadline = time.monotonic() + _SECONDS
    for item in random.Random(0).sample(items, min(len(items), _MOST_ITEMS)):
        if tried >= _LEAST_ITEMS and time.monotonic() > deadline:
            break
        tried += 1
        # Neighbouring frames look alike, so one clip does not fill the strip.
        room = min(len(payloads) + -(-_SHOWN // min(len(items), _LEAST_ITEMS)), _SHOWN)
        for _, output in islice(build.converter([item]), _RECORDS_AN_ITEM):
            job.check()
            if isinstance(output, Reject):
                rejects.append(replace(output, origin=item.name, sample=None))
            elif isinstance(output, bytes):
                records, read = records + 1, read + item.size / max(item.records, 1)
                stored += OVERHEAD + len(zlib.compress(output, 1) if compressed else output)
                if not payloads:
                    first = Schema([parse(output)], build.manifest)
                if len(payloads) < room:
                    payloads.append(output)
                looks.update(map(_look, first.content(output).sample.images[:1]))
        job.advance()
    schema = Schema([parse(payload) for payload in payloads], build.manifest)
    counts: dict[str, Counter[int | None]] = {}
    totals: Counter[str] = Counter()
    numbers = {name: number for number, name in build.inventory.classes.items()}
    for shard in build.plan.shards:
        job.check()
        count = counts.setdefault(shard.split, Counter())
        for item in shard.items:
            things = item.data.things if isinstance(item.data, Entry) else ()
            for label in {numbers.get(thing.name) for thing in things} or {item.label}:
                count[label] += item.records
            totals[shard.split] += item.records
    # Where records keep their files' size, the listing tells more than the few that were tried.
    scale = sum(item.size for item in items) / read if read and not build.recipe.options.get("size") else 0
    size = round(stored * (scale or build.plan.records / max(records, 1)))
    contents = [schema.content(payload) for payload in payloads]
    mixtures = [each for each in _mixtures(looks) if each.cure.keys() <= build.recipe.options.keys()]
    if build.manifest.layout in _ANY_SIZE:
        mixtures = [each for each in mixtures if "size" not in each.cure]
    return Preview(build, contents, rejects, tried, counts, totals, size, mixtures)


def _look(picture: Picture) -> tuple[str, int, tuple[int, int]]:
    return picture.format, picture.channels, (picture.width, picture.height)


def _mixtures(looks: Counter[tuple[str, int, tuple[int, int]]]) -> list[Mixture]:
    formats = Counter(look[0].upper() for look in looks.elements())
    channels = Counter(COLOUR_MODES.get(look[1], str(look[1])) for look in looks.elements())
    sizes = Counter("{}x{}".format(*look[2]) for look in looks.elements())
    found = []
    if len(formats) > 1:
        found.append(Mixture("formats", formats.most_common(), {"encoding": formats.most_common(1)[0][0].lower()}))
    if len(channels) > 1:
        found.append(Mixture("channels", channels.most_common(), {"rgb": True}))
    if len(sizes) > 1:
        usual, count = sizes.most_common(1)[0]
        found.append(Mixture("sizes", sizes.most_common(), {"size": usual if 2 * count > sizes.total() else "224x224"}))
    return found


def rejected_sample(build: Build, reject: Reject, job: Job) -> Sample | None:
    """Read a bad item again for what can be shown of it."""
    for _, output in build.converter([each for each in build.inventory.items if each.name == reject.origin]):
        job.check()
        if isinstance(output, Reject) and (output.item, output.reason) == (reject.item, reject.reason):
            with suppress(StudioError):
                return output.sample and replace(output.sample, images=tuple(map(_showable, output.sample.images)))
    return None


def _showable(picture: Picture) -> Picture:
    """With an end marker, a JPEG that was cut shows as far as it goes."""
    if picture.encoded and picture.format == "jpeg" and not picture.encoded.endswith(END_OF_IMAGE):
        picture = replace(picture, encoded=picture.encoded + END_OF_IMAGE)
    pixels_of(picture)
    return picture

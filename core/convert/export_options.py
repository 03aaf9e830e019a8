"""The options of export and repair, and the arguments that their values stand for."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..audit.findings import WITHOUT_ROWS, Code
from ..errors import StudioError
from ..formats.registry import SINKS
from ..formats.tfrecord import TFRECORD
from ..options import Form, Option
from ..output import options as build
from ..records.record_file import Compression
from .export import TARGETS
from .resharding import Sharding
from .selection import Selection

REPAIR = "repair"
"""A command of its own, which the window offers among the formats."""
_FORMATS = {
    TFRECORD: ("TFRecord", "New shards. Each record stays byte for byte as it is."),
    REPAIR: ("Repaired copy", "Each file again under its own name, with every record that can be saved."),
    **{kind: (sink.title, sink.note) for kind, sink in SINKS.items()},
}
_CODES = [code for code in Code if code not in WITHOUT_ROWS]

OUTPUT = replace(build.OUTPUT, help="A new or empty folder to write to", required=True)
TARGET = Option(
    "to", "Format", "What to write; TFRecord unless given", Form.CHOICE, TFRECORD, TARGETS,
    titles={name: title for name, (title, _) in _FORMATS.items()},
    notes={name: note for name, (_, note) in _FORMATS.items()},
)  # fmt: skip
WHERE = Option("where", "Condition", "Only the records that match, such as label = 3", Form.TEXT, "", metavar="SQL")
LEAVE_OUT = Option(
    "leave_out", "Findings to leave out",
    "Run the health check first, and list and leave out the records with these findings, such as bad-image,bad-box",
    Form.WORDS, (), tuple(code.value for code in _CODES), notes={code: code.fix for code in _CODES},
    metavar="CODE,...",
)  # fmt: skip
RENUMBER = Option(
    "renumber_classes", "Renumber classes",
    "Give datasets whose class numbers clash one numbering, by name; the first keeps its numbers", Form.FLAG, False,
    only_for=(TARGET.name, *TARGETS),
)  # fmt: skip

_FOR_SHARDS = (TARGET.name, TFRECORD)
MERGE = Option("merge", "Merge the splits", "Join all splits into one", Form.FLAG, False, only_for=_FOR_SHARDS)
SPLIT = replace(
    build.SPLIT,
    label="New splits",
    help="Share all records out again, such as train=0.9,test=0.1",
    unset="Keep as they are",
    only_for=_FOR_SHARDS,
)
SHARDS = replace(build.SHARDS, only_for=_FOR_SHARDS)
SHUFFLE = replace(
    build.SHUFFLE, help="Shuffle the records across each whole split", default=False, only_for=_FOR_SHARDS
)
SEED = replace(build.SEED, only_for=_FOR_SHARDS)
COMPRESSION = replace(build.COMPRESSION, only_for=(*_FOR_SHARDS, REPAIR))

SHARDING_OPTIONS = (MERGE, SPLIT, SHARDS, SHUFFLE, SEED, COMPRESSION)
EXPORT_OPTIONS = (OUTPUT, TARGET, WHERE, LEAVE_OUT, RENUMBER, *SHARDING_OPTIONS)
REPAIR_OPTIONS = (OUTPUT, LEAVE_OUT, build.COMPRESSION)


def export_arguments(values: Mapping[str, Any]) -> tuple[str, Selection, Sharding]:
    """The target, the selection and the sharding for parsed values. An option that is missing has its default."""
    values = {option.name: option.default for option in EXPORT_OPTIONS} | dict(values)
    target = values[TARGET.name]
    for option in SHARDING_OPTIONS:
        if values[option.name] != option.default and not option.applies(values):
            advice = f"Export as tfrecord first, and that as {target}."
            raise StudioError(f"{option.flag} is only for --to tfrecord", advice=advice)
    if values[MERGE.name] and values[SPLIT.name]:
        raise StudioError("--merge and --split cannot be given together")
    sharding = Sharding(
        shards=values[SHARDS.name],
        merge=values[MERGE.name],
        split=values[SPLIT.name] or {},
        shuffle=values[SHUFFLE.name],
        seed=values[SEED.name],
        compression=Compression(values[COMPRESSION.name]),
    )
    return target, Selection(where=values[WHERE.name], findings=values[LEAVE_OUT.name]), sharding

"""The options that say how records are laid out in files, for builds and exports alike."""

from __future__ import annotations

from ..options import Form, Option, Section
from ..records.record_file import Compression

SPLIT = Option(
    "split",
    "Split",
    "Shares such as train=0.9,test=0.1, for a source without splits of its own",
    Form.SHARES,
    unset="No split",
    section=Section.FILES,
)
STRATIFY = Option(
    "stratify", "Split each class alike", "Give every class the same shares", Form.FLAG, False, section=Section.FILES
)
SHUFFLE = Option(
    "shuffle",
    "Shuffle",
    "Records are shuffled across the whole split, unless this is switched off",
    Form.FLAG,
    True,
    section=Section.FILES,
)
SEED = Option("seed", "Seed", "The same seed gives the same split and order", Form.INTEGER, 0, section=Section.FILES)
SHARDS = Option(
    "shards",
    "Shards",
    "Files in each split; one for about 200 MB unless given",
    Form.INTEGER,
    limits=(1, 99999),
    unset="Automatic",
    section=Section.FILES,
)
ONE_FILE = Option(
    "one_file",
    "One file",
    "Write one file of this name for each split, in place of shards",
    Form.FILE_NAME,
    unset="File name, in place of shards",
    section=Section.FILES,
)
COMPRESSION = Option(
    "compression",
    "Compression",
    "Worth it for raw pixels and numbers; JPEG and PNG hardly shrink",
    Form.CHOICE,
    "none",
    tuple(each.value for each in Compression),
    section=Section.FILES,
)

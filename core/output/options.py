"""The options of a build that export, repair and the loaders share: where records go, and how they are laid out."""

from __future__ import annotations

from ..options import NO_LIMIT, Form, Option, Section
from ..records.record_file import Compression

OUTPUT = Option(
    "output", "Output folder", "The folder that the dataset is written to", Form.PATH, short_flag="-o", metavar="DIR"
)
WORKERS = Option(
    "workers", "Workers", "How many processes convert at once; one for each core unless given", Form.INTEGER,
    limits=(1, NO_LIMIT),
)  # fmt: skip
SCHEDULER = Option(
    "scheduler", "Cluster",
    "A Dask scheduler, such as tcp://HOST:8786, whose workers see the source and the output folder", Form.TEXT,
    unset="None: this machine", metavar="ADDRESS",
)  # fmt: skip
RUN_OPTIONS = (OUTPUT, WORKERS, SCHEDULER)
"""They change no byte, so they are not among a recipe's options."""

SIZE = Option(
    "size", "Resize to", "Width and height, such as 224x224", Form.SIZE,
    choices=("28x28", "112x112", "224x224", "256x256", "512x512"), unset="Original size", section=Section.PICTURES,
)  # fmt: skip
SPLIT = Option(
    "split", "Split", "Shares such as train=0.9,test=0.1, for a source without splits of its own", Form.SHARES,
    choices=("train=0.9,test=0.1", "train=0.8,test=0.2", "train=0.8,val=0.1,test=0.1"), unset="No split",
    section=Section.FILES,
)  # fmt: skip
STRATIFY = Option(
    "stratify", "Split each class alike", "Give every class the same shares", Form.FLAG, False, section=Section.FILES
)
SHUFFLE = Option(
    "shuffle", "Shuffle", "Records are shuffled across the whole split, unless this is switched off", Form.FLAG, True,
    section=Section.FILES,
)  # fmt: skip
SEED = Option("seed", "Seed", "The same seed gives the same split and order", Form.INTEGER, 0, section=Section.FILES)
SHARDS = Option(
    "shards", "Shards", "Files in each split; one for about 200 MB unless given", Form.INTEGER, limits=(1, 99999),
    unset="Automatic", section=Section.FILES,
)  # fmt: skip
ONE_FILE = Option(
    "one_file", "One file", "Write one file of this name for each split, in place of shards", Form.FILE_NAME,
    choices=("dataset.tfrecord",), unset="File name, in place of shards", section=Section.FILES,
)  # fmt: skip
COMPRESSION = Option(
    "compression", "Compression", "Worth it for raw pixels and numbers; JPEG and PNG hardly shrink", Form.CHOICE,
    "none", tuple(each.value for each in Compression), section=Section.FILES,
)  # fmt: skip

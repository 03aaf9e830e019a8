"""The constants that name a dataset's files, and the writing of modules and index files."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from ..errors import StudioError, naming
from ..records.dataset import Dataset, short_name
from ..records.names import INDEX_SUFFIX
from ..records.record_file import Compression
from ..records.writing import write_index
from ..run.jobs import Job
from ..storage.address import require_local
from ..storage.files import replacing
from .dialects import listed, quoted

_LISTED_FILES = 4


def name_list(names: Sequence[str]) -> str:
    """A list of file names in Python. A long run of numbered shards takes one line."""
    if len(names) > _LISTED_FILES:
        for digits in re.finditer(r"[0-9]+", names[0]):
            head, tail = names[0][: digits.start()], names[0][digits.end() :]
            first, width = int(digits[0]), len(digits[0])
            if all(name == f"{head}{first + n:0{width}}{tail}" for n, name in enumerate(names)):
                span = f"{first}, {first + len(names)}" if first else len(names)
                head, tail = (re.sub("[{}]", r"\g<0>\g<0>", each) for each in (head, tail))
                return f"[f{quoted(f'{head}{{n:0{width}}}{tail}')} for n in range({span})]"
    return listed([quoted(name) for name in names])


def write_indexes(dataset: Dataset, folder: Path, job: Job) -> list[Path]:
    """One for each plain file of an indexed dataset, in the subfolders that the files have."""
    names = {shard: Path(short_name(shard.file.path, dataset)) for shard in dataset.shards}
    plain = [shard for shard in dataset.shards if shard.file.compression is Compression.NONE]
    if not plain:
        raise StudioError("only plain files can have an index, and these are compressed", dataset.name)
    for shard in plain:
        for damage in shard.damage:
            raise StudioError(damage.cause, shard.file.path, damage.record, "Repair the file before indexing it.")
    stems = Counter(name.with_suffix("") for name in names.values())
    inputs = _real_paths(dataset)
    job.begin("Writing index files", len(plain), "files")
    written = []
    for shard in plain:
        name = Path(*names[shard].parts[1:]) if names[shard].is_absolute() else names[shard]
        # In "train.tfrecord-00000-of-00002" the extension is what tells the shards apart.
        keep = stems[name.with_suffix("")] > 1 or any(map(str.isdigit, name.suffix))
        path = folder / name.with_name((name.name if keep else name.stem) + INDEX_SUFFIX)
        with _writing(path, inputs) as part:
            write_index(part, (end - start for start, end in pairwise(shard.index.bounds)))
        written.append(path)
        job.advance()
    return written


def save_module(source: str, path: Path, dataset: Dataset) -> None:
    with _writing(path, _real_paths(dataset)) as part:
        part.write_bytes(source.encode())


def _real_paths(dataset: Dataset) -> set[str]:
    return {os.path.realpath(shard.file.path) for shard in dataset.shards}


@contextmanager
def _writing(path: Path, inputs: set[str]) -> Iterator[Path]:
    require_local(path, "an output")
    if os.path.realpath(path) in inputs:
        raise StudioError("this file is part of the dataset, and is never replaced", path)
    with naming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as part:
            yield part

"""What the names of record files and of their index files look like."""

from __future__ import annotations

import re
from pathlib import PurePath

RECORD_NAME = re.compile(r"(\.(tfrecords?|tfrec|tfr|records?)|[-_]\d+-of-\d+)(\.(gz|gzip|z|zz|zlib))?$", re.IGNORECASE)
# A tree can hold a million of these, so they are passed over unopened.
NEVER_RECORDS = re.compile(
    r"\.(jpe?g|png|bmp|gif|webp|tiff?|mp4|avi|wav|mat|npy|xml|txt|json|py|part|tfindex)$", re.IGNORECASE
)
INDEX_SUFFIX = ".tfindex"
INDEX_FOLDER = "indexes"


def index_names(shard_file: str) -> tuple[str, str]:
    """Beside the shard, and in the folder of indexes."""
    # In train.record-00001-of-00010, what looks like a suffix is all that tells the shards apart.
    path = PurePath(shard_file)
    name = (path.stem if path.suffix[1:].isalpha() else path.name) + INDEX_SUFFIX
    return name, f"{INDEX_FOLDER}/{name}"

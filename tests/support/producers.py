"""Work for spawned processes, which have to be able to import it."""

import errno
import os
import time
from pathlib import Path

from tfrecord_studio.core.shards.plan import Reject


def produce(item):
    """`item.data` is a file that, while it exists, says how the item goes wrong."""
    trouble = Path(item.data).read_text() if item.data and os.path.exists(item.data) else ""
    if trouble == "die":
        os._exit(9)
    if trouble == "full":
        raise OSError(errno.ENOSPC, "No space left on device")
    if trouble == "hang":
        Path(f"{item.data}.reached").touch()
        time.sleep(60)
    if item.name.endswith("7"):
        yield Reject("source", item.name, "unlucky")
    for number in range(item.records):
        yield f"{item.name}/{number}".encode()

"""Work for spawned processes, which have to be able to import it."""

import errno
import os
import time
from pathlib import Path

from support.waiting import FOREVER
from tfrecord_studio.core.output.plan import Reject


def produce(items):
    return ((item, output) for item in items for output in _outputs(item))


def produce_slowly(items):
    return ((item, output) for item in items for output in _slow_outputs(item))


def _outputs(item):
    """`item.data` is a file that, while it exists, says how the item goes wrong."""
    trouble = Path(item.data).read_text() if item.data and os.path.exists(item.data) else ""
    if trouble == "die":
        os._exit(9)
    if trouble == "full":
        raise OSError(errno.ENOSPC, "No space left on device")
    if trouble == "hang":
        Path(f"{item.data}.reached").touch()
        time.sleep(FOREVER)
        Path(f"{item.data}.outlasted").touch()
    if item.name.endswith("7"):
        yield Reject("source", item.name, "unlucky")
    for number in range(item.records):
        yield f"{item.name}/{number}".encode()


def _slow_outputs(item):
    """The first process to reach an item with `data` leaves its id in that file, and dawdles half-way through."""
    for number, output in enumerate(_outputs(item._replace(data=None))):
        if item.data and number == item.records // 2 and not os.path.exists(item.data):
            Path(item.data).write_text(f"{os.getpid()}\n")
            for _ in range(20 * FOREVER):
                time.sleep(0.05)
                yield b"from an attempt that never ends"
        yield output

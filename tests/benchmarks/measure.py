"""Time a contender, and watch its memory."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
import venv
from dataclasses import dataclass
from pathlib import Path

import psutil

# tfr-reader needs an older Cython, and tfrecord cannot share a process with TensorFlow.
_PEER_STEPS = (
    ["pip>=24", "setuptools>=77", "cython<3.2"],
    ["--no-build-isolation", "tfr-reader==1.1.0", "tfrecord==1.14.6"],
)


@dataclass(frozen=True)
class Run:
    result: object
    seconds: float
    """Of the work alone."""
    since_launch: float
    memory: int
    """The peak of all its processes' resident bytes together."""
    own_memory: int
    """The peak of `own_bytes` for the process itself."""
    worker_memory: int
    """The peak of its largest child process."""


def peers_python(folder):
    place = folder / "peers"
    python = place / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (place / "ready").exists():
        print("Installing the peers...", flush=True)
        venv.create(place, with_pip=True)
        for step in _PEER_STEPS:
            subprocess.run([python, "-m", "pip", "install", "-q", *step], check=True)
        (place / "ready").touch()
    return python


def _opened_files(path):
    for place, _, names in os.walk(path) if path.is_dir() else [(path.parent, [], [path.name])]:
        for name in names:
            with open(os.path.join(place, name), "rb", buffering=0) as file:
                yield file


def cached_by_system(path):
    """Read it, so that whoever comes next finds it in memory, as far as the system keeps it."""
    block = bytearray(1 << 20)
    for file in _opened_files(path):
        while file.readinto(block):
            pass
    return path


def dropped_by_system(path):
    """Have whoever comes next read it from the disk. Only Linux can be told to, and elsewhere it is cached."""
    if sys.platform != "linux":
        return cached_by_system(path)
    for file in _opened_files(path):
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    return path


def measure(contender, source, folder, python=sys.executable, inspect=None, watched=True):
    """With an empty cache of ours, and the system's file cache as it is. `inspect` sees the output before it goes.

    Watching its memory takes a part of a core, which a contender that uses every core would miss.
    """
    with tempfile.TemporaryDirectory(dir=folder) as out, tempfile.TemporaryFile() as errors:
        settings = {"PYTHONPATH": str(Path(__file__).parents[1]), "TFRECORD_STUDIO_HOME": f"{out}/home"}
        command, launched = [python, "-m", "benchmarks.child", contender, source, out], time.time()
        with psutil.Popen(command, env=os.environ | settings, stdout=subprocess.PIPE, stderr=errors, cwd=out) as child:
            peaks = _watch(child) if watched else (0, 0, 0)
            printed = child.stdout.read().splitlines()
        if child.returncode or not printed:
            errors.seek(0)
            raise RuntimeError(f"{contender} failed:\n{errors.read()[-3000:].decode(errors='replace')}")
        if inspect is not None:
            inspect(Path(out))
    told = json.loads(printed[-1])
    return Run(told["result"], told["seconds"], told["ended"] - launched, *peaks)


def own_bytes(process):
    """Resident, less the pages of files, such as the libraries' code, where the system tells them apart."""
    memory = process.memory_info()
    return memory.rss - getattr(memory, "shared", 0)


def _watch(child):
    total = own = worker = 0
    while child.poll() is None:
        with contextlib.suppress(psutil.Error):
            size, sizes = child.memory_info().rss, [each.memory_info().rss for each in child.children(recursive=True)]
            total, own, worker = max(total, size + sum(sizes)), max(own, own_bytes(child)), max([worker, *sizes])
        time.sleep(0.1)
    return total, own, worker

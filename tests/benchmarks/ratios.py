"""Each job against its peers, in turn and in the same run."""

import statistics
import sys
from dataclasses import dataclass

import cv2
import numpy as np

from tfrecord_studio.core.jobs import Job
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.records.example import parse

from .data import data_path
from .measure import measure, peers_python

HEADING = "job", "data", "ours", "peer", "ratio", "goal", "our memory", "peer's memory"
_LEAST_PSNR = 35
_OWN_ENVIRONMENT = ("tfr_reader", "tfrecord2idx")


@dataclass(frozen=True)
class Contest:
    job: str
    data: str
    goal: float
    peers: tuple = ()
    """The faster one counts. Without any, the peer has the job's name."""


CONTESTS = (
    Contest("first_picture", "faces", 5),
    Contest("index", "faces", 2, _OWN_ENVIRONMENT),
    Contest("index", "small", 2, _OWN_ENVIRONMENT),
    Contest("verify", "faces", 2),
    Contest("verify", "photos", 2),
    Contest("verify", "small", 2),
    Contest("scan", "faces", 10),
    Contest("scan", "photos", 3),
    Contest("recordio", "recordio", 5),
    Contest("resize", "large-jpegs", 3),
    Contest("digits", "digits", 2.5),
    Contest("surreal", "surreal", 2.5),
)


def median_psnr(source, built):
    """Of resized records, against a full decode with an area resize. A record's original is the one most like it."""
    originals = {path.read_bytes() for path in sorted(source.glob("*/*.jpg"))[::7]}
    pictures = (cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR_RGB) for data in originals)
    references = [cv2.resize(pixels, (224, 224), interpolation=cv2.INTER_AREA) for pixels in pictures]
    dataset = Dataset.open([built])
    dataset.index(Job(), until=50)
    raws = (parse(dataset.read(number).payload).features["image_raw"].blobs[0] for number in range(50))
    written = (np.frombuffer(raw, np.uint8).reshape(224, 224, 3) for raw in raws)
    return statistics.median(max(cv2.PSNR(each, reference) for reference in references) for each in written)


def run_contest(contest, folder, repeats):
    source, notes = data_path(folder, contest.data), []
    names = [f"ours.{contest.job}", *(f"peers.{peer}" for peer in contest.peers or (contest.job,))]

    def psnr(out):
        decibels = median_psnr(source, out / "built")
        notes.append(f", PSNR {decibels:.1f} dB{'' if decibels >= _LEAST_PSNR else ' (missed)'}")

    def run(name, inspect=None):
        python = peers_python(folder) if name.endswith(_OWN_ENVIRONMENT) else sys.executable
        return measure(name, source, folder, python, inspect)

    def seconds(each):
        return each.since_launch if contest.job == "first_picture" else each.seconds

    # This first run fills the system's file cache for everybody.
    run(names[0], psnr if contest.job == "resize" else None)
    rounds = [[run(name) for name in names] for _ in range(repeats)]
    counts = {each.result for runs in rounds for each in runs}
    if len(counts) > 1:
        raise RuntimeError(f"{contest.job}: the contenders disagree about the result: {counts}")
    ours, peers = [runs[0] for runs in rounds], [min(runs[1:], key=seconds) for runs in rounds]
    ratio = statistics.median(seconds(peer) / seconds(our) for our, peer in zip(ours, peers, strict=True))
    return (
        contest.job + "".join(notes),
        contest.data,
        *(f"{statistics.median(map(seconds, runs)):.2f} s" for runs in (ours, peers)),
        f"{ratio:.1f}x",
        f"{contest.goal:g}x{'' if ratio >= contest.goal else ' (missed)'}",
        *(f"{max(each.memory for each in runs) / 1e6:,.0f} MB" for runs in (ours, peers)),
    )

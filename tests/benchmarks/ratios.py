"""Each job against its peers, in turn and in the same run."""

import statistics
import sys
from dataclasses import dataclass

from . import outputs
from .data import data_path
from .measure import cached_by_system, measure, peers_python

HEADING = "job", "data", "ours", "peer", "ratio", "floor", "with our workers' start", "our memory", "peer's memory"
_LEAST_PSNR = 35
_BUILDS = ("recordio", "resize", "digits", "surreal")
_SAME_RECORDS = ("recordio", "digits")
_OWN_ENVIRONMENT = ("tfr_reader", "tfrecord2idx")


@dataclass(frozen=True)
class Contest:
    job: str
    data: str
    floor: float | None
    peers: tuple = ()
    """The faster one counts. Without any, the peer has the job's name."""


CONTESTS = (
    Contest("first_picture", "faces", 5),
    Contest("index", "faces", 1.5, _OWN_ENVIRONMENT),
    Contest("index", "small", 1.5, _OWN_ENVIRONMENT),
    Contest("verify", "faces", 2),
    Contest("verify", "photos", 2),
    Contest("verify", "small", 2),
    Contest("check", "faces", 1),
    Contest("check", "photos", 1),
    Contest("scan", "faces", None),
    Contest("scan", "photos", None),
    Contest("recordio", "recordio", 2),
    Contest("resize", "large-jpegs", 2),
    Contest("digits", "digits", 1.5),
    Contest("surreal", "surreal", 2.5),
)


def run_contest(contest, folder, repeats):
    """A first round gives the memory and the outputs, and the others give the times."""
    source, seen = data_path(folder, contest.data), []
    own = [f"ours.{contest.job}", *[f"ours.{contest.job}_with_start"] * (contest.job in _BUILDS)]
    names = [*own, *(f"peers.{peer}" for peer in contest.peers or (contest.job,))]

    def look(out):
        if contest.job in _SAME_RECORDS:
            seen.append(outputs.images_and_labels(out))
        elif contest.job == "resize" and not seen:
            seen.append(outputs.median_psnr(out))

    def run(name, is_first):
        python = peers_python(folder) if name.endswith(_OWN_ENVIRONMENT) else sys.executable
        return measure(name, cached_by_system(source), folder, python, look if is_first else None, is_first)

    def seconds(each):
        is_our_check = contest.job == "check" and any(each is runs[0] for runs in rounds)
        return each.since_launch if contest.job == "first_picture" or is_our_check else each.seconds

    if contest.job == "verify":
        outputs.require_damage_is_found(source, folder)
    first, *rounds = ([run(name, number == 0) for name in names] for number in range(repeats + 1))
    if len(set(seen)) > 1 or len({each.result for runs in (first, *rounds) for each in runs}) > 1:
        raise RuntimeError(f"{contest.job}: the contenders disagree about the result")
    title = contest.job
    if contest.job == "resize":
        title += f", PSNR {seen[0]:.1f} dB{'' if seen[0] >= _LEAST_PSNR else ' (missed)'}"
    ours, peers = [runs[0] for runs in rounds], [min(runs[len(own) :], key=seconds) for runs in rounds]
    ratios = sorted(seconds(peer) / seconds(our) for our, peer in zip(ours, peers, strict=True))
    ratio = statistics.median(ratios)
    with_start = statistics.median(seconds(peer) / seconds(runs[1]) for runs, peer in zip(rounds, peers, strict=True))
    return (
        title,
        contest.data,
        *(f"{statistics.median(map(seconds, runs)):.2f} s" for runs in (ours, peers)),
        f"{ratio:.2f}x ({ratios[0]:.1f} to {ratios[-1]:.1f})",
        f"{contest.floor:g}x{'' if ratio >= contest.floor else ' (missed)'}" if contest.floor else "",
        f"{with_start:.2f}x" if own[1:] else "",
        *(f"{each.memory / 1e6:,.0f} MB" for each in (first[0], min(first[len(own) :], key=seconds))),
    )

"""Write a file of each kind, show some of its records, and count the verdicts."""

import json
import tempfile
from collections import Counter
from pathlib import Path

from support.cli import studio

from . import joints_alone, joints_on_pictures, pictures, words_and_numbers
from .judge import Verdict, misses
from .kind import Kind

HEADING = "kind", "verdict", "misses"
KINDS = [
    each
    for module in (joints_on_pictures, joints_alone, pictures, words_and_numbers)
    for each in vars(module).values()
    if isinstance(each, Kind)
]


def judged(folder, truths):
    """The worst verdict on the first two records and the last, and the misses from the worst down."""
    found = set()
    for number in {0, 1, len(truths) - 1}:
        outcome = studio("show", folder, "--record", number, "--json")
        if outcome.status:
            found.add((Verdict.INCOMPLETE, outcome.err.strip()))
        else:
            found.update(misses(json.loads(outcome.out), truths[number]))
    worst_first = sorted(found, key=lambda miss: (-miss[0], miss[1]))
    return worst_first[0][0] if found else Verdict.RIGHT, [words for _, words in worst_first]


def rows(keep=None):
    """One for each kind, then the totals. The files stay in the folder `keep`."""
    totals = {"all": Counter(), "with keypoints": Counter()}
    with tempfile.TemporaryDirectory() as temporary:
        for kind in KINDS:
            folder = Path(keep or temporary, kind.name)
            truths = kind.write(folder)
            verdict, words = judged(folder, truths)
            totals["all"][verdict] += 1
            totals["with keypoints"][verdict] += any(truth.poses for truth in truths)
            yield kind.name, verdict.name.lower(), "; ".join(words)
    for name, counts in totals.items():
        others = ", ".join(f"{counts[each]} {each.name.lower()}" for each in Verdict if each is not Verdict.RIGHT)
        yield f"**{name}**", f"{counts[Verdict.RIGHT]} of {counts.total()} right", others

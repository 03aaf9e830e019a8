"""Real files of other projects load as the browser shows them."""

from pathlib import Path

import pytest

from support.loaders import verify

CORPUS = Path(__file__).resolve().parents[4] / "shared" / "corpus"
DATASETS = [*sorted(CORPUS.glob("records/*")), *sorted(CORPUS.glob("made/*.*"))]


@pytest.mark.parametrize("path", DATASETS, ids=lambda path: path.name)
def test_corpus(child, path):
    plan = verify(child, path, limit=6)
    # Some of these are a few shards of a larger set.
    assert all("shards are there" in note for note in plan.notes) or path.name == "od-roboflow"

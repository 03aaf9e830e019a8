"""Flags, JSON, exit statuses and exported files stay as they are. See expectations.py for how to record a case."""

import re

import pytest
from promises.cases import BUILDS
from promises.expectations import differences, expect

COMMANDS = "info show stats check repair export loader build install-launcher uninstall-launcher"
LAYOUTS = "classification detection deeplab hmr raw sequence table arrays other gzip damaged faulty splits"
EXPORTED = {
    "tfrecord": "classification sequence other gzip damaged splits",
    "images": "classification deeplab raw sequence table splits",
    "jsonl": "detection raw sequence table gzip",
    "csv": "detection raw sequence table splits",
    "coco": "detection deeplab hmr raw",
    "recordio": "classification detection raw splits",
}
CASES = {
    **{f"{to}/{name}": f"{to} data/{name}" for to in ("info", "show", "stats", "check") for name in LAYOUTS.split()},
    "info/glob": "info data/splits/train-* data/gzip/photos.tfrecord.gz",
    "info/no-such-path": "info nowhere",
    "info/not-records": "info names.txt",
    "show/later": "show data/splits --record 4",
    "show/not-finite": "show data/table --record 1",
    "show/bad-image": "show data/faulty --record 1",
    "show/bad-checksum": "show data/damaged --record 1",
    "show/past-the-end": "show data/table --record 3",
    "stats/where": "stats data/table --where 'label = 1'",
    "stats/bad-where": "stats data/table --where 'nothing = 1'",
    "check/quick": "check data/damaged data/faulty --quick",
    "check/not-records": "check names.txt",
    "repair/damaged": "repair data/damaged -o OUT",
    "repair/gzip": "repair data/gzip -o OUT",
    "repair/compressed": "repair data/splits -o OUT --compression gzip --leave-out duplicate,split-leak",
    "repair/leave-out": "repair data/faulty --output OUT --leave-out bad-image,bad-box",
    **{
        f"export-{to}/{name}": f"export data/{name} -o OUT --to {to}"
        for to, names in EXPORTED.items()
        for name in names.split()
    },
    "export-tfrecord/where": 'export data/splits -o OUT --where "split = \'train\' and \\"image/class/label\\" > 0"',
    "export-tfrecord/split": "export data/splits -o OUT --split a=0.6,b=0.4 --shuffle --seed 2 --shards 2",
    "export-tfrecord/merge": "export data/splits -o OUT --merge --compression zlib",
    "export-tfrecord/shuffle": "export data/gzip -o OUT --shuffle --compression gzip",
    "export-tfrecord/shards": "export data/classification -o OUT --shards 3",
    "export-images/where": "export data/raw -o OUT --to images --where 'label = 1'",
    "export-images/leave-out": "export data/faulty -o OUT --to images --leave-out bad-box,size-mismatch",
    "export-jsonl/foreign-option": "export data/table -o OUT --to jsonl --shards 2",
}


@pytest.mark.parametrize("case", CASES)
def test_command(guard, case):
    expect(case, guard.run(CASES[case]))


@pytest.mark.parametrize("command", ["info", "show", "stats", "check", "repair -o OUT", "export -o OUT"])
def test_without_json(guard, command):
    outcome = guard.call(f"{command} data/detection")
    assert outcome.status == 0 and outcome.out


def test_report(guard):
    assert guard.call("check data/faulty --report TMP/health.html").status == 1
    assert "bad-box" in (guard.scratch / "health.html").read_text("utf-8")


def flags_in(text, kind):
    """Each flag, and each flag with each of its choices. A list of kinds at the end of its help limits it to those."""
    for names, rest in re.findall(r"^  (-.*?)(?:  |$)(.*(?:\n   .*)*)", text, re.MULTILINE):
        kinds = re.search(r"\(([a-z, ]+)\)$", rest)
        kinds = set(kinds[1].split(", ")) if kinds else set()
        if kind in BUILDS and kinds & set(BUILDS) and kind not in kinds:
            continue
        choices = re.search(r" \{(.+)\}$| (\S+/\S+)$", names)
        for flag in re.findall(r"(?<!\S)--?[a-z][a-z-]*", names):
            yield flag
            if choices and not kind:
                yield from (f"{flag} {choice}" for choice in re.split("[,/]", choices[1] or choices[2]))


@pytest.mark.parametrize("command", ["", *COMMANDS.split(), *(f"build {kind}" for kind in BUILDS)])
def test_no_flag_vanishes(guard, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "1000")
    monkeypatch.setenv("NO_COLOR", "1")
    outcome = guard.call(f"{command} --help")
    assert outcome.status == 0
    flags = sorted(flags_in(outcome.out, command.partition(" ")[2]))
    expect(f"flags/{command.replace(' ', '-') or 'main'}", dict.fromkeys(flags, True))


@pytest.mark.parametrize(
    "recorded, found, same",
    [
        ({"a": 1}, {"a": 1, "b": 2}, True),
        ({"a": None}, {}, False),
        ([1], [1, 2], False),
        (1, True, False),
        (2**53, 2**53 + 1, False),
        (0.5, 0.500001, True),
        (0.5, 0.501, False),
        ({"near": [100]}, {"near": [102]}, True),
        ({"near": [100]}, {"near": [105]}, False),
    ],
)
def test_the_comparison(recorded, found, same):
    assert (not list(differences(recorded, found))) == same

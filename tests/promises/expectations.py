"""Compare what the app does with what release 0.1.0 (commit e45637c) did.

The case GROUP/NAME is the entry NAME of expected/GROUP.json. Every recorded key must be there with the same value, and
an object may gain keys. Floats have a small tolerance, and the levels of a picture, under "near", a coarse one.

A failure means that a promise to users is broken. When the change is meant, or the case is new, record it and read the
diff. The variable takes a name or a pattern such as 'build-coco/*':

    RECORD_PROMISE=build-coco/hmr python3 -m scripts.test tests/promises -n 0
"""

import json
import math
import os
from fnmatch import fnmatchcase
from pathlib import Path

EXPECTED = Path(__file__).with_name("expected")
LEVELS = 3
WIDTH = 320


def expect(case, found, record=True):
    """With `record` off, `found` is held to a case that another test records."""
    group, name = case.split("/")
    path, found = EXPECTED / f"{group}.json", json.loads(json.dumps(found))
    cases = json.loads(path.read_bytes()) if path.exists() else {}
    if record and fnmatchcase(case, os.environ.get("RECORD_PROMISE", "")):
        assert "PYTEST_XDIST_WORKER" not in os.environ, "Record with -n 0, since cases share files."
        cases[name] = json.loads(json.dumps(found), parse_float=lambda text: float(f"{float(text):.6g}"))
        path.write_bytes(_text(dict(sorted(cases.items()))).encode() + b"\n")
    assert name in cases, f"{case} is not recorded: see {Path(__file__).name}"
    broken = list(differences(cases[name], found, case))
    assert not broken, "\n".join(broken[:20])


def differences(recorded, found, place="", slack=0):
    if isinstance(recorded, dict) and isinstance(found, dict):
        for key, value in recorded.items():
            if key in found:
                yield from differences(value, found[key], f"{place} > {key}", LEVELS * (key == "near"))
            else:
                yield f"{place}: {key} is gone"
    elif isinstance(recorded, list) and isinstance(found, list) and len(recorded) == len(found):
        for number, pair in enumerate(zip(recorded, found, strict=True)):
            yield from differences(*pair, f"{place}[{number}]", slack)
    elif not _same(recorded, found, slack):
        yield f"{place}: was {recorded!r:.300}, is {found!r:.300}"


def _same(recorded, found, slack):
    if (slack or type(recorded) is float) and type(found) in (int, float):
        return math.isclose(recorded, found, rel_tol=1e-4, abs_tol=slack or 1e-5)
    return type(recorded) is type(found) and recorded == found


def _text(value, indent=""):
    """One line where that is short, or is a list of plain values."""
    line, inner = json.dumps(value, ensure_ascii=False), indent + " "
    if isinstance(value, dict) and (len(line) > WIDTH or not indent):
        lines = (f"{inner}{json.dumps(key, ensure_ascii=False)}: {_text(each, inner)}" for key, each in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and len(line) > WIDTH and any(isinstance(each, dict | list) for each in value):
        return "[\n" + ",\n".join(inner + _text(each, inner) for each in value) + f"\n{indent}]"
    return line

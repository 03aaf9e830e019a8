"""Run the command line inside the test's process."""

import contextlib
import io
import json
from dataclasses import dataclass

from tfrecord_studio.core.cli.commands import run


@dataclass
class Outcome:
    status: int
    out: str
    err: str


def studio(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            status = run([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
    return Outcome(status, out.getvalue(), err.getvalue())


def studio_json(*arguments, status=0):
    outcome = studio(*arguments, "--json")
    assert outcome.status == status, outcome.err

    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(outcome.out, parse_constant=refuse)

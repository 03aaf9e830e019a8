"""Tests wait for a condition, never for a length of time."""

import time

PATIENCE_SECONDS = 180
"""Only ends a test that would hang. No test may depend on what happens sooner or later than this."""
FOREVER = 3 * PATIENCE_SECONDS
"""For work that must not end by itself, but must not outlive a failed run for good."""


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)


def held_until_cancelled(next_result, reached):
    """In place of `Workers.next_result`: the build calls `reached` when a worker has written, and goes no further."""

    def held(workers, job):
        next_result(workers, job)
        reached()
        wait_for(lambda: job.cancelled)
        job.check()

    return held

import queue
import threading

import pytest

from support.waiting import FOREVER, PATIENCE_SECONDS
from tfrecord_studio.core.run import jobs


def check_on_a_thread(events):
    threading.Thread(target=lambda: (jobs.Job().check(), events.put("checked")), daemon=True).start()


@pytest.mark.parametrize(("seconds", "ahead"), [(FOREVER, 5), (0, 1)])
def test_values_are_made_in_batches_and_keep_their_order(monkeypatch, seconds, ahead):
    monkeypatch.setattr(jobs, "_BATCH_SECONDS", seconds)
    made = []
    values = jobs.in_batches(made.append(number) or number for number in range(5))
    assert (next(values), len(made), list(values)) == (0, ahead, [1, 2, 3, 4])


def test_other_threads_wait_for_the_one_that_goes_first(monkeypatch):
    monkeypatch.setattr(jobs, "_LONGEST_WAIT", FOREVER)
    events = queue.SimpleQueue()
    with jobs.going_first():
        wait = jobs._turn.ended.wait

        def watched(seconds):
            events.put("goes on at once" if wait(0) or seconds <= 0 else "waits")
            wait(seconds)

        monkeypatch.setattr(jobs._turn.ended, "wait", watched)
        with jobs.going_first():
            jobs.Job().check()
        assert events.empty()
        check_on_a_thread(events)
        assert events.get(timeout=PATIENCE_SECONDS) == "waits"
    assert events.get(timeout=PATIENCE_SECONDS) == "checked"


def test_waiting_for_a_job_while_going_first_is_no_deadlock():
    events = queue.SimpleQueue()
    with jobs.going_first():
        check_on_a_thread(events)
        assert events.get(timeout=PATIENCE_SECONDS) == "checked"

import threading

from tfrecord_studio.core.run import jobs


def check_on_a_thread():
    thread = threading.Thread(target=jobs.Job().check)
    thread.start()
    return thread


def test_other_threads_wait_for_the_one_that_goes_first(monkeypatch):
    monkeypatch.setattr(jobs, "_LONGEST_WAIT", 600)
    with jobs.going_first():
        with jobs.going_first():
            jobs.Job().check()
        thread = check_on_a_thread()
        thread.join(0.05)
        assert thread.is_alive()
    thread.join(60)
    assert not thread.is_alive()


def test_waiting_for_a_job_while_going_first_is_no_deadlock():
    with jobs.going_first():
        thread = check_on_a_thread()
        thread.join(60)
        assert not thread.is_alive()

"""Scripts that use the real window, started as the command starts it. Each `yield` gives the event loop a turn."""

import gc
import math
import os
import sys
import time
import traceback
from functools import wraps

import psutil

from tfrecord_studio.core.run.memory import tune_process

from .child import report, use_offscreen_without_a_display
from .measure import own_bytes

_TICK = 0.005
_FRAME = 1 / 60


class Lateness:
    """A tick is due every 5 ms, and each counts with how late it is served: a stall of 1 s is 200 late ticks."""

    def __init__(self):
        self.phases, self.phase, self._last = {}, None, time.perf_counter()

    def tick(self):
        before, self._last = self._last, time.perf_counter()
        if self.phase:
            gap = self._last - before
            due = range(1, max(math.floor(gap / _TICK), 1) + 1)
            self.phases.setdefault(self.phase, []).extend(max(gap - number * _TICK, 0) for number in due)

    def begin(self, phase):
        self.tick()
        self.phase = phase

    def summary(self):
        """For each phase: the 99th percentile and the worst."""
        return {name: (sorted(late)[len(late) * 99 // 100], max(late)) for name, late in self.phases.items()}


def _in_window(script):
    """`script(window, lateness, source, out)` returns its result. Any error that the window meets fails it."""

    @wraps(script)
    def prepare(source, out):
        tune_process(has_window=True)
        use_offscreen_without_a_display()
        from PySide6.QtCore import Qt, QTimer

        from tfrecord_studio.gui import application
        from tfrecord_studio.gui.runtime import task

        def fail(error):
            traceback.print_exception(error)
            os._exit(1)

        def show(window):
            window.setVisible(True)
            window.resize(1360, 820)
            lateness = Lateness()
            steps = script(window, lateness, source, out)

            def advance():
                try:
                    next(steps)
                except StopIteration as end:
                    report(end.value)

            for interval, slot in ((_TICK, lateness.tick), (0.001, advance)):
                timer = QTimer(window, interval=round(interval * 1000), timerType=Qt.TimerType.PreciseTimer)
                timer.timeout.connect(slot)
                timer.start()

        application.MainWindow.show, task.Failure.of = show, fail
        return lambda: sys.exit(application.run_window([]))

    return prepare


def _until(condition, seconds=900):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the window never got there")
        yield from _pause(_TICK)


def _pause(seconds):
    end = time.monotonic() + seconds
    yield
    while time.monotonic() < end:
        yield


def _settle(window):
    from tfrecord_studio.gui.runtime.task import Task

    for _ in range(3):
        yield from _pause(_FRAME)
        for task in window.findChildren(Task):
            yield from _until(lambda task=task: not task.running)


def _open(window, path, on_showing=lambda: None):
    before = window.browser
    window.open_paths([path])
    yield from _until(lambda: window.browser is not before)
    browser = window.browser
    on_showing()
    yield from _until(lambda: browser.session.progress is None and browser.browse.pane.view is not None)
    yield from _settle(window)
    return browser.session


def _warm_up(window, out):
    """Load the libraries, as any dataset before would have."""
    from PIL import Image

    from tfrecord_studio.core.records.example import bytes_feature, int_feature, serialize
    from tfrecord_studio.core.records.framing import frame

    Image.new("RGB", (64, 64)).save(out / "first.jpg")
    features = {"image_raw": bytes_feature((out / "first.jpg").read_bytes()), "label": int_feature(1)}
    (out / "first.tfrecord").write_bytes(frame(serialize(features)) * 5)
    yield from _open(window, out / "first.tfrecord")
    yield from _use_statistics(window, "label = 1")
    window.close_dataset()
    yield from _settle(window)


def _use_statistics(window, condition):
    """Open the Statistics tab and the filter, wait for the scan and the charts, then filter and sort."""
    browser, session = window.browser, window.browser.session
    browser.tabs.setCurrentIndex(1)
    yield
    browser.filter.trigger()
    yield from _until(lambda: browser.tabs.currentWidget().widget is not None)
    from tfrecord_studio.gui.insights.filtering import TYPED, Filtering, Rule
    from tfrecord_studio.gui.insights.state import Insights

    yield from _until(lambda: session.shared(Insights).scanned)
    yield from _settle(window)
    session.shared(Filtering).set_rule(TYPED, Rule(condition, condition))
    session.shared(Filtering).set_order("label", descending=True)
    yield from _until(lambda: session.filter is not None)
    yield from _settle(window)
    return len(session.filter)


@_in_window
def explore(window, lateness, source, out):
    """Index, scan, chart, filter and sort a dataset. The filter keeps nine records in ten, which costs the most.

    Opening lasts until the browser is made, and indexing from then. Scanning is from the click on Statistics.
    """
    yield from _warm_up(window, out)
    started, lateness.phase = time.perf_counter(), "opening"
    session = yield from _open(window, source, lambda: lateness.begin("indexing"))
    lateness.phase = "scanning"
    kept = yield from _use_statistics(window, "record % 10 > 0")
    assert kept == len(session.dataset) * 9 // 10
    return {"seconds": time.perf_counter() - started, "late": lateness.summary()}


@_in_window
def scroll(window, lateness, source, out):
    """Sixty times a second: drag the scroll bar a new screen on for 3 s, then step to the next record for 2 s.

    Stale work is the records, no longer on screen, whose reading begins after the bar's last position is painted.
    """
    session = yield from _open(window, source)
    overview, read, numbers = window.browser.browse.overview.currentWidget(), session.dataset.read, []
    session.dataset.read = lambda number: (numbers.append(number), read(number))[1]
    bar, lateness.phase = overview.verticalScrollBar(), "scrolling"
    for step in range(180):
        yield from _pause(_FRAME)
        bar.setValue(bar.maximum() * step // 200)
    overview.viewport().repaint()
    numbers.clear()
    yield from _settle(window)
    first = len(session.rows) * bar.value() // (bar.maximum() + bar.pageStep())
    stale = sum(number < first - 20 for number in numbers)
    assert len(numbers) > stale
    lateness.phase = "stepping"
    for _ in range(120):
        session.step(1)
        yield from _pause(_FRAME)
    return {"stale": stale, "late": lateness.summary()}


@_in_window
def build(window, lateness, source, out):
    """Through the wizard with its defaults, from listing the files to the result."""
    from tfrecord_studio.gui.wizard.wizard import Step

    yield from _warm_up(window, out)
    window.show_wizard(source)
    wizard = window.wizard
    yield from _until(wizard.next_button.isEnabled)
    wizard.next_button.click()
    wizard.options_page.output_field.set_value(out / "built")
    yield from _settle(window)
    started, lateness.phase = time.perf_counter(), "listing"
    wizard.next_button.click()
    yield from _until(lambda: wizard.preview_page.previewed is not None)
    lateness.phase = "building"
    wizard.next_button.click()
    yield from _until(lambda: wizard.step is Step.RESULT)
    return {"seconds": time.perf_counter() - started, "late": lateness.summary()}


@_in_window
def large_record(window, lateness, source, out):
    """Open it, then show each of its views and the table."""
    yield from _warm_up(window, out)
    started, lateness.phase = time.perf_counter(), "opening"
    yield from _open(window, source)
    seconds, browse = time.perf_counter() - started, window.browser.browse
    for tabs in (browse.pane.tabs, browse.modes):
        for index in range(tabs.count()):
            tabs.setCurrentIndex(index)
            yield from _settle(window)
    return {"seconds": seconds, "late": lateness.summary()}


def _holdings(window):
    from tfrecord_studio.core.run.memory import release_freed_memory

    # Idle threads of a library's pool, and Qt's deferred deletions, take a moment to go.
    yield from _settle(window)
    yield from _pause(0.5)
    gc.collect()
    # What the allocator holds for later swings by 20 MB, and is no leak.
    release_freed_memory()
    process = psutil.Process()
    handles = process.num_handles() if os.name == "nt" else process.num_fds()
    return own_bytes(process), process.num_threads(), handles


def _growth(window, use, warm_up, count):
    """Memory, threads and handles after `count` uses, less those after the `warm_up` uses before that fill caches."""
    for number in range(warm_up):
        yield from use(number)
    before = yield from _holdings(window)
    for number in range(warm_up, warm_up + count):
        yield from use(number)
    after = yield from _holdings(window)
    return [late - early for early, late in zip(before, after, strict=True)]


@_in_window
def browse_records(window, lateness, source, out):
    """Every record passes through the grid as a thumbnail, and every tenth is also shown in full."""
    session = yield from _open(window, source)

    def use(number):
        session.go_to(number * 10)
        while session.shown.number != number * 10 or window.browser.browse.grid.tiles.get(number * 10) is None:
            yield

    return (yield from _growth(window, use, 200, 2000))


@_in_window
def open_datasets(window, lateness, source, out):
    """Each file of a folder in turn, closed again. In every fifth the statistics and the filter are used."""
    files = sorted(source.iterdir())

    def use(number):
        yield from _open(window, files[number])
        if number % 5 == 0:
            yield from _use_statistics(window, "label = 1")
        window.close_dataset()

    return (yield from _growth(window, use, 30, 200))

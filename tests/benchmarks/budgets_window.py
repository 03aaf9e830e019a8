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
                except Exception as error:
                    fail(error)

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
    from tfrecord_studio.gui.runtime.task import is_busy

    for _ in range(3):
        yield from _pause(_FRAME)
        while is_busy(window):
            yield from _pause(0.05)


def _show(window, path):
    before = window.browser
    window.open_paths([path])
    yield from _until(lambda: window.browser is not before)
    return window.browser.session


def _open(window, path):
    """Until it is scanned and checked, and its first record is open."""
    session = yield from _show(window, path)
    yield from _until(lambda: session.progress is None)
    session.revealed.emit(True)
    yield from _until(lambda: window.browser.browse.record.pane.view is not None)
    yield from _settle(window)
    return session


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
    """Open Statistics, wait for the scan and the charts, then filter and sort."""
    from tfrecord_studio.gui.insights.filtering import Filtering
    from tfrecord_studio.gui.insights.state import Insights
    from tfrecord_studio.gui.shell.browser import STATISTICS

    browser, session = window.browser, window.browser.session
    browser.show_screen(STATISTICS)
    yield from _until(lambda: browser.screens.currentWidget().widget is not None)
    yield from _until(lambda: session.shared(Insights).scanned)
    session.shared(Insights).stop()
    yield from _settle(window)
    filtering = session.shared(Filtering)
    filtering.clear()
    filtering.set_order("label", descending=True)
    filtering.try_text(condition)
    yield from _until(lambda: not filtering.pending)
    yield from _settle(window)
    return len(session.filter)


@_in_window
def explore(window, lateness, source, out):
    """Index, scan, chart, filter and sort a dataset. The filter keeps nine records in ten, which costs the most.

    Opening lasts until the browser is made, and indexing from then. Scanning is from the click on Statistics.
    """
    yield from _warm_up(window, out)
    started, lateness.phase = time.perf_counter(), "opening"
    session = yield from _show(window, source)
    lateness.begin("indexing")
    yield from _until(lambda: session.progress is None)
    lateness.phase = "scanning"
    kept = yield from _use_statistics(window, "record % 10 > 0")
    assert kept == len(session.dataset) * 9 // 10
    return {"seconds": time.perf_counter() - started, "late": lateness.summary()}


def _drag(view, stops=200):
    """Sixty times a second for 3 s, a new screen on. Other `stops` give screens that are not loaded yet."""
    bar = view.verticalScrollBar()
    for step in range(180):
        yield from _pause(_FRAME)
        bar.setValue(bar.maximum() * step // stops)
    view.viewport().repaint()


@_in_window
def scroll(window, lateness, source, out):
    """Drag the scroll bar as soon as the files are indexed, and so during the scan, and again when all is quiet.

    Do so among the objects too, if there are any. Then select and tag all, and step through open records for 2 s.
    Stale work is the records, no longer on screen, whose reading begins after the bar's last position is painted.
    """
    from tfrecord_studio.gui.browser.overview import Mode
    from tfrecord_studio.gui.insights.object_listing import has_objects
    from tfrecord_studio.gui.selection import Selection

    session = yield from _show(window, source)
    browse, read, numbers = window.browser.browse, session.dataset.read, []
    yield from _until(lambda: session.progress is None)
    view = browse.overview.pages.currentWidget()
    lateness.begin("scrolling during the scan")
    yield from _drag(view)
    lateness.phase = None
    yield from _settle(window)
    session.dataset.read = lambda number: (numbers.append(number), read(number))[1]
    lateness.begin("scrolling")
    yield from _drag(view, 191)
    numbers.clear()
    yield from _settle(window)
    stale = sum(number < view.visible_positions().start - 20 for number in numbers)
    assert len(numbers) > stale
    if has_objects(session):
        lateness.begin("scrolling objects")
        browse.overview.choose_mode(Mode.OBJECTS)
        yield from _until(lambda: session.places is not None)
        yield from _drag(view)
        yield from _settle(window)
        assert view.tiles.get(*session.item(view.visible_positions().start)).image
    lateness.begin("tagging all")
    session.shared(Selection).select_all()
    yield
    browse.tag_menu.toggle("checked")
    yield from _pause(1)
    yield from _settle(window)
    lateness.phase = None
    session.revealed.emit(True)
    yield from _settle(window)
    lateness.begin("stepping")
    for _ in range(120):
        session.step(1)
        yield from _pause(_FRAME)
    return {"stale": stale, "late": lateness.summary()}


@_in_window
def build(window, lateness, source, out):
    """Through the wizard with its defaults, from listing the files to the result."""
    yield from _warm_up(window, out)
    window.show_wizard()
    yield from _settle(window)
    started, lateness.phase, wizard = time.perf_counter(), "listing", window.wizard
    window.show_wizard(source)
    yield from _until(wizard.next_button.isEnabled)
    wizard.next_button.click()
    wizard.setup_page.output_field.set_value(out / "built")
    yield from _until(lambda: wizard.setup_page.look is not None)
    lateness.phase = "building"
    wizard.next_button.click()
    yield from _until(lambda: wizard.run_page.result is not None)
    return {"seconds": time.perf_counter() - started, "late": lateness.summary()}


@_in_window
def large_record(window, lateness, source, out):
    """Open it, then show each of its views and the table."""
    yield from _warm_up(window, out)
    started, lateness.phase = time.perf_counter(), "opening"
    yield from _open(window, source)
    seconds, browse = time.perf_counter() - started, window.browser.browse
    for tabs in (browse.record.pane.tabs, browse.overview.modes):
        browse.show_page(tabs is browse.record.pane.tabs)
        for index in filter(tabs.isTabVisible, range(tabs.count())):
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
    browse = window.browser.browse

    def use(number):
        browse.show_page(False)
        session.go_to(number * 10)
        while session.shown.number != number * 10 or browse.overview.grid.tiles.get(number * 10) is None:
            yield
        browse.show_page(True)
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

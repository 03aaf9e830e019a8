"""The one way in which the window runs long work."""

from __future__ import annotations

import logging
import os
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from ...core.errors import OUT_OF_MEMORY, Cancelled, ExplainedError, os_error
from ...core.run.jobs import Job, Update, going_first, working_for

log = logging.getLogger(__name__)
_NICENESS = 5
_PAUSE = "pause"
_running: set[int] = set()


@dataclass(frozen=True)
class Failure:
    error: BaseException
    message: str
    details: str = ""
    """The traceback, when the error is a bug of ours."""

    @classmethod
    def of(cls, error: BaseException) -> Failure:
        if isinstance(error, ExplainedError | OSError):
            return cls(error, str(os_error(error) if isinstance(error, OSError) else error))
        if isinstance(error, MemoryError):
            return cls(error, OUT_OF_MEMORY)
        return cls.unexpected(error)

    @classmethod
    def unexpected(cls, error: BaseException) -> Failure:
        log.error("Unexpected error", exc_info=error)
        return cls(error, f"{type(error).__name__}: {error}", "".join(traceback.format_exception(error)))


class _Thread(QThread):
    updated = Signal(object)

    def __init__(self, work: Callable[[Job], object], parent: QObject) -> None:
        super().__init__(parent)
        self.job = Job(self.updated.emit)
        self.outcome: object = None
        self._work: Callable[[Job], object] | None = work

    def run(self) -> None:
        work, self._work = self._work, None
        _running.add(id(self))
        if sys.platform == "linux":
            # Qt's priorities do nothing there. This is for one thread, and for those that it starts.
            with suppress(OSError):
                os.nice(_NICENESS)
        try:
            with working_for(self.job):
                self.outcome = work(self.job) if work else None
        except Cancelled:
            self.outcome = Cancelled()
        except Exception as error:
            self.outcome = Failure.of(error)
        self.job.flush()
        _running.discard(id(self))


class Task(QObject):
    """Runs `work(job)` on a QThread. Its signals are emitted on the window's thread.

    Starting again abandons the run before: that one is cancelled and never heard from.
    A Task must have the window among its ancestors, which calls `stop_all` before it goes.
    """

    updated = Signal(object)
    """An `Update`."""
    succeeded = Signal(object)
    """What the work returned."""
    failed = Signal(object)
    """A `Failure`."""
    cancelled = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._current: _Thread | None = None
        self._threads: list[_Thread] = []
        self._next: Callable[[Job], object] | None = None

    @property
    def running(self) -> bool:
        return self._current is not None

    def start(self, work: Callable[[Job], object]) -> None:
        self.abandon()
        thread = self._current = _Thread(work, self)
        self._threads.append(thread)
        thread.updated.connect(self._on_update)
        thread.finished.connect(self._on_finished)
        thread.start(QThread.Priority.LowPriority)

    def start_next(self, work: Callable[[Job], object]) -> None:
        """Start when the present run has ended, in place of any work that was waiting: a burst costs one thread."""
        if self._current is None:
            self.start(work)
        else:
            self._next = work

    def cancel(self) -> None:
        """Ask the work to stop; `cancelled` follows when it has."""
        if self._current is not None:
            self._current.job.cancel()

    def abandon(self) -> None:
        self.cancel()
        self._current = self._next = None

    def stop(self) -> None:
        """Abandon the work and wait until it has ended."""
        self.abandon()
        for thread in self._threads:
            thread.wait()

    def _on_update(self, update: Update) -> None:
        if self._current is not None and self.sender() is self._current:
            with going_first():
                self.updated.emit(update)

    def _on_finished(self) -> None:
        thread = self.sender()
        if not isinstance(thread, _Thread):
            return
        thread.wait()
        self._threads.remove(thread)
        outcome, thread.outcome = thread.outcome, None
        thread.deleteLater()
        if thread is not self._current:
            return
        self._current = None
        if self._next is not None:
            self.start(self._next)
        if isinstance(outcome, Cancelled):
            self.cancelled.emit()
        elif isinstance(outcome, Failure):
            self.failed.emit(outcome)
        else:
            with going_first():
                self.succeeded.emit(outcome)


def is_work_running() -> bool:
    return bool(_running)


def stop_all(root: QObject) -> None:
    """End every Task below `root`. Destroying a running QThread would abort the process."""
    tasks = root.findChildren(Task)
    for task in tasks:
        task.abandon()
    for task in tasks:
        task.stop()


def pause(parent: QObject, milliseconds: int, then: Callable[[], object]) -> QTimer:
    """A timer for work that is put off."""
    timer = QTimer(parent, singleShot=True, interval=milliseconds)
    timer.setObjectName(_PAUSE)
    timer.timeout.connect(then)
    return timer


def is_busy(root: QObject) -> bool:
    """Whether any work below `root` is running or put off."""
    put_off = root.findChildren(QTimer, _PAUSE)
    return any(task.running for task in root.findChildren(Task)) or any(timer.isActive() for timer in put_off)

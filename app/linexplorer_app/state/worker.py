"""Runs plain functions off the main thread, one at a time; the latest request wins."""

import gc
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from PySide6.QtCore import QObject, Qt, Signal

from linexplorer.progress import Progress


class _Cancelled(Exception):
    pass


@dataclass(eq=False)
class _Job:
    work: Callable[[Progress], Any]
    done: Callable[[Any], None]
    failed: Callable[[Exception], None]
    is_cancelled: bool = False
    outcome: Any = None


class Worker(QObject):
    """Jobs must only read immutable inputs. `done` and `failed` are called on the main thread."""

    busy_changed = Signal(bool)
    _finished = Signal(object)

    _threads_running: ClassVar[int] = 0
    _was_collecting: ClassVar[bool] = True

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.share_done = 0.0
        self._running: tuple[_Job, threading.Thread] | None = None
        self._waiting: _Job | None = None
        self._finished.connect(self._collect, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting or (self._running and not self._running[0].is_cancelled))

    def run(
        self,
        work: Callable[[Progress], Any],
        done: Callable[[Any], None],
        failed: Callable[[Exception], None],
        interrupt: bool = True,
    ) -> None:
        """Without `interrupt`, the running job may finish, so that a slider shows some results."""
        if interrupt and self._running:
            self._running[0].is_cancelled = True
        self._waiting = _Job(work, done, failed)
        self._start_next()
        self.busy_changed.emit(True)

    def cancel(self) -> None:
        self._waiting = None
        if self._running:
            self._running[0].is_cancelled = True
            self.busy_changed.emit(False)

    def wait(self) -> None:
        while self._running:
            self._collect(self._running[0])

    def _start_next(self) -> None:
        if self._running or not self._waiting:
            return
        job, self._waiting, self.share_done = self._waiting, None, 0.0
        # A garbage collection on another thread would destroy Qt objects there, and crash.
        if not Worker._threads_running:
            Worker._was_collecting = gc.isenabled()
            gc.disable()
        Worker._threads_running += 1
        self._running = job, threading.Thread(target=self._work, args=(job,), daemon=True)
        self._running[1].start()

    def _work(self, job: _Job) -> None:
        def progress(share: float) -> None:
            if job.is_cancelled:
                raise _Cancelled
            self.share_done = share

        try:
            job.outcome = job.work(progress)
        except Exception as error:
            job.outcome = error
        self._finished.emit(job)

    def _collect(self, job: _Job) -> None:
        if not self._running or self._running[0] is not job:
            return
        self._running[1].join()
        self._running = None
        Worker._threads_running -= 1
        if not Worker._threads_running and Worker._was_collecting:
            gc.enable()
        self._start_next()
        outcome, job.outcome = job.outcome, None
        self.busy_changed.emit(self.is_busy)
        if not job.is_cancelled:
            (job.failed if isinstance(outcome, Exception) else job.done)(outcome)

"""Runs plain functions off the main thread, one at a time; the latest request wins."""

import gc
import math
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, ClassVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from linexplorer.progress import Cancelled, Progress

SHORT_TURN, STILL_AFTER, LONGEST_WAIT = 0.0002, 0.25, 0.1  # seconds


@dataclass(eq=False)
class _Job:
    work: Callable[[Progress], Any]
    done: Callable[[Any], None]
    failed: Callable[[Exception], None]
    is_cancelled: bool = False
    outcome: Any = None
    gate: threading.Event = field(default_factory=threading.Event)
    """Opened once the turn that asked for the job is over, which would else take twice as long."""


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


class _Threads:
    """Sets the process up for jobs while there are any, and then puts it back as it was."""

    threads: ClassVar[set[threading.Thread]] = set()
    _undo = ExitStack()

    @classmethod
    def start(cls, thread: threading.Thread) -> None:
        if not cls.threads:
            # A garbage collection on another thread would destroy Qt objects there, and crash.
            if gc.isenabled():
                cls._undo.callback(gc.enable)
                gc.disable()
            # A frame gives up the interpreter lock hundreds of times.
            cls._undo.callback(sys.setswitchinterval, sys.getswitchinterval())
            sys.setswitchinterval(SHORT_TURN)
            # Each small batch would wait for a BLAS thread whose core the window is using.
            cls._undo.enter_context(_thread_pools().limit(limits=1, user_api="blas"))
        cls.threads.add(thread)
        thread.start()

    @classmethod
    def join(cls, thread: threading.Thread) -> None:
        thread.join()
        cls.threads.discard(thread)
        if not cls.threads:
            cls._undo.close()


class Motion:
    """While the user moves something, the jobs that were asked for before wait for the frames."""

    _last = -math.inf

    @classmethod
    def note(cls, is_moving: bool) -> None:
        cls._last = time.monotonic() if is_moving else -math.inf

    @classmethod
    def goes_on(cls) -> bool:
        return time.monotonic() - cls._last < STILL_AFTER


def _abandon(running: list[tuple[_Job, threading.Thread]], *_: object) -> None:
    for job, thread in running:
        job.is_cancelled = True
        job.gate.set()
        _Threads.join(thread)
    running.clear()


class Worker(QObject):
    """Jobs must only read immutable inputs. `done` and `failed` are called on the main thread."""

    busy_changed = Signal(bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.share_done = 0.0
        self._serves_motion = False
        self._waiting: _Job | None = None
        self._threads: list[tuple[_Job, threading.Thread]] = []
        """The one that is running, if any."""
        self.destroyed.connect(partial(_abandon, self._threads))
        # A job's thread touches nothing of Qt's, which may be destroyed at any moment.
        self._watch = QTimer(self, interval=4, timerType=Qt.TimerType.PreciseTimer)
        self._watch.timeout.connect(self._look)

    @property
    def _running(self) -> tuple[_Job, threading.Thread] | None:
        return self._threads[0] if self._threads else None

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting or (self._running and not self._running[0].is_cancelled))

    @property
    def is_idle(self) -> bool:
        """Whether even a cancelled job has ended."""
        return not self._threads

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
        self._waiting, self._serves_motion = _Job(work, done, failed), Motion.goes_on()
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
        self._threads.append((job, threading.Thread(target=self._work, args=(job,), daemon=True)))
        _Threads.start(self._threads[0][1])
        self._watch.start()

    def _work(self, job: _Job) -> None:
        def progress(share: float) -> None:
            while Motion.goes_on() and not (self._serves_motion or job.is_cancelled):
                time.sleep(0.02)
            if job.is_cancelled:
                raise Cancelled
            self.share_done = share

        if not self._serves_motion:
            job.gate.wait(LONGEST_WAIT)
        try:
            job.outcome = job.work(progress)
        except Exception as error:
            job.outcome = error
        except BaseException as panic:  # from a library in Rust; the job must still be collected
            job.outcome = RuntimeError(str(panic))
            job.outcome.__cause__ = panic

    def _look(self) -> None:
        if self._running:
            job, thread = self._running
            job.gate.set() if thread.is_alive() else self._collect(job)

    def _collect(self, job: _Job) -> None:
        self._watch.stop()
        job.gate.set()
        _Threads.join(self._threads.pop()[1])
        self._start_next()
        outcome, job.outcome = job.outcome, None
        self.busy_changed.emit(self.is_busy)
        if not job.is_cancelled:
            (job.failed if isinstance(outcome, Exception) else job.done)(outcome)

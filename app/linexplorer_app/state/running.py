"""A result that may take long, and that can be shown as far as it has come."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QTimer

from linexplorer.errors import InputError
from linexplorer.progress import Progress, unwatched
from linexplorer_app.state.worker import Worker

T = TypeVar("T")
STOPPED_BY_FAULT = "An unexpected error stopped the work on this."


class Running(Generic[T]):
    """`arrived` is called when work in the background has more to show, ends or is stopped."""

    def __init__(self, owner: QObject, arrived: Callable[[], None]) -> None:
        self.latest: T | None = None
        self.is_current = False
        """Whether `latest` answers what was last asked, if only in part."""
        self.is_finished = self.is_stopped = False
        self.problem: InputError | None = None
        self.worker = Worker(owner)
        self._arrived = arrived
        self._key: object = None
        self._inbox: list[T] = []
        self._ticker = QTimer(self.worker, interval=80)
        self._ticker.timeout.connect(self._tick)

    def ask(
        self, key: object, work: Callable[[Progress], Iterable[T]], is_quick: bool = False
    ) -> None:
        """Starts `work`, which yields ever fuller results, unless `key` is as last time."""
        if key == self._key:
            return
        self._halt()
        self._key, self.problem = key, None
        self.is_current = self.is_finished = self.is_stopped = False
        job = partial(_fill, self._inbox, work)
        if is_quick:
            try:
                job(unwatched)
            except InputError as problem:
                self.problem = problem
            self._take(is_finished=self.problem is None)
        else:
            self._ticker.start()
            self.worker.run(job, lambda _: self._end(None), self._end)

    def stop(self) -> None:
        """Keeps what there is so far."""
        if self.worker.is_busy:
            self._take()
            self._halt()
            self.is_stopped = True
            self._arrived()

    def forget(self) -> None:
        self._halt()
        self._key = self.latest = self.problem = None
        self.is_current = self.is_finished = self.is_stopped = False

    def _halt(self) -> None:
        self.worker.cancel()
        self._ticker.stop()
        self._inbox = []  # the job that is being cancelled may still write to the old one

    def _take(self, is_finished: bool = False) -> None:
        if self._inbox:
            self.latest, self.is_current = self._inbox.pop(), True
        self.is_finished = is_finished

    def _tick(self) -> None:
        if self._inbox:
            self._take()
            self._arrived()

    def _end(self, error: Exception | None) -> None:
        self._ticker.stop()
        self.problem = (
            error if isinstance(error, InputError | None) else InputError(STOPPED_BY_FAULT)
        )
        self._take(is_finished=error is None)
        self._arrived()
        if error and error is not self.problem:
            raise error


def _fill(inbox: list[T], work: Callable[[Progress], Iterable[T]], progress: Progress) -> None:
    done = 0.0

    def note(share: float) -> None:
        nonlocal done
        progress(done := share)

    for result in work(note):
        inbox[:] = [result]
        progress(done)

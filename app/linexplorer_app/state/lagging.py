"""Results that need every row, and so cannot follow a drag through large data."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QObject

from linexplorer.progress import Progress
from linexplorer.regression import Regression
from linexplorer_app.state.snapshot import Snapshot, is_small
from linexplorer_app.state.worker import Worker

T = TypeVar("T")
_ONE_AT_A_TIME = threading.Lock()  # several at once would crowd the window out


class Lagging(Generic[T]):
    """Live for small data. For large data, computed in the background once the mouse is up."""

    def __init__(
        self, owner: QObject, compute: Callable[[Regression], T], arrived: Callable[[], None]
    ) -> None:
        self.is_current = False
        self._compute, self._arrived = compute, arrived
        self._worker = Worker(owner)
        self._asked: Regression | None = None
        self._latest: tuple[Regression, T] | None = None

    def get(self, snapshot: Snapshot) -> T | None:
        """The result for the fit on screen, or else for an earlier fit of the same model."""
        fit = snapshot.fit
        if fit and fit is not self._asked and (is_small(fit) or not snapshot.is_moving):
            self._asked = fit
            if is_small(fit):
                self._worker.cancel()
                self._latest = fit, self._compute(fit)
            else:
                self._worker.run(partial(self._in_turn, fit), self._keep, _throw)
        if not (fit and self._latest and _is_alike(self._latest[0], fit)):
            self.is_current = False
            return None
        self.is_current = self._latest[0] is fit
        return self._latest[1]

    def forget(self) -> None:
        self._worker.cancel()
        self._asked = self._latest = None

    def _in_turn(self, fit: Regression, progress: Progress) -> tuple[Regression, T]:
        with _ONE_AT_A_TIME:
            progress(0)  # it may have been cancelled meanwhile
            return fit, self._compute(fit)

    def _keep(self, latest: tuple[Regression, T]) -> None:
        self._latest = latest
        self._arrived()


def _throw(error: Exception) -> None:
    raise error


def _is_alike(earlier: Regression, fit: Regression) -> bool:
    return earlier.ordinary.model == fit.ordinary.model and earlier.terms == fit.terms

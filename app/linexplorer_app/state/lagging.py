"""Results that need every row, and so cannot follow a drag through large data."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QObject

from linexplorer.progress import Progress
from linexplorer.regression import Regression
from linexplorer_app.state.running import Running
from linexplorer_app.state.snapshot import Snapshot, is_small

T = TypeVar("T")
_ONE_AT_A_TIME = threading.Lock()  # several at once would crowd the window out


class Lagging(Generic[T]):
    """Live for small data. For large data, computed in the background once the mouse is up."""

    def __init__(
        self, owner: QObject, compute: Callable[[Regression], T], arrived: Callable[[], None]
    ) -> None:
        self.is_current = False
        self._compute = compute
        self._running: Running[tuple[Regression, T]] = Running(owner, arrived)

    def get(self, snapshot: Snapshot) -> T | None:
        """The result for the fit on screen, or else for an earlier fit of the same model."""
        fit, running = snapshot.fit, self._running
        if fit and is_small(fit):
            running.ask(fit, lambda _: [(fit, self._compute(fit))], is_quick=True)
        elif fit and not snapshot.is_moving:
            running.ask(fit, partial(self._in_turn, fit))
        earlier, result = running.latest or (None, None)
        self.is_current = fit is not None and earlier is fit
        return result if fit and earlier and _is_alike(earlier, fit) else None

    def forget(self) -> None:
        self._running.forget()

    def _in_turn(self, fit: Regression, progress: Progress) -> list[tuple[Regression, T]]:
        with _ONE_AT_A_TIME:
            progress(0)  # it may have been cancelled meanwhile
            return [(fit, self._compute(fit))]


def _is_alike(earlier: Regression, fit: Regression) -> bool:
    return earlier.ordinary.model == fit.ordinary.model and earlier.terms == fit.terms

"""Work that is too long for a frame is done in slices of time, which all the plots share."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QTimer

SLICE_SECONDS = 0.03
LEAST_SECONDS = 0.003  # outside a slice: enough to finish at once with thousands of rows
CROWDED_SECONDS = 0.015  # once a turn has spent this much, that least is no longer granted


class Slices:
    """At most one for each turn of the event loop, however many plots have work left."""

    def __init__(self) -> None:
        self._end, self._is_wanted = 0.0, False
        self._spent = 0.0

    def want(self) -> None:
        self._is_wanted = True

    def begin(self) -> None:
        """Only the first call after `want` counts."""
        if self._is_wanted:
            self._end, self._is_wanted = time.perf_counter() + SLICE_SECONDS, False

    @contextmanager
    def share(self) -> Iterator[float]:
        """Gives the seconds that a plot may take now, which may be none."""
        start = time.perf_counter()
        yield max(self._end - start, LEAST_SECONDS * (self._spent < CROWDED_SECONDS))
        if not self._spent:
            QTimer.singleShot(0, self._end_turn)
        self._spent += time.perf_counter() - start

    def _end_turn(self) -> None:
        self._spent = 0.0


SLICES = Slices()

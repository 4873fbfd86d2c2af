"""Work that is too long for a frame is done in slices of time, which all the plots share."""

import time

SLICE_SECONDS = 0.03
LEAST_SECONDS = 0.003  # outside a slice: enough to finish at once with thousands of rows


class Slices:
    """At most one for each turn of the event loop, however many plots have work left."""

    def __init__(self) -> None:
        self._end, self._is_wanted = 0.0, False

    def want(self) -> None:
        self._is_wanted = True

    def begin(self) -> None:
        """Only the first call after `want` counts."""
        if self._is_wanted:
            self._end, self._is_wanted = time.perf_counter() + SLICE_SECONDS, False

    @property
    def seconds_left(self) -> float:
        return max(self._end - time.perf_counter(), LEAST_SECONDS)


SLICES = Slices()

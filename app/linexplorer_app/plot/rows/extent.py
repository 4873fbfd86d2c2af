"""How far points reach along each axis, measured a slice of time at a time."""

import itertools
import time
from collections.abc import Callable

import numpy as np

from linexplorer.arrays import Matrix, Rows, union
from linexplorer.model.observations import Batch, Observations
from linexplorer_app.plot.drawing.pacing import SLICES


class Extent:
    """A sample comes first, so that `bounds` is nearly right even when time runs out."""

    def __init__(self, observations: Observations, excluded: Rows, dimensions: int) -> None:
        self.bounds: Matrix = np.full((dimensions, 2), np.nan)
        """The low and high end on each axis; NaN where there are no points."""
        rows = observations.rows
        sample = union(rows[:: len(rows) // 2000 + 1], observations.extreme_rows)
        parts = [sample] * (len(sample) < len(rows)) + [excluded, rows]
        self._batches = itertools.chain.from_iterable(map(observations.batches, parts))
        self._rows_left = sum(map(len, parts))

    @property
    def is_complete(self) -> bool:
        return not self._rows_left

    def go_on(self, coordinates: Callable[[Batch], Matrix]) -> None:
        with SLICES.share() as seconds:
            self._measure(coordinates, time.perf_counter() + seconds)

    def _measure(self, coordinates: Callable[[Batch], Matrix], deadline: float) -> None:
        low, high = self.bounds.T
        for batch in self._batches:
            with np.errstate(all="ignore"):
                points = coordinates(batch)[: len(low)]
            if np.isinf(points).any():
                points = np.where(np.isinf(points), np.nan, points)
            np.fmin(low, np.fmin.reduce(points, axis=1), out=low)
            np.fmax(high, np.fmax.reduce(points, axis=1), out=high)
            self._rows_left -= len(batch)
            if time.perf_counter() > deadline and len(batch) > 2000:
                return

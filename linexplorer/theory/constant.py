"""The best single number: the mean for squared error, and the median for absolute error."""

from functools import cached_property

import numpy as np

from linexplorer.arrays import Matrix, Vector
from linexplorer.model.observations import Observations


class Constants:
    """What it costs to predict every response by one number.

    >>> costs = Constants(np.array([1.0, 2.0, 9.0]))
    >>> costs.mean, costs.squared_error(4), costs.median, costs.absolute_error(2)
    (4.0, 38.0, 2.0, 8.0)
    """

    def __init__(self, y: Vector, weights: Vector | None = None) -> None:
        self.mean = float(np.average(y, weights=weights))
        self._deviations, self._weights = y - self.mean, weights
        self._total = len(y) if weights is None else float(weights.sum())
        self._least = float(np.average(self._deviations**2, weights=weights)) * self._total

    @staticmethod
    def of(observations: Observations) -> "Constants":
        batch = observations.batch(observations.rows)
        return Constants(batch.response, batch.weights)

    @cached_property
    def median(self) -> float:
        """The middle of the stretch, where there is one, over which the error is least."""
        values, weights, _ = self._running
        ends = [np.searchsorted(weights, weights[-1] / 2, side) for side in ("left", "right")]
        return self.mean + float(values.take(ends, mode="clip").mean())

    def squared_error(self, constant: float) -> float:
        gap = constant - self.mean
        return self._least + self._total * gap * gap

    def absolute_error(self, constant: float) -> float:
        values, weights, sums = self._running
        gap = constant - self.mean
        below = int(np.searchsorted(values, gap))
        weight, total = (weights[below - 1], sums[below - 1]) if below else (0.0, 0.0)
        return float(gap * (2 * weight - weights[-1]) + sums[-1] - 2 * total)

    @cached_property
    def _running(self) -> Matrix:
        """The deviations in order, and running totals of their weights and weighted values."""
        weights: Vector
        if self._weights is None:
            values, weights = np.sort(self._deviations), np.ones(len(self._deviations))
        else:
            order = np.argsort(self._deviations)
            values, weights = self._deviations[order], self._weights[order]
        return np.array([values, weights.cumsum(), (weights * values).cumsum()])

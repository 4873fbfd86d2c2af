"""The log-likelihood of a line and a σ, for independent Normal errors of variance σ²/weight."""

import math
from typing import NamedTuple

import numpy as np

from linexplorer.analysis.goodness import log_weights
from linexplorer.arrays import Rows, Vector, contains
from linexplorer.fitting.fit import Fit
from linexplorer.model.observations import Batch, Move, Observations


class Likelihood(NamedTuple):
    """A line enters only through its RSS, which is why the best line is the same for every σ.

    >>> likelihood = Likelihood(n=4)
    >>> likelihood.best_sigma(rss=16.0), round(float(likelihood.log(16.0, sigma=2.0)), 4)
    (2.0, -8.4483)
    """

    n: int
    log_weights: float = 0.0
    """Σ log w"""

    @staticmethod
    def of(fit: Fit) -> "Likelihood":
        """With weights, this passes over the rows."""
        return Likelihood(fit.n, log_weights(fit))

    def moved(self, observations: Observations, rows: Rows, move: Move) -> "Likelihood":
        """After a move of some rows, on which their weights may depend."""
        if not observations.design.weights:
            return self
        change = 0.0
        for batch in observations.batches(rows[contains(observations.rows, rows)]):
            if (new := batch.changed(move(batch)).weights) is not None:
                change += float(np.log(new / np.asarray(batch.weights)).sum())
        return Likelihood(self.n, self.log_weights + change)

    def log(self, rss: Vector | float, sigma: Vector | float) -> Vector:
        """ℓ = −n·log(σ√(2π)) − RSS/2σ² + ½·Σ log w"""
        constant = (self.log_weights - self.n * math.log(2 * math.pi)) / 2
        return np.asarray(constant - self.n * np.log(sigma) - rss / sigma / sigma / 2)

    def best_sigma(self, rss: float) -> float:
        """√(RSS/n), which is smaller than the usual √(RSS/(n − p))."""
        return math.sqrt(rss / self.n)


def spreads(batch: Batch, sigma: float) -> Vector:
    """The standard deviation of each row's error."""
    return sigma / batch.root_weights


def log_density(residuals: Vector, spreads: Vector) -> Vector:
    """Of the Normal distribution. ℓ is the sum of these over the rows."""
    logs: Vector = -((residuals / spreads) ** 2) / 2 - np.log(spreads * math.sqrt(2 * math.pi))
    return logs


def density(residuals: Vector, spreads: Vector) -> Vector:
    return np.exp(log_density(residuals, spreads))

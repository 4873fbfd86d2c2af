"""The line and the σ that the likelihood view is about."""

from dataclasses import dataclass

import numpy as np

from linexplorer.fitting.fit import Fit
from linexplorer.theory.guess import Guess
from linexplorer.theory.likelihood import Likelihood

DIVIDE = 0.56
"""The share of the width that the points get; the charts have the rest."""


@dataclass(frozen=True, eq=False)
class State:
    likelihood: Likelihood
    line: Guess
    """The user's own, or else that of least squares."""
    sigma: float
    colour: str
    resting: Fit
    """The fit from before any drag, by which things are sized."""

    @property
    def least(self) -> float:
        return self.line.fit.rss

    @property
    def variances(self) -> tuple[float, float]:
        """RSS/n and RSS/(n − p) of the best line."""
        return self.least / self.likelihood.n, self.line.fit.sigma**2

    @property
    def usual_sigma(self) -> float:
        return self.likelihood.best_sigma(self.resting.rss)

    @property
    def log(self) -> float:
        return float(self.likelihood.log(self.line.rss, self.sigma))

    @property
    def greatest(self) -> float:
        return float(self.likelihood.log(self.least, self.likelihood.best_sigma(self.least)))

    @property
    def heights(self) -> list[float]:
        """The range of ℓ to draw, with room above for a heading."""
        n = self.likelihood.n
        depth = float(np.clip(1.1 * (self.greatest - self.log), 0.8 * n, 4 * n))
        return [self.greatest - depth, self.greatest + 0.24 * depth]

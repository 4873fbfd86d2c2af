"""Gradient descent with a fixed step size, and Newton's method, on a section of the loss."""

import math

import numpy as np
from numpy.typing import ArrayLike

from linexplorer.arrays import Matrix, Vector
from linexplorer.theory.loss.section import Section

NEAR = 0.01


class Descent:
    """β ← β − η·gradient, from `start`. The step size η is `share` of the largest stable one.

    Each step multiplies the distance along an axis of the Hessian by 1 − η·λ, where λ is that
    axis's eigenvalue. So any step is known without taking those before it.
    """

    def __init__(self, section: Section, start: Vector, share: float) -> None:
        self.section, self.start, self.share = section, start, share
        steepness, self._directions = section.contours.axes
        self._offsets = self._directions @ (start - section.best)
        self._is_steep = steepness > 0
        self.limit = float(1 / steepness[0] ** 2) if steepness[0] else math.inf
        """2/λ for the largest eigenvalue: with a larger step size, the steps grow without end."""
        self._rates = 2 * share * (steepness / (steepness[0] or 1.0)) ** 2

    @property
    def step_size(self) -> float:
        return self.share * self.limit

    @property
    def diverges(self) -> bool:
        return self.share > 1

    @property
    def steps_needed(self) -> float:
        """To come within 1% of the first distance along every axis; infinite if it never does."""
        rates = self._rates[self._is_steep & (self._offsets != 0)].tolist()
        losses = [min(rate, 2 - rate) for rate in rates]
        if any(loss <= 0 for loss in losses):
            return math.inf
        steps = (math.log(NEAR) / math.log1p(-loss) if loss < 1 else 1.0 for loss in losses)
        return float(np.ceil(max(steps, default=0.0)))

    @property
    def newton(self) -> Vector:
        """Where one step of β − H⁻¹·gradient leads. In a trough H⁻¹ is the pseudo-inverse."""
        return self.section.best + self._directions.T @ (self._offsets * ~self._is_steep)

    def after(self, steps: ArrayLike) -> Matrix:
        """Where it is after each of these numbers of steps, as columns."""
        with np.errstate(over="ignore", invalid="ignore"):
            left = self._offsets[:, None] * (1 - self._rates[:, None]) ** np.asarray(steps)
            points: Matrix = self.section.best[:, None] + self._directions.T @ left
        return points

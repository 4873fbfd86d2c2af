"""Ridge and lasso. They need only the small factor, so their cost does not depend on n."""

import math
from functools import cached_property

import numpy as np

from linexplorer.arrays import Matrix, Vector, lengths
from linexplorer.fitting.lasso import lasso
from linexplorer.fitting.solution import Solution
from linexplorer.progress import Progress, unwatched

STEPS = 100
RIDGE_RANGE = 1e3, 1e-4


class Standardised:
    """A least-squares problem with each predictor scaled to variance 1, and the intercept free.

    Means are weighted, and divide by `weight`, the rows' total. Without an intercept nothing is
    centred, and predictors are scaled to a mean square of 1. A constant one gets no coefficient.
    """

    def __init__(self, solution: Solution, weight: float) -> None:
        self._solution, self._skip = solution, int(solution.conversion.intercept)
        self._to_working = np.linalg.inv(solution.conversion.matrix)
        self._whole = solution.factor[: solution.rank + 1] @ self._to_working / math.sqrt(weight)
        centred = self._whole[self._skip :]
        spreads, redundant = lengths(centred[:, :-1]), solution.redundant
        is_constant = spreads[redundant] <= 1e-12 * lengths(self._whole[:, redundant])
        spreads[redundant[is_constant]] = spreads[: self._skip] = 0.0
        self.spreads: Vector = spreads * solution.conversion.units[:-1]
        """What each model column is divided by; 0 for the intercept and for constants."""
        self._scales = np.divide(1, spreads, out=np.zeros_like(spreads), where=spreads > 0)
        self._x, self._y = centred[:, :-1] * self._scales, centred[:, -1]
        self._unit = float(solution.conversion.units[-1])

    def penalties(self, name: str, steps: int = STEPS) -> Vector:
        """Falling by equal ratios: from where nothing is left, to about least squares."""
        if name == "ridge":
            return np.geomspace(*RIDGE_RANGE, steps)
        most = float(np.abs(self._y @ self._x).max(initial=0.0)) * self._unit or 1.0
        return most * np.geomspace(1, 1e-4 if self._solution.n > len(self._scales) else 1e-2, steps)

    def shrunk(self, name: str, penalties: Vector, progress: Progress = unwatched) -> Matrix:
        """For each of the falling penalties, the reported coefficients in working units."""
        if name == "lasso":
            standardised = lasso(self._x, self._y, penalties / self._unit, progress)
        else:
            effects, sizes, axes = self._principal
            standardised = effects * sizes / (sizes * sizes + penalties[:, None]) @ axes
        coef: Matrix = standardised * self._scales
        return self._with_intercept(coef, self._whole[0])

    def in_working_basis(self, coef: Matrix) -> Matrix:
        """The intercept is found afresh, as converting it could cancel most of its digits."""
        gamma = coef @ self._to_working[:-1, :-1].T - self._to_working[:-1, -1]
        return self._with_intercept(gamma, self._solution.factor[0])

    def _with_intercept(self, coef: Matrix, sums: Vector) -> Matrix:
        if self._skip:
            coef[:, 0] = (sums[-1] - coef[:, 1:] @ sums[1:-1]) / sums[0]
        return coef

    @cached_property
    def _principal(self) -> tuple[Vector, Vector, Matrix]:
        """The singular value decomposition, less the directions in which X does not vary."""
        left, sizes, axes = np.linalg.svd(self._x, full_matrices=False)
        rank = np.count_nonzero(sizes[: self._solution.rank - self._skip])
        return self._y @ left[:, :rank], sizes[:rank], axes[:rank]

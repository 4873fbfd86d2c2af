"""RSS(β) = ‖y − Xβ‖² over all the coefficients, from the factor alone."""

import math
from typing import NamedTuple

import numpy as np

from linexplorer.arrays import Matrix, Vector, lengths
from linexplorer.fitting.fit import Fit

SQUARABLE = 1e140
UNSQUARABLE = "The numbers are too large or too small to square. Rescale them."


class Recoding(NamedTuple):
    """Changes to the columns that leave their span, and so every fitted value, as it is."""

    centred: bool = False
    """Each column less its mean. Without an intercept that is another model, and is not done."""
    scaled: bool = False
    """Each column as long as the column of ones: once centred, of standard deviation 1."""
    orthogonal: bool = False
    """Each column less its projection on the earlier ones."""


AS_GIVEN = Recoding()


class Loss:
    """The loss of a least-squares fit. With weights, X and y stand for √w·X and √w·y.

    Its methods take the coefficients of the recoded columns, one for each model column.

    >>> import linexplorer as lx
    >>> loss = Loss(lx.least_squares([0, 1, 2], [0, 2, 1]))
    >>> round(loss.rss(np.zeros(2)), 9), loss.gradient(np.zeros(2)).round(9).tolist()
    (5.0, [-6.0, -8.0])
    """

    def __init__(self, fit: Fit, recoding: Recoding = AS_GIVEN) -> None:
        self.fit = fit
        self.least = fit.rss
        vectors = fit.all_coordinates[: fit.rank] * fit.design.units
        self.columns: Matrix = vectors[:, :-1]
        """The recoded columns in an orthonormal basis of their span: rank × p."""
        self._change: Matrix = np.eye(len(fit.coef))
        self._origin = self.best = np.nan_to_num(fit.coef)
        """A minimum: the one with nothing on redundant columns."""
        if recoding.orthogonal:
            self._orthogonalise()
        elif recoding.centred and fit.model.intercept:
            self._centre()
        if recoding.scaled:
            self._scale()
        if any(recoding):
            kept, self.best = fit.solution.kept, np.zeros_like(self.best)
            self.best[kept] = np.linalg.solve(self.columns[:, kept], vectors[:, -1])

    def rss(self, coef: Vector) -> float:
        distance = math.hypot(*self.columns @ (coef - self.best))
        return self.least + distance * distance

    def gradient(self, coef: Vector) -> Vector:
        """−2Xᵀ(y − Xβ)"""
        return 2 * self.columns.T @ (self.columns @ (coef - self.best))

    @property
    def hessian(self) -> Matrix:
        """2XᵀX"""
        return 2 * self.columns.T @ self.columns

    def recoded(self, coef: Vector) -> Vector:
        """The model's own coefficients as those of the recoded columns. NaN counts as 0."""
        return self.best + self._change @ (np.nan_to_num(coef) - self._origin)

    def original(self, coef: Vector) -> Vector:
        """The inverse of `recoded`."""
        original: Vector = self._origin + np.linalg.solve(self._change, coef - self.best)
        return original

    def _centre(self) -> None:
        """The first vector of the basis lies along the column of ones."""
        self._change[0] = self.columns[0] / self.columns[0, 0]
        self.columns[0, 1:] = 0.0

    def _orthogonalise(self) -> None:
        kept = self.fit.solution.kept
        q, r = np.linalg.qr(self.columns[:, kept])
        self._change[kept] = q.T @ self.columns / r.diagonal()[:, None]
        self._change = np.triu(self._change)
        self.columns = np.zeros_like(self.columns)
        self.columns[:, kept] = q * r.diagonal()

    def _scale(self) -> None:
        sizes = lengths(self.columns)
        ones = sizes[0] if self.fit.model.intercept else math.sqrt(self.fit.n)
        spreads = np.where(sizes > 0, sizes / ones, 1.0)
        self.columns, self._change = self.columns / spreads, self._change * spreads[:, None]


def can_square(fit: Fit) -> bool:
    """Whether sums of squares of the columns and the response are within floating point's range."""
    with np.errstate(over="ignore"):
        sizes = lengths(fit.all_coordinates) * fit.design.units
    return bool(((sizes == 0) | ((sizes > 1 / SQUARABLE) & (sizes < SQUARABLE))).all())

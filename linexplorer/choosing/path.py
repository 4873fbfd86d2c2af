"""How ridge and lasso coefficients shrink as the penalty grows, and how well each fit predicts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linexplorer import regression
from linexplorer.arrays import Matrix, Vector
from linexplorer.errors import InputError
from linexplorer.fitting.fit import Fit
from linexplorer.model.method import Method
from linexplorer.progress import Progress, unwatched


@dataclass(frozen=True, eq=False)
class PenaltyPath:
    """One entry for each penalty, from the largest down. Cross-validation is done on first use."""

    fit: Fit
    """That of least squares, which the path leads to."""
    method: str
    penalties: Vector
    coef: Matrix
    """Penalties × model columns, in the data's units."""

    @staticmethod
    def of(fit: Fit, method: str, progress: Progress = unwatched) -> "PenaltyPath":
        if not Method(method).is_penalised:
            raise InputError(f"A penalty path is for ridge or lasso, not {method}.")
        penalties = fit.standardised.penalties(method)
        coef = fit.in_units(fit.standardised.shrunk(method, penalties, progress))
        return PenaltyPath(fit.ordinary, method, penalties, coef)

    @property
    def terms(self) -> list[str]:
        return [column.name for column in self.fit.design.columns]

    @cached_property
    def standardised(self) -> Matrix:
        """`coef` for predictors of variance 1, which is what is penalised; 0 for the intercept."""
        return self.coef * self.fit.standardised.spreads

    error = property(lambda self: self.fit.validation(self.method).error)
    se = property(lambda self: self.fit.validation(self.method).se)
    best = property(lambda self: self.fit.validation(self.method).best)
    simplest = property(lambda self: self.fit.validation(self.method).simplest)

    def changing(self, share: float = 0.01) -> Vector:
        """The penalties over which the coefficients do all but `share` of their shrinking."""
        sizes = np.abs(self.standardised).max(axis=1, initial=0.0)
        left = np.abs(self.standardised - self.standardised[-1]).max(axis=1, initial=0.0)
        inside = np.flatnonzero(np.minimum(sizes, left) >= share * sizes.max())
        if not len(inside):
            return self.penalties
        return self.penalties[max(inside[0] - 1, 0) : inside[-1] + 2]


def penalty_path(
    formula: str, data: Any, method: str = "lasso", *, weights: str | ArrayLike | None = None
) -> PenaltyPath:
    """Lasso or ridge at 100 penalties, with 10-fold cross-validation. It takes what `fit` takes.

    `error` is the cross-validated mean squared error and `se` its standard error. `best` is the
    penalty with the least error, and `simplest` the largest within one standard error of that.

    >>> path = penalty_path("y ~ x", {"x": [0, 1, 2, 3, 4], "y": [1, 3, 4, 8, 9]})
    >>> path.coef[[0, -1]].round(2).tolist(), path.best <= path.simplest
    ([[5.0, 0.0], [0.8, 2.1]], True)
    """
    return PenaltyPath.of(regression.fit(formula, data, weights=weights), method)

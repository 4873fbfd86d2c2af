"""What each row does to the fit. All of it is NaN where it is undefined, as at leverage 1."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linexplorer.arrays import Matrix, Vector, divide, lengths
from linexplorer.errors import InputError
from linexplorer.fitting.fit import Fit
from linexplorer.model.observations import Batch
from linexplorer.progress import Progress


@dataclass(frozen=True, eq=False)
class Influence:
    """The diagnostics of a batch of the rows used."""

    fit: Fit
    batch: Batch

    @property
    def fitted(self) -> Vector:
        return self.fit.fitted_in(self.batch)

    @property
    def residual(self) -> Vector:
        return self.fit.residuals_in(self.batch)

    @cached_property
    def leverage(self) -> Vector:
        return self.fit.leverage_in(self.batch)

    @cached_property
    def scaled(self) -> Vector:
        """The weighted residuals over σ̂."""
        return divide(self.batch.weigh(self.residual), self.fit.sigma)

    @cached_property
    def standardised(self) -> Vector:
        """Each residual over its own standard error."""
        return self.scaled / np.sqrt(self._room)

    @cached_property
    def studentized(self) -> Vector:
        """The same with σ estimated from the other rows; infinite if they fit exactly."""
        df = self.fit.df_residual
        if df < 2:
            return np.full(len(self.batch), np.nan)
        rest = df - self.standardised**2
        rest[rest < 1e-13 * df] = 0.0
        with np.errstate(divide="ignore"):
            return self.standardised * np.sqrt((df - 1) / rest)

    @property
    def cooks_distance(self) -> Vector:
        """How far all the fitted values move when the row is left out."""
        return divide(self.standardised**2 * self.leverage / self._room, self.fit.rank)

    @property
    def dffits(self) -> Vector:
        """How far the row's own fitted value moves, in standard errors."""
        with np.errstate(invalid="ignore"):
            return self.studentized * np.sqrt(self.leverage / self._room)

    @property
    def dfbetas(self) -> Matrix:
        """How far each coefficient moves, in standard errors: columns × rows."""
        root = self.fit.solution.reported[:, :-1]
        unit = divide(root, lengths(root, axis=1)[:, None])
        unit[self.fit.solution.redundant] = np.nan
        shift = unit @ self.batch.weigh(self.fit.directions_in(self.batch))
        with np.errstate(invalid="ignore"):
            return shift * (self.studentized / np.sqrt(self._room))

    @property
    def left_out_error(self) -> Vector:
        """The error in predicting the row from all the others, over σ̂."""
        return self.scaled / self._room

    @cached_property
    def _room(self) -> Vector:
        return np.where(self.leverage < 1, 1 - self.leverage, np.nan)


def per_row(fit: Fit, measure: str) -> Matrix:
    """One of the measures of `Influence`, for every row used."""
    return fit.observations.collect(lambda batch: getattr(Influence(fit, batch), measure))


MEASURES = {
    "fitted": "Fitted values",
    "residual": "Residuals",
    "leverage": "Leverage",
    "studentized": "Studentized residuals",
    "cooks_distance": "Cook's distance",
    "dffits": "DFFITS",
    "dfbetas": "DFBETAS",
}


def diagnostic_columns(fit: Fit, measures: Sequence[str], progress: Progress) -> dict[str, Vector]:
    """Some of `MEASURES` for every row used, by column name. DFBETAS has one for each estimate."""
    if fit.estimate and (lacking := [m for m in measures if m not in ("fitted", "residual")]):
        raise InputError(f"Only least squares has {MEASURES[lacking[0]]}.")
    columns: dict[str, Vector] = {}
    for done, measure in enumerate(measures):
        progress(done / len(measures))
        values = per_row(fit, measure)
        if measure == "dfbetas":
            columns |= {
                f"dfbetas_{fit.design.columns[j].label}": values[j] for j in fit.solution.kept
            }
        else:
            columns[measure] = values
    return columns


def leave_one_out_error(fit: Fit) -> float:
    """The root mean square of the errors in predicting each row from the others: √(PRESS/n).

    Undefined after a search for the terms: the row that is left out has helped to choose them.
    """
    if fit.model.is_selected:
        return math.nan
    if fit.is_exact:
        return 0.0 if (fit.leverage < 1).all() else math.nan
    return fit.sigma * math.sqrt(np.mean(per_row(fit, "left_out_error") ** 2))

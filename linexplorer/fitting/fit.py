"""A finished least-squares fit."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Self

import numpy as np

from linexplorer.arrays import Matrix, Vector, lengths
from linexplorer.data.table import Table
from linexplorer.doubled import Doubled
from linexplorer.errors import InputError
from linexplorer.fitting.factor import factor_rows, triangular
from linexplorer.fitting.refinement import needs_refining, precise_product, refine
from linexplorer.fitting.solution import EPSILON, Solution, solve
from linexplorer.model.coding import observe
from linexplorer.model.design import Design
from linexplorer.model.formula import Model
from linexplorer.model.observations import Batch, Observations
from linexplorer.progress import Progress, unwatched
from linexplorer.wording import listing

PRECISE_ROWS_FROM = 1e4  # the condition from which per-row results need doubled precision too


class Fit:
    """What is undefined is NaN. Results with an entry for each row are computed on first use."""

    def __init__(
        self, model: Model, solution: Solution, observe: Callable[[], Observations]
    ) -> None:
        self.model, self.solution, self._observe = model, solution, observe

    @classmethod
    def of(cls, fit: "Fit") -> Self:
        return cls(fit.model, fit.solution, fit._observe)

    @cached_property
    def observations(self) -> Observations:
        return self._observe()

    @property
    def ordinary(self) -> "Fit":
        """The least-squares fit of the same rows."""
        return self

    @property
    def design(self) -> Design:
        return self.observations.design

    @property
    def unit(self) -> float:
        """The working unit of the response."""
        return float(self.solution.conversion.units[-1])

    @property
    def n(self) -> int:
        return self.solution.n

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def df_residual(self) -> int:
        return self.n - self.rank

    @property
    def is_exact(self) -> bool:
        return self.solution.residual_length == 0

    @cached_property
    def coef(self) -> Vector:
        """One for each model column; NaN for a redundant one."""
        return self.per_column(self.solution.reported[:, -1])

    @property
    def residual_length(self) -> float:
        return self.solution.residual_length * self.unit

    @property
    def sigma(self) -> float:
        return self.residual_length / math.sqrt(self.df_residual) if self.df_residual else math.nan

    @cached_property
    def coordinates(self) -> Matrix:
        """R of the kept columns and y as they are reported, in working units."""
        columns = [*self.solution.kept, -1]
        return triangular(self.all_coordinates[:, columns])

    @cached_property
    def all_coordinates(self) -> Matrix:
        """Every reported column and y, in working units, in the basis of `solution.factor`."""
        return self.solution.factor[: self.rank + 1] @ self.design.rebasing.inverse

    @cached_property
    def fitted(self) -> Vector:
        return self.observations.collect(self.fitted_in)

    @cached_property
    def residuals(self) -> Vector:
        return self.observations.collect(self.residuals_in)

    @cached_property
    def leverage(self) -> Vector:
        return self.observations.collect(self.leverage_in)

    def per_column(self, working: Vector) -> Vector:
        """Quantities like coefficients, from working units to the data's; NaN where redundant."""
        units = self.solution.conversion.units
        with np.errstate(all="ignore"):
            result: Vector = working * (units[-1] / units[:-1]) + 0.0  # + 0.0 turns −0 into 0
        if self.rank < len(result):
            result[self.solution.redundant] = np.nan
        return result

    def fitted_in(self, batch: Batch) -> Vector:
        response = self.design.response
        if self._precise is None:
            centred: Vector = self.solution.gamma @ batch.matrix[:-1]
        else:
            centred = precise_product(batch, self._precise[:-1, -1:], self.solution).high[0]
        return (centred + response.centre) * response.unit

    def residuals_in(self, batch: Batch) -> Vector:
        """y − ŷ, not weighted."""
        if self._precise is None:
            residuals: Vector = self._residual_maker @ batch.matrix
        else:
            residuals = -precise_product(batch, self._precise[:, -1:], self.solution).high[0]
        return residuals * self.unit

    def directions_in(self, batch: Batch) -> Matrix:
        """The rows of X, not weighted, in the basis where XᵀWX is the identity: rank × rows."""
        if self._precise is None:
            return self.solution.inverse.T @ batch.matrix[:-1]
        directions: Matrix = precise_product(batch, self._precise[:-1, :-1], self.solution).high
        return directions

    def leverage_in(self, batch: Batch) -> Vector:
        """The hat values; exactly 1 where only rounding keeps one from it."""
        q = batch.weigh(self.directions_in(batch))
        h: Vector = np.einsum("ij,ij->j", q, q)
        h[np.abs(1 - h) < self._leverage_rounding] = 1.0
        return h

    @cached_property
    def _residual_maker(self) -> Vector:
        return np.append(-self.solution.gamma, 1.0)

    @cached_property
    def _leverage_rounding(self) -> float:
        return (
            50 * EPSILON * min(self.solution.condition, PRECISE_ROWS_FROM) * math.pow(self.n, 0.25)
        )

    @cached_property
    def _precise(self) -> Doubled | None:
        return self.solution.precise if self.solution.condition > PRECISE_ROWS_FROM else None


def fit_model(model: Model, table: Table) -> Fit:
    return fit_observations(observe(model, table))


def fit_observations(observations: Observations, progress: Progress = unwatched) -> Fit:
    if not len(observations.rows):
        raise InputError(_why_no_rows(observations))
    model, solution = observations.design.model, _solve(observations, progress)
    if len(solution.redundant) and not observations.design.rebasing.is_triangular:
        # Centring mixes later columns into earlier ones here, and would blame the wrong one.
        observations = observe(model, observations.table, observations.excluded, centred=False)
        solution = _solve(observations, progress)
    return polished(Fit(model, solution, lambda: observations), progress)


def polished(fit: Fit, progress: Progress = unwatched) -> Fit:
    if not needs_refining(fit.solution):
        return fit
    observations = fit.observations
    return Fit(fit.model, refine(observations, fit.solution, progress), lambda: observations)


def _why_no_rows(observations: Observations) -> str:
    if reasons := [left_out.reason for left_out in observations.left_out]:
        return f"No row can be used, because {listing(reasons)}."
    return "Every row is excluded." if len(observations.table) else "There are no points to fit."


def _solve(observations: Observations, progress: Progress) -> Solution:
    r = factor_rows(observations, observations.rows, progress)
    if not np.isfinite(lengths(r)).all():
        raise InputError("The model's columns hold numbers too large to compute with.")
    return solve(observations.design.conversion, r, len(observations.rows))

"""A finished fit."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from linexplorer.arrays import Matrix, Vector, lengths, squared_lengths
from linexplorer.data.table import Table
from linexplorer.doubled import Doubled
from linexplorer.errors import InputError
from linexplorer.fitting.factor import factor_rows, triangular
from linexplorer.fitting.folds import Folds
from linexplorer.fitting.methods import Estimate, estimate
from linexplorer.fitting.penalised import Standardised
from linexplorer.fitting.refinement import corrected, needs_refining, precise_product, refine
from linexplorer.fitting.solution import EPSILON, Solution, solve
from linexplorer.fitting.validation import Validation, validate
from linexplorer.model.coding import observe
from linexplorer.model.design import Design
from linexplorer.model.formula import Model
from linexplorer.model.method import Method
from linexplorer.model.observations import Batch, Observations
from linexplorer.progress import Progress, part_of, unwatched
from linexplorer.wording import listing

PRECISE_ROWS_FROM = 1e4  # the condition from which per-row results need doubled precision too


class Fit:
    """What is undefined is NaN. Results with an entry for each row are computed on first use.

    `solution` is always that of least squares. Any other method adds its `estimate`.
    """

    def __init__(
        self,
        model: Model,
        solution: Solution,
        observe: Callable[[], Observations],
        estimate: Estimate | None = None,
    ) -> None:
        self.model, self.solution, self._observe = model, solution, observe
        self.estimate = estimate
        self._validations: dict[str, Validation] = {}

    @classmethod
    def of(cls, fit: "Fit") -> Self:
        if isinstance(fit, cls):
            return fit
        same = cls(fit.model, fit.solution, fit._observe, fit.estimate)
        same._validations = fit._validations
        return same

    @cached_property
    def observations(self) -> Observations:
        return self._observe()

    @property
    def ordinary(self) -> "Fit":
        """The least-squares fit of the same rows."""
        return self.estimate.ordinary if self.estimate else self

    @property
    def method(self) -> Method:
        """The model's, with the penalty that was used even if cross-validation chose it."""
        return (self.estimate or self.model).method

    @property
    def is_updating(self) -> bool:
        """Whether the coefficients have yet to catch up with rows that have moved."""
        return bool(self.estimate and self.estimate.is_stale)

    @property
    def gamma(self) -> Vector:
        """The coefficients in the working basis."""
        return (self.estimate or self.solution).gamma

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
        return self.residual_length == 0

    @cached_property
    def coef(self) -> Vector:
        """One for each model column; NaN for a redundant one, unless there is a penalty."""
        if self.estimate:
            return self.in_units(self.estimate.reported)
        return self.per_column(self.solution.reported[:, -1])

    @property
    def residual_length(self) -> float:
        solution = self.solution
        if self.estimate is None:
            return solution.residual_length * self.unit
        shortfall = solution.factor[: self.rank, :-1] @ (self.gamma - solution.gamma)
        return math.hypot(solution.residual_length, *shortfall) * self.unit

    @property
    def rss(self) -> float:
        """Infinite where it overflows, at which a power would raise."""
        return self.residual_length * self.residual_length

    @property
    def sigma(self) -> float:
        """Only least squares has one."""
        if self.estimate or not self.df_residual:
            return math.nan
        return self.residual_length / math.sqrt(self.df_residual)

    @cached_property
    def standardised(self) -> Standardised:
        """The problem as ridge and lasso see it."""
        if self.estimate:
            return self.ordinary.standardised
        if self.model.intercept:
            return Standardised(self.solution, float(self.solution.factor[0, 0]) ** 2)
        return Standardised(self.solution, self.observations.total_weight())

    def validation(self, name: str, progress: Progress = unwatched) -> Validation:
        """The cross-validation of ridge or lasso on these rows, which is only done once."""
        known = self.ordinary._validations
        if name not in known:
            folds = Folds(self.observations, progress=part_of(progress, 0, 2))
            penalties = self.standardised.penalties(name)
            known[name] = validate(folds, name, penalties, part_of(progress, 1, 2))
        return known[name]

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

    @cached_property
    def remotest(self) -> float:
        """The largest x(XᵀWX)⁻¹xᵀ of any row."""
        directions = map(self.directions_in, self.observations.batches())
        return max(float(squared_lengths(q).max()) for q in directions)

    def in_units(self, working: Matrix) -> Matrix:
        """Quantities like coefficients, from working units to the data's."""
        units = self.solution.conversion.units
        with np.errstate(all="ignore"):
            result: Matrix = working * (units[-1] / units[:-1]) + 0.0  # + 0.0 turns −0 into 0
        return result

    def per_column(self, working: Vector) -> Vector:
        """`in_units`, and NaN where the column is redundant."""
        result = self.in_units(working)
        if self.rank < len(result):
            result[self.solution.redundant] = np.nan
        return result

    def fitted_in(self, batch: Batch) -> Vector:
        response = self.design.response
        if self._precise is None or self.estimate:
            centred: Vector = self.gamma @ batch.matrix[:-1]
        else:
            centred = precise_product(batch, self._precise[:-1, -1:], self.solution).high[0]
        return (centred + response.centre) * response.unit

    def residuals_in(self, batch: Batch) -> Vector:
        """y − ŷ, not weighted."""
        if self._precise is None or self.estimate:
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
        """Least squares' hat values; exactly 1 where only rounding keeps one from it."""
        if self.estimate:
            return np.full(len(batch), np.nan)
        h = squared_lengths(batch.weigh(self.directions_in(batch)))
        h[np.abs(1 - h) < self._leverage_rounding] = 1.0
        return h

    @cached_property
    def _residual_maker(self) -> Vector:
        return np.append(-self.gamma, 1.0)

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


def fit_observations(
    observations: Observations, progress: Progress = unwatched, method: Method | None = None
) -> Fit:
    """By `method`, or else by that of the model which they were first observed for."""
    if not len(observations.rows):
        raise InputError(_why_no_rows(observations))
    model, solution = observations.design.model, _solve(observations, progress)
    if len(solution.redundant) and not observations.design.rebasing.is_triangular:
        # Centring mixes later columns into earlier ones here, and would blame the wrong one.
        observations = observe(model, observations.table, observations.excluded, centred=False)
        solution = _solve(observations, progress)
    ordinary = Fit(
        model.by(Method()), _polished(solution, observations, progress), lambda: observations
    )
    return refit(ordinary, method or model.method, progress=progress)


def refit(fit: Fit, method: Method, like: Fit | None = None, progress: Progress = unwatched) -> Fit:
    """The same rows by another method, from the same factor.

    `like` is such a fit from earlier in a drag. It makes this one quicker, and keeps the penalty
    that cross-validation chose.
    """
    fit = fit.ordinary
    if method.is_least_squares:
        return fit
    found = estimate(fit, method, like.estimate if like else None, progress)
    return Fit(fit.model.by(method), fit.solution, fit._observe, found)


def lagging_behind(fit: Fit, earlier: Fit) -> Fit:
    """The rows of a least-squares fit with the coefficients of one from earlier in a drag."""
    assert earlier.estimate
    stale = replace(earlier.estimate, ordinary=fit, is_stale=True)
    return Fit(earlier.model, fit.solution, fit._observe, stale)


def _polished(solution: Solution, observations: Observations, progress: Progress) -> Solution:
    if not needs_refining(solution):
        return solution
    blocks = (
        (batch.design.precise_matrix(batch.values, len(batch), centred=False), batch.weights)
        for batch in observations.batches(progress=progress)
    )
    return corrected(solution, blocks) or refine(observations, solution, progress)


def _why_no_rows(observations: Observations) -> str:
    if reasons := [left_out.reason for left_out in observations.left_out]:
        return f"No row can be used, because {listing(reasons)}."
    return "Every row is excluded." if len(observations.table) else "There are no points to fit."


def _solve(observations: Observations, progress: Progress) -> Solution:
    r = factor_rows(observations, observations.rows, progress)
    if not np.isfinite(lengths(r)).all():
        raise InputError("The model's columns hold numbers too large to compute with.")
    return solve(observations.design.conversion, r, len(observations.rows))

"""A line of the user's own, and how it falls short of least squares."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from linexplorer.analysis.slices import Slice
from linexplorer.arrays import Matrix, Vector, or_one, thinned
from linexplorer.fitting.fit import Fit
from linexplorer.model.observations import Batch, Observations


@dataclass(frozen=True, eq=False)
class Guess:
    """Any coefficients for the columns of a least-squares fit.

    >>> from linexplorer import fit
    >>> guess = Guess(fit("y ~ x", {"x": [0, 1, 2], "y": [1, 3, 8]}), np.array([0.0, 3.0]))
    >>> round(guess.rss, 9), round(guess.mean_residual, 9)
    (5.0, 1.0)
    """

    fit: Fit
    coef: Vector

    @staticmethod
    def named(fit: Fit, coefficients: Mapping[str, float]) -> "Guess":
        """A column that is not named gets 0."""
        return Guess(fit, np.array([coefficients.get(c.name, 0.0) for c in fit.design.columns]))

    @cached_property
    def offset(self) -> Vector:
        """Xb − ŷ, in the orthonormal basis of the model."""
        return self.fit.solution.factor[: self.fit.rank, :-1] @ self._step

    @property
    def rss(self) -> float:
        """By Pythagoras: the least possible, and the squared distance from ŷ."""
        length = math.hypot(self.fit.residual_length, *self.offset)
        return length * length

    @property
    def mean_residual(self) -> float:
        """Weighted as the fit is. Without an intercept, it takes a pass over the rows."""
        fit = self.fit
        if fit.model.intercept:
            return float(-self.offset[0] / fit.solution.factor[0, 0])
        means = _means(fit.observations)
        return float(
            (means[-1] - fit.solution.gamma @ means[:-1]) * fit.unit - self._step @ means[:-1]
        )

    def fitted_in(self, batch: Batch) -> Vector:
        return self.fit.fitted_in(batch) + self._step @ batch.matrix[:-1]

    def residuals_in(self, batch: Batch) -> Vector:
        return self.fit.residuals_in(batch) - self._step @ batch.matrix[:-1]

    def shifted(self, rise: float) -> "Guess":
        """Higher everywhere; the model must have an intercept."""
        return Guess(self.fit, self.coef + rise * (np.arange(len(self.coef)) == 0))

    def lifted(self, batch: Batch, rises: Vector) -> "Guess":
        """Higher by `rises` at the batch's rows, or as nearly so as the model can be.

        Only the constant changes, and the columns that differ among those rows.
        """
        design, x = self.fit.design, self._free_columns(batch)
        is_defined = np.isfinite(batch.matrix[:-1]).all(axis=0) & np.isfinite(rises)
        step = np.linalg.lstsq(x[is_defined], rises[is_defined], rcond=1e-9)[0] / self._sizes
        change = design.rebasing.matrix[:-1, :-1] @ step / design.units[:-1]
        return Guess(self.fit, self.coef + change)

    def freedom(self, batch: Batch) -> int:
        """How many of the batch's rows `lifted` can set at will."""
        x = self._free_columns(batch)
        return int(np.linalg.matrix_rank(x, rtol=1e-9)) if x.size else 0

    def moved(self, step: Vector) -> "Guess":
        """With `step` added to `offset`."""
        change = self.fit.per_column(self.fit.solution.reported[:, :-1] @ step / self.fit.unit)
        return Guess(self.fit, self.coef + np.nan_to_num(change))

    def _free_columns(self, batch: Batch) -> Matrix:
        x = np.nan_to_num(batch.matrix[:-1].T, posinf=0, neginf=0) / self._sizes
        is_free = np.ptp(x, axis=0) > 0
        is_free[: 1 if self.fit.model.intercept else None] = True
        free: Matrix = x * is_free
        return free

    @property
    def _sizes(self) -> Vector:
        return or_one(self.fit.solution.sizes[:-1])

    @cached_property
    def _step(self) -> Vector:
        """b − β̂ for the working columns, in the units of the response."""
        design = self.fit.design
        reported = (self.coef - np.nan_to_num(self.fit.coef)) * design.units[:-1]
        step: Vector = design.rebasing.inverse[:-1, :-1] @ reported
        return step


def level_guess(fit: Fit, cut: Slice) -> Guess:
    """A start that gives nothing away: level, alike in every group, and somewhat below the mean.

    Terms that `cut` holds still keep their estimates, since the points are adjusted by them.
    """
    observations = fit.observations
    some = observations.batch(thinned(observations.rows, 500))
    batch = cut.at([scale.positions(some) for scale in cut.scales])
    heights = fit.fitted_in(batch)
    level = heights.mean() - 0.5 * math.hypot(heights.std(), fit.residuals_in(some).std())
    held = [any(cut.held.keys() & v.inputs for v in term) for term in fit.model.terms]
    is_kept = [column.term is None or held[column.term] for column in fit.design.columns]
    start = Guess(fit, np.nan_to_num(fit.coef) * is_kept)
    return start.lifted(batch, level - start.fitted_in(batch))


_known_means: WeakKeyDictionary[Observations, Vector] = WeakKeyDictionary()


def _means(observations: Observations) -> Vector:
    """Of the working columns and y."""

    def totals(batch: Batch) -> Vector:
        weights = np.ones(len(batch)) if batch.weights is None else batch.weights
        return np.append(batch.matrix @ weights, weights.sum())

    if observations not in _known_means:
        total = np.sum([totals(batch) for batch in observations.batches()], axis=0)
        _known_means[observations] = total[:-1] / total[-1]
    return _known_means[observations]

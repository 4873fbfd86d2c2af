"""Inverse prediction: from readings of the response to the predictor that gave them."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from linexplorer.analysis.inference import Inference
from linexplorer.arrays import Vector
from linexplorer.errors import InputError
from linexplorer.model.arithmetic import evaluate
from linexplorer.model.observations import Batch
from linexplorer.wording import listing, number


@dataclass(frozen=True)
class Calibration:
    """An end of the interval is infinite where the data does not bound it."""

    predictor: str
    estimate: float
    low: float
    high: float
    extrapolated: bool
    has_weight: bool = True

    @property
    def is_bounded(self) -> bool:
        return math.isfinite(self.low) and math.isfinite(self.high)

    @property
    def notes(self) -> list[str]:
        if math.isnan(self.low):
            weightless = "The interval needs a positive weight for the new readings."
            lack = "This fit gives no interval." if self.has_weight else weightless
            return [lack] + [self._outside] * self.extrapolated
        unbounded = "The interval is unbounded: the slope cannot be told from zero well enough."
        return [unbounded] * (not self.is_bounded) + [self._outside] * self.extrapolated

    @property
    def _outside(self) -> str:
        return f"The estimate is outside the range of {self.predictor} that was fitted."


def calibrate(
    inference: Inference,
    readings: Sequence[float],
    predictor: str,
    given: Mapping[str, float],
    complete: Callable[[Batch], Batch] = lambda batch: batch,
) -> Calibration:
    """Where the fit equals the mean of replicate `readings`, with the other inputs as `given`.

    The interval holds every x whose prediction interval holds that mean: Fieller's, for a line.
    Weights such as 1/x² are those of each x that is tried, which makes the level exact. `complete`
    may fill in inputs that follow from the others.

    Readings are in the response column's own units, whatever transform the model applies to it.
    """
    fit = inference.fit
    response = fit.model.response.inputs[0]
    observed = Batch.at(fit.design, {**given, response: np.array(readings, dtype=np.float64)})
    targets = evaluate(fit.design.response.source, observed.values)
    if not len(readings) or not np.isfinite(targets).all():
        raise InputError(f"Give one or more readings at which {fit.model.response.label} exists.")
    target = float(targets.mean())

    def at(x: Vector | float) -> Batch:
        values = {**given, predictor: x, response: float(np.mean(readings))}
        return complete(Batch.at(fit.design, values))

    def variance(x: Vector | float) -> Vector:
        """That of the mean reading, in units of σ²."""
        weights = at(x).weights
        of_one: Vector = np.ones(1) if weights is None else 1 / weights
        return of_one / len(readings)

    def gap(x: Vector | float) -> Vector:
        return fit.fitted_in(at(x)) - target

    first, last = fit.observations.ranges[predictor]
    with np.errstate(all="ignore"):
        grid = _grid(first, last)
        roots = _crossings(gap, grid)
        inside = [x for x in roots if first <= x <= last]
        if len(inside) > 1:
            places = listing([number(x) for x in inside])
            raise InputError(f"The curve takes that value more than once: at {predictor} {places}.")
        if not roots:
            raise InputError(f"The fit never takes that value, at any {predictor}.")
        estimate = min(roots, key=lambda x: abs(x - (first + last) / 2))
        if fit.estimate:  # the interval needs σ̂, which only least squares has
            return Calibration(predictor, estimate, math.nan, math.nan, not inside)
        if not 0 <= variance(estimate)[0] < math.inf:
            return Calibration(predictor, estimate, math.nan, math.nan, not inside, False)

        def excess(x: Vector | float) -> Vector:
            noise = fit.sigma * np.sqrt(variance(x).clip(min=0))  # 1/x goes below zero
            error = np.hypot(inference.mean_error(fit.directions_in(at(x))), noise)
            beyond: Vector = np.abs(gap(x)) - inference.quantile * error
            return beyond

        low = high = estimate if fit.df_residual else math.nan
        if not fit.is_exact:
            ends = _crossings(excess, np.union1d(grid, [estimate]))
            low = max((x for x in ends if x <= estimate), default=-math.inf)
            high = min((x for x in ends if x >= estimate), default=math.inf)
            if (math.isinf(low) or math.isinf(high)) and (excess(grid[[0, -1]]) < 0).all():
                low, high = -math.inf, math.inf  # the other side opens again further out
            if np.isnan(inference.root).any():
                low = high = math.nan
    return Calibration(predictor, estimate, low, high, not inside)


def _grid(first: float, last: float) -> Vector:
    """Fine over the data, then ever coarser out to 10¹² times its range, and in towards zero."""
    reach = (last - first) * np.geomspace(1e-3, 1e12, 600)
    near_zero = max(abs(first), abs(last)) * np.geomspace(1e-30, 1, 120)
    parts = [first - reach, np.linspace(first, last, 400), last + reach, near_zero, -near_zero]
    return np.unique(np.concatenate(parts))


def _crossings(function: Callable[[Vector | float], Vector], grid: Vector) -> list[float]:
    from scipy.optimize import brentq

    values = function(grid)
    changes = np.isfinite(values[:-1] + values[1:]) & ((values[:-1] < 0) != (values[1:] < 0))
    found = []
    for i in np.flatnonzero(changes):
        a, b = grid[i], grid[i + 1]
        if function(a)[0] * function(b)[0] > 0:  # the crossing is within rounding of an end
            found.append(float(a if abs(values[i]) < abs(values[i + 1]) else b))
        else:
            found.append(float(brentq(lambda x: function(x)[0], a, b, xtol=1e-15 * (b - a))))
    return found

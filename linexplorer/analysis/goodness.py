"""How well a model fits, and how well its columns can be told apart."""

import math

import numpy as np

from linexplorer.arrays import Vector, divide, lengths
from linexplorer.fitting.fit import Fit


def r_squared(fit: Fit) -> float:
    """Measured about the mean, or about zero where there is no intercept.

    A robust fit has none: it does not try to make the squares small.
    """
    if fit.method.is_robust:
        return math.nan
    y = fit.solution.factor[1:, -1] if fit.model.intercept else fit.all_coordinates[:, -1]
    explained = math.hypot(*y[: fit.rank - fit.model.intercept])
    total = math.hypot(explained, fit.solution.residual_length)
    if not total:
        return math.nan
    if fit.estimate:
        left = fit.residual_length / fit.unit / total
        return max(1 - left * left, 0.0)
    return (explained / total) ** 2


def adjusted_r_squared(fit: Fit) -> float:
    return (
        math.nan if fit.estimate else adjust(r_squared(fit), fit.n, fit.rank, fit.model.intercept)
    )


def log_likelihood(fit: Fit) -> float:
    """Its maximum under Normal errors, which only least squares reaches."""
    if fit.estimate:
        return math.nan
    return normal_log_likelihood(fit.residual_length, fit.n, log_weights(fit))


def aic(fit: Fit) -> float:
    return akaike(log_likelihood(fit), fit.rank)


def bic(fit: Fit) -> float:
    return schwarz(log_likelihood(fit), fit.rank, fit.n)


def adjust(r2: float, n: int, rank: int, intercept: bool) -> float:
    return 1 - (1 - r2) * (n - intercept) / (n - rank) if n > rank else math.nan


def log_weights(fit: Fit) -> float:
    batches = fit.observations.batches() if fit.design.weights else ()
    return sum(float(np.log(b.weights).sum()) for b in batches if b.weights is not None)


def normal_log_likelihood(residual_length: float, n: int, log_weights: float) -> float:
    """It has no maximum for an exact fit."""
    if not residual_length:
        return math.nan
    log_variance = 2 * math.log(residual_length) - math.log(n)
    return (log_weights - n * (math.log(2 * math.pi) + 1 + log_variance)) / 2


def akaike(log_likelihood: float, rank: int) -> float:
    return -2 * log_likelihood + 2 * (rank + 1)


def schwarz(log_likelihood: float, rank: int, n: int) -> float:
    return -2 * log_likelihood + math.log(n) * (rank + 1)


def standardised_coefficients(fit: Fit) -> Vector:
    """The coefficients with each column and the response scaled to unit standard deviation."""
    result = np.full(len(fit.coef), np.nan)
    if fit.model.intercept:
        spreads = lengths(fit.all_coordinates[1:])
        working = fit.estimate.reported if fit.estimate else fit.solution.reported[:, -1]
        result[1:] = divide(working * spreads[:-1], spreads[-1])[1:]
        result[np.isnan(fit.coef)] = np.nan
    return result


def variance_inflation(fit: Fit) -> Vector:
    """1/(1 − R²) of each column on the other kept ones: uncentred without an intercept."""
    skip = int(fit.model.intercept)
    spreads = lengths(fit.all_coordinates[skip:, :-1])
    inflation = (lengths(fit.solution.reported[:, :-1], axis=1) * spreads) ** 2
    inflation[:skip] = inflation[fit.solution.redundant] = np.nan
    return inflation


def condition_number(fit: Fit) -> float:
    """Of the kept columns, each scaled to unit length (Belsley, Kuh and Welsch)."""
    if not fit.rank:
        return math.nan
    kept = fit.solution.kept
    columns = fit.all_coordinates[:, kept]
    sizes = lengths(columns)
    inverse = fit.solution.reported[kept, :-1] * sizes[:, None]
    return float(np.linalg.norm(columns / sizes, 2) * np.linalg.norm(inverse, 2))

"""How well a model fits, and how well its columns can be told apart."""

import math

import numpy as np

from linexplorer.arrays import Vector, divide, lengths
from linexplorer.fitting.fit import Fit


def r_squared(fit: Fit) -> float:
    """Measured about the mean, or about zero where there is no intercept."""
    y = fit.solution.factor[1:, -1] if fit.model.intercept else fit.all_coordinates[:, -1]
    explained = math.hypot(*y[: fit.rank - fit.model.intercept])
    total = math.hypot(explained, fit.solution.residual_length)
    return (explained / total) ** 2 if total else math.nan


def adjusted_r_squared(fit: Fit) -> float:
    if not fit.df_residual:
        return math.nan
    return 1 - (1 - r_squared(fit)) * (fit.n - fit.model.intercept) / fit.df_residual


def log_likelihood(fit: Fit) -> float:
    """Under Normal errors. It has no maximum for an exact fit."""
    if fit.is_exact:
        return math.nan
    batches = fit.observations.batches() if fit.design.weights else ()
    log_weights = sum(float(np.log(b.weights).sum()) for b in batches if b.weights is not None)
    log_variance = 2 * math.log(fit.residual_length) - math.log(fit.n)
    return (log_weights - fit.n * (math.log(2 * math.pi) + 1 + log_variance)) / 2


def aic(fit: Fit) -> float:
    return -2 * log_likelihood(fit) + 2 * (fit.rank + 1)


def bic(fit: Fit) -> float:
    return -2 * log_likelihood(fit) + math.log(fit.n) * (fit.rank + 1)


def standardised_coefficients(fit: Fit) -> Vector:
    """The coefficients with each column and the response scaled to unit standard deviation."""
    result = np.full(len(fit.coef), np.nan)
    if fit.model.intercept:
        spreads = lengths(fit.all_coordinates[1:])
        kept = fit.solution.kept[1:]
        result[kept] = divide(fit.solution.reported[kept, -1] * spreads[kept], spreads[-1])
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

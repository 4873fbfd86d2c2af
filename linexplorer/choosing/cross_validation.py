"""The cross-validated error of one model. Models of the same rows get the same folds."""

import math
from dataclasses import replace

import numpy as np

from linexplorer.analysis.held_out import Error, held_out_error
from linexplorer.arrays import Vector, union, without
from linexplorer.fitting.fit import Fit, fit_observations
from linexplorer.fitting.folds import Folds
from linexplorer.fitting.solution import solve
from linexplorer.fitting.validation import total_weight
from linexplorer.model.method import Method
from linexplorer.model.observations import Observations
from linexplorer.progress import Progress, part_of, unwatched


def cross_validate(fit: Fit, folds: Folds, progress: Progress = unwatched) -> Error:
    """The model's method is repeated in each fold, with its standardising and its choice of λ."""
    if len(folds) < 2:
        return Error()
    observations, method = fit.observations, fit.model.method
    weights = np.array([total_weight(observations, rows) for rows in folds.rows])
    if method.is_least_squares:
        errors = _from_factors(observations, folds) / weights
    else:
        errors = _from_refits(observations, method, folds, progress)
    with np.errstate(all="ignore"):
        mean = float(np.average(errors, weights=weights))
        variation = np.average((errors / (mean or 1) - bool(mean)) ** 2, weights=weights)
    return Error(mean, mean * math.sqrt(variation / (len(folds) - 1)), len(observations.rows))


def _from_factors(observations: Observations, folds: Folds) -> Vector:
    """Each fold's sum of w·e²."""
    conversion, sizes = observations.design.conversion, []
    for k, (rows, testing) in enumerate(zip(folds.rows, folds.testing, strict=True)):
        gamma = solve(conversion, folds.training(k), len(observations.rows) - len(rows)).gamma
        sizes.append(math.hypot(*testing @ np.append(gamma, -1.0)))
    with np.errstate(over="ignore"):
        squares: Vector = (np.array(sizes) * conversion.units[-1]) ** 2
    return squares


def _from_refits(
    observations: Observations, method: Method, folds: Folds, progress: Progress
) -> Vector:
    """Each fold's mean squared error."""
    errors = []
    for k, rows in enumerate(folds.rows):
        training = replace(
            observations,
            rows=without(observations.rows, rows),
            excluded=union(observations.excluded, rows),
        )
        fit = fit_observations(training, part_of(progress, k, len(folds)), method)
        errors.append(held_out_error(fit, rows).mean)
    return np.array(errors)

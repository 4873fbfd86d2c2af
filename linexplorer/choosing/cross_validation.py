"""The cross-validated error of one model. Models of the same rows get the same folds."""

import math
from dataclasses import replace

import numpy as np

from linexplorer.analysis.held_out import Error, held_out_error
from linexplorer.arrays import Vector, union, without
from linexplorer.fitting.fit import Fit, fit_observations
from linexplorer.fitting.folds import Folds
from linexplorer.fitting.validation import over_folds
from linexplorer.model.method import Method
from linexplorer.progress import Progress, part_of, unwatched


def cross_validate(fit: Fit, folds: Folds, progress: Progress = unwatched) -> Error:
    """The model's method is repeated in each fold, with its standardising and its choice of λ."""
    if len(folds) < 2:
        return Error()
    method = fit.model.method
    errors = (
        _from_factors(folds) if method.is_least_squares else _from_refits(folds, method, progress)
    )
    mean, se = over_folds(errors, folds)
    return Error(float(mean), float(se), fit.n)


def _from_factors(folds: Folds) -> Vector:
    """Each fold's mean squared error."""
    sizes = [
        math.hypot(*testing @ np.append(folds.solution(k).gamma, -1.0))
        for k, testing in enumerate(folds.testing)
    ]
    unit = folds.observations.design.conversion.units[-1]
    with np.errstate(over="ignore"):
        errors: Vector = (np.array(sizes) * unit) ** 2 / folds.weights
    return errors


def _from_refits(folds: Folds, method: Method, progress: Progress) -> Vector:
    """Each fold's mean squared error."""
    observations, errors = folds.observations, []
    for k, rows in enumerate(folds.rows):
        training = replace(
            observations,
            rows=without(observations.rows, rows),
            excluded=union(observations.excluded, rows),
        )
        fit = fit_observations(training, part_of(progress, k, len(folds)), method)
        errors.append(held_out_error(fit, rows).mean)
    return np.array(errors)

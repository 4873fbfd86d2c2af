"""Chooses a penalty by how well it predicts rows that had no part in the fit."""

from dataclasses import dataclass

import numpy as np

from linexplorer.arrays import Matrix, Vector, or_one
from linexplorer.errors import InputError
from linexplorer.fitting.folds import Folds
from linexplorer.fitting.penalised import Standardised
from linexplorer.progress import Progress, unwatched

FEWEST_ROWS = 3


@dataclass(frozen=True, eq=False)
class Validation:
    """One entry for each penalty, from the largest down."""

    penalties: Vector
    error: Vector
    """The mean squared error of prediction, weighted as the fit is."""
    se: Vector
    """Its standard error, from its spread over the folds."""
    folds: int
    best: float
    """The penalty with the least error."""
    simplest: float
    """The largest penalty whose error is within one standard error of that."""


def validate(
    folds: Folds, name: str, penalties: Vector, progress: Progress = unwatched
) -> Validation:
    """Ridge or lasso, with the predictors standardised afresh inside each fold."""
    if len(folds.observations.rows) < FEWEST_ROWS:
        raise InputError(f"Cross-validation needs {FEWEST_ROWS} rows or more. Give a penalty.")
    squares = np.empty((len(folds), len(penalties)))
    for k, testing in enumerate(folds.testing):
        progress(k / len(folds))
        problem = Standardised(folds.solution(k), float(np.delete(folds.weights, k).sum()))
        gamma = problem.in_working_basis(problem.shrunk(name, penalties))
        squares[k] = np.sum((gamma @ testing[:, :-1].T - testing[:, -1]) ** 2, axis=1)
    mean, se = over_folds(squares / folds.weights[:, None], folds)
    best, simplest = least_and_simplest(mean, se)
    unit = folds.observations.design.conversion.units[-1]
    with np.errstate(over="ignore"):
        mean, se = np.array([mean, se]) * unit * unit
    return Validation(penalties, mean, se, len(folds), *penalties[[best, simplest]].tolist())


def over_folds(errors: Matrix, folds: Folds) -> tuple[Vector, Vector]:
    """From errors that are folds × candidates, each candidate's mean and its standard error."""
    with np.errstate(all="ignore"):
        mean = np.average(errors, axis=0, weights=folds.weights)
        relative = (errors - mean) / or_one(mean)  # or squaring could overflow
        variance = np.average(relative**2, axis=0, weights=folds.weights)
        return mean, mean * np.sqrt(variance / (len(folds) - 1))


def least_and_simplest(error: Vector, se: Vector) -> tuple[int, int]:
    """Where the error is least, and where it first comes within one standard error of that."""
    best = int(np.nanargmin(error))
    return best, int((error <= error[best] + se[best]).argmax())

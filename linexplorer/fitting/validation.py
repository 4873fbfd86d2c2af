"""Chooses a penalty by how well it predicts rows that had no part in the fit."""

from dataclasses import dataclass

import numpy as np

from linexplorer.arrays import Matrix, Rows, Vector
from linexplorer.errors import InputError
from linexplorer.fitting.folds import Folds
from linexplorer.fitting.penalised import Standardised
from linexplorer.fitting.solution import solve
from linexplorer.model.observations import Observations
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
    observations: Observations,
    folds: Folds,
    name: str,
    penalties: Vector,
    progress: Progress = unwatched,
) -> Validation:
    """Ridge or lasso, with the predictors standardised afresh inside each fold."""
    n, conversion = len(observations.rows), observations.design.conversion
    if n < FEWEST_ROWS:
        raise InputError(f"Cross-validation needs {FEWEST_ROWS} rows or more. Give a penalty.")
    weights = np.array([total_weight(observations, rows) for rows in folds.rows])
    errors = np.empty((len(folds), len(penalties)))
    for k, (rows, testing) in enumerate(zip(folds.rows, folds.testing, strict=True)):
        progress(k / len(folds))
        solution = solve(conversion, folds.training(k), n - len(rows))
        problem = Standardised(solution, float(np.delete(weights, k).sum()))
        gamma = problem.in_working_basis(problem.shrunk(name, penalties))
        errors[k] = np.sum((gamma @ testing[:, :-1].T - testing[:, -1]) ** 2, axis=1) / weights[k]
    mean, se = over_folds(errors, weights)
    best, simplest = least_and_simplest(mean, se)
    with np.errstate(over="ignore"):
        mean, se = np.array([mean, se]) * conversion.units[-1] * conversion.units[-1]
    return Validation(penalties, mean, se, len(folds), *penalties[[best, simplest]].tolist())


def over_folds(errors: Matrix, weights: Vector) -> tuple[Vector, Vector]:
    """From errors that are folds × candidates, each candidate's mean and its standard error."""
    mean = np.average(errors, axis=0, weights=weights)
    variance = np.average((errors - mean) ** 2, axis=0, weights=weights)
    return mean, np.sqrt(variance / (len(errors) - 1))


def least_and_simplest(error: Vector, se: Vector) -> tuple[int, int]:
    """Where the error is least, and where it first comes within one standard error of that."""
    best = int(np.nanargmin(error))
    return best, int((error <= error[best] + se[best]).argmax())


def total_weight(observations: Observations, rows: Rows) -> float:
    weights = observations.batch(rows).weights if observations.design.weights else None
    return len(rows) * (1.0 if weights is None else float(weights.mean()))

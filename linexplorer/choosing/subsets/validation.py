"""The error of choosing the best subset of each size, on rows that had no part in the choice."""

from dataclasses import dataclass

import numpy as np

from linexplorer.arrays import Matrix, Rows, Vector
from linexplorer.choosing.subsets.pool import Pool
from linexplorer.choosing.subsets.search import search
from linexplorer.errors import InputError
from linexplorer.fitting.fit import Fit
from linexplorer.fitting.folds import Folds
from linexplorer.fitting.validation import FEWEST_ROWS, least_and_simplest, over_folds
from linexplorer.progress import Progress, unwatched


@dataclass(frozen=True, eq=False)
class Validation:
    """One entry for each size that every fold has a subset of, from the forced terms up."""

    size: Rows
    error: Vector
    """The mean squared error of prediction, weighted as the fit is."""
    se: Vector
    folds: int
    best: int
    """The size with the least error."""
    simplest: int
    """The smallest size whose error is within one standard error of that."""
    is_proven: bool
    """Whether the subsets are those that are best in each fold, and not just the best found."""

    def at(self, sizes: Rows) -> Matrix:
        """The error and its standard error; NaN for a size that a fold has too few rows for."""
        known = [self.error, self.se]
        return np.array([np.interp(sizes, self.size, each, np.nan, np.nan) for each in known])


def validate(
    fit: Fit,
    pool: Pool,
    seconds: float | None = None,
    is_greedy: bool = False,
    progress: Progress = unwatched,
) -> Validation:
    """The search starts afresh in each fold, and has an equal share of the time."""
    if fit.n < FEWEST_ROWS:
        raise InputError(f"Cross-validation needs {FEWEST_ROWS} rows or more.")
    folds = Folds(fit.observations, progress=lambda _: progress(0.0))
    squares, is_proven = [], True
    for k, size in enumerate(folds.sizes):
        training = pool.on(folds.training(k), fit.n - size)
        for found in search(training, seconds and seconds / len(folds), is_greedy):
            progress((k + found.progress) / len(folds))
        is_proven &= len(found.proven) == len(training.sizes)
        testing = folds.testing[k] @ pool.basis
        fits = (training.solved(each.terms) for each in found.best)
        misses = (testing[:, c.columns] @ np.append(s.gamma, -1.0) for c, s in fits)
        squares.append([each @ each for each in misses])
    count = min(map(len, squares))
    errors = np.array([each[:count] for each in squares]) / folds.weights[:, None]
    error, se = over_folds(errors, folds)
    sizes = np.array(pool.sizes[:count])
    best, simplest = (int(sizes[place]) for place in least_and_simplest(error, se))
    error, se = pool.in_units(np.array([error, se]))
    return Validation(sizes, error, se, len(folds), best, simplest, is_proven)

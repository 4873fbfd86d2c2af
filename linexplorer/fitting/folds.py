"""The folds of cross-validation. After one pass over the rows, each is only a small factor."""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from linexplorer.arrays import Matrix, Rows, Vector
from linexplorer.fitting.factor import factor_rows, from_gram, gram, triangular
from linexplorer.fitting.solution import Solution, solve
from linexplorer.model.observations import Observations
from linexplorer.progress import Progress, unwatched

FOLDS = 10
MANY_ROWS = 10_000


class Folds:
    """The same number of rows is always dealt out alike. Factors are in the working basis.

    With R from `testing`, ‖R · (γ, −1)‖² is the squared error of γ on that fold's rows.
    """

    def __init__(
        self, observations: Observations, count: int = FOLDS, progress: Progress = unwatched
    ) -> None:
        self.observations, n = observations, len(observations.rows)
        count = min(count, n)
        self.sizes = [len(range(k, n, count)) for k in range(count)]
        self.testing: list[Matrix] = []
        grams = _grams(observations, count, progress) if n > MANY_ROWS else None
        for k in range(count):
            if grams is None or (r := from_gram(grams[k])) is None:
                progress(k / count)
                r = factor_rows(observations, self.rows[k])
            self.testing.append(r)

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def rows(self) -> list[Rows]:
        dealt = _dealt(sum(self.sizes), len(self))
        return [self.observations.rows[dealt == k] for k in range(len(self))]

    @cached_property
    def weights(self) -> Vector:
        """The total of each fold."""
        if not self.observations.design.weights:
            return np.array(self.sizes, dtype=np.float64)
        return np.array([self.observations.total_weight(rows) for rows in self.rows])

    def solution(self, fold: int) -> Solution:
        """Least squares on all the other folds."""
        n = sum(self.sizes) - self.sizes[fold]
        return solve(self.observations.design.conversion, self.training(fold), n)

    def training(self, fold: int) -> Matrix:
        """The factor of all the other folds."""
        others = [factor for k, factor in enumerate(self.testing) if k != fold]
        return triangular(np.concatenate(others or [self.testing[0][:0]]))


@lru_cache(maxsize=1)
def _dealt(n: int, count: int) -> NDArray[np.unsignedinteger]:
    """Each row's fold. Shuffling takes longer than fitting a narrow model."""
    in_turn = np.tile(np.arange(count, dtype=np.min_scalar_type(count)), n // count + 1)
    return np.random.default_rng(0).permuted(in_turn[:n])


def _grams(observations: Observations, count: int, progress: Progress) -> Matrix:
    """Each fold's Gram matrix, in one pass: picking out its scattered rows would take longer."""
    width, start = len(observations.design.columns) + 1, 0
    grams, dealt = np.zeros((count, width, width)), _dealt(len(observations.rows), count)
    for batch in observations.batches(progress=progress):
        folds = dealt[start : (start := start + len(batch))]
        block = batch.weighted_matrix.take(folds.argsort(kind="stable"), axis=1)
        for k, part in enumerate(np.hsplit(block, np.bincount(folds).cumsum()[:-1])):
            grams[k] += gram(part)
    return grams

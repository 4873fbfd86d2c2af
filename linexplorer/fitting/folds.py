"""The folds of cross-validation. After one pass over the rows, each is only a small factor."""

import numpy as np

from linexplorer.arrays import Matrix
from linexplorer.fitting.factor import factor_rows, triangular
from linexplorer.model.observations import Observations
from linexplorer.progress import Progress, unwatched

FOLDS = 10


class Folds:
    """The same number of rows is always dealt out alike. Factors are in the working basis.

    With R from `testing`, ‖R · (γ, −1)‖² is the squared error of γ on that fold's rows.
    """

    def __init__(
        self, observations: Observations, count: int = FOLDS, progress: Progress = unwatched
    ) -> None:
        n = len(observations.rows)
        count = min(count, n)
        dealt = np.random.default_rng(0).permuted((np.arange(n) % count).astype(np.int32))
        self.rows = [observations.rows[dealt == k] for k in range(count)]
        self.testing: list[Matrix] = []
        for k, rows in enumerate(self.rows):
            progress(k / count)
            self.testing.append(factor_rows(observations, rows))

    def __len__(self) -> int:
        return len(self.rows)

    def training(self, fold: int) -> Matrix:
        """The factor of all the other folds."""
        others = [factor for k, factor in enumerate(self.testing) if k != fold]
        return triangular(np.concatenate(others or [self.testing[0][:0]]))

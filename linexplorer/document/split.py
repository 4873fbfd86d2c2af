"""Rows that are kept out of the fit, to test it on."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from linexplorer.arrays import NO_ROWS, Rows
from linexplorer.data.table import Table
from linexplorer.errors import InputError


@dataclass(frozen=True)
class Split:
    """A `share` of the rows drawn by `seed`; or, with a `column`, those where it reads `value`."""

    share: float = 0.25
    seed: int = 0
    column: str | None = None
    value: str = ""

    def __post_init__(self) -> None:
        if not 0 < self.share < 1 or self.seed < 0:
            raise InputError("A split needs a share between 0 and 1, and a seed of 0 or more.")

    def rows(self, table: Table, loaded: int) -> Rows:
        """The test rows. They are drawn from the `loaded` rows, so edits leave them as they are."""
        if self.column is None:
            return table.rows_of(_drawn(loaded, round(self.share * loaded), self.seed))
        column = table.column(self.column)
        try:
            return np.flatnonzero(column.values == column.code(self.value))
        except InputError:  # other data may well lack the value
            return NO_ROWS


@lru_cache(maxsize=1)
def _drawn(loaded: int, count: int, seed: int) -> Rows:
    """A larger count holds out the same rows, and more."""
    return np.sort(np.random.default_rng(seed).permutation(loaded)[:count])

"""Where every row of a large cloud is on screen, worked out a slice of time at a time."""

import math
import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linexplorer.arrays import Matrix, Rows
from linexplorer.model.observations import Batch
from linexplorer_app.plot.rows.density import Grid, Pixels, Tally
from linexplorer_app.plot.rows.swarm import Kinds, Place

CHUNK = 65_536
MOST_LONELY = 14_000


class Survey(NamedTuple):
    tally: Tally
    loneliest: Rows
    """The rows that a sample would be seen to miss, those with the fewest neighbours first."""


class Census:
    def __init__(self, batches: Iterator[Batch], n: int, probed: Matrix) -> None:
        self.probed = probed
        self.pixels: Pixels = np.empty((len(probed) - 1, n), np.float32)
        self.kinds = np.empty(n, np.uint8)
        self._batches, self._placed = batches, 0
        self._grid: Grid | None = None
        self._survey: Survey | None = None
        self._steps: Iterator[Survey | None] = iter(())

    def place(self, place: Place, deadline: float) -> bool:
        """Whether every row has been placed."""
        while self._placed < len(self.kinds) and time.perf_counter() < deadline:
            batch = next(self._batches)
            where = slice(self._placed, self._placed + len(batch))
            with np.errstate(over="ignore"):
                self.pixels[:, where], self.kinds[where] = place(batch)
            self._placed = where.stop
        return self._placed == len(self.kinds)

    def survey(self, grid: Grid, deadline: float) -> Survey | None:
        """Of the rows, once they are placed. None until there has been time for it."""
        if grid != self._grid:
            self._grid, self._survey = grid, None
            self._steps = _surveying(self.pixels, self.kinds, grid)
        while self._survey is None and time.perf_counter() < deadline:
            self._survey = next(self._steps)
        if self._survey:
            self._steps = iter(())  # which lets go of its working arrays
        return self._survey


def _surveying(pixels: Pixels, kinds: Kinds, grid: Grid) -> Iterator[Survey | None]:
    """None between the chunks, and at last the result."""
    chunks = [slice(start, start + CHUNK) for start in range(0, len(kinds), CHUNK)]
    tally, coarse = Tally(grid), Grid(grid.area, 1 / 6)
    crowding = np.zeros(math.prod(coarse.shape), np.intp)
    cells: list[NDArray[np.int32]] = []
    for chunk in chunks:
        if cells:
            yield None
        tally.add(pixels[:, chunk], kinds[chunk], 1)
        cells.append(coarse.cells(pixels[:2, chunk])[0])
        crowding += np.bincount(cells[-1], minlength=len(crowding))
    sparsest, is_lonely = np.argsort(crowding), np.zeros(len(crowding), np.bool_)
    is_lonely[sparsest[np.cumsum(crowding[sparsest]) <= MOST_LONELY]] = True
    lonely: list[Rows] = []
    neighbours = []
    for chunk, each in zip(chunks, cells, strict=True):
        if lonely:
            yield None
        lonely.append(chunk.start + (found := np.flatnonzero(is_lonely.take(each))))
        neighbours.append(crowding[each[found]])
    yield Survey(tally, np.concatenate(lonely)[np.argsort(np.concatenate(neighbours))])

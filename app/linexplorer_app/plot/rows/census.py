"""Where every row of a large cloud is on screen, worked out a slice of time at a time."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linexplorer.arrays import Matrix, Rows, Vector
from linexplorer.model.observations import Batch
from linexplorer_app.plot.rows.density import Grid, Pixels, Tally
from linexplorer_app.plot.rows.swarm import Kinds, Place

CHUNK = 65_536
MOST_SAMPLED = 40_000
SEED = 0x5CA77E12  # not one that data are drawn with, or the sample would follow their values


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows in the order in which they join a sample as it grows. Lonely ones come early."""

    places: Rows
    rates: Vector
    """How quickly the chance of each grows with the size of the sample."""
    sizes: Vector
    """The size at which each joins, were no row already certain to be in."""

    def first(self, count: int) -> tuple[Rows, NDArray[np.int32]]:
        """In the order of the table, and with the number of rows that each stands for."""
        size = self.sizes[count] if count < len(self.sizes) else MOST_SAMPLED
        order = np.argsort(self.places[:count])
        weights = np.maximum(1 / (size * self.rates[order]), 1)
        return self.places[order], weights.round().astype(np.int32)


class Survey(NamedTuple):
    tally: Tally
    sample: Sample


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
    rates, chance = _rates(crowding), np.random.default_rng(SEED)
    found: list[tuple[Rows, Vector, Vector]] = []
    for chunk, each in zip(chunks, cells, strict=True):
        if found:
            yield None
        sizes = chance.random(len(each)) / rates.take(each)
        drawn = np.flatnonzero(sizes < MOST_SAMPLED)
        found.append((chunk.start + drawn, rates[each[drawn]], sizes[drawn]))
    places, rates, sizes = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(sizes)
    yield Survey(tally, Sample(places[order], rates[order], sizes[order]))


def _rates(crowding: NDArray[np.intp]) -> Vector:
    """For a row of each cell, its chance in a sample of one.

    An even sample would lose the outskirts. So two thirds go to the cells nearly alike, but most
    to the emptiest; and one third to the rows alike, which serves for any other view of them.
    """
    rows = np.maximum(crowding, 1)
    quotas = (crowding > 0) * (3 / rows + 0.6 * np.cbrt(rows))
    rates: Vector = (2 * quotas / quotas.sum() / rows + 1 / crowding.sum()) / 3
    return rates

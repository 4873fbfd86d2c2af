"""Too many rows to draw one by one: every row at rest, and a sample while things move."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from linexplorer.arrays import Matrix, Rows, common, union, without
from linexplorer.model.observations import Batch, Observations
from linexplorer_app.plot.density import FINEST, Grid, Part, Pixels, Tally
from linexplorer_app.plot.memo import Memo
from linexplorer_app.plot.sketch import Sketch
from linexplorer_app.plot.swarm import Look, Place, Stage

SLICE_SECONDS = 0.025
CHUNK = 32_768


class _Census:
    """Where every row is. It is filled in over several frames if it takes long."""

    def __init__(self, batches: Iterator[Batch], n: int, probed: Matrix) -> None:
        self.probed = probed
        self.pixels: Pixels = np.empty((len(probed) - 1, n), np.float32)
        self.kinds = np.empty(n, np.uint8)
        self._batches, self._done = batches, 0
        self._tally: Tally | None = None

    @property
    def is_complete(self) -> bool:
        return self._done == len(self.kinds)

    def go_on(self, place: Place, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        while not self.is_complete and time.perf_counter() < deadline:
            batch = next(self._batches)
            where = slice(self._done, self._done + len(batch))
            with np.errstate(over="ignore"):
                self.pixels[:, where], self.kinds[where] = place(batch)
            self._done = where.stop

    def tally(self, grid: Grid, hidden: Rows) -> Tally:
        if not (self._tally and self._tally.grid == grid):
            chunks = (slice(i, i + CHUNK) for i in range(0, len(self.kinds), CHUNK))
            self._tally = Tally(grid, ((self.pixels[:, c], self.kinds[c], 1) for c in chunks))
        if not len(hidden):
            return self._tally
        return Tally(grid, [(self.pixels[:, hidden], self.kinds[hidden], -1)], self._tally)

    def loneliest(self, area: QRectF, most: int) -> Rows:
        """The rows with the fewest neighbours on screen, which a sample would be seen to miss."""
        grid = Grid(area, 1 / 6)
        chunks = range(0, len(self.kinds), CHUNK)
        cells = np.concatenate([grid.cells(self.pixels[:2, i : i + CHUNK])[0] for i in chunks])
        crowding = np.bincount(cells)
        sparsest = np.argsort(crowding)
        is_lonely = np.zeros(len(crowding), np.bool_)
        is_lonely[sparsest[np.cumsum(crowding[sparsest]) <= most]] = True
        return np.flatnonzero(is_lonely.take(cells))


@dataclass(eq=False)
class _Picture:
    tally: Tally
    probed: Matrix
    hidden: Rows
    census: _Census | None
    images: dict[object, QImage] = field(default_factory=dict)

    def paint(self, sketch: Sketch, shade: Callable[..., QImage], *how: object) -> None:
        if (key := (how, sketch.is_figure)) not in self.images:
            image = shade(*how)
            quickest = QImage.Format.Format_ARGB32_Premultiplied
            self.images[key] = image if sketch.is_figure else image.convertToFormat(quickest)
        sketch.image(self.tally.grid.target, self.images[key])


class Cloud:
    """A picture is kept while a few telling rows stay within half a pixel of where it has them."""

    def __init__(self, observations: Observations, rows: Rows) -> None:
        self.rows, self.is_complete = rows, True
        self._observations = observations
        self._look = Look(())
        self._census: _Census | None = None
        self._picture: _Picture | None = None
        self._censuses_taken = 0
        self._sample: Memo[tuple[Rows, list[tuple[Batch, int]]]] = Memo()

    def update(self, place: Place, look: Look, stage: Stage, hidden: Rows) -> None:
        self._look = look
        probed = self._probed(place)
        seconds = np.inf if stage.is_figure else SLICE_SECONDS
        census = self._counted(place, probed, 0.0 if stage.is_moving else seconds)
        self.is_complete = stage.is_moving or census is not None
        layers = len(look.markers)
        resolution = min(stage.pixel_ratio, FINEST) if census else 1.0 if layers <= 2 else 0.5
        grid = Grid(QRectF(stage.area), resolution, layers, look.dense_stalks)
        old = self._picture
        is_alike = old and (old.tally.grid, old.census) == (grid, census) and old.hidden is hidden
        if old and is_alike and _is_near(probed, old.probed, 0.5):
            return
        if census:
            tally = census.tally(grid, common(self.rows, hidden))
            self._picture = _Picture(tally, census.probed, hidden, census)
        else:
            key = id(hidden), stage.sample_size, self._censuses_taken
            _, sample = self._sample.get(key, lambda: (hidden, self._choose_sample(stage, hidden)))
            tally = Tally(grid, (_part(batch, weight, place) for batch, weight in sample))
            self._picture = _Picture(tally, probed, hidden, None)

    def paint_stalks(self, sketch: Sketch, kind: int) -> None:
        if (picture := self._picture) and picture.tally.grid.has_stalks and kind == 0:
            colour = self._look.stalks[0].colour
            picture.paint(sketch, picture.tally.stalks, colour, len(self.rows) / 500)

    def paint_points(self, sketch: Sketch, kind: int) -> None:
        if picture := self._picture:
            marker, area, theme = self._look.markers[kind], picture.tally.grid.target, sketch.theme
            deep = theme.dense if marker.colour in (theme.data, theme.selection) else marker.colour
            peak = 400 * len(self.rows) / (area.width() * area.height())
            alpha = marker.alpha if marker.fill and deep != marker.colour else 0.65
            picture.paint(sketch, picture.tally.discs, kind, marker.colour, deep, peak, alpha)

    def positions(self, place: Place, insist: bool) -> Pixels | None:
        census = self._counted(place, self._probed(place), np.inf if insist else 0.0)
        return census.pixels[:2] if census else None

    @cached_property
    def _probe(self) -> Batch:
        """Rows spread through the table, and the extremes of its columns."""
        extremes = self._observations.extreme_rows
        spread = self.rows[:: len(self.rows) // 100 + 1]
        return self._observations.batch(union(spread, extremes[common(extremes, self.rows)]))

    def _probed(self, place: Place) -> Matrix:
        pixels, kinds = place(self._probe)
        return np.concatenate([pixels, kinds[None]], dtype=np.float64)

    def _counted(self, place: Place, probed: Matrix, seconds: float) -> _Census | None:
        """The census, if it is still true or can be completed in the time given."""
        census = self._census
        if not (census and _is_near(probed, census.probed, 0.01 if seconds else 0.5)):
            if not seconds:
                return None
            batches = self._observations.batches(self.rows)
            self._census = census = _Census(batches, len(self.rows), probed)
        if seconds and not census.is_complete:
            census.go_on(place, seconds)
            self._censuses_taken += census.is_complete
        return census if census.is_complete else None

    def _choose_sample(self, stage: Stage, hidden: Rows) -> list[tuple[Batch, int]]:
        """Batches, each with the number of rows that one of its rows stands for."""
        n, width = len(self.rows), len(self._observations.design.columns) + 1
        size = min(stage.sample_size, 10 * stage.sample_size // width)
        # One row from each run of `step`, at random, so that data with a period is not misdrawn.
        step = -(-n // size)
        drawn = np.arange(n // step) * step + np.random.default_rng(0).integers(
            step, size=n // step
        )
        census, lonely = self._census, drawn[:0]
        if step > 1 and census and census.is_complete:
            lonely = census.loneliest(stage.area, size // 3)
        parts = (without(drawn, lonely), step), (lonely, 1)
        chosen = ((without(self.rows[places], hidden), weight) for places, weight in parts)
        return [(self._observations.batch(rows), weight) for rows, weight in chosen if len(rows)]


def _part(batch: Batch, weight: int, place: Place) -> Part:
    pixels, kinds = place(batch)
    return pixels.astype(np.float32), kinds, weight


def _is_near(a: Matrix, b: Matrix, distance: float) -> bool:
    with np.errstate(invalid="ignore"):
        return a.shape == b.shape and bool(
            ((np.abs(a - b) <= distance) | ~(np.isfinite(a) | np.isfinite(b))).all()
        )

"""Too many rows to draw one by one: every row at rest, and a sample while things move."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from linexplorer.arrays import Matrix, Rows, common, contains, thinned, union, without
from linexplorer.model.observations import Batch, Observations
from linexplorer_app.plot.drawing.memo import Memo, is_near
from linexplorer_app.plot.drawing.pacing import SLICES
from linexplorer_app.plot.drawing.sketch import Sketch
from linexplorer_app.plot.rows.census import SEED, Census, Sample, Survey
from linexplorer_app.plot.rows.density import FINEST, Counts, Grid, Patch, Pixels, Tally
from linexplorer_app.plot.rows.swarm import Look, Place, Stage
from linexplorer_app.theme import mixed


@dataclass(eq=False)
class Picture:
    tally: Tally
    probed: Matrix
    hidden: Rows
    survey: Survey | None
    """What it was made from, unless that was a sample."""
    patches: dict[object, Patch] = field(default_factory=dict)

    def has_the_points_of(self, other: "Picture") -> bool:
        """Whether the two differ only in their stalks."""
        grid, but_feet = self.tally.grid, [0, 1, -1]
        return (
            grid.has_stalks
            and replace(other.tally.grid, cells_per_pixel=grid.cells_per_pixel) == grid
            and other.hidden is self.hidden
            and is_near(other.probed[but_feet], self.probed[but_feet], 0.5)
        )

    def paint(self, sketch: Sketch, shade: Callable[..., Patch], *how: object) -> None:
        if (key := (how, sketch.is_figure)) not in self.patches:
            self.patches[key] = patch = shade(*how)
            if not sketch.is_figure:
                patch.image.convertTo(QImage.Format.Format_ARGB32_Premultiplied)  # the quickest
        sketch.image(*self.patches[key])


class Cloud:
    """A picture is kept while a few telling rows stay within half a pixel of where it has them."""

    def __init__(self, observations: Observations, rows: Rows) -> None:
        self.rows, self.is_complete, self.is_sampled = rows, True, False
        self._observations = observations
        self._look = Look(())
        self._census: Census | None = None
        self.picture: Picture | None = None
        self._points: Picture | None = None
        """`picture`, or an earlier one if only the line that the stalks reach has moved since."""
        self._sample: Sample | None = None
        self._drawn: Memo[tuple[tuple[Batch, Counts], Rows]] = Memo()

    def update(self, place: Place, look: Look, stage: Stage, hidden: Rows) -> None:
        self._look = look
        probed, layers = self._probed(place), len(look.markers)
        grid = Grid(QRectF(stage.area), min(stage.pixel_ratio, FINEST), layers, look.dense_stalks)
        with SLICES.share() as granted:
            seconds = 0.0 if stage.is_moving else np.inf if stage.is_figure else granted
            deadline = time.perf_counter() + seconds
            census = self._counted(place, probed, seconds)
            survey = census.survey(grid, deadline) if census else None
        self.is_complete = stage.is_moving or survey is not None
        if not survey:
            grid = replace(grid, cells_per_pixel=1.0 if layers <= 2 else 0.5)
        old = self.picture
        is_alike = old and old.tally.grid == grid and old.survey is survey and old.hidden is hidden
        if old and is_alike and is_near(probed, old.probed, 0.5):
            return
        self.is_sampled = False
        if census and survey:
            tally, self._sample = survey.tally, survey.sample
            if len(places := common(self.rows, hidden)):
                tally = Tally(grid, tally)
                tally.add(census.pixels[:, places], census.kinds[places], -1)
            self.picture = Picture(tally, census.probed, hidden, survey)
        else:
            self.picture = Picture(tally := Tally(grid), probed, hidden, None)
            batch, weights = self._sampled(stage.sample_size, hidden)
            if len(batch):
                pixels, kinds = place(batch)
                tally.add(pixels.astype(np.float32), kinds, weights)
        if survey or not (self._points and self._points.has_the_points_of(self.picture)):
            self._points = self.picture

    def paint_stalks(self, sketch: Sketch, kind: int) -> None:
        if (picture := self.picture) and picture.tally.grid.has_stalks and kind == 0:
            colour = self._look.stalks[0].colour
            picture.paint(sketch, picture.tally.stalks, colour, len(self.rows) / 500)

    def paint_points(self, sketch: Sketch, kind: int) -> None:
        if picture := self._points:
            marker, area, theme = self._look.markers[kind], picture.tally.grid.area, sketch.theme
            depth = {theme.data: 1.0, theme.selection: 0.45}.get(marker.colour, 0.0)
            deep = mixed(marker.colour, theme.dense, depth)
            peak = 400 * len(self.rows) / (area.width() * area.height())
            alpha = marker.alpha if marker.fill and depth else 0.65
            picture.paint(sketch, picture.tally.discs, kind, marker.colour, deep, peak, alpha)

    def outline(self) -> Rows:
        if self._sample:
            return self.rows[self._sample.first(10_000)[0]]
        return thinned(self.rows, 1000)

    def positions(self, place: Place, insist: bool) -> Pixels | None:
        census = self._counted(place, self._probed(place), np.inf if insist else 0.0)
        return census.pixels[:2] if census else None

    @cached_property
    def _rare(self) -> Rows:
        """The places of rows that may move by themselves, and that a sample would miss."""
        return common(self.rows, self._observations.extreme_rows)

    @cached_property
    def _probe(self) -> Batch:
        return self._observations.batch(union(thinned(self.rows, 100), self.rows[self._rare]))

    def _probed(self, place: Place) -> Matrix:
        pixels, kinds = place(self._probe)
        return np.concatenate([pixels, kinds[None]], dtype=np.float64)

    def _counted(self, place: Place, probed: Matrix, seconds: float) -> Census | None:
        """The census, if it is still true or can be completed in the time given."""
        census = self._census
        if not (census and is_near(probed, census.probed, 0.01 if seconds else 0.5)):
            if not seconds:
                return None
            batches = self._observations.batches(self.rows)
            self._census = census = Census(batches, len(self.rows), probed)
        return census if census.place(place, time.perf_counter() + seconds) else None

    def _sampled(self, size: int, hidden: Rows) -> tuple[Batch, Counts]:
        """Some rows, and the number that each stands for."""
        size = min(size, 10 * size // (len(self._observations.design.columns) + 1))
        self.is_sampled = size < len(self.rows)
        key = size, self._sample, id(hidden)  # which is kept, so that no other array takes its id
        return self._drawn.get(key, lambda: (self._choose_sample(size, hidden), hidden))[0]

    def _choose_sample(self, size: int, hidden: Rows) -> tuple[Batch, Counts]:
        step = -(-(n := len(self.rows)) // size)
        if self._sample and step > 1:
            places, weights = self._sample.first(size)
        else:  # one from each run of `step`, at random, so that data with a period is not misdrawn
            runs = np.arange(n // step) * step
            places = runs + np.random.default_rng(SEED).integers(step, size=len(runs))
            weights = np.full(len(runs), step, np.int32)
        missed = without(self._rare, places)
        weights = np.insert(weights, np.searchsorted(places, missed), 1)
        places = union(places, missed)
        is_shown = ~contains(hidden, rows := self.rows[places])
        return self._observations.batch(rows[is_shown]), weights[is_shown]

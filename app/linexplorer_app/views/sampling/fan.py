"""The fitted line of each sample."""

from collections.abc import Sequence

import numpy as np

from linexplorer.analysis.slices import Scale, Slice
from linexplorer.arrays import Matrix
from linexplorer.theory.sampling.refits import Samples
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.fits.curves import level_bars, truth_stroke
from linexplorer_app.plot.space.ticks import Ruler
from linexplorer_app.views.sampling.chart import MOST_LINES, SampleChart

MOST_POINTS = 400


class Fan(SampleChart):
    """Where the lines are too close to tell apart, it shows their distances from their mean."""

    def take(self, samples: Samples, column: int, partner: int) -> None:
        super().take(samples, column, partner)
        fit, space = self.fit, self.population.space
        term = fit.design.columns[self.column].term
        name = (fit.model.terms[term][0].inputs if term is not None else fit.model.predictors)[0]
        self._cut = Slice(fit.observations, (scale := Scale.of(fit.design, name),))
        if scale.levels:
            at, self._x = level_bars(scale)
        else:
            self._x = at = np.linspace(*fit.observations.ranges[name], 41)
        batch, centre = self._cut.at([at]), self.population.centre
        mean, truth = space.fitted_in(centre, batch), self.population.true_mean(batch)
        lines = space.fitted_in(self.samples.shifts[-MOST_LINES:], batch)
        sd = self.population.fitted_sd(batch)
        self._points = self._latest_points() if fit.n <= MOST_POINTS else np.empty((2, 0))
        most = np.fmax.reduce
        self._is_magnified = fit.n > MOST_POINTS and 60 * most(sd) < most(mean) + most(-mean)
        base = mean if self._is_magnified else 0.0
        self._lines, self._truth = lines - base, truth - base
        self._own = fit.fitted_in(batch) - base
        self._heights = np.concatenate([mean - base - 3 * sd, mean - base + 3 * sd])

    def heading(self) -> tuple[str, str]:
        shown, held = len(self._lines), self._cut.held
        finding = "Each sample’s fit" if shown == len(self.samples) else f"The last {shown} fits"
        details = ["the latest with its points"] * bool(self._points.size)
        return finding, ", ".join(details + ["other predictors held still"] * bool(held))

    def rulers(self) -> Sequence[Ruler]:
        across, upright = Ruler.all_of(self._cut)
        return across, Ruler("ŷ − mean ŷ") if self._is_magnified else upright

    def bounds(self) -> Matrix:
        """It holds the data's own points, so that it seldom moves from one sample to the next."""
        heights = [self._heights]
        if self._points.size:
            heights += [self._points[1], self._cut.coordinates(self._rows, None, self.fit)[1]]
        ends = [(np.fmin.reduce(v), np.fmax.reduce(v)) for v in (self._x, np.concatenate(heights))]
        return np.array(ends)

    def paint_chart(self, sketch: Sketch) -> None:
        theme, lines = sketch.theme, self._lines
        points = self.frame.pixels(self._points)
        sketch.dots(points, Marker(3 if self.fit.n < 60 else 2, None, theme.data, 1.1, 0.75))
        self._paint_lines(
            sketch, lines[:-1], Stroke(theme.fit, 1, 0.16 if len(lines) > 20 else 0.4)
        )
        if self.is_shuffled:
            self._paint_lines(sketch, self._own[None], Stroke(theme.ink, 1.8))
        self._paint_lines(sketch, lines[-1:], Stroke(theme.fit, 2))
        sketch.curve(self.frame.pixels(np.array([self._x, self._truth])), truth_stroke(theme))

    def _paint_lines(self, sketch: Sketch, lines: Matrix, stroke: Stroke) -> None:
        xs = np.broadcast_to(self._x, lines.shape)
        pixels = self.frame.pixels(np.array([xs.ravel(), lines.ravel()])).reshape(2, *lines.shape)
        is_straight = np.abs(np.diff(pixels, 2)).max(initial=0) < 1e-3
        step = len(self._x) - 1 if is_straight else 1
        sketch.segments(pixels[..., :-step:step], pixels[..., step::step], stroke)

    def _latest_points(self) -> Matrix:
        """Each its own residual away from the latest line, as the scatter plot adjusts them."""
        cut, observations = self._cut, self.fit.observations
        self._rows = rows = observations.batch(observations.rows)
        feet = self.population.space.fitted_in(self.samples.shifts[-1], rows.holding(cut.held))
        return np.array([cut.scales[0].positions(rows), feet + self.samples.latest_residuals])

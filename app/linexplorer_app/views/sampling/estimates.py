"""The estimates of all the samples: singly, in pairs, and as intervals."""

from collections.abc import Sequence

import numpy as np

from linexplorer.arrays import Matrix
from linexplorer.theory.sampling.refits import Samples
from linexplorer.wording import number, p_value
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.fits.curves import truth_stroke
from linexplorer_app.plot.space.ticks import Ruler
from linexplorer_app.views.sampling.chart import MOST_LINES, SampleChart
from linexplorer_app.views.sampling.marks import coefficient_name, paint_bars, percent, tally


class Histogram(SampleChart):
    def take(self, samples: Samples, column: int, partner: int) -> None:
        super().take(samples, column, partner)
        population, j, size = self.population, self.column, len(self.samples)
        self._bins = population.expected[j], self.scale(j), size
        self._bars = tally(self.samples.coef[:, j], *self._bins)
        x = population.expected[j] + population.sd[j] * np.linspace(-4.5, 4.5, 91)
        width = self._bars[1, 0] - self._bars[0, 0]
        self._curve = np.array([x, size * width * population.density(j, x)])

    def heading(self) -> tuple[str, str]:
        samples, j, sd = self.samples, self.column, self.population.sd[self.column]
        if self.is_shuffled:
            extreme = f"{samples.as_extreme.sum():,} of {len(samples):,} shuffles"
            return f"p = {p_value(samples.p_value)}", f"{extreme} are as extreme"
        spread = number(samples.spread(j), 3, like=sd)
        bias = self.population.expected[j] - self.population.truth[j]
        curve = "the curve is exact" if self.population.is_normal else "the curve is approximate"
        detail = f"biased by {number(bias, 3)}" if abs(bias) > 1e-3 * sd else curve
        drawn = f"sd {spread}," if len(samples) > 1 else "sd"
        return f"{drawn} in theory {number(sd, 3)}", detail

    def rulers(self) -> Sequence[Ruler]:
        return Ruler(coefficient_name(self.fit, self.column)), Ruler("Samples", is_whole=True)

    def subject(self) -> object:
        return super().subject(), round(np.log2(len(self.samples)))

    def bounds(self) -> Matrix:
        top = max(self._bars[2].max(), self._curve[1].max())
        return np.array([self.reach(self.column, 3.6), [0.05 * top, 1.1 * top]])

    def paint_chart(self, sketch: Sketch) -> None:
        theme, j = sketch.theme, self.column
        self._paint_bars(sketch, self._bars, theme.faint if self.is_shuffled else theme.fit, 0.5)
        if self.is_shuffled:
            extreme = self.samples.coef[self.samples.as_extreme, j]
            self._paint_bars(sketch, tally(extreme, *self._bins), theme.problem, 1.0)
        sketch.curve(self.frame.pixels(self._curve), Stroke(theme.ink, 1.6))
        own, truth = self.fit.coef[j], self.population.truth[j]
        marks = [(truth, "truth", truth_stroke(theme), 0)]
        if own != truth:
            marks.append((own, "your data", Stroke(theme.ink, 1.2), 1))
        for mark in sorted(marks, key=lambda mark: -mark[0]):  # no line then crosses a name
            self.paint_mark(sketch, *mark)

    def _paint_bars(self, sketch: Sketch, bars: Matrix, colour: str, alpha: float) -> None:
        left, top = self.frame.pixels(bars[[0, 2]])
        right, floor = self.frame.pixels(np.array([bars[1], 0 * bars[2]]))
        paint_bars(sketch, np.array([left + 1, right, top, floor]), colour, alpha)


class Cloud(SampleChart):
    @property
    def _pair(self) -> list[int]:
        return [self.column, self.partner]

    def heading(self) -> tuple[str, str]:
        correlation = self.population.correlation(*self._pair)
        detail = f"correlation {number(correlation, 3, like=1)}"
        if not self.population.has_ellipse(*self._pair):
            return "The pairs lie on a line", detail
        inside = percent(self.samples.in_ellipse(*self._pair).mean())
        return f"{inside} in the {self.fit.model.level_label} ellipse", detail

    def rulers(self) -> Sequence[Ruler]:
        return [Ruler(coefficient_name(self.fit, j)) for j in self._pair]

    def bounds(self) -> Matrix:
        return np.array([self.reach(j, 3.6) for j in self._pair])

    def paint_chart(self, sketch: Sketch) -> None:
        theme, pair, size = sketch.theme, self._pair, len(self.samples)
        points = self.frame.pixels(self.samples.coef[:, pair].T)
        radius, alpha = (2.6, 0.6) if size <= 300 else (1.8, 0.4) if size <= 3000 else (1.2, 0.25)
        sketch.dots(points, Marker(radius, theme.fit, theme.fit, 0, alpha))
        sketch.dots(points[:, -1], Marker(4, theme.fit, theme.paper, 1.2))
        if self.population.has_ellipse(*pair):
            sketch.curve(self.frame.pixels(self.population.ellipse(*pair)), Stroke(theme.ink, 1.6))
        truth = self.frame.pixels(self.population.truth[pair, None])
        sketch.dots(truth, Marker(5, theme.truth, theme.paper, 1.4, outline=3))


class Ladder(SampleChart):
    def heading(self) -> tuple[str, str]:
        coverage, model = self.samples.coverage(self.column), self.fit.model
        kind = f"{model.level_label} {model.se or ''}".strip()
        chance = f", ±{percent(self.samples.coverage_margin)} by chance" * (len(self.samples) >= 50)
        return f"{percent(coverage)} cover the truth", f"{kind} intervals{chance}"

    def rulers(self) -> Sequence[Ruler]:
        return Ruler(coefficient_name(self.fit, self.column)), Ruler("Sample", is_whole=True)

    def subject(self) -> object:
        return super().subject(), len(self.samples)

    def bounds(self) -> Matrix:
        last = len(self.samples)
        return np.array(
            [self.reach(self.column, 5.4), [max(last - MOST_LINES + 1, 1), max(last, 10)]]
        )

    def paint_chart(self, sketch: Sketch) -> None:
        samples, j, theme = self.samples, self.column, sketch.theme
        low, high = self.frame.box[1]
        rungs = np.arange(max(len(samples) - MOST_LINES, 0), len(samples))
        covers, is_roomy = samples.covers(j)[rungs], self.frame.area.height() > 5 * (high - low)
        misses = ~covers & np.isfinite(samples.se[rungs, j])
        strokes = Stroke(theme.faint, 1 + is_roomy), Stroke(theme.problem, 2)
        for chosen, stroke in zip((rungs[covers], rungs[misses]), strokes, strict=True):
            *ends, middles = (
                self.frame.pixels(np.array([x[chosen], chosen + 1]))
                for x in (*samples.intervals(j), samples.coef[:, j])
            )
            sketch.segments(ends[0], ends[1], stroke)
            if is_roomy or stroke.colour == theme.problem:
                sketch.dots(middles, Marker(2.4, stroke.colour, stroke.colour, 0))
        self.paint_mark(sketch, self.population.truth[j], "truth", truth_stroke(theme), 0)

"""The points, with Normal curves standing on the line and a bar for each point's density."""

from collections.abc import Sequence

import numpy as np

from linexplorer.arrays import Matrix, Rows, Vector, contains, union, without
from linexplorer.theory.likelihood import density, spreads
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.memo import Memo
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.fits.curves import Curve
from linexplorer_app.plot.fits.own_line import OWN_DASHES, OwnLine
from linexplorer_app.plot.fits.slice_panel import SlicePanel
from linexplorer_app.plot.point_panel import FlatPanel
from linexplorer_app.plot.rows.points import MOST_DOTS
from linexplorer_app.plot.space.handle import Handle
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.theme import mixed
from linexplorer_app.views.likelihood.state import DIVIDE, State

EVERY_ROW_UP_TO, BELLS = 12, 5
CROWD = 150  # more points than this would hide the curves, which then go on top
PEAK = 0.085  # of the plot's width, at the best σ
DEVIATES = np.linspace(-3.2, 3.2, 49)


class Bells(SlicePanel, FlatPanel):
    """A curve stands at a row's own x and has its own spread, so that row's bar ends on it."""

    share = 0.0, 0.0, DIVIDE, 1.0
    state: State

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._curve: Memo[Curve] = Memo()
        self._standing: Memo[Rows] = Memo()

    def bounds(self) -> Matrix:
        bounds = self.cut.scales[0].widened(super().bounds())
        bounds[0, 1] += PEAK * np.ptp(bounds[0])
        bounds[1] += np.array([-0.8, 0.8]) * min(self.state.usual_sigma, np.ptp(bounds[1]) / 4)
        return bounds

    def handles(self) -> Sequence[Handle]:
        return self._own_line().handles()

    def paint_under(self, sketch: Sketch) -> None:
        rows = self.observations.rows
        if len(rows) <= CROWD:
            self._paint_standing(sketch, self._resting_rows)
        if len(rows) <= MOST_DOTS:
            alpha = float(np.interp(len(rows), [20, 200, MOST_DOTS], [0.7, 0.4, 0.2]))
            stroke = Stroke(sketch.theme.residual, 1, alpha)
            batch = self.snapshot.rows_now(rows)
            self._paint_bars(sketch, self.place(batch)[0], spreads(batch, self.state.sigma), stroke)

    def paint_over(self, sketch: Sketch) -> None:
        if len(self.observations.rows) > CROWD:
            self._paint_standing(sketch, self._resting_rows)
        key = self.cut, self.frame.box.tobytes()
        curve, theme = self._curve.get(key, lambda: Curve(self.cut, self.frame)), sketch.theme
        if self.snapshot.guess:
            curve.paint(sketch, self.fit.fitted_in, Stroke(theme.fit, 1.4))
        dashes = OWN_DASHES if self.snapshot.guess else ()
        curve.paint(sketch, self.state.line.fitted_in, Stroke(self.state.colour, 2.4, 1, dashes))

    def paint_held(self, sketch: Sketch) -> None:
        """The curves that move with their rows, and one for the row that is pointed at."""
        hover, resting = self.snapshot.hover, self._resting_rows
        pointed = np.array([] if hover is None else [hover], np.intp)
        rows = union(self._standing_rows, pointed[contains(self.observations.rows, pointed)])
        self._paint_standing(sketch, without(rows, resting))

    def paint(self, sketch: Sketch) -> None:
        super().paint(sketch)
        if not (self.snapshot.is_figure or self.snapshot.drag):
            self._own_line().paint_handles(sketch, self.active_handle)

    @property
    def _pixels_per_density(self) -> float:
        """The same at every σ, so that a curve is seen to keep its area."""
        likelihood = self.state.likelihood
        usual = self.state.usual_sigma * np.exp(-likelihood.log_weights / likelihood.n / 2)
        return PEAK * self.frame.area.width() / float(density(np.zeros(1), usual)[0])

    @property
    def _pixels_per_unit(self) -> float:
        return self.frame.area.height() / float(np.ptp(self.frame.box[1]))

    @property
    def _standing_rows(self) -> Rows:
        return self._standing.get(self.cut, self._spread_out)

    @property
    def _resting_rows(self) -> Rows:
        return without(self._standing_rows, self.snapshot.held)

    def _paint_standing(self, sketch: Sketch, rows: Rows) -> None:
        """Their curves and their bars."""
        if not len(rows):
            return
        batch, backed = self.snapshot.rows_now(rows), len(self.observations.rows) > CROWD
        pixels, sigmas = self.place(batch)[0], spreads(batch, self.state.sigma)[:, None]
        (x, y, foot), errors, colour = pixels, sigmas * DEVIATES, self.state.colour
        across = x[:, None] + self._pixels_per_density * density(errors, sigmas)
        down = foot[:, None] + self._pixels_per_unit * errors
        fill = (mixed(sketch.theme.paper, colour, 0.15), 0.87) if backed else (colour, 0.13)
        for bell in np.stack([across, down], axis=1):
            sketch.area(bell, *fill)
            sketch.curve(bell, Stroke(colour, 1, 0.95))
        sketch.segments([x, down[:, 0]], [x, down[:, -1]], Stroke(colour, 1, 0.45), smooth=False)
        self._paint_bars(sketch, pixels, sigmas[:, 0], Stroke(sketch.theme.residual, 2.4))
        if backed:
            sketch.dots([x, y], self.data_marker()._replace(radius=4))

    def _paint_bars(self, sketch: Sketch, pixels: Matrix, sigmas: Vector, stroke: Stroke) -> None:
        x, y, foot = pixels
        ends = [
            x + self._pixels_per_density * density((foot - y) / self._pixels_per_unit, sigmas),
            y,
        ]
        sketch.segments([x, y], ends, stroke, smooth=False)
        sketch.dots(ends, Marker(stroke.width + 0.5, stroke.colour, stroke.colour, 0, stroke.alpha))

    def _spread_out(self) -> Rows:
        """The rows whose curves are drawn: all of a few, or else some at even intervals."""
        rows = self.observations.rows
        if len(rows) <= EVERY_ROW_UP_TO:
            return rows
        batch = self.observations.batch(rows[:: len(rows) // 300 + 1])
        scale = self.cut.scales[0]
        x = scale.positions(batch)
        evenly = np.linspace(x.min(), x.max(), 2 * BELLS + 1)[1::2]
        places = np.arange(len(scale.codes))[:EVERY_ROW_UP_TO] if scale.levels else evenly
        return np.unique(batch.rows[np.abs(x - places[:, None]).argmin(axis=1)])

    def _own_line(self) -> OwnLine:
        return OwnLine(self._workspace, self.state.line, self.cut, self.frame)

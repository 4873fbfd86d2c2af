"""The ordered residuals against what Normal errors would give."""

from collections.abc import Sequence

import numpy as np

from linexplorer.analysis.influence import Influence
from linexplorer.analysis.profiles import NormalScores, normal_scores
from linexplorer.arrays import Matrix, Vector
from linexplorer.model.observations import Batch, Move
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.plot_view import DiagnosticPlot
from linexplorer_app.plot.point_panel import FlatPanel
from linexplorer_app.plot.space.ticks import Ruler


class _Panel(FlatPanel):
    is_kept_in_a_drag = True
    shows_excluded = False
    digest: NormalScores | None

    def rulers(self) -> Sequence[Ruler]:
        return Ruler("Normal quantile"), Ruler("Standardised residual")

    def subject(self) -> object:
        return super().subject(), self.digest is None

    def coordinates(self, batch: Batch) -> Matrix:
        z, scores = Influence(self.fit, batch).standardised, self.digest
        if scores is None:
            return np.full((2, len(z)), np.nan)
        is_current = scores.fit is self.fit
        return np.array([scores.by_row[batch.rows] if is_current else scores.near(z), z])

    def bounds(self) -> Matrix:
        bounds = super().bounds()
        if self.digest:
            x, low, high = self.digest.envelope
            bounds[0] = x[0], x[-1]
            bounds[1] = np.fmin(bounds[1, 0], low[0]), np.fmax(bounds[1, 1], high[-1])
        return bounds

    def move(self, shift: Vector) -> Move:
        return self.raising(shift[1] * self.resting_fit.sigma)

    def paint_under(self, sketch: Sketch) -> None:
        if self.digest:
            x, low, high = self.frame.pixels(self.digest.envelope)
            sketch.band(np.array([x, low]), np.array([x, high]), sketch.theme.fit, 0.15)
        self.line(sketch, 1.0, Stroke(sketch.theme.fit, 1.6))


class NormalQuantiles(DiagnosticPlot):
    name, title = "qq", "Normal Q–Q"
    needs_least_squares = True
    panel_type = _Panel
    hint = "Normal errors keep to the 95% band"
    digest = staticmethod(normal_scores)

"""The size of the residuals against the fitted values."""

import math
from collections.abc import Sequence

import numpy as np

from linexplorer.analysis.influence import Influence
from linexplorer.analysis.profiles import spread_trend
from linexplorer.arrays import Matrix
from linexplorer.model.observations import Batch
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.plot_view import DiagnosticPlot
from linexplorer_app.plot.point_panel import FlatPanel
from linexplorer_app.plot.space.ticks import Ruler

NORMAL_MEAN = 2**0.25 * math.gamma(0.75) / math.sqrt(math.pi)  # of √|z|


class _Panel(FlatPanel):
    is_kept_in_a_drag = True
    shows_excluded = False

    def rulers(self) -> Sequence[Ruler]:
        return Ruler(f"Fitted {self.fit.model.response.label}"), Ruler("√|standardised residual|")

    def coordinates(self, batch: Batch) -> Matrix:
        influence = Influence(self.fit, batch)
        return np.array([influence.fitted, np.sqrt(np.abs(influence.standardised))])

    def bounds(self) -> Matrix:
        bounds = super().bounds()
        bounds[1, 0] = 0
        return bounds

    def paint_over(self, sketch: Sketch) -> None:
        self.line(sketch, 0.0, Stroke(sketch.theme.muted, 1, 1, (4, 3)), NORMAL_MEAN)
        if (trend := self.digest) is not None:
            sketch.curve(self.frame.pixels(trend), Stroke(sketch.theme.fit, 2.2))


class Spread(DiagnosticPlot):
    name, title = "spread", "Spread"
    needs_least_squares = True
    panel_type = _Panel
    hint = "With equal variance, the trend stays near the dashed line"
    digest = staticmethod(spread_trend)

"""Residuals against fitted values."""

from collections.abc import Sequence

import numpy as np

from linexplorer.arrays import Matrix, Vector
from linexplorer.model.observations import Batch, Move
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.plot_view import SinglePlot
from linexplorer_app.plot.point_panel import FlatPanel
from linexplorer_app.plot.rows.swarm import Look
from linexplorer_app.plot.space.ticks import Ruler


class _Panel(FlatPanel):
    is_kept_in_a_drag = True
    lights = ("residuals", "fitted")

    def rulers(self) -> Sequence[Ruler]:
        model = self.fit.model
        upright = "√w · residual" if model.weights else "Residual"
        return Ruler(f"Fitted {model.response.label}"), Ruler(upright)

    def coordinates(self, batch: Batch) -> Matrix:
        e = batch.weigh(self.fit.residuals_in(batch))
        return np.array([self.fit.fitted_in(batch), e, np.zeros_like(e)])

    def bounds(self) -> Matrix:
        bounds = super().bounds()
        reach = float(np.abs(bounds[1]).max())
        if self.fit.is_exact:  # leave room to drag a point off the line
            reach = max(reach, 0.25 * (bounds[0, 1] - bounds[0, 0])) or 1.0
        bounds[1] = -reach, reach
        return bounds

    def look(self) -> Look:
        return Look([self.data_marker()], [self.residual_stroke()])

    def move(self, shift: Vector) -> Move:
        return self.raising(shift[1])

    def paint_over(self, sketch: Sketch) -> None:
        self.line(sketch, 0.0, Stroke(sketch.theme.fit, 2))


class Residuals(SinglePlot):
    name, title = "residuals", "Residuals"
    panel_type = _Panel
    hint = "A good model leaves no pattern here"

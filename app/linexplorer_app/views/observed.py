"""Observed against predicted values."""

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

    def rulers(self) -> Sequence[Ruler]:
        response = self.fit.model.response.label
        return Ruler(f"Predicted {response}"), Ruler(f"Observed {response}")

    def coordinates(self, batch: Batch) -> Matrix:
        fitted = self.fit.fitted_in(batch)
        return np.array([fitted, batch.response, fitted])

    def bounds(self) -> Matrix:
        bounds = super().bounds()
        return np.tile([bounds.min(), bounds.max()], (2, 1))

    def look(self) -> Look:
        return Look([self.data_marker()], [self.residual_stroke()])

    def move(self, shift: Vector) -> Move:
        return self.raising(shift[1], weighted=False)

    def paint_over(self, sketch: Sketch) -> None:
        self.line(sketch, 1.0, Stroke(sketch.theme.fit, 2))


class Observed(SinglePlot):
    name, title = "observed", "Observed and predicted"
    panel_type = _Panel
    hint = "Perfect predictions would lie on the diagonal"

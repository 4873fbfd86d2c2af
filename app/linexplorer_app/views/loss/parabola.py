"""The loss of a model with one coefficient."""

from collections.abc import Callable

import numpy as np

from linexplorer.arrays import Matrix, Vector
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.space.axes import Axes
from linexplorer_app.views.loss.floor import corners_of
from linexplorer_app.views.loss.panel import DASHED, LossPanel


class Parabola(LossPanel):
    frame: Axes

    def __init__(self, set_line: Callable[[Vector], None]) -> None:
        super().__init__(set_line)
        self.frame = Axes()

    def bounds(self) -> Matrix:
        return self.scene.bounds_with_height

    def arrange(self) -> None:
        self.frame.rulers = self.scene.rulers
        self.frame.arrange(self.room, self.is_steady)

    def paint_frame(self, sketch: Sketch) -> None:
        self.frame.paint(sketch)

    def paint_surface(self, sketch: Sketch) -> None:
        scene, theme = self.scene, sketch.theme
        if self.overlays.region and scene.region:
            half = scene.region.reach[0]
            self._paint_span(sketch, scene.section.best[0], half, Stroke(theme.fit, 1.5, 1, DASHED))
        if scene.ball and scene.slopes:
            self._paint_span(sketch, 0.0, scene.ball.radius, Stroke(theme.data, 1.8))
        curve = self.lifted(np.linspace(self.frame.box[:1, 0], self.frame.box[:1, 1], 121).T)
        sketch.curve(curve, Stroke(theme.residual, 2.2))

    def _paint_span(self, sketch: Sketch, middle: float, half: float, edge: Stroke) -> None:
        span = np.array([[middle - half, middle + half], self.frame.box[1]])
        corners = self.frame.pixels(corners_of(span))
        sketch.area(corners, edge.colour, 0.12)
        sketch.segments(corners[:, :2], corners[:, [3, 2]], edge)

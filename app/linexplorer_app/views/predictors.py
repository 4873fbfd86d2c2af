"""A panel for each predictor, with the observed and the predicted values overlaid."""

from collections.abc import Sequence

import numpy as np

from linexplorer.analysis.slices import Scale, Slice
from linexplorer.arrays import Matrix, Vector
from linexplorer.model.observations import Batch, Move
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.sketch import Sketch
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.plot_view import Caption, Pages, PlotView
from linexplorer_app.plot.point_panel import FlatPanel
from linexplorer_app.plot.rows.points import swarm_of
from linexplorer_app.plot.rows.swarm import Kinds, Look, Swarm
from linexplorer_app.plot.space.frame import Follow
from linexplorer_app.plot.space.ticks import Ruler
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import Obstacle


class Predictors(PlotView):
    name, title = "predictors", "Predictors"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._pages = Pages(self, _Panel)

    def find_obstacle(self, snapshot: Snapshot) -> Obstacle | None:
        if snapshot.fit and not snapshot.fit.model.predictors:
            return self.lack_of_predictors("Add a predictor to see the response against it.")
        return super().find_obstacle(snapshot)

    def panels(self, snapshot: Snapshot) -> Sequence[Panel]:
        assert snapshot.fit
        names = snapshot.fit.model.predictors
        panels = self._pages.panels(len(names))
        for place, panel in panels.items():
            panel.scale = Scale.of(snapshot.fit.design, names[place])
        return list(panels.values())

    def caption(self) -> Caption:
        theme = self.snapshot.theme
        return [
            [
                Words("● observed     ", theme.data, bold=True),
                Words("◆ predicted", theme.fit, bold=True),
            ]
        ]


class _Panel(FlatPanel):
    after_an_edit = Follow.GROW
    scale: Scale
    _predicted: tuple[object, Swarm] | None = None

    def rulers(self) -> Sequence[Ruler]:
        return Ruler.along(self.scale, self.observations.table), Ruler(
            self.fit.model.response.label
        )

    def coordinates(self, batch: Batch) -> Matrix:
        return np.array([self.scale.positions(batch), batch.response])

    def bounds(self) -> Matrix:
        return self.scale.widened(super().bounds())

    def move(self, shift: Vector) -> Move:
        return Slice(self.observations, (self.scale,)).move(shift, None)

    def rest(self) -> None:
        super().rest()
        self._predicted = None

    @property
    def is_complete(self) -> bool:
        return super().is_complete and (self._predicted is None or self._predicted[1].is_complete)

    def paint_over(self, sketch: Sketch) -> None:
        assert self.points
        snapshot, observations = self.snapshot, self.observations
        if self._predicted is None or self._predicted[0] is not observations:
            self._predicted = observations, swarm_of(observations, observations.rows)
        marker = Marker(
            0.7 * self.points.radius, sketch.theme.fit, sketch.theme.fit, 0, 0.8, outline=3
        )
        held = snapshot.held
        swarm = self._predicted[1]
        swarm.update(self._place_predicted, Look([marker]), self.stage(sketch), held)
        swarm.paint_points(sketch, 0)
        if len(held):
            sketch.dots(self._place_predicted(self.snapshot.rows_now(held[:500]))[0], marker)

    def _place_predicted(self, batch: Batch) -> tuple[Matrix, Kinds]:
        coordinates = np.array([self.scale.positions(batch), self.fit.fitted_in(batch)])
        return self.frame.pixels(coordinates), np.zeros(len(batch), np.uint8)

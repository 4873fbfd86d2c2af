"""Added-variable plots: each coefficient as the slope of a simple regression."""

from collections.abc import Sequence

import numpy as np

from linexplorer.analysis.profiles import unexplained_part
from linexplorer.arrays import Matrix, Vector
from linexplorer.model.observations import Batch, Move
from linexplorer.wording import number
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.plot_view import Pages, PlotView
from linexplorer_app.plot.point_panel import FlatPanel
from linexplorer_app.plot.space.ticks import Ruler
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import Obstacle


class Added(PlotView):
    name, title = "added", "Added variables"
    needs_least_squares = True
    hint = "With the other terms taken out, each slope is a coefficient"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._pages = Pages(self, _Panel)

    def find_obstacle(self, snapshot: Snapshot) -> Obstacle | None:
        if snapshot.fit and not _slopes(snapshot):
            return self.lack_of_predictors(
                "Add a predictor that varies, to see what it contributes."
            )
        return super().find_obstacle(snapshot)

    def panels(self, snapshot: Snapshot) -> Sequence[Panel]:
        columns = _slopes(snapshot)
        panels = self._pages.panels(len(columns))
        for place, panel in panels.items():
            panel.column = columns[place]
        return list(panels.values())


def _slopes(snapshot: Snapshot) -> list[int]:
    """From the fit at rest, so that no panel comes or goes during a drag."""
    fit = snapshot.study.fit
    return [j for j in fit.solution.kept if fit.design.columns[j].term is not None] if fit else []


class _Panel(FlatPanel):
    is_kept_in_a_drag = True
    column = 0

    def rulers(self) -> Sequence[Ruler]:
        names = self.fit.design.columns[self.column].label, self.fit.model.response.label
        return [Ruler(f"{name} | others") for name in names]

    def coordinates(self, batch: Batch) -> Matrix:
        x = unexplained_part(self.fit, self.column, batch)
        return np.array(
            [x, self.fit.coef[self.column] * x + batch.weigh(self.fit.residuals_in(batch))]
        )

    def move(self, shift: Vector) -> Move:
        return self.raising(shift[1])

    def paint_over(self, sketch: Sketch) -> None:
        slope, before = self.fit.coef[self.column], self.resting_fit.coef[self.column]
        if self.snapshot.drag:
            self.line(sketch, before, Stroke(sketch.theme.fit, 1.4, 0.55, (2, 2.5)))
        self.line(sketch, slope, Stroke(sketch.theme.fit, 2.2))
        corner = self.frame.area.left() + 8, self.frame.area.top() + 10
        words = Words(f"slope {number(slope, 4, before)}", sketch.theme.fit, 11, True)
        sketch.text(corner, words, backed=True)

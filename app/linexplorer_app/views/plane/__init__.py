"""Two predictors in three dimensions, with the fitted plane or surface."""

import math
from collections.abc import Mapping, Sequence

from PySide6.QtCore import QTimer

from linexplorer.analysis.slices import Scale, Slice
from linexplorer_app.controls.basic import action, tool_button
from linexplorer_app.plot.drawing.sketch import Sketch
from linexplorer_app.plot.fits import guessing
from linexplorer_app.plot.fits.captions import fit_caption
from linexplorer_app.plot.fits.guessing import Guessing
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.plot_view import Caption, PlotView
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import Obstacle
from linexplorer_app.views.plane.panel import PlanePanel

HINT = "Drag a point up or down; with Ctrl, along the floor"
SPIN_STEP = math.radians(0.15)


class Plane(PlotView):
    name, title = "plane", "Plane"
    caption_lines = 2
    gives_the_fit_away = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.panel: PlanePanel = PlanePanel(workspace)
        self.guessing = Guessing(self, "plane", lambda: self.panel.cut)
        self.guessing.buttons[self.guessing.level].hide()
        self.floor = [
            self.choice(f"The {side} predictor on the floor") for side in ("first", "second")
        ]
        for choice in self.floor:
            choice.hide()  # until there is something to choose
        self.edge_on = action(
            self, "Edge-on", self._look_edge_on, tip="Look along the plane, so that it is a line"
        )
        self.spin = self.switch("Spin", tip="Turn slowly")
        self.controls[:0] = [
            *self.floor,
            *map(tool_button, (self.guessing.switch, self.edge_on, self.spin)),
        ]
        self.remembered = {"first": self.floor[0], "second": self.floor[1], "spin": self.spin}
        self._spinner = QTimer(self, interval=16)
        self._spinner.timeout.connect(self._turn)

    def find_obstacle(self, snapshot: Snapshot) -> Obstacle | None:
        if snapshot.study.observations is None:
            return super().find_obstacle(snapshot)
        if len(snapshot.study.observations.design.numeric_predictors) < 2:
            return self.lack_of_predictors("A plane needs two numeric predictors.", numeric=True)
        return None

    def panels(self, snapshot: Snapshot) -> Sequence[Panel]:
        observations = snapshot.study.observations
        assert observations
        names, scales = observations.design.numeric_predictors, []
        for choice in self.floor:
            name = choice.pick(names)
            choice.setVisible(len(observations.design.numeric_predictors) > 2)
            names = [other for other in names if other != name]
            scales.append(Scale.of(observations.design, name, transformed=True))
        self.panel.look_along(Slice(observations, tuple(scales)))
        self.guessing.follow(snapshot)
        self.footer_lines = guessing.LINES * bool(snapshot.guess)
        if self.spin.isChecked() != self._spinner.isActive():
            self._spinner.start() if self.spin.isChecked() else self._spinner.stop()
        return [self.panel]

    def caption(self) -> Caption:
        return fit_caption(self.snapshot, self.panel.cut.explanation or self.snapshot.tip(HINT))

    def readings(self) -> Mapping[str, float]:
        return {"elevation": math.degrees(self.panel.frame.elevation)}

    def paint_on_top(self, sketch: Sketch) -> None:
        super().paint_on_top(sketch)
        self.guessing.paint_score(sketch, self.canvas.room)

    def remark(self) -> str:
        return "" if self.snapshot.fit else str(self.snapshot.study.problem)

    def rest(self) -> None:
        super().rest()
        self._spinner.stop()

    def _turn(self) -> None:
        if not (self.handling.gesture or self.snapshot.drag):
            self.panel.frame.azimuth += SPIN_STEP
            self.canvas.stir(self.panel)

    def _look_edge_on(self) -> None:
        if self.canvas.panels and self.snapshot.fit:
            self.spin.setChecked(False)
            self.panel.look_edge_on()
            self.redraw()

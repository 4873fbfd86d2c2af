"""A step as a simple regression: what is projected, against the z that it is projected on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linexplorer.arrays import Matrix, Vector, thinned
from linexplorer.model.observations import Batch, Move
from linexplorer.theory.orthogonal_steps import Working
from linexplorer.wording import number
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.point_panel import FlatPanel
from linexplorer_app.plot.rows.swarm import Look, Stage
from linexplorer_app.plot.space.ticks import Ruler
from linexplorer_app.state.snapshot import Snapshot

SMALL = 0.15  # a remainder with less of the frame than this is followed in
HEADROOM = 0.25  # for the words about the slope


class Scatter(FlatPanel):
    working: Working
    progress = 1.0
    shows_excluded = False
    _ends: tuple[Matrix, Matrix] | None = None
    """The frame at the start and at the end of the step, where they differ."""

    def rulers(self) -> Sequence[Ruler]:
        working, (kind, j, k) = self.working, self.working.step
        if working.is_onto_ones:
            across = Ruler("row (the ones are all alike)", is_whole=True)
        else:
            across = Ruler(f"{working.label('z', k)}: what is left of {working.name(k)}")
        if kind != "remove":
            return across, Ruler(self.fit.model.response.label)
        return across, Ruler(f"what is left of {working.name(j)}")

    def subject(self) -> object:
        return super().subject(), self.working.step, self.working.basis.order

    def coordinates(self, batch: Batch) -> Matrix:
        z, height = self.working.points(batch, self.progress)
        across = batch.rows + 1.0 if self.working.is_onto_ones else z
        return np.array([across, height, self.working.level + self._slope * z])

    def look(self) -> Look:
        return Look([self.data_marker()], [self.residual_stroke()])

    def bounds(self) -> Matrix:
        """Room for the points before, during and after the step."""
        rows = self.observations.rows
        sample = self.observations.batch(thinned(rows, 2000))
        bounds, self._ends = super().bounds(), None
        if self.working.step.kind == "remove":
            before, after = (self.working.points(sample, end)[1] for end in (0, 1))
            every = np.concatenate([bounds[1], before, after])
            bounds[1] = every.min(), every.max()
            if np.ptp(after) < SMALL * np.ptp(every):
                reach = 1.25 * np.abs(after).max() * np.array([-1, 1])
                self._ends = bounds[1] + np.ptp(every) * np.array([-0.07, 0.07]), reach
        elif not self.working.is_onto_ones:
            ends = [*bounds[1], *(self.working.level + self.working.share * bounds[0])]
            bounds[1] = min(ends), max(ends) + HEADROOM * np.ptp(ends)
        return bounds

    def show(self, snapshot: Snapshot) -> None:
        super().show(snapshot)
        if self._ends and not self.frame.is_users:
            start, end = self._ends
            self.frame.box[1] = start * (1 - self.progress) + end * self.progress

    def stage(self, sketch: Sketch) -> Stage:
        stage = super().stage(sketch)
        return replace(stage, is_moving=True, sample_size=12_000) if self.progress < 1 else stage

    def move(self, shift: Vector) -> Move | None:
        return None if self.working.step.kind == "remove" else self.raising(shift[1], False)

    def paint_over(self, sketch: Sketch) -> None:
        theme, share = sketch.theme, self.working.share
        is_removal = self.working.step.kind == "remove"
        if is_removal:
            self._line(sketch, share, Stroke(theme.fit, 1.4, 0.6, (2, 2.5)))
        self._line(sketch, self._slope, Stroke(theme.fit, 2.2))
        is_wide = self.frame.area.width() > 230
        word = "mean" if self.working.is_onto_ones else "slope"
        text = f"{word} {number(self._slope, 4, share) if self._slope else 0}"
        if is_removal and self.progress:
            text += f", from {number(share)}"
        elif self.working.step.kind == "regress" and self.progress == 1 and is_wide:
            whole = self.fit.coef[self.working.basis.order[-1]]
            text += f"; in the full model, {number(whole, 4, share)}"
        corner = self.frame.area.left() + 8, self.frame.area.top() + 10
        sketch.text(
            corner,
            Words(text, theme.fit, 11, True).elided(self.frame.area.width() - 10),
            backed=True,
        )

    @property
    def _slope(self) -> float:
        """A projection that is removed dwindles, and one that is fitted grows."""
        is_removal = self.working.step.kind == "remove"
        return self.working.share * (1 - self.progress if is_removal else self.progress)

    def _line(self, sketch: Sketch, slope: float, stroke: Stroke) -> None:
        if self.working.is_onto_ones:
            self.line(sketch, 0.0, stroke, slope)
        else:
            self.line(sketch, slope, stroke, self.working.level)

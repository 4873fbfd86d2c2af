"""The data itself, along one or two predictors."""

from collections.abc import Callable, Sequence

import numpy as np

from linexplorer.analysis.slices import Mean, Slice
from linexplorer.analysis.truth import true_mean
from linexplorer.arrays import Matrix, Vector
from linexplorer.model.observations import Batch, Move
from linexplorer_app.plot.point_panel import PointPanel
from linexplorer_app.plot.space.frame import Follow
from linexplorer_app.plot.space.ticks import Ruler


class SlicePanel(PointPanel):
    is_kept_in_a_drag = True
    after_an_edit = Follow.GROW
    cut: Slice

    def look_along(self, cut: Slice) -> None:
        if cut != getattr(self, "cut", None):  # an equal one has its results cached
            self.cut, self._rulers = cut, Ruler.all_of(cut)

    def rulers(self) -> Sequence[Ruler]:
        return self._rulers

    def bounds(self) -> Matrix:
        """A few points get room to be dragged in."""
        bounds = super().bounds()
        return bounds + np.diff(bounds) * [-1, 1] / max(len(self.observations.rows), 5)

    def coordinates(self, batch: Batch) -> Matrix:
        # The adjustment is frozen on press, so that the point stays under the mouse.
        adjusting = self.snapshot.study.fit if self.is_dragged_in else self.snapshot.fit
        return self.cut.coordinates(batch, self.measured_from, self.snapshot.guess or adjusting)

    @property
    def measured_from(self) -> Mean | None:
        """The line that residuals are drawn to."""
        return self.snapshot.guess or (None if self.snapshot.hides_fit else self.snapshot.fit)

    def move(self, shift: Vector) -> Move:
        return self.cut.move(shift, self.snapshot.guess or self.snapshot.study.fit)

    def truth(self) -> Callable[[Batch], Vector] | None:
        document = self.snapshot.study.document
        return (
            true_mean(document.source.recipe, document.model) if self.snapshot.shows_truth else None
        )

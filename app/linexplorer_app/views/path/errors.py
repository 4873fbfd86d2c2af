"""The cross-validated error, with the two penalties that it suggests."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from linexplorer.arrays import Matrix, Vector
from linexplorer.model.method import Method
from linexplorer_app.plot.drawing.labels import Labels
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.space.handle import Handle
from linexplorer_app.plot.space.ticks import Ruler
from linexplorer_app.views.path.penalty import PenaltyPanel, PenaltyRuler

LEAST, SIMPLEST = "least error", "within 1 SE"


class Errors(PenaltyPanel):
    """It keeps its left edge, and what it shows across, in step with the plot above."""

    share = 0.0, 0.62, 1.0, 1.0
    overlap = 16  # the plot above has no title to put there

    def __init__(self, use: Callable[[Method], None], above: PenaltyPanel) -> None:
        super().__init__(use)
        self._above = above
        self._across = self.frame.box[0]

    def rulers(self) -> Sequence[Ruler]:
        return PenaltyRuler("Penalty λ", is_log=True), Ruler("CV error")

    def subject(self) -> object:
        return super().subject(), self.shown.validation is None

    def bounds(self) -> Matrix:
        span, found = self.span(), self.shown.validation
        if found is None:
            return np.array([span, [0, 1]])
        seen = np.log10(found.penalties) >= span[0]
        low, high = (found.error - found.se)[seen].min(), (found.error + found.se)[seen].max()
        # Where a small penalty predicts wildly, the valley must still be seen.
        high = min(high, 2 * (found.error[0] + found.se[0]))
        return np.array([span, [low - 0.12 * (high - low), high]])

    def arrange(self) -> None:
        above, frame = self._above.frame, self.frame
        leader = frame if np.array_equal(above.box[0], self._across) else above
        self._across = leader.box[0].copy()
        for each in (above, frame):
            each.box = np.array([self._across, each.box[1]])
        self._above.arrange()
        super().arrange()
        if gap := above.area.left() - frame.area.left():
            lead = self.inset - self._above.inset + gap
            self.inset, self._above.inset = max(lead, 0), max(-lead, 0)
            self._above.arrange()
            super().arrange()

    def handles(self) -> Sequence[Handle]:
        marks = self._marks().items()
        return [
            *super().handles(),
            *(Handle(k, at, self.drag_line, partial(self._use, to)) for k, (at, to) in marks),
        ]

    def curves(self) -> object:
        return self.shown.validation, self.shown.is_current

    def paint_curves(self, sketch: Sketch) -> None:
        if not (found := self.shown.validation):
            return
        theme, alpha = sketch.theme, 1.0 if self.shown.is_current else 0.4
        middle, low, high = (
            self.pixels(found.penalties, found.error + k * found.se) for k in (0, -1, 1)
        )
        with sketch.clipped(self.plotted):
            sketch.band(low, high, theme.held_out, 0.16 * alpha)
            sketch.curve(middle, Stroke(theme.held_out, 2, alpha))
        (least, _), (simplest, _) = self._marks().values()
        limit = high[1, found.penalties == found.best][0]
        rule = np.array([[least[0], least[0], simplest[0]], [least[1], limit, limit]])
        sketch.curve(rule, Stroke(theme.ink, 1, 0.6 * alpha, (3, 3)))

    def paint_marks(self, sketch: Sketch, x: float) -> None:
        theme, area = sketch.theme, self.frame.area
        labels = Labels(sketch, area)
        labels.keep_off(np.array([x, area.top()]), np.array([x, area.bottom()]))
        for (name, (at, _)), side in zip(self._marks().items(), (-1, 1), strict=False):
            radius, fill = 4 + (self.active_handle == name), theme.ink if side < 0 else theme.paper
            sketch.dots(at, Marker(radius, fill, theme.ink, 1.6))
            labels.put(at, Words(name, theme.ink, 11), (0.4 * side, side), 9, backed=True)

    def _marks(self) -> dict[str, tuple[Vector, Method]]:
        """Where each is, and the method that a click on it chooses."""
        if not (found := self.shown.validation):
            return {}
        places = self.pixels(found.penalties, found.error).T
        least, simplest = (places[found.penalties == k][0] for k in (found.best, found.simplest))
        name = self.shown.name
        return {LEAST: (least, Method(name)), SIMPLEST: (simplest, Method(name, found.simplest))}

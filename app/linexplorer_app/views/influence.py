"""Leverage against residual, with contours of Cook's distance."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from linexplorer.analysis import influence
from linexplorer.analysis.profiles import most_influential
from linexplorer.arrays import NO_ROWS, Matrix, Rows, Vector, contains
from linexplorer.model.observations import Batch, Move
from linexplorer_app.plot.drawing.labels import Labels
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.plot_view import DiagnosticPlot
from linexplorer_app.plot.point_panel import FlatPanel
from linexplorer_app.plot.space.ticks import Ruler

STEPS = np.linspace(0, 1, 120) ** 2  # closest where the contours bend most


class _Panel(FlatPanel):
    is_kept_in_a_drag = True
    shows_excluded = False
    digest: Rows | None

    def rulers(self) -> Sequence[Ruler]:
        return Ruler("Leverage"), Ruler("Standardised residual")

    def coordinates(self, batch: Batch) -> Matrix:
        measures = influence.Influence(self.fit, batch)
        # A row of leverage 1 has no standardised residual, but the fit passes through it.
        return np.array(
            [measures.leverage, np.where(measures.leverage == 1, 0, measures.standardised)]
        )

    def bounds(self) -> Matrix:
        (_, most), residuals = super().bounds()
        reach = max(np.abs(residuals).max(), 2)
        return np.array([[0, most], [-reach, reach]])

    def move(self, shift: Vector) -> Move:
        return self.raising(shift[1] * self.resting_fit.sigma)

    def _paint_contours(self, sketch: Sketch, labels: Labels) -> None:
        theme, ((start, stop), heights) = sketch.theme, self.frame.box
        self.line(sketch, 0.0, Stroke(theme.muted, 1, 0.6))
        rank, reach, stop = self.fit.rank, np.abs(heights).max(), np.clip(stop, 1e-300, 1)
        distances = [0.5, 1.0]
        # Where those are off screen, 4/n is the other rule of thumb; in large data it is too low.
        corner = heights[1] ** 2 * stop / (rank * max(1 - stop, 1e-300))
        if corner < 0.5 and self.fit.n > 9:
            distances = [float(f"{max(4 / self.fit.n, corner / 20):.0e}")]
        for distance, labelled in zip(distances, (1, -1), strict=False):
            entry = distance * rank / (reach**2 + distance * rank)  # into the plot
            h = np.interp(STEPS, [0, 1], [max(start, entry), stop])
            z = np.sqrt(distance * rank * (1 - h) / h)
            for side in (z, -z) * bool(entry < stop):
                sketch.curve(
                    self.frame.pixels(np.array([h, side])), Stroke(theme.fit, 1, 0.8, (4, 3))
                )
            words = Words(f"D = {distance:g}".replace("e-0", "e-").replace("-", "−"), theme.fit, 11)
            labels.put(self.frame.pixel(h[-3], labelled * z[-3]), words, (-1, 0), 0, backed=True)

    def paint_over(self, sketch: Sketch) -> None:
        labels = Labels(sketch, self.frame.area)
        self._paint_contours(sketch, labels)
        self._name(sketch, labels, are_held=False)

    def paint_held(self, sketch: Sketch) -> None:
        self._name(sketch, Labels(sketch, self.frame.area), are_held=True)

    def _name(self, sketch: Sketch, labels: Labels, are_held: bool) -> None:
        table = self.snapshot.study.table
        rows = NO_ROWS if self.digest is None else table.rows_of(self.digest)
        rows = rows[contains(self.snapshot.held, rows) == are_held]
        places = {row: at for row in rows.tolist() if (at := self.position_of(row)) is not None}
        for x, y in places.values():
            labels.reserve(QRectF(x - 5, y - 5, 10, 10))
        for row, at in places.items():
            words = Words(table.name_of_row(row), sketch.theme.ink, 11)
            labels.put(at, words, (-1, 0), 9, backed=True)


class InfluenceView(DiagnosticPlot):
    name, title = "influence", "Influence"
    needs_least_squares = True
    panel_type = _Panel
    hint = "Rows beyond a contour of Cook's distance D move the fit most"
    digest = staticmethod(most_influential)

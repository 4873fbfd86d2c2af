"""What other views ask the scatter plot to point out."""

import numpy as np

from linexplorer.arrays import Vector
from linexplorer.model.observations import Batch
from linexplorer.theory.hat import hat_row
from linexplorer.wording import number
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.fits.slice_panel import SlicePanel

SIZES = 12


def paint_weights(sketch: Sketch, panel: SlicePanel, row: int) -> None:
    """The area of each disc is that row's weight in the fitted value of `row`."""
    theme, batch = sketch.theme, panel.few_rows()
    weights, pixels = hat_row(panel.fit.ordinary, row, batch), panel.place(batch)[0]
    sizes = np.round(SIZES * np.sqrt(np.abs(weights) / np.abs(weights).max()))
    largest = 20 if len(batch) <= 40 else 12
    for size in range(1, SIZES + 1):
        radius = 2 + largest * size / SIZES
        adding = Marker(radius, theme.fit, theme.fit, 1, 0.4)
        sketch.dots(pixels[:2, (sizes == size) & (weights > 0)], adding)
        subtracting = Marker(0.75 * radius, theme.data, theme.data, 1, 0.3, outline=2)
        sketch.dots(pixels[:2, (sizes == size) & (weights < 0)], subtracting)
    x, _, foot = panel.place(panel.snapshot.rows_now(np.array([row])))[0][:, 0]
    sketch.dots((x, foot), Marker(5.5, theme.selection, theme.ink, 1.4, outline=3))


def weights_hint(panel: SlicePanel, row: int) -> str:
    own = hat_row(panel.fit.ordinary, row, panel.snapshot.rows_now(np.array([row])))[0]
    return f"Weights in the ŷ at ◆: discs add, squares subtract; its own is {number(own, 3)}"


def paint_coefficient(sketch: Sketch, panel: SlicePanel, column: int | None) -> None:
    """The intercept as the height at zero, and a slope as a rise over a run."""
    theme, fit, cut, (low, high) = sketch.theme, panel.fit, panel.cut, panel.frame.box[0]

    def on_line(x: Vector) -> tuple[Batch, Vector]:
        batch = cut.at([x])
        return batch, panel.frame.pixels(np.array([x, cut.shown(fit.fitted_in(batch))]))

    if fit.model.intercept and column in (0, None) and not (cut.held or cut.scales[0].levels):
        at = on_line(np.array([np.clip(0.0, low, high)]))[1][:, 0]
        sketch.dots(at, Marker(7, theme.selection, theme.ink, 1.4))
        where = "" if low <= 0 <= high else ", off the plot at 0"
        words = Words(f"intercept {number(fit.coef[0])}{where}", theme.ink, 12, True)
        side = 1 if high > 0 else -1
        sketch.text(at + np.array([12 * side, -12]), words, (side < 0, 0.5), backed=True)
    batch, ends = on_line(low + (high - low) * np.array([0.4, 0.6]))
    varies = np.ptp(batch.matrix[:-1], axis=1) > 0
    if varies.any() if column is None else varies[column]:
        corner = np.array([ends[0, 1], ends[1, 0]])
        step = np.column_stack([ends[:, 0], corner, ends[:, 1]])
        sketch.curve(step, Stroke(theme.selection, 6))
        sketch.curve(step, Stroke(theme.ink, 1.4))

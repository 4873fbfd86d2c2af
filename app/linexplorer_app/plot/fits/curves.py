"""A fit drawn along one predictor: its curves, their bands and their legend."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QRectF

from linexplorer.analysis.inference import Inference
from linexplorer.analysis.prediction import bands
from linexplorer.analysis.slices import Scale, Slice
from linexplorer.arrays import Matrix, Vector
from linexplorer.model.observations import Batch
from linexplorer_app.plot.drawing.labels import Labels
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.space.axes import Axes
from linexplorer_app.theme import Theme

STEPS = 7 * 17 + 1
BAR = 0.36  # half the width of a level's bar


class Curve:
    """The made-up rows along the visible stretch of one group's curve."""

    def __init__(self, cut: Slice, axes: Axes, level: float | None = None) -> None:
        self._cut, self._axes = cut, axes
        (scale,) = cut.scales
        if scale.levels:
            at, self._x = level_bars(scale)
        else:
            at = self._x = np.linspace(axes.box[0, 0], axes.box[0, 1], STEPS)
        self.batch = cut.at([at], level)

    def paint(self, sketch: Sketch, mean: Callable[[Batch], Vector], *strokes: Stroke) -> None:
        points = _thinned(self._pixels(mean(self.batch)))
        for stroke in strokes:
            sketch.curve(points, stroke)

    def label(self, labels: Labels, mean: Callable[[Batch], Vector], words: Words) -> None:
        label_curve(labels, self._axes, self._pixels(mean(self.batch)), words)

    def paint_bands(
        self, sketch: Sketch, inference: Inference, colour: str, mean: bool, new: bool
    ) -> None:
        _, *limits = (self._pixels(values) for values in bands(inference, self.batch))
        for is_wanted, (low, high), alpha in ((new, limits[2:], 0.07), (mean, limits[:2], 0.17)):
            if is_wanted:
                sketch.band(low, high, colour, alpha)
        for edge in limits[2:] if new else ():
            sketch.curve(_thinned(edge), Stroke(colour, 1, 0.7, (5, 4)))

    def _pixels(self, response: Vector) -> Matrix:
        return self._axes.pixels(np.array([self._x, self._cut.shown(response)]))


def truth_stroke(theme: Theme) -> Stroke:
    return Stroke(theme.truth, 2, 1, (5, 3))


def level_bars(scale: Scale) -> tuple[Vector, Vector]:
    """Where to find the height of each level's bar, and where to draw it, with a gap after each."""
    at = (np.arange(len(scale.codes))[:, None] + [-BAR, BAR, 0]).ravel()
    return at, np.where(np.arange(len(at)) % 3 == 2, np.nan, at)


def holding_bands(
    bounds: Matrix, cut: Slice, levels: Sequence[float | None], inference: Inference, new: bool
) -> Matrix:
    """Tall enough for the bands too, as long as the points keep a third of the height."""
    (scale,), ((left, right), (low, high)) = cut.scales, bounds
    with np.errstate(all="ignore"):
        x = level_bars(scale)[0] if scale.levels else np.linspace(left, right, 9)
        edges = [bands(inference, cut.at([x], level))[1 : 5 if new else 3] for level in levels]
        heights = cut.shown(np.ravel(edges)).clip(2 * low - high, 2 * high - low)
    heights = np.append(heights, [low, high])
    return np.array([bounds[0], [np.fmin.reduce(heights), np.fmax.reduce(heights)]])


def _thinned(points: Matrix) -> Matrix:
    """A straight line needs few points, and wide lines are slow to draw."""
    y = points[1]
    is_straight = len(y) == STEPS and np.abs(y[2:] - 2 * y[1:-1] + y[:-2]).max() < 1e-4
    return points[:, :: 17 if is_straight else 1]


def label_curve(labels: Labels, axes: Axes, points: Matrix, words: Words) -> None:
    """Near where the curve leaves the plot."""
    (x, y), area = points, axes.area.adjusted(24, 14, -24, -14)
    inside = (x > area.left()) & (x < area.right()) & (y > area.top()) & (y < area.bottom())
    if inside.any():
        labels.put(points[:, np.flatnonzero(inside)[-1]], words, (-0.6, -1), 4, backed=True)


class Legend:
    """It keeps to the corner in which it covers the fewest points."""

    def __init__(self) -> None:
        self.box = QRectF()
        self._corner = 0

    def paint(
        self,
        sketch: Sketch,
        axes: Axes,
        entries: Sequence[tuple[Marker, str]],
        avoid: Matrix | None,
    ) -> None:
        """With no pixels to `avoid`, it stays in its corner."""
        most = max(int(axes.area.height() - 20) // 34, 2)
        most += len(entries) == most + 1  # "and 1 more" would take as much room
        shown = [Words(text, sketch.theme.ink, 11).elided(120) for _, text in entries[:most]]
        if len(entries) > most:
            shown.append(Words(f"and {len(entries) - most} more", sketch.theme.muted, 11))
        width, height = max(words.width for words in shown) + 30, 17 * len(shown) + 6
        area = axes.area.adjusted(8, 6, -8 - width, -6 - height)
        corners = area.topLeft(), area.topRight(), area.bottomRight(), area.bottomLeft()
        boxes = [QRectF(corner.x(), corner.y(), width, height) for corner in corners]
        if avoid is not None:
            self._corner = int(np.argmin([_covered(box, avoid) for box in boxes]))
        self.box = box = boxes[self._corner]
        sketch.card(box, 0.88, edged=True)
        for line, words in enumerate(shown):
            middle = box.top() + 11.5 + 17 * line
            if line < most:
                marker = entries[line][0]._replace(radius=4, alpha=1.0)
                sketch.dots((box.left() + 12, middle), marker)
            sketch.text((box.left() + 23, middle), words)


def _covered(box: QRectF, pixels: Matrix) -> int:
    (x, y), box = pixels[:2], box.adjusted(-5, -5, 5, 5)
    return int(((x > box.left()) & (x < box.right()) & (y > box.top()) & (y < box.bottom())).sum())

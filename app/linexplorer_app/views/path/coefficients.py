"""A named curve for each coefficient."""

from collections.abc import Callable, Sequence

import numpy as np

from linexplorer.arrays import Matrix, Rows, Vector
from linexplorer.choosing.path import PenaltyPath
from linexplorer.model.method import Method
from linexplorer.wording import number
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.memo import Stillness
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.space.handle import REACH
from linexplorer_app.plot.space.ticks import Ruler
from linexplorer_app.views.path.penalty import PenaltyPanel, PenaltyRuler

MOST_NAMED, NAME_HEIGHT = 12, 14


class Coefficients(PenaltyPanel):
    share = 0.0, 0.0, 1.0, 0.62

    def __init__(self, use: Callable[[Method], None]) -> None:
        super().__init__(use)
        self._stillness = Stillness()

    def rulers(self) -> Sequence[Ruler]:
        return PenaltyRuler("", is_log=True), Ruler("Coefficient × SD")

    def bounds(self) -> Matrix:
        heights = self.shown.path.standardised if self.shown.path else np.zeros(1)
        low, high = min(heights.min(), 0), max(heights.max(), 0)
        return np.array([self.span(), [low, high + 0.06 * (high - low)]])  # room for the grip

    def curves(self) -> object:
        path = self.shown.path
        if not (path and self.snapshot.drag):
            return path
        penalties = np.repeat(path.penalties, path.standardised.shape[1])
        return self._stillness.key(self.pixels(penalties, path.standardised.ravel()))

    def paint_curves(self, sketch: Sketch) -> None:
        if not (path := self.shown.path):
            return
        theme, area, named = sketch.theme, self.frame.area, self._named(path)
        with sketch.clipped(self.plotted):
            zero = self.frame.pixel(0, 0)[1]
            sketch.segments((area.left(), zero), (area.right(), zero), Stroke(theme.muted), False)
            for j in np.setdiff1d(_penalised(path), named):
                sketch.curve(self._curve(path, j), Stroke(theme.faint))
            for j in named:
                sketch.curve(self._curve(path, j), Stroke(self._colour(j), 1.8))
        ends = np.array([self._height_at(path, j, self.start) for j in named])
        places = _spread_out(ends, area.top() + 8, area.bottom() - 8)
        labels = [Words(path.fit.design.columns[j].label, theme.ink, 11) for j in named]
        names = _shortened(labels, self.start - area.left() - 13)
        for j, name, end, place in zip(named, names, ends, places, strict=True):
            if area.top() <= end <= area.bottom():
                sketch.text((self.start - 12, place), name, (1, 0.5), backed=True)
                leader = np.array(
                    [[self.start - 10, self.start - 6, self.start], [place, place, end]]
                )
                sketch.curve(leader, Stroke(self._colour(j), 1.2))

    def paint_marks(self, sketch: Sketch, x: float) -> None:
        path, fit, theme = self.shown.path, self.snapshot.fit, sketch.theme
        if not (path and fit):
            return
        if (pointed := self._pointed_at(path)) is not None and self.pointer is not None:
            with sketch.clipped(self.plotted):
                sketch.curve(self._curve(path, pointed), Stroke(theme.ink, 2.4))
            text = f"{fit.design.columns[pointed].label}: {number(fit.coef[pointed])} now"
            side = float(self.pointer[0] > self.frame.area.center().x())
            at = self.pointer + np.array([10 - 20 * side, -12])
            sketch.text(at, Words(text, theme.ink, 11, True), (side, 0.5), backed=True)
        if self.penalty:
            heights = fit.coef * fit.standardised.spreads
            for j in self._named(path):
                y = self.frame.pixel(0, heights[j])[1]
                fill = self._colour(j) if heights[j] else theme.paper
                sketch.dots((x, y), Marker(3.5, fill, theme.paper if heights[j] else theme.muted))
        if not self.snapshot.is_figure:
            grip = Marker(6, theme.paper, theme.fit, 2.2, outline=3)
            sketch.dots((x, self.frame.area.top() + 9), grip)

    def _named(self, path: PenaltyPath) -> Rows:
        """Those that matter most along the whole path, as many as there is room to name."""
        columns = _penalised(path)
        most = min(MOST_NAMED, max(int(self.frame.area.height() // (NAME_HEIGHT + 2)), 1))
        weight = np.abs(path.standardised[:, columns]).sum(axis=0)
        return np.sort(columns[np.argsort(-weight, kind="stable")[:most]])

    def _colour(self, j: int) -> str:
        colours = self.snapshot.theme.groups
        return colours[(j - self.snapshot.study.document.model.intercept) % len(colours)]

    def _curve(self, path: PenaltyPath, j: int) -> Matrix:
        return self.pixels(path.penalties, path.standardised[:, j])

    def _height_at(self, path: PenaltyPath, j: int, x: float) -> float:
        return float(np.interp(x, *self._curve(path, j)[:, ::-1]))

    def _pointed_at(self, path: PenaltyPath) -> int | None:
        if self.pointer is None or self.active_handle or self.snapshot.is_moving:
            return None
        (x, y), columns = self.pointer, _penalised(path)
        gaps = np.abs([self._height_at(path, j, max(x, self.start)) - y for j in columns])
        return int(columns[gaps.argmin()]) if gaps.min(initial=REACH) < REACH else None


def _penalised(path: PenaltyPath) -> Rows:
    return np.flatnonzero(path.fit.standardised.spreads)


def _shortened(names: list[Words], width: float) -> list[Words]:
    """Those that would then read alike keep their ends, where the columns of one term differ."""
    names = [name.shrunk(width, 9) for name in names]
    heads = [name.elided(width).text for name in names]
    for k, name in enumerate(names):
        if heads.count(heads[k]) > 1:
            end = name._replace(text=name.text[-4:])
            names[k] = name._replace(text=name.elided(width - end.width).text + end.text)
    return [name.elided(width + 1) for name in names]


def _spread_out(heights: Vector, top: float, bottom: float) -> Vector:
    """Places for names near their heights, in the same order and a line apart."""
    order, places = heights.argsort(), np.empty(len(heights))
    steps = NAME_HEIGHT * np.arange(len(heights))
    level = heights[order] - steps
    down, up = np.maximum.accumulate(level), np.minimum.accumulate(level[::-1])[::-1]
    places[order] = ((down + up) / 2).clip(top, bottom - steps.max(initial=0)) + steps
    return places

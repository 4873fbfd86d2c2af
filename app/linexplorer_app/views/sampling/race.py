"""The Gauss–Markov race: a lane for each estimator, with its estimates and its numbers."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from linexplorer.arrays import Matrix, Vector
from linexplorer.theory.sampling.gauss_markov import THEOREM, Entrant, Race
from linexplorer.wording import count, number, share
from linexplorer_app.plot.chart import ChartPanel
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.fits.curves import truth_stroke
from linexplorer_app.plot.space.axes import RIGHT_ROOM, TICK_ROOM, TITLE_ROOM
from linexplorer_app.plot.space.ticks import Ruler
from linexplorer_app.views.sampling.captions import verdict
from linexplorer_app.views.sampling.marks import coefficient_name, paint_bars, tally

MARGIN, AXIS_GUTTER = 12, TITLE_ROOM + 35
HEADER_ROOM, NAME_ROOM, ONE_LINE, TWO_LINES = 34, 160, 16, 30
NO_TICKS = Ruler("", levels=("",))


class Lanes(ChartPanel):
    """Exact numbers stand over simulated ones; in a low view, in place of them.

    Where the plot has no room, the two stand side by side.
    """

    race: Race

    def rest(self) -> None:
        super().rest()
        vars(self).pop("race", None)  # it holds the basis, which is as large as the data

    def rulers(self) -> Sequence[Ruler]:
        return Ruler(coefficient_name(self.race.space.fit, self.race.column)), NO_TICKS

    def subject(self) -> object:
        return super().subject(), self.race.scenario

    def bounds(self) -> Matrix:
        reach = 5.5 * self.race.unit * np.sqrt(self.race.entrants[0].variance)
        return np.array([[self.race.truth - reach, self.race.truth + reach], [1, 2]])

    def arrange(self) -> None:
        room, theme = self.room.adjusted(MARGIN, 0, -MARGIN, 0), self.snapshot.theme
        size = 13 if room.width() > 600 and room.height() > 330 else 11
        sentences = (
            Words(THEOREM, theme.ink, size, True),
            Words(verdict(self.race), theme.ink, size),
        )
        self._lines = [line for words in sentences for line in words.wrapped(room.width())]
        top = room.top() + len(self._lines) * (size + 5) * (1 if size > 11 else 0.9) + HEADER_ROOM
        lanes, axis_room = len(self.race.entrants), TITLE_ROOM + TICK_ROOM
        height = (room.bottom() - top - axis_room) / lanes
        self._has_plot = height >= ONE_LINE and room.width() > 500
        self._is_stacked = self._has_plot and height >= TWO_LINES
        self._table = QRectF(room.left(), top, room.width(), room.bottom() - top)
        self._table.adjust(0, 0, 0, -axis_room * self._has_plot)
        names = NAME_ROOM if self._has_plot else 138
        self._cell = min(0.11 * room.width(), 88) if self._has_plot else (room.width() - names) / 6
        plot = self._table.adjusted(names - AXIS_GUTTER, -4, RIGHT_ROOM - 4 * self._cell, axis_room)
        self.frame.arrange(plot, True)

    def paint(self, sketch: Sketch) -> None:
        for k, words in enumerate(self._lines):
            step = (self._table.top() - HEADER_ROOM - self.room.top()) / len(self._lines)
            sketch.text((self._table.left(), self.room.top() + step * (k + 0.5)), words)
        if self._has_plot:
            super().paint(sketch)
        self._paint_header(sketch)
        for k, entrant in enumerate(self.race.entrants):
            lane, theme = self._lane(k), sketch.theme
            rule = Stroke(theme.grid if k and entrant.is_unbiased else theme.faint)
            sketch.segments((lane.left(), lane.top()), (lane.right(), lane.top()), rule, False)
            self._paint_name(sketch, lane, entrant)
            self._paint_numbers(sketch, lane, entrant)

    def paint_chart(self, sketch: Sketch) -> None:
        """Each lane's histogram has its own height. The bar under it is the exact mean ± sd."""
        theme, area = sketch.theme, self.frame.area
        above, below = (5, 8) if self._is_stacked else (2, 5)
        for k, entrant in enumerate(self.race.entrants):
            lane, sd = self._lane(k).adjusted(0, above, 0, -below), np.sqrt(entrant.variance)
            if entrant.misses is not None:
                size = np.sqrt(entrant.mean_squared_error) if np.isnan(sd) else sd
                left, right, counts = tally(entrant.misses, 0, size, entrant.drawn)
                floor = np.full_like(counts, lane.bottom())
                tops = floor - lane.height() * counts / counts.max()
                edges = np.array([self._across(left), self._across(right), tops, floor])
                paint_bars(sketch, edges, theme.muted if k else theme.fit, 0.5)
            (low, high), y = self._across(entrant.bias + np.array([-sd, sd])), lane.bottom() + 3
            sketch.segments((low, y), (high, y), Stroke(theme.ink, 2))
        (x,) = self._across(np.zeros(1))
        sketch.segments((x, area.top()), (x, area.bottom()), truth_stroke(theme))

    def _across(self, misses: Vector) -> Vector:
        pixels: Vector = self.frame.pixels(self.race.truth + self.race.unit * misses[None])[0]
        return pixels

    def _lane(self, k: int) -> QRectF:
        table, height = self._table, self._table.height() / len(self.race.entrants)
        return QRectF(table.left(), table.top() + k * height, table.width(), height)

    @property
    def _unit(self) -> float:
        """The data's own, unless its square is beyond the range of numbers."""
        return self.race.unit if 1e-140 < self.race.unit < 1e140 else 1.0

    def _paint_header(self, sketch: Sketch) -> None:
        theme, table, cell = sketch.theme, self._table, self._cell
        upper, lower = table.top() - 22, table.top() - 9

        def write(place: float, y: float, text: str, colour: str, bold: bool = False) -> None:
            sketch.text((table.right() - place * cell, y), Words(text, colour, 11, bold), (1, 0.5))

        if self._unit != self.race.unit:
            sketch.text((table.left(), lower), Words("In standard errors", theme.muted, 11))
        if not self._has_plot:
            for place, name in ((4, "Variance"), (2, "Bias"), (0, "Mean sq. error")):
                write(place, upper, name, theme.ink, True)
                write(place + 1, lower, "exact", theme.ink)
                write(place, lower, "drawn", theme.muted)
            return
        for place, name in enumerate(("MSE ratio", "MSE", "Bias", "Variance")):
            write(place, lower, name, theme.ink, True)
        which = "and under it simulated" if self._is_stacked else "but simulated in the last row"
        write(0, upper, f"exact, {which}", theme.muted)
        (x,) = self._across(np.zeros(1))
        if self.frame.area.left() < x < self.frame.area.right():
            sketch.text((x, lower), Words("truth", theme.truth, 11, True), (0.5, 0.5))

    def _paint_name(self, sketch: Sketch, lane: QRectF, entrant: Entrant) -> None:
        theme, first, middle = sketch.theme, self.race.entrants[0], lane.center().y()
        name = Words(entrant.name, theme.fit if entrant is first else theme.ink)
        if not self._is_stacked:
            sketch.text((lane.left(), middle), name._replace(size=11))
            return
        kind = "not linear" if entrant.weights is None else "linear, unbiased"
        if entrant.drawn < first.drawn:
            kind += f"; {count(entrant.drawn, 'sample')}"
        if not entrant.is_unbiased:
            factor = share(np.sqrt(entrant.variance / first.variance), decimals=2)
            kind = f"× {factor}, tuned to the truth"
        sketch.text((lane.left(), middle - 7.5), name)
        sketch.text((lane.left(), middle + 7.5), Words(kind, theme.muted, 11).shrunk(NAME_ROOM, 9))

    def _paint_numbers(self, sketch: Sketch, lane: QRectF, entrant: Entrant) -> None:
        """Bold are the least variance that the theorem is about, and the least error of all."""
        race, theme, is_stacked = self.race, sketch.theme, self._is_stacked
        has_plot, main_line = self._has_plot, int(entrant.weights is None)
        first, powers = race.entrants[0], np.array([2, 1, 2])
        likes = np.append((self._unit * np.sqrt(first.variance)) ** powers, 1.0)
        has_least_error = entrant is race.least_error
        wins = entrant is race.least_variance, False, has_least_error, has_least_error
        pairs = (entrant.exact, first.exact), (entrant.simulated, first.simulated)
        for line, (own, rival) in enumerate(pairs):
            if has_plot and not is_stacked and line != main_line:
                continue
            values = np.append(own * self._unit**powers, own[2] / rival[2])
            for k, value in enumerate(values[: 3 + has_plot].tolist()):
                text = number(value, 3, like=max(likes[k], abs(value) / 10)) if value else "0"
                is_bold = wins[k] and line == main_line
                colour = theme.muted if line and not is_bold else theme.ink
                words = Words(text, colour, 11 + is_stacked, is_bold).shrunk(self._cell - 4, 8)
                place = 3 - k if has_plot else 5 - 2 * k - line
                rise = (15 * line - 7.5) * is_stacked
                at = lane.right() - place * self._cell, lane.center().y() + rise
                sketch.text(at, words, (1, 0.5))

"""What the four pictures of the samples have in common."""

from abc import abstractmethod

import numpy as np

from linexplorer.arrays import Vector
from linexplorer.fitting.fit import Fit
from linexplorer.theory.sampling.populations import Population
from linexplorer.theory.sampling.refits import Samples
from linexplorer.wording import number
from linexplorer_app.plot.chart import ChartPanel
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.space.axes import TITLE_ROOM
from linexplorer_app.plot.space.ticks import Ruler

HEADING_ROOM = 22
MOST_LINES = 100
ENOUGH = 50  # samples to judge their spread by
NEAR = 12  # standard deviations; a mark that is further off would squash the picture


class SampleChart(ChartPanel):
    samples: Samples
    column: int
    partner: int

    def take(self, samples: Samples, column: int, partner: int) -> None:
        self.samples, self.column, self.partner = samples, column, partner

    def rest(self) -> None:
        super().rest()
        vars(self).pop("samples", None)  # they hold the basis, which is as large as the data

    @abstractmethod
    def heading(self) -> tuple[str, str]:
        """What it finds, and a detail for where there is room."""

    @property
    def population(self) -> Population:
        return self.samples.population

    @property
    def fit(self) -> Fit:
        return self.population.space.fit

    @property
    def is_shuffled(self) -> bool:
        return self.population.tested is not None

    def subject(self) -> object:
        return super().subject(), self.fit.model, self.population.meaning

    def arrange(self) -> None:
        """A small chart gives the room of its axis titles to the picture."""
        room, rulers = self.room.adjusted(0, HEADING_ROOM, 0, 0), tuple(self.rulers())
        if room.height() < 150:
            room.adjust(6 - TITLE_ROOM, 0, 0, TITLE_ROOM)
            rulers = tuple(Ruler("", r.levels, r.is_date, is_whole=r.is_whole) for r in rulers)
        self.frame.rulers = rulers
        self.frame.arrange(room, self.is_steady)

    def paint(self, sketch: Sketch) -> None:
        super().paint(sketch)
        (finding, detail), theme = self.heading(), sketch.theme
        left, right = self.room.left() + 12, self.room.right() - 4
        runs = [Words(finding, theme.ink, bold=True), Words(f"  {detail}", theme.muted)]
        has_room = runs[0].width + runs[1].width <= right - left
        sketch.line_of_text(left, self.room.top() + 14, runs[: 1 + has_room], right)

    def scale(self, column: int) -> float:
        """The theory's standard deviation, unless the samples plainly spread further."""
        sd, spread = float(self.population.sd[column]), self.samples.spread(column)
        return spread if len(self.samples) >= ENOUGH and spread > 1.3 * sd else sd

    def reach(self, column: int, sds: float) -> Vector:
        """Where an estimate mostly falls, with the truth and the data's own if they are near."""
        centre, sd = self.population.expected[column], self.scale(column)
        marks = np.array([self.population.truth[column], self.fit.coef[column]])
        ends = [centre - sds * sd, centre + sds * sd, *marks[np.abs(marks - centre) < NEAR * sd]]
        return np.array([min(ends), max(ends)])

    def paint_mark(
        self, sketch: Sketch, value: float, name: str, stroke: Stroke, line: int
    ) -> None:
        """An upright line with its name; or the name and an arrow, if it lies beyond the edge."""
        area, x = self.frame.area, float(self.frame.pixel(value)[0])
        if area.left() <= x <= area.right():
            sketch.segments((x, area.top()), (x, area.bottom()), stroke)
        else:
            name = f"← {name} {number(value)}" if x < area.left() else f"{name} {number(value)} →"
        words = Words(name, stroke.colour, 11, bold=True)
        x = min(max(x, area.left()), area.right())
        left = x + 6 if x + words.width + 8 < area.right() else x - words.width - 6
        sketch.text((left, area.top() + 8 + 15 * line), words, backed=True)

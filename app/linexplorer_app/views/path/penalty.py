"""What both plots have: the penalty across, and the line that sets it."""

import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPixmap

from linexplorer.arrays import Matrix, Vector
from linexplorer.choosing.path import PenaltyPath
from linexplorer.fitting.validation import Validation
from linexplorer.model.method import Method
from linexplorer_app.plot.chart import ChartPanel
from linexplorer_app.plot.drawing.memo import Memo
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.space.handle import Handle
from linexplorer_app.plot.space.ticks import Ruler, Ticks

GUTTER = 0.24  # the share of the width that is kept for the names of the curves
LINE = "The penalty"


@dataclass(frozen=True)
class Shown:
    name: str
    path: PenaltyPath | None = None
    validation: Validation | None = None
    is_current: bool = False


class PenaltyRuler(Ruler):
    """The gutter stands for no penalty at all, so it has no ticks."""

    def ticks(self, low: float, high: float, pixels: float, upright: bool = False) -> Ticks:
        return super().ticks(low + GUTTER * (high - low), high, (1 - GUTTER) * pixels, upright)


class PenaltyPanel(ChartPanel):
    """The line rests at the edge of the gutter when there is no penalty."""

    shown: Shown
    is_opaque = True
    overlap = 0
    inset = 0.0
    """How far it is moved in from the left, to line up with the other plot."""

    def __init__(self, use: Callable[[Method], None]) -> None:
        super().__init__()
        self._use = use
        self._backdrop: Memo[QPixmap] = Memo()

    @abstractmethod
    def curves(self) -> object:
        """What `paint_curves` shows. It is only called again when this changes."""

    @abstractmethod
    def paint_curves(self, sketch: Sketch) -> None:
        """What stays as it is while the line is dragged."""

    @abstractmethod
    def paint_marks(self, sketch: Sketch, x: float) -> None:
        """What goes on top of the line, which is at `x`."""

    @property
    def penalty(self) -> float:
        fit = self.snapshot.fit
        return (fit and fit.method.is_penalised and fit.method.penalty) or 0.0

    @property
    def start(self) -> float:
        """The pixel at which the curves begin."""
        return round(self.frame.area.left() + GUTTER * self.frame.area.width())

    @property
    def plotted(self) -> QRectF:
        return self.frame.area.adjusted(self.start - self.frame.area.left(), 0, 0, 0)

    def subject(self) -> object:
        fit, shown = self.snapshot.fit, self.shown
        return super().subject(), fit and fit.ordinary.model, shown.name, shown.path is None

    def arrange(self) -> None:
        room = self.room.adjusted(self.inset, -self.overlap, 0, 0)
        self.frame.arrange(room, self.is_steady)

    def span(self) -> list[float]:
        """The bounds across: where the coefficients change, and all that is marked."""
        path, found = self.shown.path, self.shown.validation
        if path is None:
            return [-3.0, 0.0]
        marked = [self.penalty, *([found.best, found.simplest] if found else [])]
        logs = np.log10([*path.changing(), *filter(None, marked)])
        return [logs.min() - 0.95 * GUTTER * np.ptp(logs), logs.max()]

    def pixels(self, penalties: Vector, heights: Vector) -> Matrix:
        return self.frame.pixels(np.array([np.log10(penalties), heights]))

    def handles(self) -> Sequence[Handle]:
        x, area = self._line(), self.frame.area
        extent = np.array([[x, x], [area.top(), area.bottom()]])
        return [Handle(LINE, np.array([x, area.top() + 8]), self.drag_line, extent=extent)]

    def drag_line(self, to: Vector, _: object) -> None:
        if to[0] <= self.start:
            self._use(Method())
        else:
            log = np.clip(self.frame.point_at(to)[0], -300, min(self.frame.box[0, 1], 300))
            self._use(Method(self.shown.name, float(f"{10**log:.3g}")))

    def paint_ground(self, sketch: Sketch) -> None:
        def paint(still: Sketch) -> None:
            self.frame.paint(still)
            with still.clipped(self.frame.area):
                self.paint_curves(still)

        key = self.curves(), self.frame.state
        sketch.backdrop(self._backdrop, key, self.room.adjusted(0, -self.overlap, 0, 0), paint)

    def paint_chart(self, sketch: Sketch) -> None:
        area, x = self.frame.area, self._line()
        if self.penalty or not self.snapshot.is_figure:
            width = 3 if self.active_handle == LINE else 2
            stroke = Stroke(sketch.theme.fit, width, 1.0 if self.penalty else 0.5)
            sketch.segments((x, area.top()), (x, area.bottom()), stroke, smooth=False)
        self.paint_marks(sketch, x)

    def _line(self) -> float:
        if not self.penalty:
            return self.start
        return float(self.frame.pixel(math.log10(self.penalty))[0])

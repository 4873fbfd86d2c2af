"""A flat plot of something other than rows."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from linexplorer.arrays import Matrix
from linexplorer_app.plot.drawing.sketch import Sketch
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.space.axes import Axes
from linexplorer_app.plot.space.frame import Follow
from linexplorer_app.plot.space.ticks import Ruler
from linexplorer_app.state.snapshot import Snapshot


class ChartPanel(Panel):
    """Its frame keeps still while anything is dragged, and follows `bounds` afterwards."""

    def __init__(self) -> None:
        self.frame: Axes = Axes()
        self._framed: object = None

    @abstractmethod
    def rulers(self) -> Sequence[Ruler]: ...

    @abstractmethod
    def bounds(self) -> Matrix:
        """The low and high end of each axis."""

    @abstractmethod
    def paint_chart(self, sketch: Sketch) -> None:
        """It is clipped to the axes."""

    def subject(self) -> object:
        """What is plotted. When it changes, the frame starts afresh."""
        return tuple(self.rulers()), self.snapshot.study.document.source.name

    def show(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.frame.rulers = tuple(self.rulers())
        subject = self.subject()
        is_new, self._framed = subject != self._framed, subject
        if is_new or not snapshot.is_moving:
            self._follow(Follow.AFRESH if is_new else Follow.LOOSELY)

    def fit_to_data(self) -> None:
        self._follow(Follow.AFRESH)

    def arrange(self) -> None:
        self.frame.arrange(self.room, self.is_steady)

    def paint(self, sketch: Sketch) -> None:
        self.paint_ground(sketch)
        with sketch.clipped(self.frame.area):
            self.paint_chart(sketch)

    def paint_ground(self, sketch: Sketch) -> None:
        if self.is_opaque:
            self.frame.paint_on_paper(sketch, self.room)
        else:
            self.frame.paint(sketch)

    def _follow(self, how: Follow) -> None:
        with np.errstate(all="ignore"):
            self.frame.follow(self.bounds(), how)

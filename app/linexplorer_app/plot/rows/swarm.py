"""A set of rows that are drawn alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF

from linexplorer.arrays import Matrix, Rows, contains
from linexplorer.model.observations import Batch, Observations
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke

Kinds = NDArray[np.uint8]
Place = Callable[[Batch], tuple[Matrix, Kinds]]
"""Gives each row's x, y and perhaps the y of its stalk's foot; and which marker it gets."""


@dataclass(frozen=True)
class Look:
    markers: Sequence[Marker]
    stalks: Sequence[Stroke] = ()
    """One for each marker, or none."""
    dense_stalks: bool = False
    """Whether stalks are still drawn when the points become an image."""


@dataclass(frozen=True)
class Stage:
    area: QRectF
    pixel_ratio: float
    is_moving: bool
    sample_size: int
    """How many rows there is time to draw while things move."""
    is_figure: bool = False
    """If so, there is all the time that it takes."""


class Swarm(Protocol):
    rows: Rows
    is_complete: bool
    """False while rows remain to be placed, which the next `update` goes on with."""
    is_sampled: bool
    """Whether some rows are drawn in place of them all."""

    def update(self, place: Place, look: Look, stage: Stage, hidden: Rows) -> None: ...

    def paint_stalks(self, sketch: Sketch, kind: int) -> None: ...

    def paint_points(self, sketch: Sketch, kind: int) -> None: ...

    def outline(self) -> Rows:
        """Few enough rows to place at once, among them the loneliest as far as they are known."""

    def positions(self, place: Place, insist: bool) -> NDArray[np.floating] | None:
        """Where each row is; without `insist`, None if that would take a pass over many rows."""


class Dots:
    """Few enough rows to draw each one."""

    is_complete, is_sampled = True, False

    def __init__(self, observations: Observations, rows: Rows) -> None:
        self.rows = rows
        self.layers: list[Matrix] = []
        """The pixels of the rows of each kind."""
        self._batch = observations.batch(rows)
        self._look = Look(())

    def update(self, place: Place, look: Look, stage: Stage, hidden: Rows) -> None:
        self._look = look
        if len(self.rows) <= len(hidden) and contains(hidden, self.rows).all():
            self.layers = []
        else:
            pixels, kinds = place(self._batch)
            if len(hidden):
                shown = ~contains(hidden, self.rows)
                pixels, kinds = pixels[:, shown], kinds[shown]
            self.layers = (
                [pixels]
                if len(look.markers) == 1
                else [pixels[:, kinds == k] for k in range(len(look.markers))]
            )

    def paint_stalks(self, sketch: Sketch, kind: int) -> None:
        if self._look.stalks and self.layers:
            x, y, foot = self.layers[kind]
            sketch.segments([x, y], [x, foot], self._look.stalks[kind], smooth=len(x) < 100)

    def paint_points(self, sketch: Sketch, kind: int) -> None:
        if self.layers:
            sketch.dots(self.layers[kind][:2], self._look.markers[kind])

    def outline(self) -> Rows:
        return self.rows

    def positions(self, place: Place, insist: bool) -> Matrix | None:
        return place(self._batch)[0][:2] if len(self.rows) else None

"""Something in a plot, other than a row, that can be dragged or clicked."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt

from linexplorer.arrays import Matrix, Vector

REACH = 11.0  # pixels: the area that can be grabbed is larger than the dot


@dataclass(frozen=True, eq=False)
class Handle:
    """The one that was pressed serves the whole drag, so it may hold the state at the press."""

    name: str
    """What a screen reader says. No two in a panel are alike."""
    at: Vector
    """In pixels."""
    drag: Callable[[Vector, Qt.KeyboardModifier], object] | None = None
    """Gets where `at` has been dragged to. All that it commits makes one undo step."""
    click: Callable[[], object] | None = None
    drop: Callable[[bool], object] | None = None
    """Gets whether the drag was finished, and not cancelled."""
    extent: QRectF | Matrix | None = None
    """A box, or a line through some points, to take it by. Rows and mere points come first."""

    def distance(self, pixel: Vector) -> float:
        if self.extent is None:
            return math.dist(self.at, pixel)
        if isinstance(self.extent, QRectF):
            return 0.7 * REACH if self.extent.contains(*pixel) else math.inf
        starts, steps = self.extent[:, :-1], np.diff(self.extent)
        offsets = pixel[:, None] - starts
        with np.errstate(all="ignore"):
            along = ((offsets * steps).sum(axis=0) / (steps * steps).sum(axis=0)).clip(0, 1)
            return 1.5 * float(np.fmin.reduce(np.hypot(*offsets - along * steps), initial=np.inf))


def nearest(handles: Iterable[Handle], pixel: Vector, is_on_row: bool) -> Handle | None:
    candidates = (h for h in handles if h.extent is None or not is_on_row)
    within = [handle for handle in candidates if handle.distance(pixel) < REACH]
    return min(within, key=lambda h: (h.extent is not None, h.distance(pixel)), default=None)

"""The part of the hat matrix that is on screen, which is all that is computed."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt

from linexplorer.arrays import Matrix, Rows, Vector
from linexplorer.theory.hat import hat_block
from linexplorer_app.plot.space.frame import Frame
from linexplorer_app.state.snapshot import Snapshot

FEWEST = 4


@dataclass(frozen=True, eq=False)
class Ordering:
    name: str | None
    rows: NDArray[np.intp]
    used: Rows


class Side(NamedTuple):
    """The cells along one side. Each shows one row of the table, and stands for `step` of them."""

    rows: NDArray[np.intp]
    edges: Vector
    """In pixels, one more than there are cells."""
    step: int

    @property
    def middles(self) -> Vector:
        return (self.edges[1:] + self.edges[:-1]) / 2

    def at(self, pixel: float) -> int:
        return int(np.clip(np.searchsorted(self.edges, pixel) - 1, 0, len(self.rows) - 1))

    def find(self, row: int | None) -> int | None:
        return next(iter(np.flatnonzero(self.rows == row).tolist()), None)


class Cells:
    def __init__(self, snapshot: Snapshot, across: Side, down: Side) -> None:
        fit = snapshot.fit
        assert fit
        self.across, self.down = across, down
        rows, columns = (snapshot.rows_now(np.sort(side.rows)) for side in (down, across))
        i, j = np.searchsorted(rows.rows, down.rows), np.searchsorted(columns.rows, across.rows)
        self.entries: Matrix = hat_block(fit, rows, columns)[i][:, j]
        self.leverage: Vector = fit.leverage_in(rows)[i]


class Window(Frame):
    """A square of the matrix, counted in places of the order. It never leaves the matrix."""

    n = 1

    def __init__(self) -> None:
        super().__init__(2)

    def show_all(self, n: int) -> None:
        self.n, self.box, self.is_users = n, np.tile([0.0, n], (2, 1)), False

    def sides(self, ordering: Ordering, cell_pixels: float) -> list[Side]:
        """Across and down. Both take the same rows, so the diagonal is among the cells."""
        self._go_to(self.box[:, 0], self._span)
        step = math.ceil(self._span * cell_pixels / self.area.width())
        sides = []
        for axis, (low, high) in enumerate(self.box):
            starts = np.arange(int(low) // step * step, min(math.ceil(high), self.n), step)
            places = np.where(starts + step < self.n, starts, self.n - 1)  # both extremes are shown
            edges = self.pixels(np.append(starts, starts[-1] + step)[None])[axis]
            sides.append(Side(ordering.rows[places], edges, step))
        return sides

    @property
    def diagonal(self) -> Matrix:
        """The ends of what is in view of it, in pixels."""
        start = self.box[:, 0].max()
        return self.pixels(np.tile([start, max(self.box[:, 1].min(), start)], (2, 1)))

    def pixels(self, coordinates: Matrix) -> Matrix:
        pixels: Matrix = (coordinates - self.box[:, :1]) * self._scale + self._corner[:, None]
        return pixels

    def shift(self, offset: Vector, modifiers: Qt.KeyboardModifier) -> Vector:
        return offset / self._scale

    def navigate(self, offset: Vector, panning: bool) -> None:
        self._go_to(self.box[:, 0] - offset / self._scale, self._span)

    def zoom(self, factor: float, at: Vector) -> None:
        share = ((at - self._corner) / self.area.width()).clip(0, 1)
        span = self._allowed(self._span / factor)
        self._go_to(self.box[:, 0] + share * (self._span - span), span)

    @property
    def _span(self) -> float:
        return float(self.box[0, 1] - self.box[0, 0])

    @property
    def _scale(self) -> float:
        return self.area.width() / self._span

    @property
    def _corner(self) -> Vector:
        return np.array([self.area.left(), self.area.top()])

    def _allowed(self, span: float) -> float:
        return min(max(span, FEWEST), self.n)

    def _go_to(self, start: Vector, span: float) -> None:
        span = self._allowed(span)
        self.box = start.clip(0, self.n - span)[:, None] + [0, span]
        self.is_users = span < self.n

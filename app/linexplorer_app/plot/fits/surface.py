"""A fit drawn over two predictors: a translucent plane, or a bent surface."""

from collections.abc import Callable

import numpy as np

from linexplorer.analysis.slices import Slice
from linexplorer.arrays import Matrix, Vector
from linexplorer.model.observations import Batch
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.space.camera import Camera

SIDE, EVERY = 25, 3  # points along each side, and from one grid line to the next

_INDEX = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)
_RIM = np.concatenate([_INDEX[0], _INDEX[1:, -1], _INDEX[-1, -2::-1], _INDEX[-2::-1, 0]])
_CORNERS = _RIM[:: SIDE - 1]
_GRID_LINES = np.concatenate([_INDEX[EVERY:-1:EVERY], _INDEX.T[EVERY:-1:EVERY]])
_V, _U = (share.ravel() for share in np.mgrid[0 : 1 : SIDE * 1j, 0 : 1 : SIDE * 1j])
_FROM_THREE_CORNERS = np.array([1 - _U - _V, _U, _V])


class Floor:
    """Made-up rows in a mesh over the floor of a box."""

    def __init__(self, cut: Slice, box: Matrix) -> None:
        self._positions = box[:2, :1] + np.diff(box[:2]) * [_U, _V]
        self._batch = cut.at(list(self._positions))

    def lifted(self, mean: Callable[[Batch], Vector]) -> Matrix:
        return np.concatenate([self._positions, mean(self._batch)[None]])


class Sheet:
    def __init__(self, surface: Matrix, camera: Camera) -> None:
        self._pixels = pixels = camera.pixels(surface)
        flat = pixels[1, _CORNERS[[0, 1, 3]]] @ _FROM_THREE_CORNERS
        self._is_flat = bool(np.abs(pixels[1] - flat).max() < 0.01)
        self.outline = pixels[:, _CORNERS if self._is_flat else _RIM]

    @property
    def shows_its_top(self) -> bool:
        x, y = np.where(np.isfinite(self.outline), self.outline, 0)
        return bool(x[:-1] @ y[1:] - y[:-1] @ x[1:] < 1)

    def paint(self, sketch: Sketch, colour: str) -> None:
        pixels = self._pixels
        if self._is_flat:
            sketch.area(self.outline, colour, 0.17)
        else:
            for row in range(0, SIDE - 1, EVERY):
                sketch.band(pixels[:, _INDEX[row]], pixels[:, _INDEX[row + EVERY]], colour, 0.17)

    def paint_grid(self, sketch: Sketch, stroke: Stroke) -> None:
        pixels = self._pixels
        lines = _GRID_LINES[:, :: SIDE - 1 if self._is_flat else 1]
        sketch.segments(pixels[:, lines[:, :-1]], pixels[:, lines[:, 1:]], stroke)

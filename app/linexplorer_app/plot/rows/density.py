"""Many points as one image: each is a small disc, and the colour deepens where they overlap."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage

from linexplorer_app.plot.rows.swarm import Kinds

Counts = NDArray[np.int32]
Pixels = NDArray[np.float32]

FINEST = 4.0  # cells to a pixel
SHADES = 64
BORDER = 9  # cells around the picture, wider than a disc; the outermost collect all beyond


@dataclass(frozen=True)
class Grid:
    area: QRectF
    cells_per_pixel: float
    layers: int = 1
    has_stalks: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        sizes = self.area.height(), self.area.width()
        height, width = (math.ceil(size * self.cells_per_pixel) + 2 * BORDER for size in sizes)
        return height, width

    def cells(self, pixels: Pixels) -> NDArray[np.int32]:
        """The flat index of each point's cell, and of its foot's if `pixels` has a third row."""
        height, width = self.shape
        corner = np.array([[self.area.left()], [self.area.top()], [self.area.top()]])[: len(pixels)]
        scaled = pixels + (BORDER / self.cells_per_pixel - corner).astype(np.float32)
        if self.cells_per_pixel != 1:
            scaled *= np.float32(self.cells_per_pixel)
        np.fmax(scaled, 0, out=scaled)  # which sends NaN to the border too
        np.minimum(scaled[0], width - 1, out=scaled[0])
        np.minimum(scaled[1:], height - 1, out=scaled[1:])
        index = scaled.astype(np.int32)
        cells: NDArray[np.int32] = index[1:] * np.int32(width) + index[0]
        return cells


class Patch(NamedTuple):
    """An image of as much of a grid as has anything in it, and where that belongs on screen."""

    target: QRectF
    image: QImage


class Tally:
    """How many points of each kind lie in each cell. A last layer holds the ends of the stalks."""

    def __init__(self, grid: Grid, base: "Tally | None" = None) -> None:
        self.grid = grid
        shape = grid.layers + grid.has_stalks, *grid.shape
        self._counts: Counts = base._counts.copy() if base else np.zeros(shape, np.int32)

    def add(self, pixels: Pixels, kinds: Kinds, weights: Counts | int) -> None:
        """Each point stands for as many rows as its weight."""
        grid, flat = self.grid, self._counts.reshape(-1)
        weight = np.asarray(weights, np.int32)
        layer_size = np.int32(self._counts[0].size)
        cells = grid.cells(pixels if grid.has_stalks else pixels[:2])
        points = cells[0] + kinds * layer_size if grid.layers > 1 else cells[0]
        np.add.at(flat, points, weight)
        if grid.has_stalks:
            top, bottom = np.minimum(*cells), np.maximum(*cells)
            np.copyto(top, bottom, where=np.isnan(pixels[1] + pixels[2]))
            np.add.at(flat[-layer_size:], top, weight)
            np.add.at(flat[-layer_size:], bottom, -weight)

    def discs(self, kind: int, colour: str, deep: str, peak: float, alpha: float) -> Patch:
        radius = max(round(2 * self.grid.cells_per_pixel), 1)
        target, cells = self._occupied(kind, radius)
        counts = np.empty(cells.shape, np.uint16)
        most = (2**16 - 1) // (2 * radius + 1) ** 2  # keeps the sum over a disc within 16 bits
        np.minimum(cells, most, out=counts, casting="unsafe")
        height, width = counts[BORDER:-BORDER, BORDER:-BORDER].shape
        runs = [counts[:, BORDER:-BORDER]]  # sums along a row, of 1, 3, 5 … cells
        for k in range(1, radius + 1):
            runs.append(runs[-1] + counts[:, BORDER - k :][:, :width])
            runs[-1] += counts[:, BORDER + k :][:, :width]
        covered = np.zeros((height, width), np.uint16)
        for k in range(-radius, radius + 1):
            covered += runs[int(math.sqrt(radius * (radius + 1) - k * k))][BORDER + k :][:height]
        return Patch(target, _shaded(covered, colour, deep, peak, alpha))

    def stalks(self, colour: str, peak: float) -> Patch:
        target, ends = self._occupied(-1, 0)
        covered = ends[:, BORDER:-BORDER].copy()
        for above, row in pairwise(covered):  # several times quicker than `cumsum` downwards
            row += above
        return Patch(target, _shaded(covered[BORDER:-BORDER], colour, colour, peak, 0.22))

    def _occupied(self, layer: int, reach: int) -> tuple[QRectF, Counts]:
        """The part of the picture within `reach` of a count: its place, and its bordered cells."""
        counts, spans = self._counts[layer], []
        for axis in (0, 1):
            size = self.grid.shape[axis]
            places = np.flatnonzero(np.bitwise_or.reduce(counts, axis=1 - axis)) - BORDER
            first, last = (int(places[0]), int(places[-1])) if len(places) else (0, 0)
            start = min(max(first - reach, 0), size - 2 * BORDER - 1)
            spans.append((start, min(max(last + reach, start) + 1, size - 2 * BORDER)))
        (top, bottom), (left, right) = spans
        sides = (n / self.grid.cells_per_pixel for n in (left, top, right - left, bottom - top))
        target = QRectF(*sides).translated(self.grid.area.topLeft())
        return target, counts[top : bottom + 2 * BORDER, left : right + 2 * BORDER]


def _shaded(
    counts: NDArray[np.integer], colour: str, deep: str, peak: float, alpha: float
) -> QImage:
    """With a palette, which makes a figure several times smaller and quicker to write."""
    shades = _shades(min(max(round(peak), 8), 2**16 - 1)).take(counts, mode="clip")
    height, width = shades.shape
    image = QImage(shades.data, width, height, width, QImage.Format.Format_Indexed8).copy()
    image.setColorTable(_palette(colour, deep, alpha))
    return image


@lru_cache(maxsize=64)
def _shades(peak: int) -> NDArray[np.uint8]:
    """For each count up to the peak, on a log scale; 0 for none."""
    depth = np.log(np.arange(1, peak + 1)) / math.log(peak)
    return np.append(0, 1 + np.round((SHADES - 1) * depth)).astype(np.uint8)


@lru_cache(maxsize=64)
def _palette(colour: str, deep: str, alpha: float) -> list[int]:
    """ARGB. A lone point is plain to see, however many there are."""
    depth = np.linspace(0, 1, SHADES)
    start, end = (np.array(QColor(name).getRgb()) for name in (colour, deep))
    channels = start + np.outer(0.8 * depth**2.5, end - start)
    channels[:, 3] = 255 * alpha * (0.5 + 0.5 * depth)
    tones = (channels.astype(np.uint32) @ 256 ** np.array([2, 1, 0, 3])).tolist()
    return [tones[0] & 0xFFFFFF, *tones]  # in its hue, or smoothing would give dark rims

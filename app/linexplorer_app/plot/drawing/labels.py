"""Places labels so that they cover neither each other nor the lines that matter."""

import math
from functools import cached_property
from itertools import product

import numpy as np
from PySide6.QtCore import QRectF

from linexplorer.arrays import Matrix, Vector
from linexplorer_app.plot.drawing.sketch import Pair, Sketch, edges_of, text_box
from linexplorer_app.plot.drawing.words import Words

ALONG = np.linspace([1, 0], [0, 1], 40).T
TURNS = [math.radians(degrees) for degrees in (0, 40, -40, 85, -85, 135, -135, 180)]


class Labels:
    """Each label goes as near as it can to the direction it asks for; earlier ones first."""

    def __init__(self, sketch: Sketch, area: QRectF) -> None:
        self._sketch, self._area = sketch, area
        self._taken: list[QRectF] = []
        self._lines: list[tuple[Vector, Vector]] = []

    def reserve(self, box: QRectF) -> None:
        self._taken.append(box)

    def keep_off(self, start: Vector, end: Vector) -> None:
        """Call it before the first `put`."""
        self._lines.append((start, end))

    def put(
        self, at: Vector, words: Words, direction: Pair, gap: float = 7.0, backed: bool = False
    ) -> None:
        x, y = map(float, at)
        if math.isnan(x + y) or not self._area.contains(x, y):  # Qt finds NaN everywhere
            return
        preferred = math.atan2(direction[1], direction[0])
        best, least = QRectF(), math.inf
        for distance, turn in product((gap, gap + 14, gap + 30), TURNS):
            dx, dy = math.cos(preferred + turn), math.sin(preferred + turn)
            longer = 2 * max(abs(dx), abs(dy))
            corner = x + distance * dx, y + distance * dy
            box = text_box(corner, words, (0.5 - dx / longer, 0.5 - dy / longer))
            if (cost := self._cost(box, least)) < least:
                best, least = box, cost
            if not least:
                break
        self._taken.append(best)
        self._sketch.text((best.left(), best.top()), words, (0, 0), backed)

    @cached_property
    def _busy(self) -> Matrix:
        """Points along the lines."""
        ends = np.array(self._lines).reshape(-1, 2, 2).transpose(2, 0, 1)
        return np.reshape(ends @ ALONG, (2, -1))

    def _cost(self, box: QRectF, to_beat: float) -> float:
        cost = 20 * sum(map(box.intersects, self._taken)) + 30 * (not self._area.contains(box))
        if self._lines and cost < to_beat:
            (x, y), (left, top, right, bottom) = self._busy, edges_of(box)
            is_crossed = (x > left - 1) & (x < right + 1) & (y > top + 1) & (y < bottom)
            cost += 3 * int(np.count_nonzero(is_crossed))
        return cost

"""Hands numpy arrays to QPainter without making a Python object for each point."""

from typing import Any

import numpy as np
import shiboken6
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QImage, QPainter, QPolygonF

from linexplorer.arrays import Matrix


class _Buffer:
    """An array of a C++ type that consists of doubles."""

    def __init__(self, kind: type, fields: int) -> None:
        self._kind, self._memory = kind, np.empty((1, fields))

    def holding(self, fields: Matrix, rest: tuple[float, ...] = ()) -> tuple[Any, int]:
        """Arguments for a draw call, good until the next use. `rest` is the same for every item."""
        given, count = fields.shape
        if count > len(self._memory):
            self._memory = np.empty((count, self._memory.shape[1]))
        self._memory[:count, :given] = fields.T
        if rest:
            self._memory[:count, given:] = rest
        return shiboken6.wrapInstance(self._memory.ctypes.data, self._kind), count


LINES, RECTANGLES = _Buffer(QLineF, 4), _Buffer(QRectF, 4)
FRAGMENTS = _Buffer(QPainter.PixmapFragment, 10)


def polygon(points: Matrix) -> QPolygonF:
    result = QPolygonF()
    if points.size:
        result.resize(points.shape[1])
        memory: Any = shiboken6.VoidPtr(result.data(), 8 * points.size, True)  # type: ignore
        np.frombuffer(memory).reshape(-1, 2)[:] = points.T
    return result


def image(pixels: NDArray[np.uint32]) -> QImage:
    """It shares the memory of the pixels, and keeps them alive."""
    height, width = pixels.shape
    kind = QImage.Format.Format_ARGB32_Premultiplied
    result = QImage(pixels.data, width, height, pixels.strides[0], kind)
    vars(result)["pixels"] = pixels
    return result

"""Hands numpy arrays to QPainter without making a Python object for each point."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QImage, QPainter, QPolygonF

# PySide6 comes first, or pyqtgraph would choose PyQt if that is installed too.
import pyqtgraph as pg  # isort: skip

from linexplorer.arrays import Matrix

__all__ = ["FRAGMENTS", "LINES", "RECTANGLES", "image", "pg", "polygon"]


class _Buffer:
    def __init__(self, kind: type, fields: int) -> None:
        self._array = pg.Qt.internals.PrimitiveArray(kind, fields)

    def holding(self, fields: Matrix, rest: tuple[float, ...] = ()) -> Any:
        """Arguments for a draw call, good until the next use. `rest` is the same for every item."""
        self._array.resize(fields.shape[1])
        memory = self._array.ndarray()
        memory[:, : len(fields)] = fields.T
        if rest:
            memory[:, len(fields) :] = rest
        return self._array.drawargs()


LINES, RECTANGLES = _Buffer(QLineF, 4), _Buffer(QRectF, 4)
FRAGMENTS = _Buffer(QPainter.PixmapFragment, 10)


def polygon(points: Matrix) -> QPolygonF:
    result: QPolygonF = pg.functions.create_qpolygonf(points.shape[1])
    if points.size:
        pg.functions.ndarray_from_qpolygonf(result)[:] = points.T
    return result


def image(pixels: NDArray[np.uint32]) -> QImage:
    kind = QImage.Format.Format_ARGB32_Premultiplied
    result: QImage = pg.functions.ndarray_to_qimage(pixels, kind)
    return result

"""Hands numpy arrays to QPainter without making a Python object for each point."""

import sys
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QImage, QPainter, QPolygonF

from linexplorer.arrays import Matrix


def _qt_layer() -> Any:
    """`pyqtgraph.Qt` alone. A plain import would load 140 more modules, which slows the launch."""
    package: Any = find_spec("pyqtgraph")
    source = Path(package.origin).parent / "Qt" / "__init__.py"
    spec: Any = spec_from_file_location("pyqtgraph_qt", source)
    layer = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(layer)
    return layer


_QT = _qt_layer()  # after PySide6, or it would choose PyQt if that is installed too


class _Buffer:
    def __init__(self, kind: type, fields: int) -> None:
        self._array = _QT.internals.PrimitiveArray(kind, fields)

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
    result = QPolygonF()
    result.resize(points.shape[1])
    if points.size:
        memory = _QT.compat.voidptr(result.data(), 8 * points.size, True)
        np.frombuffer(memory).reshape(-1, 2)[:] = points.T
    return result


def image(pixels: NDArray[np.uint32]) -> QImage:
    """It shares the memory of `pixels`, which must be contiguous."""
    height, width = pixels.shape
    return QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied)

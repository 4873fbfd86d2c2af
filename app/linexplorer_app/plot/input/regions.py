"""Which points a rectangle or a lasso encloses."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter

from linexplorer.arrays import Mask, Matrix
from linexplorer_app.plot.drawing.qt_arrays import polygon

LARGEST = 8000  # pixels; no screen is wider


def enclosed(outline: Matrix, positions: NDArray[np.floating]) -> Mask:
    """The outline is painted as a stencil, so a long lasso costs no more than a rectangle."""
    outline = outline.clip(0, LARGEST)
    width, height = (np.ceil(outline.max(axis=1)).astype(int) + 2).tolist()
    stencil = QImage(width, height, QImage.Format.Format_Grayscale8)
    stencil.fill(0)
    with QPainter(stencil) as painter:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.GlobalColor.white)
        painter.drawPolygon(polygon(outline), Qt.FillRule.WindingFill)
    cells = np.frombuffer(stencil.constBits(), np.uint8).reshape(height, -1)
    x, y = positions
    inside: Mask = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    inside[inside] = cells[y[inside].astype(np.intp), x[inside].astype(np.intp)] > 0
    return inside

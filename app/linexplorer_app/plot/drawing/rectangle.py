"""A single box in a sketch."""

import numpy as np
from PySide6.QtCore import QRectF

from linexplorer_app.plot.drawing.sketch import Sketch, Stroke

NO_EDGE = Stroke("#000000", alpha=0.0)


def rectangle(
    sketch: Sketch, box: QRectF, fill: str = "", alpha: float = 1.0, edge: Stroke = NO_EDGE
) -> None:
    corner, size = np.array(box.getRect()).reshape(2, 2, 1)
    sketch.boxes(corner, size, fill, alpha * bool(fill), edge)

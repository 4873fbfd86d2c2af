"""The shapes that points are drawn as."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPen, QPixmap, QPolygonF

from linexplorer_app.theme import colour

OUTLINES = ((0, 0.0), (3, -90.0), (4, 45.0), (4, 0.0), (3, 90.0), (5, -90.0))
"""(corners, the angle of the first); no corners is a circle. Groups differ in shape and colour."""


class Marker(NamedTuple):
    radius: float
    fill: str | None
    edge: str
    edge_width: float = 1.0
    alpha: float = 1.0
    outline: int = 0

    @property
    def colour(self) -> str:
        return self.fill or self.edge


def stamp(painter: QPainter, marker: Marker, centres: Iterable[Sequence[float]]) -> None:
    """Draws true shapes, which is slower than copying a `sprite`."""
    corners, start = OUTLINES[marker.outline % len(OUTLINES)]
    radius = _reach(marker)
    angles = (math.radians(start + 360 * k / corners) for k in range(corners))
    shape = QPolygonF([QPointF(math.cos(a), math.sin(a)) * radius for a in angles])
    edge = QPen(colour(marker.edge, marker.alpha), marker.edge_width)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(edge if marker.edge_width else Qt.PenStyle.NoPen)
    painter.setBrush(colour(marker.fill, marker.alpha) if marker.fill else Qt.BrushStyle.NoBrush)
    for x, y in centres:
        if corners:
            painter.drawPolygon(shape.translated(x, y))
        else:
            painter.drawEllipse(QPointF(x, y), radius, radius)


@lru_cache(maxsize=256)
def sprite(marker: Marker, pixel_ratio: float) -> QPixmap:
    size = 2 * math.ceil((_reach(marker) + marker.edge_width) * pixel_ratio)
    pixmap = QPixmap(size, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.translate(size / 2, size / 2)
        painter.scale(pixel_ratio, pixel_ratio)
        stamp(painter, marker, [(0, 0)])
    return pixmap


def _reach(marker: Marker) -> float:
    """To its corners, so that every shape looks as large as the circle."""
    corners, _ = OUTLINES[marker.outline % len(OUTLINES)]
    return marker.radius * {0: 1.0, 3: 1.35, 4: 1.2, 5: 1.15}[corners]

"""The shapes that points are drawn as."""

import math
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


@lru_cache(maxsize=256)
def sprite(marker: Marker, pixel_ratio: float) -> QPixmap:
    corners, start = OUTLINES[marker.outline % len(OUTLINES)]
    radius = marker.radius * {0: 1.0, 3: 1.35, 4: 1.2, 5: 1.15}[corners]
    size = 2 * math.ceil((radius + marker.edge_width) * pixel_ratio)
    pixmap = QPixmap(size, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(size / 2, size / 2)
        painter.scale(pixel_ratio, pixel_ratio)
        painter.setOpacity(marker.alpha)
        painter.setPen(
            QPen(colour(marker.edge), marker.edge_width) if marker.edge_width else Qt.PenStyle.NoPen
        )
        painter.setBrush(colour(marker.fill) if marker.fill else Qt.BrushStyle.NoBrush)
        if corners:
            angles = (math.radians(start + 360 * k / corners) for k in range(corners))
            painter.drawPolygon(
                QPolygonF([QPointF(math.cos(a), math.sin(a)) * radius for a in angles])
            )
        else:
            painter.drawEllipse(QPointF(), radius, radius)
    return pixmap

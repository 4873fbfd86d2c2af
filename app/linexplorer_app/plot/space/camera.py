"""A view of three dimensions from outside.

The projection is parallel: lengths along a line keep their ratio, uprights stay upright, and a
plane seen edge-on is exactly a line.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt

from linexplorer.arrays import Matrix, Vector
from linexplorer_app.plot.space.frame import Frame

RADIANS_PER_PIXEL = 0.008
ZOOMS = 0.3, 16.0
STEEPEST = math.radians(85)
FLOOR_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


def directions(azimuth: float, elevation: float) -> Matrix:
    """Rows: rightwards on screen, downwards on screen, and towards the viewer."""
    (sa, ca), (se, ce) = ((math.sin(angle), math.cos(angle)) for angle in (azimuth, elevation))
    return np.array([[ca, sa, 0], [sa * se, -ca * se, -ce], [sa * ce, -ca * ce, se]])


class Camera(Frame):
    """It sees `box` as a block of the size `proportions`, centred on the screen."""

    def __init__(self, azimuth: float, elevation: float) -> None:
        super().__init__(3)
        self.go_to(azimuth, elevation)
        self.arrange(self.area, 100.0, (1, 1, 1))

    def go_to(self, azimuth: float, elevation: float) -> None:
        """In degrees; and undoes any pan and zoom."""
        self.azimuth, self.elevation = math.radians(azimuth), math.radians(elevation)
        self.magnification, self.pan = 1.0, np.zeros(2)

    def settings(self) -> dict[str, Any]:
        camera = [self.azimuth, self.elevation, self.magnification, *self.pan]
        return super().settings() | {"camera": list(map(float, camera))}

    def restore(self, settings: Mapping[str, Any]) -> None:
        super().restore(settings)
        camera = np.nan_to_num(np.array(settings["camera"], dtype=np.float64).reshape(5))
        limits = [-1e6, -STEEPEST, ZOOMS[0], -1e5, -1e5], [1e6, STEEPEST, ZOOMS[1], 1e5, 1e5]
        self.azimuth, self.elevation, self.magnification, *pan = camera.clip(*limits).tolist()
        self.pan = np.array(pan)

    def arrange(self, area: QRectF, pixels_per_unit: float, proportions: tuple[float, ...]) -> None:
        """Works out the projection. It must follow any change, before the next use."""
        self.area, self.proportions = area, np.array(proportions)
        self.scale = pixels_per_unit * self.magnification
        self.directions = directions(self.azimuth, self.elevation)
        per_unit = self.proportions * self.scale / (self.box[:, 1] - self.box[:, 0])
        self.matrix: Matrix = self.directions[:2] * per_unit
        """Pixels for each unit along each axis, 2 × 3."""
        self.centre: Vector = np.array(area.center().toTuple()) + self.pan
        self.state = self.matrix.tobytes(), self.centre.tobytes(), self.box.tobytes()
        (a, b, _), (c, d, e) = self.matrix
        middle = self.box.mean(axis=1, keepdims=True)
        with_foot = np.array([[a, b, 0, 0], [c, d, e, 0], [c, d, 0, e]])
        self._maps = {
            3: (self.matrix, middle, self.centre[:, None]),
            4: (with_foot, middle[[0, 1, 2, 2]], self.centre[[0, 1, 1], None]),
        }

    def fill(self, room: QRectF) -> None:
        """`arrange` for a square floor with labelled axes, as tall as the room suggests."""
        width, height = max(room.width() - 100, 30), max(room.height() - 46, 30)
        side = min(width / 1.41, height / 1.1)
        upright = min((height / side - 0.52) / 0.93, 1.4)
        tilt = abs(self.elevation)
        side = min(side, 1.03 * height / (1.41 * math.sin(tilt) + upright * math.cos(tilt)))
        self.arrange(room.adjusted(30, 0, 0, -24), side, (1, 1, upright))

    def centre_on(self, points: Matrix, azimuth: float, elevation: float) -> Vector:
        """Centres a unit box on points as they look from these angles, in degrees.

        Returns the width and height that they then take.
        """
        towards_screen = directions(math.radians(azimuth), math.radians(elevation))[:2]
        seen = towards_screen @ points
        middle = (seen.min(axis=1) + seen.max(axis=1)) / 2 @ towards_screen
        self.box = middle[:, None] + [-0.5, 0.5]
        extent: Vector = np.ptp(seen, axis=1).clip(min=0.3)
        return extent

    def show_whole(self, extent: Vector, room: QRectF, margins: tuple[int, int]) -> None:
        """`arrange` with equal scales, as large as that extent and the margins allow."""
        spare = np.subtract(room.size().toTuple(), margins)
        self.arrange(room, max(float((spare / extent).min()), 10), (1, 1, 1))

    def pixels(self, coordinates: Matrix) -> Matrix:
        matrix, middle, centre = self._maps[len(coordinates)]
        result: Matrix = matrix @ (coordinates - middle)
        result += centre
        return result

    def shift(self, offset: Vector, modifiers: Qt.KeyboardModifier) -> Vector:
        """Upright; along the floor with Ctrl or Alt; along one of the floor's axes with Shift."""
        matrix, shift = self.matrix, np.zeros(3)
        spans = self.box[:2, 1] - self.box[:2, 0]
        floor = matrix[:, :2] * spans
        if modifiers & Qt.KeyboardModifier.ShiftModifier:
            sizes = np.hypot(*floor).clip(min=0.1 * np.abs(floor).max())
            axis = int(np.abs(offset @ floor / sizes).argmax())
            shift[axis] = offset @ floor[:, axis] / sizes[axis] ** 2 * spans[axis]
        elif modifiers & FLOOR_KEYS:
            # Seen from the side, depth cannot be told, and the point then only moves across.
            shift[:2] = np.linalg.lstsq(floor, offset, rcond=0.08)[0] * spans
        else:
            shift[2] = offset[1] / matrix[1, 2]
        return shift

    def navigate(self, offset: Vector, panning: bool) -> None:
        if panning:
            self.pan = self.pan + offset
        else:
            self.azimuth -= RADIANS_PER_PIXEL * offset[0]
            self.elevation = min(
                max(self.elevation + RADIANS_PER_PIXEL * offset[1], -STEEPEST), STEEPEST
            )

    def zoom(self, factor: float, at: Vector) -> None:
        magnification = min(max(self.magnification * factor, ZOOMS[0]), ZOOMS[1])
        self.pan = self.pan + (self.centre - at) * (magnification / self.magnification - 1)
        self.magnification = magnification

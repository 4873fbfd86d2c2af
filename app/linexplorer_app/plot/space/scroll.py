"""The frame of a page, which only goes up and down."""

import math

import numpy as np
from PySide6.QtCore import Qt

from linexplorer.arrays import Matrix, Vector
from linexplorer_app.plot.space.frame import Frame

WHEEL = 350  # pixels for each factor of e that the wheel would zoom by


class Scroll(Frame):
    """The wheel and a drag both move the page up and down."""

    def __init__(self) -> None:
        super().__init__(1)
        self.offset = self.reach = 0.0

    def go_to(self, offset: float) -> None:
        self.offset = min(max(offset, 0.0), self.reach)

    def pixels(self, coordinates: Matrix) -> Matrix:
        return coordinates

    def shift(self, offset: Vector, modifiers: Qt.KeyboardModifier) -> Vector:
        return offset

    def navigate(self, offset: Vector, panning: bool) -> None:
        self.go_to(self.offset - offset[1])

    def zoom(self, factor: float, at: Vector) -> None:
        self.navigate(np.array([0.0, WHEEL * math.log(factor)]), panning=True)

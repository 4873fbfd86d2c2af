"""What flat axes and a 3D camera have in common: a box of data, and a way onto the screen."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from enum import Enum, auto
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt

from linexplorer.arrays import Matrix, Vector

MARGIN = 0.07
TINY = 1e-290  # what is smaller is drawn as zero, since the pixels for each unit would overflow


class Follow(Enum):
    """How far a frame may change to keep the data in view."""

    GROW = auto()
    LOOSELY = auto()
    """Also shrink, once the data has become small in it."""
    AFRESH = auto()


class Frame(ABC):
    def __init__(self, dimensions: int) -> None:
        self.area = QRectF(0, 0, 100, 100)
        self.is_users = False
        """Whether the user has panned or zoomed, after which it no longer follows the data."""
        self.box: Matrix = np.tile([0.0, 1.0], (dimensions, 1))
        """The low and high end of each axis."""

    def follow(self, bounds: Matrix, how: Follow) -> None:
        """`bounds` is like `box`, and NaN where there is no data."""
        if how is Follow.AFRESH:
            self.is_users = False
        if self.is_users:
            return
        box = self.box.copy()
        for axis, (low, high) in enumerate(bounds):
            start, stop = box[axis]
            if not np.isfinite(high - low):
                continue
            has_left = low < start or high > stop
            if how is Follow.GROW:
                wide = _padded(min(low, start), max(high, stop))
                box[axis] = np.where([low < start, high > stop], wide, box[axis])
            elif how is Follow.AFRESH or has_left or high - low < 0.45 * (stop - start):
                box[axis] = _padded(low, high)
        self.box = box

    def settings(self) -> dict[str, Any]:
        return {"box": self.box.tolist(), "is_users": self.is_users}

    def restore(self, settings: Mapping[str, Any]) -> None:
        box = np.array(settings["box"], dtype=np.float64)
        if (
            box.shape == self.box.shape
            and np.abs(box).max() < 1e290
            and (np.diff(box) > 1e-15 * np.abs(box)).all()
        ):
            self.box, self.is_users = box, bool(settings["is_users"])

    def pixel(self, *point: float) -> Vector:
        """Where one point is on screen."""
        return self.pixels(np.array(point, np.float64)[:, None])[:, 0]

    @abstractmethod
    def pixels(self, coordinates: Matrix) -> Matrix:
        """x and y on screen; and from one more row, a second height, the y of that too."""

    @abstractmethod
    def shift(self, offset: Vector, modifiers: Qt.KeyboardModifier) -> Vector:
        """The change of coordinates that a drag by `offset` pixels stands for."""

    @abstractmethod
    def navigate(self, offset: Vector, panning: bool) -> None:
        """A drag on the background."""

    @abstractmethod
    def zoom(self, factor: float, at: Vector) -> None: ...


def _padded(low: float, high: float) -> tuple[float, float]:
    size = max(abs(low), abs(high))
    if size < TINY:
        return -1.0, 1.0
    margin = MARGIN * (high - low) if high - low > 1e-14 * size else 0.5 * size
    return low - margin, high + margin

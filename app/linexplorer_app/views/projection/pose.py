"""How a projection is turned and scaled for viewing, and where its sheet of paper lies."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from linexplorer.analysis.geometry import Projection
from linexplorer.arrays import Matrix, Vector
from linexplorer_app.plot.space.camera import directions
from linexplorer_app.plot.space.frame import TINY

SHEET = np.array([[-0.17, 1.17], [-0.46, 0.46]])  # along ŷ and across it, in lengths of ŷ
SLANT = 0.18  # a parallelogram reads as a plane even when it is seen from the front
ORIGIN = np.zeros(3)


class Pose:
    """ŷ to the right, e upwards and y one unit long: from the front, the right angle is just that.

    A pose is kept through a drag, so that the vectors move and the viewer does not.
    """

    def __init__(self, picture: Projection) -> None:
        self.unit = length if (length := math.hypot(*picture.y)) > TINY else 1.0
        normal = np.cross(*picture.span) if len(picture.span) == 2 else np.eye(3)[2]
        right = direction([picture.fitted / self.unit, *picture.span, *np.eye(3)])
        up = direction([picture.residual / self.unit, normal, *np.eye(3)], avoiding=right)
        self._turn = np.array([right, np.cross(up, right), up])
        self.matrix: Matrix = self._turn / self.unit
        self._posed = np.array([picture.y, picture.fitted])
        self._reach = max(math.hypot(*picture.fitted), 0.6 * self.unit)

    def suits(self, picture: Projection) -> bool:
        return bool(np.abs([picture.y, picture.fitted] - self._posed).max() < 0.12 * self.unit)

    def sheet_axes(self, span: Matrix) -> Matrix:
        """Two columns: the directions in the span that the sheet's sides run along."""
        right, across, _ = self._turn
        along = direction([span.T @ span @ right, *span, right])
        second = direction([span.T @ span @ across, *span], along) if len(span) == 2 else ORIGIN
        return np.array([along, second]).T

    def on_sheet(self, axes: Matrix, along: ArrayLike, across: ArrayLike) -> Matrix:
        along, across = (np.ravel(side) for side in np.broadcast_arrays(along, across))
        points: Matrix = axes @ np.array([along + SLANT * across, across]) * self._reach
        return points

    def to_edge(self, axes: Matrix, vector: Vector) -> Vector:
        """The point near the edge of the sheet that lies in the direction of `vector`."""
        unit = direction([vector / (math.hypot(*vector) or 1), axes[:, 0]])
        along, across = unit @ axes
        overshoot = (np.array([along - SLANT * across, across]) / SHEET.T).max()
        edge: Vector = unit * (0.94 * self._reach / overshoot)
        return edge

    def row_axes(self) -> Matrix:
        """Columns: the tips of the three observations' axes, each as long as y needs."""
        y = self._posed[0]
        return np.diag(np.where(y < 0, -1, 1) * np.maximum(1.08 * np.abs(y), 0.45 * self.unit))

    def clearest_elevation(self) -> int:
        """In degrees: where the observations' axes keep furthest from y, ŷ and each other."""

        def clearance(elevation: int) -> float:
            axes = self.row_axes()
            x, y = (
                directions(0, math.radians(elevation))[:2]
                @ self._turn
                @ np.hstack([axes, self._posed.T])
            )
            angles: list[float] = np.arctan2(y, x).tolist()
            return min(abs(angles[i] - angles[j]) for i in range(3) for j in range(i + 1, 5))

        return max(range(18, 54, 4), key=clearance)


def direction(candidates: Iterable[Vector], avoiding: Vector = ORIGIN) -> Vector:
    """The first candidate that has a part at right angles to `avoiding`: that part, at length 1."""
    parts = (candidate - avoiding * (avoiding @ candidate) for candidate in candidates)
    part = next(part for part in parts if math.hypot(*part) > 1e-9)
    return part / math.hypot(*part)

"""Ridge and lasso as least squares within a budget for the slopes."""

from typing import NamedTuple

import numpy as np

from linexplorer.arrays import Matrix, Vector

ORDERS = {"ridge": 2, "lasso": 1}
ANGLES = np.linspace(0, 2 * np.pi, 97)


class Ball(NamedTuple):
    """The slopes that cost no more penalty than an estimate's: a disc, or for lasso a diamond.

    Cut through the estimate, it touches the estimate's contour of the loss cut in the same way:
    in standardised columns, with the slopes that are not shown held where the estimate has them.
    """

    order: int
    radius: float

    @staticmethod
    def through(slopes: Vector, method: str) -> "Ball":
        return Ball(ORDERS[method], float(np.linalg.norm(slopes, ORDERS[method])))

    def outline(self) -> Matrix:
        """For two slopes: a closed polygon, its corners as columns."""
        angles = ANGLES if self.order == 2 else ANGLES[::24]
        return np.array([self.radius * np.cos(angles), self.radius * np.sin(angles)])

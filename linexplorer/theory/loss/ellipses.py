"""The contours of a quadratic, in a form that stays exact as they stretch into parallel lines."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linexplorer.arrays import Matrix, Vector, lengths

TURN = (1 - np.cos(np.linspace(0, np.pi, 41))) / 2  # from 0 to 1, closer together at the ends


@dataclass(frozen=True, eq=False)
class Ellipses:
    """The sets ‖root · (x − centre)‖ = radius. Points are columns.

    `root` has a row for each direction in which they are bounded: a trough has one.
    """

    centre: Vector
    root: Matrix

    def radius_at(self, points: Matrix) -> Vector:
        return lengths(self.root @ (points - self.centre[:, None]))

    @property
    def reach(self) -> Vector:
        """How far the one of radius 1 extends along each axis; infinite along a trough."""
        if len(self.root) == len(self.centre):
            return lengths(np.linalg.inv(self.root), axis=1)
        sizes = lengths(self.root)
        with np.errstate(divide="ignore"):
            return 1 / sizes if np.count_nonzero(sizes) == 1 else np.full(len(sizes), np.inf)

    @cached_property
    def axes(self) -> tuple[Vector, Matrix]:
        """The radius gained per unit along each axis, steepest first; and the axes, as rows."""
        size = len(self.centre)
        _, steepness, directions = np.linalg.svd(np.vstack([self.root, np.zeros((size, size))]))
        steepness[len(self.root) :] = 0.0
        if len(self.root) == 2:  # the small one to full accuracy, however unequal they are
            steepness[1] = abs(np.linalg.det(self.root / steepness[0])) * steepness[0]
        return steepness, directions

    def in_units_of(self, units: Vector) -> "Ellipses":
        return Ellipses(self.centre / units, self.root * units)

    def outlines(self, radii: Vector, box: Matrix) -> Matrix:
        """A closed polygon for each radius: radii × 2 × corners.

        `box` holds the low and high end of each axis. Well outside it the polygons are cut short.
        """
        middle, half = box.mean(axis=1), np.diff(box)[:, 0] / 2
        (steep, gentle), directions = self.in_units_of(half).axes
        across, along = (directions @ ((self.centre - middle) / half)).tolist()
        radii = radii[:, None]
        with np.errstate(divide="ignore"):
            start, stop = (np.clip(along + side * radii / gentle, -1.6, 1.6) for side in (-1, 1))
            s = start + (stop - start) * TURN
            width = np.sqrt((1 - (gentle * (s - along) / radii) ** 2).clip(min=0)) * radii / steep
        t = np.hstack([across + width, across - width[:, ::-1], across + width[:, :1]])
        turned = np.stack([t.clip(-40, 40), np.hstack([s, s[:, ::-1], s[:, :1]])], axis=1)
        outlines: Matrix = middle[:, None] + half[:, None] * (directions.T @ turned)
        return outlines

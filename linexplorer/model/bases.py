"""The families of functions that turn one variable into model columns.

A model column is a product of members of such families. Whatever a family learns from the data is
fixed when it is made, so moving one row never changes the columns of another.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from linexplorer.arrays import Matrix, Vector
from linexplorer.doubled import Doubled
from linexplorer.model.expression import Expression


@dataclass(frozen=True, eq=False)
class Powers:
    """u, u², … for u = x/unit − centre. Members count from 1, as in every family."""

    source: Expression
    degree: int = 1
    unit: float = 1.0
    """A power of two, so that dividing by it is exact."""
    centre: float = 0.0
    is_whole: bool = False
    """Whether x holds whole numbers, which carry no rounding error however large they are."""

    def members(self, x: Vector | Doubled) -> Sequence[Any]:
        u = x if self.unit == 1 else x * (1 / self.unit)
        powers = [u - self.centre if self.centre else u]
        for _ in range(1, self.degree):
            powers.append(powers[-1] * powers[0])
        return powers


@dataclass(frozen=True, eq=False)
class Orthogonal:
    """Polynomials orthogonal over the data: R's `poly`, and `scale` as its first degree."""

    source: Expression
    n: int
    mean: float
    recurrence: Matrix
    """Column k holds the coordinates of (x − mean)·qₖ in q₀ … qₖ₊₁, where q₀ = 1."""
    length: float
    """What each member is multiplied by; without it, its mean square is 1."""

    @staticmethod
    def over(source: Expression, x: Vector, degree: int, is_standardised: bool) -> "Orthogonal":
        n, mean = len(x), float(x.mean())
        recurrence = np.zeros((degree + 1, degree))
        q = np.ones((degree + 1, n))
        for k in range(degree):
            remainder = (x - mean) * q[k]
            for _ in range(2):  # the second round removes what rounding left of the first
                shares = q[: k + 1] @ remainder / n
                remainder -= shares @ q[: k + 1]
                recurrence[: k + 1, k] += shares
            size = np.abs(remainder).max()
            recurrence[k + 1, k] = size * np.linalg.norm(remainder / size) / np.sqrt(n)
            q[k + 1] = remainder / recurrence[k + 1, k]
        length = np.sqrt((n - 1 if is_standardised else 1) / n)
        return Orthogonal(source, n, mean, recurrence, float(length))

    @property
    def degree(self) -> int:
        return int(self.recurrence.shape[1])

    def members(self, x: Vector) -> Matrix:
        q = np.ones((self.degree + 1, len(x)))
        for k, shares in enumerate(self.recurrence.T):
            q[k + 1] = ((x - self.mean) * q[k] - shares[: k + 1] @ q[: k + 1]) / shares[k + 1]
        return q[1:] * self.length


@dataclass(frozen=True, eq=False)
class Spline:
    """Cubic between the knots and straight beyond them, in the basis of R's `ns`."""

    source: Expression
    knots: tuple[float, ...]
    """Ascending, the two boundary knots included."""

    def members(self, x: Vector) -> Matrix:
        position = (x - self.knots[0]) / (self.knots[-1] - self.knots[0])
        inside = np.clip(position, 0, 1)
        values: Matrix = self._curves(inside)
        if len(beyond := np.flatnonzero(position != inside)):
            values[beyond] += self._curves(inside[beyond], 1) * (position - inside)[beyond, None]
        return values.T

    @cached_property
    def _curves(self) -> Any:
        from scipy.interpolate import BSpline

        knots = (np.array(self.knots) - self.knots[0]) / (self.knots[-1] - self.knots[0])
        padded = np.pad(knots, 3, mode="edge")
        all_but_first = np.eye(len(knots) + 2)[:, 1:]
        end_curvature = BSpline(padded, all_but_first, 3)([0.0, 1.0], 2)
        straight_ended = np.linalg.qr(end_curvature.T, mode="complete").Q[:, 2:]
        return BSpline(padded, all_but_first @ straight_ended, 3)


@dataclass(frozen=True, eq=False)
class Levels:
    """An indicator for each level of a category, the reference level first."""

    source: Expression
    codes: Vector
    labels: tuple[str, ...]

    def members(self, x: Vector) -> Any:
        return x == self.codes[:, None]


Basis = Powers | Orthogonal | Spline | Levels

Product = frozenset[tuple[Basis, int]]
"""Members that are multiplied, each as (family, number). The empty product is the constant 1."""

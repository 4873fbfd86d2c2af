"""The families of functions that turn one variable into model columns.

A model column is a product of members of such families. Whatever a family learns from the data is
fixed when it is made, so moving one row never changes the columns of another.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from linexplorer.arrays import Matrix, Vector
from linexplorer.doubled import Doubled
from linexplorer.model.expression import Expression

BLOCK = 16_384  # values whose polynomials are held at once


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

    def members(self, x: Vector | Doubled, centred: bool = True) -> Sequence[Any]:
        u = x if self.unit == 1 else x * (1 / self.unit)
        powers = [u - self.centre if self.centre and centred else u]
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
        blocks = np.split(x, range(BLOCK, n, BLOCK))
        own = [_arnoldi(partial(np.multiply, b - mean), np.ones(len(b)), degree) for b in blocks]
        # In a block's own polynomials, its recurrence is what multiplies by x − mean.
        stacked, ones = np.array(own), np.zeros((len(blocks), degree + 1, 1))
        ones[:, 0, 0] = np.sqrt([len(block) for block in blocks])
        recurrence = _arnoldi(lambda q: stacked @ q[:, :-1], ones, degree)
        length = np.sqrt((n - 1 if is_standardised else 1) / n)
        return Orthogonal(source, n, mean, recurrence, float(length))

    @property
    def degree(self) -> int:
        return int(self.recurrence.shape[1])

    def members(self, x: Vector) -> Matrix:
        q, x = np.empty((self.degree + 1, len(x))), x - self.mean
        q[0] = self.length
        for k, shares in enumerate(self.recurrence.T):
            member = np.multiply(x, q[k], out=q[k + 1])
            member -= shares[: k + 1] @ q[: k + 1]
            member /= shares[k + 1]
        return q[1:]


def _arnoldi(times_x: Callable[[Matrix], Matrix], ones: Matrix, degree: int) -> Matrix:
    """The recurrence of the orthonormal polynomials, and 0 once the values allow no more."""
    recurrence, q = np.zeros((degree + 1, degree)), np.empty((degree + 1, ones.size))
    q[0] = ones.ravel() / np.linalg.norm(ones)
    for k, column in enumerate(recurrence.T):
        remainder = times_x(q[k].reshape(ones.shape)).ravel()
        for _ in range(2):  # the second round removes what rounding left of the first
            shares = q[: k + 1] @ remainder
            remainder -= shares @ q[: k + 1]
            column[: k + 1] += shares
        if (size := np.abs(remainder).max()) <= 1e-26 * np.abs(column).max():
            break
        column[k + 1] = size * np.linalg.norm(remainder / size)
        q[k + 1] = remainder / column[k + 1]
    return recurrence


@dataclass(frozen=True, eq=False)
class Spline:
    """Cubic between the knots and straight beyond them, in the basis of R's `ns`."""

    source: Expression
    knots: tuple[float, ...]
    """Ascending, the two boundary knots included."""

    def members(self, x: Vector) -> Matrix:
        knots, pieces = self._positions(np.array(self.knots)), self._pieces
        position = self._positions(x)
        piece = knots.searchsorted(position, side="right")
        offset = position - knots[np.maximum(piece - 1, 0)]
        values: Matrix = pieces[3].take(piece, axis=1)
        for power in (2, 1, 0):
            values *= offset
            values += pieces[power].take(piece, axis=1)
        return values

    def _positions(self, x: Vector) -> Vector:
        return (x - self.knots[0]) / (self.knots[-1] - self.knots[0])

    @cached_property
    def _pieces(self) -> Matrix:
        """Powers × members × pieces: one before the first knot, and one from each knot on."""
        knots = self._positions(np.array(self.knots))
        cubics = _b_splines(knots)[:, 1:]
        # Seen from the other end, the last piece is the first, about the last knot.
        mirrored = _b_splines(1 - knots[::-1])[:, -2::-1, 0]
        first, last = cubics[..., 0], mirrored * [[1], [-1], [1], [-1]]
        straight_ended = np.linalg.qr(np.array([first[2], last[2]]).T + 0.0, "complete").Q[:, 2:]
        straight = np.array([[1], [1], [0], [0]])
        pieces: Matrix = straight_ended.T @ np.dstack([first * straight, cubics, last * straight])
        return pieces


def _b_splines(knots: Vector) -> Matrix:
    """Powers × splines × intervals: cubics in the distance from each knot (Cox and de Boor).

    scipy has them too, but takes half a second to import, which would hold the window.
    """
    padded = np.pad(knots, 3, mode="edge")[:, None]
    splines = np.zeros((4, len(padded) - 1, len(knots) - 1))
    splines[0, 3:-3] = np.eye(len(knots) - 1)
    for degree in (1, 2, 3):
        starts, widths = padded[:-degree], padded[degree:] - padded[:-degree]
        times_distance = np.roll(splines, 1, axis=0) + (knots[:-1] - starts) * splines
        rising = times_distance / np.where(widths > 0, widths, np.inf)
        splines = rising[:, :-1] + (splines - rising)[:, 1:]
    return splines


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

"""Arithmetic with about 32 digits from pairs of floats. (`longdouble` is not portable.)"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from linexplorer.arrays import Matrix

Floats = Any
"""A float, or an array of them."""


@dataclass(frozen=True, slots=True)
class Doubled:
    """The unevaluated sum `high + low`, elementwise.

    >>> (Doubled(1e17) + 1.0 - 1e17).high
    1.0
    """

    high: Floats
    low: Floats = 0.0

    __array_ufunc__ = None  # makes `array * Doubled` come here

    def __add__(self, other: "Doubled | Floats") -> "Doubled":
        other = doubled(other)
        total, low = exact_sum(self.high, other.high), self.low + other.low
        return (
            total if isinstance(low, float) and not low else exact_sum(total.high, total.low + low)
        )

    def __sub__(self, other: "Doubled | Floats") -> "Doubled":
        other = doubled(other)
        return self + Doubled(-other.high, -other.low)

    def __mul__(self, other: "Doubled | Floats") -> "Doubled":
        other = doubled(other)
        product = self.high * other.high
        (a, b), (c, d) = _halves(self.high), _halves(other.high)
        error = ((a * c - product) + a * d + b * c) + b * d
        return exact_sum(product, error + (self.high * other.low + self.low * other.high))

    __radd__ = __add__
    __rmul__ = __mul__

    def __getitem__(self, index: Any) -> "Doubled":
        return Doubled(self.high[index], self.low[index])

    def __setitem__(self, index: Any, value: "Doubled | Floats") -> None:
        value = doubled(value)
        self.high[index], self.low[index] = value.high, value.low

    def __matmul__(self, other: "Doubled") -> "Doubled":
        """The matrix product, to about 28 digits of the largest entries in each row and column.

        The factors are cut into slices with so few bits that BLAS multiplies them exactly (Ozaki).
        """
        bits = (53 - int(self.high.shape[1]).bit_length()) // 2
        a1, a2, a3 = _slices(self, bits, axis=1)
        b1, b2, b3 = _slices(other, bits, axis=0)
        small = a1 @ b3 + a2 @ (b2 + b3) + a3 @ other.high
        large = exact_sum(a1 @ b1, a1 @ b2 + a2 @ b1)  # the slices leave a bit spare for this sum
        return exact_sum(large.high, large.low + small)

    def scaled(self, powers_of_two: Floats) -> "Doubled":
        return Doubled(self.high * powers_of_two, self.low * powers_of_two)

    def transposed(self) -> "Doubled":
        return Doubled(self.high.T, self.low.T)

    @staticmethod
    def exactly(array: Matrix) -> "Doubled":
        return Doubled(array.copy(), np.zeros_like(array))


def doubled(value: Doubled | Floats) -> Doubled:
    return value if isinstance(value, Doubled) else Doubled(value)


def exact_sum(a: Floats, b: Floats) -> Doubled:
    total = a + b
    b_part = total - a
    return Doubled(total, (a - (total - b_part)) + (b - b_part))


def _halves(a: Floats) -> tuple[Floats, Floats]:
    """Two floats of 26 bits that add up to `a`, so that their products are exact (Dekker)."""
    lifted = (2.0**27 + 1) * a
    high = lifted - (lifted - a)
    return high, a - high


def leading(values: Floats, bound: Floats, bits: int) -> Floats:
    """Rounded to the first `bits` places of numbers as large as `bound`."""
    lift = np.ldexp(0.75, np.frexp(bound)[1] + (54 - bits))  # adding it pushes out the other bits
    rounded = values + lift
    rounded -= lift
    return rounded


def power_of_two(sizes: Floats) -> Floats:
    """The next above each size, and 1 for 0. To scale by it rounds nothing."""
    return np.ldexp(1.0, np.frexp(sizes)[1])


def _slices(matrix: Doubled, bits: int, axis: int) -> tuple[Matrix, Matrix, Matrix]:
    bound = np.abs(matrix.high).max(axis=axis, keepdims=True, initial=0.0)
    first = leading(matrix.high, bound, bits)
    rest = matrix.high - first
    second = leading(rest, bound, 2 * bits)
    return first, second, (rest - second) + matrix.low

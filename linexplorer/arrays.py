"""Names for the kinds of array that are passed around, and small operations on them."""

from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.floating[Any]]
Matrix = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]
"""Row positions, ascending and without repeats."""
Array = TypeVar("Array", bound=NDArray[Any])

NO_ROWS: Rows = np.empty(0, dtype=np.intp)


def contains(rows: Rows, wanted: Rows) -> Mask:
    """Which of `wanted` are among `rows`; unlike `np.isin`, it is quick when either are few."""
    if not len(rows):
        return np.zeros(len(wanted), dtype=np.bool_)
    if _are_consecutive(rows):
        found: Mask = (wanted >= rows[0]) & (wanted <= rows[-1])
    elif _are_many(wanted, rows):
        is_row = np.zeros(rows[-1] + 3, dtype=np.bool_)  # with a false one at each end
        is_row[1:][rows] = True
        found = is_row.take(wanted + 1, mode="clip")
    else:
        found = rows.take(np.searchsorted(rows, wanted), mode="clip") == wanted
    return found


def holds(rows: Rows, row: int) -> bool:
    """`contains` for a single row, quick enough to ask for every cell that is painted."""
    return bool(len(rows)) and bool(rows[min(int(rows.searchsorted(row)), len(rows) - 1)] == row)


def take(values: Vector, rows: Rows) -> Vector:
    """`values[rows]`, without a copy when the rows are consecutive."""
    if len(rows) and _are_consecutive(rows):
        return values[rows[0] : rows[-1] + 1]
    return values[rows]


def common(rows: Rows, others: Rows) -> Rows:
    """The positions in `rows` of those that are also in `others`."""
    if len(rows) < len(others) or _are_many(others, rows):
        return np.flatnonzero(contains(others, rows))
    return np.searchsorted(rows, others[contains(rows, others)])


def union(rows: Rows, more: Rows) -> Rows:
    if not (len(rows) and len(more)):
        return rows if len(rows) else more
    new = more[~contains(rows, more)]
    return np.insert(rows, np.searchsorted(rows, new), new)


def without(rows: Rows, unwanted: Rows) -> Rows:
    return np.delete(rows, common(rows, unwanted)) if len(unwanted) else rows


def _are_consecutive(rows: Rows) -> bool:
    return bool(rows[-1] - rows[0] + 1 == len(rows))


def _are_many(wanted: Rows, rows: Rows) -> bool:
    """Whether one pass over all of `rows` is quicker than to search them for each."""
    return len(rows) > 0 and len(wanted) > 1000 + int(rows[-1]) // 16


def thinned(values: Array, most: int) -> Array:
    """No more than `most` of them, at even steps."""
    return cast(Array, values[:: len(values) // most + 1])


def or_one(sizes: Vector) -> Vector:
    """1 in place of 0, so that what has no size can be divided by it and stay as it is."""
    return np.where(sizes > 0, sizes, 1.0)


def squared_lengths(matrix: Matrix, axis: int = 0) -> Vector:
    squares: Vector = np.einsum("ij,ij->i" if axis else "ij,ij->j", matrix, matrix)
    return squares


def lengths(matrix: Matrix, axis: int = 0) -> Vector:
    """Euclidean norms that neither overflow nor underflow."""
    if matrix.ndim == 2 and matrix.size > 300:  # where `hypot` is slow
        squares = squared_lengths(matrix, axis)
        if squares.min() > 1e-280 and squares.max() < np.inf:
            return np.sqrt(squares)
    result: Vector = np.hypot.reduce(matrix, axis=axis, initial=0.0)
    return result


def divide(numerator: Vector | float, denominator: Vector | float) -> Vector:
    """The quotient, and NaN where the denominator is zero."""
    quotient: Vector = numerator / np.where(np.equal(denominator, 0), np.nan, denominator)
    return quotient

"""Gram–Schmidt on many small problems at once. Vectors lie along the last axis."""

from functools import lru_cache

import numpy as np

from linexplorer.arrays import Matrix, Rows, Vector


def squares(vectors: Matrix) -> Matrix:
    result: Matrix = np.einsum("...i,...i->...", vectors, vectors)
    return result


def project_out(vectors: Matrix, directions: Matrix) -> Matrix:
    """What is left of `vectors`, (..., k, d), beside the orthonormal `directions`, (..., w, d)."""
    for k in range(directions.shape[-2]):
        direction = directions[..., k, None, :]
        along = (vectors @ direction.mT) * direction
        vectors = np.subtract(vectors, along, out=along)
    return vectors


def orthonormalise(vectors: Matrix, widths: tuple[int, ...]) -> None:
    """Gives each term orthonormal vectors, in place. They lie side by side, `widths` to a term."""
    vectors *= 1 / np.sqrt(squares(vectors))[..., None]
    for done, later in _rounds(widths):
        direction = vectors[..., done, :]
        rest = vectors[..., later, :]
        rest -= np.einsum("...i,...i->...", rest, direction)[..., None] * direction
        vectors[..., later, :] = rest / np.sqrt(squares(rest))[..., None]


def sweep(vectors: Matrix, noise: Vector, count: int) -> tuple[Matrix, Vector, Rows]:
    """Fits the later `vectors`, (..., k, d), to the first `count`, which may depend on each other.

    `noise`, (..., k), is the length up to which a vector is only rounding error. The results are
    the residuals, their noise, and the rank of the first vectors.
    """
    rank = np.zeros(vectors.shape[:-2], dtype=np.intp)
    for _ in range(count):
        pivot, vectors = vectors[..., :1, :], vectors[..., 1:, :]
        square = squares(pivot)
        is_new = square > noise[..., :1] ** 2
        shares = vectors @ pivot.mT / np.where(is_new, square, np.inf)[..., None]
        vectors = vectors - shares * pivot
        noise = noise[..., 1:] + np.abs(shares[..., 0]) * noise[..., :1]
        rank += is_new[..., 0]
    return vectors, noise, rank


def fit_each(vectors: Matrix, noise: Vector, widths: tuple[int, ...]) -> tuple[Matrix, Rows]:
    """The RSS of the last vector on each of the terms before it alone, and that term's rank."""
    rss = np.empty((*vectors.shape[:-2], len(widths)))
    ranks = np.empty(rss.shape, dtype=np.intp)
    for terms, places in _by_width(widths):
        width = places.shape[1] - 1
        left, _, ranks[..., terms] = sweep(vectors[..., places, :], noise[..., places], width)
        rss[..., terms] = squares(left[..., 0, :])
    return rss, ranks


@lru_cache(maxsize=256)
def starts(widths: tuple[int, ...]) -> Rows:
    """Where each term's first vector lies."""
    return np.cumsum([0, *widths[:-1]], dtype=np.intp)


@lru_cache(maxsize=256)
def _rounds(widths: tuple[int, ...]) -> list[tuple[Rows, Rows]]:
    """For each round of Gram–Schmidt: pairs of a finished vector and a later one of its term."""
    first = np.repeat(starts(widths), widths)
    place = np.arange(len(first)) - first
    return [(first[place > k] + k, np.flatnonzero(place > k)) for k in range(max(widths) - 1)]


@lru_cache(maxsize=256)
def _by_width(widths: tuple[int, ...]) -> list[tuple[Rows, Rows]]:
    """The terms of each width, with the places of their vectors and then of the last vector."""
    groups = []
    for width in set(widths):
        terms = np.flatnonzero(np.equal(widths, width))
        places = starts(widths)[terms, None] + np.arange(width + 1)
        places[:, -1] = -1
        groups.append((terms, places))
    return groups

"""A rough RSS for every subset of a few well-behaved terms, which rules nearly all of them out."""

import numpy as np

from linexplorer.arrays import Matrix, Vector, lengths
from linexplorer.fitting.solution import EPSILON

MOST_TERMS = 16
ROUGHNESS = 1e-7  # the largest relative error


def every_rss(vectors: Matrix, noise: Vector) -> Vector:
    """Of the last vector on each subset of the others, at the position with a bit for each.

    It is empty where they are too near to dependent for their products to be relied on.
    """
    sizes, count = lengths(vectors, axis=1), len(vectors)
    if vectors.shape[1] < count or not (noise < ROUGHNESS * sizes).all():
        return np.empty(0)
    scaled = vectors / sizes[:, None]
    # An RSS is ‖Aw‖² ≥ least² ‖w‖², and rounding changes it by some ε ‖w‖².
    least = np.linalg.svd(scaled, compute_uv=False)[-1]
    if not 4 * count**2 * EPSILON < ROUGHNESS * least**2:
        return np.empty(0)
    stack = (scaled @ scaled.T)[:, :, None]
    while len(stack) > 1:
        rest, column = stack[1:, 1:], stack[1:, 0]
        pivot, half = stack[0, 0], stack.shape[2]
        stack = np.empty((len(rest), len(rest), 2 * half))  # without the next term, then with it
        stack[..., :half], swept = rest, stack[..., half:]
        np.subtract(rest, np.multiply(column[:, None], column / pivot, out=swept), out=swept)
    rss: Vector = stack[0, 0] * sizes[-1] ** 2
    return rss

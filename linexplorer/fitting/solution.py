"""Solves least squares from the factor, leaving out columns that depend on earlier ones."""

import math
from typing import NamedTuple

import numpy as np

from linexplorer.arrays import Matrix, Rows, Vector, lengths
from linexplorer.doubled import Doubled
from linexplorer.model.rebasing import Conversion

EPSILON = float(np.finfo(np.float64).eps)
DATA_ROUNDING = 4e-15  # files keep 15 significant digits


class Solution(NamedTuple):
    """All but `reported` are in the working basis, which `conversion` leads out of."""

    conversion: Conversion
    n: int
    factor: Matrix
    """R of [X y], (p + 1) × (p + 1). The first `rank` rows span the model; the next holds e."""
    sizes: Vector
    """The lengths of the columns of [X y]."""
    kept: Rows
    """The columns that have an estimate."""
    inverse: Matrix
    """p × rank. X · inverse is orthonormal; rows of redundant columns are zero."""
    gamma: Vector
    """The coefficients, zero for redundant columns."""
    null_space: Matrix
    """p × (p − rank). X · null_space = 0, with a column for each redundant model column."""
    reported: Matrix
    """p × (rank + 1): `inverse` and then `gamma`, for the reported columns in working units."""
    precise: Doubled | None = None
    """`side_by_side(inverse, gamma)` in doubled precision, where the fit has been refined."""

    @property
    def rank(self) -> int:
        return len(self.kept)

    @property
    def redundant(self) -> Rows:
        return np.delete(np.arange(len(self.gamma)), self.kept)

    @property
    def effects(self) -> Vector:
        """The coordinates of ŷ."""
        return self.factor[: self.rank, -1]

    @property
    def residual_length(self) -> float:
        """‖e‖ in the response's working unit; exactly 0 where e is only rounding error."""
        return float(self.factor[self.rank, -1])

    @property
    def condition(self) -> float:
        """How far rounding errors are magnified."""
        return float((lengths(self.inverse, axis=1) * self.sizes[:-1]).max(initial=1.0))


def solve(conversion: Conversion, factor: Matrix, n: int) -> Solution:
    p, sizes = len(factor) - 1, lengths(factor)
    magnitudes, arithmetic = sizes @ conversion.rounding, EPSILON * math.sqrt(n) * sizes
    noise = DATA_ROUNDING * magnitudes + arithmetic
    if (w := _if_independent(factor, noise)) is not None and n > p:
        r, kept = factor, np.arange(p)
        null_space: Matrix = np.empty((p, 0))
    else:
        # To call the fit exact is a stronger claim, and gets less benefit of the doubt.
        strict_noise = 2 * EPSILON * (magnitudes + sizes) + arithmetic
        r, kept, inverse, null_space = _sift(factor, n, noise, strict_noise)
        if conversion.intercept and math.hypot(*r[1:, p]) <= noise[p]:
            r[1:, p] = 0.0  # a constant response has no slopes
        gamma = np.zeros(p)
        gamma[kept] = np.linalg.solve(r[: len(kept), kept], r[: len(kept), p])
        w = side_by_side(inverse, gamma)
    reported = onto_kept(conversion, conversion.matrix[:-1] @ w, kept, null_space)
    return Solution(conversion, n, r, sizes, kept, w[:-1, :-1], w[:-1, -1], null_space, reported)


def side_by_side(inverse: Matrix, gamma: Vector) -> Matrix:
    """W such that [X y] · W is an orthonormal basis of the model, and then −e."""
    joined = np.zeros((len(gamma) + 1, inverse.shape[1] + 1))
    joined[:-1, :-1], joined[:-1, -1], joined[-1, -1] = inverse, gamma, -1.0
    return joined


def onto_kept(conversion: Conversion, reported: Matrix, kept: Rows, null_space: Matrix) -> Matrix:
    """The same fits with nothing on redundant columns, where changing the basis put something."""
    if len(kept) == len(reported):
        return reported
    redundant = np.delete(np.arange(len(reported)), kept)
    if not reported[redundant].any():
        return reported
    null = conversion.matrix[:-1, :-1] @ null_space
    moved: Matrix = reported - null @ np.linalg.lstsq(null[redundant], reported[redundant])[0]
    return moved


def _if_independent(r: Matrix, noise: Vector) -> Matrix | None:
    """`side_by_side` in one step for the usual case, where `_sift` would find nothing."""
    if not all((r.diagonal() > noise).tolist()):
        return None
    w = np.linalg.inv(r)
    if not all((noise @ np.abs(w) < 1).tolist()):
        return None
    w[:, -1] *= -r[-1, -1]
    w[-1, -1] = -1.0
    return w


def _sift(
    factor: Matrix, n: int, noise: Vector, strict_noise: Vector
) -> tuple[Matrix, Rows, Matrix, Matrix]:
    """A column is redundant if rounding alone explains its distance from the earlier ones."""
    r, p = factor.copy(), len(factor) - 1
    inverse = np.zeros((p, p))
    kept: list[int] = []
    null_vectors = []
    for j in range(p + 1):
        k = len(kept)
        if j > k:
            _reflect(r[k : j + 1, j:])
        on_earlier = inverse[:, :k] @ r[:k, j]
        inherited = np.abs(on_earlier) @ (noise if j < p else strict_noise)[:p]
        if is_dependent := k == n or r[k, j] <= noise[j] + inherited:
            r[k, j] = 0.0
        if j < p:
            on_earlier[j] = -1.0
            if is_dependent:
                null_vectors.append(-on_earlier)
            else:
                inverse[:, k] = -on_earlier / r[k, j]
                kept.append(j)
    null_space = np.array(null_vectors).reshape(p - len(kept), p).T
    return r, np.array(kept, dtype=np.intp), inverse[:, : len(kept)], null_space


def _reflect(block: Matrix) -> None:
    """Turns the block, in place, so that its first column points along the first axis."""
    length = math.hypot(*block[:, 0])
    if length:
        normal = block[:, 0] / length
        sign = math.copysign(1.0, normal[0])
        normal[0] += sign
        block -= np.outer(normal, normal @ block / abs(normal[0]))
        block[0] *= -sign
        block[:, 0] = 0.0
        block[0, 0] = length

"""Solves least squares from the factor, leaving out columns that depend on earlier ones."""

import math
from dataclasses import dataclass

import numpy as np

from linexplorer.arrays import Matrix, Rows, Vector, lengths
from linexplorer.doubled import Doubled
from linexplorer.model.design import Design

EPSILON = float(np.finfo(np.float64).eps)
DATA_ROUNDING = 4e-15  # files keep 15 significant digits


@dataclass(frozen=True, eq=False)
class Solution:
    """`factor`, `inverse` and `gamma` are in the design's working basis."""

    n: int
    factor: Matrix
    """R of [X y], (p + 1) × (p + 1). The first `rank` rows span the model; the next holds e."""
    kept: Rows
    """The columns that have an estimate."""
    inverse: Matrix
    """p × rank. X · inverse is orthonormal; rows of redundant columns are zero."""
    gamma: Vector
    """The coefficients, zero for redundant columns."""
    residual_length: float
    """‖e‖ in the response's working unit; exactly 0 where e is only rounding error."""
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
    def condition(self) -> float:
        """How far rounding errors are magnified."""
        sizes = lengths(self.factor[:, :-1])
        return float((lengths(self.inverse, axis=1) * sizes).max(initial=1.0))


def solve(design: Design, factor: Matrix, n: int) -> Solution:
    p = len(design.columns)
    r = factor.copy()
    sizes = lengths(r)
    magnitudes, arithmetic = sizes @ design.rounding, EPSILON * math.sqrt(n) * sizes
    noise = DATA_ROUNDING * magnitudes + arithmetic
    inverse = np.zeros((p, p))
    kept: list[int] = []
    null_vectors = []
    for j in range(p + 1):
        k = len(kept)
        if j == p:  # to call the fit exact is a stronger claim, and gets less benefit of the doubt
            noise[:p] = 2 * EPSILON * (magnitudes + sizes)[:p] + arithmetic[:p]
        if j > k:
            _reflect(r[k : j + 1, j:])
        on_earlier = inverse[:, :k] @ r[:k, j]
        # A column is redundant if rounding alone explains its distance from the earlier ones.
        if k == n or r[k, j] <= noise[j] + np.abs(on_earlier) @ noise[:p]:
            r[k, j] = 0.0
            if j < p:
                on_earlier[j] = -1.0
                null_vectors.append(-on_earlier)
        elif j < p:
            on_earlier[j] = -1.0
            inverse[:, k] = -on_earlier / r[k, j]
            kept.append(j)

    rank = len(kept)
    if design.model.intercept and math.hypot(*r[1:, p]) <= noise[p]:
        r[1:, p] = 0.0  # a constant response has no slopes
    gamma = np.zeros(p)
    gamma[kept] = np.linalg.solve(r[:rank, kept], r[:rank, p])
    inverse = inverse[:, :rank]
    null_space = np.array(null_vectors).reshape(p - rank, p).T
    rebased = (design.rebasing.matrix @ side_by_side(inverse, gamma))[:p]
    columns = np.array(kept, dtype=np.intp)
    reported = onto_kept(design, rebased, columns, null_space)
    return Solution(n, r, columns, inverse, gamma, float(r[rank, p]), null_space, reported)


def side_by_side(inverse: Matrix, gamma: Vector) -> Matrix:
    """W such that [X y] · W is an orthonormal basis of the model, and then −e."""
    joined = np.zeros((len(gamma) + 1, inverse.shape[1] + 1))
    joined[:-1, :-1], joined[:-1, -1], joined[-1, -1] = inverse, gamma, -1.0
    return joined


def onto_kept(design: Design, reported: Matrix, kept: Rows, null_space: Matrix) -> Matrix:
    """The same fits with nothing on redundant columns, where changing the basis put something."""
    if len(kept) == len(reported):
        return reported
    redundant = np.delete(np.arange(len(reported)), kept)
    if not reported[redundant].any():
        return reported
    null = design.rebasing.matrix[:-1, :-1] @ null_space
    moved: Matrix = reported - null @ np.linalg.lstsq(null[redundant], reported[redundant])[0]
    return moved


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

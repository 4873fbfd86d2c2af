"""Recovers the digits that an ill-conditioned fit loses, with a pass in doubled precision.

The first solution gives W such that X·W is nearly orthonormal and y − Xγ nearly the residual.
Those products are formed precisely, which leaves a well-conditioned problem for the correction.
"""

import numpy as np

from linexplorer.arrays import Matrix, lengths
from linexplorer.doubled import Doubled
from linexplorer.fitting.solution import EPSILON, Solution, onto_kept, side_by_side
from linexplorer.model.observations import Batch, Observations
from linexplorer.progress import Progress

TARGET = 1e-13
LARGE = 500_000  # cells
MAX_PASSES = 3


def needs_refining(solution: Solution) -> bool:
    """Whether a first-order bound leaves any reported number short of 13 digits."""
    e, sizes = solution.residual_length, solution.sizes
    if not (e or solution.effects[int(solution.conversion.intercept) :].any()):
        return False  # the response is constant
    spread = lengths(solution.inverse, axis=1)
    condition = max((spread * sizes[:-1]).tolist(), default=1.0)
    reach = float(sizes[-1] + sizes[:-1] @ np.abs(solution.gamma))
    spread = np.abs(solution.conversion.matrix[:-1, :-1]) @ spread
    size, target = np.abs(solution.reported[:, -1]), TARGET
    if solution.n * len(sizes) > LARGE:
        # A second pass is dear here, and is not spent on digits that are far below the noise.
        size, target = np.maximum(size, spread * e), 100 * TARGET
    is_short = spread * (EPSILON * (reach + condition * e) / target) > size
    is_sigma_short = 0 < e * target < EPSILON * reach
    return condition * EPSILON > TARGET or is_sigma_short or any(is_short[solution.kept].tolist())


def refine(observations: Observations, solution: Solution, progress: Progress) -> Solution:
    design, rank = observations.design, solution.rank
    w = Doubled.exactly(side_by_side(solution.inverse, solution.gamma))
    for _ in range(MAX_PASSES):
        gram = np.zeros((rank + 1, rank + 1))
        gradient = Doubled.exactly(np.zeros((rank, 1)))
        for batch in observations.batches(progress=progress):
            z = precise_product(batch, w, solution)
            weighted = z if batch.weights is None else z * batch.weights
            gram += weighted.high @ z.high.T
            gradient += weighted[:rank] @ z[rank:].transposed()
        correction = np.linalg.inv(np.linalg.cholesky(gram[:rank, :rank], upper=True))
        step = correction.T @ gradient.high[:, 0]
        # Both updates are nearly the identity, so only their small part need be rounded.
        change = np.column_stack([correction - np.eye(rank), -correction @ step])
        w += w.high[:, :rank] @ change
        if np.abs(change[:, :rank]).max(initial=0.0) < 1e-9:
            break

    squared = max(gram[rank, rank] - step @ step, 0.0)
    factor = solution.factor.copy()
    factor[rank, -1] = np.sqrt(squared) if solution.residual_length else 0.0
    rebased = design.rebasing.times(w)[:-1]
    return solution._replace(
        factor=factor,
        inverse=w.high[:-1, :-1],
        gamma=w.high[:-1, -1],
        reported=onto_kept(solution.conversion, rebased, solution.kept, solution.null_space),
        precise=w,
    )


def precise_product(batch: Batch, w: Doubled, solution: Solution) -> Doubled:
    """([X y] · w)ᵀ, or (X · w)ᵀ, without the cancellation that ill-conditioning brings."""
    sizes = solution.sizes[: len(w.high)]
    # Powers of two bring the columns to like size without rounding them.
    scale: Matrix = np.ldexp(1.0, np.frexp(sizes)[1])[:, None]
    a = batch.design.precise_matrix(batch.values, len(batch))[: len(w.high)]
    left = Doubled(w.high * scale, w.low * scale).transposed()
    return left @ Doubled(a.high / scale, a.low / scale)

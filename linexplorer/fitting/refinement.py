"""Recovers the digits that a fit loses to rounding, in one of two ways.

Most fits lack only a digit or two, of a coefficient near zero. `corrected` finds them with products
of matrices and vectors. For an ill-conditioned fit, `refine` also corrects the factor.
"""

import math
from collections.abc import Iterable

import numpy as np

from linexplorer.arrays import Vector, lengths, squared_lengths
from linexplorer.doubled import Doubled, exact_sum, leading, power_of_two
from linexplorer.fitting.solution import EPSILON, Solution, onto_kept, side_by_side
from linexplorer.model.observations import Batch, Observations
from linexplorer.progress import Progress

TARGET = 1e-13
LARGE = 500_000  # cells
MAX_PASSES = 3
BITS = 26  # products of so many are exact, and so are their sums


def needs_refining(solution: Solution) -> bool:
    """Whether a first-order bound leaves any reported number short of 13 digits."""
    if not (
        solution.residual_length or solution.effects[int(solution.conversion.intercept) :].any()
    ):
        return False  # the response is constant
    spread, sizes = lengths(solution.inverse, axis=1), solution.sizes
    condition = max((spread * sizes[:-1]).tolist(), default=1.0)
    reach = float(sizes[-1] + sizes[:-1] @ np.abs(solution.gamma))
    spread = np.abs(solution.conversion.matrix[:-1, :-1]) @ spread
    return condition * EPSILON > TARGET or _is_short(solution, spread, condition, reach, EPSILON)


def _is_short(
    solution: Solution, spread: Vector, condition: float, reach: float, rounding: float
) -> bool:
    """`spread` is how far a change in y moves each coefficient, and `reach` is ‖y‖ + Σ‖xb‖."""
    e, size, target = solution.residual_length, np.abs(solution.reported[:, -1]), TARGET
    if solution.n * len(solution.sizes) > LARGE:
        # A second pass is dear here, and is not spent on digits that are far below the noise.
        size, target = np.maximum(size, spread * e), 100 * TARGET
    is_short = spread * (rounding * (reach + condition * e) / target) > size
    return 0 < e * target < rounding * reach or any(is_short[solution.kept].tolist())


def corrected(
    solution: Solution, blocks: Iterable[tuple[Doubled, Vector | None]]
) -> Solution | None:
    """After one step along a precise gradient; None unless the bound says that this is enough.

    `blocks` hold the reported columns and y, which centring has not rounded, with their weights.
    They are overwritten.
    """
    if solution.condition * EPSILON > TARGET:
        return None
    reported = solution.reported.copy()
    if solution.rank < len(reported):
        reported[solution.redundant] = 0.0
    root, residual_maker = reported[:, :-1], np.append(-reported[:, -1], 1.0)
    with np.errstate(all="ignore"):
        parts = [_gradient(a, weights, residual_maker) for a, weights in blocks]
        gradients, squares, rss = zip(*parts, strict=True)
        step = sum(gradients[1:], gradients[0]).high[:-1] @ root
        reported[:, -1] += root @ step
        factor = solution.factor.copy()
        if solution.residual_length:
            factor[solution.rank, -1] = np.sqrt(sum(rss) - step @ step)
        better = solution._replace(factor=factor, reported=reported)

        sizes, spread = np.sqrt(sum(squares)), lengths(root, axis=1)
        condition, reach = float(spread @ sizes[:-1]), float(sizes @ np.abs(residual_maker))
    rounding = EPSILON * (2.0 ** (3 - BITS) * math.sqrt(solution.n) + EPSILON * condition)
    is_finite = math.isfinite(better.residual_length + condition + reach + step.sum())
    is_enough = is_finite and not _is_short(better, spread, condition, reach, rounding)
    return better if is_enough else None


def _gradient(a: Doubled, weights: Vector | None, b: Vector) -> tuple[Doubled, Vector, float]:
    """For e = bᵀA: A·W·e to some 22 digits, the squared lengths of A's rows, and that of e.

    Each factor is cut in two. BLAS multiplies the leading parts exactly, and the rest is small.
    """
    if weights is not None:  # the rows take on all but a small part of their weights
        scale = power_of_two(np.sqrt(weights))
        a, weights = a.scaled(scale), weights / scale / scale
    squares = squared_lengths(a.high, axis=1)
    sizes = power_of_two(np.sqrt(squares))
    a1 = leading(a.high, sizes[:, None], BITS)
    a2 = np.subtract(a.high, a1, out=a.high)
    if np.ndim(a.low):
        a2 += a.low
    b1 = leading(b, (sizes * (squares > 0)) @ np.abs(b) / sizes, BITS)
    e = exact_sum(b1 @ a1, (b - b1) @ a1 + b @ a2)
    pull = e if weights is None else e * weights
    pull1 = leading(pull.high, math.sqrt(pull.high @ pull.high), BITS)
    rest = a1 @ (pull.high - pull1 + pull.low) + a2 @ pull.high
    return exact_sum(a1 @ pull1, rest), squares, float(pull.high @ e.high)


def refine(observations: Observations, solution: Solution, progress: Progress) -> Solution:
    """The solution gives W such that X·W is nearly orthonormal and y − Xγ nearly the residual.

    Those products are formed in doubled precision, which leaves a well-conditioned problem.
    """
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
    rebased = np.hstack([design.rebasing.times(part) for part in (w[:, :-1], w[:, -1:])])[:-1]
    return solution._replace(
        factor=factor,
        inverse=w.high[:-1, :-1],
        gamma=w.high[:-1, -1],
        reported=onto_kept(solution.conversion, rebased, solution.kept, solution.null_space),
        precise=w,
    )


def precise_product(batch: Batch, w: Doubled, solution: Solution) -> Doubled:
    """([X y] · w)ᵀ, or (X · w)ᵀ, without the cancellation that ill-conditioning brings."""
    scale = power_of_two(solution.sizes[: len(w.high), None])  # brings the columns to like size
    a = batch.design.precise_matrix(batch.values, len(batch))[: len(w.high)]
    return w.scaled(scale).transposed() @ a.scaled(1 / scale)

"""The triangular factor R of A = [X y], for which RᵀR = AᵀA.

Its columns are the coordinates of x₁ … xₚ and y in an orthonormal basis.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from linexplorer.arrays import Matrix, Rows, lengths
from linexplorer.model.observations import Observations
from linexplorer.progress import Progress, unwatched

SAMPLE_ROWS = 2000
SAFE_CONDITION = 1e6
GRAM_CONDITION = 10  # up to here, squaring it costs no more than two digits

Blocks = Callable[[int], Iterator[Matrix]]
"""Given k, every kth row of A, a block at a time. Blocks are transposed, and may be overwritten."""


def factor_rows(observations: Observations, rows: Rows, progress: Progress = unwatched) -> Matrix:
    def blocks(step: int) -> Iterator[Matrix]:
        batches = observations.batches(rows[::step], progress if step == 1 else unwatched)
        return (batch.weighted_matrix for batch in batches)

    return factor(blocks, len(rows), len(observations.design.columns) + 1)


def factor(blocks: Blocks, n: int, width: int) -> Matrix:
    """R, with the accuracy of Householder QR. It is not finite if A is not."""
    step = n // max(SAMPLE_ROWS, 8 * width)
    if step >= 4:
        guess = _householder(blocks(step), width) * np.sqrt(step)
        if (r := _cholesky(blocks, guess)) is not None:
            return r
    return _householder(blocks(1), width)


def triangular(stacked: Matrix) -> Matrix:
    """The square factor of a small matrix, with a diagonal that is not negative."""
    height, width = stacked.shape
    if height < width:
        stacked = np.concatenate([stacked, np.zeros((width - height, width))])
    r = np.linalg.qr(stacked, mode="raw")[0][:, :width].T
    signed: Matrix = r * np.copysign(_upper(width), r.diagonal()[:, None])
    return signed


def gram(block: Matrix) -> Matrix:
    """block · blockᵀ. For a few long rows, BLAS is quicker at the products one by one."""
    if len(block) > 5:
        return block @ block.T
    products = np.empty((len(block),) * 2)
    for i, row in enumerate(block):
        products[i, i:] = products[i:, i] = block[i:] @ row
    return products


def from_gram(products: Matrix) -> Matrix | None:
    """R from AᵀA, or None where that would lose more than four digits."""
    try:
        r: Matrix = np.linalg.cholesky(products, upper=True)
    except np.linalg.LinAlgError:
        return None
    return r if condition(r) < 100 else None


def condition(r: Matrix) -> float:
    """The largest ratio of a column's length to its distance from the span of the others."""
    if not (np.isfinite(r).all() and r.diagonal().all()):
        return np.inf
    return float(lengths(np.linalg.inv(r / lengths(r)), axis=1).max(initial=1.0))


def _householder(blocks: Iterator[Matrix], width: int) -> Matrix:
    r = None
    for block in blocks:
        part = triangular(block.T)
        r = part if r is None else triangular(np.concatenate([r, part]))
    return np.zeros((width, width)) if r is None else r


def _cholesky(blocks: Blocks, guess: Matrix) -> Matrix | None:
    """R by way of the Gram matrix, several times faster; None where that would lose digits.

    A Gram matrix squares the condition number, so the columns are first made nearly orthogonal
    with a guess at R. A guess that proves poor is improved and tried once more.
    """
    if not np.isfinite(guess).all():
        return guess
    if condition(guess) > SAFE_CONDITION:  # the sample may have missed a rare category
        guess = np.eye(len(guess))
    for _ in range(2):
        # Most often X is fine as it is, and only y has to be turned into a residual.
        is_x_fine = condition(guess[:-1, :-1]) < GRAM_CONDITION / 2
        if is_x_fine:
            slopes = np.linalg.solve(guess[:-1, :-1], guess[:-1, -1])
            guess = np.eye(len(guess))
            guess[:-1, -1] = slopes
        inverse, total = np.linalg.inv(guess).T, np.zeros_like(guess)
        with np.errstate(all="ignore"):
            for block in blocks(1):
                if is_x_fine:
                    block[-1] = inverse[-1] @ block
                total += gram(block if is_x_fine else inverse @ block)
        try:
            correction = np.linalg.cholesky(total, upper=True)
        except np.linalg.LinAlgError:
            return None
        guess = correction @ guess
        if condition(guess) > SAFE_CONDITION:
            return None
        if condition(correction) < GRAM_CONDITION:
            return guess
    return None


@lru_cache(maxsize=256)
def _upper(width: int) -> Matrix:
    """Ones on and above the diagonal, as a view of one short row."""
    steps = np.repeat([0.0, 1.0], width)
    return np.lib.stride_tricks.sliding_window_view(steps, width)[:0:-1]

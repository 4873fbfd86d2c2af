"""The triangular factor R of A = [X y], for which RᵀR = AᵀA.

Its columns are the coordinates of x₁ … xₚ and y in an orthonormal basis.
"""

import numpy as np

from linexplorer.arrays import Matrix, Rows, lengths
from linexplorer.model.observations import Observations
from linexplorer.progress import Progress, unwatched

SAMPLE_ROWS = 2000
SAFE_CONDITION = 1e6


def factor(observations: Observations, rows: Rows, progress: Progress = unwatched) -> Matrix:
    """R for `rows`, with the accuracy of Householder QR."""
    width = len(observations.design.columns) + 1
    step = len(rows) // max(SAMPLE_ROWS, 8 * width)
    if step >= 4:
        guess = _householder(observations, rows[::step], unwatched) * np.sqrt(step)
        if (r := _cholesky(observations, rows, guess, progress)) is not None:
            return r
    return _householder(observations, rows, progress)


def triangular(stacked: Matrix) -> Matrix:
    """The square factor of a small matrix, with a diagonal that is not negative."""
    width = stacked.shape[1]
    r = np.zeros((width, width))
    r[: len(stacked)] = np.linalg.qr(stacked, mode="r")
    r[r.diagonal() < 0] *= -1
    return r


def _householder(observations: Observations, rows: Rows, progress: Progress) -> Matrix:
    r = None
    for batch in observations.batches(rows, progress):
        part = triangular(batch.weighted_matrix.T)
        r = part if r is None else triangular(np.vstack([r, part]))
    return np.zeros((len(observations.design.columns) + 1,) * 2) if r is None else r


def _cholesky(
    observations: Observations, rows: Rows, guess: Matrix, progress: Progress
) -> Matrix | None:
    """R by way of the Gram matrix, several times faster; None where that would lose digits.

    A Gram matrix squares the condition number, so the columns are first made nearly orthonormal
    with a guess at R. A guess that proves poor is improved and tried once more.
    """
    if condition(guess) > SAFE_CONDITION:  # the sample may have missed a rare category
        sizes = lengths(guess)
        guess = np.diag(np.where(sizes > 0, sizes, 1.0))
    for _ in range(2):
        whiten = np.linalg.inv(guess).T
        gram = np.zeros_like(guess)
        with np.errstate(all="ignore"):
            for batch in observations.batches(rows, progress):
                white = whiten @ batch.weighted_matrix
                gram += white @ white.T
        try:
            correction = np.linalg.cholesky(gram, upper=True)
        except np.linalg.LinAlgError:
            return None
        guess = correction @ guess
        if condition(guess) > SAFE_CONDITION:
            return None
        if condition(correction) < 10:
            return guess
    return None


def condition(r: Matrix) -> float:
    """The largest ratio of a column's length to its distance from the span of the others."""
    if not (np.isfinite(r).all() and r.diagonal().all()):
        return np.inf
    return float(lengths(np.linalg.inv(r / lengths(r)), axis=1).max())

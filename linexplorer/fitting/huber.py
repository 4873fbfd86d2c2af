"""Huber's M-estimate, by reweighted least squares, as R's `MASS::rlm` run until it settles."""

import numpy as np

from linexplorer.arrays import Matrix, Vector
from linexplorer.progress import Progress, unwatched

TUNING = 1.345  # 95% as efficient as least squares, where errors are Normal
NORMAL_MAD = 0.6745
SETTLED = 1e-10
MOST_STEPS = 2000


def huber_shift(q: Matrix, e: Vector, progress: Progress = unwatched) -> Vector:
    """What to add to the least-squares coefficients of orthonormal columns, given its residuals."""
    n, p = q.shape
    shift, rounding = np.zeros(p), 1e-15 * np.linalg.norm(e)
    for done in range(MOST_STEPS):
        progress(done / (done + 8))
        residuals = e - q @ shift
        bound = TUNING * mad_scale(residuals)
        far = np.flatnonzero(np.abs(residuals) > bound)
        outliers, relief = q[far], 1 - bound / np.abs(residuals[far])
        weighted = (1 + 1e-14) * np.eye(p) - (outliers.T * relief) @ outliers
        step = np.linalg.solve(weighted, residuals.clip(-bound, bound) @ q)
        shift += step
        if np.linalg.norm(step) <= SETTLED * bound * np.sqrt(n) + rounding:
            break
    return shift


def mad_scale(residuals: Vector) -> float:
    """The median absolute residual, scaled to estimate σ where errors are Normal."""
    middle = [(len(residuals) - 1) // 2, len(residuals) // 2]
    return float(np.partition(np.abs(residuals), middle)[middle].sum()) / (2 * NORMAL_MAD)

"""Huber's M-estimate, by reweighted least squares, as R's `MASS::rlm` run until it settles."""

import numpy as np

from linexplorer.arrays import Matrix, Vector
from linexplorer.progress import Progress, unwatched

TUNING = 1.345  # 95% as efficient as least squares, where errors are Normal
NORMAL_MAD = 0.6745
SETTLED = 1e-10
MOST_STEPS = 2000


def huber(q: Matrix, y: Vector, progress: Progress = unwatched) -> Vector:
    """The coefficients of orthonormal columns. The scale is estimated afresh at each step."""
    n, p = q.shape
    coef: Vector = y @ q
    for done in range(MOST_STEPS):
        progress(done / (done + 8))
        residuals = y - q @ coef
        bound = TUNING * mad_scale(residuals)
        far = np.flatnonzero(np.abs(residuals) > bound)
        outliers, relief = q[far], 1 - bound / np.abs(residuals[far])
        weighted = (1 + 1e-14) * np.eye(p) - (outliers.T * relief) @ outliers
        step = np.linalg.solve(weighted, residuals.clip(-bound, bound) @ q)
        coef += step
        if np.linalg.norm(step) <= SETTLED * bound * np.sqrt(n) + 1e-15 * np.linalg.norm(coef):
            break
    return coef


def huber_root(e: Vector, p: int) -> Matrix:
    """A square root of those coefficients' covariance, with Huber's correction for small n."""
    bound, n = TUNING * mad_scale(e), len(e)
    inside = np.abs(e) <= bound
    correction = 1 + p * inside.var(ddof=1) / (n * inside.mean() ** 2)
    spread = np.linalg.norm(e.clip(-bound, bound)) / np.sqrt(n - p)
    root: Matrix = np.eye(p) * (spread * correction / inside.mean())
    return root


def mad_scale(residuals: Vector) -> float:
    """The median absolute residual, scaled to estimate σ where errors are Normal."""
    middle = [(len(residuals) - 1) // 2, len(residuals) // 2]
    return float(np.partition(np.abs(residuals), middle)[middle].sum()) / (2 * NORMAL_MAD)

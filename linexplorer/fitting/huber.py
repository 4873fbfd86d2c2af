"""Huber's M-estimate, by reweighted least squares, as R's `MASS::rlm` run until it settles."""

import math

import numpy as np

from linexplorer.arrays import Matrix, Vector
from linexplorer.fitting.factor import gram
from linexplorer.progress import Progress, unwatched

TUNING = 1.345  # 95% as efficient as least squares, where errors are Normal
NORMAL_MAD = 0.6745
SETTLED = 1e-10
FIRM = 0.3  # the share of every direction that rows inside the bound must hold, for Newton
MOST_STEPS = 2000


def huber(q: Matrix, y: Vector, progress: Progress = unwatched) -> Vector:
    """The coefficients of orthonormal columns. The scale is estimated afresh at each step.

    Newton's steps are taken for as long as they do well. Those of reweighting are slow but sure.
    """
    n, p = q.shape
    coef: Vector = y @ q
    is_bold, last = True, np.inf
    typical = mad_scale(y[y != 0]) if 0 < 2 * np.count_nonzero(y) <= n else 0.0
    for done in range(MOST_STEPS):
        progress(done / (done + 4))
        residuals = y - q @ coef
        bound = TUNING * mad_scale(residuals)
        pull = residuals.clip(-bound, bound) @ q
        size = math.sqrt(pull @ pull)
        if not done or size > last / 8:  # or else the last curvature still serves
            far = np.flatnonzero(np.abs(residuals) > bound)
            outliers = q.T.take(far, axis=1)
            if is_bold := is_bold and size < last / 2:
                curvature = np.eye(p) - gram(outliers)
                is_bold = np.linalg.eigvalsh(curvature).min(initial=1.0) > FIRM
            if not is_bold:
                outliers *= np.sqrt(1 - bound / np.abs(residuals[far]))
                curvature = (1 + 1e-14) * np.eye(p) - gram(outliers)
            inverse = np.linalg.inv(curvature)
        step, last = inverse @ pull, size
        coef += step
        # Where most of y is 0, the coefficients fall towards 0 with the scale, and never get there.
        rounding = 1e-15 * (math.hypot(*coef) + typical)
        if math.hypot(*step) <= SETTLED * bound * math.sqrt(n) + rounding:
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
    sizes, half = np.abs(residuals), len(residuals) // 2
    sizes.partition(half)  # at two places at once it is several times slower
    return float(sizes[half] + sizes[: len(sizes) - half].max()) / (2 * NORMAL_MAD)

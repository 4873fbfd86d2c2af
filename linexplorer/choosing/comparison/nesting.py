"""The F test between two least-squares fits, where one's columns lie in the span of the other's."""

import math
from dataclasses import dataclass

import numpy as np

from linexplorer.analysis.inference import Inference, f_tail
from linexplorer.arrays import Matrix, Vector
from linexplorer.fitting.fit import Fit
from linexplorer.progress import Progress, unwatched

OUTSIDE = 1e-7  # how far a unit vector may stick out of a span and still count as within it


@dataclass(frozen=True)
class FTest:
    """Whether a model fits better than one nested in it. With `df` 0 they are the same fit."""

    df: int
    df_residual: int
    f: float
    se: str | None
    """The robust standard errors that it is a Wald test with, if any."""

    @property
    def p(self) -> float:
        return f_tail(self.f, self.df, self.df_residual)


def f_test(small: Fit, large: Inference, progress: Progress = unwatched) -> FTest | None:
    """None unless `small` is nested in `large`. They must share rows, response and weights.

    Only the spans count, so `y ~ g + x` is nested in `y ~ 0 + g + g:x`, and `x` in `ns(x, 3)`.
    """
    fit = large.fit
    if small.rank > fit.rank or fit.residual_length > small.residual_length * 1.001 > 0:
        return None
    within = _within(small, fit, progress)
    if within is None:
        return None
    df = fit.rank - small.rank
    f = _wald(*within, large) if df and not fit.is_exact else math.nan
    return FTest(df, fit.df_residual, f, fit.model.se)


def _within(small: Fit, large: Fit, progress: Progress) -> tuple[Matrix, Vector] | None:
    """The small fit's orthonormal basis and its residuals, in the coordinates of the large's."""
    coordinates, outside = np.zeros((large.rank, small.rank + 1)), 0.0
    # The distance needs a second pass: taken from the cosines, it would lose half its digits.
    for is_measuring in (False, True):
        for batch in large.observations.batches(None, progress):
            own = small.observations.batch(batch.rows)
            basis = batch.weigh(large.directions_in(batch))
            vectors = own.weigh(small.directions_in(own))
            if is_measuring:
                outside += float(np.sum((vectors - coordinates[:, :-1].T @ basis) ** 2))
            else:
                e = own.weigh(small.residuals_in(own)) / large.unit
                coordinates += basis @ np.vstack([vectors, e]).T
    return (coordinates[:, :-1], coordinates[:, -1]) if outside < OUTSIDE**2 else None


def _wald(span: Matrix, gain: Vector, large: Inference) -> float:
    """With classical standard errors this is (RSS₀ − RSS₁)/df/σ̂², without the subtraction."""
    added = np.linalg.qr(span, mode="complete").Q[:, span.shape[1] :].T
    if not np.isfinite(large.root).all():
        return math.nan
    standardised, _, rank, _ = np.linalg.lstsq(added @ large.root, added @ gain, rcond=1e-7)
    return float(standardised @ standardised / rank) if rank == len(added) else math.nan

"""From the least-squares fit of some rows to their estimate by any other method."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from linexplorer.arrays import Matrix, Vector
from linexplorer.fitting.huber import huber, huber_root
from linexplorer.fitting.quantile import Corner, best_corner, evened, has_level_edge, quantile_root
from linexplorer.fitting.solution import onto_kept
from linexplorer.model.method import Method
from linexplorer.model.observations import Batch
from linexplorer.progress import Progress, unwatched

if TYPE_CHECKING:
    from linexplorer.fitting.fit import Fit

LIVE_ROWS, LIVE_COLUMNS = 4000, 64


@dataclass(frozen=True, eq=False)
class Estimate:
    ordinary: "Fit"
    method: Method
    """With the penalty that was used, even if cross-validation chose it."""
    gamma: Vector
    """The coefficients in the working basis."""
    reported: Vector
    """Those of the reported columns, in working units; NaN where there is none."""
    corner: Corner | None = None
    is_stale: bool = False
    """Whether it is that of rows which have moved since."""


def is_live(fit: "Fit", method: Method) -> bool:
    """Whether a refit by the method is quick enough for each frame of a drag."""
    is_narrow = len(fit.solution.gamma) <= LIVE_COLUMNS
    return method.is_least_squares or (is_narrow and (method.is_penalised or fit.n <= LIVE_ROWS))


def estimate(fit: "Fit", method: Method, like: Estimate | None, progress: Progress) -> Estimate:
    """`like`, for nearly the same rows, gives a place to start and the penalty that it chose."""
    like = like if like and like.method.name == method.name else None
    if method.is_robust:
        return _robust(fit, method, like, progress)
    if (penalty := method.penalty) is None:
        penalty = like.method.penalty if like else fit.validation(method.name, progress).best
    method = replace(method, penalty=penalty)
    if not penalty:
        return Estimate(fit, method, fit.solution.gamma, fit.solution.reported[:, -1])
    coef = fit.standardised.shrunk(method.name, np.array([penalty]), progress)
    return Estimate(fit, method, fit.standardised.in_working_basis(coef)[0], coef[0])


def robust_root(fit: "Fit") -> Matrix:
    """For a robust fit, a square root of the covariance in the basis where XᵀWX is the identity."""
    x, y = _rows(fit, fit.method, unwatched)
    e = y - x @ (fit.solution.factor[: fit.rank, :-1] @ fit.gamma)
    low, high = np.quantile(e, [0.25, 0.75])
    # Where most rows lie on the fit, the residuals say nothing of how the errors are spread.
    if fit.is_exact or min(high - low, np.median(np.abs(e))) <= 1e-9 * np.median(np.abs(y)):
        return np.full((fit.rank,) * 2, np.nan)
    if fit.method.name == "huber":
        return huber_root(e, fit.rank)
    return quantile_root(x, e, fit.method.quantile)


def may_have_equals(fit: "Fit") -> bool:
    """Whether it is a quantile fit that is perhaps one of several with the same loss."""
    if fit.estimate is None or fit.estimate.corner is None:
        return False
    x, y = _rows(fit, fit.method, unwatched)
    return has_level_edge(x, y, fit.method.quantile, fit.estimate.corner)


def _robust(fit: "Fit", method: Method, like: Estimate | None, progress: Progress) -> Estimate:
    solution, corner = fit.solution, None
    gamma, reported = solution.gamma, solution.reported[:, -1].copy()
    if not fit.is_exact:
        x, y = _rows(fit, method, progress)
        if method.name == "huber":
            coef = huber(x, y, progress)
        else:
            q = evened(x) if fit.model.weights else x
            corner = best_corner(q, y, method.quantile, like.corner if like else None, progress)
            coef = np.linalg.solve(x[corner], y[corner])
        gamma, conversion = solution.inverse @ coef, solution.conversion
        reported = conversion.matrix[:-1] @ np.append(gamma, -1.0)
        reported = onto_kept(conversion, reported, solution.kept, solution.null_space)
    reported[solution.redundant] = np.nan
    return Estimate(fit, method, gamma, reported, corner)


def _rows(fit: "Fit", method: Method, progress: Progress) -> tuple[Matrix, Vector]:
    """X, orthonormal, and y. As in R, a weight multiplies a quantile's loss, which is no square."""

    def weighted(batch: Batch) -> Matrix:
        rows = batch.weigh(np.vstack([fit.directions_in(batch), batch.matrix[-1]]))
        return batch.weigh(rows) if method.name == "quantile" else rows

    rows = fit.observations.collect(weighted, progress)
    return rows[:-1].T, rows[-1]

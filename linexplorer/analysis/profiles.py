"""What the diagnostic plots draw besides the rows themselves."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from linexplorer.analysis.influence import per_row
from linexplorer.arrays import Matrix, Rows, Vector, divide, thinned
from linexplorer.fitting.fit import Fit
from linexplorer.model.observations import Batch


@dataclass(frozen=True, eq=False)
class NormalScores:
    """Where each row's standardised residual belongs among Normal draws."""

    fit: Fit
    by_row: Vector
    """For every row of the table; NaN where there is no standardised residual."""
    knots: Matrix
    """Some of the ordered residuals, and their scores."""
    envelope: Matrix
    """Scores, and the range that holds a Normal draw of that rank 95% of the time."""

    def near(self, standardised: Vector) -> Vector:
        """The scores that these residuals would about get among the fit's own."""
        scores: Vector = np.interp(standardised, *self.knots)
        return scores


def normal_scores(fit: Fit) -> NormalScores | None:
    from scipy.special import ndtri

    z = per_row(fit, "standardised")
    if not (n := int(np.isfinite(z).sum())):
        return None
    order = np.argsort(z)[:n]  # NaN sorts last
    scores = ndtri(_plotting_positions(np.arange(1, n + 1), n))
    by_row = np.full(len(fit.observations.table), np.nan)
    by_row[fit.observations.rows[order]] = scores
    knots = _spread_ranks(n, 600) - 1
    return NormalScores(fit, by_row, np.array([z[order[knots]], scores[knots]]), _envelope(n))


def spread_trend(fit: Fit) -> Matrix | None:
    """Mean fitted value and mean √|standardised residual|, in groups of like fitted value."""
    size = np.sqrt(np.abs(per_row(fit, "standardised")))
    fitted, size = fit.fitted[np.isfinite(size)], size[np.isfinite(size)]
    if (count := min(int(len(size) ** 0.4), 20)) < 2:
        return None
    ordered = np.sort(thinned(fitted, 10_000))
    groups = np.searchsorted(ordered[len(ordered) * np.arange(1, count) // count], fitted, "right")
    sums = np.array([np.bincount(groups, weights) for weights in (None, fitted, size)])
    means: Matrix = sums[1:, sums[0] > 0] / sums[0, sums[0] > 0]
    return means


def most_influential(fit: Fit, count: int = 3) -> Rows:
    """The ids of the rows with the largest Cook's distance; one of leverage 1 beats them all."""
    distance = np.nan_to_num(per_row(fit, "cooks_distance"), nan=np.inf)
    worst = np.argpartition(-distance, min(count, fit.n - 1))[:count]
    return fit.observations.table.ids_of(np.sort(fit.observations.rows[worst]))


def unexplained_part(fit: Fit, column: int, batch: Batch) -> Vector:
    """The weighted residuals of a model column on all the others; NaN if it is redundant."""
    root = fit.solution.reported[column, :-1]
    combination = fit.solution.inverse @ divide(root, root @ root) * fit.design.units[column]
    return batch.weigh(combination @ batch.matrix[:-1])


def _plotting_positions(ranks: Rows, n: int) -> Vector:
    """R's `ppoints`."""
    offset = 3 / 8 if n <= 10 else 1 / 2
    return (ranks - offset) / (n + 1 - 2 * offset)


def _spread_ranks(n: int, count: int) -> Rows:
    """Ranks whose scores are evenly spaced, so that the tails have their share."""
    from scipy.special import ndtr, ndtri

    shares = ndtr(np.linspace(1, -1, count) * ndtri(0.5 / n))
    return np.unique(np.round(shares * n + 0.5).astype(np.intp).clip(1, n))


@lru_cache(maxsize=4)
def _envelope(n: int) -> Matrix:
    from scipy.special import betaincinv, ndtri

    k = _spread_ranks(n, 60)
    shares = [_plotting_positions(k, n), *(betaincinv(k, n + 1 - k, p) for p in (0.025, 0.975))]
    envelope: Matrix = ndtri(shares)
    return envelope

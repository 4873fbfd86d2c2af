"""How well a fit predicts rows that it has not seen."""

import math
from typing import NamedTuple

import numpy as np

from linexplorer.arrays import NO_ROWS, Mask, Rows
from linexplorer.fitting.fit import Fit
from linexplorer.model.arithmetic import evaluate
from linexplorer.model.observations import Batch, Observations
from linexplorer.progress import Progress, unwatched


class Error(NamedTuple):
    """A mean squared error over `n` rows, weighted as the fit is, with its standard error."""

    mean: float = math.nan
    se: float = math.nan
    n: int = 0


def held_out_error(fit: Fit, rows: Rows, progress: Progress = unwatched) -> Error:
    """The error of the fit's own method on those of `rows` that it can predict."""
    rows = predictable(fit.observations, rows)
    if not (n := len(rows)):
        return Error()
    batches = fit.observations.batches(rows, progress)
    e, root = np.hstack(
        [b.weigh(np.array([fit.residuals_in(b), np.ones(len(b))])) for b in batches]
    )
    unit = float(np.abs(e).max()) or 1.0
    squares, w = (e / unit) ** 2, root**2
    mean = float(squares.sum() / w.sum())
    spread = float(np.std(squares - mean * w, ddof=1) / w.mean()) if n > 1 else math.nan
    return Error(mean * unit * unit, spread / math.sqrt(n) * unit * unit, n)


def predictable(observations: Observations, rows: Rows) -> Rows:
    """Those of `rows` with nothing missing, a positive weight, and only levels that were fitted."""

    def is_usable(batch: Batch) -> Mask:
        usable = np.asarray(np.isfinite(batch.weighted_matrix).all(axis=0))
        return usable if batch.weights is None else usable & (batch.weights > 0)

    batches = observations.batches(with_known_levels(observations, rows))
    with np.errstate(all="ignore"):
        return np.concatenate([NO_ROWS, *(batch.rows[is_usable(batch)] for batch in batches)])


def with_known_levels(observations: Observations, rows: Rows) -> Rows:
    """A level that was not fitted has no column, and would pass for the reference level."""
    for levels in set(observations.design.categories.values()) if len(rows) else ():
        values = {name: observations.values[name][rows] for name in levels.source.inputs}
        rows = rows[np.isin(evaluate(levels.source, values), levels.codes)]
    return rows

"""The hat matrix H = X(XᵀWX)⁻¹XᵀW, which turns y into ŷ. Only parts of it are ever formed."""

import numpy as np
from numpy.typing import NDArray

from linexplorer.arrays import Matrix, Vector
from linexplorer.fitting.fit import Fit
from linexplorer.model.observations import Batch, Observations


def hat_row(fit: Fit, row: int, batch: Batch) -> Vector:
    """How much each row of the batch weighs in the fitted value of the table's row `row`.

    Over all the rows of the fit, these times y add up to that fitted value.
    """
    weights: Vector = hat_block(fit, fit.observations.batch(np.array([row])), batch)[0]
    return weights


def hat_block(fit: Fit, down: Batch, across: Batch) -> Matrix:
    """The entries of H in the rows of `down` and the columns of `across`."""
    directions = fit.directions_in(across)
    weighted = directions if across.weights is None else directions * across.weights
    return fit.directions_in(down).T @ weighted


def hat_trace(fit: Fit) -> float:
    """The sum of the leverages, as the trace of (XᵀWX)⁻¹XᵀWX: no row is visited."""
    return float(np.square(fit.solution.factor[:, :-1] @ fit.solution.inverse).sum())


def rows_by(observations: Observations, name: str | None) -> NDArray[np.intp]:
    """The rows used, in the order of a column; ties, and all rows for None, in the table's."""
    if name is None:
        return observations.rows
    return observations.rows[np.argsort(observations.column(name), kind="stable")]

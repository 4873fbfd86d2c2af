"""The hat matrix H = X(XᵀWX)⁻¹XᵀW, which turns y into ŷ. Only parts of it are ever formed."""

import numpy as np

from linexplorer.arrays import Vector
from linexplorer.fitting.fit import Fit
from linexplorer.model.observations import Batch


def hat_row(fit: Fit, row: int, batch: Batch) -> Vector:
    """How much each row of the batch weighs in the fitted value of the table's row `row`.

    Over all the rows of the fit, these times y add up to that fitted value.
    """
    direction = fit.directions_in(fit.observations.batch(np.array([row])))[:, 0]
    weights: Vector = direction @ fit.directions_in(batch)
    return weights if batch.weights is None else weights * batch.weights

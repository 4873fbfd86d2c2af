"""The expected squared error of a fit to generated data, as bias² + variance + noise.

The predictors stay where they are, and the errors are drawn anew. Least squares is then linear in
the errors, so all three parts are exact.
"""

from typing import NamedTuple

import numpy as np

from linexplorer.arrays import Rows, Vector, take
from linexplorer.data.generator import Recipe
from linexplorer.data.table import Table
from linexplorer.fitting.fit import Fit
from linexplorer.model.expression import Name
from linexplorer.model.formula import Model
from linexplorer.model.observations import Batch


class Parts(NamedTuple):
    """Their sum is the expected squared error on new responses."""

    bias_squared: float
    variance: float
    noise: float


def can_decompose(recipe: Recipe, model: Model, table: Table) -> bool:
    """Whether it models the generated y, and y has no part in its columns or its weights."""
    read = {*model.predictors, *(model.weights.inputs if model.weights else ())}
    return model.response == Name("y") and read <= set(recipe.predictors) <= set(table.columns)


def decompose(fit: Fit, recipe: Recipe, rows: Rows) -> Parts:
    """Averaged over the predictors of `rows`, weighted as the fit is."""
    observations, response = fit.observations, fit.design.response
    centre = response.centre * response.unit

    def truth(batch: Batch) -> tuple[Vector, Vector, Vector]:
        """Each row's mean, variance and weight."""
        x = [take(observations.table.column(name).values, batch.rows) for name in recipe.predictors]
        w = np.ones(len(batch)) if batch.weights is None else batch.weights
        return recipe.truth(x) - centre, recipe.error_sd(x[0]) ** 2, w

    # In the basis where XᵀWX is the identity, the estimates are Σ w·q·y.
    expected, covariance = np.zeros(fit.rank), np.zeros((fit.rank, fit.rank))
    for batch in observations.batches():
        (mean, variance, w), q = truth(batch), fit.directions_in(batch)
        expected += q @ (w * mean)
        covariance += (q * (w * w * variance)) @ q.T
    sums, weight = np.zeros(3), 0.0
    for batch in observations.batches(rows):
        (mean, variance, w), q = truth(batch), fit.directions_in(batch)
        spread = np.einsum("ij,ij->j", q, covariance @ q)
        sums += np.array([(expected @ q - mean) ** 2, spread, variance]) @ w
        weight += float(w.sum())
    return Parts(*(sums / weight).tolist())

"""How a fit of generated data compares with the truth that the data came from."""

import math
from collections.abc import Callable

import numpy as np

from linexplorer.arrays import Vector
from linexplorer.data.generator import SPREADS, Recipe
from linexplorer.fitting.fit import Fit
from linexplorer.model.design import INTERCEPT
from linexplorer.model.expression import Name
from linexplorer.model.formula import Model
from linexplorer.model.observations import Batch


def true_mean(recipe: Recipe | None, model: Model) -> Callable[[Batch], Vector] | None:
    """The mean of y at any rows, with predictors that the model lacks at their own means."""
    if recipe is None or model.response != Name("y"):
        return None
    typical = np.array([SPREADS[recipe.spread].mean])

    def mean(batch: Batch) -> Vector:
        predictors = [batch.values.get(name, typical) for name in recipe.predictors]
        return np.broadcast_to(recipe.truth(predictors), len(batch))

    return mean


def coefficient_error(recipe: Recipe | None, fit: Fit) -> float:
    """‖β̂ − β‖, a column left out counting as 0; NaN if the model has other columns than β has."""
    if recipe is None or fit.model.response != Name("y"):
        return math.nan
    errors = dict(zip([INTERCEPT, *recipe.predictors], recipe.coefficients, strict=True))
    for column, estimate in zip(fit.design.columns, np.nan_to_num(fit.coef), strict=True):
        errors[column.name] = errors.get(column.name, math.nan) - estimate
    return math.hypot(*errors.values())

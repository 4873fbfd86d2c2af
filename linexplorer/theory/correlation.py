"""The line from five numbers: slope = r · sd(y)/sd(x), and intercept = ȳ − slope · x̄."""

import math
from dataclasses import dataclass

import numpy as np

from linexplorer.analysis.slices import Slice
from linexplorer.fitting.fit import Fit
from linexplorer.model.bases import Powers


@dataclass(frozen=True)
class Moments:
    x_mean: float
    y_mean: float
    x_sd: float
    y_sd: float
    r: float

    @property
    def slope(self) -> float:
        return self.r * self.y_sd / self.x_sd

    @property
    def intercept(self) -> float:
        return self.y_mean - self.slope * self.x_mean


def moments(fit: Fit, cut: Slice) -> Moments | None:
    """Of the points as `cut` shows them, weighted as the fit is, and with no pass over the rows.

    None unless the fit is one straight line there, with an intercept, and both axes vary.
    """
    (scale,) = cut.scales
    along = [
        (j, column.product)
        for j, column in enumerate(fit.design.columns)
        if any(scale.name in family.source.inputs for family, _ in column.product)
    ]
    if cut.group or cut.raw_response or not fit.model.intercept or len(along) != 1:
        return None
    j, ((family, power), *others) = along[0]
    is_straight = isinstance(family, Powers) and family.source == scale.expression and power == 1
    if others or not is_straight or math.isnan(fit.coef[j]):
        return None
    ones, x = fit.all_coordinates[0, 0], fit.all_coordinates[:, j] * fit.design.units[j]
    x_length = math.hypot(*x[1:])
    y_length = math.hypot(fit.coef[j] * x_length, fit.residual_length)
    if not y_length:
        return None
    x_mean, per_row = float(x[0] / ones), math.sqrt(fit.n / (fit.n - 1)) / float(ones)
    y_mean = float(fit.fitted_in(cut.at([np.array([x_mean])]))[0])
    r = float(fit.coef[j] * x_length / y_length)
    return Moments(x_mean, y_mean, x_length * per_row, y_length * per_row, r)

"""The Python interface: fit a formula or arrays, and read the results as attributes."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linexplorer.analysis import checks, goodness, influence
from linexplorer.analysis.anova import Anova, anova
from linexplorer.analysis.calibration import Calibration, calibrate
from linexplorer.analysis.inference import Inference, infer
from linexplorer.analysis.notes import notes
from linexplorer.analysis.prediction import Prediction, predict
from linexplorer.arrays import Matrix, Rows, Vector
from linexplorer.data.frames import as_rows, as_table, as_vector, numbered, numbers, table_of_rows
from linexplorer.data.table import Column, Table
from linexplorer.errors import InputError
from linexplorer.export.summary import summary_text
from linexplorer.fitting.fit import Fit, fit_model
from linexplorer.fitting.plain import fit_columns
from linexplorer.model.formula import Model, Settings, additive_model, read_model


class Regression(Fit):
    """A fit with all that can be said of it. Each result is computed when it is first read.

    `print` gives the summary. docs/python.md lists the attributes that are public.
    """

    def __str__(self) -> str:
        return summary_text(self.inference, self.notes)

    def __repr__(self) -> str:
        return f"<Regression {self.formula}, n = {self.n:,}>"

    @cached_property
    def inference(self) -> Inference:
        return infer(self._bare())

    @cached_property
    def anova(self) -> Anova:
        return anova(self._bare())

    def _bare(self) -> Fit:
        """For results to refer to. A cycle with this one would keep the rows from being freed."""
        return Fit(self.model, self.solution, self._observe, self.estimate)

    @property
    def formula(self) -> str:
        return self.model.formula

    @property
    def terms(self) -> list[str]:
        return [column.name for column in self.design.columns]

    @property
    def dropped(self) -> int:
        return sum(len(left_out.rows) for left_out in self.observations.left_out)

    @property
    def row(self) -> Rows:
        return self.observations.table.row_numbers(self.observations.rows)

    penalty = property(lambda self: self.method.penalty)
    df_residual = property(lambda self: np.nan if self.method.is_penalised else self.n - self.rank)

    se = property(lambda self: self.inference.se)
    t = property(lambda self: self.inference.t)
    p = property(lambda self: self.inference.p)
    low = property(lambda self: self.inference.low)
    high = property(lambda self: self.inference.high)
    covariance = property(lambda self: self.inference.covariance)
    correlation = property(lambda self: self.inference.correlation)
    f = property(lambda self: self.inference.f)
    f_p = property(lambda self: self.inference.f_p)

    anova_terms = property(lambda self: self.anova.terms)
    anova_df = property(lambda self: self.anova.df)
    anova_sequential_ss = property(lambda self: self.anova.sequential_ss)
    anova_partial_ss = property(lambda self: self.anova.partial_ss)

    r2 = cached_property(goodness.r_squared)
    adjusted_r2 = cached_property(goodness.adjusted_r_squared)
    log_likelihood = cached_property(goodness.log_likelihood)
    aic = cached_property(goodness.aic)
    bic = cached_property(goodness.bic)
    standardised_coef = cached_property(goodness.standardised_coefficients)
    vif = cached_property(goodness.variance_inflation)
    condition_number = cached_property(goodness.condition_number)
    leave_one_out_error = cached_property(influence.leave_one_out_error)
    durbin_watson = cached_property(checks.durbin_watson)
    breusch_pagan = cached_property(checks.breusch_pagan)
    lack_of_fit = cached_property(checks.lack_of_fit)
    notes = cached_property(notes)

    @cached_property
    def studentized(self) -> Vector:
        return influence.per_row(self, "studentized")

    @cached_property
    def cooks_distance(self) -> Vector:
        return influence.per_row(self, "cooks_distance")

    @cached_property
    def dffits(self) -> Vector:
        return influence.per_row(self, "dffits")

    @cached_property
    def dfbetas(self) -> Matrix:
        """Rows used × model columns."""
        return influence.per_row(self, "dfbetas").T

    def predict(self, new: Any = None) -> Prediction:
        """Predicts the rows of a table or frame, or of an array laid out as X was.

        With no argument it predicts the fitted table, rows with an empty response included.
        """
        if new is None:
            table = self.observations.table
        elif isinstance(new, Mapping) or hasattr(new, "columns"):
            table = as_table(new)
        else:
            names = self.model.predictors
            rows = numbers(new, "X")
            columns = as_rows(rows[None] if rows.ndim == 1 and len(names) > 1 else rows)
            if len(columns) != len(names):
                raise InputError(f"X has {len(columns)} columns, and the model {len(names)}.")
            table = table_of_rows(names, columns)
        prediction = predict(self.inference, table)
        for note in prediction.unseen:
            warnings.warn(note, stacklevel=2)
        return prediction

    def calibrate(
        self, readings: float | Sequence[float], given: Mapping[str, float | str] | None = None
    ) -> Calibration:
        """The one predictor not `given` at which the response reads as it did, with its interval.

        >>> line = fit("y ~ x", {"x": [0, 1, 2, 3], "y": [0.1, 1.9, 3.9, 6.1]})
        >>> round(line.calibrate([4.0, 4.2]).estimate, 3)
        2.05
        """
        table = self.observations.table
        known = {table.find(k): table.column(k).code(v) for k, v in (given or {}).items()}
        unknown = [name for name in self.model.predictors if name not in known]
        if len(unknown) != 1 or unknown[0] in self.design.categories:
            raise InputError("Give a value for every predictor but the numeric one to be found.")
        return calibrate(self.inference, np.atleast_1d(readings).tolist(), unknown[0], known)


def fit(
    formula: str,
    data: Any,
    *,
    weights: str | ArrayLike | None = None,
    se: str | None = None,
    level: float = 0.95,
    reference: Mapping[str, str] | None = None,
    method: str = "ols",
    penalty: float | None = None,
    quantile: float | None = None,
) -> Regression:
    """Fits a formula to a table, a polars or pandas frame, or a dict of arrays.

    `weights` is a column, arithmetic such as "1/x^2", or an array. `se` is "HC0" to "HC3" for
    robust standard errors. `reference` maps a category to its reference level.

    `method` is "ols", "ridge", "lasso", "huber" or "quantile". Ridge and lasso take a `penalty`,
    or else choose it by cross-validation. The `quantile` is 0.5 unless given.

    >>> fit("y ~ x", {"x": [0, 1, 2], "y": [1, 3, 8]}).coef
    array([0.5, 3.5])
    """
    table = as_table(data)
    settings = Settings(None, se, level, reference or {}, method, penalty, quantile)
    return _fitted(read_model(formula, table), table, weights, settings)


def least_squares(
    X: ArrayLike,
    y: ArrayLike,
    intercept: bool = True,
    *,
    weights: ArrayLike | None = None,
    se: str | None = None,
    level: float = 0.95,
) -> Regression:
    """Fits y, of shape (n,), to X, of shape (n, p) or (n,). Rows with NaN are left out.

    >>> least_squares([[1.0], [2.0], [3.0]], [2.0, 4.0, 6.0], intercept=False).coef
    array([2.])
    """
    if weights is None and not hasattr(X, "columns"):
        columns = as_rows(X, y)
        model = _numbered_model(len(columns) - 1, intercept, se, level)
        names = [*model.predictors, "y"]
        return Regression.of(fit_columns(model, columns, partial(table_of_rows, names, columns)))
    table = as_table(X) if hasattr(X, "columns") else table_of_rows(None, as_rows(X))
    response = table.unused_name("y")
    model = additive_model(response, table.columns, intercept)
    table = table.with_columns({response: Column(as_vector(y, "y").copy())})
    return _fitted(model, table, weights, Settings(se=se, level=level))


@lru_cache(maxsize=16)
def _numbered_model(count: int, intercept: bool, se: str | None, level: float) -> Model:
    return replace(additive_model("y", numbered(count), intercept), se=se, level=level)


def _fitted(
    model: Model, table: Table, weights: str | ArrayLike | None, settings: Settings
) -> Regression:
    if weights is not None and not isinstance(weights, str):
        name = table.unused_name("weights")
        table, weights = (
            table.with_columns({name: Column(as_vector(weights, "The weights").copy())}),
            name,
        )
    model = replace(settings, weights=weights).applied(model, table)
    return Regression.of(fit_model(model, table))

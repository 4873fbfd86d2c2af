"""The numbers of a fit as tables of text, for the terminal and the window alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from linexplorer.analysis import checks, goodness, influence
from linexplorer.analysis.anova import anova
from linexplorer.analysis.inference import Inference
from linexplorer.analysis.prediction import Prediction
from linexplorer.arrays import Vector
from linexplorer.data.table import Table
from linexplorer.fitting.fit import Fit
from linexplorer.wording import UNDEFINED, number, p_value, share, stated

DIGITS_TO_READ, DIGITS_TO_COMPUTE_WITH = 4, 12


@dataclass(frozen=True)
class TextTable:
    """The first column names the rows."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    @staticmethod
    def of(columns: dict[str, Sequence[str]]) -> "TextTable":
        return TextTable(list(columns), list(zip(*columns.values(), strict=True)))

    def __str__(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join(
            "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
            for name, *cells in lines
        )


def coefficient_table(
    inference: Inference, digits: int, like: Inference | None = None
) -> TextTable:
    """With `like`, numbers keep the decimals that they had there, so that they do not jump."""
    like = like or inference
    level = inference.fit.model.level_label
    scale = np.fmax(np.abs(like.fit.coef), like.se)

    def column(values: Vector, likes: Vector, shown: int = digits) -> list[str]:
        pairs = zip(values.tolist(), likes.tolist(), strict=True)
        return [number(value, shown, k) for value, k in pairs]

    fit = inference.fit
    estimates: dict[str, Sequence[str]] = {
        "Term": [c.label for c in fit.design.columns],
        "Estimate": column(fit.coef, scale),
    }
    if fit.method.is_penalised:
        unshrunk = like.fit.ordinary.coef
        estimates["Estimate"] = [number(b, digits) if b else "0" for b in fit.coef]
        return TextTable.of(
            estimates | {"Without the penalty": column(fit.ordinary.coef, unshrunk)}
        )
    kind = fit.model.se if fit.method.is_least_squares else None
    return TextTable.of(
        {
            **estimates,
            f"{kind or 'Std.'} error": column(inference.se, like.se),
            "t": column(inference.t, np.fmax(np.abs(like.t), 1), 4),
            "p": [p_value(p) for p in inference.p.tolist()],
            f"{level} low": column(inference.low, scale),
            f"{level} high": column(inference.high, scale),
        }
    )


def headline(inference: Inference, digits: int) -> list[str]:
    fit = inference.fit
    n, r2 = f"{fit.n:,}", share(goodness.r_squared(fit), decimals=digits)
    if fit.estimate:
        explained = [f"{r_squared_name(fit)} = {r2}"] * fit.method.is_penalised
        return [fit.method.label, f"n = {n}", *explained]
    figures = {
        "n": n,
        "σ̂": number(fit.sigma, digits),
        r_squared_name(fit): r2,
        "Adjusted R²": share(goodness.adjusted_r_squared(fit), decimals=digits),
        f"F({inference.f_df}, {fit.df_residual:,})": number(inference.f, digits),
        "p": p_value(inference.f_p),
    }
    return [stated(name, value) for name, value in figures.items()]


def r_squared_name(fit: Fit) -> str:
    return "R²" if fit.model.intercept else "Uncentred R²"


def anova_table(fit: Fit, digits: int) -> TextTable:
    table = anova(fit)
    rss = number(fit.rss, digits)
    header = ["Term", "df"]
    columns = [[*table.terms, "Residual"], [f"{df:,}" for df in (*table.df, fit.df_residual)]]
    for name, ss in (("Sequential SS", table.sequential_ss), ("Partial SS", table.partial_ss)):
        header += [name, "F", "p"]
        columns += [
            [*(number(value, digits) for value in ss), rss],
            [*map(number, table.f(ss)), ""],
            [*map(p_value, table.p(ss)), ""],
        ]
    return TextTable(header, list(zip(*columns, strict=True)))


def collinearity_table(fit: Fit, digits: int) -> TextTable:
    return TextTable.of(
        {
            "Term": [column.label for column in fit.design.columns],
            "Standardised": [number(b, digits) for b in goodness.standardised_coefficients(fit)],
            "VIF": [number(vif, digits) for vif in goodness.variance_inflation(fit)],
        }
    )


def matrix_table(fit: Fit, matrix: Vector, write: Callable[[float], str]) -> TextTable:
    labels = [column.label for column in fit.design.columns]
    rows = [[label, *map(write, row)] for label, row in zip(labels, matrix, strict=True)]
    return TextTable(["", *labels], rows)


def checks_table(fit: Fit, digits: int) -> TextTable:
    values = {
        "Log-likelihood": goodness.log_likelihood(fit),
        "AIC": goodness.aic(fit),
        "BIC": goodness.bic(fit),
        "Leave-one-out error": influence.leave_one_out_error(fit),
        "Condition number": goodness.condition_number(fit),
        "Durbin–Watson": checks.durbin_watson(fit),
    }
    tests = {
        "Lack of fit F": checks.lack_of_fit(fit),
        "Breusch–Pagan χ²": checks.breusch_pagan(fit),
    }
    rows = []
    for name, test in tests.items():
        if test:
            df = ", ".join(map(str, test.df))
            rows.append([name, number(test.statistic, digits), df, p_value(test.p)])
        else:
            rows.append([name, UNDEFINED, "", ""])
    rows += [[name, number(value, digits), "", ""] for name, value in values.items()]
    return TextTable(["Check", "Value", "df", "p"], rows)


def row_table(fit: Fit, digits: int) -> TextTable:
    columns = {"Fitted": fit.fitted, "Residual": fit.residuals}
    if fit.method.is_least_squares:
        columns |= {
            "Leverage": fit.leverage,
            "Studentized": influence.per_row(fit, "studentized"),
            "Cook's distance": influence.per_row(fit, "cooks_distance"),
        }
    numbers = fit.observations.table.row_numbers(fit.observations.rows)
    written = {
        name: [number(v, digits) for v in values.tolist()] for name, values in columns.items()
    }
    return TextTable.of({"Row": [*map(str, numbers)], **written})


def prediction_table(
    prediction: Prediction,
    digits: int,
    most: int | None = None,
    new: Table | None = None,
    inputs: Sequence[str] = (),
) -> TextTable:
    """With `new`, the columns `inputs` of the rows that were predicted stand beside them."""
    given = {name: new.column(name) for name in inputs if new.has(name)} if new else {}
    beside = {
        f"{k} ": ["" if v != v else c.spell(float(f"{v:.12g}")) for v in c.values[:most]]
        for k, c in given.items()
    }
    centre = "Mean" if prediction.is_of_mean else "Fit"
    columns = {
        f"Predicted {prediction.scale}": prediction.fit,
        f"{centre} low": prediction.mean_low,
        f"{centre} high": prediction.mean_high,
        "New low": prediction.low,
        "New high": prediction.high,
        **prediction.raw,
    }
    written = {k: [number(v, digits) for v in c[:most].tolist()] for k, c in columns.items()}
    flags = ["extrapolated" if outside else "" for outside in prediction.extrapolated[:most]]
    return TextTable.of({"Row": [*map(str, prediction.row[:most])], **beside, **written, "": flags})

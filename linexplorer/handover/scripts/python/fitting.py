"""Fitting with statsmodels and scikit-learn."""

import keyword
import math
import re

import numpy as np

from linexplorer.handover.scripts import fitting
from linexplorer.handover.scripts.matrix import write_matrix
from linexplorer.handover.scripts.python.syntax import Python
from linexplorer.model.bases import Powers
from linexplorer.model.expression import Call, Expression
from linexplorer.regression import Regression

_TAKEN = ("np", "I", "C", "Q", "Intercept")
"""Names that mean something else in a formula."""


def write_fit(syntax: Python, fit: Regression, screening: list[str]) -> list[str]:
    method = fitting.method_of(fit)
    if method == "ols" and _suits_a_formula(fit):
        lines = [*screening, *_by_formula(syntax, fit)]
    else:
        writers = {"ols": _least_squares, "huber": _huber, "quantile": _quantile}
        lines = [*_arrays(syntax, fit, screening), *writers.get(method, _penalised)(syntax, fit)]
    return [
        *lines,
        "",
        *fitting.expected(fit, syntax),
        'if not np.allclose(table["estimate"], expected):',
        f"    warnings.warn({syntax.string(fitting.DIFFERENT)})",
        "",
        'print(table.to_string(float_format="{:.10g}".format))',
    ]


def _suits_a_formula(fit: Regression) -> bool:
    """patsy codes and orders categories in its own way, and runs a formula's text as Python."""
    model = fit.model
    return (
        all(isinstance(family, Powers) for family in fit.design.families)
        and not re.search(r"(poly|scale|factor)\(", f"{model.formula} {model.weights}")
        and all(re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) for name in model.inputs)
        and not any(keyword.iskeyword(name) or name in _TAKEN for name in model.inputs)
        and fit.rank == len(fit.coef) > 0
        and not fitting.is_ill_scaled(fit)
    )


def _by_formula(syntax: Python, fit: Regression) -> list[str]:
    def written(variable: Expression) -> str:
        code = re.sub(r'data\["(\w+)"\]', r"\1", syntax.value_of(variable))
        is_arithmetic = isinstance(variable, Call) and variable.function == "I"
        return "I" + code if is_arithmetic else code

    model, weights = fit.model, fit.design.weights
    terms = ["0"] * (not model.intercept) + [":".join(map(written, term)) for term in model.terms]
    response = model.response
    left = written(
        response if isinstance(response, Call) or not response.operands else Call("I", [response])
    )
    left = f"I({left})" if left[0] in "-(" else left
    arguments = [syntax.string(f"{left} ~ {' + '.join(terms) or '1'}"), "data"]
    arguments += [f"weights={syntax.value_of(weights)}"] if weights else []
    opening = f"fit = smf.{'wls' if weights else 'ols'}("
    return [syntax.call(opening, arguments, f").fit({_covariance(fit)})"), *_table(syntax, fit)]


def _arrays(syntax: Python, fit: Regression, screening: list[str]) -> list[str]:
    matrix, design = write_matrix(fit, syntax), fit.design
    return [
        *matrix.learning,
        *screening,
        *matrix.preparing,
        *fitting.remarks(fit),
        f"X = {syntax.frame(matrix.columns, ', index=data.index, dtype=float')}",
        f"y = {syntax.value_of(design.response.source)}",
        *([f"w = {syntax.value_of(design.weights)}"] if design.weights else []),
        "",
    ]


def _covariance(fit: Regression) -> str:
    return f'cov_type="{fit.model.se}", use_t=True' if fit.model.se else ""


def _table(syntax: Python, fit: Regression) -> list[str]:
    columns = {"estimate": "fit.params", "se": "fit.bse", "t": "fit.tvalues", "p": "fit.pvalues"}
    alpha = f"{1 - fit.model.level:.12g}"
    return [
        f"table = {syntax.frame(columns)}",
        f'table[["low", "high"]] = fit.conf_int(alpha={alpha})',
    ]


def _least_squares(syntax: Python, fit: Regression) -> list[str]:
    model = "sm.WLS(y, {}, w)" if fit.design.weights else "sm.OLS(y, {})"
    if not fitting.is_ill_scaled(fit):
        return [f"fit = {model.format('X')}.fit({_covariance(fit)})", *_table(syntax, fit)]
    return [
        "sizes = X.abs().max()  # at one size, no column is mistaken for a redundant one",
        f"fit = {model.format('X / sizes')}.fit({_covariance(fit)})",
        *_table(syntax, fit),
        'for column in "estimate", "se", "low", "high":',
        "    table[column] /= sizes",
    ]


def _huber(syntax: Python, fit: Regression) -> list[str]:
    before, arrays, after = _robust_arrays(syntax, fit, "w**0.5")
    columns = {"estimate": "fit.params", "se": "fit.bse", "t": "fit.tvalues"}
    caveat = (
        "# Standard errors differ slightly from rlm's: one variance has the divisor n, not n - 1."
    )
    return [
        *before,
        "# k = 1.345 times the MAD scale, whose divisor is rounded to 0.6745 as in R's rlm.",
        "loss = sm.robust.norms.HuberT(1.345 * 0.6744897502 / 0.6745)",
        f'fit = sm.RLM({arrays}, loss).fit(maxiter=2000, tol=1e-12, conv="coefs")',
        *(after or [caveat, f"table = {syntax.frame(columns)}"]),
    ]


def _quantile(syntax: Python, fit: Regression) -> list[str]:
    before, arrays, after = _robust_arrays(syntax, fit, "w")
    share = syntax.number(fit.method.quantile)
    mean_weight = fit.observations.total_weight() / fit.n
    typical = fit.ordinary.residual_length * math.sqrt(mean_weight / fit.n)  # of w·e
    return [
        *before,
        f"scale = {1000 / (typical or 1):.0e}  # statsmodels takes residuals under 1e-6 for zero",
        "# Where several fits are equally good, statsmodels may find another of them. It estimates",
        "# the standard errors in another way, so they are left out.",
        f"fit = sm.QuantReg(scale * {arrays}).fit(q={share}, max_iter=100_000, p_tol=1e-7)",
        *(after or ['table = fit.params.to_frame("estimate")']),
        "table /= scale",
    ]


def _robust_arrays(
    syntax: Python, fit: Regression, factor: str
) -> tuple[list[str], str, list[str]]:
    """What to fit, with the lines that change the basis before and after, if that is needed."""
    y, x = (f"y * {factor}", f"X.mul({factor}, axis=0)") if fit.design.weights else ("y", "X")
    if not fitting.is_ill_scaled(fit):
        return [], f"{y}, {x}", []
    table = syntax.frame({"estimate": "np.linalg.solve(R, fit.params)"}, ", index=X.columns")
    return [fitting.ORTHONORMAL, f"Q, R = np.linalg.qr({x})"], f"{y}, Q", [f"table = {table}"]


def _penalised(syntax: Python, fit: Regression) -> list[str]:
    intercept, is_weighted = fit.model.intercept, bool(fit.design.weights)
    weights = ", sample_weight=w / w.mean()" * is_weighted
    options = ", fit_intercept=False" * (not intercept)
    if fit.method.name == "ridge":
        estimator = f"Ridge(alpha=len(y) * penalty{options})"
    else:
        estimator = f"Lasso(alpha=penalty{options}, tol=1e-14, max_iter=1_000_000)"
    if intercept:
        steps = [
            "slopes = X.iloc[:, 1:].to_numpy()",
            f"scaler = StandardScaler().fit(slopes{weights})",
            f"fit = {estimator}.fit(scaler.transform(slopes), y{weights})",
            "b = fit.coef_ / scaler.scale_",
        ]
        estimates = "[fit.intercept_ - b @ scaler.mean_, *b]"
    else:
        steps = [
            f"sizes = np.sqrt(np.average(X**2, axis=0{', weights=w' * is_weighted}))",
            *(["sizes[sizes == 0] = 1"] if np.any(fit.coef == 0) else []),
            f"fit = {estimator}.fit(X.to_numpy() / sizes, y{weights})",
        ]
        estimates = "fit.coef_ / sizes"
    table = syntax.frame({"estimate": estimates}, ", index=X.columns")
    return [*fitting.penalty_lines(fit, syntax), *steps, f"table = {table}"]

"""What both languages need to know of a fit."""

import numpy as np

from linexplorer.analysis.goodness import condition_number
from linexplorer.arrays import lengths
from linexplorer.handover.scripts.syntax import Syntax, comment
from linexplorer.regression import Regression
from linexplorer.wording import listing

ORTHONORMAL = "# The columns are ill-conditioned, so the fit is made in an orthonormal basis."
DIFFERENT = "These estimates are not the ones that linexplorer found."


def method_of(fit: Regression) -> str:
    """Least squares, where the method has nothing to act on: other programs stop there."""
    method = fit.method
    if method.is_penalised:
        return method.name if method.penalty and len(fit.coef) > fit.model.intercept else "ols"
    return "ols" if fit.ordinary.is_exact else method.name


def is_ill_scaled(fit: Regression) -> bool:
    """Whether a program that judges rank by a fixed tolerance could drop a column."""
    ordinary = fit.ordinary
    sizes = (lengths(ordinary.all_coordinates) * ordinary.design.units)[ordinary.solution.kept]
    return bool(len(sizes)) and is_ill_conditioned(fit, sizes.max() / sizes.min())


def is_ill_conditioned(fit: Regression, worsened: float = 1.0) -> bool:
    return condition_number(fit.ordinary) * worsened > 1e6


def expected(fit: Regression, syntax: Syntax) -> list[str]:
    """The estimates that the script checks its own against."""
    estimates = fit.coef[~np.isnan(fit.coef)]
    return [
        comment("A check against what linexplorer found."),
        syntax.assign("expected", syntax.values(float(f"{b:.7g}") for b in estimates)),
    ]


def remarks(fit: Regression) -> list[str]:
    """On where the columns are not those that the formula suggests."""
    columns = zip(fit.design.columns, fit.coef, strict=True)
    redundant = [column.label for column, b in columns if np.isnan(b)]
    categories = fit.design.categories.values()
    single = [levels.source.label for levels in categories if len(levels.labels) == 1]
    reasons = {"redundant": redundant, "having only one level": single}
    return [comment(f"Left out as {why}: {listing(k)}.") for why, k in reasons.items() if k]


def penalty_lines(fit: Regression, syntax: Syntax) -> list[str]:
    term = "penalty * |b|^2 / 2" if fit.method.name == "ridge" else "penalty * sum(|b|)"
    chosen = " Cross-validation chose the penalty." * (fit.model.method.penalty is None)
    return [
        comment(f"Minimises RSS / 2n + {term}, for standardised columns.{chosen}"),
        syntax.assign("penalty", syntax.number(fit.method.penalty or 0)),
    ]

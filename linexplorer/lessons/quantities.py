"""The numbers that a lesson can quote in its text and test in its goals.

They are combined by the arithmetic of computed columns, so nothing in a lesson is run as code.
"""

import difflib
import math
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np

from linexplorer.analysis.held_out import held_out_error
from linexplorer.data.table import Column, Table
from linexplorer.document.study import Study
from linexplorer.errors import InputError
from linexplorer.lessons.lesson import LONGEST_TEXT
from linexplorer.model.computing import Computation
from linexplorer.regression import Regression
from linexplorer.theory.guess import Guess
from linexplorer.wording import number

QUOTED = re.compile(r"\{\{([^{}]{1,300})\}\}")
MOST_QUOTED, LONGEST_GOAL = 50, 1000
MOST_REFITS, LARGEST_REFIT = 8, 200_000  # formulas, and cells for each


@dataclass(frozen=True, eq=False)
class Situation:
    study: Study
    fit: Regression | None
    others: Mapping[str, float] = field(default_factory=dict)
    """What the window knows, such as `sampling.count`. These names hold a dot."""
    refits: dict[str, "Situation"] = field(default_factory=dict, init=False)

    @staticmethod
    def of(study: Study) -> "Situation":
        return Situation(study, study.fit)


class Quantity(NamedTuple):
    meaning: str
    compute: Callable[[Regression, Study], float]


def _first_slope(fit: Regression) -> int:
    return int(fit.model.intercept)


def _guess(fit: Regression, study: Study) -> Guess:
    if study.document.guess is None:
        raise LookupError
    return Guess.named(fit.ordinary, study.document.guess)


def _correlation(fit: Regression) -> float:
    return math.copysign(math.sqrt(fit.r2), fit.coef[1]) if len(fit.coef) == 2 else math.nan


QUANTITIES = {
    "slope": Quantity("The first slope", lambda f, _: f.coef[_first_slope(f)]),
    "intercept": Quantity("The intercept", lambda f, _: f.coef[0] if f.model.intercept else 0),
    "slope_se": Quantity("The slope's standard error", lambda f, _: f.se[_first_slope(f)]),
    "slope_p": Quantity("The slope's p-value", lambda f, _: f.p[_first_slope(f)]),
    "slope_low": Quantity("The low end of its interval", lambda f, _: f.low[_first_slope(f)]),
    "slope_high": Quantity("The high end of its interval", lambda f, _: f.high[_first_slope(f)]),
    "r": Quantity("The correlation, for one predictor", lambda f, _: _correlation(f)),
    "r2": Quantity("R²", lambda f, _: f.r2),
    "rss": Quantity("The least residual sum of squares", lambda f, _: f.ordinary.rss),
    "sigma": Quantity("σ̂, the residual standard deviation", lambda f, _: f.sigma),
    "n": Quantity("The number of rows used", lambda f, _: f.n),
    "columns": Quantity("The number of model columns", lambda f, _: len(f.coef)),
    "rank": Quantity("How many of them are independent", lambda f, _: f.rank),
    "zeros": Quantity("How many coefficients are exactly 0", lambda f, _: (f.coef == 0).sum()),
    "max_leverage": Quantity("The largest leverage", lambda f, _: f.leverage.max()),
    "max_cook": Quantity(
        "The largest Cook's distance", lambda f, _: np.fmax.reduce(f.cooks_distance)
    ),
    "max_vif": Quantity("The largest variance inflation", lambda f, _: np.fmax.reduce(f.vif)),
    "left_out_error": Quantity("The leave-one-out error", lambda f, _: f.leave_one_out_error),
    "held_out_error": Quantity(
        "The root mean square error on the held-out rows",
        lambda f, study: math.sqrt(held_out_error(f, study.held_out).mean),
    ),
    "moved": Quantity("How many rows were moved or added", lambda _, study: len(study.altered)),
    "excluded": Quantity("How many rows are excluded", lambda _, study: len(study.excluded)),
    "pinned": Quantity("How many models are pinned", lambda _, study: len(study.document.pinned)),
    "your_slope": Quantity(
        "The slope of the user's line", lambda f, study: _guess(f, study).coef[_first_slope(f)]
    ),
    "your_rss": Quantity("Its sum of squares", lambda f, study: _guess(f, study).rss),
    "your_mean_residual": Quantity("Its mean residual", lambda f, s: _guess(f, s).mean_residual),
}
BY_COLUMN: dict[str, Callable[[Regression, str], float]] = {
    "coef": lambda fit, name: fit.coef[fit.terms.index(name)],
    "se": lambda fit, name: fit.se[fit.terms.index(name)],
    "p": lambda fit, name: fit.p[fit.terms.index(name)],
    "mean": lambda fit, name: float(fit.observations.column(name).mean()),
    "sd": lambda fit, name: float(np.std(fit.observations.column(name), ddof=int(fit.n > 1))),
}
"""Written with the column's name after a dot: `coef.food`."""


def filled(text: str, situation: Situation) -> str:
    """The text with a number for each `{{expression}}`. A faulty one is left as it is.

    >>> from linexplorer.document.examples import first_screen
    >>> filled("{{n}} points, {{n - columns}} to spare", Situation.of(Study.of(first_screen())))
    '15 points, 13 to spare'
    """

    def write(match: re.Match[str]) -> str:
        try:
            found = value_of(match[1], situation)
        except InputError:
            return match[0]
        is_whole = found.is_integer() and abs(found) < 1e15
        return f"{found:z,.0f}".replace("-", "−") if is_whole else number(found, 3)

    return QUOTED.sub(write, text[:LONGEST_TEXT], MOST_QUOTED)


def value_of(text: str, situation: Situation) -> float:
    """NaN where it is undefined. `sigma @ y ~ x` is `sigma` under that other formula."""
    expression, _, formula = text.partition("@")
    if formula:
        situation = _under(formula.strip(), situation)
    return float(_computation(expression, situation).column(1).values[0])


def faults_in(text: str, situation: Situation) -> Iterator[tuple[str, InputError]]:
    """Each `{{expression}}` that `filled` leaves as it is, and why."""
    for match in islice(QUOTED.finditer(text[:LONGEST_TEXT]), MOST_QUOTED):
        try:
            value_of(match[1], situation)
        except InputError as error:
            yield match[0], error


def is_met(goal: str, situation: Situation) -> bool:
    if len(goal) > LONGEST_GOAL:
        raise InputError(f"A goal can have at most {LONGEST_GOAL:,} characters.")
    computation = _computation(goal, situation)
    try:
        computation.require_condition()
    except InputError:
        raise InputError("A goal is a condition, such as slope < 0.") from None
    return bool(computation.holds(1)[0])


def _under(formula: str, situation: Situation) -> Situation:
    study, refits = situation.study, situation.refits
    if formula not in refits:
        model = study.document.model.with_formula(formula, study.table)
        document = study.document.with_model(model)
        if document.cells > LARGEST_REFIT or len(refits) >= MOST_REFITS:
            raise InputError("That is too much to fit for a lesson's text.")
        refits[formula] = Situation.of(Study.of(document))
    return refits[formula]


def _computation(text: str, situation: Situation) -> Computation:
    from linexplorer.model.parser import parse_expression

    names = [name for name in parse_expression(text).inputs if name != "pi"]
    values = {name: Column(np.array([_quantity(name, situation)], np.float64)) for name in names}
    return Computation(text, Table(values))


def _quantity(name: str, situation: Situation) -> float:
    kind, dot, column = name.partition(".")
    if not dot and name not in QUANTITIES:
        nearest = difflib.get_close_matches(name, QUANTITIES, n=1)
        hint = f" Did you mean {nearest[0]}?" if nearest else ""
        raise InputError(f"There is no quantity “{name}”.{hint}")
    if dot and kind not in BY_COLUMN:
        return situation.others.get(name, math.nan)
    if fit := situation.fit:
        with suppress(LookupError, ValueError):  # the model may have changed since it was written
            return (
                BY_COLUMN[kind](fit, column)
                if dot
                else QUANTITIES[name].compute(fit, situation.study)
            )
    return math.nan

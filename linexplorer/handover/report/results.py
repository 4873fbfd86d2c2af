"""What the fit says: in plain words, and in tables."""

import math
from collections import Counter
from collections.abc import Iterator

from linexplorer.analysis.notes import degeneracies, held_out_notes
from linexplorer.document.study import Study
from linexplorer.export import tables
from linexplorer.export.markup import equation_as_text
from linexplorer.export.tables import DIGITS_TO_READ
from linexplorer.handover.report.blocks import Block, Paragraph, Plots, Section, Sentences, Tabled
from linexplorer.model.bases import Levels
from linexplorer.model.building import columns_of
from linexplorer.model.expression import Call, Name
from linexplorer.model.terms import Term
from linexplorer.model.variables import read_curve
from linexplorer.regression import Regression
from linexplorer.wording import UNDEFINED, listing, number, p_value, stated

MOST_EFFECTS = 10
MOST_TERMS_IN_EQUATION = 12


def in_words(study: Study, fit: Regression) -> Section:
    blocks: list[Block] = []
    if len(fit.coef) <= MOST_TERMS_IN_EQUATION:
        text = equation_as_text(fit.inference).replace(" ± ", "\u00a0±\u00a0")
        blocks.append(Paragraph(text, "equation"))
        if "±" in text:
            blocks.append(Paragraph("Each estimate ± one standard error.", "remark"))
    blocks.append(Paragraph(" ".join([*_overall(fit), *held_out_notes(fit, study.held_out)])))
    if effects := list(_effects(fit)):
        if len(effects) > MOST_EFFECTS:
            effects[MOST_EFFECTS:] = ["The table of coefficients has the rest."]
        held = "Each compares rows that are alike in the other predictors. "
        caveat = held * (len(fit.model.predictors) > 1) + "An association need not be a cause."
        blocks += [Sentences(effects), Paragraph(caveat, "remark")]
    view = "observed" if len(fit.model.predictors) > 1 else "scatter"
    return Section("Result", [*blocks, Plots([view], is_wide=True)])


def estimates(study: Study, fit: Regression) -> Section:
    figures = (
        each for each in tables.headline(fit.inference, DIGITS_TO_READ) if each[-1] != UNDEFINED
    )
    blocks: list[Block] = [
        Tabled("Coefficients", tables.coefficient_table(fit.inference, DIGITS_TO_READ)),
        Paragraph("  ·  ".join(figures), "remark"),
    ]
    if fit.method.is_least_squares and len(fit.model.terms) > 1:
        blocks.append(Tabled("Analysis of variance", tables.anova_table(fit, DIGITS_TO_READ)))
        meaning = "Sequential: each term after those above it. Partial: after all the others"
        meaning += " that do not contain it."
        if fit.model.se:
            meaning += " These tests assume equal spread."
        blocks.append(Paragraph(meaning, "remark"))
    return Section("Estimates", blocks)


def _overall(fit: Regression) -> Iterator[str]:
    model, y = fit.model, fit.model.response.label
    if not model.terms and model.intercept:
        yield f"With no predictor, the fit is the one value {_amount(fit, fit.coef[0])}."
    elif math.isfinite(fit.r2):
        percent = number(100 * fit.r2, 3 if fit.r2 < 0.999 else 6, like=99)
        about = "" if model.intercept else " about zero"
        yield f"The model accounts for {percent}% of the variation in {y}{about}."
    elif fit.method.name == "quantile":
        yield f"The fit is meant to have {100 * fit.method.quantile:g}% of the rows below it."
    elif fit.method.name == "huber":
        yield "The fit follows the bulk of the rows, and gives less weight to those far from it."
    if fit.method.is_least_squares and fit.sigma > 0:
        row = "A row of weight 1" if model.weights else "A typical row"
        yield f"{row} lies about {_amount(fit, fit.sigma)} from the fit."
    if math.isfinite(fit.f_p) and not model.is_selected:
        p = stated("p", p_value(fit.f_p))
        if fit.f_p < 1 - model.level:
            yield f"Chance alone would seldom give so close a fit ({p})."
        else:
            yield f"Chance alone could well give so close a fit ({p})."
    if fit.method.is_penalised:
        yield "The penalty draws the estimates towards zero, so they have no intervals."
    elif model.is_selected:
        yield "A search of these data chose the terms, so the intervals are too narrow."
    yield from degeneracies(fit)


def _effects(fit: Regression) -> Iterator[str]:
    """A coefficient is only put in words where it has a meaning by itself."""
    model = fit.model
    uses = Counter(name for term in model.terms for name in columns_of(term))
    entangled: list[str] = []
    dropped = [j for j, b in enumerate(fit.coef) if b == 0 and fit.method.is_penalised]
    if dropped:
        labels = [fit.design.columns[j].label for j in dropped]
        yield f"The penalty sets the estimate to zero for {listing(labels)}."
    for position, term in enumerate(model.terms):
        if len(term) > 1 or read_curve(term[0]) or any(uses[k] > 1 for k in columns_of(term)):
            entangled += [name for variable in term for name in variable.inputs]
            continue
        places = [j for j, column in enumerate(fit.design.columns) if column.term == position]
        for j in places:
            if not (math.isnan(fit.coef[j]) or j in dropped):
                yield _effect(fit, term, j, len(places))
    if names := list(dict.fromkeys(entangled)):
        yield (
            f"The link with {listing(names)} is curved or depends on another predictor, "
            "so no single coefficient describes it."
        )


def _effect(fit: Regression, term: Term, j: int, siblings: int) -> str:
    variable, b = term[0], fit.coef[j]
    family, k = next(iter(fit.design.columns[j].product))
    y, is_quantile = fit.model.response.label, fit.method.name == "quantile"
    y = f"the {fit.method.quantile:g} quantile of {y} is" if is_quantile else f"{y} is on average"
    size = f"{'lower' if b < 0 else 'higher'} by {_amount(fit, abs(b), j)}" if b else "the same"
    if isinstance(family, Levels):
        where = f"Where {family.source.label} is {family.labels[k - 1]}"
        if siblings == len(family.labels):  # it stands in for the intercept
            return f"{where}, the intercept is {_amount(fit, b, j)}{_interval(fit, j, 1)}."
        where += f" rather than {family.labels[0]}"
    elif isinstance(variable, Call) and variable.function == "scale":
        where = f"Where {variable.operands[0].label} is higher by one standard deviation"
    elif isinstance(variable, Name) and (x := fit.observations.table.column(variable.name)):
        if x.kind == "date":
            where = f"Where {variable.label} is a day later"
        else:
            where = f"Where {variable.label} is higher by 1 {x.unit}".rstrip()
    else:
        where = f"Where {variable.label} is higher by 1"
    doubt = " That could be chance." * bool(fit.low[j] < 0 < fit.high[j])
    return f"{where}, {y} {size}{_interval(fit, j, -1 if b < 0 else 1)}.{doubt}"


def _interval(fit: Regression, j: int, sign: int) -> str:
    if not fit.se[j] > 0:
        return ""
    ends = sorted([sign * fit.low[j], sign * fit.high[j]])
    low, high = (_like_estimate(fit, end, j) for end in ends)
    return f" ({fit.model.level_label} interval {low} to {high})"


def _amount(fit: Regression, value: float, j: int | None = None) -> str:
    response = fit.model.response
    is_column = isinstance(response, Name)
    unit = fit.observations.table.column(response.label).unit if is_column else ""
    return f"{number(value, 3) if j is None else _like_estimate(fit, value, j)} {unit}".rstrip()


def _like_estimate(fit: Regression, value: float, j: int) -> str:
    """To three digits of estimate j, or to more if its interval is narrow."""
    size, se = abs(fit.coef[j]), fit.se[j]
    more = int(math.log10(size / se)) - 1 if size > 10 * se > 0 else 0
    return number(value, 3 + min(more, 9), like=se if se > size else size)

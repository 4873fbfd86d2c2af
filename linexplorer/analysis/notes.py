"""What a reader of a fit must be told, in plain sentences, and only when it matters."""

import math
from collections.abc import Iterator

import numpy as np

from linexplorer.analysis.goodness import r_squared
from linexplorer.analysis.held_out import held_out_error
from linexplorer.analysis.influence import Influence
from linexplorer.arrays import Rows, lengths
from linexplorer.fitting.fit import Fit
from linexplorer.fitting.folds import FOLDS
from linexplorer.fitting.methods import may_have_equals
from linexplorer.wording import count, listing, number

DECISIVE_DISTANCE = 1.0  # leaving the row out moves the estimates to about their 50% region's edge


def notes(fit: Fit) -> list[str]:
    assumed = fit.observations.table.notes
    reading = [f"Assumed in reading the file: {'; '.join(assumed)}."] if assumed else []
    return [*reading, *disclosures(fit), *fit_notes(fit), *row_notes(fit)]


def disclosures(fit: Fit) -> list[str]:
    alterations = fit.observations.table.alterations
    return [f"The data has been altered since it was loaded: {', '.join(alterations)}."] * bool(
        alterations
    )


def held_out_notes(fit: Fit, rows: Rows) -> list[str]:
    """How the fit does on the test rows of a split. It takes a pass over them."""
    if not len(rows):
        return []
    test = held_out_error(fit, rows)
    training = fit.residual_length / math.sqrt(fit.observations.total_weight())
    note = (
        f"{count(len(rows), 'row')} held out of the fit. The root mean squared error is "
        f"{number(math.sqrt(test.mean))} there, and {number(training)} on the rows used."
    )
    return [note + f" {len(rows) - test.n:,} cannot be predicted." * (test.n < len(rows))]


def fit_notes(fit: Fit) -> list[str]:
    """The notes that need no pass over the rows."""
    return [
        *_selection(fit),
        *_method(fit),
        *_left_out(fit),
        *degeneracies(fit),
        *_conventions(fit),
    ]


def degeneracies(fit: Fit) -> Iterator[str]:
    """Why a fit has less to say than its formula asks."""
    columns = fit.design.columns
    for levels in fit.design.categories.values():
        if len(levels.labels) == 1:
            yield (
                f"{levels.source.label} has only one level, “{levels.labels[0]}”, in the rows "
                "used, so it is left out of the model."
            )
    if fit.method.is_penalised and fit.method.penalty:
        return  # the penalty settles what the rows leave open
    if fit.n == fit.rank < len(columns):
        lacking = listing([columns[j].label for j in fit.solution.redundant])
        yield (
            f"{count(fit.n, 'row')} cannot support {len(columns)} coefficients: there is no "
            f"estimate for {lacking}, and no standard errors."
        )
        return
    yield from _redundancies(fit)
    if math.isnan(r_squared(fit.ordinary)) and fit.n > 1:
        yield f"{fit.model.response.label} does not vary, so R², t, F and p are undefined."
    elif not fit.df_residual:
        yield (
            "With as many coefficients as rows the fit passes through every point, "
            "and nothing is left to estimate standard errors from."
        )
    elif fit.is_exact:
        yield "The fit is exact: every residual is zero, so t, F and p are undefined."


def row_notes(fit: Fit) -> list[str]:
    """Single rows that decide the result, or fail to."""
    if may_have_equals(fit):
        return ["Other coefficients may fit equally well, as with the median of an even count."]
    if fit.is_exact or fit.estimate or not fit.rank:
        return []
    pinned, worst = [], (DECISIVE_DISTANCE, -1)
    for batch in fit.observations.batches():
        influence = Influence(fit, batch)
        pinned.append(batch.rows[influence.leverage == 1])
        distances = np.nan_to_num(influence.cooks_distance)
        worst = max(worst, (float(distances.max()), int(batch.rows[distances.argmax()])))
    found = []
    if len(rows := np.concatenate(pinned)):
        robust = fit.model.se in ("HC2", "HC3")
        found.append(
            f"Leverage is 1 in {_rows(fit, rows)}: the fit passes through such a row whatever its "
            "response, so it has no studentized residual or Cook's distance."
            + f" {fit.model.se} divides by 1 − leverage, and so cannot be had."
            * robust
        )
    # With very few rows to spare, nearly every row is decisive, and that is no news.
    if worst[1] >= 0 and fit.df_residual > 3:
        found.append(
            f"{_rows(fit, np.array([worst[1]])).capitalize()} largely decides the result: "
            f"its Cook's distance is {number(worst[0], 3)}."
        )
    return found


def _rows(fit: Fit, rows: Rows) -> str:
    numbers = [f"{n}" for n in fit.observations.table.row_numbers(rows[:6])]
    return f"row{'s' * (len(rows) > 1)} {listing(numbers, total=len(rows))}"


def _left_out(fit: Fit) -> Iterator[str]:
    for left_out in fit.observations.left_out:
        rows = left_out.rows
        yield f"{count(len(rows), 'row')} left out because {left_out.reason}: {_rows(fit, rows)}."


def _redundancies(fit: Fit) -> Iterator[str]:
    solution, columns = fit.solution, fit.design.columns
    if not len(solution.redundant):
        return
    sizes = lengths(solution.factor[int(fit.model.intercept) :, :-1])
    by_cause: dict[str, list[str]] = {}
    for j, null in zip(solution.redundant, solution.null_space.T, strict=True):
        matters = np.abs(null) * sizes > 1e-7 * sizes[j]
        others = [columns[k].label for k in np.flatnonzero(matters) if k != j]
        cause = f"follows from {listing(others)}" if others else "does not vary"
        by_cause.setdefault(cause, []).append(columns[j].label)
    for cause, names in list(by_cause.items())[:10]:
        subject = names[0] if len(names) == 1 else f"Each of {listing(names)}"
        yield f"{subject} {cause}, so it is redundant and has no estimate."
    if len(by_cause) > 10:
        yield f"In all, {count(len(solution.redundant), 'column')} are redundant."


def choice_of_penalty(fit: Fit) -> list[str]:
    if not (fit.method.is_penalised and fit.model.method.penalty is None):
        return []
    penalty = number(fit.method.penalty or 0.0)
    return [
        f"The penalty, {penalty}, has the least error in {min(FOLDS, fit.n)}-fold cross-validation."
    ]


def _selection(fit: Fit) -> Iterator[str]:
    if fit.model.is_selected and not fit.method.is_penalised:
        yield (
            "These terms were selected by a search of the same data, so the p-values are too "
            "small and the intervals too narrow."
        )


def _method(fit: Fit) -> Iterator[str]:
    method = fit.method
    yield from choice_of_penalty(fit)
    if method.is_penalised:
        yield (
            "A penalty biases the estimates on purpose, so there are no standard errors, tests or "
            "intervals: those of least squares do not hold."
        )
        if not fit.model.intercept:
            yield "With no intercept, the penalty is on predictors that are scaled but not centred."
    elif method.is_robust:
        source = "Huber's own" if method.name == "huber" else "Powell's kernel estimates"
        yield (
            f"The standard errors are {source}, which are approximate in small samples. "
            "Those of least squares do not hold, nor do its R², F and criteria."
        )


def _conventions(fit: Fit) -> Iterator[str]:
    categories = {levels.source.label for levels in fit.design.categories.values()}
    for name in fit.model.references:
        if name in fit.model.inputs and name not in categories:
            yield f"{name} enters as a number, so its reference level is unused. Try factor()."
    if not (fit.model.intercept or fit.method.is_robust):
        yield (
            "With no intercept, R² is uncentred: it is measured about zero, and cannot be "
            "compared with that of a model with an intercept."
        )

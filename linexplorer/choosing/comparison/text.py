"""A comparison in words and tables, for the terminal and the window alike."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from linexplorer.arrays import Vector
from linexplorer.choosing.comparison.results import Comparison, Entry, scale_of
from linexplorer.export.tables import TextTable
from linexplorer.model.formula import Model
from linexplorer.wording import UNDEFINED, count, listing, number, p_value, share

HEADINGS = {
    "rank": "Coefs",
    "sigma": "σ̂",
    "r2": "R²",
    "adjusted_r2": "Adj. R²",
    "aic": "AIC",
    "bic": "BIC",
    "cv_error": "CV MSE",
    "cv_se": "± s.e.",
    "test_error": "Test MSE",
}


class Estimate(NamedTuple):
    model: int
    values: Vector
    """The coefficient, and the ends of its interval."""
    text: str
    interval: str


def letter(place: int) -> str:
    """
    >>> letter(0), letter(27)
    ('A', 'AB')
    """
    return (letter(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def qualifiers(entry: Entry) -> str:
    """What its formula does not say."""
    model = entry.model
    parts = [] if model.method.is_least_squares else [_method_text(entry)]
    parts += [f"weights {model.weights.label}"] if model.weights else []
    parts += [model.se] if model.se and model.method.is_least_squares else []
    return ", ".join(parts + ["selected"] * model.is_selected)


def scale_text(model: Model) -> str:
    response, weights = scale_of(model)
    return response.label + (f", weighted by {weights.label}" if weights else "")


def rows_sentence(comparison: Comparison) -> str:
    rows, many = count(comparison.n, "row"), len(comparison.entries)
    text = f"{'Both' if many == 2 else 'All'} models use the same {rows}" if many > 1 else rows
    if comparison.dropped:
        text += f"; {comparison.dropped:,} that only some could use are left out"
    return text + (f"; {comparison.n_test:,} more test them" if comparison.n_test else "")


def criteria(comparison: Comparison) -> dict[str, list[str]]:
    """A cell for each model, by the key of the criterion. Rivals get the same decimals."""
    keys = [key for key in HEADINGS if key != "test_error" or comparison.n_test]
    columns = {key: [""] * len(comparison.entries) for key in keys}
    for key, cells in columns.items():
        values = comparison.scores(key)
        for group in comparison.groups:
            write = _writer(key, comparison.scores("cv_error" if key == "cv_se" else key)[group])
            for i in group:
                cells[i] = write(values[i])
    return columns


def f_table(comparison: Comparison) -> TextTable:
    rows = []
    for (i, j), test in comparison.tests.items():
        if test.df:
            name = f"{letter(i)} within {letter(j)}" + (f" ({test.se})" if test.se else "")
            df = f"{test.df:,} and {test.df_residual:,}"
            rows.append([name, number(test.f), df, p_value(test.p)])
    return TextTable(["Nested", "F", "df", "p"], rows)


def estimates(comparison: Comparison, models: Sequence[int]) -> dict[str, list[Estimate]]:
    """By the name of the model column, for those of `models` that have it."""
    found: dict[str, dict[int, Vector]] = {}
    for i in models:
        entry = comparison.entries[i]
        columns = entry.fit.design.columns if entry.fit else ()
        for column, values in zip(columns, entry.estimates.T, strict=True):
            found.setdefault(column.label, {})[i] = values
    return {name: list(_alike(comparison, by_model)) for name, by_model in found.items()}


def by_response(comparison: Comparison) -> dict[str, list[int]]:
    """The models whose coefficients have the same units."""
    groups: dict[str, list[int]] = {}
    for i, entry in enumerate(comparison.entries):
        groups.setdefault(entry.model.response.label, []).append(i)
    return groups


def interval_heading(comparison: Comparison) -> str:
    levels = {entry.model.level_label for entry in comparison.entries}
    return f"{levels.pop()} interval" if len(levels) == 1 else "Interval"


def notes(comparison: Comparison) -> Iterator[str]:
    entries = comparison.entries

    for i, entry in enumerate(entries):
        if entry.problem:
            yield f"{letter(i)} cannot be fitted. {entry.problem}"
    if len(comparison.groups) > 1:
        yield "Models of different responses or weights are not ranked against each other."
    rivals = ([i for i in group if entries[i].rank >= 0] for group in comparison.groups)
    if not comparison.tests and any(len(group) > 1 for group in rivals):
        yield "No model is nested in another, so there is no F test."
    for (i, j), test in comparison.tests.items():
        if not test.df:
            yield f"{letter(i)} and {letter(j)} are the same fit."
    yield from _caveats(comparison)


def _caveats(comparison: Comparison) -> Iterator[str]:
    """On the models for which some figures do not mean what they seem to."""

    def those(test: Callable[[Model], object]) -> str:
        return listing([letter(i) for i, each in enumerate(comparison.entries) if test(each.model)])

    if names := those(lambda model: not model.method.is_least_squares):
        yield f"Least squares' criteria and F test do not hold for {names}."
    if names := those(lambda model: model.method.is_penalised):
        yield f"Shrinking biases the estimates of {names}, so they get no intervals."
    if names := those(lambda model: model.is_selected):
        caveat = " Test rows are fair only if they were held out before it."
        yield (
            f"A search of these rows chose {names}. That flatters the criteria, intervals and "
            "p-values, and would flatter cross-validation, which is left to the search itself."
            + (caveat if comparison.n_test else "")
        )
    if names := those(lambda model: not model.intercept and model.method.is_least_squares):
        yield f"R² is measured about the mean for {names} too, though there is no intercept."


def tables(comparison: Comparison) -> list[TextTable]:
    entries = comparison.entries
    names = [
        f"{letter(i)}  {entry.model.formula}"
        + (f" ({more})" if (more := qualifiers(entry)) else "")
        for i, entry in enumerate(entries)
    ]
    scores = {HEADINGS[key]: cells for key, cells in criteria(comparison).items()}
    result = [TextTable.of({"Model": names, **scores}), f_table(comparison)]
    for response, models in by_response(comparison).items():
        header = [f"Coefficients for {response}", "Model", "Estimate", interval_heading(comparison)]
        found = estimates(comparison, models).items()
        rows = [[name, letter(e.model), e.text, e.interval] for name, each in found for e in each]
        result.append(TextTable(header, rows))
    return [table for table in result if table.rows]


def comparison_text(comparison: Comparison) -> str:
    remarks = "\n".join([rows_sentence(comparison) + ".", *notes(comparison)])
    return "\n\n".join([remarks, *map(str, tables(comparison))])


def _method_text(entry: Entry) -> str:
    method = entry.model.method
    is_tuned = method.is_penalised and method.penalty is None
    return (entry.fit.method if entry.fit else method).label + " by CV" * is_tuned


def _writer(key: str, rivals: Vector) -> Callable[[float], str]:
    finite = rivals[np.isfinite(rivals)]
    least = float(np.abs(finite).min()) if len(finite) else 1.0
    match key:
        case "rank":
            return lambda value: UNDEFINED if math.isnan(value) else f"{value:.0f}"
        case "r2" | "adjusted_r2":
            return lambda value: share(value, float(finite.max(initial=0.0)))
        case "aic" | "bic":
            return lambda value: number(value, 2, like=1)
    return lambda value: number(value, 4, least if value < 1e4 * least else None)


def _alike(comparison: Comparison, by_model: dict[int, Vector]) -> Iterator[Estimate]:
    """One coefficient's estimates, to the same decimals where that leaves each some digits."""
    sizes = {i: float(np.fmax.reduce(np.abs(values))) for i, values in by_model.items()}
    largest = float(np.fmax.reduce(list(sizes.values())))
    has_one_level = len({entry.model.level for entry in comparison.entries}) == 1
    for i, values in by_model.items():
        like = sizes[i] if 0 < sizes[i] < largest / 100 else largest
        estimate, low, high = (number(value, 4, like) for value in values)
        level = "" if has_one_level else f" ({comparison.entries[i].model.level_label})"
        interval = f"{low} to {high}{level}" if np.isfinite(values).all() else UNDEFINED
        yield Estimate(i, values, estimate, interval)

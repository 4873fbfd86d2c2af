"""Fits and scores the models of a comparison."""

import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce

import numpy as np

from linexplorer.analysis.goodness import adjust
from linexplorer.analysis.held_out import held_out_error, predictable
from linexplorer.arrays import NO_ROWS, Rows, common, union, without
from linexplorer.choosing.comparison.nesting import FTest, f_test
from linexplorer.choosing.comparison.results import Comparison, Entry, scale_of
from linexplorer.choosing.cross_validation import cross_validate
from linexplorer.data.table import Table
from linexplorer.errors import InputError
from linexplorer.fitting.fit import fit_observations
from linexplorer.fitting.folds import Folds
from linexplorer.model.coding import observe
from linexplorer.model.formula import Model
from linexplorer.model.observations import Observations
from linexplorer.progress import Progress, part_of, unwatched
from linexplorer.regression import Regression


def compare_models(
    models: Sequence[Model],
    table: Table,
    excluded: Rows = NO_ROWS,
    test: Rows = NO_ROWS,
    progress: Progress = unwatched,
) -> Iterator[Comparison]:
    """Ever fuller comparisons: cross-validation comes last, a model at a time."""
    entries = [Entry(model) for model in models]
    unused, usable = union(test, excluded), {}
    for i, model in enumerate(models):
        progress(0.0)
        try:
            usable[i] = _observed(model, table, unused)
        except InputError as problem:
            entries[i] = Entry(model, problem=problem.with_traceback(None))
    own_rows = [observations.rows for observations in usable.values()] or [NO_ROWS]
    rows = reduce(_shared, own_rows)
    if usable and not len(rows):
        raise InputError("No row can be used by all of the models.")
    lost = len(reduce(union, own_rows)) - len(rows)

    fits: dict[int, Regression] = {}
    for i, observations in usable.items():
        try:
            if len(observations.rows) > len(rows):
                others = without(observations.rows, rows)
                observations = observe(models[i], table, union(unused, others))
            fit = fit_observations(observations, part_of(progress, i, 3 * len(models)))
            fits[i] = Regression.of(fit)
            entries[i] = _scored(fits[i])
        except InputError as problem:
            entries[i] = Entry(models[i], problem=problem.with_traceback(None))
    test = reduce(_shared, (predictable(fit.observations, test) for fit in fits.values()), test)
    for i, fit in fits.items():
        entries[i] = replace(entries[i], test=held_out_error(fit, test))
    tests = _tests(fits, part_of(progress, 1, 3))
    yield (comparison := Comparison(tuple(entries), len(rows), lost, len(test), tests))

    for i, fit in fits.items():
        # The search that chose a model is not known here, so the folds cannot repeat it.
        if not fit.model.is_selected:
            report = part_of(progress, 2 * len(models) + i, 3 * len(models))
            with suppress(InputError):  # a fold may be too small for the method
                folds = Folds(fit.observations, progress=report)
                entries[i] = replace(entries[i], cv=cross_validate(fit, folds, report))
            yield replace(comparison, entries=tuple(entries))


def _observed(model: Model, table: Table, unused: Rows) -> Observations:
    observations = observe(model, table, unused)
    if not len(observations.rows):
        fit_observations(observations)  # which says why there are none
    return observations


def _shared(rows: Rows, others: Rows) -> Rows:
    return rows[common(rows, others)]


def _scored(fit: Regression) -> Entry:
    entry = Entry(fit.model, fit, np.array([fit.coef, fit.low, fit.high]))
    if not fit.model.method.is_least_squares:
        return entry
    r2 = _r_squared(fit)
    adjusted = adjust(r2, fit.n, fit.rank, intercept=True)
    return replace(
        entry, rank=fit.rank, sigma=fit.sigma, r2=r2, adjusted_r2=adjusted, aic=fit.aic, bic=fit.bic
    )


def _r_squared(fit: Regression) -> float:
    """About the mean even without an intercept, so that every model has the same baseline."""
    if fit.model.intercept:
        return fit.r2
    model = replace(fit.model, terms=(), intercept=True)
    observations = fit.observations
    others = without(np.arange(len(observations.table)), observations.rows)
    total = fit_observations(observe(model, observations.table, others)).residual_length
    return 1 - (fit.residual_length / total) ** 2 if total else math.nan


def _tests(fits: dict[int, Regression], progress: Progress) -> dict[tuple[int, int], FTest]:
    plain = [i for i, fit in fits.items() if fit.model.method.is_least_squares]
    pairs = list(itertools.combinations(plain, 2))
    tests = {}
    for done, pair in enumerate(pairs):
        i, j = sorted(pair, key=lambda k: fits[k].rank)
        small, large = fits[i], fits[j]
        if scale_of(small.model) == scale_of(large.model) and (
            test := f_test(small, large.inference, part_of(progress, done, len(pairs)))
        ):
            tests[i, j] = test
    return tests

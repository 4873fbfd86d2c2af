"""Which terms of a model to keep: the best subset of each size, and greedy paths beside it."""

import warnings
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from numpy.typing import ArrayLike

from linexplorer import regression
from linexplorer.analysis.goodness import log_weights
from linexplorer.choosing.subsets.pool import Pool
from linexplorer.choosing.subsets.results import TIME_LIMIT, Subsets
from linexplorer.choosing.subsets.search import search
from linexplorer.choosing.subsets.terms import find_terms, searchable
from linexplorer.errors import InputError
from linexplorer.fitting.fit import Fit, fit_observations
from linexplorer.model.coding import observe
from linexplorer.progress import Progress, unwatched

__all__ = ["Subsets", "best_subsets", "subsets_of"]


def best_subsets(
    formula: str,
    data: Any,
    *,
    force: str | Iterable[str] = (),
    weights: str | ArrayLike | None = None,
    time_limit: float | None = TIME_LIMIT,
) -> Subsets:
    """The subset of the formula's terms with the least RSS, for each number of terms.

    A category enters whole, and an interaction only with its parts. The terms in `force` are in
    every subset. After `time_limit` seconds, or on Ctrl+C, it warns and gives the best so far.

    >>> data = {"a": [1, 0, 1, 0, 1], "b": [0, 1, 2, 3, 4], "y": [1, 2, 6, 6, 9]}
    >>> best_subsets("y ~ .", data).terms
    [['b'], ['a', 'b']]
    """
    subsets = subsets_of(regression.fit(formula, data, weights=weights), force, time_limit)
    if not subsets.is_proven:
        warnings.warn(subsets.notes[0], stacklevel=2)
    return subsets


def subsets_of(
    fit: Fit,
    force: str | Iterable[str] = (),
    time_limit: float | None = TIME_LIMIT,
    progress: Progress = unwatched,
) -> Subsets:
    """`best_subsets` among the terms of a fit, on its rows."""
    if not fit.model.method.is_least_squares:
        raise InputError("Subsets are only searched for least squares.")
    if not fit.model.terms:
        raise InputError("The formula has no terms to choose among.")
    if time_limit is not None and not time_limit > 0:
        raise InputError(f"The time limit must be more than 0 seconds; not {time_limit:g}.")
    names = [force] if isinstance(force, str) else force
    table, excluded = fit.observations.table, fit.observations.excluded
    if (model := searchable(fit.model, table)) is not fit.model:
        fit = fit_observations(observe(model, table, excluded))
    pool = Pool(fit, find_terms(names, fit.model, table))
    found = next(results := search(pool, time_limit))
    with suppress(KeyboardInterrupt):
        for found in results:
            progress(found.progress)
    return Subsets(fit, pool, found, log_weights(fit), time_limit)

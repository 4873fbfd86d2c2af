"""Models side by side, on the rows that they all can use."""

from collections.abc import Sequence
from typing import Any

from linexplorer.choosing.comparison.fitting import compare_models
from linexplorer.choosing.comparison.results import Comparison
from linexplorer.data.frames import as_table
from linexplorer.errors import InputError
from linexplorer.fitting.fit import Fit
from linexplorer.model.formula import Settings, read_model


def compare(
    models: Sequence[str | Fit],
    data: Any,
    *,
    weights: str | None = None,
    se: str | None = None,
    level: float | None = None,
) -> Comparison:
    """Refits formulas, or the models of earlier fits, to the rows of `data` that all can use.

    `print` gives the tables. A fit brings its method and its settings with it.

    >>> data = {"x": [1, 2, 3, 4, 5], "z": [2, 1, None, 5, 3], "y": [1, 3, 2, 6, 6]}
    >>> both = compare(["y ~ x", "y ~ x + z"], data)
    >>> both.n, both.tests[0, 1].df
    (4, 1)
    """
    if isinstance(models, str) or not models:
        raise InputError('Give a list of models, such as ["y ~ x", "y ~ x + z"].')
    table, settings = as_table(data), Settings(weights, se, level)
    read = (read_model(each, table) if isinstance(each, str) else each.model for each in models)
    *_, comparison = compare_models([settings.applied(model, table) for model in read], table)
    for entry in comparison.entries:
        if entry.problem:
            raise entry.problem
    return comparison

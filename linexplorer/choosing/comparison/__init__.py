"""Models side by side, on the rows that they all can use."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from linexplorer.choosing.comparison.fitting import compare_models
from linexplorer.choosing.comparison.results import Comparison
from linexplorer.data.frames import as_table
from linexplorer.data.table import Column
from linexplorer.errors import InputError
from linexplorer.fitting.fit import Fit
from linexplorer.model.expression import Name
from linexplorer.model.formula import Model, Settings, read_model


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
    given: dict[bytes, tuple[str, Column]] = {}

    def model_of(fit: Fit) -> Model:
        """Weights that came as an array join the data, under one name where they are the same."""
        own, weights = fit.observations.table, fit.model.weights
        if not isinstance(weights, Name) or table.has(weights.name) or len(own) != len(table):
            return fit.model
        column = own.column(weights.name)
        name = table.unused_name(f"w{len(given) + 1}")
        name, _ = given.setdefault(column.values.tobytes(), (name, column))
        return replace(fit.model, weights=Name(name))

    read = [read_model(each, table) if isinstance(each, str) else model_of(each) for each in models]
    table = table.with_columns(dict(given.values()))
    *_, comparison = compare_models([settings.applied(model, table) for model in read], table)
    for entry in comparison.entries:
        if entry.problem:
            raise entry.problem
    return comparison

"""A sensible model to show when a table is opened without a formula."""

import numpy as np

from linexplorer.arrays import Vector
from linexplorer.data.table import Table
from linexplorer.errors import InputError
from linexplorer.model.formula import Model, additive_model

SAMPLE_ROWS = 5000


def first_model(table: Table) -> Model:
    """The column called y, or else the last measured one, on the column that predicts it best."""
    numeric = [name for name in table.columns if table.column(name).is_numeric]
    if not numeric:
        raise InputError("No column holds numbers, so there is nothing to fit.")
    step = len(table) // SAMPLE_ROWS + 1
    samples = {name: table.column(name).values[::step] for name in numeric}
    measured = [name for name in numeric if name in table.measurements] or numeric

    def as_response(name: str) -> tuple[bool | int, ...]:
        column, distinct = table.column(name), len(np.unique(samples[name]))
        is_full = bool(np.isfinite(samples[name]).sum() >= len(samples[name]) / 2)
        is_rich = distinct > min(10, len(samples[name]) / 2)
        is_plain = column.kind == "number" and column.question is None
        return name.lower() == "y", is_full, is_plain, is_rich, measured.index(name)

    response = max(measured, key=as_response)

    def as_predictor(name: str) -> tuple[bool | float, ...]:
        is_certain = table.column(name).question is None
        return name.lower() == "x", is_certain, _explained(samples[name], samples[response])

    others = [name for name in measured if name != response]
    others = others or [name for name in numeric if name != response]
    return additive_model(response, [max(others, key=as_predictor)] if others else [])


def _explained(x: Vector, y: Vector) -> float:
    """R², discounted by the rows that are missing."""
    both = np.isfinite(x) & np.isfinite(y)
    if both.sum() < 3:
        return 0.0
    with np.errstate(all="ignore"):
        return float(np.nan_to_num(np.corrcoef(x[both], y[both])[0, 1] ** 2) * both.mean())

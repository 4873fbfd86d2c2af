"""Predictions for new rows, with both intervals."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linexplorer.analysis.inference import Inference
from linexplorer.analysis.notes import choice_of_penalty, disclosures
from linexplorer.arrays import Mask, Matrix, Rows, Vector, lengths, squared_lengths
from linexplorer.data.table import Column, Table
from linexplorer.errors import InputError
from linexplorer.fitting.fit import Fit
from linexplorer.model.arithmetic import evaluate, solve
from linexplorer.model.expression import Name
from linexplorer.model.formula import Model
from linexplorer.model.observations import Batch, Observations
from linexplorer.progress import Progress, unwatched
from linexplorer.wording import count, listing


@dataclass(frozen=True, eq=False)
class Prediction:
    """One entry for each new row, NaN where there is none. As an array, it is `fit`."""

    scale: str
    """What is predicted: `log(price)`, if that is the response, and not the price."""
    row: Rows
    """The rows' numbers in their table."""
    fit: Vector
    mean_low: Vector
    mean_high: Vector
    low: Vector
    high: Vector
    extrapolated: Mask
    notes: list[str] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)
    """Those of the notes that tell of levels which the fit has not seen."""
    is_of_mean: bool = True
    """Whether `fit` estimates the mean, and not a quantile or a robust centre."""
    raw: Mapping[str, Vector] = field(default_factory=dict)
    """For a transformed response, `fit`, `low` and `high` in its column's units, by heading."""

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.fit, dtype=dtype, copy=copy)

    def __len__(self) -> int:
        return len(self.fit)


def bands(inference: Inference, batch: Batch) -> Matrix:
    """Five rows: ŷ, the interval for the mean, and the interval for a new observation."""
    rows = np.empty((5, len(batch)))
    with np.errstate(all="ignore"):
        _fill_bands(rows, inference, batch, inference.fit.directions_in(batch))
    return rows


def _fill_bands(rows: Matrix, inference: Inference, batch: Batch, directions: Matrix) -> None:
    fit, w = inference.fit, 1.0 if batch.weights is None else batch.weights
    rows[0], near = fit.fitted_in(batch), inference.mean_variance(directions)
    far = near + (fit.sigma / fit.unit) ** 2 / np.where((w > 0) & (w < np.inf), w, np.nan)
    for (low, high), variance in (rows[1:3], near), (rows[3:], far):
        reach = np.sqrt(variance, out=variance)
        reach *= inference.quantile * fit.unit
        np.subtract(rows[0], reach, out=low)
        np.add(rows[0], reach, out=high)
    rows[np.isinf(rows)] = np.nan


def intervals_of(model: Model) -> str:
    """Which of them `bands` has, in words."""
    if model.method.is_penalised:
        return "A penalised fit has no intervals"
    if model.method.is_robust:
        return f"{model.level_label} intervals for the fit; none for a new observation"
    return f"{model.level_label} intervals for the mean and for a new observation"


def predict(inference: Inference, new: Table, progress: Progress = unwatched) -> Prediction:
    fit = inference.fit
    unseen_notes: list[str] = []
    values = dict.fromkeys(fit.model.inputs, np.broadcast_to(np.nan, len(new)))
    weighted_by = fit.model.weights.inputs if fit.model.weights else []
    for name in dict.fromkeys([*fit.model.predictors, *filter(new.has, weighted_by)]):
        values[name] = _translate(name, fit.observations.table.column(name), new, unseen_notes)
    known = np.ones(len(new), dtype=np.bool_)
    for name in fit.model.predictors:
        known &= np.isfinite(values[name])
    for levels in dict.fromkeys(fit.design.categories.values()):
        codes = evaluate(levels.source, values)
        if (unseen := known & ~np.isin(codes, levels.codes)).any():
            column = fit.observations.table.column(levels.source.inputs[0])
            unseen_notes.append(
                _unseen(levels.source.label, [*map(column.spell, np.unique(codes[unseen]))])
            )
            known &= ~unseen

    everything = np.arange(len(new))
    results, extrapolated = np.empty((5, len(new))), np.empty(len(new), dtype=np.bool_)
    hull = Hull(fit)
    for batch in Observations(fit.design, new, values, everything).batches(progress=progress):
        at = slice(batch.rows[0], batch.rows[-1] + 1)
        with np.errstate(all="ignore"):
            directions = fit.directions_in(batch)
            _fill_bands(results[:, at], inference, batch, directions)
        extrapolated[at] = hull.excludes(batch, directions)
    results[:, np.flatnonzero(~known)] = np.nan
    extrapolated &= ~np.isnan(results[0])
    row = new.row_numbers(everything)
    notes = [*disclosures(fit), *choice_of_penalty(fit), *unseen_notes]
    notes += _remarks(fit, row, results, extrapolated)
    centre, mean_low, mean_high, low, high = results
    scale, is_of_mean = fit.model.response.label, not fit.method.is_robust
    return Prediction(
        scale,
        row,
        centre,
        mean_low,
        mean_high,
        low,
        high,
        extrapolated,
        notes,
        unseen_notes,
        is_of_mean,
        _in_own_units(fit, results),
    )


def _in_own_units(fit: Fit, results: Matrix) -> dict[str, Vector]:
    """Undoing a transform keeps a median and the ends of an interval, but not a mean."""
    response, name = fit.model.response, fit.design.response_name
    if isinstance(response, Name) or name is None or response.inputs != [name]:
        return {}
    source, results = fit.design.response.source, results[[0, 3, 4]]
    undone = solve(source, name, results, {})
    with np.errstate(all="ignore"):  # a negative root is that of no number
        undone[~np.isclose(evaluate(source, {name: undone}), results)] = np.nan
    centre, one_end, other_end = undone
    low, high = np.minimum(one_end, other_end), np.maximum(one_end, other_end)
    has_pole = (centre < low) | (centre > high)  # as 1/y has, between the ends
    low[has_pole] = high[has_pole] = np.nan
    heading = "Fitted" if fit.method.name == "quantile" else "Median"
    return {f"{heading} {name}": centre, f"{name} low": low, f"{name} high": high}


class Hull:
    """The region that the data covers: each predictor's range, and no more remote than any row."""

    def __init__(self, fit: Fit) -> None:
        self._fit = fit
        # One predictor's range is its whole hull, however a curve bends between the points.
        self._furthest = fit.remotest if len(fit.model.predictors) > 1 else np.inf

    def excludes(self, batch: Batch, directions: Matrix | None = None) -> Any:
        with np.errstate(all="ignore"):
            q = self._fit.directions_in(batch) if directions is None else directions
            outside = squared_lengths(q) > self._furthest * (1 + 1e-9)
            for name in self._fit.design.numeric_predictors:
                low, high = self._fit.observations.ranges[name]
                outside |= (batch.values[name] < low) | (batch.values[name] > high)
            # A row that breaks a dependence among the columns is outside all that was seen.
            null, x = self._fit.solution.null_space, batch.matrix[:-1]
            if not null.size:
                return outside
            typical = lengths(self._fit.solution.factor[:, :-1])[:, None] / np.sqrt(self._fit.n)
            broken = np.abs(null.T @ x) > 1e-7 * (np.abs(null.T) @ (np.abs(x) + typical))
        return outside | broken.any(axis=0)


def _translate(name: str, known: Column, new: Table, notes: list[str]) -> Vector:
    """A column of the new table, in the codes of the column that was fitted."""
    if not new.has(name):
        raise InputError(f"The new rows have no column “{name}”, which the model needs.")
    column = new.certain(name)
    if known.is_numeric:
        if column.kind != known.kind and not np.isnan(column.values).all():
            raise InputError(f"“{name}” held {known.kind}s, but the new rows hold {column.kind}.")
        return column.values
    present = ~np.isnan(column.values)
    found, where = np.unique(column.values[present], return_inverse=True)
    labels = [column.spell(value) for value in found]
    codes = {label: code for code, label in enumerate(known.levels)}
    if unseen := [label for label in labels if label not in codes]:
        notes.append(_unseen(name, unseen))
    values = np.full(len(new), np.nan)
    values[present] = np.array([codes.get(label, np.nan) for label in labels])[where]
    return values


def _unseen(name: str, labels: list[str]) -> str:
    quoted = listing([f"“{label}”" for label in labels])
    return f"The fit has not seen {name} {quoted}, so such rows get no prediction."


def _remarks(fit: Fit, numbers: Rows, results: Matrix, extrapolated: Mask) -> Iterator[str]:
    def among(chosen: Mask) -> str:
        rows = numbers[chosen]
        return f"{count(len(rows), 'row')} ({listing([str(i) for i in rows[:6]], len(rows))})"

    if (lacking := np.isnan(results[0])).any():
        yield f"No prediction for {among(lacking)}, where a predictor is missing or unusable."
    if fit.estimate:
        yield f"{intervals_of(fit.model)}."
    elif fit.model.weights and (unweighted := np.isnan(results[3]) & ~np.isnan(results[1])).any():
        yield (
            f"No prediction interval for {among(unweighted)}: it needs a positive, finite weight, "
            f"{fit.model.weights.label}."
        )
    if extrapolated.any():
        yield f"Extrapolated beyond the data: {among(extrapolated)}."

"""The rows of a table that a model is fitted to, read a batch at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from linexplorer.arrays import NO_ROWS, Matrix, Rows, Vector, take
from linexplorer.data.table import Table
from linexplorer.model.arithmetic import Values, evaluate
from linexplorer.model.design import Design
from linexplorer.model.expression import Name
from linexplorer.progress import Progress, unwatched

CELLS_IN_BATCH = 120_000  # small enough to stay in the processor's cache


def batch_size(width: int) -> int:
    return max(CELLS_IN_BATCH // width, 4 * width, 4096)


class Batch:
    """Some rows, with their part of the design matrix made on first use."""

    def __init__(self, design: Design, values: Values, rows: Rows) -> None:
        self.design, self.values, self.rows = design, values, rows
        self._held: tuple[Mapping[str, float], Batch] | None = None

    @staticmethod
    def at(design: Design, values: Mapping[str, Vector | float]) -> "Batch":
        """Made-up rows, such as points along a curve. What is not given is missing."""
        given = {name: np.atleast_1d(np.asarray(v, dtype=np.float64)) for name, v in values.items()}
        missing = {name: np.array([np.nan]) for name in design.model.inputs}
        size = max(map(len, given.values()), default=1)
        return Batch(design, missing | given, np.arange(size))

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def matrix(self) -> Matrix:
        return self.design.matrix(self.values, len(self))

    @property
    def response(self) -> Vector:
        return evaluate(self.design.response.source, self.values)

    @cached_property
    def weights(self) -> Vector | None:
        return self.design.row_weights(self.values)

    @cached_property
    def weighted_matrix(self) -> Matrix:
        return self.weigh(self.matrix)

    @property
    def root_weights(self) -> Vector:
        """√w for each row; ones where there are no weights."""
        return self.weigh(np.ones(len(self)))

    def weigh(self, values: Matrix) -> Matrix:
        """√w · values, which turns a weighted fit into an ordinary one."""
        if self.weights is None:
            return values
        with np.errstate(invalid="ignore"):
            weighted: Matrix = values * np.sqrt(self.weights)
        return weighted

    def changed(self, values: Values) -> "Batch":
        return Batch(self.design, {**self.values, **values}, self.rows)

    def holding(self, values: Mapping[str, float]) -> "Batch":
        """These rows with some columns held constant. The latest is kept for the next frame."""
        if self._held is None or self._held[0] != values:
            constants = {name: np.array([value]) for name, value in values.items()}
            self._held = values, self.changed(constants)
        return self._held[1]


Move = Callable[[Batch], Values]
"""Gives the new values of the columns that change, for any batch of the rows being moved."""


@dataclass(frozen=True)
class LeftOut:
    rows: Rows
    reason: str
    """Completes "3 rows left out because …"."""


@dataclass(frozen=True, eq=False)
class Observations:
    design: Design
    table: Table
    columns: Values
    """The model's inputs, over all the rows of the table."""
    rows: Rows
    """The rows that are used."""
    excluded: Rows = field(default_factory=NO_ROWS.copy)
    left_out: Sequence[LeftOut] = ()
    moved: tuple[Rows, Move] | None = None
    """A move in progress. It is only applied to `values` if somebody asks for them."""

    @cached_property
    def values(self) -> Values:
        if self.moved is None:
            return self.columns
        rows, move = self.moved
        values = dict(self.columns)
        held = Batch(self.design, {name: column[rows] for name, column in values.items()}, rows)
        for name, new in move(held).items():
            values[name] = values[name].copy()
            values[name][rows] = new
        return values

    @cached_property
    def typical(self) -> Mapping[str, float]:
        """Each input's mean, weighted as the fit is; for a category, its reference level."""
        if not len(self.rows):
            return dict.fromkeys(self.columns, 0.0)
        weights = self.batch(self.rows).weights if self.design.weights else None
        typical = {}
        for name in self.columns:
            if levels := self.design.categories.get(name):
                is_plain = levels.source == Name(name)
                typical[name] = float(levels.codes[0] if is_plain else self.column(name)[0])
            else:
                is_modelled = (
                    name in self.design.model.predictors + self.design.model.response.inputs
                )
                average = np.average(self.column(name), weights=weights if is_modelled else None)
                typical[name] = float(average)
        return typical

    @cached_property
    def ranges(self) -> Mapping[str, tuple[float, float]]:
        columns = ((name, self.column(name)) for name in self.columns)
        return {name: (float(x.min()), float(x.max())) for name, x in columns}

    @cached_property
    def extreme_rows(self) -> Rows:
        """Where each input is least and greatest, and a few rows of each level, however rare."""
        if not len(self.rows):
            return NO_ROWS
        places = []
        for name, ends in self.ranges.items():
            x = self.column(name)
            places += [int((x == end).argmax()) for end in ends]
        for levels in set(self.design.categories.values()):
            x = take(evaluate(levels.source, self.values), self.rows)
            few = 8 if len(levels.codes) <= 30 else 1
            for code in levels.codes:
                places += np.flatnonzero(x == code)[:few].tolist()
        return self.rows[sorted(set(places))]

    @cached_property
    def response_range(self) -> tuple[float, float]:
        y = take(evaluate(self.design.response.source, self.values), self.rows)
        return float(y.min()), float(y.max())

    def batch(self, rows: Rows) -> Batch:
        return Batch(self.design, {name: take(v, rows) for name, v in self.values.items()}, rows)

    def batches(self, rows: Rows | None = None, progress: Progress = unwatched) -> Iterator[Batch]:
        rows = self.rows if rows is None else rows
        size = batch_size(len(self.design.columns) + 1)
        for start in range(0, len(rows), size):
            progress(start / len(rows))
            yield self.batch(rows[start : start + size])

    def collect(self, compute: Callable[[Batch], Matrix], progress: Progress = unwatched) -> Matrix:
        """`compute` for every row used, joined along the last axis."""
        joined, start = np.empty(0), 0
        for part in map(compute, self.batches(None, progress)):
            if not start:
                joined = np.empty((*part.shape[:-1], len(self.rows)), part.dtype)
            joined[..., start : (start := start + part.shape[-1])] = part
        return joined

    def total_weight(self, rows: Rows | None = None) -> float:
        rows = self.rows if rows is None else rows
        weights = self.batch(rows).weights if self.design.weights else None
        return len(rows) * (1.0 if weights is None else float(weights.mean()))

    def column(self, name: str) -> Vector:
        return take(self.values[name], self.rows)

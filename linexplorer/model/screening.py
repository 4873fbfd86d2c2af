"""Decides which rows a model can use, and keeps the reason for each one left out."""

import numpy as np

from linexplorer.arrays import Mask, Rows
from linexplorer.data.table import Table
from linexplorer.errors import InputError
from linexplorer.model.arithmetic import Values, evaluate
from linexplorer.model.expression import Expression, Name
from linexplorer.model.observations import LeftOut
from linexplorer.wording import listing, number


class Screening:
    """Starts from all the rows not excluded. A row is counted under its first fault only."""

    def __init__(self, table: Table, values: Values, excluded: Rows) -> None:
        self.left_out: list[LeftOut] = []
        self._table, self._values = table, values
        self._usable = np.ones(len(table), dtype=np.bool_)
        self._usable[excluded] = False

    @property
    def rows(self) -> Rows:
        return np.arange(len(self._usable)) if self._usable.all() else np.flatnonzero(self._usable)

    def require_present(self, name: str) -> None:
        column = self._table.column(name)
        if np.isfinite(column.values).all():
            return
        stray = np.zeros_like(self._usable)
        stray[list(column.strays)] = True
        texts = listing([f"“{text}”" for text in dict.fromkeys(column.strays.values())], most=3)
        self._leave_out(stray & np.isnan(column.values), f"{name} holds text ({texts})")
        self._leave_out(np.isnan(column.values), f"{name} is missing")
        self._leave_out(np.isinf(column.values), f"{name} is infinite")

    def require_defined(self, expression: Expression, label: str) -> None:
        if not isinstance(expression, Name):
            undefined = ~np.isfinite(evaluate(expression, self._values))
            self._leave_out(undefined, f"{label} is undefined there")

    def require_weights(self, weights: Expression) -> None:
        w = evaluate(weights, self._values)
        if len(bad := np.flatnonzero(self._usable & (np.isinf(w) | (w < 0)))):
            what = "infinite" if np.isinf(w[bad[0]]) else f"negative ({number(w[bad[0]])})"
            row = self._table.row_numbers(bad[:1])[0]
            more = f", and unusable in {len(bad) - 1:,} more" if len(bad) > 1 else ""
            raise InputError(
                f"The weight {weights.label} is {what} in row {row}{more}. "
                "Exclude such rows, or use other weights."
            )
        for name in weights.inputs:
            self.require_present(name)
        self._leave_out(np.isnan(w), f"the weight {weights.label} is undefined there")
        self._leave_out(w == 0, "the weight is zero")

    def _leave_out(self, faulty: Mask, reason: str) -> None:
        if len(rows := np.flatnonzero(faulty & self._usable)):
            self._usable[rows] = False
            self.left_out.append(LeftOut(rows, reason))

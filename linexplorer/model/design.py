"""The recipe that turns rows of a table into rows of the design matrix."""

import math
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from linexplorer.arrays import Matrix, Vector
from linexplorer.doubled import Doubled, doubled
from linexplorer.model.arithmetic import Values, can_solve, evaluate
from linexplorer.model.bases import Basis, Levels, Powers, Product
from linexplorer.model.expression import Expression
from linexplorer.model.formula import Model
from linexplorer.model.rebasing import Conversion, Expansions, Rebasing, Span, binomials, replaced

INTERCEPT = "(Intercept)"


@dataclass(frozen=True)
class ModelColumn:
    name: str
    label: str
    """Its name for a table or an axis, free of backticks."""
    term: int | None
    """Its term's position in the model; None for the intercept."""
    product: Product


@dataclass(frozen=True, eq=False)
class Design:
    """It holds no rows. Its matrices are in the working basis: see `rebasing`."""

    model: Model
    columns: tuple[ModelColumn, ...]
    response: Powers
    weights: Expression | None
    families: tuple[Basis, ...]
    drifted: Expansions = field(default_factory=dict)
    """How frozen families relate to those of data that has moved since they were made."""

    @cached_property
    def categories(self) -> Mapping[str, Levels]:
        """The families of the columns that are treated as categories, by column name."""
        levels = [family for family in self.families if isinstance(family, Levels)]
        return {name: family for family in levels for name in family.source.inputs}

    @property
    def numeric_predictors(self) -> list[str]:
        return [name for name in self.model.predictors if name not in self.categories]

    @property
    def predictors_numeric_first(self) -> list[str]:
        return sorted(self.model.predictors, key=self.categories.__contains__)

    @cached_property
    def response_name(self) -> str | None:
        """The column that changes when the response is dragged, if there is one."""
        source = self.response.source
        free = (name for name in source.inputs if name not in self.model.predictors)
        return next((name for name in free if can_solve(source, name)), None)

    @cached_property
    def span(self) -> Span:
        return Span([column.product for column in self.columns])

    @cached_property
    def rebasing(self) -> Rebasing:
        centred: Expansions = {family: binomials(family) for family in self._centred}
        return Rebasing.of(self.span, {**centred, **self.drifted}, self.response.centre)

    @cached_property
    def conversion(self) -> Conversion:
        return Conversion(self.rebasing.matrix, self._rounding(), self.units, self.model.intercept)

    @cached_property
    def units(self) -> Vector:
        units = [
            math.prod(b.unit for b, k in column.product if isinstance(b, Powers) for _ in range(k))
            for column in self.columns
        ]
        return np.array([*units, self.response.unit], dtype=np.float64)

    def _rounding(self) -> Matrix:
        """Centring makes a column short, but leaves in it the rounding of the values it had."""
        matrix = np.eye(len(self.columns) + 1)
        for j, product in enumerate([*self.span.products, frozenset([(self.response, 1)])]):
            for family, k in product:
                if isinstance(family, Powers) and family.centre and not family.is_whole:
                    for i in self.span.express(replaced(product, family, k - 1)) or ():
                        matrix[i, j] += k * abs(family.centre)
        return matrix

    def matrix(self, values: Values, size: int) -> Matrix:
        """[X y] for `size` rows, transposed: each model column is a contiguous row, y the last."""
        matrix = np.empty((len(self.columns) + 1, size))
        with np.errstate(all="ignore"):
            for j, family in self._plain.items():
                np.subtract(evaluate(family.source, values), family.centre, out=matrix[j])
        self._fill(matrix, values, lambda x: x, but=self._plain)
        return matrix

    def precise_matrix(self, values: Values, size: int, centred: bool = True) -> Doubled:
        """`matrix`, or the reported columns, without rounding the differences and products."""
        matrix = Doubled(*np.empty((2, len(self.columns) + 1, size)))
        self._fill(matrix, values, doubled, centred)
        return matrix

    def row_weights(self, values: Values) -> Vector | None:
        return evaluate(self.weights, values) if self.weights else None

    @property
    def _centred(self) -> list[Powers]:
        return [family for family in self.families if isinstance(family, Powers) and family.centre]

    @cached_property
    def _parts(self) -> list[list[tuple[Basis, int]]]:
        # A fixed order of multiplication makes the rounding the same from run to run.
        order = {family: position for position, family in enumerate(self.families)}
        parts = [sorted(c.product, key=lambda part: order[part[0]]) for c in self.columns]
        return [*parts, [(self.response, 1)]]

    @cached_property
    def _plain(self) -> dict[int, Powers]:
        """The columns that are only centred, which takes one pass and no copy."""
        alone = ((j, *parts[0]) for j, parts in enumerate(self._parts) if len(parts) == 1)
        return {j: f for j, f, _ in alone if isinstance(f, Powers) and f.degree == f.unit == 1}

    def _fill(
        self,
        matrix: Any,
        values: Values,
        lift: Callable[[Any], Any],
        centred: bool = True,
        but: Container[int] = (),
    ) -> None:
        members: dict[Basis, Any] = {}
        with np.errstate(all="ignore"):
            for j, parts in enumerate(self._parts):
                if j in but:
                    continue
                column: Any = 1.0
                for position, (family, k) in enumerate(parts):
                    if family not in members:
                        x = evaluate(family.source, values)
                        members[family] = (
                            family.members(lift(x), centred)
                            if isinstance(family, Powers)
                            else family.members(x)
                        )
                    member = members[family][k - 1]
                    column = lift(column) * member if position else member
                matrix[j] = column

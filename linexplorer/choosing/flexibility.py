"""Training and held-out error as one predictor's curve is given more and more freedom."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from linexplorer.analysis.held_out import Error, held_out_error, predictable
from linexplorer.arrays import NO_ROWS, Rows, union
from linexplorer.choosing.bias_variance import Parts, can_decompose, decompose
from linexplorer.choosing.cross_validation import cross_validate
from linexplorer.data.generator import Recipe
from linexplorer.data.table import Table
from linexplorer.errors import InputError
from linexplorer.fitting.factor import factor_rows, triangular
from linexplorer.fitting.fit import Fit
from linexplorer.fitting.folds import Folds
from linexplorer.fitting.solution import solve
from linexplorer.model.building import Shape, shape_of, with_shape
from linexplorer.model.coding import observe
from linexplorer.model.expression import Call, Expression, Name
from linexplorer.model.formula import Model
from linexplorer.model.observations import Observations
from linexplorer.model.variables import read_curve, source_of
from linexplorer.progress import Progress, part_of, unwatched

MOST_DEGREES, MOST_SPLINE_FREEDOM = 12, 15


@dataclass(frozen=True)
class Family:
    """Models that differ only in the degree, or the spline's freedom, of one predictor."""

    base: Model
    """The one of size 1, in which the predictor enters as `source`."""
    name: str
    source: Expression
    """What the curve is a function of: the column, or a transform such as log(x)."""
    is_spline: bool

    @staticmethod
    def of(model: Model, table: Table, name: str, is_spline: bool) -> "Family":
        own = [variable for variable in model.variables if variable.inputs == [name]]
        source = source_of(own[0]) if len(own) == 1 else Name(name)
        if source.operands and not (isinstance(source, Call) and source.function.isalnum()):
            source = Call("I", [source])  # or its operators would be read as the formula's
        base = model.with_formula(with_shape(model, name, _Shape(source=source)), table)
        return Family(replace(base, is_selected=model.is_selected), name, source, is_spline)

    def member(self, size: int, table: Table) -> Model:
        if size == 1:
            return self.base
        # Orthogonal polynomials are shifted, which is only harmless beside the constant.
        is_shiftable = self.base.intercept and all(
            len(term) == 1 for term in self.base.terms if self.source in term
        )
        polynomial = "orthogonal polynomial" if is_shiftable else "polynomial"
        shape = _Shape("natural spline" if self.is_spline else polynomial, size, source=self.source)
        model = self.base.with_formula(with_shape(self.base, self.name, shape), table)
        return replace(model, is_selected=self.base.is_selected)

    def size_of(self, model: Model) -> int | None:
        """None if the predictor has a shape that is not of this family."""
        own = [variable for variable in model.variables if variable.inputs == [self.name]]
        if own == [self.source]:
            return 1
        if len(own) == 1 and (curve := read_curve(own[0])):
            return curve.size if (curve.function == "ns") == self.is_spline else None
        shape = shape_of(own, self.name)
        return shape.size if shape and shape.kind == "polynomial" and not self.is_spline else None

    @property
    def usual_reach(self) -> int:
        return MOST_SPLINE_FREEDOM if self.is_spline else MOST_DEGREES


@dataclass(frozen=True)
class _Shape(Shape):
    source: Expression = field(kw_only=True)

    def variables(self, name: str) -> list[Expression]:
        (variable,) = super().variables(name)
        return [variable.rewrite(lambda node: self.source if node == Name(name) else node)]


@dataclass(frozen=True)
class Step:
    size: int
    model: Model
    training: Error
    held_out: Error
    """On the test rows if there are any, or else cross-validated."""
    parts: Parts | None
    """At the predictors of the rows that `held_out` is measured on."""


def flexibility(
    family: Family,
    table: Table,
    excluded: Rows = NO_ROWS,
    test: Rows = NO_ROWS,
    recipe: Recipe | None = None,
    reach: int | None = None,
    progress: Progress = unwatched,
) -> Iterator[Step]:
    """Sizes from 1 to `reach`, or as far as the data can tell one from the last."""
    reach, unused, rank = reach or family.usual_reach, union(test, excluded), -1
    if recipe and not can_decompose(recipe, family.base, table):
        recipe = None
    for size in range(1, reach + 1):
        report, model = part_of(progress, size - 1, reach), family.member(size, table)
        try:
            observations = observe(model, table, unused)
        except InputError:  # there are too few different values
            if size == 1:
                raise
            return
        fit, folds = _fitted(observations, not len(test), report)
        fewest = fit.n - (folds.sizes[0] if folds else 0)
        if size > 1 and not rank < fit.rank <= fewest:
            return
        rank = fit.rank
        training = Error(fit.rss / observations.total_weight(), n=fit.n)
        held_out = cross_validate(fit, folds) if folds else held_out_error(fit, test)
        parts = None
        if recipe and held_out.n:
            rows = observations.rows if folds else predictable(observations, test)
            parts = decompose(fit, recipe, rows)
        yield Step(size, model, training, held_out, parts)


def _fitted(
    observations: Observations, with_folds: bool, progress: Progress
) -> tuple[Fit, Folds | None]:
    """In one pass over the rows: the folds' factors together give that of them all."""
    folds = Folds(observations, progress=progress) if with_folds else None
    parts = folds.testing if folds else [factor_rows(observations, observations.rows, progress)]
    design, n = observations.design, len(observations.rows)
    solution = solve(design.conversion, triangular(np.concatenate(parts)), n)
    return Fit(design.model, solution, lambda: observations), folds

"""A document worked out: its edited table, and its fit or the reason why there is none."""

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linexplorer.arrays import NO_ROWS, Rows, union, without
from linexplorer.data.table import Table
from linexplorer.document.document import Document
from linexplorer.errors import InputError
from linexplorer.fitting.fit import fit_observations, refit
from linexplorer.model.arithmetic import Values, evaluate
from linexplorer.model.bases import Spline
from linexplorer.model.coding import observe
from linexplorer.model.computing import Computation
from linexplorer.model.observations import Batch, Move, Observations
from linexplorer.model.variables import read_curve
from linexplorer.progress import Progress, unwatched
from linexplorer.regression import Regression


@dataclass(frozen=True, eq=False)
class Study:
    document: Document
    table: Table
    observations: Observations | None = None
    fit: Regression | None = None
    problem: InputError | None = None
    """Why there is no fit."""

    @staticmethod
    def of(document: Document, progress: Progress = unwatched) -> "Study":
        study = Study(document, document.table())
        try:
            observations = observe(
                document.model, study.table, union(study.excluded, study.held_out)
            )
            study = replace(study, observations=observations)
            fit = Regression.of(fit_observations(observations, progress))
        except InputError as problem:
            return replace(study, problem=problem.with_traceback(None))
        return Study(_with_knots_fixed(document, fit), study.table, fit.observations, fit)

    def require_fit(self) -> Regression:
        """Raises the problem if there is no fit."""
        if self.fit is None:
            raise self.problem or AssertionError
        return self.fit

    def can_become(self, document: Document) -> bool:
        """Whether the document has the same rows and columns to fit, if by another method."""
        model = document.model.by(self.document.model.method) if self.fit else document.model
        return replace(document, model=model).is_fitted_like(self.document)

    def become(self, document: Document, progress: Progress = unwatched) -> "Study":
        """`of` for such a document, without another look at the table."""
        fit = self.fit
        if fit and document.model != self.document.model:
            try:
                fit = Regression.of(refit(fit, document.model.method, progress=progress))
            except InputError:
                return Study.of(document, progress)
        study = copy(self)  # with what it has cached
        vars(study).update(document=document, fit=fit)
        return study

    @cached_property
    def excluded(self) -> Rows:
        return self.table.rows_of(self.document.edits.excluded)

    @cached_property
    def held_out(self) -> Rows:
        """The test rows of the split, but for those that are excluded."""
        split, loaded = self.document.split, len(self.document.source.table)
        return without(split.rows(self.table, loaded), self.excluded) if split else NO_ROWS

    @cached_property
    def altered(self) -> Rows:
        """The rows that were moved or added."""
        added = np.arange(len(self.document.source.table), self.document.row_count)
        return self.table.rows_of(union(self.document.edits.altered, added))

    def with_consequences(self, move: Move) -> Move:
        """The move, and with it that of the model's computed columns which depend on it."""
        inputs = self.document.model.inputs
        if not set(self.computations) & set(inputs):
            return move

        def carried(batch: Batch) -> Values:
            new = dict(move(batch))
            for name, each in self.computations.items():
                if name not in new and set(new) & set(each.expression.inputs):
                    old = {
                        k: self.table.column(k).values[batch.rows] for k in each.expression.inputs
                    }
                    new[name] = evaluate(each.expression, old | new)
            return {name: values for name, values in new.items() if name in inputs}

        return carried

    @cached_property
    def computations(self) -> dict[str, Computation]:
        plans = self.document.sheet.plans
        return {p.name: Computation(p.expression, self.table) for p in plans if p.expression}


def _with_knots_fixed(document: Document, fit: Regression) -> Document:
    """Knots are placed once, so that moving one point later leaves the others' basis alone."""
    model = document.model
    terms = [v.text for v in model.variables if (c := read_curve(v)) and c.function == "ns"]
    splines = [family.knots for family in fit.design.families if isinstance(family, Spline)]
    knots = dict(zip(terms, splines, strict=True))
    return document if knots == model.knots else document.with_model(replace(model, knots=knots))

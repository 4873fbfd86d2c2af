"""A document worked out: its edited table, and its fit or the reason why there is none."""

from dataclasses import dataclass, replace
from functools import cached_property

from linexplorer.arrays import Rows
from linexplorer.data.table import Table
from linexplorer.document.document import Document
from linexplorer.errors import InputError
from linexplorer.fitting.fit import fit_observations
from linexplorer.model.bases import Spline
from linexplorer.model.coding import observe
from linexplorer.model.observations import Observations
from linexplorer.model.variables import read_curve
from linexplorer.progress import Progress, unwatched
from linexplorer.regression import Regression
from linexplorer.wording import count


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
        study = Study(document, document.edits.apply(document.source.table))
        try:
            observations = observe(document.model, study.table, study.excluded)
            study = replace(study, observations=observations)
            fit = Regression.of(fit_observations(observations, progress))
        except InputError as problem:
            return replace(study, problem=problem.with_traceback(None))
        return Study(_with_knots_fixed(document, fit), study.table, fit.observations, fit)

    @cached_property
    def excluded(self) -> Rows:
        return self.table.rows_of(self.document.edits.excluded)

    @cached_property
    def altered(self) -> Rows:
        """The rows that were moved or added."""
        return self.table.rows_of(self.document.edits.altered)

    @property
    def changes(self) -> list[str]:
        """How the data differs from its source, in phrases such as "1 point moved"."""
        edits, loaded = self.document.edits, len(self.document.source.table)
        moved = int((edits.altered < loaded).sum())
        counts = {
            "moved": moved,
            "added": len(self.altered) - moved,
            "deleted": int((edits.deleted < loaded).sum()),
            "excluded": len(edits.excluded),
        }
        return [f"{count(n, 'point')} {verb}" for verb, n in counts.items() if n]


def _with_knots_fixed(document: Document, fit: Regression) -> Document:
    """Knots are placed once, so that moving one point later leaves the others' basis alone."""
    model = document.model
    terms = [v.text for v in model.variables if (c := read_curve(v)) and c.function == "ns"]
    splines = [family.knots for family in fit.design.families if isinstance(family, Spline)]
    knots = dict(zip(terms, splines, strict=True))
    return document if knots == model.knots else document.with_model(replace(model, knots=knots))

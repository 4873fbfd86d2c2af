"""The immutable state that undo steps through. An edit is a function from one to the next."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

import numpy as np

from linexplorer.arrays import NO_ROWS, contains, union
from linexplorer.data.generator import Recipe, generate
from linexplorer.data.table import Table
from linexplorer.document.edits import Edits
from linexplorer.document.first_model import first_model
from linexplorer.document.sheet import Sheet, build_table
from linexplorer.document.source import Source
from linexplorer.document.split import Split
from linexplorer.document.unknowns import Unknowns
from linexplorer.model.expression import Expression, Name
from linexplorer.model.formula import Model, Settings, additive_model, read_model
from linexplorer.model.variables import is_factor_call, read_curve
from linexplorer.progress import Progress, unwatched
from linexplorer.wording import count


@dataclass(frozen=True, eq=False)
class Document:
    source: Source
    sheet: Sheet
    model: Model
    edits: Edits = field(default_factory=Edits)
    set_aside: tuple[str, ...] = ()
    """The edits that belonged to data which has since been replaced, as sentences."""
    split: Split | None = None
    guess: Mapping[str, float] | None = None
    """The user's own line: its coefficients, by the name of the model column."""
    pinned: tuple[Model, ...] = ()
    """The models that are kept for comparison."""
    unknowns: Unknowns | None = None

    @staticmethod
    def of(
        source: Source, formula: str | None = None, settings: Settings | None = None
    ) -> "Document":
        table = source.table
        model = read_model(formula, table) if formula else first_model(table)
        return Document(
            source, Sheet.of(table), settings.applied(model, table) if settings else model
        )

    @staticmethod
    def generated(recipe: Recipe, name: str, progress: Progress = unwatched) -> "Document":
        table = generate(recipe, progress)
        model = additive_model("y", recipe.predictors)
        return Document(Source(table, name, recipe=recipe), Sheet.of(table), model)

    def table(self) -> Table:
        """The data as it now is. It says itself how that differs from the source."""
        table = build_table(self.source.table, self.sheet, self.edits)
        filtered = self.filtered_from(table)
        by_filter = f"{count(filtered, 'row')} filtered out ({'; '.join(self.sheet.filters)})"
        table.alterations = (*self.changes, *[by_filter] * bool(filtered))
        return table

    def filtered_from(self, table: Table) -> int:
        """How many rows the filters keep out of its own table."""
        return self.row_count - len(self.edits.deleted) - len(table)

    @property
    def row_count(self) -> int:
        """How many ids are in use, those of deleted rows included."""
        return len(self.source.table) + self.edits.added

    @cached_property
    def changes(self) -> list[str]:
        """How the rows differ from the source's, in phrases such as "1 point moved"."""
        edits, loaded = self.edits, len(self.source.table)
        deleted = int(np.searchsorted(edits.deleted, loaded))
        numeric = (patch.ids for patch in edits.cells.values() if patch.values.dtype != object)
        altered = edits.altered[edits.altered < loaded]
        moved = int(contains(reduce(union, numeric, NO_ROWS), altered).sum())
        counts = {
            "moved": moved,
            "relabelled": len(altered) - moved,
            "added": edits.added - (len(edits.deleted) - deleted),
            "deleted": deleted,
            "excluded": len(edits.excluded),
        }
        return [f"{count(n, 'point')} {verb}" for verb, n in counts.items() if n]

    @property
    def cells(self) -> int:
        """About how many numbers working it out takes: a guide to how long that is."""
        table, sheet, width = self.source.table, self.sheet, 1 + self.model.intercept
        for term in self.model.terms:
            width += math.prod(_width(variable, table) for variable in term)
        width += sum(bool(plan.expression or plan.kind or plan.merges_case) for plan in sheet.plans)
        if self.edits.added or len(self.edits.deleted) or sheet.filters:
            width += len(sheet.plans) // 3  # every column is copied
        return len(table) * width

    def with_edits(self, edits: Edits) -> "Document":
        return replace(self, edits=edits)

    def with_model(self, model: Model) -> "Document":
        guess = self.guess if model.response == self.model.response else None
        return replace(self, model=model, guess=guess)

    def is_fitted_like(self, other: "Document") -> bool:
        """Whether they differ only in what leaves the table and the fit alone."""
        mine, theirs = ((d.source, d.edits, d.sheet, d.split, d.model) for d in (self, other))
        return mine == theirs


def _width(variable: Expression, table: Table) -> int:
    if curve := read_curve(variable):
        return 3 * curve.size  # bases cost more than plain columns
    if isinstance(variable, Name):
        return max(len(table.column(variable.name).levels), 1) if table.has(variable.name) else 1
    return 50 if is_factor_call(variable) else 2

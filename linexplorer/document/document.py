"""The immutable state that undo steps through. An edit is a function from one to the next."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from linexplorer.data.edits import Edits
from linexplorer.data.generator import Recipe, generate
from linexplorer.data.reading import read_table
from linexplorer.data.table import Table
from linexplorer.document.first_model import first_model
from linexplorer.model.expression import Expression, Name
from linexplorer.model.formula import Model, Settings, additive_model, read_model
from linexplorer.model.variables import is_factor_call, read_curve
from linexplorer.progress import Progress, unwatched


@dataclass(frozen=True, eq=False)
class Source:
    """The data as it arrived. Nothing ever changes it, or the file that it came from."""

    table: Table
    name: str
    credit: str = ""
    recipe: Recipe | None = None
    path: Path | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    """The reading options for `path`."""

    @property
    def can_be_reread(self) -> bool:
        return self.path is not None and self.path.is_file()


@dataclass(frozen=True, eq=False)
class Document:
    source: Source
    model: Model
    edits: Edits = field(default_factory=Edits)

    @staticmethod
    def of(
        source: Source, formula: str | None = None, settings: Settings | None = None
    ) -> "Document":
        table = source.table
        model = read_model(formula, table) if formula else first_model(table)
        return Document(source, settings.applied(model, table) if settings else model)

    @staticmethod
    def generated(recipe: Recipe, name: str, progress: Progress = unwatched) -> "Document":
        source = Source(generate(recipe, progress), name, recipe=recipe)
        return Document(source, additive_model("y", recipe.predictors))

    @property
    def cells(self) -> int:
        """About how many numbers its design matrix holds: a guide to how long a fit takes."""
        table, width = self.source.table, 1 + self.model.intercept
        for term in self.model.terms:
            width += math.prod(_width(variable, table) for variable in term)
        return len(table) * width

    def with_edits(self, edits: Edits) -> "Document":
        return replace(self, edits=edits)

    def with_model(self, model: Model) -> "Document":
        return replace(self, model=model)

    def regenerated(self, recipe: Recipe, progress: Progress = unwatched) -> "Document":
        """The model stays while the columns do, and the edits while the rows do too."""
        old, new = self.source.recipe, Document.generated(recipe, self.source.name, progress)
        if old is None or old.predictors != recipe.predictors:
            return new
        if (old.n, old.seed) == (recipe.n, recipe.seed):
            return replace(self, source=new.source)
        if set(self.model.inputs) & set(self.edits.derived):
            return new
        return new.with_model(self.model)


def _width(variable: Expression, table: Table) -> int:
    if curve := read_curve(variable):
        return 3 * curve.size  # bases cost more than plain columns
    if isinstance(variable, Name):
        return max(len(table.column(variable.name).levels), 1) if table.has(variable.name) else 1
    return 50 if is_factor_call(variable) else 2


def read_source(path: Path, options: Mapping[str, Any], progress: Progress = unwatched) -> Source:
    table = read_table(path, progress=progress, **options)
    return Source(
        table, "Standard input" if str(path) == "-" else path.name, path=path, options=options
    )


def for_another_file(options: Mapping[str, Any]) -> dict[str, Any]:
    """The reading options that describe how a file is written, and not where its table lies."""
    return {k: v for k, v in options.items() if k not in ("header_row", "last_row", "types")}

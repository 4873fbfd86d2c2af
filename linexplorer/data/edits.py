"""What the user has done to a table, kept apart from the table as it was loaded.

Rows are named by id: their position in the loaded table, and counting on from there for added ones.
Only the changes are stored, so that a long undo history of a large table is small.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from linexplorer.arrays import NO_ROWS, Rows, Vector, contains, union, without
from linexplorer.data.table import Column, Table


@dataclass(frozen=True, eq=False)
class Patch:
    """New values for some cells of a column."""

    ids: Rows
    values: Vector

    def under(self, newer: "Patch") -> "Patch":
        ids = union(self.ids, newer.ids)
        values = np.empty(len(ids))
        for patch in (self, newer):
            values[np.searchsorted(ids, patch.ids)] = patch.values
        return Patch(ids, values)

    def only(self, chosen: np.ndarray) -> "Patch":
        return Patch(self.ids[chosen], self.values[chosen])


@dataclass(frozen=True, eq=False)
class Edits:
    cells: Mapping[str, Patch] = field(default_factory=dict)
    added: int = 0
    deleted: Rows = field(default_factory=NO_ROWS.copy)
    excluded: Rows = field(default_factory=NO_ROWS.copy)
    derived: Mapping[str, Patch] = field(default_factory=dict)
    """Further columns, computed from a fit."""

    def setting(self, loaded: Table, ids: Rows, values: Mapping[str, Vector]) -> "Edits":
        """A cell that is given the value that it was loaded with no longer counts as edited."""
        cells = dict(self.cells)
        for name, new in values.items():
            patch = Patch(ids, np.broadcast_to(new, ids.shape))
            patch = cells[name].under(patch) if name in cells else patch
            differs = patch.values != _padded(self._base(loaded, name).values, patch.ids)
            cells[name] = patch.only(differs)
        return replace(self, cells={name: patch for name, patch in cells.items() if len(patch.ids)})

    def adding(self, loaded: Table, values: Mapping[str, float]) -> "Edits":
        cells = {name: np.array([value]) for name, value in values.items()}
        ids = np.array([len(loaded) + self.added])
        return replace(self, added=self.added + 1).setting(loaded, ids, cells)

    def deleting(self, ids: Rows) -> "Edits":
        return replace(self, deleted=union(self.deleted, ids), excluded=without(self.excluded, ids))

    def excluding(self, ids: Rows) -> "Edits":
        return replace(self, excluded=union(self.excluded, ids))

    def including(self, ids: Rows) -> "Edits":
        return replace(self, excluded=without(self.excluded, ids))

    def restoring(self, loaded: Table, ids: Rows) -> "Edits":
        """Puts loaded rows back where they were."""
        ids = ids[ids < len(loaded)]
        cells = {name: p.only(~contains(ids, p.ids)) for name, p in self.cells.items()}
        return replace(self, cells={name: patch for name, patch in cells.items() if len(patch.ids)})

    def deriving(self, ids: Rows, columns: Mapping[str, Vector]) -> "Edits":
        patches = {name: Patch(ids, values) for name, values in columns.items()}
        return replace(self, derived={**self.derived, **patches})

    def reverted(self, loaded: Table) -> "Edits":
        return Edits(derived={k: p.only(p.ids < len(loaded)) for k, p in self.derived.items()})

    @property
    def altered(self) -> Rows:
        """The ids of the rows that were moved or added, and are still there."""
        return without(reduce(union, (p.ids for p in self.cells.values()), NO_ROWS), self.deleted)

    @property
    def arrays(self) -> list[np.ndarray]:
        patches = [*self.cells.values(), *self.derived.values()]
        return [self.deleted, self.excluded, *(a for p in patches for a in (p.ids, p.values))]

    def apply(self, loaded: Table) -> Table:
        """The table as it is now. It shares the columns that no edit has touched."""
        size = len(loaded) + self.added
        ids = np.delete(np.arange(size), self.deleted) if len(self.deleted) else None
        columns = {}
        for name in [*loaded.columns, *self.derived]:
            column = self._base(loaded, name)
            values, strays = column.values, column.strays
            if name in self.cells or len(values) < size:
                values = np.concatenate([values, np.full(size - len(values), np.nan)])
            if patch := self.cells.get(name):
                values[patch.ids] = patch.values
            if ids is not None:
                values = values[ids]
                rows = np.fromiter(strays, dtype=np.intp)
                rows = rows[~contains(self.deleted, rows)]
                places = np.searchsorted(ids, rows).tolist()
                strays = {place: strays[row] for place, row in zip(places, rows, strict=True)}
            is_same = values is column.values
            columns[name] = column if is_same else replace(column, values=values, strays=strays)
        return Table(columns, loaded.notes, ids)

    def _base(self, loaded: Table, name: str) -> Column:
        if name not in self.derived:
            return loaded.column(name)
        values = np.full(len(loaded) + self.added, np.nan)
        values[self.derived[name].ids] = self.derived[name].values
        return Column(values, is_derived=True)


def _padded(values: Vector, ids: Rows) -> Vector:
    """`values[ids]`, and NaN past the end."""
    result = np.full(len(ids), np.nan)
    inside = ids < len(values)
    result[inside] = values[ids[inside]]
    return result

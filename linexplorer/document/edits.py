"""What the user has done to single rows and cells, kept apart from the table as it was loaded.

Rows are named by id: their position in the loaded table, and counting on from there for added ones.
Only the changes are stored, so that a long undo history of a large table is small.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linexplorer.arrays import NO_ROWS, Mask, Rows, contains, holds, union, without

Cells = NDArray[Any]
"""Floats with NaN for what is missing; or, for a text column, objects: strings and None."""


@dataclass(frozen=True, eq=False)
class Patch:
    """New values for some cells of a column."""

    ids: Rows
    values: Cells
    strays: Mapping[int, str] = field(default_factory=dict)
    """By id, what was typed where the value is missing because it is no number or date."""

    def under(self, newer: "Patch") -> "Patch":
        ids = union(self.ids, newer.ids)
        values = np.empty(len(ids), newer.values.dtype)
        for patch in (self, newer):
            values[np.searchsorted(ids, patch.ids)] = patch.values
        older = self.only(~contains(newer.ids, self.ids)).strays if self.strays else {}
        return Patch(ids, values, {**older, **newer.strays})

    def only(self, chosen: Mask) -> "Patch":
        ids = self.ids[chosen]
        strays = {i: text for i, text in self.strays.items() if holds(ids, i)}
        return Patch(ids, self.values[chosen], strays)

    @property
    def strays_by_place(self) -> dict[int, str]:
        places = np.searchsorted(self.ids, list(self.strays)).tolist()
        return dict(zip(places, self.strays.values(), strict=True))


@dataclass(frozen=True, eq=False)
class Edits:
    cells: Mapping[str, Patch] = field(default_factory=dict)
    added: int = 0
    deleted: Rows = field(default_factory=NO_ROWS.copy)
    exclusions: Mapping[str, Rows] = field(default_factory=dict)
    """The excluded rows by the reason that was given, which may be empty."""
    derived: Mapping[str, Patch] = field(default_factory=dict)
    """The values of columns that were computed from a fit."""

    @cached_property
    def excluded(self) -> Rows:
        return reduce(union, self.exclusions.values(), NO_ROWS)

    @cached_property
    def altered(self) -> Rows:
        """The rows with an edited cell that are still there."""
        return without(reduce(union, (p.ids for p in self.cells.values()), NO_ROWS), self.deleted)

    @property
    def arrays(self) -> list[Cells]:
        patches = [*self.cells.values(), *self.derived.values()]
        held = [array for patch in patches for array in (patch.ids, patch.values)]
        return [self.deleted, *self.exclusions.values(), *held]

    def reason_for(self, row_id: int) -> str | None:
        return next((why for why, ids in self.exclusions.items() if holds(ids, row_id)), None)

    def with_patches(self, patches: Mapping[str, Patch]) -> "Edits":
        cells = {**self.cells, **patches}
        return replace(self, cells={name: patch for name, patch in cells.items() if len(patch.ids)})

    def deleting(self, ids: Rows) -> "Edits":
        return replace(self.including(ids), deleted=union(self.deleted, ids))

    def excluding(self, ids: Rows, reason: str = "") -> "Edits":
        others = self.including(ids).exclusions
        return replace(self, exclusions={**others, reason: union(others.get(reason, NO_ROWS), ids)})

    def including(self, ids: Rows) -> "Edits":
        remaining = {reason: without(rows, ids) for reason, rows in self.exclusions.items()}
        return replace(self, exclusions={k: rows for k, rows in remaining.items() if len(rows)})

    def restoring(self, ids: Rows, names: list[str] | None = None) -> "Edits":
        """Forgets the edits of these rows, in some columns or in all."""
        chosen = {
            name: patch for name, patch in self.cells.items() if names is None or name in names
        }
        return self.with_patches({k: p.only(~contains(ids, p.ids)) for k, p in chosen.items()})

    def renaming(self, old: str, new: str | None) -> "Edits":
        """With None, forgets the column."""

        def renamed(patches: Mapping[str, Patch]) -> dict[str, Patch]:
            pairs = ((new if name == old else name, patch) for name, patch in patches.items())
            return {name: patch for name, patch in pairs if name is not None}

        return replace(self, cells=renamed(self.cells), derived=renamed(self.derived))

    def reverted(self, loaded_rows: int) -> "Edits":
        return Edits(derived={k: p.only(p.ids < loaded_rows) for k, p in self.derived.items()})

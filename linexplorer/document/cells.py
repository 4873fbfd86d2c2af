"""Changes to cells and rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from linexplorer.arrays import Rows, Vector
from linexplorer.data.table import Column, Table
from linexplorer.document.document import Document
from linexplorer.document.edits import Cells, Patch
from linexplorer.document.sheet import base_column
from linexplorer.errors import InputError


def with_cells(document: Document, ids: Rows, values: Mapping[str, Cells]) -> Document:
    """A cell that is given the value that it was loaded with no longer counts as edited."""
    patches = {}
    order = np.argsort(ids)
    for name, new in values.items():
        patch = Patch(ids[order], np.broadcast_to(new, ids.shape)[order])
        if earlier := document.edits.cells.get(name):
            patch = earlier.under(patch)
        plan = document.sheet.plan(name)
        if not (plan.expression or plan.is_derived):
            old = cells_of(base := base_column(document.source.table, plan), patch.ids)
            was_text = np.isin(patch.ids, list(base.strays))
            patch = patch.only(
                was_text | (patch.values != old) & ((patch.values == patch.values) | (old == old))
            )
        patches[name] = patch
    return document.with_edits(document.edits.with_patches(patches))


def with_empty_rows(document: Document, count: int) -> tuple[Document, Rows]:
    edits = replace(document.edits, added=document.edits.added + count)
    return document.with_edits(edits), document.row_count + np.arange(count)


def with_point(document: Document, table: Table, values: Mapping[str, float]) -> Document:
    """One more row, given in the codes of `table`."""
    document, ids = with_empty_rows(document, 1)
    return with_cells(document, ids, as_cells(table, {k: np.array([v]) for k, v in values.items()}))


def as_cells(table: Table, values: Mapping[str, Vector]) -> dict[str, Cells]:
    return {
        name: replace(table.column(name), values=v.copy()).cells() for name, v in values.items()
    }


def cells_of(column: Column, ids: Rows) -> Cells:
    """Missing past the column's end."""
    values = np.full(len(ids), np.nan)
    values[ids < len(column.values)] = column.values[ids[ids < len(column.values)]]
    return replace(column, values=values).cells()


def typed_cells(name: str, column: Column, texts: Sequence[str]) -> tuple[Cells, list[str]]:
    """What is typed or pasted into a column, read as it would be in a file; and the strays.

    A few strays, such as <LOD, count as missing. More than that are taken for a mistake.
    """
    from linexplorer.data.reading.retyping import column_from_texts

    read = column_from_texts(name, texts, column.kind)
    if read.doubt:
        raise InputError(f"{read.doubt.text} Write it so that it can only mean one thing.")
    strays = list(read.strays.values())
    if strays and len(strays) >= np.isfinite(read.values).sum():
        raise InputError(f"“{strays[0]}” is not a {column.kind}, as the cells of {name} must be.")
    return read.cells(), strays

"""Changes to cells and rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from linexplorer.arrays import Mask, Rows, Vector
from linexplorer.data.table import Column, Table
from linexplorer.document.document import Document
from linexplorer.document.edits import Cells, Patch
from linexplorer.document.sheet import base_column
from linexplorer.errors import InputError


def with_cells(
    document: Document,
    ids: Rows,
    values: Mapping[str, Cells],
    strays: Mapping[str, Mapping[int, str]] | None = None,
) -> Document:
    """A cell that is given what it was loaded with no longer counts as edited."""
    patches = {}
    order = np.argsort(ids)
    for name, new in values.items():
        texts = strays[name] if strays else {}
        patch = Patch(ids[order], np.broadcast_to(new, ids.shape)[order], texts)
        if earlier := document.edits.cells.get(name):
            patch = earlier.under(patch)
        plan = document.sheet.plan(name)
        if not (plan.expression or plan.is_derived):
            patch = patch.only(_differs(patch, base_column(document.source.table, plan)))
        patches[name] = patch
    return document.with_edits(document.edits.with_patches(patches))


def with_texts(
    document: Document, table: Table, ids: Rows, texts: Mapping[str, Sequence[str]]
) -> tuple[Document, list[str]]:
    """What is typed or pasted, read as it would be in a file; and the strays that it held.

    A single text fills every row.
    """
    values, strays = {}, {}
    for name, column in texts.items():
        read = _read(name, table.column(name), column)
        rows = ids.reshape(len(column), -1)
        values[name] = read.cells()
        strays[name] = {i: text for at, text in read.strays.items() for i in rows[at].tolist()}
    unread = [text for column in strays.values() for text in column.values()]
    return with_cells(document, ids, values, strays), unread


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


def _differs(patch: Patch, base: Column) -> Mask:
    old, new = cells_of(base, patch.ids), patch.values
    retyped = [
        i for i in {*base.strays, *patch.strays} if base.strays.get(i) != patch.strays.get(i)
    ]
    differs: Mask = np.isin(patch.ids, retyped) | (new != old) & ((new == new) | (old == old))
    return differs


def _read(name: str, column: Column, texts: Sequence[str]) -> Column:
    """A few strays count as missing. More are a mistake, unless they are limits such as <LOD."""
    from linexplorer.data.reading.retyping import column_from_texts

    read = column_from_texts(name, texts, column.kind)
    if read.doubt:
        raise InputError(f"{read.doubt.text} Write it so that it can only mean one thing.")
    known = set(column.strays.values())
    odd = [text for text in read.strays.values() if text[0] not in "<>≤≥" and text not in known]
    if odd and len(odd) >= np.isfinite(read.values).sum():
        raise InputError(f"“{odd[0]}” is not a {column.kind}, as the cells of {name} must be.")
    return read

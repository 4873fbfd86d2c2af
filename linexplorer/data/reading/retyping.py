"""Reads a column as another type, and reads what is typed or pasted into one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from linexplorer.data.reading.columns import Typist
from linexplorer.data.reading.grid import trimmed
from linexplorer.data.reading.missing import ask_about_codes, without_codes
from linexplorer.data.reading.numbers import weigh
from linexplorer.data.reading.numerals import dated
from linexplorer.data.reading.options import ReadOptions
from linexplorer.data.table import Column


def column_from_texts(
    name: str,
    texts: Sequence[str | None] | pl.Series,
    kind: str,
    options: ReadOptions | None = None,
) -> Column:
    """As a file's cells would be read. Those that are not of the kind become strays."""
    cells = trimmed(pl.Series("cells", texts, dtype=pl.String).to_frame()).to_series()
    typist = Typist(options or ReadOptions(), "", [])
    if kind == "number":
        return typist.numbers(name, cells, weigh(cells), ())
    return (typist.dates if kind == "date" else typist.labels)(name, cells)


def retyped(name: str, column: Column, kind: str, options: ReadOptions | None = None) -> Column:
    """Numbers and dates are exchanged as days since 1970-01-01; all else goes by its spelling."""
    if kind == column.kind:
        return column
    if "text" not in (kind, column.kind):
        return replace(column, kind="date" if kind == "date" else "number")
    if kind == "text" and not column.strays:
        codes = np.unique(column.values[~np.isnan(column.values)])
        places = np.where(np.isnan(column.values), np.nan, np.searchsorted(codes, column.values))
        levels = tuple(map(column.spell, codes))
        if len(set(levels)) == len(levels):  # in numeric order, which keeps 10 after 9
            return Column(places, "text", levels, is_index=column.is_index, is_ordered=True)
    return replace(
        column_from_texts(name, spelled(column), kind, options), is_index=column.is_index
    )


def settled(name: str, column: Column, options: ReadOptions) -> Column:
    """A column read again from what it holds, under options that may answer its question."""
    chosen = options.column_types.get(name)
    if column.doubt:
        kind = chosen if column.doubt.option == "types" else column.kind
        if kind:
            again = column_from_texts(name, spelled(column), kind, options)
            column = replace(again, unit=column.unit, is_index=column.is_index)
    elif column.kind == "number":
        values = without_codes(column.values, options)
        question = column.question
        if question:
            code = question.answers[0][1].rpartition(",")[2]
            is_answered = code in (*options.missing_codes, *options.kept_codes)
            question = ask_about_codes(name, values, options) if is_answered else question
        column = replace(column, values=values, question=question)
    return dated(name, column, chosen, []) if chosen else column


def spelled(column: Column) -> pl.Series:
    """Each cell as text, the strays as they were written."""
    values = pl.Series(column.values, nan_to_null=True)
    if column.strays:
        values = values.scatter(list(column.strays), None)
    found = values.drop_nulls().unique()
    texts = pl.Series(list(map(column.spell, found)), dtype=pl.String)
    cells = values.replace_strict(found, texts, default=None, return_dtype=pl.String)
    return (
        cells.scatter(list(column.strays), list(column.strays.values())) if column.strays else cells
    )

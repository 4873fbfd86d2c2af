"""Leaves out the rows below the header that are not data: blanks, comments, notes and totals."""

from collections.abc import Sequence
from functools import reduce
from operator import sub

import numpy as np
import polars as pl

from linexplorer import wording
from linexplorer.arrays import Rows
from linexplorer.data.reading.cells import CENSORED, COMMENT, MISSING, VALUE
from linexplorer.data.reading.layout import Layout
from linexplorer.data.reading.totals import MAX_ROWS_TO_ADD, without_totals

LABEL = r"^\w[^\s:]*( [^\s:]+)?$"
"""A word or two, unlike the sentences of a note."""


def data_rows(
    cells: pl.DataFrame, layout: Layout, to_end: bool
) -> tuple[pl.DataFrame, Rows | None, list[str]]:
    """The rows of data, their positions if there are gaps between them, and notes on the others.

    With `to_end` the user said where the data end.
    """
    notes: list[str] = []
    is_full = not all(column.has_nulls() for column in cells)
    if pl.String not in cells.dtypes and is_full and len(cells) > MAX_ROWS_TO_ADD:
        return cells, None, notes  # nothing but numbers, and too many to check for a row of sums
    facts = _facts(cells, layout)
    end = len(cells) if to_end else _end_of_table(facts, layout)
    if below := (facts[end:]["filled"] > 0).sum():
        notes.append(f"Skipped {wording.count(int(below), 'row')} below the table")
    facts = facts[:end]
    for column, noun in ("comment", "comment row"), ("repeat", "repeated header"):
        if count := facts[column].sum():
            notes.append(f"Skipped {wording.count(int(count), noun)}")
    keep = (facts["filled"] > 0) & ~facts["comment"] & ~facts["repeat"]
    cells = cells[:end] if keep.all() else cells[:end].filter(keep)
    kept = np.flatnonzero(keep.to_numpy())

    shifted = _shifted(cells, layout)
    if shifted.any():
        row = shifted.arg_true()[0] + 1
        rows = wording.count(int(shifted.sum()), "row")
        notes.append(f"Left out the values of {rows} with too many fields, from row {row:,}")
        cells = cells.select(pl.when(~shifted).then(pl.all()))
    if not to_end:
        cells, others, on_totals = without_totals(cells, layout)
        kept, notes = kept[others], notes + on_totals
    return cells, kept if len(kept) and kept[-1] >= len(kept) else None, notes


def _facts(cells: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    """For each row, what it holds in the columns that are meant for numbers and dates."""
    measured = [cells[:, at] for at in range(layout.width) if at not in layout.labels]
    texts = [pl.col(column.name) for column in measured if column.dtype == pl.String]
    numbers = [pl.col(column.name) for column in measured if column.dtype != pl.String]
    first = pl.nth(0) if cells.dtypes[0] == pl.String else pl.lit(None, pl.String)
    parsed = _filled([column for column in measured if column.dtype != pl.String], len(cells))
    present = parsed + _filled([c for c in measured if c.dtype == pl.String], len(cells))
    others = cells.drop(column.name for column in measured).get_columns()
    facts = cells.select(
        filled=present + _filled(others, len(cells)),
        present=present,
        starts_filled=pl.nth(0).is_not_null().cast(pl.UInt32),
        marked=first.str.contains(COMMENT).fill_null(False),
        repeat=_repeats(cells, layout.names) | _repeats(cells, layout.units),
    )

    def count(tests: Sequence[pl.Expr], among: pl.Series, elsewhere: pl.Series | int) -> pl.Series:
        counts = pl.zeros(len(cells), pl.UInt32, eager=True) + elsewhere
        if not among.any():
            return counts
        return counts.scatter(among.arg_true(), cells.filter(among).select(_count(tests))[:, 0])

    # The slow tests are kept for the rows that could be something other than data.
    doubtful = parsed < max(len(texts), 1)
    are_values = [*(cell.is_not_null() for cell in numbers), *map(_is_value, texts)]
    values = count(are_values, doubtful, facts["present"])
    odd = facts["present"] > values
    is_labelled = first.str.contains(LABEL).fill_null(False) & (0 in layout.labels)
    facts = facts.with_columns(
        values=values,
        codes=count([cell.str.contains(f"{MISSING}|{CENSORED}") for cell in texts], odd, 0),
        names=count([cell.str.contains(r"^[(\[]?\pL") for cell in texts], odd, 0),
        labelled=count([is_labelled], values == 0, 0) > 0,
    )
    # In a column of labels, #3 is a label.
    is_label = (pl.col("values") > 0) & (0 in layout.labels)
    return facts.with_columns(
        words=pl.col("present") - pl.col("values") - pl.col("codes"),
        comment=pl.col("marked") & ~is_label & bool(measured),
    )


def _filled(columns: Sequence[pl.Series], length: int) -> pl.Series:
    """How many of them have a cell in each row."""
    gaps = (column.is_null().cast(pl.UInt32) for column in columns if column.has_nulls())
    return reduce(sub, gaps, pl.repeat(len(columns), length, dtype=pl.UInt32, eager=True))


def _is_value(cell: pl.Expr) -> pl.Expr:
    return cell.str.contains(VALUE)


def _count(tests: Sequence[pl.Expr]) -> pl.Expr:
    return pl.sum_horizontal(tests).cast(pl.UInt32) if tests else pl.lit(0, pl.UInt32)


def _repeats(cells: pl.DataFrame, row: Sequence[str]) -> pl.Expr:
    named = [(str(at), cell) for at, cell in enumerate(row[: cells.width]) if cell]
    if not named or any(cells[name].dtype != pl.String for name, _ in named):
        return pl.lit(False)
    return pl.all_horizontal(pl.col(name).eq_missing(cell) for name, cell in named)


def _end_of_table(facts: pl.DataFrame, layout: Layout) -> int:
    """Where another table starts, or else the notes that follow the last row of data."""
    measured = layout.width - len(layout.labels)
    if not measured or not facts["values"].sum():
        return len(facts)
    filled, values, words = pl.col("filled"), pl.col("values"), pl.col("words")
    blank = filled == 0
    # A header after a gap, with nothing but titles in between.
    after_gap = pl.when(blank).then(True).when(values > 0).then(False).forward_fill().shift()
    is_header = (values == 0) & (pl.min_horizontal("names", words) >= min(2, measured))
    is_new = is_header & (filled >= min(2, layout.width)) & ~pl.col("repeat") & ~pl.col("comment")
    starts = facts.select(is_new & after_gap & (values.cum_sum() > 0)).to_series().arg_true()
    double_spaced = (facts["filled"] == 0).sum() > 0.45 * len(facts)
    facts = facts if double_spaced or starts.is_empty() else facts[: starts[0]]

    is_record = ((values > 0) & (values >= words)) | (
        (words == 0) & ((filled > pl.col("starts_filled")) | (pl.col("codes") > 0))
    )
    records = facts.select(is_record & ~pl.col("comment")).to_series().arg_true()
    end = int(records[-1]) + 1 if len(records) else len(facts)
    # Rows with stray cells or only a label are still data, as long as they follow on directly.
    is_note = (values == 0) & (filled < max(3, layout.width)) & ~pl.col("labelled")
    stops = facts[end:].select(is_note).to_series()
    return end + int(stops.arg_true()[0]) if stops.any() else len(facts)


def _shifted(cells: pl.DataFrame, layout: Layout) -> pl.Series:
    """Rows that an unquoted separator made too long, so that cells sit in the wrong columns.

    A row that is in order and merely ends in a remark is not one of them.
    """
    extra = [pl.col(name).cast(pl.String) for name in cells.columns[layout.width :]]
    if not extra:
        return pl.Series([False])
    misplaced = [_is_value(cell) for cell in extra] + [
        _is_value(cell) if at in layout.labels else ~cell.str.contains(f"{VALUE}|{MISSING}")
        for at, cell in enumerate(pl.col(n).cast(pl.String) for n in cells.columns[: layout.width])
    ]
    too_long = pl.any_horizontal(cell.is_not_null() for cell in extra)
    return cells.select(too_long & pl.any_horizontal(misplaced).fill_null(False)).to_series()

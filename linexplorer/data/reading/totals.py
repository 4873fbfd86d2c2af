"""Recognises rows that sum up other rows. A label alone proves little: Total is also a company."""

import re

import numpy as np
import polars as pl

from linexplorer import wording
from linexplorer.arrays import Rows
from linexplorer.data.reading.layout import Layout
from linexplorer.data.reading.numbers import parse_numbers

TOTAL = (
    r"^(?i:(?:grand |sub-? ?)?(?:totals?|totale|totaal|totalt|sum|summe|suma|soma|gesamt|insgesamt"
    r"|итого|合计|合計)(?:$|[ :(].*)|.* total:?)$"
)
BARE_TOTAL = r"^(?i:(grand |sub-?)?total)$"
_is_summary = re.compile(
    rf"{TOTAL}|^(?i:mean|average|avg|median|mittelwert|moyenne|st(andar)?d?\.? ?dev(iation)?)\.?:?$"
).match
_may_be_summary = re.compile(r"(?i)(min(imum)?|max(imum)?|count|n|sd|std|se|all|range)\W?$").match
MAX_ROWS_TO_ADD = 100_000


def without_totals(cells: pl.DataFrame, layout: Layout) -> tuple[pl.DataFrame, Rows, list[str]]:
    """The other rows, their positions, and notes."""
    notes, kept = [], np.arange(len(cells))
    texts = [name for name in cells.columns[:3] if cells[name].dtype == pl.String]
    if texts and len(cells):
        labelled = cells.select(pl.any_horizontal(pl.col(texts).str.contains(TOTAL))).to_series()
        labelled = labelled.fill_null(False)
        if labelled.any() and _are_subtotals(cells, labelled, layout):
            notes.append(f"Skipped {wording.count(int(labelled.sum()), 'row')} of totals")
            cells, kept = cells.filter(~labelled), kept[~labelled.to_numpy()]
    if labels := _closing_summaries(cells, texts, layout):
        notes.append(f"Skipped the summary at the end: “{'”, “'.join(labels)}”")
        cells = cells[: -len(labels)]
    elif not notes and _ends_in_sums(cells, layout):
        notes.append("Skipped the last row, which is the sum of the others")
        cells = cells[:-1]
    if doubtful := sum(int(cells[name].str.contains(BARE_TOTAL).sum()) for name in texts):
        notes.append(f"Kept {wording.count(doubtful, 'row')} labelled Total as data")
    return cells, kept[: len(cells)], notes


def _are_subtotals(cells: pl.DataFrame, labelled: pl.Series, layout: Layout) -> bool:
    """Whether the labelled rows also differ in form from all the others, or add them up."""
    totals, others = cells.filter(labelled), cells.filter(~labelled)
    if len(others) < 2:
        return False
    for at, name in enumerate(cells.columns):
        blank_here = totals[name].is_null().all() and not others[name].has_nulls()
        blank_elsewhere = others[name].is_null().all() and not totals[name].has_nulls()
        among_numbers = (
            at not in layout.labels
            and cells[name].dtype == pl.String
            and totals[name].str.contains(TOTAL).any()
        )
        if among_numbers or (blank_here and at < layout.width - 1) or blank_elsewhere:
            return True
    first = labelled.arg_true()[0]
    above, below = cells[: first + 1], others.vstack(totals[0])
    return any(len(rows) > 2 and any(_sums_match(rows, layout)) for rows in (above, below))


def _closing_summaries(cells: pl.DataFrame, texts: list[str], layout: Layout) -> list[str]:
    """The labels of the rows such as Mean and SD that end the table."""
    labels: list[str] = []
    certain = False
    for row in cells[2:].tail(10).reverse().iter_rows(named=True):
        name = next((name for name in texts if row[name]), None)
        if name is None or (cells[name] == row[name]).sum() > 1:
            break
        if not (_is_summary(row[name]) or _may_be_summary(row[name])):
            break
        certain = certain or bool(_is_summary(row[name])) or int(name) not in layout.labels
        labels.insert(0, row[name])
    # Above a Total, a row labelled Max is someone's name.
    while certain and int(texts[0]) in layout.labels and not _is_summary(labels[0]):
        del labels[0]
    return labels if certain else []


def _ends_in_sums(cells: pl.DataFrame, layout: Layout) -> bool:
    if not 3 < len(cells) <= MAX_ROWS_TO_ADD:
        return False
    matches = _sums_match(cells, layout)
    unlabelled = cells[-1, 0] is None and cells[:, 0].null_count() == 1
    # 0, 1, 2, 3 ends in its sum by chance, so a row of the usual form needs more proof.
    proven = unlabelled or (len(cells) > 5 and sum(matches) > (1 if 0 in layout.labels else 2))
    return proven and sum(matches) > len(matches) / 2


def _sums_match(cells: pl.DataFrame, layout: Layout) -> list[bool]:
    """For each number in the last row, whether it is the sum of several others above it."""
    matches = []
    for at, column in enumerate(cells):
        if at in layout.labels:
            continue
        is_text = column.dtype == pl.String
        readings = [parse_numbers(column, mark) for mark in ".,"] if is_text else [column]
        readings = [numbers.cast(pl.Float64) for numbers in readings if numbers[-1]]
        if readings:
            matches.append(any(map(_ends_in_sum, readings)))
    return matches


def _ends_in_sum(numbers: pl.Series) -> bool:
    parts, last = numbers[:-1], numbers[-1]
    return bool((parts != 0).sum() > 1 and abs(parts.sum() - last) <= 1e-4 * abs(last) < 1e300)

"""Recognises rows that sum up other rows. A label alone proves little: Total is also a company."""

import re
from collections.abc import Callable, Iterator
from functools import reduce
from operator import or_

import numpy as np
import polars as pl

from linexplorer import wording
from linexplorer.arrays import Rows, Vector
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
_may_name_a_row = re.compile(r"(?i)total|mean|average|median").fullmatch
MAX_ROWS_TO_ADD = 100_000


def without_totals(cells: pl.DataFrame, layout: Layout) -> tuple[pl.DataFrame, Rows, list[str]]:
    """The other rows, their positions, and notes."""
    notes, kept = [], np.arange(len(cells))
    texts = [name for name in cells.columns[:3] if cells[name].dtype == pl.String]
    totals = [cells[name].str.contains(TOTAL).fill_null(False) for name in texts]
    labelled = reduce(or_, totals, pl.Series([False]))
    if labelled.any() and _are_subtotals(cells, labelled, layout):
        notes.append(f"Skipped {wording.count(int(labelled.sum()), 'row')} of totals")
        cells, kept = cells.filter(~labelled), kept[~labelled.to_numpy()]
    labels = _closing_summaries(cells, texts, layout)
    if len(labels) == 1 and _is_like_the_others(cells, labels[0], texts, layout):
        notes.append(f"Kept the last row, “{labels[0]}”, as data: it does not sum up the others")
        return cells, kept, notes
    if labels:
        notes.append(f"Skipped the summary at the end: “{'”, “'.join(labels)}”")
        cells = cells[: -len(labels)]
    elif not notes and _ends_in_sums(cells, layout):
        notes.append("Skipped the last row, which is the sum of the others")
        cells = cells[:-1]
    suspects = texts if labelled.any() else []
    if doubtful := sum(int(cells[name].str.contains(BARE_TOTAL).sum()) for name in suspects):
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


def _is_like_the_others(cells: pl.DataFrame, label: str, texts: list[str], layout: Layout) -> bool:
    """Whether the last row is data for all its label, as a company Total or a grade Average is."""
    is_among_labels = any(cells[-1, name] == label and int(name) in layout.labels for name in texts)
    has_gaps = any(column[-1] is None and column.null_count() == 1 for column in cells)
    if has_gaps or not is_among_labels or not _may_name_a_row(label):
        return False
    columns = [
        [(each[:-1].drop_nulls().to_numpy(), each[-1]) for each in readings]
        for readings in _readings(cells, layout)
    ]

    def fit(test: Callable[[Vector, float], bool]) -> list[bool]:
        with np.errstate(all="ignore"):
            return [any(len(x) > 1 and test(x, last) for x, last in each) for each in columns]

    if label.lower() != "total":
        return bool(columns) and not any(fit(_is_centre))
    # It may also include rows that are not listed, leave out those that overlap, or hold rates.
    return not (
        any(fit(lambda x, last: abs(last) >= 0.95 * abs(x.sum()) >= 0.95 * abs(x).max()))
        or all(fit(lambda x, last: last > 1.5 * x.max() or abs(last - x.mean()) <= x.std() / 2))
    )


def _is_centre(values: Vector, claimed: float) -> bool:
    """Within rounding, or nearly so."""
    digits = next((k for k in range(6) if round(claimed, k) == claimed), 6)
    slack = max(0.51 * 10.0**-digits, values.std() / 20)
    return any(abs(claimed - centre) <= slack for centre in (values.mean(), np.median(values)))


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
    return [any(map(_ends_in_sum, readings)) for readings in _readings(cells, layout)]


def _readings(cells: pl.DataFrame, layout: Layout) -> Iterator[list[pl.Series]]:
    """Each column that ends in a number other than 0, with each decimal mark that it may have."""
    for at, column in enumerate(cells):
        if at not in layout.labels:
            is_text = column.dtype == pl.String
            readings = [parse_numbers(column, mark) for mark in ".,"] if is_text else [column]
            if readings := [numbers.cast(pl.Float64) for numbers in readings if numbers[-1]]:
                yield readings


def _ends_in_sum(numbers: pl.Series) -> bool:
    parts, last = numbers[:-1], numbers[-1]
    return bool((parts != 0).sum() > 1 and abs(parts.sum() - last) <= 1e-4 * abs(last) < 1e300)

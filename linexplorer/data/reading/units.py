"""Finds the unit that is typed beside each number of a column, as in 3.87 km."""

import polars as pl

from linexplorer.data.reading.cells import MEASURED
from linexplorer.data.reading.numbers import spread_sample

FEWEST_AMOUNTS = 5  # fewer, such as 10 mg and 20 mg, are more likely the names of groups


def without_unit(cells: pl.Series) -> tuple[pl.Series, str]:
    """The cells and no unit, unless nearly all have the same. Those with another keep theirs."""
    sample = _amounts_and_units(spread_sample(cells))
    measured = sample.drop_nulls()
    if measured["amount"].n_unique() < FEWEST_AMOUNTS or len(measured) < 0.7 * len(sample):
        return cells, ""
    unit = str(measured["unit"].mode().sort()[0])
    if (measured["unit"] == unit).sum() < 0.9 * len(measured):
        return cells, ""
    amounts, units = _amounts_and_units(cells)
    return amounts.zip_with(units.eq_missing(unit), cells).rename(cells.name), unit


def _amounts_and_units(cells: pl.Series) -> pl.DataFrame:
    parts = cells.str.extract_groups(MEASURED).struct.unnest()
    return parts.with_columns(pl.col("unit").str.strip_chars())

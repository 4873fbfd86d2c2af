"""Quarters, weeks and months such as Jan-20, each as the date on which it starts.

They head columns as often as they fill them, so they count as words while the table is sought.
"""

import polars as pl

from linexplorer.data.reading.cells import MONTH, one_of

_YEAR = r"(?P<y>(?:19|20)\d\d)"
_MONTH_OR_DAY = [
    rf"{MONTH}[-/ ]'?(?P<y>\d\d?)",
    rf"(?P<y>\d\d?)\.?[-/ ]{MONTH}",
]
PERIODS = [
    *_MONTH_OR_DAY,
    rf"{_YEAR}[-/ ]?[qk](?P<quarter>[1-4])",
    rf"{_YEAR}[- ]?t(?P<quarter>[1-4])",
    rf"q(?P<quarter>[1-4])[-/ ]{_YEAR}",
    rf"(?P<quarter>[1-4])(?:q ?|\. quartal ){_YEAR}",
    rf"{_YEAR}[- ]?w(?P<week>[0-5]\d)(?:-(?P<d>[1-7]))?",
    rf"{_YEAR} ?m(?P<m>\d\d?)",
]
PERIOD = one_of(PERIODS)


def may_lack_year(cells: pl.Series, days: pl.Series) -> bool:
    """Whether cells such as Jan-20, read as `days` in January 2020, could be 20 January too."""
    found = pl.DataFrame({"cell": cells, "day": days}).drop_nulls()
    if not found["cell"].head(1000).str.contains(one_of(_MONTH_OR_DAY)).any():
        return False
    cells, days = found.unique("day", maintain_order=True)
    written = cells.str.extract(r"(\d+)").drop_nulls()
    numbers = set(written.cast(pl.Int64, strict=False).drop_nulls())
    if 0 in numbers or max(numbers) > 31:
        return False
    is_one_day = len(numbers) == 1 and (numbers == {1} or cells[0][0].isdigit())
    if len(days) < 2 or is_one_day or (written.str.len_chars() == 1).any():
        return True
    # Taken for months, successive days lie a year apart, and all the days of a year fill 31 years.
    are_successive = (days.diff().abs() <= 92).sum() >= len(days) / 2
    are_dense = len(numbers) < 28 and (days.sort().diff() <= 31).sum() >= 0.7 * len(days)
    return not (are_successive or are_dense)

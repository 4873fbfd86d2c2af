"""What every kind of file is brought to before its columns are typed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from operator import countOf
from typing import Any

import polars as pl

from linexplorer.data.reading.layout import Layout, find_layout
from linexplorer.data.reading.options import ReadOptions
from linexplorer.errors import InputError
from linexplorer.progress import Progress

MAX_CELLS = 500_000_000
BATCH = 2_000  # rows whose cells stay in the cache
SAMPLE_ROWS = 500

Values = Sequence[Any]
"""Text, or the cells of a sheet, which have types of their own."""
Spell = Callable[[Any], str]


@dataclass
class Grid:
    cells: pl.DataFrame
    """The rows from `layout.start` on. A column holds numbers, or trimmed text; blanks are null."""
    layout: Layout
    separator: str = ""
    decimal: str | None = None
    """The decimal mark of the columns that already hold numbers, if they had one."""
    notes: list[str] = field(default_factory=list)
    sheets: Sequence[str] = ()
    sheet: str = ""
    """The one of them that was read."""
    first_line: int | None = None
    """The line of text on which the cells start, where that may differ from their row."""


def grid_from_rows(
    rows: Iterable[Values],
    count: int,
    options: ReadOptions,
    separator: str,
    progress: Progress,
    spell: Spell = str,
) -> Grid:
    """From about `count` rows that are already split, as a sheet's are."""
    top, left, bottom, right = options.corners
    end = min(filter(None, (bottom, options.last_row)), default=None)
    # Rows above the range are blanked and not dropped, so that the others keep their numbers.
    rest: Iterator[Values] = islice(rows, end)
    if options.range:
        rest = (row[left:right] if at >= top else [] for at, row in enumerate(rest))
    first = list(islice(rest, max(top, options.header_row or 0) + SAMPLE_ROWS))
    spelled = [list(map(spell, row)) for row in first]
    layout = find_layout(spelled, options.header_row, spaced=separator == " ")
    if layout.start >= len(first):
        raise InputError("The file has no rows of data, only a header.")
    body: Iterable[Values] = chain(first[layout.start :], rest)
    if options.types:  # a column of numbers may be wanted as text
        body = (list(map(spell, row)) for row in body)
    cells = frame_of(body, count, layout.width, progress, spell)
    has_fractions = any((column % 1 != 0).any() for column in cells.select(pl.col(pl.Float64)))
    return Grid(cells, layout, separator, "." if has_fractions else None)


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"The table has {rows:,} rows of {columns:,} columns, "
            f"more than the limit of {MAX_CELLS:,} cells."
        )


def frame_of(
    rows: Iterable[Values], count: int, width: int, progress: Progress, spell: Spell = str
) -> pl.DataFrame:
    """About `count` rows of any length as columns, at least `width` of them."""
    frames = [pl.DataFrame(schema={str(at): pl.Null for at in range(width)})]
    rest = iter(rows)
    while batch := [row or [""] for row in islice(rest, BATCH)]:
        check_size(count, max(map(len, batch)))
        columns = enumerate(zip_longest(*batch, fillvalue=""))
        frames.append(pl.DataFrame({str(at): _series(values, spell) for at, values in columns}))
        progress(0.2 + 0.4 * min(1, len(frames) * BATCH / count))
    worded = {name for frame in frames for name in frame.select(pl.col(pl.String)).columns}
    frames = [
        frame.with_columns(_spelled(column, spell) for column in frame if column.name in worded)
        for frame in frames
    ]
    return trimmed(pl.concat(frames, how="diagonal_relaxed").cast({pl.Null: pl.String}))


def _series(values: Values, spell: Spell) -> pl.Series:
    """Numbers if there is nothing else, since spelling and parsing them takes long."""
    kinds = set(map(type, values))
    blanks = values.count("") if str in kinds else 0
    if blanks == len(values):
        return pl.Series([None] * blanks)
    if kinds <= {float, int, str} and (
        str not in kinds or countOf(map(type, values), str) == blanks
    ):
        numbers = [None if each == "" else each for each in values] if blanks else values
        return pl.Series(numbers, dtype=pl.Float64)
    return pl.Series(values if kinds == {str} else list(map(spell, values)))


def _spelled(column: pl.Series, spell: Spell) -> pl.Series:
    if column.dtype != pl.Float64:
        return column
    return pl.Series(column.name, ["" if each is None else spell(each) for each in column])


def trimmed(cells: pl.DataFrame) -> pl.DataFrame:
    return cells.with_columns(pl.col(pl.String).str.strip_chars().replace("", None))

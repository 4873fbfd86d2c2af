"""What every kind of file is brought to before its columns are typed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest

import polars as pl

from linexplorer.data.reading.cells import Row
from linexplorer.data.reading.layout import Layout, find_layout
from linexplorer.data.reading.options import ReadOptions
from linexplorer.errors import InputError
from linexplorer.progress import Progress

MAX_CELLS = 500_000_000
BATCH = 20_000
SAMPLE_ROWS = 500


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
    rows: Iterable[Row], count: int, options: ReadOptions, separator: str, progress: Progress
) -> Grid:
    """From about `count` rows that are already split, as a sheet's are."""
    top, left, bottom, right = options.corners
    end = min(filter(None, (bottom, options.last_row)), default=None)
    # Rows above the range are blanked and not dropped, so that the others keep their numbers.
    rest = (row[left:right] if at >= top else [] for at, row in enumerate(islice(rows, end)))
    first = list(islice(rest, max(top, options.header_row or 0) + SAMPLE_ROWS))
    layout = find_layout(first, options.header_row, spaced=separator == " ")
    if layout.start >= len(first):
        raise InputError("The file has no rows of data, only a header.")
    cells = frame_of(chain(first[layout.start :], rest), count, layout.width, progress)
    return Grid(cells, layout, separator)


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"The table has {rows:,} rows of {columns:,} columns, "
            f"more than the limit of {MAX_CELLS:,} cells."
        )


def frame_of(rows: Iterable[Row], count: int, width: int, progress: Progress) -> pl.DataFrame:
    """About `count` rows of any length as columns of text, at least `width` of them."""
    frames = [pl.DataFrame(schema={str(at): pl.String for at in range(width)})]
    rest = iter(rows)
    while batch := [row or [""] for row in islice(rest, BATCH)]:
        check_size(count, max(map(len, batch)))
        columns = {str(at): column for at, column in enumerate(zip_longest(*batch))}
        frames.append(pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String)))
        progress(0.2 + 0.4 * min(1, len(frames) * BATCH / count))
    return trimmed(pl.concat(frames, how="diagonal"))


def trimmed(cells: pl.DataFrame) -> pl.DataFrame:
    text = pl.col(pl.String).str.strip_chars()
    return cells.with_columns(pl.when(text != "").then(text))

"""Reads tables as people save them: bytes to text, find the table, type each column."""

from os import PathLike, fspath
from typing import Any

from linexplorer.data.reading.options import ReadOptions
from linexplorer.data.table import Table
from linexplorer.progress import Progress, unwatched

__all__ = ["ReadOptions", "read_table"]


def read_table(
    path: str | PathLike[str], *, progress: Progress = unwatched, **options: Any
) -> Table:
    """The table in a text file, or on standard input for "-". `options` are `ReadOptions`."""
    # The stages need polars, which takes a fifth of a second to import.
    from linexplorer.data.reading.pipeline import table_from_grid
    from linexplorer.data.reading.source import read_text
    from linexplorer.data.reading.text_grid import grid_from_text

    chosen = ReadOptions.named(options)
    progress(0.0)
    # The text gets no name here, so that it is freed before the columns are built.
    grid = grid_from_text(read_text(fspath(path), chosen.encoding, progress), chosen, progress)
    return table_from_grid(grid, chosen, progress)

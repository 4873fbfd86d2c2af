"""Reads tables as people save them: bytes to cells, find the table, type each column."""

from os import PathLike, fspath
from typing import Any

from linexplorer.data.reading.options import ReadOptions
from linexplorer.data.reading.source import read_bytes
from linexplorer.data.table import Table
from linexplorer.progress import Progress, unwatched

__all__ = ["ReadOptions", "read_content", "read_table"]


def read_table(
    path: str | PathLike[str], *, progress: Progress = unwatched, **options: Any
) -> Table:
    """The table in a file, or on standard input for "-". `options` are `ReadOptions`."""
    name = "Standard input" if fspath(path) == "-" else f"“{fspath(path)}”"
    return _read([read_bytes(fspath(path), name, progress)], name, progress, options)


def read_content(
    content: bytes, name: str, *, progress: Progress = unwatched, **options: Any
) -> Table:
    """`read_table` for what is already in memory, such as pasted text."""
    return _read([content], name, progress, options)


def _read(content: list[bytes], name: str, progress: Progress, options: dict[str, Any]) -> Table:
    # The stages need polars, which takes a fifth of a second to import.
    from linexplorer.data.reading.formats import table_from_bytes

    # Handed on without a name, so that the bytes are freed before the columns are built.
    return table_from_bytes(content.pop(), name, ReadOptions.named(options), progress)

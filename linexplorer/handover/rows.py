"""Rows as they are disclosed: all of them, and their numbers in little room."""

from dataclasses import replace

import numpy as np

from linexplorer.arrays import NO_ROWS, Rows
from linexplorer.data.table import Table
from linexplorer.document.document import Document
from linexplorer.document.sheet import build_table


def whole_table(document: Document) -> Table:
    """With the deleted and filtered rows still in it, so that a row's position is its id."""
    sheet, edits = replace(document.sheet, filters=()), replace(document.edits, deleted=NO_ROWS)
    return build_table(document.source.table, sheet, edits)


def runs(numbers: Rows) -> list[tuple[int, int]]:
    """The first and last of each stretch of consecutive numbers.

    >>> runs(np.array([1, 2, 3, 7]))
    [(1, 3), (7, 7)]
    """
    if not len(numbers):
        return []
    breaks = np.diff(numbers) > 1
    firsts, lasts = numbers[np.append(True, breaks)], numbers[np.append(breaks, True)]
    return list(zip(firsts.tolist(), lasts.tolist(), strict=True))

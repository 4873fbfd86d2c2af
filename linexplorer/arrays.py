"""Names for the kinds of array that are passed around."""

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]
"""Row positions, ascending and without repeats."""

NO_ROWS: Rows = np.empty(0, dtype=np.intp)


def contains(rows: Rows, wanted: Rows) -> Mask:
    """Which of `wanted` are among `rows`; unlike `np.isin`, it never passes over all of `rows`."""
    if not len(rows):
        return np.zeros(len(wanted), dtype=np.bool_)
    found: Mask = rows.take(np.searchsorted(rows, wanted), mode="clip") == wanted
    return found

"""Numbers, such as −999, that stand for a missing value."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from linexplorer.arrays import Vector
from linexplorer.data.reading.numbers import parse_numbers
from linexplorer.data.reading.options import ReadOptions
from linexplorer.errors import Question

_is_usual_code = re.compile(r"-9+(\.9+)?|99+(\.9+)?|-(888+|777+|32768)").fullmatch


def without_codes(values: Vector, options: ReadOptions) -> Vector:
    """Codes are compared as numbers, so that -999 also matches -999.00."""
    codes = _as_numbers(options.missing_codes)
    return np.where(np.isin(values, codes), np.nan, values) if codes else values


def ask_about_codes(name: str, values: Vector, options: ReadOptions) -> Question | None:
    for extreme in np.fmin.reduce(values), np.fmax.reduce(values):
        code = f"{extreme:.15g}"
        if not _is_usual_code(code) or extreme in _as_numbers(options.kept_codes):
            continue
        count = np.count_nonzero(values == extreme)
        others = values[np.isfinite(values) & (values != extreme)]
        if (count > 1 or extreme <= -999) and len(others) and _is_far(extreme, others):
            earlier = f"{options.missing}," if options.missing else ""
            times = "once" if count == 1 else f"{count:,} times"
            return Question(
                f"“{name}” holds {code} {times}, far from its other values.",
                "missing",
                (("it means missing", earlier + code), ("it is a value", f"{earlier}not {code}")),
            )
    return None


def _is_far(code: float, others: Vector) -> bool:
    low, high = float(others.min()), float(others.max())
    if code > 0:
        return code - high > 2 * (high - low) > 0
    if code > -99:
        return low >= 0 or low - code > 2 * (high - low) > 0
    return low >= 0 or low - code > (high - low) / 2


def _as_numbers(codes: Sequence[str]) -> list[float]:
    if not codes:
        return []
    return parse_numbers(pl.Series(codes), ".").drop_nulls().to_list()

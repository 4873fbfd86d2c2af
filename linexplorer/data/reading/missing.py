"""Numbers, such as −999, that stand for a missing value."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from linexplorer import wording
from linexplorer.arrays import Vector
from linexplorer.data.reading.numbers import parse_numbers
from linexplorer.data.reading.options import ReadOptions
from linexplorer.errors import Question

_is_usual_code = re.compile(r"-9+(\.9+)?|99+(\.9+)?|-(888+|777+|32768)").fullmatch
_is_survey_code = re.compile(r"[89]|9+[6-9]|88+|77+").fullmatch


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
            where = f"in {wording.count(int(count), 'row')}"
            return _asking(
                f"“{name}” holds {code} {where}, far from its other values.", code, options
            )
    return None


def ask_about_labelled(
    name: str, values: Vector, labels: Mapping[float, str], options: ReadOptions
) -> Question | None:
    """A label on a value beyond the others, such as 99 “Refused”, unless it ends a scale."""
    found = np.unique(values[~np.isnan(values)])
    plain = found[~np.isin(found, list(labels))]
    for code in sorted(set(found) - set(plain) - set(_as_numbers(options.kept_codes))):
        is_apart = len(plain) and not plain[0] - 2 <= code <= plain[-1] + 2
        if is_apart and (code < 0 <= plain[0] or _is_survey_code(f"{code:g}")):
            text = f"In “{name}”, {code:g} is labelled “{labels[code]}”."
            return _asking(text, f"{code:.15g}", options)
    return None


def _asking(text: str, code: str, options: ReadOptions) -> Question:
    earlier = f"{options.missing}," if options.missing else ""
    answers = ("it means missing", earlier + code), ("it is a value", f"{earlier}not {code}")
    return Question(text, "missing", answers)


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

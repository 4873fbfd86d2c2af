"""Dates that are written as plain numbers, such as 20240131 or a spreadsheet's 45322.

A salary can look the same, so only the column's name, or the user, makes them dates.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from linexplorer.arrays import Vector
from linexplorer.data.table import Column

SERIAL_OF_1970 = 25_569

_DATE = r"(date|datetime|\w*datum|fecha|dato|dob|birthdate|birthday|yyyymm\w*|日付|日期|дата)"
_names_date = re.compile(
    rf"(?!.*\b(to|per|by|since|at|on|from|until) date)(.* )?{_DATE}( time| key| utc| \d)?"
    rf"|{_DATE} (of|de|du|der|\w+ed) .*|date \w+ed"
).fullmatch
_names_month = re.compile(r"(year ?)?month|monat|mois|mes|mese|maand|ym").fullmatch
_names_time = re.compile(
    rf"{_DATE}( .*)?|data|day|tag|jour|dia|dt|time|timestamp|period|week (start|end)\w*"
).fullmatch
_names_id = re.compile(r"(.* )?(id|no|nr|number|code|serial|lot|batch|invoice|order)").fullmatch


def _from_digits(count: int, values: Vector) -> Vector:
    is_fit = (values == np.round(values)) & (abs(values / 10 ** (count - 4) - 1850) < 250)
    digits = pl.Series(np.where(is_fit, values, np.nan)).cast(pl.Int64, strict=False)
    padded = digits.cast(pl.String) + "0101000000"[count - 4 :]
    seconds = padded.str.to_datetime("%Y%m%d%H%M%S", strict=False).dt.epoch("s")
    return (seconds // 86_400 + seconds % 86_400 / 86_400).to_numpy()


def _from_serials(values: Vector) -> Vector:
    """Before March 1900 spreadsheets disagree, and 0 stands for no date."""
    return np.where((values > 60) & (values < 110_000), values - SERIAL_OF_1970, np.nan)


@dataclass(frozen=True)
class _Form:
    low: float
    high: float
    """The range of a typical value."""
    days: Callable[[Vector], Vector]


def _digits(count: int) -> _Form:
    scale = 10 ** (count - 4)
    return _Form(1800 * scale, 2100 * scale, partial(_from_digits, count))


SERIALS = _Form(SERIAL_OF_1970, 55_000, _from_serials)  # smaller ones are taken to count from 1970
MONTHS = _digits(6)
CALENDAR = [_digits(count) for count in (8, 10, 12, 14)]
ON_REQUEST = [
    _digits(4),
    _Form(3e8, 4e9, lambda seconds: seconds / 86_400),
    _Form(3e11, 4e12, lambda milliseconds: milliseconds / 86_400_000),
]


def dated(name: str, column: Column, chosen: str | None, notes: list[str]) -> Column:
    """As dates if that was chosen or is evident. Where it is only likely, a note says so."""
    if column.kind != "number" or column.doubt:
        return column
    if chosen:
        return as_dates(column) if chosen == "date" else column
    form = _form_of(column.values)
    if form is None or form in ON_REQUEST or column.unit:
        return column
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])|[\W_]+", " ", re.sub(r"[(\[].*", "", name))
    words = spaced.strip().lower()
    is_named = _names_date(words) or (form is MONTHS and _names_month(words))
    is_hinted = _names_time(words) or _names_month(words)
    if not (is_named or is_hinted or (form in CALENDAR and not _names_id(words))):
        return column
    values, days = column.values, form.days(column.values)
    valid = values[~np.isnan(days)]
    share = len(valid) / np.count_nonzero(~np.isnan(values))
    if share < (0.9 if is_named else 1):
        return column
    dates = as_dates(column)
    example = f"{column.spell(valid[0])} is {dates.spell(form.days(valid[:1])[0])}"
    if is_named or (is_hinted and (form in CALENDAR or _have_whole_seconds(valid))):
        notes.append(f"Took the numbers in “{name}” for dates: {example}")
        return dates
    if form.low <= valid.min() and valid.max() <= form.high and len(np.unique(valid)) > 2:
        notes.append(f"“{name}” is read as numbers. If {example}, set its type to date")
    return column


def _have_whole_seconds(days: Vector) -> bool:
    """As 45322.3541666667 has, for all its digits."""
    seconds = days * 86_400
    return bool((days != days.round(4)).any() and (abs(seconds - seconds.round()) < 0.01).all())


def holds_dates(column: Column) -> bool:
    """Whether its numbers, as dates, would be something other than days since 1970-01-01."""
    return column.kind == "number" and not column.doubt and _form_of(column.values) is not None


def as_dates(column: Column, like: Column | None = None) -> Column:
    """In the form that its numbers, or those of another, have. The others become strays."""
    form = _form_of((like or column).values)
    days = form.days(column.values) if form else column.values
    lost = np.flatnonzero(np.isnan(days) & ~np.isnan(column.values)).tolist()
    strays = {row: column.spell(column.values[row]) for row in lost} | dict(column.strays)
    return replace(column, values=days, kind="date", strays=strays, question=None)


def _form_of(values: Vector) -> _Form | None:
    some = values[:: len(values) // 1000 + 1]
    some = np.sort(some[np.isfinite(some)])
    if not len(some):
        return None
    late = some[(len(some) - 1) * 9 // 10]  # a late one, as births reach back before 1970
    forms = (f for f in (SERIALS, MONTHS, *CALENDAR, *ON_REQUEST) if f.low <= late <= f.high)
    return next((form for form in forms if np.isnan(form.days(some)).mean() < 0.5), None)

"""Parses dates and times to days since 1970-01-01."""

import polars as pl

from linexplorer.data.reading.cells import DATES, MONTHS
from linexplorer.data.reading.clocks import from_midnight
from linexplorer.data.reading.options import DATE_ORDERS
from linexplorer.errors import Question

ISO_DAY = r"^\d{4}-\d\d-\d\d$"
ISO_SECOND = r"^\d{4}-\d\d-\d\d[T ]([01]\d|2[0-3]):\d\d:[0-5]\d$"
CENTURY_PIVOT = 69
"""As in POSIX, the two-digit years are 1969 to 2068."""
PARTS = ("y", "m", "d", "first", "middle", "last")


def parse_dates(
    name: str, cells: pl.Series, order: str | None
) -> tuple[pl.Series, list[str], Question | None]:
    """The days, null where a cell is no date; notes; and a question if the order is in doubt."""
    if cells.str.contains(ISO_DAY).all():
        return cells.str.to_date("%Y-%m-%d", strict=False).cast(pl.Float64), [], None
    if cells.str.contains(ISO_SECOND).all():
        spaced = cells.str.replace("T", " ", literal=True)
        moments = spaced.str.to_datetime("%Y-%m-%d %H:%M:%S", strict=False, cache=False)
        whole, seconds = moments.dt.epoch("d"), moments.dt.epoch("s") % 86400
        return whole + seconds / 86400, [], None
    parts = _parts(cells)
    notes = []
    if (parts["y"].fill_null(parts["last"]).str.len_chars() == 2).any():
        notes.append(f"Two-digit years are 19{CENTURY_PIVOT} to 20{CENTURY_PIVOT - 1}")
    if parts["zone_hour"].is_not_null().any():
        notes.append("Times are in UTC")
    unordered = cells.filter(parts["first"].is_not_null())
    time = _time_of_day(parts)
    if unordered.is_empty():
        return _days(parts, "ymd") + time, notes, None

    readings = {each: _days(parts, each) + time for each in DATE_ORDERS}
    possible, in_conflict = _possible_orders(readings, dotted="." in unordered[0][:3])
    best = readings[possible[0]]
    if order and (in_conflict or readings[order].null_count() <= best.null_count()):
        return readings[order], notes, None
    if all(readings[each].equals(best) for each in possible):
        return best, [*notes, f"Dates are {DATE_ORDERS[possible[0]]}"], None
    example = cells.filter(
        best.ne_missing(readings[possible[-1]]) | (best != readings[possible[1]])
    )
    text = f"In “{name}”, the order of day, month and year in {example[0]} is not clear."
    answers = tuple((DATE_ORDERS[each], each) for each in possible)
    return best, notes, Question(text, "date_order", answers)


def _possible_orders(readings: dict[str, pl.Series], dotted: bool) -> tuple[list[str], bool]:
    """The orders that the column allows, and whether its cells contradict one another."""
    failures = {order: days.null_count() for order, days in readings.items()}
    unreadable = pl.select(pl.coalesce(*readings.values())).to_series().null_count()
    possible = [order for order in readings if failures[order] == unreadable]
    if not possible:
        return sorted(readings, key=failures.__getitem__)[:2], True
    if dotted and "dmy" in possible and "mdy" in possible:
        possible.remove("mdy")
    # 27/03/18 could be in 2027, but is seldom meant so unless that draws the dates together.
    if len(possible) == 2 and possible[1] == "ymd":
        usual, year_first = (readings[order].std() or 0 for order in possible)
        if year_first >= usual:  # type: ignore[operator]
            possible.pop()
    return possible, False


def _parts(cells: pl.Series) -> pl.DataFrame:
    """The fields of each cell, by whichever pattern it matches."""
    rest = cells.to_frame("cell").with_row_index("row")
    found = [pl.DataFrame(schema=dict.fromkeys(PARTS, pl.String))]
    for pattern in DATES:
        matches = rest["cell"].str.contains(pattern).fill_null(False)
        if matches.any() or len(found) == 1:
            fields = pl.col("cell").str.extract_groups(pattern).struct.unnest()
            found.append(rest.filter(matches).select("row", fields))
            rest = rest.filter(~matches)
    return pl.concat([*found, rest.select("row")], how="diagonal").sort("row")


def _days(parts: pl.DataFrame, order: str) -> pl.Series:
    places = dict(zip(order, ("first", "middle", "last"), strict=True))
    y, m, d = (pl.coalesce(part, places[part]) for part in "ymd")
    century = pl.when(_number(y) < CENTURY_PIVOT).then(pl.lit("20")).otherwise(pl.lit("19"))
    year = pl.when(y.str.len_chars() == 2).then(century + y).when(y.str.len_chars() == 4).then(y)
    numerals = [str(number) for number in range(1, 13)]
    month = m.str.head(3).str.to_lowercase().replace(list(MONTHS), numerals)
    day = pl.concat_str(year, month, d.fill_null("1"), separator="-")
    return parts.select(day.str.to_date("%Y-%m-%d", strict=False).cast(pl.Float64).alias(order))[
        order
    ]


def _time_of_day(parts: pl.DataFrame) -> pl.Series:
    """In days from midnight in UTC."""
    hour = from_midnight(_number(pl.col("hour")), pl.col("half"))
    west = pl.col("zone_hour").str.starts_with("-").fill_null(False)
    zone = 60 * _number(pl.col("zone_hour")) + (1 - 2 * west) * _number(pl.col("zone_minute"))
    minutes = 60 * hour + _number(pl.col("minute")) - zone
    seconds = 60 * minutes + _number(pl.col("second").str.replace(",", "."))
    return parts.select(pl.when(hour <= 24).then(seconds / 86400)).to_series()


def _number(text: pl.Expr) -> pl.Expr:
    return text.cast(pl.Float64, strict=False).fill_null(0)

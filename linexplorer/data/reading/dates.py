"""Parses dates and times to days since 1970-01-01."""

import re

import polars as pl

from linexplorer.data.levels import distinct
from linexplorer.data.reading.cells import BEFORE_TIME, DAYS, MONTHS, RESPELLINGS, TIME
from linexplorer.data.reading.clocks import from_midnight
from linexplorer.data.reading.options import DATE_ORDERS
from linexplorer.data.reading.periods import PERIODS
from linexplorer.errors import Question
from linexplorer.wording import listing

CENTURY_PIVOT = 69
"""As in POSIX, the two-digit years are 1969 to 2068."""
PARTS = ("y", "m", "d", "first", "middle", "last", "quarter", "week")
QUARTERS = {"1": "1", "2": "4", "3": "7", "4": "10"}
_ZONES_BY_OFFSET = {
    -10: "HST", -9: "AKST", -8: "PST AKDT", -7: "MST PDT", -6: "CST MDT", -5: "EST CDT",
    -4: "EDT AST", -3: "ADT BRT", 0: "Z UT UTC GMT WET", 1: "CET MEZ BST WEST WAT",
    2: "CEST MESZ EET SAST", 3: "EEST MSK EAT", 7: "WIB", 8: "AWST HKT SGT", 9: "JST KST",
    9.5: "ACST", 10: "AEST", 10.5: "ACDT", 11: "AEDT", 12: "NZST", 13: "NZDT",
}  # fmt: skip
ZONES = {zone: hours for hours, zones in _ZONES_BY_OFFSET.items() for zone in zones.split()}

_is_iso = re.compile(r"\d{4}-\d\d-\d\d(?:([T ])\d\d:\d\d:\d\d)?").fullmatch


def parse_dates(
    name: str, cells: pl.Series, order: str | None
) -> tuple[pl.Series, list[str], Question | None]:
    """The days, null where a cell is no date; notes; and a question if the order is in doubt."""
    if (iso := _parse_iso(cells)) is not None:
        return iso, [], None
    for pattern, usual in RESPELLINGS.items():
        if cells.drop_nulls().head(50).str.contains(pattern).any():
            cells = cells.str.replace(pattern, usual)
    # A million moments have few days and few times of day, so each of those is parsed only once.
    day, clock = _split_before_hour(cells)
    (written, day_places), (clocks, clock_places) = distinct(day), distinct(clock)
    days, notes, question = _parse_days(name, written, order)
    times = clocks.str.extract_groups(rf"^(?i:[t_ ]?{TIME})$").struct.unnest()
    time, on_zones = _time_of_day(name, times)
    time = time.fill_null(float("nan")).gather(clock_places).fill_null(0)
    return (days.gather(day_places) + time).fill_nan(None), notes + on_zones, question


def _parse_iso(cells: pl.Series) -> pl.Series | None:
    """The quick way, if all are like 2024-01-31 or 2024-01-31 12:00:00."""
    example = _is_iso("".join(cells.drop_nulls().head(1)))
    if not example or (cells.str.len_bytes() != len(example[0])).any():
        return None
    form = f"%Y-%m-%d{example[1]}%H:%M:%S" if example[1] else "%Y-%m-%d"
    seconds = cells.str.to_datetime(form, strict=False, cache=False).dt.epoch("s")
    is_complete = seconds.null_count() == cells.null_count()
    return seconds // 86400 + seconds % 86400 / 86400 if is_complete else None


def _split_before_hour(cells: pl.Series) -> pl.DataFrame:
    """Two characters before the first colon. A cell that has none is all day and no clock."""
    day, rest = cells.str.splitn(":", 2).struct.unnest()
    if rest.is_null().all():
        return pl.DataFrame([day, rest])
    cut = (day.str.len_chars().cast(pl.Int64) - 2).clip(0).set(rest.is_null(), None)
    return pl.DataFrame({"day": cells.str.slice(0, cut), "clock": cells.str.slice(cut)})


def _parse_days(
    name: str, cells: pl.Series, order: str | None
) -> tuple[pl.Series, list[str], Question | None]:
    parts = _parts(cells)
    notes = []
    if (parts["y"].fill_null(parts["last"]).str.len_chars() == 2).any():
        notes.append(f"Two-digit years are 19{CENTURY_PIVOT} to 20{CENTURY_PIVOT - 1}")
    unordered = cells.filter(parts["first"].is_not_null())
    if unordered.is_empty():
        return _days(parts, "ymd"), notes, None

    readings = {each: _days(parts, each) for each in DATE_ORDERS}
    possible, in_conflict = _possible_orders(readings, dotted="." in unordered[0][:3])
    best = readings[possible[0]]
    if order and (in_conflict or readings[order].null_count() <= best.null_count()):
        return readings[order], notes, None
    if all(readings[each].equals(best) for each in possible):
        return best, [*notes, f"Dates are {DATE_ORDERS[possible[0]]}"], None
    differs = best.ne_missing(readings[possible[-1]]) | (best != readings[possible[1]])
    example = cells.filter(differs)[0].rstrip(", T")
    text = f"In “{name}”, the order of day, month and year in {example} is not clear."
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
    for pattern in (rf"^(?i:{day}(?:{BEFORE_TIME}|,| at| -)?)$" for day in (*DAYS, *PERIODS)):
        matches = rest["cell"].str.contains(pattern).fill_null(False)
        if matches.any():
            fields = pl.col("cell").str.extract_groups(pattern).struct.unnest()
            found.append(rest.filter(matches).select("row", fields))
            if (rest := rest.filter(~matches)).is_empty():
                break
    return pl.concat([*found, rest.select("row")], how="diagonal").sort("row")


def _days(parts: pl.DataFrame, order: str) -> pl.Series:
    places = dict(zip(order, ("first", "middle", "last"), strict=True))
    y, m, d = (pl.coalesce(part, places[part]) for part in "ymd")
    y = pl.coalesce(pl.col("y").str.zfill(2), y)
    century = pl.when(_number(y) < CENTURY_PIVOT).then(pl.lit("20")).otherwise(pl.lit("19"))
    year = pl.when(y.str.len_chars() == 2).then(century + y).when(y.str.len_chars() == 4).then(y)
    month = pl.coalesce(m.str.to_lowercase().replace(MONTHS), pl.col("quarter").replace(QUARTERS))
    days = (
        pl.concat_str(year, part, d.fill_null("1"), separator="-").str.to_date(form, strict=False)
        for part, form in ((month, "%Y-%m-%d"), (pl.col("week"), "%G-%V-%u"))
    )
    return parts.select(pl.coalesce(days).cast(pl.Float64).alias(order)).to_series()


def _time_of_day(name: str, parts: pl.DataFrame) -> tuple[pl.Series, list[str]]:
    """In days from midnight in UTC, or null; and notes."""
    hour = from_midnight(_number(pl.col("hour")), pl.col("half"))
    west = pl.col("zone_hour").str.starts_with("-").fill_null(False)
    stated = pl.col("zone_hour").cast(pl.Float64, strict=False)
    stated += (1 - 2 * west) * _number(pl.col("zone_minute")) / 60
    zone = pl.when(stated.is_null()).then(pl.col("zone").str.to_uppercase())
    zones = parts.select(zone).to_series().drop_nulls().unique().sort().to_list()
    known = {each: ZONES[each] for each in zones if each in ZONES}
    notes = ["Times are in UTC"] * parts["zone_hour"].is_not_null().any()
    if taken := [f"{each} as UTC{hours:+g}" for each, hours in known.items() if hours]:
        notes = [f"Times are in UTC, taking {listing(taken)}"]
    if len(zones) == 1 and not known:  # among others, an unknown zone cannot be placed
        known = {zones[0]: 0}
        notes.append(f"Times in “{name}” are as written, and not in UTC")
    named = zone.fill_null("").replace_strict(
        {"": 0, **known}, default=None, return_dtype=pl.Float64
    )
    minutes = 60 * hour + _number(pl.col("minute")) - (60 * stated.fill_null(named)).round()
    seconds = 60 * minutes + _number(pl.col("second").str.replace("[,:]", "."))
    is_time = pl.col("hour").is_not_null() & (hour <= 24)
    return parts.select(pl.when(is_time).then(seconds / 86400)).to_series(), notes


def _number(text: pl.Expr) -> pl.Expr:
    return text.cast(pl.Float64, strict=False).fill_null(0)

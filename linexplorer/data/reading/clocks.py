"""Times of day and durations, such as 12:30, as numbers in the unit of their first field."""

import polars as pl

from linexplorer.data.reading.cells import HALF, MISSING, ZONE

CLOCK = (
    r"^(?i)(?P<sign>[-−])?(?P<whole>\d{1,6}):(?P<sixtieths>[0-5]\d)(?::(?P<rest>[0-5]\d))?"
    rf"(?:[.,](?P<fraction>\d+))?{HALF}{ZONE}$"
)


def are_clock_times(cells: pl.Series) -> bool:
    """Dilutions such as 1:10, 1:20 are not, nor are times in several zones."""
    if not cells.drop_nulls().head(50).str.contains(CLOCK).any():
        return False
    present = cells.filter(~cells.str.contains(MISSING))
    if not present.str.contains(CLOCK).all() or present.str.contains(r"^1:\d\d$").all():
        return False
    zoned = present.filter(present.str.contains("[^Mm.0-9]$"))
    return zoned.str.extract("([A-Za-z]+)$").n_unique() < 2


def from_midnight(hour: pl.Expr, half: pl.Expr) -> pl.Expr:
    """`half` is the a of am, the p of pm, or null."""
    is_pm = half.str.to_lowercase() == "p"
    return pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * is_pm)


def parse_clock_times(cells: pl.Series) -> pl.Series:
    """12:30 is 12.5, which is right whether it means hours or minutes."""
    whole, sixtieths, rest = (pl.col(k).cast(pl.Float64) for k in ("whole", "sixtieths", "rest"))
    fraction = ("0." + pl.col("fraction").fill_null("0")).cast(pl.Float64)
    whole = from_midnight(whole, pl.col("half"))
    sixtieths += ((rest + fraction) / 60).fill_null(fraction)
    signed = (whole + sixtieths / 60) * (1 - 2 * pl.col("sign").is_not_null())
    return cells.str.extract_groups(CLOCK).struct.unnest().select(signed)[:, 0]

"""Notations that only a whole column gives away: 300K alone could be a temperature."""

import polars as pl

from linexplorer.data.reading.cells import MISSING
from linexplorer.data.reading.numbers import spread_sample

_AMOUNT = r"[-+$€£]*\d[\d.,]*"
_POWERS = {"k": "e3", "K": "e3", "M": "e6", "B": "e9", "bn": "e9"}
_DAYS_AND_TIME = r"^(\d+) days?,? (\d\d?)(:\d\d:\d\d.*)$"


def in_usual_notation(name: str, cells: pl.Series, notes: list[str]) -> pl.Series:
    """The same cells, unless nearly all are in one of these notations."""
    sample = spread_sample(cells)
    if not sample.str.contains(r"^(=\"|['+$€£-]*\d)").any():
        return cells
    sample = sample.filter(~sample.str.contains(MISSING))

    def are(pattern: str) -> bool:
        return sample.str.contains(pattern).sum() >= 0.9 * len(sample)

    def endings(pattern: str) -> set[str]:
        return set(sample.str.extract(pattern).drop_nulls()) if are(pattern) else set()

    if are(guarded := r"""^(?:="(.*)"|'(-?[\d.,]+))$"""):  # against a spreadsheet's own guesses
        return cells.str.replace(guarded, "$1$2").replace("", None)
    sizes = set(map(str.upper, endings(rf"^{_AMOUNT} ?({'|'.join(_POWERS)})?$")))
    if sizes >= {"K", "M"} or (len(sizes) > 1 and sample.str.contains(r"\d[.,]\d").any()):
        notes.append(f"K, M and B in “{name}” are thousands, millions and billions")
        return cells.str.replace(r"(\d) ", "$1").str.replace_many(_POWERS)
    sides = endings(r"^[\d.,]+[.,]\d\d ?(CR|DR|S|H)?$")
    if sides in ({"CR"}, {"DR"}, {"CR", "DR"}, {"S", "H"}):
        # Where only some are marked, and as credits, as on a card's statement, those are refunds.
        has_bare = sample.str.contains(r"\d$").any()
        negative = "S" if "S" in sides else "CR" if has_bare and "DR" not in sides else "DR"
        notes.append(f"Amounts marked {negative} in “{name}” are negative")
        return cells.str.replace(rf"^(.*\d) ?{negative}$", "-$1").str.strip_chars_end(" CRH")
    if are(french := r"^(\d\d?) ?h ?([0-5]\d)$"):
        return cells.str.replace(french, "$1:$2")
    if are(_DAYS_AND_TIME):
        days, hours, rest = cells.str.extract_groups(_DAYS_AND_TIME).struct.unnest()
        whole = 24 * days.cast(pl.Int64, strict=False) + hours.cast(pl.Int64, strict=False)
        return (whole.cast(pl.String) + rest).fill_null(cells)
    return cells

"""Short recipes from a file's cells to a column. Each is tried here before a script gets it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, product

import numpy as np
import polars as pl

from linexplorer.arrays import Vector
from linexplorer.data.table import Column

MOST_EXCEPTIONS = 12
"""How many codes or spellings a recipe may list."""
FIRST_CELLS = 1000
"""They mostly show the recipe, which saves searching all of a long column for signs."""
STORED_DATES = "ISO8601"
"""The format of a sheet's own dates, which are not text."""

_DAYS = (
    *(mark.join(order) for order in ("Ymd", "dmy", "mdy", "dmY", "mdY", "ymd") for mark in "-/."),
    *("d-b-y", "d-b-Y", "d b Y", "d B Y", "b d, Y", "B d, Y", "Ymd"),
)
_TIMES = ("", " H:M:S", " H:M", "TH:M:S", "TH:M:SZ", "TH:M", " I:M:S p", " I:M p")
DATE_FORMATS = [re.sub("[^TZ\\W]", r"%\g<0>", day + time) for time, day in product(_TIMES, _DAYS)]


@dataclass(frozen=True)
class Numbers:
    """Whatever is no number after these steps is missing."""

    removed: str = ""
    """Characters such as a currency sign or a thousands separator."""
    replaced: Mapping[str, str] = field(default_factory=dict)
    factor: int = 1
    codes: tuple[float, ...] = ()
    """Numbers that mean missing."""

    def apply(self, cells: pl.Series) -> Vector:
        for old, new in (dict.fromkeys(self.removed, "") | dict(self.replaced)).items():
            cells = cells.str.replace_all(old, new, literal=True)
        return (cells.str.strip_chars().cast(pl.Float64, strict=False) * self.factor).to_numpy()


@dataclass(frozen=True)
class Dates:
    format: str

    def apply(self, cells: pl.Series) -> Vector:
        moments = cells.str.strip_chars().str.to_datetime(self.format, strict=False)
        return (moments.dt.epoch("s") / 86_400).to_numpy()


@dataclass(frozen=True)
class Labels:
    is_padded: bool
    missing: tuple[str, ...]
    respelled: Mapping[str, str]


Recipe = Numbers | Dates | Labels


def find_recipe(cells: pl.Series, column: Column) -> Recipe | None:
    """One that makes this very column of the cells, if there is any."""
    if not column.is_numeric:
        return _labels(cells, column)
    if cells.dtype != pl.String:
        return Numbers() if (cells.cast(pl.Float64) == pl.Series(column.values)).all() else None
    read = cells.filter(~np.isnan(column.values))
    for recipe in chain(_numbers(read.head(FIRST_CELLS)), _numbers(read)):
        values = recipe.apply(cells)
        codes = np.unique(values[np.isnan(column.values) & ~np.isnan(values)])
        values = np.where(np.isin(values, codes), np.nan, values)
        if len(codes) <= MOST_EXCEPTIONS and _agree(values, column.values):
            return replace(recipe, codes=tuple(codes.tolist()))
    for dates in map(Dates, DATE_FORMATS if len(read) else ()):
        could_fit = not np.isnan(dates.apply(read[:1])).any()
        if could_fit and _agree(dates.apply(cells), column.values):
            return dates
    return None


def _numbers(read: pl.Series) -> Iterator[Numbers]:
    signs = set("".join(read.str.strip_chars().str.replace_all(r"[-+\deE]", "").unique()))
    if signs & set("/:"):
        return
    for mark in ".,":
        replaced = {old: new for old, new in zip(",−–(", ".---", strict=True) if old in signs}
        if mark == ".":
            replaced.pop(",", None)
        dress = "".join(sorted(signs - {mark, *replaced}))
        yield Numbers("" if dress.isalpha() and "f" in dress.lower() else dress, replaced)
    yield Numbers(factor=100)  # a sheet holds 0.421 where it shows 42.1%


def _agree(values: Vector, wanted: Vector) -> bool:
    return np.array_equal(values, wanted) or np.allclose(
        values, wanted, rtol=1e-15, atol=0, equal_nan=True
    )


def _labels(cells: pl.Series, column: Column) -> Labels | None:
    pairs = pl.DataFrame({"cell": cells, "code": column.values}).unique().sort("cell")
    meanings: dict[str, str | None] = {}
    for cell, code in pairs.iter_rows():
        label = None if np.isnan(code) else column.spell(code)
        if meanings.setdefault(cell.strip(" \t"), label) != label:
            return None
    missing = tuple(cell for cell, label in meanings.items() if label is None)
    respelled = {cell: label for cell, label in meanings.items() if label not in (None, cell)}
    if len(missing) + len(respelled) > MOST_EXCEPTIONS or any("\r" in cell for cell in meanings):
        return None
    return Labels(set(meanings) != set(pairs["cell"]), missing, respelled)

"""How a script can get the data: from the file where a plain reader gives the same columns.

The file is read again here as pandas and R would read it. Where that gives anything else, because
the file is too irregular or has changed since, the script holds the data itself.
"""

import codecs
import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from linexplorer.arrays import NO_ROWS, Rows, without
from linexplorer.data.placement import Placement
from linexplorer.data.reading.source import guess_encoding, read_bytes, unpacked
from linexplorer.data.reading.splitting import TAB_RUNS, UNSPLIT
from linexplorer.data.table import Column
from linexplorer.document.source import Source
from linexplorer.errors import InputError
from linexplorer.handover.scripts.recipes import (
    MOST_EXCEPTIONS,
    STORED_DATES,
    Dates,
    Labels,
    Numbers,
    Recipe,
    find_recipe,
)
from linexplorer.handover.scripts.splitting import SPACES, Cells, Irregular, pick, split_text
from linexplorer.progress import Progress


@dataclass(frozen=True)
class Wanted:
    name: str
    origin: str
    column: Column


@dataclass(frozen=True, eq=False)
class Reading:
    path: str
    placement: Placement
    columns: Sequence[Wanted]
    recipes: Mapping[str, Recipe] = field(default_factory=dict)
    separator: str = ""
    encoding: str = "utf-8"
    is_packed: bool = False
    has_nul: bool = False
    rows_above: int = 0
    """Fewer than the lines above the data, if a quoted name runs over several."""
    width: int = 0
    length: int = 0
    """How many rows there are down to the last row of data."""
    has_footer: bool = True
    missing: Sequence[str] | None = None
    """The cells that mean missing, if the file is so tidy that one call reads it by its header."""

    @property
    def skipped(self) -> Rows:
        """The rows among the data that are none, such as totals."""
        rows = self.placement.rows
        return NO_ROWS if rows is None else without(np.arange(self.length), rows)

    @property
    def has_decimal_comma(self) -> bool:
        return any(isinstance(r, Numbers) and "," in r.replaced for r in self.recipes.values())

    def position(self, wanted: Wanted) -> int:
        return self.placement.columns[wanted.origin]


def rehearse(source: Source, columns: Sequence[Wanted], path: str, progress: Progress) -> Reading:
    """Raises `Irregular` unless the file gives just these columns."""
    placement, table = source.table.placement, source.table
    if not (placement and source.path and source.path.is_file()):  # a pipe can only be read once
        raise Irregular
    if any(c.origin not in placement.columns for c in columns):
        raise Irregular
    length = len(table) if placement.rows is None else int(placement.rows[-1]) + 1
    reading = Reading(path, placement, columns, length=length, rows_above=placement.start)
    try:
        stored = read_bytes(str(source.path), source.name, progress)
        data = unpacked(stored, source.name, progress)
        reading = replace(reading, is_packed=data is not stored)
        if placement.form == "text":
            encoding = source.options.get("encoding") or guess_encoding(data, source.name)
            encoding = "utf_8_sig" if data.startswith(codecs.BOM_UTF8) else encoding
            reading = replace(reading, encoding=codecs.lookup(encoding).name)
            return _from_text(reading, data, progress)
        if reading.is_packed:
            raise Irregular
        if placement.form == "workbook":
            return _from_sheet(reading, data, progress)
    except (InputError, UnicodeError, csv.Error):
        raise Irregular from None
    if any(c.column is not table.column(c.origin) for c in columns):
        raise Irregular
    return reading


def _from_text(reading: Reading, data: bytes, progress: Progress) -> Reading:
    text = data
    if not (reading.encoding == "utf-8" and data.isascii()):
        text = data.decode(reading.encoding).removeprefix("\ufeff").encode()
    has_nul, start = b"\0" in text, reading.placement.start
    text = text.replace(b"\0", b"")
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    separator = {TAB_RUNS: SPACES, UNSPLIT: "\t"}.get(mark := reading.placement.separator, mark)
    types = {reading.position(c): _expected_type(c.column) for c in reading.columns}
    above, split, quotes_numbers = split_text(
        text, separator, start, reading.length, types, progress
    )
    cells = _of_data_rows(reading, split)
    reading = replace(
        _with_recipes(reading, cells),
        separator=separator,
        has_nul=has_nul,
        rows_above=len(above),
        width=max(*split.widths, max(types) + 1),
        has_footer=split.has_footer,
    )
    is_regular = above and len(above) == start and split.widths == {len(above[-1])}
    if is_regular and not quotes_numbers and _is_named_by(above[-1], reading):
        return replace(reading, missing=_missing_throughout(reading, cells))
    return reading


def _expected_type(column: Column) -> type[pl.DataType]:
    if column.kind != "number" or np.isnan(column.values).any():
        return pl.String
    some = column.values[:: len(column.values) // 10_000 + 1]  # a wrong guess only costs time
    return pl.Int64 if np.array_equal(some, np.trunc(some)) else pl.Float64


def _from_sheet(reading: Reading, data: bytes, progress: Progress) -> Reading:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = book.get_sheet_by_name(reading.placement.sheet, load_merged_cells=False)
    except CalamineError:
        raise Irregular from None
    rows = sheet.to_python(skip_empty_area=False)[reading.placement.start :][: reading.length]
    written, wanted = (
        (list(map(_written, row)) for row in rows),
        {*map(reading.position, reading.columns)},
    )
    cells = _of_data_rows(reading, pick(written, reading.length, wanted, progress))
    stored = {
        c.name: Dates(STORED_DATES)
        for c in reading.columns
        if c.column.kind == "date"
        and any(hasattr(row[reading.position(c)], "year") for row in rows)
    }
    reading = _with_recipes(reading, cells)
    width = max(wanted) + 1
    return replace(reading, recipes={**reading.recipes, **stored}, width=width)


def _written(cell: object) -> str:
    if isinstance(cell, bool):
        return ""  # pandas and R spell them differently
    if hasattr(cell, "year") and not hasattr(cell, "hour"):
        return f"{cell} 00:00:00"
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _of_data_rows(reading: Reading, cells: Cells) -> dict[str, pl.Series]:
    kept = slice(None) if reading.placement.rows is None else reading.placement.rows
    return {c.name: cells.columns[reading.position(c)][kept] for c in reading.columns}


def _with_recipes(reading: Reading, cells: Mapping[str, pl.Series]) -> Reading:
    recipes = {}
    for wanted in reading.columns:
        if not (recipe := find_recipe(cells[wanted.name], wanted.column)):
            raise Irregular
        recipes[wanted.name] = recipe
    return replace(reading, recipes=recipes)


def _is_named_by(header: Sequence[str], reading: Reading) -> bool:
    names = [name.strip() for name in header]
    return not (reading.has_nul or len(reading.skipped)) and all(
        header[reading.position(c)] == c.name and names.count(c.name) == 1 for c in reading.columns
    )


def _missing_throughout(reading: Reading, cells: Mapping[str, pl.Series]) -> list[str] | None:
    """The cells that mean missing, if nothing else is needed and they mean it in every column."""
    plain = [Numbers(replaced={",": "."} if reading.has_decimal_comma else {})]
    if reading.has_decimal_comma and reading.separator == ",":
        return None
    missing, present = set(), []
    for wanted in reading.columns:
        recipe, own = reading.recipes[wanted.name], cells[wanted.name]
        is_missing = np.isnan(wanted.column.values)
        if is_missing.any():
            missing |= set(own.filter(is_missing).unique())
        present.append(own.filter(~is_missing) if is_missing.any() else own)
        match recipe:
            case Labels() if recipe.is_padded or recipe.respelled:
                return None
            case Numbers() if recipe not in plain:
                if recipe != Numbers() or own.cast(pl.String).str.contains(".", literal=True).any():
                    return None
    marks = pl.Series(list(missing), dtype=pl.String)
    is_clear = not any(
        own.is_in(marks.cast(own.dtype, strict=False).implode()).any() for own in present if missing
    )
    is_few = len(missing) <= MOST_EXCEPTIONS and all(cell == cell.strip() for cell in missing)
    return sorted(missing) if is_clear and is_few else None

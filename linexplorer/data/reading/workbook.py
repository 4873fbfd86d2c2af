"""From a sheet of an xlsx, xls or ods workbook to a grid of cells."""

import datetime as dt
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from functools import partial
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from linexplorer.data.reading.formatting import (
    Cells,
    Merge,
    merges_in_ods,
    percent_cells,
    scan_xlsx,
)
from linexplorer.data.reading.grid import Grid, grid_from_rows
from linexplorer.data.reading.options import ReadOptions, cell_position
from linexplorer.data.reading.source import check_archive, damage_reported
from linexplorer.errors import InputError
from linexplorer.progress import Progress
from linexplorer.wording import count, listing

Loaded = tuple[CalamineSheet, list[Merge], list[str]]
"""A sheet, its merged cells, and its formulas that have no value."""

_is_number = re.compile(r"-?\d[\d.e+-]*%?").fullmatch
_could_be_thousands = re.compile(r"-?[1-9]\d{0,2}\.\d{3}").fullmatch


def grid_from_workbook(data: bytes, name: str, options: ReadOptions, progress: Progress) -> Grid:
    with damage_reported(name, "a workbook"):
        members = _members(data, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        load = partial(_load, book, data, members)
        sheet, merges, unworked = _choose_sheet(book, name, options.sheet, load)
        percentages = percent_cells(data, sheet.name)
    progress(0.2)
    rows = _rows(sheet, percentages)
    rows = _blanked(rows, unworked) if unworked else rows
    rows = _filled_down(rows, merges) if merges else rows
    grid = grid_from_rows(rows, sheet.total_height + 1, options, "", progress, _as_text)
    grid.sheets, grid.sheet = _worksheets(book), sheet.name
    if len(grid.sheets) > 1 and options.sheet is None:
        grid.notes.append(f"Read the sheet “{sheet.name}”, of {len(grid.sheets)}")
    if unworked:
        grid.notes.append(
            f"No value is stored for {count(len(unworked), 'formula')}, from {unworked[0]} on: "
            "open the workbook in a spreadsheet program and save it"
        )
    return grid


def _members(data: bytes, name: str) -> list[str]:
    """The files in the archive, if it is one. Refuses what is too large."""
    if not data.startswith(b"PK"):
        return []
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_archive(archive, name)
        if "document.json" in archive.namelist():
            raise InputError(f"{name} is a linexplorer document, not a table.")
        return archive.namelist()


def _worksheets(book: CalamineWorkbook) -> list[str]:
    return [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]


def _load(book: CalamineWorkbook, data: bytes, members: list[str], name: str) -> Loaded:
    if "xl/workbook.xml" in members:
        with ThreadPoolExecutor(1) as beside:
            scan = beside.submit(scan_xlsx, data, name)
            return book.get_sheet_by_name(name, load_merged_cells=False), *scan.result()
    is_ods = "content.xml" in members
    sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
    return sheet, merges_in_ods(data, name) if is_ods else sheet.merged_cell_ranges, []


def _choose_sheet(
    book: CalamineWorkbook, name: str, wanted: str | None, load: Callable[[str], Loaded]
) -> Loaded:
    """The one that is asked for, or else the first visible one that holds some numbers."""
    names = _worksheets(book)
    if wanted is not None:
        alike = [each for each in names if each.strip().casefold() == wanted.strip().casefold()]
        if not alike:
            known = listing([f"“{each}”" for each in names], most=20)
            raise InputError(f"{name} has no sheet “{wanted}”, only {known}.")
        return load(wanted if wanted in alike else alike[0])
    hidden = {
        each.name for each in book.sheets_metadata if each.visible != SheetVisibleEnum.Visible
    }
    filled = []
    for loaded in map(load, sorted(names, key=hidden.__contains__)):
        rows = loaded[0].to_python(nrows=300)
        if sum(any(type(cell) in (int, float) for cell in row) for row in rows) > 1:
            return loaded
        filled += [loaded] * bool(rows)
    if not filled:
        raise InputError(f"{name} is empty.")
    return filled[0]


def _rows(sheet: CalamineSheet, percentages: Cells) -> Iterator[list[Any]]:
    """From the sheet's first row and column, so that positions are those that the user sees."""
    if sheet.start is None:
        raise InputError(f"The sheet “{sheet.name}” is empty.")
    margin: list[Any] = [""] * sheet.start[1]
    for at, cells in enumerate(sheet.iter_rows()):
        row = margin + cells if margin else cells
        for column in percentages.get(at, ()):
            if column < len(row) and type(value := row[column]) in (int, float):
                row[column] = f"{_plain_number(Decimal(repr(value)).scaleb(2))}%"
        yield row


def _blanked(rows: Iterator[list[Any]], cells: list[str]) -> Iterator[list[Any]]:
    columns = defaultdict(list)
    for at, column in map(cell_position, cells):
        columns[at].append(column)
    for at, row in enumerate(rows):
        for column in columns.get(at, ()):
            if column < len(row):
                row[column] = ""
        yield row


def _filled_down(rows: Iterator[list[Any]], merges: list[Merge]) -> Iterator[list[Any]]:
    """A cell merged down beside rows of numbers holds for them all. A header's does not."""
    starting: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, right) in merges:
        if left == right:
            starting.setdefault(top, []).append((bottom, left))
    carried: dict[int, tuple[int, Any]] = {}
    for at, row in enumerate(rows):
        for column, (bottom, value) in carried.items():
            if at <= bottom:
                row[column] = value
        if at in starting and any(_is_number(_as_text(cell)) for cell in row):
            carried |= {k: (bottom, row[k]) for bottom, k in starting[at] if k < len(row)}
        yield row


def _as_text(cell: Any) -> str:
    kind = type(cell)
    if kind is str:
        return str(cell).strip()
    if kind is float:
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e16 else _plain_number(cell)
    if kind is bool:
        return "TRUE" if cell else "FALSE"
    if kind is dt.timedelta:
        minutes, seconds = divmod(round(abs(cell.total_seconds()), 3), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return str(cell)


def _plain_number(number: float | Decimal) -> str:
    """With a trailing zero where the point could otherwise be taken for a thousands separator."""
    text = f"{number:f}" if isinstance(number, Decimal) else repr(number)
    return text + "0" if _could_be_thousands(text) else text

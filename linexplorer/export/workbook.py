"""Writes a table as xlsx.

XlsxWriter makes the workbook, with its styles and its list of texts. It takes ten microseconds
for a cell and keeps only 16 digits, so the cells are spelled by polars, and put in afterwards.
"""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from typing import IO

import polars as pl
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from linexplorer.data.table import Column, Table
from linexplorer.errors import InputError
from linexplorer.progress import Progress

MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT = 1_048_575, 16_384, 32_767
SHEET = "xl/worksheets/sheet1.xml"
DATE_STYLES = {"yyyy-mm-dd": 1, "yyyy-mm-dd hh:mm:ss": 2}
CELLS_AT_ONCE = 200_000

Texts = Mapping[str, int]
"""The place of each in the workbook's list."""


def write_workbook(file: IO[bytes], table: Table, progress: Progress) -> None:
    if len(table) > MOST_ROWS or len(table.columns) > MOST_COLUMNS:
        raise InputError(f"A sheet holds {MOST_ROWS:,} rows at most. Write CSV or Parquet instead.")
    template, texts = _template(table)
    is_huge = len(table) * len(table.columns) > 30_000_000  # it may pass zip's usual 2 GB
    with template, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name in template.namelist():
            if name != SHEET:
                book.writestr(name, template.read(name))
        above, _, below = re.split("</?sheetData>", template.read(SHEET).decode())
        corner = f"{xl_col_to_name(len(table.columns) - 1)}{len(table) + 1}"
        above = re.sub('(?<=<dimension ref=")[^"]*', f"A1:{corner}", above)
        with book.open(SHEET, "w", force_zip64=is_huge) as sheet:
            sheet.write(f"{above}<sheetData>".encode())
            for rows in _rows(table, texts, progress):
                sheet.write(rows.encode())
            sheet.write(f"</sheetData>{below}".encode())


def _template(table: Table) -> tuple[zipfile.ZipFile, Texts]:
    """A workbook whose cells only serve to number the styles and texts, in order of first use."""
    columns = [table.column(name) for name in table.columns]
    texts = [*table.columns, *(t for c in columns for t in (*c.levels, *c.strays.values()))]
    places: dict[str, int] = {}
    with xlsxwriter.Workbook(buffer := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Data")
        sheet.set_column(0, len(columns) - 1, 14)
        for style, at in DATE_STYLES.items():
            sheet.write_blank(0, at, None, book.add_format({"num_format": style}))
        for at, text in enumerate(dict.fromkeys(text[:LONGEST_TEXT] for text in texts)):
            sheet.write_string(1 + at // MOST_COLUMNS, at % MOST_COLUMNS, text)
            places[text] = at
    return zipfile.ZipFile(buffer), {text: places[text[:LONGEST_TEXT]] for text in texts}


def _rows(table: Table, texts: Texts, progress: Progress) -> Iterator[str]:
    names = {xl_col_to_name(at): name for at, name in enumerate(table.columns)}
    header = (f'<c r="{at}1" t="s"><v>{texts[name]}</v></c>' for at, name in names.items())
    yield f'<row r="1">{"".join(header)}</row>'
    columns = {at: table.column(name) for at, name in names.items()}
    frame = pl.DataFrame({at: _values(column, texts) for at, column in columns.items()})
    cells = [_cell(at, column) for at, column in columns.items()]
    parts = pl.format('<row r="{}">', "row"), *cells, pl.lit("</row>")
    whole = pl.concat_str(parts, ignore_nulls=True).str.join()
    frame, step = frame.with_row_index("row", 2), max(CELLS_AT_ONCE // len(names), 1000)
    for start in range(0, len(frame), step):
        progress(start / len(frame))
        yield frame.slice(start, step).select(whole).item()


def _values(column: Column, texts: Texts) -> pl.Series:
    """Each cell's `number`, or else the place of its `text`."""
    numbers = pl.Series(column.values, nan_to_null=True)
    places = pl.repeat(None, len(numbers), dtype=pl.UInt32, eager=True)
    if column.kind == "text":
        levels = pl.Series([texts[level] for level in column.levels], dtype=pl.UInt32)
        numbers, places = places.cast(pl.Float64), levels.gather(numbers.cast(pl.UInt32))
    elif column.strays:
        places.scatter(list(column.strays), [texts[text] for text in column.strays.values()])
    if column.kind == "date":
        numbers += 25_568  # days from the end of 1899
        numbers += (numbers >= 60).cast(pl.Float64)  # spreadsheets count a leap day in 1900
    return pl.DataFrame({"number": numbers, "text": places}).to_struct()


def _cell(letters: str, column: Column) -> pl.Expr:
    """Null where it is empty."""
    number, text = (pl.col(letters).struct.field(name) for name in ("number", "text"))
    has_times = (
        column.kind == "date" and (pl.Series(column.values, nan_to_null=True) % 1 != 0).any()
    )
    style = f' s="{1 + has_times}"' * (column.kind == "date")

    def cell(attributes: str, value: pl.Expr) -> pl.Expr:
        return pl.format(f'<c r="{letters}{{}}"{attributes}><v>{{}}</v></c>', "row", value)

    error = pl.when(number.is_infinite()).then(cell(' t="e"', pl.lit("#DIV/0!")))
    return error.otherwise(cell(style, number)).fill_null(cell(' t="s"', text))

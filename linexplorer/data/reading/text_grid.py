"""From text to a grid: the first lines are studied, then all are split as fast as they allow."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import polars as pl

from linexplorer.data.reading.cells import MISSING, Row, is_missing, is_number
from linexplorer.data.reading.grid import (
    MAX_CELLS,
    Grid,
    check_size,
    frame_of,
    grid_from_rows,
    trimmed,
)
from linexplorer.data.reading.layout import Layout, find_layout
from linexplorer.data.reading.numbers import with_point
from linexplorer.data.reading.options import ReadOptions
from linexplorer.data.reading.splitting import Splitter, choose_splitter
from linexplorer.errors import InputError
from linexplorer.progress import Progress

SAMPLE_LINES = 300
SAMPLE_BYTES = 200_000
LAST_LINES = 30
PIECE = 1 << 18  # bytes that fit the cache
WORD_END = chr(ord(" ") - 1)
"""A control character that stands for the first space after a word."""

Schema = dict[str, type[pl.DataType]]

_has_plain_fraction = re.compile(r"-?\d+([.,])(?:\d\d?|\d{4,})").fullmatch


def grid_from_text(text: bytes, options: ReadOptions, progress: Progress) -> Grid:
    skipped = max((options.header_row or 1) - 1, options.corners[0])
    lines = _first_lines(text, skipped)[: options.last_row]
    splitter = choose_splitter(lines[skipped:] or lines, options.field_separator)
    if options.range:
        lines = _all_lines(text)
        return grid_from_rows(
            splitter.rows(lines), len(lines), options, splitter.separator, progress
        )
    numbered = list(splitter.numbered_rows(lines))
    rows = [row for _, row in numbered]
    layout = find_layout(rows, options.header_row, spaced=splitter.separator == " ")
    if layout.start >= len(rows):
        raise InputError("The file has no rows of data, only a header.")
    if len(text) / 4 * layout.width > MAX_CELLS:
        check_size(text.count(b"\n"), layout.width)
    progress(0.2)

    first_line, sample = numbered[layout.start][0], rows[layout.start :]
    grid = _split_by_polars(text, splitter, layout, first_line, sample, options)
    if grid is None:
        lines = _all_lines(text)[first_line:]
        cells = frame_of(splitter.rows(lines), len(lines), layout.width, progress)
        grid = Grid(cells, layout, splitter.separator)
    grid.first_line = first_line
    if options.last_row:
        grid.cells = grid.cells.head(options.last_row - layout.start)
    return grid


def _all_lines(text: bytes) -> list[str]:
    return text.decode().replace("\r\n", "\n").split("\n")


def _first_lines(text: bytes, skipped: int) -> list[str]:
    """Enough lines to get well into the table, however long the prose above it."""
    stream = io.BytesIO(text)
    lines = list(islice(stream, min(skipped, len(text))))
    count = size = 0
    for line in islice(stream, 20 * SAMPLE_LINES):
        lines.append(line)
        if not line.startswith(b"#") and re.search(rb"\d", line):
            count, size = count + 1, size + len(line)
        if count == SAMPLE_LINES or (size > SAMPLE_BYTES and count > 10):
            break
    return [line.decode().rstrip("\r\n") for line in lines]


def _last_lines(text: bytes, seen: int) -> list[str]:
    """Where a footer would be."""
    lines = text[-SAMPLE_BYTES:].decode(errors="ignore").splitlines()
    return lines[seen if len(text) <= SAMPLE_BYTES else 1 :][-LAST_LINES:]


def _split_by_polars(
    text: bytes,
    splitter: Splitter,
    layout: Layout,
    first_line: int,
    sample: Sequence[Row],
    options: ReadOptions,
) -> Grid | None:
    """The grid, or None where the rows are too irregular for polars to be trusted with them."""
    separator = splitter.separator
    if len(separator.encode()) > 1:
        return None
    if separator == " ":
        if any(len(row) != layout.width or " " in "".join(row) or not all(row) for row in sample):
            return None
        if b'"' in text and re.search(rb'[ \t\n][ \t]"', text):
            return None
    elif b'"' in text and f'{separator} "'.encode() in text:
        return None

    proved = _proved_marks(sample)
    marks = proved or ({".", ","} if separator == ";" else {"."})
    marks = marks | {options.decimal_mark} if options.decimal_mark else marks
    decimal = min(marks) if len(marks) == 1 and separator not in marks else None
    sample = [*sample, *splitter.rows(_last_lines(text, first_line + len(sample)))]
    typed = {} if options.types else _plain_numbers(sample, layout.width, decimal)
    if separator == " ":
        text = _with_word_ends(text)
    for at_once, nulls, numeric in _attempts(sample, typed):
        try:
            cells = _read(text, separator, layout.width, first_line, at_once, nulls, decimal)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
            continue
        is_ragged = separator == " " and _has_short_rows(cells)
        if nulls and (is_ragged or not _has_number(cells, numeric).all()):
            continue
        if is_ragged:
            return None
        if decimal == "," and pl.Float64 in cells.dtypes and _lost_points(text, first_line, cells):
            continue
        cells = _with_numbers(cells, numeric, decimal or ".")
        has_decimals = pl.Float64 in cells.dtypes
        if has_decimals and not proved and _has_comma_numbers(cells):
            continue  # 1.234 was taken for a fraction, but the commas may say otherwise
        return Grid(cells, layout, separator, decimal if has_decimals else None)
    return None


def _attempts(sample: Sequence[Row], typed: Schema) -> Iterator[tuple[Schema, str | None, Schema]]:
    """The columns to parse while splitting, their mark for missing, and those to parse after it.

    The quickest comes first, and the last leaves all as text.
    """
    cells = [[row[int(at)] for at in typed if int(at) < len(row)] for row in sample]
    marks = {cell for row in cells for cell in row if is_missing(cell)}
    marked = {str(at) for row in sample for at, cell in enumerate(row) if is_missing(cell)}
    unmarked = {name: kind for name, kind in typed.items() if name not in marked}
    if typed and not marks:
        yield typed, None, typed
    if typed and len(marks) < 2 and all({*row} - {"", *marks} for row in cells):
        yield typed, min(marks, default="NA"), typed
    if unmarked and marks:
        yield unmarked, None, typed
    if typed:
        yield {}, None, typed
    yield {}, None, {}


def _read(
    text: bytes,
    separator: str,
    width: int,
    first_line: int,
    typed: Schema,
    missing: str | None,
    decimal: str | None,
) -> pl.DataFrame:
    is_spaced = separator == " "
    cells = pl.read_csv(
        text,
        has_header=False,
        skip_lines=first_line,
        separator=WORD_END if is_spaced else separator,
        schema={str(at): typed.get(str(at), pl.String) for at in range(width + is_spaced)},
        null_values=dict.fromkeys(typed, missing) if missing else None,
        decimal_comma=decimal == ",",
        missing_columns="insert",
    )
    if not is_spaced:
        return trimmed(cells)
    # A quoted label may hold spaces, and those that end a line make one more field.
    cells = trimmed(cells.with_columns(pl.col(pl.String).str.replace_all(WORD_END, " ")))
    if cells[:, -1].is_not_null().any():
        raise pl.exceptions.ShapeError
    return cells[:, :-1]


def _proved_marks(sample: Sequence[Row]) -> set[str]:
    """The decimal marks without which some cell of the first rows would be no number."""
    proved = set()
    for cell in {cell for row in sample[:50] for cell in row if "." in cell or "," in cell}:
        if plain := _has_plain_fraction(cell):
            proved.add(plain[1])
        elif (by_point := is_number(cell, ".")) != is_number(cell, ","):
            proved.add("." if by_point else ",")
    return proved


def _plain_numbers(sample: Sequence[Row], width: int, decimal: str | None) -> Schema:
    """The columns in which the sample has bare numbers, and otherwise only missing values."""
    is_whole = re.compile(r"-?\d{1,18}").fullmatch
    is_real = re.compile(rf"[-+]?\d*[{decimal or '.'}]?\d+([eE][-+]?\d+)?").fullmatch
    schema: Schema = {}
    for at in range(width):
        cells = [row[at] for row in sample if at < len(row) and row[at]]
        cells = [cell for cell in cells if not is_missing(cell)]
        if cells and all(map(is_whole, cells)):
            schema[str(at)] = pl.Int64
        elif cells and decimal and all(map(is_real, cells)):
            schema[str(at)] = pl.Float64
    return schema


def _with_numbers(cells: pl.DataFrame, numeric: Schema, mark: str) -> pl.DataFrame:
    """Parses those of the columns that hold only numbers, and marks such as NA beside numbers.

    A row without any number keeps its marks, since they tell it from a blank line or a note.
    """
    texts = [name for name in numeric if cells[name].dtype == pl.String]
    if not texts:
        return cells
    parsed = cells.with_columns(
        with_point(pl.col(name), mark).cast(numeric[name], strict=False) for name in texts
    )
    has_number = _has_number(parsed, numeric)
    for name in texts:
        lost = parsed[name].is_null() & cells[name].is_not_null()
        if not (has_number.filter(lost) & cells[name].filter(lost).str.contains(MISSING)).all():
            parsed = parsed.with_columns(cells[name])
    return parsed


def _has_number(cells: pl.DataFrame, numeric: Schema) -> pl.Series:
    return cells.select(pl.any_horizontal(pl.col(list(numeric)).is_not_null())).to_series()


def _has_comma_numbers(cells: pl.DataFrame) -> bool:
    words = cells.select(pl.col(pl.String))
    return any(column.str.contains(r"\d,\d").any() for column in words)


def _lost_points(text: bytes, first_line: int, cells: pl.DataFrame) -> bool:
    """Among decimal commas polars takes 1.234 for a fraction, where it means a thousand."""
    start = sum(map(len, islice(io.BytesIO(text), first_line)))
    if text.find(b".", start) < 0:
        return False
    words = cells.select(pl.col(pl.String))
    kept = sum(int(column.str.count_matches(".", literal=True).sum()) for column in words)
    return text.count(b".", start) > kept


def _with_word_ends(text: bytes) -> bytes:
    """Polars can then split there, and skips the other spaces."""
    codes, marked = np.frombuffer(text.replace(b"\t", b" "), np.uint8), io.BytesIO()
    marked.write(text[:1])
    for start in range(0, len(codes), PIECE):
        piece = codes[start : start + PIECE + 1]
        marked.write(piece[1:] - ((piece[1:] == ord(" ")) & (piece[:-1] > ord(" "))))
    return marked.getvalue()


def _has_short_rows(cells: pl.DataFrame) -> bool:
    return cells[:, -1].null_count() != cells[:, 0].null_count()

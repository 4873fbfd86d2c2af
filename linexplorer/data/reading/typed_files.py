"""Files whose columns already have names and types: Parquet, SPSS and Stata."""

import io
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from linexplorer.data.frames import as_column
from linexplorer.data.placement import Form, Placement
from linexplorer.data.reading import readstat
from linexplorer.data.reading.columns import is_index
from linexplorer.data.reading.grid import MAX_CELLS, check_size
from linexplorer.data.reading.isolation import isolated
from linexplorer.data.reading.missing import ask_about_codes, ask_about_labelled, without_codes
from linexplorer.data.reading.numerals import dated
from linexplorer.data.reading.options import ReadOptions
from linexplorer.data.reading.retyping import retyped
from linexplorer.data.reading.source import damage_reported
from linexplorer.data.table import Column, Table
from linexplorer.errors import InputError
from linexplorer.progress import Progress
from linexplorer.wording import listing


def read_parquet(data: bytes, name: str, options: ReadOptions, progress: Progress) -> Table:
    with damage_reported(name, "a Parquet file"):
        frame = parquet_frame(data)
    return _table("parquet", frame, {}, options, progress)


def parquet_frame(data: bytes) -> pl.DataFrame:
    """Parquet can unpack to far more than its size, so its own count is checked first."""
    scan = pl.scan_parquet(io.BytesIO(data))
    check_size(scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
    return scan.collect()


def read_spss(data: bytes, name: str, options: ReadOptions, progress: Progress) -> Table:
    with damage_reported(name, "an SPSS file"):
        return _table("spss", *_with_labels("read_sav", data, options, progress), options, progress)


def read_stata(data: bytes, name: str, options: ReadOptions, progress: Progress) -> Table:
    with damage_reported(name, "a Stata file"):
        return _table(
            "stata", *_with_labels("read_dta", data, options, progress), options, progress
        )


def _with_labels(
    reader: str, data: bytes, options: ReadOptions, progress: Progress
) -> tuple[pl.DataFrame, Any]:
    arguments = reader, data, options.encoding, MAX_CELLS
    size, columns, labels = isolated(readstat.__file__, arguments, progress)
    check_size(*size)
    return pl.DataFrame(columns, strict=False), labels


def _table(
    form: Form,
    frame: pl.DataFrame,
    labels: Mapping[str, Mapping[Any, str]],
    options: ReadOptions,
    progress: Progress,
) -> Table:
    if frame.is_empty():
        raise InputError("The file has no rows of data.")
    columns, unusable, as_stored = {}, [], {}
    notes: list[str] = []
    for done, series in enumerate(frame):
        progress(0.5 + 0.5 * done / frame.width)
        name = series.name or f"V{done + 1}"
        stored = series
        if series.dtype == pl.String:
            series = series.str.strip_chars().replace(["", *options.missing_codes], None)
        try:
            column = as_column(name, series)
        except InputError:
            unusable.append(name)
            continue
        if column.kind == "number":
            column = _numbers(name, column, labels.get(name, {}), options)
        if not (options.missing_codes or options.types) and _is_as_stored(
            column, series, stored, labels.get(name, {})
        ):
            as_stored[name] = done
        is_pandas_index = name.startswith("__index_level_")
        columns[name] = replace(
            column, is_index=is_pandas_index or is_index(name, column, not done, True)
        )
    table = Table(columns)
    chosen = {table.find(name): kind for name, kind in options.column_types.items()}
    for name, column in columns.items():
        if (read := dated(name, column, chosen.get(name), notes)) is not column:
            as_stored.pop(name, None)
        columns[name] = retyped(name, read, chosen.get(name, read.kind), options)
    if unusable:
        notes.append(f"Left out {listing(unusable)}: not numbers, dates or text")
    return Table(columns, notes, placement=Placement(form, as_stored))


def _is_as_stored(
    column: Column, read: pl.Series, stored: pl.Series, labels: Mapping[Any, str]
) -> bool:
    """Whether it is what other readers give too, when they put labels in place of codes."""
    if labels:
        return column.kind == "text" and set(column.levels) <= set(labels.values())
    is_zoned = isinstance(stored.dtype, pl.Datetime) and stored.dtype.time_zone
    return stored.dtype != pl.Boolean and not is_zoned and (read is stored or read.equals(stored))


def _numbered(labels: Mapping[Any, str]) -> dict[float, str]:
    """Stata also labels its missing values, which are letters."""
    return {code: label for code, label in labels.items() if not isinstance(code, str)}


def _numbers(name: str, column: Column, labels: Mapping[Any, str], options: ReadOptions) -> Column:
    """A category if every value has a label, with its levels in the order of their codes.

    Labels on only some values, such as the ends of a scale, leave the column numeric.
    """
    values = without_codes(column.values, options)
    codes = np.unique(values[~np.isnan(values)]) if labels else values[:0]
    is_typed = options.column_types.get(name, "text") != "text"
    if not (len(codes) and all(code in labels for code in codes)) or is_typed:
        labelled = ask_about_labelled(name, values, _numbered(labels), options) if labels else None
        return Column(values, question=labelled or ask_about_codes(name, values, options))
    names = [labels[code].strip() for code in codes]
    levels = [
        n if names.count(n) == 1 else f"{n} ({c:g})" for n, c in zip(names, codes, strict=True)
    ]
    places = np.where(np.isnan(values), np.nan, np.searchsorted(codes, values))
    return Column(places, "text", tuple(levels), is_ordered=True)

"""Writes a table as CSV, xlsx or Parquet."""

from codecs import BOM_UTF8
from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np
import polars as pl

from linexplorer.analysis.influence import diagnostic_columns
from linexplorer.analysis.prediction import Prediction
from linexplorer.data.reading.retyping import spelled
from linexplorer.data.table import Column, Table
from linexplorer.errors import InputError
from linexplorer.export.atomic import replacing
from linexplorer.export.cells import as_text
from linexplorer.export.parquet import write_parquet
from linexplorer.fitting.fit import Fit
from linexplorer.progress import Progress, unwatched

DIAGNOSTICS = ("fitted", "residual", "leverage", "studentized", "cooks_distance", "dffits")


def with_diagnostics(table: Table, fit: Fit, progress: Progress = unwatched) -> Table:
    """They are empty in the rows that the fit did not use."""
    columns = {}
    for name, values in diagnostic_columns(fit, DIAGNOSTICS, progress).items():
        spread = np.full(len(table), np.nan)
        spread[fit.observations.rows] = values
        columns[name] = Column(spread, is_derived=True)
    return extended(table, columns)


def with_predictions(table: Table, prediction: Prediction) -> Table:
    columns = {f"predicted {prediction.scale}": Column(prediction.fit.copy())}
    columns |= {
        k: Column(getattr(prediction, k).copy()) for k in ("mean_low", "mean_high", "low", "high")
    }
    columns |= {name: Column(values.copy()) for name, values in prediction.raw.items()}
    flags = Column(prediction.extrapolated.astype(np.float64), "text", ("FALSE", "TRUE"))
    return extended(table, columns | {"extrapolated": flags})


def extended(table: Table, columns: Mapping[str, Column]) -> Table:
    return table.with_columns({table.unused_name(name): column for name, column in columns.items()})


def write_table(path: Path, table: Table, progress: Progress = unwatched) -> None:
    """The kind of file follows from the name's ending."""
    writers = {".csv": _csv, ".xlsx": _xlsx, ".parquet": _parquet}
    if path.suffix.lower() not in writers:
        raise InputError(f"End the name in one of {', '.join(writers)}, to say what to write.")
    with replacing(path) as file:
        writers[path.suffix.lower()](file, table, progress)


def _series(name: str, column: Column) -> pl.Series:
    values = pl.Series(name, column.values, nan_to_null=True)
    if column.kind == "text":
        return spelled(column).alias(name)
    if column.kind == "number":
        return values
    if (values.drop_nulls() % 1 == 0).all():
        return values.cast(pl.Int32, strict=False).cast(pl.Date)
    return (values * 86_400_000).round().cast(pl.Int64, strict=False).cast(pl.Datetime("ms"))


def _csv(file: IO[bytes], table: Table, progress: Progress) -> None:
    columns = {name: table.column(name) for name in table.columns}
    frame = pl.DataFrame([_for_csv(name, column) for name, column in columns.items()])
    texts = chain(columns, *map(_texts, columns.values()))
    file.write(b"" if all(map(str.isascii, texts)) else BOM_UTF8)  # or Excel garbles them
    for start in range(0, max(len(frame), 1), 50_000):
        progress(start / max(len(frame), 1))
        file.write(frame.slice(start, 50_000).write_csv(include_header=not start).encode())


def _for_csv(name: str, column: Column) -> pl.Series:
    series = _series(as_text(name), column)
    if column.strays:
        series = series.cast(pl.String).scatter(list(column.strays), list(column.strays.values()))
    elif column.kind == "number" and ((series % 1 == 0) & (series.abs() <= 2**53)).all():
        series = series.cast(pl.Int64)
    guarded = {text: as_text(text) for text in _texts(column) if as_text(text) != text}
    return series.replace(guarded) if guarded else series


def _texts(column: Column) -> set[str]:
    return {*column.levels, *column.strays.values()}


def _parquet(file: IO[bytes], table: Table, progress: Progress) -> None:
    columns = []
    for name in table.columns:
        column, series = table.column(name), _series(name, table.column(name))
        columns.append(series.cast(pl.Enum(column.levels)) if column.is_ordered else series)
    write_parquet(pl.DataFrame(columns), file, progress)


def _xlsx(file: IO[bytes], table: Table, progress: Progress) -> None:
    from linexplorer.export.workbook import write_workbook  # only this needs XlsxWriter

    write_workbook(file, table, progress)

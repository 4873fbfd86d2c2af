"""Tables from what Python users hold: data frames, dictionaries and arrays."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linexplorer.arrays import Matrix
from linexplorer.data.table import Column, Table
from linexplorer.errors import InputError


def as_table(data: Any) -> Table:
    """Takes a `Table`, a polars or pandas frame, or a dict of arrays.

    The values are copied, so that changing the original later cannot change a fit.
    """
    if isinstance(data, Table):
        return data
    if not (isinstance(data, Mapping) or hasattr(data, "columns")):
        raise InputError(f"Give a table, a data frame or a dict of arrays, not {type(data)}.")
    names: Iterable[Any] = data if isinstance(data, Mapping) else data.columns
    return Table({str(name): _column(str(name), data[name]) for name in names})


def matrix_table(x: ArrayLike) -> dict[str, Column]:
    """The columns of an array, named x1, x2, …; or those of a data frame, under their names."""
    if hasattr(x, "columns"):
        table = as_table(x)
        return {name: table.column(name) for name in table.columns}
    matrix = numbers(x, "X")
    if matrix.ndim not in (1, 2):
        raise InputError(f"X must have one or two dimensions, not the shape {matrix.shape}.")
    matrix = matrix[:, None] if matrix.ndim == 1 else matrix
    columns = np.empty(matrix.shape[::-1])
    step = 30_000 // max(matrix.shape[1], 1) + 1  # transposing is quicker in pieces that fit cache
    for start in range(0, len(matrix), step):
        columns[:, start : start + step] = matrix[start : start + step].T
    return {f"x{j}": Column(values) for j, values in enumerate(columns, 1)}


def numbers(values: ArrayLike, name: str) -> Matrix:
    try:
        if np.iscomplexobj(values):
            raise TypeError
        if np.ma.isMaskedArray(values):
            values = np.ma.filled(np.ma.asarray(values).astype(np.float64), np.nan)
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a rectangular array of real numbers.") from None


def _column(name: str, values: Any) -> Column:
    if np.ndim(values) != 1 if not hasattr(values, "shape") else len(values.shape) != 1:
        raise InputError(f"Column “{name}” is not a one-dimensional array.")
    if isinstance(dtype := getattr(values, "dtype", None), np.dtype) and dtype.kind in "fiuc":
        return Column(numbers(values, f"Column “{name}”").copy())
    if hasattr(values, "cat") and hasattr(values.cat, "categories"):  # pandas keeps their order
        codes = np.asarray(values.cat.codes, dtype=np.float64)
        levels = [str(level) for level in values.cat.categories]
        return Column(np.where(codes < 0, np.nan, codes), "text", levels)
    return _through_polars(name, values)


def _through_polars(name: str, values: Any) -> Column:
    import polars as pl

    from linexplorer.data.levels import sorted_levels

    if hasattr(values, "isna") and values.dtype.kind != "M":  # pandas has its own missing values
        values = values.to_numpy(dtype=object, na_value=None)
    elif hasattr(values, "isna"):
        values = values.dt.tz_localize(None).to_numpy()
    if isinstance(values, np.ndarray) and values.dtype.kind == "M":
        return Column((values - np.datetime64(0, "s")) / np.timedelta64(1, "D"), "date")
    if isinstance(values, np.ndarray) and values.dtype == object:
        values = values.tolist()
    if isinstance(values, list | tuple):
        values = [None if value != value else value for value in values]
    series = pl.Series(values, strict=False)
    if series.dtype in (pl.Date, pl.Datetime):
        local = series.cast(pl.Datetime) if series.dtype == pl.Date else series
        return _through_polars(name, local.dt.replace_time_zone(None).to_numpy())
    if series.dtype.is_numeric() or series.dtype == pl.Null:
        return Column(series.cast(pl.Float64).to_numpy(writable=True).copy())
    if series.dtype == pl.Boolean:
        return Column(series.cast(pl.Float64).to_numpy(writable=True), "text", ["FALSE", "TRUE"])
    if series.dtype not in (pl.String, pl.Categorical, pl.Enum):
        raise InputError(f"Column “{name}” holds {series.dtype}: not numbers, dates or text.")
    if isinstance(series.dtype, pl.Enum):
        levels = series.dtype.categories.to_list()
    else:
        levels = sorted_levels(series.cast(pl.String).drop_nulls().unique()).to_list()
    codes = series.cast(pl.String).cast(pl.Enum(levels)).to_physical()
    return Column(codes.cast(pl.Float64).to_numpy(writable=True), "text", levels)

"""Tables from what Python users hold: data frames, dictionaries and arrays."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linexplorer.arrays import Matrix, Vector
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
    return Table({str(name): as_column(str(name), data[name]) for name in names})


def as_rows(x: ArrayLike, y: ArrayLike | None = None) -> Matrix:
    """A copy of the columns of X, and then of y, each as a contiguous row."""
    matrix = numbers(x, "X")
    if matrix.ndim not in (1, 2):
        raise InputError(f"X must have one or two dimensions, not the shape {matrix.shape}.")
    matrix = matrix[:, None] if matrix.ndim == 1 else matrix
    n, p = matrix.shape
    rows = np.empty((p + (y is not None), n))
    step = max(30_000 // (p + 1), 512)  # transposing is quicker in pieces that fit the cache
    for start in range(0, n, step):
        rows[:p, start : start + step] = matrix[start : start + step].T
    if y is not None:
        if len(response := as_vector(y, "y")) != n:
            raise InputError(f"X and y differ in length: {n:,} and {len(response):,} rows.")
        rows[p] = response
    return rows


def as_vector(values: ArrayLike, name: str) -> Vector:
    vector = numbers(values, name)
    if vector.ndim != 1 and vector.shape[1:] != (1,):
        raise InputError(f"{name} must have one value for each row, not the shape {vector.shape}.")
    return vector.reshape(-1)


def table_of_rows(names: Sequence[str] | None, rows: Matrix) -> Table:
    return Table(dict(zip(names or numbered(len(rows)), map(Column, rows), strict=True)))


def numbered(count: int) -> list[str]:
    return [f"x{j}" for j in range(1, count + 1)]


def numbers(values: ArrayLike, name: str) -> Matrix:
    if type(values) is np.ndarray and values.dtype == np.float64:
        return values
    try:
        if np.iscomplexobj(values):
            raise TypeError
        if np.ma.isMaskedArray(values):
            values = np.ma.filled(np.ma.asarray(values).astype(np.float64), np.nan)
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a rectangular array of real numbers.") from None


def as_column(name: str, values: Any) -> Column:
    if np.ndim(values) != 1 if not hasattr(values, "shape") else len(values.shape) != 1:
        raise InputError(f"Column “{name}” is not a one-dimensional array.")
    if isinstance(dtype := getattr(values, "dtype", None), np.dtype) and dtype.kind in "fiuc":
        return Column(numbers(values, f"Column “{name}”").copy())
    if hasattr(values, "cat") and hasattr(values.cat, "categories"):  # pandas keeps their order
        codes = np.asarray(values.cat.codes, dtype=np.float64)
        levels = tuple(map(str, values.cat.categories))
        return Column(np.where(codes < 0, np.nan, codes), "text", levels, is_ordered=True)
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
    is_ordered = isinstance(series.dtype, pl.Enum)
    return Column(codes.cast(pl.Float64).to_numpy(), "text", tuple(levels), is_ordered=is_ordered)

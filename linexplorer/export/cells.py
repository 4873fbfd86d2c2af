"""Text and tables on their way to a spreadsheet."""

import re
from pathlib import Path

import numpy as np

from linexplorer.analysis.prediction import Prediction
from linexplorer.data.table import Table
from linexplorer.errors import InputError

_NUMBER = re.compile(r"[-+−]?[\d.,]+(e[-+−]?\d+)?")


def as_cell(text: str) -> str:
    """A number as spreadsheets read it, and other text so that they never run it.

    >>> as_cell("−1,234.5"), as_cell("=1+1")
    ('-1234.5', "'=1+1")
    """
    if _NUMBER.fullmatch(text):
        return text.replace("−", "-").replace(",", "")
    return as_text(" ".join(text.split()))


def as_text(text: str) -> str:
    return "'" + text if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def write_predictions(path: Path, new: Table, prediction: Prediction) -> None:
    """The new rows as CSV, with their predictions in further columns."""
    import polars as pl

    series = []
    for name in new.columns:
        column = new.column(name)
        values = pl.Series(as_text(name), column.values, nan_to_null=True)
        if column.kind != "number":
            found = np.unique(column.values[~np.isnan(column.values)]).tolist()
            texts = [as_text(column.spell(value)) for value in found]
            values = values.replace_strict(found, texts, default=None, return_dtype=pl.String)
        series.append(values)
    predicted = new.unused_name(f"predicted {prediction.scale}")
    series.append(pl.Series(predicted, prediction.fit, nan_to_null=True))
    for key in ("mean_low", "mean_high", "low", "high", "extrapolated"):
        series.append(pl.Series(new.unused_name(key), getattr(prediction, key), nan_to_null=True))
    try:
        pl.DataFrame(series).write_csv(path)
    except OSError as error:
        raise InputError(f"{path.name} could not be written: {error}") from None

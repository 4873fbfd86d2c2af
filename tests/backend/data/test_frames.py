import datetime as dt

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal

from linexplorer.data.frames import as_table

DATA = {
    "n": [1, None, 3],
    "word": ["b", "A", None],
    "flag": [True, False, None],
    "when": [dt.datetime(1970, 1, 2, 12), None, dt.datetime(1970, 1, 1)],
    "day": [dt.date(1970, 1, 11), dt.date(1970, 1, 1), None],
}


@pytest.mark.parametrize(
    "make", [dict, pl.DataFrame, pd.DataFrame, lambda d: pd.DataFrame(d).convert_dtypes()]
)
def test_every_kind_of_frame_gives_the_same_table(make):
    table = as_table(make(DATA))
    assert_array_equal(table["n"], [1, np.nan, 3])
    assert table["word"].tolist() == ["b", "A", None]
    assert list(table.column("word").levels) == ["A", "b"]
    assert table["flag"].tolist() == ["TRUE", "FALSE", None]
    assert_array_equal(table["when"], [1.5, np.nan, 0])
    assert_array_equal(table["day"], [10, 0, np.nan])


@pytest.mark.parametrize(
    "column",
    [
        pd.Series(pd.Categorical(["hi", "lo"], ["lo", "hi"])),
        pl.Series(["hi", "lo"], dtype=pl.Enum(["lo", "hi"])),
    ],
)
def test_declared_categories_keep_their_order(column):
    table = as_table({"g": column})
    assert list(table.column("g").levels) == ["lo", "hi"]
    assert table["g"].tolist() == ["hi", "lo"]

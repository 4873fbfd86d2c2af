import datetime as dt

import numpy as np
import openpyxl
import pytest

import linexplorer as lx
from linexplorer.data.table import Column, Table
from linexplorer.export.table_files import write_table


def written(path, columns):
    write_table(path, Table(columns))
    book = openpyxl.load_workbook(path, read_only=True)
    rows = list(book.active.values)
    book.close()
    return rows


def test_every_kind_of_cell_is_read_back_by_another_library(tmp_path):
    texts = "=1+1", " <a> & {b} ", "é\n"
    columns = {
        "x & y": Column(np.array([0.1 + 0.2, -1e-300, np.inf, np.nan, np.nan]), strays={3: "<LOD"}),
        "g": Column(np.array([2, 0, 1, np.nan, 0]), "text", texts),
        "day": Column(np.array([0, 19782, -25567, np.nan, 1]), "date"),
        "time": Column(np.array([0.5, np.nan, 1, 2, 3]), "date"),
    }
    day = dt.datetime
    assert written(tmp_path / "a.xlsx", columns) == [
        ("x & y", "g", "day", "time"),
        (0.1 + 0.2, texts[2], day(1970, 1, 1), day(1970, 1, 1, 12)),
        (-1e-300, texts[0], day(2024, 2, 29), None),
        ("#DIV/0!", texts[1], day(1900, 1, 1), day(1970, 1, 2)),
        ("<LOD", None, None, day(1970, 1, 3)),
        (None, texts[0], day(1970, 1, 2), day(1970, 1, 4)),
    ]


def test_a_table_without_rows_keeps_its_names(tmp_path):
    assert written(tmp_path / "a.xlsx", {"x": Column(np.empty(0))}) == [("x",)]


@pytest.mark.parametrize(("rows", "width"), [(1100, 210), (20_100, 1)])
def test_large_tables_keep_every_digit_and_label(tmp_path, rows, width):
    rng = np.random.default_rng(rows)
    columns = {f"x{j}": Column(rng.normal(size=rows) * 10.0 ** (j % 30)) for j in range(width)}
    names = tuple(f"row {k:05}" for k in range(rows))
    table = Table(columns | {"g": Column(rng.permutation(rows).astype(float), "text", names)})
    write_table(path := tmp_path / "a.xlsx", table)
    again = lx.read_table(path)
    assert again.column("g").levels == names
    for name in table.columns:
        assert np.array_equal(again.column(name).values, table.column(name).values)

"""What only appears after the rows that are studied, or in a later batch."""

import numpy as np
import pytest
import xlsxwriter

import linexplorer as lx
from linexplorer.data.reading import grid, read_content

ROWS, LATE = 1000, 700
X = np.arange(ROWS) + 0.25


def read(changes, form="{x},{y}", end=""):
    lines = [form.format(x=x, y=2 * x) for x in X]
    for at, line in changes.items():
        lines[at] = line
    text = "\n".join([form.format(x="x", y="y"), *lines, end])
    return read_content((text.replace(".", ",") if ";" in form else text).encode(), "Text")


@pytest.mark.parametrize("row", [3, LATE, ROWS - 1])
@pytest.mark.parametrize("line", ["NA,1.5", "NA,NA", "<LOD,1.5", "-,1.5"])
def test_a_mark_or_a_stray_is_one_missing_value(row, line):
    table = read({row: line})
    np.testing.assert_array_equal(table["x"], np.where(np.arange(ROWS) == row, np.nan, X))
    assert table.column("x").strays == ({row: "<LOD"} if "LOD" in line else {})


def test_a_late_point_among_decimal_commas_still_means_thousands():
    lines = ["x;y", *(f"{k},25;{k},5" for k in range(ROWS))]
    lines[3], lines[LATE + 1] = "NA;1,5", "1.234;1,5"
    assert read_content("\n".join(lines).encode(), "Text")["x"][LATE] == 1234


@pytest.mark.parametrize("form", ["{x},{y}", "{x};{y}", "{x:>10}{y:>12} "])
@pytest.mark.parametrize("end", ["", "\nSource: a survey of many people\n"])
def test_a_footer_leaves_the_numbers_alone(form, end):
    table = read({}, form, end)
    assert np.array_equal([table["x"], table["y"]], [X, 2 * X])
    assert ("Skipped 1 row below the table" in table.notes) == bool(end)


def test_a_sheets_column_may_turn_to_text_in_a_later_batch(tmp_path, monkeypatch):
    monkeypatch.setattr(grid, "BATCH", 100)
    x = X + 1e-3 * np.arange(ROWS)
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["x", "y"])
        sheet.write_column(1, 0, x)
        sheet.write_column(201, 1, X[200:])
        sheet.write(LATE + 1, 0, "<LOD")
    table = lx.read_table(path)
    np.testing.assert_allclose(table["x"], np.where(np.arange(ROWS) == LATE, np.nan, x), 1e-15)
    np.testing.assert_array_equal(table["y"], np.where(np.arange(ROWS) < 200, np.nan, X))
    assert table.column("x").strays == {LATE: "<LOD"}


@pytest.mark.parametrize("line", ['1.5 "New York" 3', "1.5 Rome 3  ", "1.5\tRome\t3\r"])
def test_a_late_line_may_use_spaces_otherwise(line):
    table = read({LATE: line}, "{x} g {y}")
    assert (table["x"][LATE], table["y"][LATE]) == (1.5, 3)
    assert table["g"][LATE] in ("New York", "Rome")

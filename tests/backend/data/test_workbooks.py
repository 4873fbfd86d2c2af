"""Spreadsheets, Parquet, SPSS and Stata, written here by other libraries than those that read."""

import datetime as dt
import gzip
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest
import xlsxwriter
import xlwt
from numpy.testing import assert_array_equal

import linexplorer as lx
from linexplorer.data.reading import source

ROWS = [
    ["Yield by week"],
    [],
    [None, "day", "plot", "share", "kg"],
    [None, dt.date(2024, 3, 4), "north", "42.1%", 1.234],
    [None, dt.date(2024, 3, 11), "south", "7%", 2.345],
    [None, dt.date(2024, 3, 18), "north", "100%", 3.456],
    [None, dt.date(2024, 3, 25), "south", "0.5%", 4.567],
    [None, "Total", None, None, 11.602],
]


def cells(rows):
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            if isinstance(cell, str) and cell.endswith("%"):
                yield i, j, round(float(cell[:-1]) / 100, 6), "0.0%"
            elif cell is not None:
                yield i, j, cell, "yyyy-mm-dd" if isinstance(cell, dt.date) else "General"


def write_xlsx(path, sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for i, j, value, shown in cells(rows):
                sheet.write(i, j, value, book.add_format({"num_format": shown}))


def write_xls(path, sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for i, j, value, shown in cells(rows):
            sheet.write(i, j, value, xlwt.easyxf(num_format_str=shown))
    book.save(path)


def write_ods(path, sheets, spans=None):
    def cell(value, shown):
        if isinstance(value, str):
            return f'office:value-type="string"><text:p>{value}</text:p>'
        if isinstance(value, dt.date):
            return f'office:value-type="date" office:date-value="{value}">'
        kind = "percentage" if "%" in shown else "float"
        return f'office:value-type="{kind}" office:value="{value}">'

    body = ""
    for name, rows in sheets.items():
        grid = [[">"] * max(len(row), 1) for row in rows]
        for i, j, value, shown in cells(rows):
            grid[i][j] = cell(value, shown)
        for (i, j), span in (spans or {}).items():
            grid[i][j] = f'table:number-rows-spanned="{span}" {grid[i][j]}'
        lines = ("".join(f"<table:table-cell {c}</table:table-cell>" for c in r) for r in grid)
        lines = "".join(f"<table:table-row>{line}</table:table-row>" for line in lines)
        body += f'<table:table table:name="{name}">{lines}</table:table>'
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text"))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        content = f"<office:body><office:spreadsheet>{body}</office:spreadsheet></office:body>"
        root = "office:document-content"
        archive.writestr("content.xml", f"<{root} {spaces}>{content}</{root}>")


@pytest.fixture(params=[write_xlsx, write_xls, write_ods], ids=["xlsx", "xls", "ods"])
def workbook(request, tmp_path):
    def write(**sheets):
        request.param(path := str(tmp_path / "book"), sheets)
        return path

    return write


def test_a_sheet_reads_as_it_is_displayed(workbook):
    table = lx.read_table(workbook(About=[["Read me first"]], Yield=ROWS))
    assert list(table.columns) == ["day", "plot", "share", "kg"]
    assert table["share"].tolist() == [42.1, 7, 100, 0.5]
    assert table["kg"].tolist() == [1.234, 2.345, 3.456, 4.567]
    assert table.column("kg").question is None
    assert table.column("day").kind == "date"
    assert np.diff(table.column("day").values).tolist() == [7, 7, 7]
    assert "“Yield”" in "".join(table.notes)


def test_a_sheet_and_a_range_can_be_chosen(workbook):
    path = workbook(First=[["a", "b"], [1, 2], [3, 4]], Yield=ROWS)
    table = lx.read_table(path, sheet="yield", range="D3:E5")
    assert {name: table[name].tolist() for name in table.columns} == {
        "share": [42.1, 7],
        "kg": [1.234, 2.345],
    }
    with pytest.raises(lx.InputError, match="only “First” and “Yield”"):
        lx.read_table(path, sheet="Other")


def test_a_cell_merged_down_holds_for_all_its_rows(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "merged.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["plot", "kg"])
        sheet.write_column("B2", [1, 2, 4, 8, 16])
        sheet.merge_range("A2:A4", "north"), sheet.merge_range("A5:A6", "south")
    assert list(lx.read_table(path)["plot"]) == ["north"] * 3 + ["south"] * 2


def test_a_cell_merged_down_in_ods_holds_for_all_its_rows(tmp_path):
    rows = [["kg", "plot"], [1, "north"], [2, None], [4, "south"], [8, None]]
    write_ods(path := tmp_path / "merged.ods", {"Yield": rows}, spans={(1, 1): 2})
    assert list(lx.read_table(path)["plot"]) == ["north", "north", "south", None]


def test_formatting_far_from_the_table_does_not_count(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "bold.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["kg", 1, 2, 4])
        sheet.write_blank(1_048_575, 300, None, book.add_format({"bold": True}))
    assert lx.read_table(path)["kg"].tolist() == [1, 2, 4]


def test_a_damaged_workbook_is_named(tmp_path):
    write_xlsx(path := tmp_path / "cut.xlsx", {"Yield": ROWS})
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(lx.InputError, match=r"cut\.xlsx"):
        lx.read_table(path)


def test_a_sheet_that_spans_too_much_is_refused(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, 1), sheet.write(999_999, 9_999, 1)
    with pytest.raises(lx.InputError, match="10000000000 cells"):
        lx.read_table(path)


def test_what_an_archive_unpacks_to_counts_against_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 100_000)
    write_xlsx(
        book := tmp_path / "a.xlsx", {"Long": [["same text " * 3000 + str(k)] for k in range(9)]}
    )
    (packed := tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"1,2\n" * 100_000))
    for path in (book, packed):
        assert path.stat().st_size < 100_000
        with pytest.raises(lx.InputError, match="limit"):
            lx.read_table(path)


def test_parquet_keeps_its_types(tmp_path):
    frame = pl.DataFrame(
        {
            "x": [0.1, None, 1e300],
            "code": ["01", "02", None],
            "day": [dt.date(1970, 1, 2), None, dt.date(1970, 1, 12)],
            "nested": [[1], [2], [3]],
        }
    )
    frame.write_parquet(path := tmp_path / "t.parquet")
    table = lx.read_table(path)
    assert_array_equal(table["x"], [0.1, np.nan, 1e300])
    assert table.column("code").levels == ("01", "02")
    assert_array_equal(table.column("day").values, [1, np.nan, 11])
    assert table.notes == ("Left out nested: not numbers, dates or text",)


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_value_labels_become_levels_in_the_order_of_their_codes(tmp_path, write):
    frame = pd.DataFrame({"dose": [3, 1, 2, 1], "score": [1, 4, 7, 2], "y": [0.5, None, 2, 3]})
    labels = {"dose": {1: "low", 2: "medium", 3: "high"}, "score": {1: "never", 7: "always"}}
    write(frame, str(path := tmp_path / "survey"), variable_value_labels=labels)
    table = lx.read_table(path)
    assert table.column("dose").levels == ("low", "medium", "high")
    assert list(table["dose"]) == ["high", "low", "medium", "low"]
    assert table["score"].tolist() == [1, 4, 7, 2]
    assert_array_equal(table["y"], [0.5, np.nan, 2, 3])


def test_a_labelled_code_beyond_the_other_values_is_asked_about(tmp_path):
    frame, path = pd.DataFrame({"age": [23, 99, 41, 78]}), str(tmp_path / "survey.dta")
    pyreadstat.write_dta(frame, path, variable_value_labels={"age": {99: "Refused"}})
    with pytest.raises(lx.InputError, match=r"99 is labelled “Refused”.*--missing='99'"):
        lx.read_table(path)["age"]
    assert_array_equal(lx.read_table(path, missing="99")["age"], [23, np.nan, 41, 78])
    assert lx.read_table(path, missing="not 99")["age"][1] == 99


@pytest.mark.parametrize("engine", ["xlsxwriter", "openpyxl"])
def test_formulas_that_were_never_worked_out_are_missing_and_not_zero(tmp_path, engine):
    frame = pd.DataFrame({"x": [1, 2, 3, 4], "y": [2, "=A3*2", "=A4*2", 0]})
    frame.to_excel(path := tmp_path / "a.xlsx", index=False, engine=engine)
    table = lx.read_table(path)
    assert_array_equal(table["y"], [2, np.nan, np.nan, 0])
    assert "2 formulas, from B3" in table.notes[0]


def test_stored_results_and_negative_durations_are_read(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet, hours = book.add_worksheet(), book.add_format({"num_format": "[h]:mm"})
        sheet.write_row(0, 0, ["t", "y"])
        for row, t in enumerate([-1.5, 30.25, -0.25]):
            sheet.write(row + 1, 0, t / 24, hours)
            sheet.write_formula(row + 1, 1, f"={row}", value=row)
    table = lx.read_table(path)
    assert_array_equal([table["t"], table["y"]], [[-1.5, 30.25, -0.25], [0, 1, 2]])

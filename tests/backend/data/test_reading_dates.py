"""Dates in all their spellings, and what only looks like one."""

import datetime as dt

import numpy as np
import polars as pl
import pytest

from linexplorer import read_table
from linexplorer.document import cells, columns, linx
from linexplorer.document.opening import open_path
from linexplorer.document.source import Origin
from linexplorer.errors import AmbiguousInput


def text_of(written, name="d"):
    rows = (f"{cell};{k * k}.5\n" for k, cell in enumerate(written.split("|")))
    return f"{name};y\n{''.join(rows)}"


def shown(table, name="d"):
    column = table.certain(name)
    return "|".join("" if np.isnan(value) else column.spell(value) for value in column.values)


@pytest.fixture
def file(tmp_path):
    def write(written, name="d", file_name="a.csv"):
        (path := tmp_path / file_name).write_text(text_of(written, name))
        return path

    return write


SPELLINGS = {
    "Jan-20|Feb-20|Apr-20": "2020-01-01|2020-02-01|2020-04-01",
    "Jan-98|Jan-99|Jan-00": "1998-01-01|1999-01-01|2000-01-01",
    "févr.-20|Mrz 20|maj-20": "2020-02-01|2020-03-01|2020-05-01",
    "20-Dec|21-Jan": "2020-12-01|2021-01-01",
    "2024-Q1|Q2 2024|2024q3|4Q2024": "2024-01-01|2024-04-01|2024-07-01|2024-10-01",
    "2024-W05|2020W53|2025-W01-2": "2024-01-29|2020-12-28|2024-12-31",
    "2024M01|2024m2": "2024-01-01|2024-02-01",
    "2024-01-15 08:30 EST|2024-07-15 8:30 PM CEST": "2024-01-15 13:30:00|2024-07-15 18:30:00",
    "2024-01-15 08:30 IST|2024-01-16 09:00 IST": "2024-01-15 08:30:00|2024-01-16 09:00:00",
    "2024-01-15 0:00 GMT|2024-01-16 0:00 GMT|2024-07-16 0:00 IST": "2024-01-15|2024-01-16|",
    "2024/01/15 8:30 a.m. GMT+1|2024-01-15T03:30-03:30": "2024-01-15 07:30:00|2024-01-15 07:00:00",
    "Tue Jan  2 08:30:00 EST 2024|15JAN2024:08:30:00": "2024-01-02 13:30:00|2024-01-15 08:30:00",
    "20240115T083000Z|2024-01-15 09": "2024-01-15 08:30:00|2024-01-15 09:00:00",
    "15.1.2024 8.30.00|15.1.24 9:00:01:900": "2024-01-15 08:30:00|2024-01-15 09:00:02",
    "lunes, 15 de enero de 2024|Di, 16.01.2024": "2024-01-15|2024-01-16",
    "Gen 1|Gen 2|Gen 3": "Gen 1|Gen 2|Gen 3",
    "Q1|Q2|W05": "Q1|Q2|W05",
    "8:30 EST|9:30 PM EST": "8.5|21.5",
    "8:30 EST|9:30 CET": "8:30 EST|9:30 CET",
}


@pytest.mark.parametrize(("written", "expected"), SPELLINGS.items())
def test_spelling(read, written, expected):
    assert shown(read(text_of(written))) == expected


@pytest.mark.parametrize("form", ["%b-%d", "%d-%b"])
@pytest.mark.parametrize(("step", "count"), [(1, 5), (1, 365), (7, 52)])
def test_days_without_a_year_are_not_taken_for_months(read, form, step, count):
    days = (dt.date(2023, 1, 1) + dt.timedelta(step * k) for k in range(count))
    with pytest.raises(AmbiguousInput, match="year is not given"):
        read(text_of("|".join(day.strftime(form) for day in days)))["d"]


def test_shuffled_months_are_months(read):
    months = [f"{dt.date(2018 + k // 12, k % 12 + 1, 1):%b-%y}" for k in range(60)]
    table = read(text_of("|".join(np.random.default_rng(0).permutation(months))))
    assert min(shown(table).split("|")) == "2018-01-01"


def test_each_answer_about_a_year_settles_it_with_or_without_the_file(file):
    source = open_path(path := file("Jan-15|Jan-16"), None)[0].source
    question = source.table.column("d").question
    for (_, value), expected in zip(
        question.answers, ["2015-01-01|2016-01-01", "Jan-15|Jan-16"], strict=True
    ):
        assert shown(read_table(path, types=value)) == expected
        assert shown(source.answered(question, value).table) == expected


@pytest.mark.parametrize(
    ("name", "written", "expected"),
    [
        ("Date", "45322|45323.5", "2024-01-31|2024-02-01 12:00:00"),
        ("date_of_birth", "14611|36526|36527", "1940-01-01|2000-01-01|2000-01-02"),
        ("OrderDate", "20240131|20240201", "2024-01-31|2024-02-01"),
        ("MESS_DATUM", "2024013123|2024020100", "2024-01-31 23:00:00|2024-02-01"),
        ("month", "202401|202402", "2024-01-01|2024-02-01"),
        ("time", "45322.3541666667|45323", "2024-01-31 08:30:00|2024-02-01"),
    ],
)
def test_numbers_under_the_name_of_a_date(read, name, written, expected):
    table = read(text_of(written, name))
    assert shown(table, name) == expected
    assert f"“{name}” for dates" in table.notes[-1]
    assert shown(read(text_of(written, name), types=f"{name}=number"), name) == written


@pytest.mark.parametrize(
    ("name", "written"),
    [
        *(
            (name, "45322|45400|46000")
            for name in ("salary", "id", "days", "update", "paid to date")
        ),
        ("invoice no", "20240101|20240102|20240103"),
        ("revenue", "20240131|20245201|20240305"),
        ("year", "2020|2021|2022"),
        ("date", "1|2|3"),
        ("timestamp", "1700000000|1800011500|1800011560"),
    ],
)
def test_ordinary_numbers_are_left_in_peace(read, name, written):
    table = read(text_of(written, name))
    assert (shown(table, name), table.notes) == (written, ())


@pytest.mark.parametrize(
    ("name", "written"), [("d", "20240131|20240201|20240202"), ("day", "45322|45323|45324")]
)
def test_likely_dates_get_a_note_and_can_be_chosen(read, name, written):
    table = read(text_of(written, name))
    assert shown(table, name) == written
    assert "2024-01-31, set its type to date" in table.notes[0]
    table = read(text_of(written, name), types=f"{name}=date")
    assert shown(table, name) == "2024-01-31|2024-02-01|2024-02-02"


def test_numbers_in_a_typed_file_become_dates_too(tmp_path):
    pl.DataFrame({"date": [20240131], "d": [45322]}).write_parquet(path := tmp_path / "a.parquet")
    table = read_table(path, types="d=date")
    assert shown(table, "date") == shown(table) == "2024-01-31"


def test_the_sheet_makes_dates_of_serials_and_of_their_edits(file, tmp_path):
    document, _ = open_path(file("45322|45323|45324"), "y ~ d")
    document = cells.with_cells(document, np.array([1]), {"d": np.array([45330.0])})
    linx.save(saved := tmp_path / "a.linx", columns.with_kind(document, "d", "date"), {})
    document, _ = open_path(saved, None)
    assert shown(document.table()) == "2024-01-31|2024-02-08|2024-02-02"


@pytest.mark.parametrize(
    ("name", "old", "types", "new", "expected"),
    [
        ("d", "45322|45323|45324", "d=date", "45330", "2024-02-08"),
        ("date", "45322|45323|45324", "date=number", "45330", "45330"),
        ("d", "Jan-20|Feb-20|Mar-20", None, "Jun-21", "2021-06-01"),
    ],
)
def test_rows_to_predict_have_dates_where_the_data_do(file, name, old, types, new, expected):
    source = Origin.of(file(old, name)).read({"types": types})
    assert shown(source.read_alike(file(new, name, "new.csv")), name) == expected

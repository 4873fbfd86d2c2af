import datetime as dt
import gzip
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import linexplorer as lx
from linexplorer.data.reading import source
from linexplorer.errors import AmbiguousInput

NAN = np.nan


@settings(max_examples=150)
@given(
    seed=st.integers(0, 999),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", "|.", ",,", " ."]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    above=st.sampled_from(
        [[], ["Field trial"], ["# made by a logger", "# twice a day"], ["Trial", ""]]
    ),
    below=st.sampled_from([[], [""], ["", "Source: our own measurements"]]),
    missing=st.sampled_from(["NA", "n/a", "-", "?"]),
    date_form=st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d-%b-%Y"]),
    quote_all=st.booleans(),
    packed=st.booleans(),
)
def test_any_mix_of_forms_reads_back_the_same(
    read, seed, marks, line_end, encoding, above, below, missing, date_form, quote_all, packed
):
    rng, (separator, decimal) = np.random.default_rng(seed), marks
    n = int(rng.integers(4, 30))
    sites, days = (
        rng.choice(["Köln", "Bern", "Orléans"], n),
        [18700, *rng.integers(18000, 19000, n - 1)],
    )
    x, y = rng.integers(-50, 5000, n), rng.normal(0, 30, n).round(2) + 0.0
    y[2] = NAN
    rows = [["site", "day", "x", "y"]]
    for site, day, whole, real in zip(sites, days, x, y, strict=True):
        date = (dt.date(1970, 1, 1) + dt.timedelta(int(day))).strftime(date_form)
        written = missing if np.isnan(real) else f"{real:.2f}".replace(".", decimal)
        rows.append([site, date, str(whole), written])
    lines = [
        separator.join(f'"{c}"' if quote_all or separator in c else c for c in row) for row in rows
    ]
    content = (line_end.join([*above, *lines, *below]) + line_end).encode(encoding)

    table = read(gzip.compress(content) if packed else content)
    assert table.columns == rows[0]
    for name, expected in zip(rows[0], [sites, days, x, y], strict=True):
        assert_array_equal(table[name], expected)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["$1,200.50", "($3.00)", "$7"], [1200.5, -3, 7]),
        (["42.1%", "−3%", "0.5%"], [42.1, -3, 0.5]),
        (["1.234,5", "2,25", "1 000,5"], [1234.5, 2.25, 1000.5]),
        (["0,215", "1,107", "2,001"], [0.215, 1.107, 2.001]),
        (["1e-3", " .5 ", "1.0D+02"], [0.001, 0.5, 100]),
        (["１.５", "2.5", "0.1"], [1.5, 2.5, 0.1]),
        (["0.1234567890123456789", "2", "3"], [0.1234567890123456789, 2, 3]),
        (["2021-03-14 12:00", "1970-01-02", "1 Jan 1970"], [18700.5, 1, 0]),
    ],
)
def test_numbers_and_dates_as_people_write_them(read, cells, values):
    table = read("k\tv\n" + "".join(f"{k}\t{cell}\n" for k, cell in zip("abc", cells, strict=True)))
    assert table["v"].tolist() == values


def test_stray_cells_are_kept_by_row_and_do_not_make_a_category(read):
    column = read("x,y\n1,2\n2,<LOD\n3,4.5\n4,5..1\n5,7\n").column("y")
    assert_array_equal(column.values, [2, NAN, 4.5, NAN, 7])
    assert column.strays == {1: "<LOD", 3: "5..1"}


def test_labels(read):
    table = read("g,y\n AA ,1\nAa,2\nNone,3\nNA,4\nA\u00a0B,5\nA B,6\n")
    assert table["g"].tolist() == ["AA", "Aa", "None", None, "A B", "A B"]
    assert "differ only in case" in table.notes[0]


def test_units_totals_and_repeated_names(read):
    table = read("Sales 2020\n\nshop,mass,mass\n,(kg),(kg)\na,1.5,2\nb,2.5,3\nc,3,4\nTotal,7,9\n")
    assert table.columns == ["shop", "mass", "mass_2"]
    assert (table["mass"].tolist(), table.column("mass").unit) == ([1.5, 2.5, 3], "kg")
    assert len(table.notes) == 4


def test_row_names_and_no_header(read):
    named = read('"x" "y"\n"Mazda RX4" 1 2\n"Valiant" 3 5\n"Duster 360" 4 9\n')
    assert (named.measurements, named.name_of_row(1)) == (["x", "y"], "Row 2 (Valiant)")
    assert read("1.5 2\n2.5 4\n3.5 7\n")["V2"].tolist() == [2, 4, 7]
    assert read("x,y\n1,5\n2,6\n3,9\n").measurements == ["x", "y"]


@pytest.mark.parametrize(
    ("cells", "answer", "values"),
    [
        (["1,234", "2,500", "7,125"], {"decimal": "comma"}, [1.234, 2.5, 7.125]),
        (["1,234", "2,500", "7,125"], {"decimal": "point"}, [1234, 2500, 7125]),
        (["03/04/1970", "01/02/1970", "05/01/1970"], {"date_order": "dmy"}, [92, 31, 4]),
        (["-999", "3", "-999"], {"missing": "-999"}, [NAN, 3, NAN]),
    ],
)
def test_what_is_ambiguous_is_asked_when_the_column_is_used(read, cells, answer, values):
    content = "k\tv\n" + "".join(f"{k}\t{cell}\n" for k, cell in zip((5, 3, 8), cells, strict=True))
    table = read(content)
    assert table["k"].tolist() == [5, 3, 8]
    with pytest.raises(AmbiguousInput, match="--" + next(iter(answer)).replace("_", "-")):
        lx.fit("k ~ v", table)
    assert_array_equal(read(content, **answer)["v"], values)


def test_options_overrule_the_guesses(read):
    content = "a:b\n1:2\nzip:y\n10115:3\n80331:4\n1:1\n".encode("cp1251")
    table = read(
        content, separator=":", header_row=3, last_row=5, types="zip=text", encoding="cp1251"
    )
    assert (table["zip"].tolist(), table["y"].tolist()) == (["10115", "80331"], [3, 4])


def test_what_comes_late_in_a_long_file_still_counts(read):
    table = read("x,y\n" + "".join(f"{k},{k % 7}\n" for k in range(3000)) + "3000.5,oops\n3001,2\n")
    assert (table["x"][3000], table.column("y").strays) == (3000.5, {3000: "oops"})


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"x,y\n1,2\n3,4\n")))
    assert lx.read_table("-")["y"].tolist() == [2, 4]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "empty"),
        (b"x,y\n", "only a header"),
        (b"PK\x03\x04....", "workbook"),
        (bytes(range(256)) * 9, "binary"),
        (gzip.compress(b"x,y\n1,2\n" * 99)[:-12], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_gets_its_cause(read, content, cause):
    with pytest.raises(lx.InputError, match=cause):
        read(content)


def test_the_size_limit_counts_what_an_archive_unpacks_to(read, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 10_000)
    with pytest.raises(lx.InputError, match="unpacks to more than the limit"):
        read(gzip.compress(b"1,2\n" * 9000))


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from([*',;\t "#\n\n\n-.', "1", "2.5", "x", "NA", "Total", "3/4/05"]), max_size=25
    )
)
def test_any_text_gives_a_table_or_a_message(read, pieces):
    try:
        table = read("".join(pieces))
    except lx.InputError:
        return
    assert len(table)


@pytest.mark.parametrize("label", ["", "All stores"])
@pytest.mark.parametrize("margin", ["", ",", ",,"])
def test_a_margin_changes_nothing(read, margin, label):
    rows = [f"S{k},{k * k},{10 * k + 1}" for k in range(1, 7)]
    lines = ["Sales,,", "store,ads,sold", *rows, f"{label},91,216", ",,", "Source: finance,,"]
    table = read("\n".join(margin + line for line in lines))
    assert table.columns == ["store", "ads", "sold"]
    assert table["sold"].tolist() == [11, 21, 31, 41, 51, 61]


def test_names_that_repeat_under_headings_are_joined_with_them(read):
    table = read("store,2023,,2024,\n,ads,sold,ads,sold\na,1,2,3,4\nb,5,6,7,9\nc,2,2,1,0\n")
    assert table.columns == ["store", "2023 ads", "2023 sold", "2024 ads", "2024 sold"]
    assert table["2024 sold"].tolist() == [4, 9, 0]


def test_times_are_numbers_but_dilutions_are_labels(read):
    table = read(
        "at,lap,mix,y\n9:30 AM,1:07.5,1:10,1\n12:15 am,1:30,1:20,2\n1:00:36 PM,NA,1:40,4\n"
    )
    assert table["at"] == pytest.approx([9.5, 0.25, 13.01])
    assert_array_equal(table["lap"], [1.125, 1.5, NAN])
    assert table.column("mix").levels == ("1:10", "1:20", "1:40")

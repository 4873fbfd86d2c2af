"""Where the table is in a file, which rows are data, and what stays in doubt."""

import gzip
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from linexplorer.data.reading import read_table, source
from linexplorer.errors import InputError

NAN = math.nan
ABC = {"g": list("abc"), "x": [5, 4, 3]}


FORMS = {
    "one column of decimal commas": ("x\n1,5\n2,25\n", {"x": [1.5, 2.25]}),
    "one column of labels": ("city\nNew York\nSan Jose\n", {"city": ["New York", "San Jose"]}),
    "one column under a title": ("Results for 2020\nx\n1\n2\n", {"x": [1, 2]}),
    "spaces and decimal commas": ("x y\n1,5 2,5\n2,25 3\n", {"x": [1.5, 2.25], "y": [2.5, 3]}),
    "header in a comment": ("# x y\n1 2\n#3 9\n3 5\n", {"x": [1, 3], "y": [2, 5]}),
    "labels like comments": ("c,x\n#f00,2\n#0f0,5\n", {"c": ["#f00", "#0f0"], "x": [2, 5]}),
    "settings above": ("Rate,100\n\ng,x\na,1\nb,2\n", {"g": ["a", "b"], "x": [1, 2]}),
    "years as names": (
        "g,2019,2020\na,1500,1600\nb,1200,2400\n",
        {"g": ["a", "b"], "2019": [1500, 1200], "2020": [1600, 2400]},
    ),
    "1, 2, 3 as data": ("1,2,3\n4.5,5,6\n", {"V1": [1, 4.5], "V2": [2, 5], "V3": [3, 6]}),
    "stray in the first row": ("g,x\na,ND\nb,2\nc,3\n", {"g": list("abc"), "x": [NAN, 2, 3]}),
    "last row has only a label": ("g,x\na,1\nb,2\nc,\n", {"g": list("abc"), "x": [1, 2, NAN]}),
    "aligned, with a blank": (
        "city       pop  area\nNew York   8.4   783\nParis            105\nRome       2.8  1285\n",
        {"city": ["New York", "Paris", "Rome"], "pop": [8.4, NAN, 2.8], "area": [783, 105, 1285]},
    ),
    "runs of tabs": ("g\t\tx\na\t\t1\nlong one\t3\n", {"g": ["a", "long one"], "x": [1, 3]}),
    "markdown": ("| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 5 |\n", {"a": [1, 3], "b": [2, 5]}),
    "unclosed quote": ('g,x\n"a,1\nb,2\n', {"g": ["a", "b"], "x": [1, 2]}),
    "shifted row": ("x,y\n1,2\n1,234,5\n3,4\n5,6\n", {"x": [1, NAN, 3, 5], "y": [2, NAN, 4, 6]}),
    "second table": ("x,y\n1,2\n3,4\n\nu,v\n9,9\n", {"x": [1, 3], "y": [2, 4]}),
    "unlabelled sums": ("x,y\n1,2\n3,4\n5,7\n,13\n", {"x": [1, 3, 5], "y": [2, 4, 7]}),
    "sums by chance": ("x,y\n0,0\n1,2\n2,4\n3,6\n", {"x": [0, 1, 2, 3], "y": [0, 2, 4, 6]}),
    "subtotals": (
        "g,x\na,1\nb,2\nTotal,3\nc,4\nd,5\nTotal,9\n",
        {"g": list("abcd"), "x": [1, 2, 4, 5]},
    ),
    "a company called Total": (
        "g,x\nShell,2\nTotal,4\nBP,7\n",
        {"g": ["Shell", "Total", "BP"], "x": [2, 4, 7]},
    ),
    "and it comes last": (
        "g,x\nShell,38\nBP,24\nExxon,41\nTotal,26\n",
        {"g": ["Shell", "BP", "Exxon", "Total"], "x": [38, 24, 41, 26]},
    ),
    "a total of more than is listed": ("g,x\na,5\nb,4\nc,3\nTotal,20\n", ABC),
    "a total of rates": ("g,x\na,5\nb,4\nc,3\nTotal,4.2\n", ABC),
    "an average": ("g,x\na,5\nb,4\nc,3\nAverage,4\n", ABC),
    "a grade called Average": (
        "g,x\nGood,9\nPoor,2\nBad,1\nAverage,6\n",
        {"g": ["Good", "Poor", "Bad", "Average"], "x": [9, 2, 1, 6]},
    ),
    "numerals in a comment": (
        "# t 400 500\n1 2 3\n4 5 6\n",
        {"t": [1, 4], "400": [2, 5], "500": [3, 6]},
    ),
    "a numbered title in a comment": ("# Run 12\n1 2\n4 5\n", {"V1": [1, 4], "V2": [2, 5]}),
    "negative durations": (
        "t,y\n-1:30,1\n0:15,2\n-0:45,3\n",
        {"t": [-1.5, 0.25, -0.75], "y": [1, 2, 3]},
    ),
    "months in other languages": (
        "d;y\n3. März 1970 6:00;1\n1er février 1970;2\n5 de enero de 1970;3\n1-Okt-70;4\n",
        {"d": [61.25, 31, 4, 273], "y": [1, 2, 3, 4]},
    ),
    "an impossible time": (
        "d,y\n2/1/1970 6:00,1\n13/1/1970 6:99,2\n14/1/1970,3\n",
        {"d": [1.25, NAN, 13], "y": [1, 2, 3]},
    ),
    "wavelengths as names": (
        "g,400,450,500\na,1.5,2,3\nb,2,3,4.5\n",
        {"g": ["a", "b"], "400": [1.5, 2], "450": [2, 3], "500": [3, 4.5]},
    ),
    "whole numbers under a header": (
        "g,u,v,w\na,4,5,6\nb,2,3,4.5\n",
        {"g": ["a", "b"], "u": [4, 2], "v": [5, 3], "w": [6, 4.5]},
    ),
    "strays in the first two rows": (
        "x,y\nblank,2\nzero,3\n1,4\n2,5\n3,7\n",
        {"x": [NAN, NAN, 1, 2, 3], "y": [2, 3, 4, 5, 7]},
    ),
    "sets, not Septembers": (
        "g,x\nSet 2001,1\nSet 2002,3\n",
        {"g": ["Set 2001", "Set 2002"], "x": [1, 3]},
    ),
    "units that touch": ("t\n20°C\n21°C\n25 °C\n27°C\n30°C\n", {"t": [20, 21, 25, 27, 30]}),
    "accounting": (
        'x,y\n" $1,200.50 ",1\n $-   ,2\n $(4.00),4\n',
        {"x": [1200.5, 0, -4], "y": [1, 2, 4]},
    ),
    "francs": ("x\nFr. 12.50\nFr. 12.–\nFr. -3.10\n", {"x": [12.5, 12, -3.1]}),
    "debits and credits": (
        "a;b;c\n8,00 S;1,50 DR;2,00\n1.200,00 H;2,50 CR;3,00 CR\n",
        {"a": [-8, 1200], "b": [-1.5, 2.5], "c": [2, -3]},
    ),
    "millions": (
        "v,g,y\n1.25M,1B,1\n980K,1M,2\n",
        {"v": [1.25e6, 98e4], "g": ["1B", "1M"], "y": [1, 2]},
    ),
    "guarded numbers": ('x,y\n="01",\'1.5\n="02",\'2\n', {"x": [1, 2], "y": [1.5, 2]}),
    "durations": (
        "t,u,y\n0 days 01:30:00,8h30,1\n1 days 02:00:00,14h15,2\n",
        {"t": [1.5, 26], "u": [8.5, 14.25], "y": [1, 2]},
    ),
    "flags of a statistics office": (
        "g\t2020\t2021\na\t1.5 e\t2.5 p\nb\t: c\t3[1]\n",
        {"g": ["a", "b"], "2020": [1.5, NAN], "2021": [2.5, 3]},
    ),
    "no names for the first two columns": (
        ";;u;v\n2023;a;1;2\n2023;b;3;5\n________\nSource: us\n",
        {"V1": [2023, 2023], "V2": ["a", "b"], "u": [1, 3], "v": [2, 5]},
    ),
    "months as names": (
        "g,Jan 2020,Feb 2020\na,1,2\nb,3,5\n",
        {"g": ["a", "b"], "Jan 2020": [1, 3], "Feb 2020": [2, 5]},
    ),
    "a dash for a unit": ("g,x\n,-\na,5\nb,4\nc,3\n", ABC),
    "infinities": ("x,y\ninf,1\n-Inf,2\n3,3\n", {"x": [math.inf, -math.inf, 3], "y": [1, 2, 3]}),
    "times": (
        "t,u\n1969-12-31T18:00:00,1/13/1970 6:00 PM\n1970-01-02 12:00:00,1970-01-01T07:00+01:00\n",
        {"t": [-0.25, 1.5], "u": [12.75, 0.25]},
    ),
}


@pytest.mark.parametrize(("content", "expected"), FORMS.values(), ids=FORMS)
def test_form(read, content, expected):
    table = read(content)
    assert table.columns == list(expected)
    for name, values in expected.items():
        assert_array_equal(table[name], values)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    values=st.lists(st.floats(allow_nan=False), max_size=8),
    marks=st.sampled_from([",.", ";.", ";,", "\t,", " ."]),
    footer=st.sampled_from(["", "\nMeasured by us\n"]),
)
def test_doubles_read_back_exactly(read, values, marks, footer):
    values, (separator, decimal) = [0.5, *values], marks
    rows = [f"{at}{separator}{repr(v).replace('.', decimal)}\n" for at, v in enumerate(values)]
    table = read(f"k{separator}v\n{''.join(rows)}{footer}")
    assert table.column("v").values.tolist() == values


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["£", "°C", "µm²", "Größe", "€–É"])
def test_names_in_every_encoding(read, name, encoding):
    assert read(f"{name},y\n1,2\n3,4\n".encode(encoding)).columns == [name, "y"]


def test_a_late_point_among_decimal_commas_groups_thousands(read):
    assert read("x;y\n" + "1;2,5\n" * 1000 + "1;1.234\n")["y"][-1] == 1234


def test_a_late_decimal_comma_settles_an_earlier_column(read):
    assert read("x\ty\n" + "1.234\tNA\n" * 1000 + "2.500\t0,5\n")["x"][0] == 1234


@pytest.mark.parametrize(
    ("cells", "firsts"),
    [
        (["1.234", "2.500", "7.125"], [1.234, 1234]),
        (["02/01/70", "03/02/70", "01/03/70"], [1, 31]),
        (["-999", "3", "4", "-999"], [NAN, -999]),
    ],
)
def test_every_answer_settles_its_question(read, cells, firsts):
    content = "k;v\n" + "".join(f"{k};{cell}\n" for k, cell in enumerate(cells))
    question = read(content).column("v").question
    answered = [read(content, **{question.option: value})["v"][0] for _, value in question.answers]
    assert_array_equal(answered, firsts)


@pytest.mark.parametrize("twin", ["No.", "Ｎｏ"])
def test_labels_that_are_nearly_the_same_get_a_note(read, twin):
    assert f"“No”, “{twin}”" in read(f"g,x\nNo,1\nYes,2\n{twin},4\n").notes[0]


def test_na_can_be_kept_as_a_label(read):
    assert read("g,x\nNA,1\nZA,2\n", missing="not NA")["g"].tolist() == ["NA", "ZA"]


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [("", "312", True), ("ID", "312", True), ("id", "112", False), ("x", "123", False)],
)
def test_what_only_tells_rows_apart_is_an_index(read, name, cells, expected):
    table = read(f"{name},y\n" + "".join(f"{cell},0.5\n" for cell in cells))
    assert table.column(table.columns[0]).is_index == expected


@pytest.mark.parametrize(
    "options",
    [{"separator": "ab"}, {"decimal": "x"}, {"header_row": -1}, {"encoding": "?"}, {"types": "x"}],
)
def test_a_bad_option_is_named(read, options):
    with pytest.raises(InputError, match="--" + next(iter(options)).replace("_", "-")):
        read("x,y\n1,2\n", **options)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(InputError, match="no file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="folder"):
        read_table(tmp_path)


def test_a_large_archive_is_refused_before_it_is_all_unpacked(read, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 10**6)
    monkeypatch.setattr(source, "CHUNK", 10**4)
    digits = np.random.default_rng(0).integers(48, 50, 2 * 10**6, dtype=np.uint8).tobytes()
    with pytest.raises(InputError, match="unpacks to about"):
        read(gzip.compress(digits, 1))


def test_progress_rises_to_one_and_can_cancel(read):
    shares = []
    read("x,y\n1,2\n", progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1

    def cancel(share):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read("x,y\n1,2\n", progress=cancel)

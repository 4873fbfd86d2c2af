import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from linexplorer.data.reading import read_content


def column_of(cells, **options):
    text = "\n".join(["x;y;z", *(f"{cell};{k};1" for k, cell in enumerate(cells))])
    table = read_content(text.encode(), "a.csv", **options)
    return table.column("x"), table.notes


@pytest.mark.parametrize("mark", ".,")
def test_a_unit_beside_each_number_becomes_the_columns(mark):
    cells = [f"{k}{mark}5 ng/mL" for k in range(12)]
    column, notes = column_of([*cells, "", "<LOD", "3 mg/mL"])
    assert_array_equal(column.values, [*(np.arange(12) + 0.5), np.nan, np.nan, np.nan])
    assert (column.unit, column.strays) == ("ng/mL", {13: "<LOD", 14: "3 mg/mL"})
    assert "Took ng/mL for the unit of “x”" in notes
    assert column_of(cells, types="x=text")[0].levels[0] == cells[0]


@pytest.mark.parametrize(
    "cells",
    [["10 mg", "20 mg", "40 mg"] * 4, [f"{k} {'kg' if k % 2 else 'lb'}" for k in range(12)]],
)
def test_groups_and_mixed_units_stay_text(cells):
    assert column_of(cells)[0].kind == "text"


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("x,y", "{0}.5 km,{0}.5 kg"),
        ("x;y", "{0},5 ng/mL;{0},5"),
        ("x;y", "{0},5 km;{0},5 kg"),
        ("x\ty", "{0}.5 km\t{0}.5 kg"),
        ("x", "{0}.5 km"),
        ("x z", "{0}.5 kg"),
        ("x y z", "{0}.5 {0}.5 kg"),
    ],
)
def test_units_do_not_mislead_the_choice_of_separator(header, row):
    table = read_content("\n".join([header, *map(row.format, range(8))]).encode(), "a.csv")
    assert table.columns == re.split(r"\W", header)
    for name in {"x", "y"} & set(table.columns):
        assert_array_equal(table[name], np.arange(8) + 0.5)

"""The quick way to split a file for a script, against the csv module."""

import csv
import io

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linexplorer.handover.scripts.splitting import Irregular, split_text
from linexplorer.progress import unwatched

CELLS = st.sampled_from(["1", "2.5", "", "NA", " 3", '"a,b"', '"two\nlines"', '"4"', '"a ""b"""'])
ROWS = st.lists(CELLS, min_size=3, max_size=3) | st.lists(CELLS, min_size=2, max_size=4)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(rows=st.lists(ROWS, min_size=1, max_size=4), end=st.sampled_from(["", "\n", "\n\nA note\n"]))
def test_cells_and_widths_are_those_of_the_csv_module(rows, end):
    body, length = "\n".join(map(",".join, rows)) + end, len(rows)
    types = {0: pl.Float64, 1: pl.String}
    _, cells, _ = split_text(f"x,g,y\n{body}".encode(), ",", 1, length, types, unwatched)
    expected = list(csv.reader(io.StringIO(body)))
    assert cells.widths == set(map(len, expected[:length]))
    assert cells.has_footer == (len(expected) > length)
    for at, column in cells.columns.items():
        read = str if column.dtype == pl.String else float
        assert column.to_list() == [read(row[at]) for row in expected[:length]]


def test_a_quote_inside_a_cell_only_matters_among_the_data():
    text, types = b'x,g\n1,a\n2,5" pipe\n', {0: pl.Int64}
    assert split_text(text, ",", 1, 1, types, unwatched)[1].has_footer
    with pytest.raises(Irregular):
        split_text(text, ",", 1, 2, types, unwatched)

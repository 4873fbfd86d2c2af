"""Real files as people saved them, each proved by a fit."""

import re

import numpy as np
import pytest

from linexplorer.data.reading import read_table
from tests.reference import REFERENCE, load_cases, needs_reference

pytestmark = needs_reference

CASES = [
    case for case in load_cases("files.json") if not case["file"].endswith(("xlsx", "ods", "dta"))
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_real_file_gives_the_known_fit(case):
    table = read_table(REFERENCE / "files" / case["file"])
    names = [name.strip("`") for name in re.findall(r"`[^`]+`|\w+", case["formula"])]
    data = np.column_stack([table[name] for name in names])
    y, *x = data[~np.isnan(data).any(axis=1)].T
    coef = np.linalg.lstsq(np.column_stack([np.ones(len(y)), *x]), y)[0]
    assert len(y) == case["expect"]["n"]
    assert coef == pytest.approx(case["expect"]["coef"], rel=case["tolerance"])


@pytest.mark.parametrize("path", sorted(REFERENCE.glob("[nte]*/*.csv")), ids=lambda path: path.name)
def test_clean_file_is_read_whole_and_without_notes(path):
    table = read_table(path)
    assert len(table) == len(path.read_text(encoding="utf-8").splitlines()) - 1
    assert table.notes == ()
    assert not any(table.column(name).question for name in table.columns)

"""The command line on reference data: R's values, awkward inputs, and NIST's certified values."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from linexplorer_app.cli import main
from tests.reference import REFERENCE, load_cases, needs_reference

pytestmark = needs_reference

GROUPS = load_cases("models.json") or {}
MODELS = [*GROUPS.get("least_squares", []), *GROUPS.get("other_methods", [])]
NIST = load_cases("nist/certified.json") or {}


@pytest.fixture
def run_fit(capsys):
    def run(path, formula, *options):
        assert main(["fit", str(REFERENCE / path), formula, "--json", "--rows", *options]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def check(result, expected, tolerance):
    for key, value in expected.items():
        if key == "terms":
            assert result[key] == value
            continue
        wanted = np.array(value, dtype=float)
        actual = np.array(result[key], dtype=float)
        assert (np.isnan(actual) == np.isnan(wanted)).all(), key
        allowed = np.where(wanted == 0, 1e-12, tolerance * np.abs(wanted))
        assert not (np.abs(actual - wanted) > allowed).any(), (key, actual, wanted)


@pytest.mark.parametrize("case", MODELS, ids=lambda case: case["formula"])
def test_models(run_fit, case):
    result = run_fit(f"tables/{case['file']}", case["formula"], *case["options"])
    check(result, case["expect"], case["tolerance"])
    first = case.get("first_rows", {})
    check({key: result[key][:6] for key in first}, first, case["tolerance"])


@pytest.mark.parametrize("case", load_cases("edge_cases.json"), ids=lambda case: case["file"])
def test_edge_cases(run_fit, case):
    result = run_fit(f"edge_cases/{case['file']}", case["formula"], *case["options"])
    check(result, case["expect"], case["tolerance"])
    assert result["notes"] or not case["needs_note"]


@pytest.mark.parametrize("spelling", ["poly", "powers"])
@pytest.mark.parametrize("name", NIST)
def test_nist_to_13_digits(run_fit, name, spelling):
    certified = NIST[name]
    degree = certified["degree"]
    if degree is None:
        side = "."
    elif spelling == "poly":
        side = f"poly(x, {degree}, raw = TRUE)"
    else:
        side = " + ".join(["x", *(f"I(x^{k})" for k in range(2, degree + 1))])
    result = run_fit(f"nist/{name}.csv", f"y ~ {int(certified['intercept'])} + {side}")
    assert_allclose(result["coef"], np.array(certified["coef"], dtype=float), rtol=1e-13)
    assert_allclose(result["se"], np.array(certified["se"], dtype=float), rtol=1e-12)
    assert_allclose(result["r2"], float(certified["r2"]), rtol=1e-12)


@pytest.mark.parametrize("case", load_cases("files.json"), ids=lambda case: case["file"])
def test_real_files(run_fit, case):
    result = run_fit(f"files/{case['file']}", case["formula"], *case.get("options", ()))
    check(result, case["expect"], case["tolerance"])

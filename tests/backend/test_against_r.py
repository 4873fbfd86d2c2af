"""Whole fits against the values in r_values.json, which r_values.R writes."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import linexplorer as lx
from tests.samples import sample

CASES = json.loads(Path(__file__).with_name("r_values.json").read_text(encoding="utf-8"))


def cases_with(key):
    cases = [case for case in CASES if key in case]
    return pytest.mark.parametrize("case", cases, ids=[case["formula"] for case in cases])


def fitted(case, **options):
    return lx.fit(case["formula"], sample(case["sample"]), weights=case.get("weights"), **options)


def agree(actual, expected, what=""):
    assert_allclose(actual, np.array(expected, dtype=float), rtol=1e-8, atol=1e-12, err_msg=what)


@cases_with("values")
def test_terms_and_statistics(case):
    fit, values = fitted(case), dict(case["values"])
    assert fit.terms == np.atleast_1d(values.pop("terms")).tolist()
    for name, expected in values.items():
        agree(getattr(fit, name), expected, name)


@cases_with("rows")
def test_each_row(case):
    fit = fitted(case)
    for name, expected in case["rows"].items():
        agree(getattr(fit, name)[:4], expected, name)
    agree(fit.dfbetas[2, ~np.isnan(fit.coef)], case["dfbetas"])


@cases_with("robust")
def test_robust_standard_errors(case):
    for kind, expected in case["robust"].items():
        agree(fitted(case, se=kind).se, expected, kind)


@cases_with("robust_f")
def test_the_f_test_is_robust_when_the_errors_are(case):
    agree(fitted(case, se="HC3").f, case["robust_f"])


@cases_with("breusch_pagan")
def test_breusch_pagan(case):
    agree(fitted(case).breusch_pagan.statistic, case["breusch_pagan"])


@cases_with("predicted")
def test_prediction_with_both_intervals(case):
    table = sample(case["sample"])
    new = fitted(case).predict({name: table[name][[1, 8, 16]] for name in table.columns})
    columns = [new.fit, new.mean_low, new.mean_high, new.low, new.high]
    agree(np.column_stack(columns), case["predicted"])
    assert not new.extrapolated.any()

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import linexplorer as lx
from linexplorer.choosing.comparison.fitting import compare_models
from linexplorer.data.frames import as_table
from linexplorer.errors import InputError
from linexplorer.fitting.folds import Folds
from linexplorer.model.formula import Settings, read_model
from tests.reference import REFERENCE, needs_reference

rng = np.random.default_rng(0)
N = 60
x, z, w = rng.uniform(1, 4, (3, N))
g = np.array(["a", "b", "c"])[np.arange(N) % 3]
y = 9 + x + 0.3 * z + (g == "b") + 0.5 * rng.normal(size=N)
DATA = {"x": x, "z": z, "w": w, "g": g, "y": y, "sum": x + z, "time": 1.7e9 + x}
TABLE = as_table(DATA)


def finished(models, table=TABLE, **rows):
    return list(compare_models(models, table, **rows))[-1]


@needs_reference
def test_models_are_refitted_on_the_rows_that_they_share():
    table = lx.read_table(REFERENCE / "edge_cases" / "compare-different-rows.csv")
    both = lx.compare(["y ~ x", "y ~ x + z"], table)
    assert (both.n, both.dropped, [fit.n for fit in both.fits]) == (8, 2, [8, 8])
    assert_allclose([both.tests[0, 1].f, both.tests[0, 1].p], [0.6559594142, 0.4547923361])
    assert "the same 8 rows" in str(both)


@needs_reference
@pytest.mark.parametrize(("order", "pair"), [(1, (1, 0)), (-1, (0, 1))])
def test_an_implicit_intercept_counts(order, pair):
    table = lx.read_table(REFERENCE / "edge_cases" / "implicit-intercept-df.csv")
    tests = lx.compare(["y ~ 0 + g + g:x", "y ~ g + x"][::order], table).tests
    assert list(tests) == [pair]
    assert (tests[pair].df, tests[pair].f) == (1, pytest.approx(93.4491018))


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize(
    ("small", "large", "df"),
    [
        ("x", "x + z + g", 3),
        ("sum", "x + z", 1),
        ("x", "ns(x, 4)", 3),
        ("x + I(x^2)", "poly(x, 5)", 3),
        ("time", "poly(time, 3, raw = TRUE)", 2),
        ("g + x", "0 + g + g:x", 2),
        ("0 + x", "x", 1),
        ("0", "1", 1),
        ("x", "x + z + sum", 1),
    ],
)
def test_nesting_is_decided_by_the_spans(small, large, df, weights):
    fits = [lx.fit(f"y ~ {side}", DATA, weights=weights) for side in (large, small)]
    test = lx.compare(fits, DATA).tests[1, 0]
    full, reduced = (np.sum((w if weights else 1) * fit.residuals**2) for fit in fits)
    assert (test.df, test.df_residual) == (df, fits[0].df_residual)
    assert test.f == pytest.approx((reduced - full) / df / (full / test.df_residual))


@pytest.mark.parametrize(
    "formulas",
    [
        ["y ~ z", "y ~ x + g"],
        ["y ~ ns(x, 2)", "y ~ ns(x, 3)"],
        ["y ~ x", "y ~ 0 + x + z + w"],
        ["y ~ x", "y ~ I(x + z/100000) + g"],
        ["y ~ x", "log(y) ~ x + z"],
    ],
)
def test_no_test_without_nesting(formulas):
    comparison = lx.compare(formulas, DATA)
    assert not comparison.tests
    assert ("No model is nested" in str(comparison)) == (len(comparison.groups) == 1)


def test_the_same_fit_in_other_coordinates_ties():
    both = lx.compare(["y ~ g", "y ~ 0 + g"], DATA)
    assert "A and B are the same fit." in str(both)
    assert both.best("aic") == both.best("adjusted_r2") == both.best("cv_error") == [0, 1]


def test_with_robust_errors_the_test_is_walds():
    fit = lx.fit("y ~ x + z + w", DATA, se="HC3")
    wald = fit.coef[2:] @ np.linalg.solve(fit.covariance[2:, 2:], fit.coef[2:]) / 2
    assert lx.compare(["y ~ x", fit], DATA).tests[0, 1].f == pytest.approx(wald)


def test_only_like_is_ranked_with_like():
    models = ["y ~ 1", "y ~ x", "log(y) ~ x", lx.fit("y ~ x + g", DATA, weights="w")]
    comparison = lx.compare(models, DATA)
    assert comparison.aic.argmin() == 2
    assert comparison.best("aic") == comparison.best("cv_error") == [1]
    assert list(comparison.tests) == [(0, 1)]
    assert "not ranked" in str(comparison)


def test_cross_validation_is_refitting_without_each_fold():
    fit = lx.fit("y ~ x + z", DATA, weights="w")
    design, squares = np.column_stack([np.ones(N), x, z]), np.empty(N)
    for rows in Folds(fit.observations).rows:
        root = np.sqrt(w) * ~np.isin(np.arange(N), rows)
        coef = np.linalg.lstsq(design * root[:, None], y * root)[0]
        squares[rows] = (y - design @ coef)[rows] ** 2
    assert lx.compare([fit], DATA).cv_error == pytest.approx([np.average(squares, weights=w)])


@pytest.mark.parametrize("method", ["ridge", "lasso", "huber", "quantile"])
def test_other_methods_get_nothing_of_least_squares(method):
    plain = read_model("y ~ x + z", TABLE)
    other = Settings(method=method, penalty=0.2 if method in ("ridge", "lasso") else None).applied(
        plain, TABLE
    )
    comparison = finished([read_model("y ~ x", TABLE), plain, other])
    ordinary, entry = comparison.entries[1:]
    assert np.isnan([entry.aic, entry.bic, entry.adjusted_r2, entry.sigma]).all()
    assert list(comparison.tests) == [(0, 1)]
    assert not np.isclose(entry.estimates, ordinary.estimates).any()
    assert not np.isclose(np.diff(entry.estimates[1:].T), np.diff(ordinary.estimates[1:].T)).any()

    squares = np.empty(N)
    for rows in Folds(entry.fit.observations).rows:
        rest = {name: np.delete(values, rows) for name, values in DATA.items()}
        coef = lx.fit("y ~ x + z", rest, method=method, penalty=other.method.penalty).coef
        squares[rows] = (y - coef[0] - coef[1] * x - coef[2] * z)[rows] ** 2
    assert entry.cv_error == pytest.approx(squares.mean(), rel=1e-5)


def test_a_selected_model_gets_no_flattering_cross_validation():
    model = read_model("y ~ x", TABLE)
    comparison = finished([model, replace(model, is_selected=True)])
    assert np.isnan(comparison.cv_error).tolist() == [False, True]
    assert "A search of these rows chose B." in str(comparison)


def test_every_model_is_tested_on_the_same_rows():
    labels = np.where(np.arange(N) == 0, "new", g)
    table = as_table(DATA | {"g": labels, "z": np.where(np.arange(N) == 1, np.nan, z)})
    models = [read_model(formula, table) for formula in ("y ~ x", "y ~ g", "y ~ z")]
    comparison = finished(models, table, test=np.arange(10))
    line = np.polyfit(x[10:], y[10:], 1)
    squares = (y - np.polyval(line, x))[2:10] ** 2
    assert (comparison.n, comparison.n_test) == (50, 8)
    assert_allclose(comparison.entries[0].test, [squares.mean(), squares.std(ddof=1) / 8**0.5, 8])


def test_a_model_that_cannot_be_fitted_leaves_the_others_alone():
    models = [read_model(formula, TABLE) for formula in ("y ~ x", "y ~ log(-x)")]
    comparison = finished(models)
    assert comparison.n == N
    assert "B cannot be fitted. No row can be used" in str(comparison)
    with pytest.raises(InputError, match="No row can be used"):
        lx.compare(["y ~ x", "y ~ log(-x)"], DATA)
    with pytest.raises(InputError, match="by all of the models"):
        lx.compare(["y ~ log(x - 2)", "y ~ log(2 - x)"], DATA)


def test_fits_bring_weights_that_were_given_as_arrays():
    x, z, y, w = np.random.default_rng(0).uniform(1, 2, (4, 30))
    data = {"x": x, "z": z, "y": y}
    cases = [("y ~ x", w), ("y ~ x + z", w.copy()), ("y ~ x + z", 1 / w)]
    fits = [lx.fit(formula, data, weights=weights) for formula, weights in cases]
    compared = lx.compare([*fits, "y ~ ."], data)
    assert_allclose(compared.aic, [fit.aic for fit in (*fits, lx.fit("y ~ .", data))])
    assert (compared.groups, list(compared.tests)) == ([[0, 1], [2], [3]], [(0, 1)])

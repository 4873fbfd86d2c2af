import gc
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import linexplorer as lx


@given(st.integers(0, 2**31), st.sampled_from([7, 200, 30_000]), st.integers(1, 5), st.booleans())
def test_equals_numpy_and_leaves_residuals_orthogonal(seed, n, p, intercept):
    rng = np.random.default_rng(seed)
    x, y = rng.normal(3, 2, (n, p)), rng.standard_t(3, n)
    fit = lx.least_squares(x, y, intercept)
    design = np.column_stack([np.ones(n), x]) if intercept else x
    assert_allclose(fit.coef, np.linalg.lstsq(design, y)[0], rtol=1e-9, atol=1e-12)
    assert_allclose(design.T @ fit.residuals, 0, atol=1e-12 * n)
    assert_allclose(fit.fitted + fit.residuals, y, atol=1e-12)
    assert fit.leverage.sum() == pytest.approx(design.shape[1])


@pytest.mark.parametrize("n", [12, 300_000])
def test_the_later_of_dependent_columns_is_redundant_and_explained(n):
    rng = np.random.default_rng(0)
    a, b, c = rng.normal(50, 3, (3, n)).round(2)
    data = {"a": a, "b": b, "total": (a + b).round(2), "c": c, "y": a - c + rng.normal(size=n)}
    fit = lx.fit("y ~ a + b + total + c", data)
    assert_allclose(
        np.delete(fit.coef, 3), lx.fit("y ~ a + b + c", data).coef, rtol=1e-9, atol=1e-11
    )
    assert np.isnan(fit.coef[3])
    assert fit.df_residual == n - 4
    assert "total follows from a and b, so it is redundant and has no estimate." in fit.notes


def test_indicators_that_add_up_to_the_intercept_in_many_rows():
    rng = np.random.default_rng(0)
    x = np.eye(3)[np.sort(rng.integers(0, 3, 400_000))]
    assert lx.least_squares(x, rng.normal(size=len(x))).rank == 3


def test_a_redundant_column_under_an_interaction():
    rng = np.random.default_rng(0)
    a, z, y = rng.normal(5, 1, (3, 20))
    fit = lx.fit("y ~ a + twice * z", {"a": a, "twice": 2 * a + 1, "z": z, "y": y})
    design = np.column_stack([np.ones(20), a, z, (2 * a + 1) * z])
    assert_allclose(np.delete(fit.coef, 2), np.linalg.lstsq(design, y)[0], rtol=1e-9)


def test_a_square_that_comes_first_and_does_not_vary():
    fit = lx.fit("y ~ I(x^2) + x", {"x": [-1, 1, 1, -1], "y": [1, 4, 6, 1]})
    assert_allclose(fit.coef, [3, np.nan, 2])


def test_a_rare_category_that_a_sample_of_the_rows_misses():
    rng = np.random.default_rng(0)
    x = np.column_stack([rng.normal(size=100_000), np.zeros(100_000)])
    x[[7, 11], 1] = 1
    y = x @ [2, 3] + 1e-3 * rng.normal(size=len(x))
    expected = np.linalg.lstsq(np.column_stack([x, np.ones(len(x))]), y)[0]
    assert_allclose(lx.least_squares(x, y).coef[1:], expected[:2], rtol=1e-11)


def test_microsecond_timestamps():
    t = 1.7e15 + np.arange(6.0)
    assert lx.least_squares(t, [0, 1.01, 2, 3, 4, 5]).coef[1] == pytest.approx(1 - 0.015 / 17.5)


def test_missing_values_are_left_out_and_counted():
    fit = lx.fit("y ~ x", {"x": [1, None, 3, 4, np.inf, 6], "y": [2, 4, np.nan, 8.5, 1, 12]})
    assert (fit.n, fit.dropped, fit.row.tolist()) == (3, 3, [1, 4, 6])
    assert fit.notes == [
        "1 row left out because y is missing: row 3.",
        "1 row left out because x is missing: row 2.",
        "1 row left out because x is infinite: row 5.",
    ]


@pytest.mark.parametrize(
    ("x", "y", "coef", "note"),
    [
        ([2], [5], [5, np.nan], "1 row cannot support 2 coefficients"),
        ([1, 2], [3, 5], [1, 2], "passes through every point"),
        ([0.1] * 3, [1, 2, 6], [3, np.nan], "x does not vary"),
        ([1, 2, 3], [0.3, 0.1 + 0.2, 0.3], [0.3, 0], "y does not vary"),
        ([1, 2, 3, 4], [1.0, 1.3, 1.6, 1.9], [0.7, 0.3], "The fit is exact"),
    ],
)
def test_degenerate_data_is_explained(x, y, coef, note):
    fit = lx.fit("y ~ x", {"x": x, "y": y})
    assert_allclose(fit.coef, coef)
    assert len(fit.notes) == 1
    assert note in fit.notes[0]
    assert np.isnan(fit.t[1])
    assert "nan" not in str(fit).lower()


def test_a_model_with_no_columns():
    fit = lx.fit("y ~ 0", {"y": [3.0, 4.0]})
    assert (fit.coef.size, fit.residual_length) == (0, 5)


def test_a_row_that_decides_the_result_is_named():
    x, y = [1, 2, 3, 4, 5, 6, 30], [1, 2.2, 2.9, 4.1, 5, 6.1, 0]
    assert lx.least_squares(x, y).notes[0].startswith("Row 7 largely decides")
    assert lx.least_squares(x[:-1], y[:-1]).notes == []


def test_leverage_one_leaves_what_it_must_undefined():
    data = {"g": [*"aaaab"], "x": [1, 2, 3, 4, 5], "y": [1, 2.5, 2.9, 4.2, 9]}
    fit = lx.fit("y ~ x + g", data, se="HC3")
    assert np.isnan([fit.studentized[4], fit.cooks_distance[4], *fit.se]).all()
    assert np.isfinite(fit.cooks_distance[:4]).all()
    assert "HC3 divides by 1 − leverage" in fit.notes[0]
    assert np.isfinite(lx.fit("y ~ x + g", data, se="HC1").se).all()


@pytest.mark.parametrize(
    ("weights", "message"),
    [("1/x", "infinite in row 1"), ([1, 1, -2, 1], "negative .* in row 3"), ("w", "no column")],
)
def test_unusable_weights_stop_the_fit(weights, message):
    with pytest.raises(lx.InputError, match=message):
        lx.fit("y ~ x", {"x": [0, 1, 2, 3], "y": [1, 2, 4, 4]}, weights=weights)


def test_a_zero_weight_leaves_the_row_out():
    fit = lx.least_squares([0, 1, 2, 3], [1, 2, 3.5, 40], weights=[1, 1, 1, 0])
    assert (fit.n, fit.df_residual, fit.coef[1]) == (3, 1, pytest.approx(1.25))


def test_changing_the_arrays_afterwards_does_not_change_the_fit():
    x, y = np.array([0.0, 1, 2]), np.array([1.0, 3, 8])
    fits = lx.least_squares(x, y), lx.fit("y ~ x", {"x": x, "y": y})
    x[:], y[:] = 0, 0
    for fit in fits:
        assert_allclose(fit.residuals, [0.5, -1, 0.5])


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([], [], "no points"),
        ([1, 2], [1, 2, 3], "differ in length"),
        (["a", "b"], [1, 2], "real numbers"),
        ([np.nan, 1], [1, np.nan], "No row can be used"),
        (np.ones((2, 2, 2)), [1, 2], "dimensions"),
    ],
)
def test_bad_arrays_get_a_message(x, y, message):
    with pytest.raises(lx.InputError, match=message):
        lx.least_squares(x, y)


@pytest.mark.parametrize("n", [9, 50_000])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("scale", [1, 1e100])
def test_arrays_and_a_formula_give_the_same_fit(n, intercept, scale):
    rng = np.random.default_rng(n)
    x1, x2, y = scale * rng.normal(100, 3, n), rng.integers(0, 9, n), rng.normal(size=n)
    arrays = lx.least_squares(np.column_stack([x1, x2]), y, intercept)
    formula = lx.fit(f"y ~ {int(intercept)} + x1 + x2", {"x1": x1, "x2": x2, "y": y})
    for name in ("coef", "se", "r2", "residuals", "cooks_distance", "anova_partial_ss"):
        assert_allclose(getattr(arrays, name), getattr(formula, name), 1e-7, 1e-12, err_msg=name)


@pytest.mark.parametrize("row", [0, 12_345])
def test_a_missing_value_anywhere_in_large_arrays_is_left_out(row):
    x, y = np.random.default_rng(0).normal(size=(2, 50_000))
    expected = np.polyfit(np.delete(x, row), np.delete(y, row), 1)[::-1]
    x[row] = np.nan
    assert_allclose(lx.least_squares(x, y).coef, expected)


def test_a_fit_is_freed_without_the_collector_of_cycles():
    fit = lx.fit("y ~ x", {"x": [0, 1, 2, 4], "y": [1, 3, 8, 7]})
    assert str(fit)
    assert fit.anova.terms == ["x"]
    rows = weakref.ref(fit.observations)
    gc.disable()
    try:
        del fit
        assert rows() is None
    finally:
        gc.enable()

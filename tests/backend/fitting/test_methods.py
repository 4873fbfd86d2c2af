"""Whole fits by ridge, lasso, Huber and quantile regression."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso, Ridge

import linexplorer as lx
from linexplorer.fitting.fit import refit
from linexplorer.fitting.folds import Folds
from linexplorer.model.method import Method
from tests.samples import sample

METHODS = ["ridge", "lasso", "huber", "quantile"]


def data(n=60, p=4, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n, p)) * 10.0 ** rng.integers(-2, 3, p) + rng.normal(size=p)
    y = 3 + (x / x.std(axis=0))[:, :2] @ [1, -0.5] + rng.standard_t(4, n)
    return x, y, rng.uniform(0.2, 3, n)


def columns(x, y):
    return {f"x{j}": column for j, column in enumerate(x.T)} | {"y": y}


def by_scikit_learn(method, penalty, x, y, w, intercept=True):
    centre = np.average(x, axis=0, weights=w) * intercept
    spread = np.sqrt(np.average((x - centre) ** 2, axis=0, weights=w))
    solver = Ridge(penalty * w.sum()) if method == "ridge" else Lasso(penalty, max_iter=10**6)
    solver.set_params(fit_intercept=intercept, tol=1e-13).fit(x / spread, y, w)
    return np.append([solver.intercept_] * intercept, solver.coef_ / spread)


@pytest.mark.parametrize("method", ["ridge", "lasso"])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("n", "p"), [(60, 4), (12, 25)])
def test_penalised_fits_with_weights(method, intercept, n, p):
    x, y, w = data(n, p)
    formula = f"y ~ {int(intercept)} + ."
    fit = lx.fit(formula, columns(x, y), weights=w, method=method, penalty=0.2)
    coef = by_scikit_learn(method, 0.2, x, y, w, intercept)
    assert_allclose(fit.coef, coef, rtol=1e-7, atol=1e-10)
    assert_allclose(fit.fitted, x @ coef[-p:] + coef[0] * intercept, atol=1e-7)
    total = w @ (y - np.average(y, weights=w) * intercept) ** 2
    assert fit.r2 == pytest.approx(1 - w @ fit.residuals**2 / total)


@pytest.mark.parametrize("method", ["ridge", "lasso"])
def test_the_penalty_is_on_the_columns_that_are_reported(method):
    x, y, _ = data(p=2)
    a, b = x.T + 5
    fit = lx.fit("y ~ a * b + I(a^2)", {"a": a, "b": b, "y": y}, method=method, penalty=0.05)
    spelled = np.column_stack([a, b, a * a, a * b])
    coef = by_scikit_learn(method, 0.05, spelled, y, np.ones(len(y)))
    assert_allclose(fit.coef, coef, rtol=1e-6, atol=1e-9)
    assert_allclose(fit.fitted, coef[0] + spelled @ coef[1:], atol=1e-6)


def test_ridge_shares_between_copies_and_gives_a_constant_nothing():
    x, y, _ = data(p=2)
    table = columns(x, y) | {"copy": 2 * x[:, 0], "same": np.resize([0.3, 0.1 + 0.2], len(y))}
    coef = lx.fit("y ~ .", table, method="ridge", penalty=0.1).coef
    assert coef[1] == pytest.approx(2 * coef[3])
    assert coef[4] == 0


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scale", [1.0, 1e-150, 1e150])
def test_timestamps_and_extreme_units_change_nothing(method, scale):
    x, y = np.arange(40.0) ** 1.5 // 1, data(40)[1] + np.arange(40)
    plain = lx.fit("y ~ x", {"x": x, "y": y}, method=method)
    far = lx.fit("y ~ x", {"x": x + 1.7e15, "y": y * scale}, method=method)
    assert_allclose(far.fitted / scale, plain.fitted, rtol=1e-8)
    assert_allclose(far.se[1] / scale, plain.se[1], rtol=1e-7)


@pytest.mark.parametrize("method", ["huber", "quantile"])
def test_a_robust_fit_does_not_care_how_far_an_outlier_is(method):
    x, y, _ = data()
    near, far = (np.append(outlier, y[1:]) for outlier in (1e3, 1e14))
    fits = [lx.fit("y ~ .", columns(x, each), method=method) for each in (near, far)]
    assert_allclose(fits[1].coef, fits[0].coef, rtol=1e-7)


@pytest.mark.parametrize("method", ["huber", "quantile"])
def test_a_robust_fit_finds_the_line_that_most_rows_are_on(method):
    x = np.arange(20.0)
    fit = lx.fit("y ~ x + z", {"x": x, "z": 2 * x, "y": 1 + 2 * x + 50 * (x == 7)}, method=method)
    assert_allclose(fit.coef, [1, 2, np.nan], atol=1e-8)
    assert np.isnan(fit.se).all()


@pytest.mark.parametrize(
    ("options", "coef", "se"),
    [
        ({"method": "huber"}, [-16.52634764, 3.77331268], [6.330194284, 0.3891839741]),
        (
            {"method": "huber", "weights": "1/speed"},
            [-12.33210184, 3.524350322],
            [4.734193633, 0.3350870096],
        ),
        (
            {"method": "quantile", "quantile": 0.9},
            [-8.857142857, 4.714285714],
            [10.73848945, 0.7192530071],
        ),
        ({"method": "quantile", "weights": "1/speed"}, [-11.6, 3.4], [7.838112804, 0.6475446329]),
    ],
)
def test_robust_fits_against_r(options, coef, se):
    """From `MASS::rlm(acc = 1e-12)` and `quantreg::rq` with `se = "ker"`."""
    fit = lx.fit("dist ~ speed", sample("cars"), **options)
    assert_allclose(fit.coef, coef, rtol=1e-7)
    assert_allclose(fit.se, se, rtol=1e-7)


@pytest.mark.parametrize("method", METHODS)
def test_nothing_of_least_squares_is_passed_off(method):
    fit = lx.fit("y ~ .", columns(*data()[:2]), method=method)
    names = "sigma adjusted_r2 f f_p log_likelihood aic bic leverage studentized cooks_distance"
    names += (
        " dffits dfbetas anova_sequential_ss anova_partial_ss leave_one_out_error durbin_watson"
    )
    if fit.method.is_penalised:
        names += " se t p low high df_residual"
        assert any("cross-validation" in note for note in fit.notes)
    assert [name for name in names.split() if not np.isnan(getattr(fit, name)).all()] == []
    assert fit.breusch_pagan is fit.lack_of_fit is None
    assert not np.isclose(fit.se, lx.Regression.of(fit.ordinary).se).any()
    prediction = fit.predict()
    assert_allclose(prediction.fit, fit.fitted)
    assert np.isnan(prediction.low).all()
    assert np.isnan(prediction.mean_low).all() == fit.method.is_penalised
    assert "Those of least squares do not hold".lower() in str(fit).lower()


@pytest.mark.parametrize("method", ["ridge", "lasso"])
@pytest.mark.parametrize("intercept", [True, False])
def test_cross_validation_standardises_inside_each_fold(method, intercept):
    x, y, w = data(43)
    fit = lx.fit(f"y ~ {int(intercept)} + .", columns(x, y), weights=w, method=method)
    validation, errors, totals = fit.validation(method), [], []
    for rows in Folds(fit.observations).rows:
        rest = [np.delete(each, rows, axis=0) for each in (x, y, w)]
        coef = by_scikit_learn(method, validation.penalties[35], *rest, intercept)
        e = y[rows] - x[rows] @ coef[-4:] - coef[0] * intercept
        errors.append(np.average(e * e, weights=w[rows]))
        totals.append(w[rows].sum())
    mean = np.average(errors, weights=totals)
    assert validation.error[35] == pytest.approx(mean)
    spread = np.average((errors - mean) ** 2, weights=totals)
    assert validation.se[35] == pytest.approx(np.sqrt(spread / 9))
    assert fit.penalty == validation.penalties[validation.error.argmin()] <= validation.simplest


@pytest.mark.parametrize("formula", ["y ~ x0 + x1", "y ~ x0 + rare"])
def test_each_fold_of_many_rows_has_its_own_factor(formula):
    x, y, w = data(45_000)
    table = columns(x, y) | {"rare": 1.0 * (np.arange(len(y)) < 7)}
    observations = lx.fit(formula, table, weights=w).observations
    folds = Folds(observations)
    for rows, r in zip(folds.rows, folds.testing, strict=True):
        a = observations.batch(rows).weighted_matrix
        assert_allclose(r.T @ r, a @ a.T, rtol=1e-9, atol=1e-9)


def test_the_lasso_does_not_appear_to_predict_noise():
    shares = []
    for seed in range(5):
        noise = np.random.default_rng(seed).normal(size=(100, 41))
        fit = lx.fit("y ~ .", columns(noise[:, 1:], noise[:, 0]))
        shares.append(fit.validation("lasso").error.min() / noise[:, 0].var())
    assert np.mean(shares) > 0.97


@pytest.mark.parametrize("n", [5, 6])
def test_a_median_that_is_not_unique_says_so(n):
    fit = lx.fit("y ~ 1", {"y": np.arange(n) ** 2}, method="quantile")
    assert any("equally well" in note for note in fit.notes) == (n == 6)


def test_a_refit_is_the_fit_by_that_method():
    table = columns(*data()[:2])
    fit = refit(lx.fit("y ~ .", table, method="huber"), Method("lasso", 0.1))
    assert_allclose(fit.coef, lx.fit("y ~ .", table, method="lasso", penalty=0.1).coef)
    assert_allclose(refit(fit, Method()).coef, lx.fit("y ~ .", table).coef)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"penalty": 1}, "ridge or lasso"),
        ({"method": "huber", "quantile": 0.5}, "method quantile"),
        ({"method": "ridge", "se": "HC3"}, "for least squares"),
        ({"method": "lasso", "penalty": -1}, "zero or more"),
        ({"method": "lasso"}, "3 rows"),
    ],
)
def test_options_that_cannot_be_met(options, reason):
    with pytest.raises(lx.InputError, match=reason):
        lx.fit("y ~ x", {"x": [1, 2], "y": [1, 3]}, **options)

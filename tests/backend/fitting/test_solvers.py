"""The lasso, Huber and quantile solvers, against other programs and their optimality conditions."""

import numpy as np
import pytest
from scipy.optimize import linprog

from linexplorer.fitting import quantile
from linexplorer.fitting.huber import TUNING, huber
from linexplorer.fitting.interior import approach
from linexplorer.fitting.lasso import lasso
from linexplorer.fitting.quantile import quantile_regression
from linexplorer.progress import unwatched


def check_loss(e, tau):
    return np.sum(e * (tau - (e < 0)))


def least_check_loss(x, y, tau):
    """By the dual linear program."""
    return -linprog(-y, A_eq=x.T, b_eq=np.zeros(x.shape[1]), bounds=(tau - 1, tau)).fun


def problem(seed, n, p, is_tied):
    rng = np.random.default_rng(seed)
    if is_tied:
        x, noise = rng.integers(0, 3, (n, p)).astype(float), rng.integers(-1, 2, n)
    else:
        x, noise = rng.normal(size=(n, p)), rng.standard_t(1.5, n)
    x[:p] += np.eye(p) * 7
    x[:, 0] = 1
    return x, x @ rng.integers(-2, 3, p) + noise


@pytest.mark.parametrize("is_tied", [False, True])
def test_quantile_regression_reaches_the_optimum_of_the_linear_program(is_tied):
    for seed in range(40):
        tau, p = (0.5, 0.1, 0.75, 0.99)[seed % 4], 1 + seed % 7
        x, y = problem(seed, p + 3 * seed, p, is_tied)
        loss = check_loss(y - x @ quantile_regression(x, y, tau), tau)
        assert loss == pytest.approx(least_check_loss(x, y, tau), rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("is_tied", [False, True])
@pytest.mark.parametrize("tau", [0.5, 0.03])
def test_setting_far_rows_aside_changes_nothing(is_tied, tau, monkeypatch):
    x, y = problem(1, 20_000, 3, is_tied)
    x = np.column_stack([x, np.arange(len(x)) % 7000 == 5])  # a rare category
    loss = check_loss(y - x @ quantile_regression(x, y, tau), tau)
    monkeypatch.setattr(quantile, "FEW_ROWS", len(x))
    assert loss == pytest.approx(check_loss(y - x @ quantile_regression(x, y, tau), tau), rel=1e-12)


def test_many_responses_get_the_fits_that_each_gets_alone():
    x, _ = problem(0, 41, 3, False)
    ys = np.random.default_rng(1).standard_cauchy((41, 25))
    alone = np.column_stack([quantile_regression(x, y, 0.3) for y in ys.T])
    assert quantile_regression(x, ys, 0.3) == pytest.approx(alone)


def test_huber_solves_its_estimating_equation():
    for seed in range(20):
        x, y = problem(seed, 30 + seed, 1 + seed % 4, False)
        q = np.linalg.qr(x).Q
        e = y - q @ huber(q, y)
        z = e / (np.median(np.abs(e)) / 0.6745)
        assert z.clip(-TUNING, TUNING) @ q == pytest.approx(0, abs=1e-7)


@pytest.mark.parametrize("kind", ["plain", "wide", "copies", "tied"])
def test_the_lasso_meets_its_optimality_conditions(kind):
    for seed in range(60):
        rng = np.random.default_rng(seed)
        n, p = (6, 15) if kind in ("wide", "tied") else (20, 9)
        x, y = rng.normal(size=(n, p)) + 2 * rng.normal(size=(n, 1)), rng.normal(size=n)
        if kind == "copies":
            x[:, 3], x[:, 5], x[:, 6] = -x[:, 1], x[:, 0] + x[:, 2], 0
        if kind == "tied":
            x, y = rng.choice([-1.0, 1.0], (n, p)), rng.integers(-1, 2, n).astype(float)
        x /= np.maximum(np.linalg.norm(x, axis=0), 1e-300)
        penalties = np.geomspace(5, 1e-4, 30)
        b = lasso(x, y, penalties)
        pulls = (y - b @ x.T) @ x / penalties[:, None]
        assert np.abs(pulls).max() < 1 + 1e-7
        assert pulls[np.abs(b) > 1e-10] == pytest.approx(np.sign(b[np.abs(b) > 1e-10]), abs=1e-7)


@pytest.mark.parametrize("tau", [0.5, 0.95])
def test_the_interior_method_comes_close_to_the_optimum(tau):
    x, y = problem(2, 400, 12, False)
    loss = check_loss(y - x @ approach(x, y, tau, 1e-5, unwatched), tau)
    assert loss == pytest.approx(least_check_loss(x, y, tau), abs=1e-4)


def test_huber_stops_where_most_rows_lie_on_the_fit():
    rng, steps = np.random.default_rng(0), []
    q = np.linalg.qr(np.column_stack([np.ones(500), rng.normal(size=500)])).Q
    y = rng.exponential(size=500) * (rng.random(500) < 0.2)
    assert huber(q, y, steps.append) == pytest.approx(0, abs=1e-12)
    assert len(steps) < 200

import numpy as np
import pytest
from numpy.testing import assert_allclose

import linexplorer as lx
from linexplorer.analysis.slices import Scale, Slice
from linexplorer.theory.constant import Constants
from linexplorer.theory.correlation import moments
from linexplorer.theory.guess import Guess, level_guess
from linexplorer.theory.response import can_move_response, move_response

rng = np.random.default_rng(4)
a, b, w = rng.uniform(1, 5, (3, 25))
y = 30 + 2 * a - b + rng.normal(size=25)
DATA = {"a": a, "b": b, "w": w, "y": y, "twice": 2 * a}
ONES = np.ones(25)
MODELS = {
    "y ~ a": [ONES, a],
    "y ~ 0 + a + b": [a, b],
    "y ~ a * b + I(a^2)": [ONES, a, b, a * a, a * b],
    "y ~ a + twice": [ONES, a, 2 * a],
}


def whole(fit):
    return fit.observations.batch(fit.observations.rows)


def along(fit, name="a"):
    return Slice(fit.observations, (Scale.of(fit.design, name),))


@pytest.mark.parametrize("weights", [None, w])
@pytest.mark.parametrize("formula", MODELS)
def test_a_guess_is_scored_as_its_rows_would_be(formula, weights):
    fit, x = lx.fit(formula, DATA, weights=weights), np.column_stack(MODELS[formula])
    guess = Guess(fit, coef := np.linspace(3, -1, x.shape[1]))
    e = y - x @ coef
    assert_allclose(guess.residuals_in(whole(fit)), e)
    assert guess.rss == pytest.approx(e**2 @ (ONES if weights is None else w))
    assert guess.mean_residual == pytest.approx(np.average(e, weights=weights))


def test_the_shift_to_the_mean_takes_off_n_times_its_square():
    guess = Guess(lx.fit("y ~ a", DATA), np.array([10.0, 1.0]))
    shifted = guess.shifted(mean := guess.mean_residual)
    assert guess.rss - shifted.rss == pytest.approx(25 * mean**2)
    assert min(shifted.shifted(step).rss for step in (-1e-3, 1e-3)) > shifted.rss


@pytest.mark.parametrize("origin", [0, 1.7e9])
def test_lifting_one_end_leaves_the_other_end_and_the_other_terms(origin):
    fit = lx.fit("y ~ a + b", DATA | {"a": a + origin})
    guess, ends = level_guess(fit, along(fit)), along(fit).at([origin + np.array([1.0, 4.0])])
    lifted = guess.lifted(ends, np.array([0.0, 6.0]))
    assert_allclose(lifted.coef[1:], [2, fit.coef[2]], atol=1e-6)
    assert_allclose(lifted.fitted_in(ends) - guess.fitted_in(ends), [0, 6], atol=1e-5)


@pytest.mark.parametrize("weights", [None, w])
def test_the_mean_and_the_median_are_the_best_constants(weights):
    costs, each = Constants(y, weights), ONES if weights is None else w
    tried = np.append(y, np.linspace(20, 45, 200))
    assert_allclose([*map(costs.absolute_error, tried)], np.abs(y - tried[:, None]) @ each)
    assert_allclose([*map(costs.squared_error, tried)], (y - tried[:, None]) ** 2 @ each)
    assert costs.absolute_error(costs.median) <= min(map(costs.absolute_error, tried)) + 1e-9
    assert Constants(y[:24]).median == pytest.approx(np.median(y[:24]))


def test_the_slope_is_r_in_other_units():
    found = moments(fit := lx.fit("y ~ a", DATA), along(fit))
    expected = a.mean(), y.mean(), a.std(ddof=1), y.std(ddof=1), np.corrcoef(a, y)[0, 1]
    assert_allclose([*vars(found).values()], expected)
    assert_allclose([found.slope, found.intercept], np.polyfit(a, y, 1))


def test_so_it_is_for_adjusted_and_weighted_points():
    fit = lx.fit("y ~ a + b", DATA, weights=w)
    covariance = np.cov(a, y - fit.coef[2] * b, aweights=w)
    r = covariance[0, 1] / np.sqrt(covariance.diagonal().prod())
    assert moments(fit, along(fit)).r == pytest.approx(r)


@pytest.mark.parametrize("formula", ["y ~ 0 + a", "y ~ a + I(a^2)", "y ~ a * b", "y ~ log(a)"])
def test_other_shapes_have_no_such_slope(formula):
    fit = lx.fit(formula, DATA)
    assert moments(fit, along(fit)) is None


@pytest.mark.parametrize("formula", [*MODELS, "log(y) ~ a"])
def test_y_moves_along_and_across_the_span_apart(formula):
    fit = lx.fit(formula, DATA, weights=w)
    for step, stretch in ((0.3, 1.0), (0.0, 2.5)):
        move, moved = move_response(fit, np.full(fit.rank, step), stretch)
        fresh = lx.fit(formula, DATA | move(whole(fit)), weights=w)
        assert_allclose([*moved.coef, moved.sigma], [*fresh.coef, fresh.sigma], rtol=1e-8)
        assert_allclose(fresh.residuals, stretch * fit.residuals, atol=1e-10)
        assert np.allclose(fresh.fitted, fit.fitted) == (step == 0)


def test_y_stays_put_where_the_weights_would_move_with_it():
    assert not can_move_response(lx.fit("y ~ a", DATA, weights="1/y"))


@pytest.mark.parametrize("formula", ["y ~ a + g", "y ~ a * g"])
def test_the_first_guess_does_not_tell_the_groups_apart(formula):
    fit = lx.fit(formula, DATA | {"g": np.array(["p", "q", "r"])[np.arange(25) % 3]})
    guess = level_guess(fit, Slice(fit.observations, (Scale.of(fit.design, "a"),), "g"))
    assert_allclose(guess.coef[1:], 0, atol=1e-9)
    assert y.min() < guess.coef[0] < y.mean()

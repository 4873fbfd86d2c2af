from collections import deque

import numpy as np
import pytest
from numpy.testing import assert_allclose

import linexplorer as lx
from linexplorer.theory.sampling.gauss_markov import Scenario, line_up, random_unbiased, run
from linexplorer.theory.sampling.populations import Space, from_fit

RNG = np.random.default_rng(5)
A, B, W = RNG.uniform(1, 4, (3, 30))
DATA = {"a": A, "b": B, "w": W, "y": A - B + RNG.normal(size=30)}
X = np.column_stack([np.ones(30), A, B])
FIT = lx.fit("y ~ a + b", DATA)


def by_name(race):
    return {entrant.name: entrant for entrant in race.entrants}


def raced(scenario, count):
    return deque(run(line_up(from_fit(FIT), 1, scenario), count), maxlen=1).pop()


def on_y(space, weights):
    """The weights of the responses themselves, for the first slope."""
    return weights * space.scale * space.reach[1]


@pytest.mark.parametrize("weights", [None, "w"])
def test_no_random_linear_unbiased_estimator_is_below_least_squares(weights):
    fit = lx.fit("y ~ a + b", DATA, weights=weights)
    space, rng, w = Space(fit), np.random.default_rng(0), W if weights else np.ones(30)
    least = np.linalg.inv(X.T * w @ X)[1, 1]
    for _ in range(500):
        a = on_y(space, random_unbiased(space, 1, rng))
        assert_allclose(a @ X, [0, 1, 0], atol=1e-12)
        assert a @ (a / w) > least


@pytest.mark.parametrize("weights", [None, "w"])
def test_the_simple_estimators_are_what_their_names_say(weights):
    fit, y, order = lx.fit("y ~ a", DATA, weights=weights), DATA["y"], np.argsort(A)
    race = line_up(from_fit(fit), 1, Scenario.ASSUMED)
    for name, size in (("Two end points", 1), ("Means of two halves", 15)):
        low, high = order[:size], order[-size:]
        slope = (y[high].mean() - y[low].mean()) / (A[high].mean() - A[low].mean())
        assert on_y(race.space, by_name(race)[name].weights) @ y == pytest.approx(slope)
    assert race.unit == pytest.approx(fit.se[1])


@pytest.mark.parametrize("scenario", Scenario)
def test_exact_and_simulated_results_agree(scenario):
    race = raced(scenario, 5000)
    for entrant in race.entrants[:-1]:
        assert_allclose(entrant.simulated[::2], entrant.exact[::2], rtol=0.11)
        assert abs(entrant.simulated[1] - entrant.bias) < 4 * np.sqrt(entrant.variance / 5000)
        expected = on_y(race.space, entrant.weights) @ X @ [7, race.truth, 3]
        assert expected == pytest.approx(race.truth + entrant.bias * race.unit)


@pytest.mark.parametrize(
    ("scenario", "winner"),
    [
        (Scenario.UNEQUAL, "Weighted least squares"),
        (Scenario.CORRELATED, "Generalised least squares"),
    ],
)
def test_a_broken_assumption_lets_generalised_least_squares_win(scenario, winner):
    race, rows = line_up(from_fit(FIT), 1, scenario), np.arange(30)
    if scenario is Scenario.UNEQUAL:
        variances = 64 ** (lx.fit("a ~ b", DATA).residuals.argsort().argsort() / 29)
        covariance = np.diag(variances / variances.mean())
    else:
        covariance = 0.8 ** abs(rows - rows[:, None])
    covariance, plain = covariance * FIT.sigma**2, np.linalg.pinv(X)[1]
    best = np.linalg.inv(X.T @ np.linalg.solve(covariance, X))[1, 1]
    assert by_name(race)[winner].variance * race.unit**2 == pytest.approx(best)
    assert race.entrants[0].variance * race.unit**2 == pytest.approx(plain @ covariance @ plain)
    assert best < plain @ covariance @ plain


def test_a_shrunken_estimate_halves_the_error_of_a_weak_signal():
    entrants = by_name(line_up(from_fit(FIT), 1, Scenario.WEAK))
    assert_allclose(entrants["Shrunken"].exact, [0.25, -0.5, 0.5])
    assert_allclose(entrants["Least squares"].exact, [1, 0, 1])


def test_least_absolute_deviations_wins_only_under_heavy_tails():
    normal, heavy = (raced(each, 1000).entrants for each in (Scenario.ASSUMED, Scenario.HEAVY))
    assert normal[-1].mean_squared_error == pytest.approx(np.pi / 2, rel=0.15)
    assert heavy[-1].mean_squared_error < 0.5 * min(each.mean_squared_error for each in heavy[:-1])

import tracemalloc
from collections import deque
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import linexplorer as lx
from linexplorer.data.generator import NOISE_KINDS, SPREADS, Recipe, generate
from linexplorer.theory.sampling.populations import (
    Space,
    from_fit,
    from_generator,
    knows_truth,
    resampling_residuals,
    resampling_rows,
    shuffling,
)
from linexplorer.theory.sampling.refits import refit, sample

PLANE = Recipe(n=40, coefficients=(1.0, 3.0, -2.0), correlation=0.7, noise=1.0, seed=4)
TABLE = generate(PLANE)
X1, X2, Y = (TABLE[name] for name in ("x1", "x2", "y"))
X = np.column_stack([np.ones(40), X1, X2])
COUNT = 10_000


def drawn(population, count=COUNT, seed=0):
    return deque(sample(population, count, seed), maxlen=1).pop()


def binomial(share):
    return pytest.approx(share, abs=3.5 * np.sqrt(share * (1 - share) / COUNT))


@pytest.mark.parametrize("se", [None, "HC0", "HC1", "HC2", "HC3"])
@pytest.mark.parametrize("is_bootstrap", [False, True])
def test_each_refit_is_that_of_statsmodels(se, is_bootstrap):
    fit = lx.fit("y ~ x1 + x2", TABLE, weights="1 + x1", se=se)
    space, rng = Space(fit), np.random.default_rng(1)
    ys, picks = Y + rng.normal(size=(3, 40)), rng.integers(40, size=(3, 40))
    picks = picks if is_bootstrap else np.tile(np.arange(40), (3, 1))
    repeats = np.array([np.bincount(rows, minlength=40) for rows in picks], float)
    shifts, errors, _ = refit(
        space, (ys - fit.fitted) * space.scale, repeats if is_bootstrap else None
    )
    for y, rows, coef, error in zip(ys, picks, space.coef(shifts), errors, strict=True):
        root = np.sqrt(1 + X1[rows])
        other = sm.OLS(y[rows] * root, X[rows] * root[:, None]).fit(cov_type=se or "nonrobust")
        assert_allclose([coef, error], [other.params, other.bse], rtol=1e-9)


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ x1 + x2", {}),
        ("y ~ 0 + x1 + x2", {"level": 0.8}),
        ("y ~ x1 + x2 + I(2 * x2)", {"weights": "x1"}),
        ("y ~ I(x1 + 1.7e9) + factor(g)", {}),
    ],
)
def test_coverage_is_within_its_binomial_error(formula, options):
    fit = lx.fit(formula, {"x1": X1, "x2": X2, "y": Y, "g": np.arange(40) % 3}, **options)
    samples = drawn(from_fit(fit))
    assert samples.coverage(1) == binomial(fit.model.level)
    assert samples.in_ellipse(*fit.solution.kept[-2:]).mean() == binomial(fit.model.level)
    assert_allclose(samples.population.sd, fit.se)
    assert stats.kstest(samples.coef[:, 1], stats.norm(fit.coef[1], fit.se[1]).cdf).pvalue > 0.001


def test_the_curve_and_the_ellipse_are_those_of_the_normal_distribution():
    fit = lx.fit("y ~ x1 + x2", TABLE)
    population, at = from_fit(fit), np.linspace(0, 6, 7)
    assert_allclose(population.density(1, at), stats.norm.pdf(at, fit.coef[1], fit.se[1]))
    offsets = population.ellipse(1, 2) - fit.coef[1:, None]
    distances = (offsets * np.linalg.solve(fit.covariance[1:, 1:], offsets)).sum(axis=0)
    assert_allclose(distances, stats.chi2.ppf(0.95, 2))


@pytest.mark.parametrize("outliers", [0, 0.1])
@pytest.mark.parametrize("kind", NOISE_KINDS)
def test_every_kind_of_noise_has_the_variance_that_theory_gives(kind, outliers):
    recipe = replace(PLANE, noise_kind=kind, outliers=outliers, spread="skewed")
    samples = drawn(from_generator(lx.fit("y ~ x1 + x2", generate(recipe)), recipe))
    population = samples.population
    assert_allclose(population.expected, recipe.coefficients)
    assert (abs(samples.coef.mean(axis=0) - recipe.coefficients) < 4 * population.sd / 100).all()
    assert_allclose(samples.coef.std(axis=0), population.sd, 0.1 if "heavy" in kind else 0.04)


@pytest.mark.parametrize("name", SPREADS)
def test_a_spread_knows_its_own_distribution(name):
    spread = SPREADS[name]
    x = spread.shape(np.random.default_rng(0).standard_normal(5000))
    assert stats.kstest(x, spread.share_below).pvalue > 0.01


def test_a_predictor_left_out_shows_as_bias():
    samples = drawn(population := from_generator(lx.fit("y ~ x1", TABLE), PLANE), 2000)
    assert population.truth[1] == 3
    assert population.expected[1] == pytest.approx(3 - 2 * np.polyfit(X1, X2, 1)[0])
    assert samples.coef[:, 1].mean() == pytest.approx(population.expected[1], abs=0.05)
    assert samples.coverage(1) < 0.7
    assert "lacks x2" in population.meaning


def test_curvature_is_part_of_the_truth_once_the_model_can_bend():
    recipe = Recipe(n=30, spread="Normal", curvature=2.0)
    table = generate(recipe)
    bent = from_generator(lx.fit("y ~ x + I(x^2)", table), recipe)
    assert_allclose(bent.truth, [4 - 2, 5, 2])
    assert "in this model’s terms" in bent.meaning
    assert "lacks the curvature" in from_generator(lx.fit("y ~ x", table), recipe).meaning
    other = from_generator(lx.fit("y ~ exp(x)", table), recipe)
    assert_allclose(
        other.truth[::-1], np.polyfit(np.exp(table["x"]), recipe.truth([table["x"]]), 1)
    )
    assert "without noise" in other.meaning
    assert not knows_truth(recipe, lx.fit("I(y^2) ~ x", table))


def test_moving_y_changes_nothing_that_the_generator_draws():
    tables = TABLE, {"x1": X1, "x2": X2, "y": Y + 50 * (X1 > 0.8)}
    a, b = (drawn(from_generator(lx.fit("y ~ x1 + x2", each), PLANE), 20) for each in tables)
    assert_allclose(a.coef, b.coef)


def test_the_bootstraps_come_near_their_formulas():
    recipe = Recipe(n=400, noise_kind="growing with x")
    fit, robust = (lx.fit("y ~ x", generate(recipe), se=se) for se in (None, "HC0"))
    assert_allclose(drawn(resampling_rows(fit), 3000).coef.std(axis=0), robust.se, 0.05)
    assert_allclose(drawn(resampling_residuals(fit), 3000).coef.std(axis=0), fit.se, 0.05)


def test_a_bootstrap_sample_that_lacks_a_level_is_left_out():
    fit = lx.fit("y ~ x1 + g", {"x1": X1, "y": Y, "g": ["a"] * 38 + ["b"] * 2})
    samples = drawn(resampling_rows(fit))
    assert len(samples) / samples.drawn == binomial(1 - (38 / 40) ** 40)
    assert np.isfinite(samples.coef).all()


def test_shuffling_gives_the_p_value_of_all_permutations():
    x, y = np.array([1.0, 2, 3, 4, 5, 9]), np.array([2.0, 1, 4, 4, 3, 5])
    slopes = np.polyfit(x, np.array(list(permutations(y))).T, 1)[0]
    samples = drawn(shuffling(lx.fit("y ~ x", {"x": x, "y": y}), 1))
    assert samples.p_value == binomial(np.mean(abs(slopes) >= abs(slopes[0]) - 1e-12))
    assert samples.population.sd[1] == pytest.approx(slopes.std())
    assert set(samples.coef[:, 1].round(6)) <= set(slopes.round(6))


def test_shuffling_tests_one_slope_beside_a_strong_other():
    y = 50 * X1 + X2 + np.random.default_rng(2).normal(size=40)
    fit = lx.fit("y ~ x1 + x2", {"x1": X1, "x2": X2, "y": y})
    assert drawn(shuffling(fit, 2)).p_value == pytest.approx(fit.p[2], abs=0.025)
    assert drawn(shuffling(fit, 1), 99).p_value == 0.01


def test_a_seed_repeats_its_samples_and_more_extend_them():
    population = resampling_rows(lx.fit("y ~ x1", TABLE))
    assert_allclose(drawn(population, 7, 3).coef, drawn(population, 600, 3).coef[:7])
    assert_array_equal(drawn(population, 7, 3).coef, drawn(population, 7, 3).coef)
    assert not np.isclose(drawn(population, 7, 3).coef, drawn(population, 7, 4).coef).any()


def test_many_rows_come_a_sample_at_a_time_in_bounded_memory():
    population = from_fit(lx.fit("y ~ x", generate(Recipe(n=60_000))))
    tracemalloc.start()
    sizes = [len(samples) for samples in sample(population, 60)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sizes == list(range(1, 61))
    assert peak < 15 * 60_000 * 8

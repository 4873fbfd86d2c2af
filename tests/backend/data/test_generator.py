from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import linexplorer as lx
from linexplorer.data.generator import NOISE_KINDS, SPREADS, Recipe, generate


def errors(recipe):
    table = generate(recipe)
    return table["y"] - recipe.truth([table[name] for name in recipe.predictors])


def test_settings_reshape_the_same_draw_and_a_seed_draws_anew():
    recipe = Recipe(n=50)
    assert_allclose(errors(replace(recipe, noise=6, curvature=1)), 3 * errors(recipe))
    assert_array_equal(generate(replace(recipe, n=80))["y"][:50], generate(recipe)["y"])
    assert_array_equal(generate(recipe.with_predictors(3))["x1"], generate(recipe)["x"])
    assert not np.isin(generate(replace(recipe, seed=1))["x"], generate(recipe)["x"]).any()


@pytest.mark.parametrize("name", SPREADS)
def test_curvature_leaves_the_true_line_the_best_one(name):
    table = generate(Recipe(n=200_000, spread=name, curvature=0.5, noise=0.1))
    spread = SPREADS[name]
    assert_allclose([table["x"].mean(), table["x"].std()], [spread.mean, spread.sd], atol=0.01)
    assert_allclose(lx.fit("y ~ x", table).coef, [4, 5], atol=0.1)
    assert lx.fit("y ~ x + x^2", table).coef[2] == pytest.approx(0.5 / spread.sd**2, rel=0.02)


@pytest.mark.parametrize("kind", NOISE_KINDS)
def test_each_kind_of_noise_has_the_size_and_shape_asked_for(kind):
    recipe = Recipe(n=200_000, noise_kind=kind)
    e, x = errors(recipe), generate(recipe)["x"]
    assert_allclose([e.mean(), e.std()], [0, 2], atol=0.1)
    assert (np.median(e) < -0.3) == (kind == "skewed")
    assert (stats.kurtosis(e) > 10) == (kind == "heavy-tailed")
    assert (np.corrcoef(x, np.abs(e))[0, 1] > 0.3) == (kind == "growing with x")


@pytest.mark.parametrize("spread", ["uniform", "Normal"])
@pytest.mark.parametrize("correlation", [-0.8, 0.5, 1])
def test_correlation(spread, correlation):
    table = generate(Recipe(n=100_000, spread=spread, correlation=correlation).with_predictors(3))
    assert np.corrcoef(table["x2"], table["x3"])[0, 1] == pytest.approx(correlation, abs=0.01)


def test_outliers():
    thrown = errors(Recipe(n=100, outliers=0.07)) - errors(Recipe(n=100))
    assert np.count_nonzero(thrown) == np.count_nonzero(np.abs(thrown) >= 10) == 7


def test_limits():
    assert len(generate(Recipe().with_predictors(50)).columns) == 51
    with pytest.raises(lx.InputError, match="1 to 50 predictors"):
        Recipe().with_predictors(51)

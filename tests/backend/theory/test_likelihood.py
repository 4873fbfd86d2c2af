import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats

import linexplorer as lx
from linexplorer.theory.guess import Guess
from linexplorer.theory.likelihood import Likelihood, density, spreads

RNG = np.random.default_rng(2)
X, W = RNG.uniform(1, 5, (2, 25))
Y = 2 + X + RNG.normal(size=25)
TIGHT = {"method": "Nelder-Mead", "options": {"xatol": 1e-8, "fatol": 1e-12}}


@pytest.fixture(params=[None, "w"])
def fit(request):
    return lx.fit("y ~ x", {"x": X, "y": Y, "w": W}, weights=request.param)


def from_the_rows(fit, a, b, sigma):
    return stats.norm.logpdf(Y, a + b * X, sigma / np.sqrt(W if fit.model.weights else 1)).sum()


def test_it_is_the_sum_of_the_logs_of_each_points_density(fit):
    line, batch = Guess(fit, np.array([1.0, 1.5])), fit.observations.batch(np.arange(25))
    expected = from_the_rows(fit, 1.0, 1.5, 0.8)
    assert Likelihood.of(fit).log(line.rss, 0.8) == pytest.approx(expected)
    densities = density(line.residuals_in(batch), spreads(batch, 0.8))
    assert np.log(densities).sum() == pytest.approx(expected)


def test_an_optimiser_finds_least_squares_and_rss_over_n(fit):
    found = optimize.minimize(lambda v: -from_the_rows(fit, *v[:2], abs(v[2])), [1, 1, 3], **TIGHT)
    likelihood, rss = Likelihood.of(fit), fit.residual_length**2
    sigma = likelihood.best_sigma(rss)
    assert_allclose(found.x, [*fit.coef, sigma], rtol=1e-5)
    assert_allclose([likelihood.log(rss, sigma), fit.log_likelihood], -found.fun)
    assert sigma < fit.sigma


@pytest.mark.parametrize("sigma", [0.1, 1, 20])
def test_the_best_line_is_the_same_for_every_sigma(fit, sigma):
    found = optimize.minimize(lambda line: -from_the_rows(fit, *line, sigma), [1, 1], **TIGHT)
    assert_allclose(found.x, fit.coef, rtol=1e-4)

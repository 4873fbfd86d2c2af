import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import linexplorer as lx
from tests.samples import sample


@pytest.mark.parametrize("weights", [None, "1/speed^2"])
def test_lack_of_fit_compares_with_a_mean_for_each_x(weights):
    line, means = (
        lx.fit(f, sample("cars"), weights=weights) for f in ("dist ~ speed", "dist ~ factor(speed)")
    )
    f = (line.residual_length**2 - means.residual_length**2) / 17 / means.sigma**2
    assert line.lack_of_fit.df == (17, 31)
    assert_allclose([line.lack_of_fit.statistic, line.lack_of_fit.p], [f, stats.f.sf(f, 17, 31)])


def test_lack_of_fit_needs_replicates():
    assert lx.least_squares([1, 2, 3, 4], [1, 3, 2, 5]).lack_of_fit is None


def test_measures_of_collinearity():
    table = sample("longley")
    fit = lx.fit("employed ~ .", table)
    x, y = np.column_stack([table[name] for name in table.columns[1:]]), table["employed"]
    design = np.column_stack([np.ones(16), x])
    assert_allclose(fit.vif[1:], np.diag(np.linalg.inv(np.corrcoef(x.T))))
    assert_allclose(fit.standardised_coef[1:], fit.coef[1:] * x.std(axis=0) / y.std())
    assert_allclose(fit.condition_number, np.linalg.cond(design / np.linalg.norm(design, axis=0)))
    root = np.linalg.pinv(design)
    assert_allclose(fit.covariance, fit.sigma**2 * root @ root.T, rtol=1e-6)


def test_intervals_at_any_level():
    fit = lx.fit("dist ~ speed", sample("cars"), level=0.8)
    assert_allclose(fit.high, fit.coef + stats.t.ppf(0.9, 48) * fit.se)
    with pytest.raises(lx.InputError, match="between 0 and 1"):
        lx.fit("dist ~ speed", sample("cars"), level=95)

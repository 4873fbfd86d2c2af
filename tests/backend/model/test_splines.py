import numpy as np
import pytest
from scipy.interpolate import BSpline

from linexplorer.model.bases import Spline
from linexplorer.model.expression import Name


def by_scipy(knots, x):
    padded, all_but_first = np.pad(knots, 3, mode="edge"), np.eye(len(knots) + 2)[:, 1:]
    curvature = BSpline(padded, all_but_first, 3)(knots[[0, -1]], 2)
    curves = BSpline(padded, all_but_first @ np.linalg.qr(curvature.T, "complete").Q[:, 2:], 3)
    inside = x.clip(knots[0], knots[-1])
    return (curves(inside) + curves(inside, 1) * (x - inside)[:, None]).T


@pytest.mark.parametrize("count", range(2, 17))
@pytest.mark.parametrize("has_ties", [False, True])
def test_the_basis_is_scipys_at_between_and_beyond_the_knots(count, has_ties):
    rng = np.random.default_rng(count)
    knots = np.sort(rng.lognormal(size=count))
    if has_ties:
        knots[1:-1][:3] = knots[1]
    x = np.concatenate([knots, rng.uniform(knots[0] - 1, knots[-1] + 1, 200), [np.nan]])
    members = Spline(Name("x"), tuple(knots)).members(x)
    np.testing.assert_allclose(members, by_scipy(knots, x), rtol=1e-11, atol=1e-12)

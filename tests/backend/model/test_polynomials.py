import numpy as np
import pytest
from numpy.testing import assert_allclose

from linexplorer.model.bases import BLOCK, Orthogonal
from linexplorer.model.expression import Name

N, RNG = 3 * BLOCK + 1, np.random.default_rng(3)
VALUES = {
    "normal": RNG.normal(size=N),
    "timestamps": 1.7e9 + np.arange(N),
    "few in each block": np.sort(RNG.integers(0, 9, N)) * 0.1,
    "nearly all zero": np.append(np.zeros(N), RNG.normal(size=8)),
    "tight clusters": RNG.integers(0, 3, N) + 1e-6 * RNG.normal(size=N),
    "huge": 1e200 * RNG.normal(size=N),
}


@pytest.mark.parametrize("name", VALUES)
def test_polynomials_that_are_found_in_blocks_are_orthonormal_over_all_the_rows(name):
    x = VALUES[name]
    q = Orthogonal.over(Name("x"), x, 7, is_standardised=False).members(x)
    q = np.vstack([np.full(len(x), len(x) ** -0.5), q])
    assert_allclose(q @ q.T, np.eye(8), atol=1e-9)

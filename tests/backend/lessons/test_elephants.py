import numpy as np
from numpy.testing import assert_allclose

from linexplorer.lessons import files

LESSON = next(path for path in files.bundled().values() if "elephants" in path.name)


def test_the_herd_is_the_simulation_that_it_claims_to_be():
    rng = np.random.default_rng(345)
    age, food = rng.uniform(10, 20, 100), rng.gamma(shape=10, scale=8, size=100)
    length = rng.normal(1 + 0.1 * age - 0.00375 * (100 - food), 0.25)
    for scene in files.load(LESSON).scenes:
        assert "DSCI 345" in scene.document.source.credit
        table = scene.document.table()
        assert_allclose(table["age"], age.round(2))
        assert_allclose(table["food"], food.round(1))
        assert_allclose(table["length"], length.round(3))

import numpy as np
import pytest

from linexplorer.arrays import common, contains


@pytest.mark.parametrize("others", [0, 5, 3000, 9000])
@pytest.mark.parametrize("size", [0, 5, 3000, 9000])
@pytest.mark.parametrize("is_run", [False, True])
def test_sets_of_rows_of_any_sizes_are_matched(size, others, is_run):
    rng = np.random.default_rng(size + others)
    rows = 40 + (np.arange(size) if is_run else np.sort(rng.choice(9000, size, replace=False)))
    wanted = np.sort(rng.choice(9500, others, replace=False))
    assert np.array_equal(contains(rows, wanted - 3), np.isin(wanted - 3, rows))
    assert np.array_equal(common(rows, wanted), np.flatnonzero(np.isin(rows, wanted)))

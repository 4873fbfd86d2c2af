import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import linexplorer as lx
from linexplorer.analysis.geometry import project
from linexplorer.analysis.slices import Scale
from tests.samples import sample


@given(
    seed=st.integers(0, 2**31),
    n=st.sampled_from([3, 8, 500]),
    p=st.integers(1, 4),
    intercept=st.booleans(),
    centred=st.booleans(),
    weighted=st.booleans(),
)
def test_the_drawn_vectors_keep_their_lengths_and_angles(seed, n, p, intercept, centred, weighted):
    rng = np.random.default_rng(seed)
    x, y = rng.normal(2, 1, (n, p)), rng.normal(5, 2, n)
    w = rng.uniform(0.2, 3, n) if weighted else np.ones(n)
    picture = project(
        lx.least_squares(x, y, intercept, weights=w if weighted else None), centred, p
    )

    x = np.column_stack([np.ones(n), x]) if intercept else x
    fitted = x @ np.linalg.lstsq(x * np.sqrt(w)[:, None], y * np.sqrt(w))[0]
    true = np.array([y, fitted, y - fitted, *(x[:, column.index] for column in picture.columns)])
    if centred and intercept:
        true -= np.average(true, axis=1, weights=w)[:, None]
    true *= np.sqrt(w)
    drawn = np.array(
        [picture.y, picture.fitted, picture.residual, *(c.vector for c in picture.columns)]
    )
    assert_allclose(drawn @ drawn.T, true @ true.T, atol=1e-9 * n)
    assert_allclose([c.times_fitted for c in picture.columns], true[3:] @ true[0], atol=1e-9 * n)
    if n == 3:
        assert_allclose(drawn, true, atol=1e-9)


def test_centred_the_squared_cosine_is_r_squared():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(2, 30))
    angle = project(lx.least_squares(x, y), centred=True).angle
    assert np.cos(angle) ** 2 == pytest.approx(np.corrcoef(x, y)[0, 1] ** 2)


@pytest.mark.parametrize("p", [1, 2, 4])
@pytest.mark.parametrize("n", [3, 9])
def test_the_picture_never_jumps_as_a_point_moves(n, p):
    rng = np.random.default_rng(3)
    x, y = rng.normal(size=(n, p)), rng.normal(size=n)
    frames = []
    for step in np.linspace(-4, 4, 300):
        x[0, 0], y[0] = step, -2 * step
        picture = project(lx.least_squares(x, y), centred=p > 1)
        frames.append([picture.y, picture.fitted, *(column.vector for column in picture.columns)])
    assert np.abs(np.diff(frames, axis=0)).max() < 0.5


def test_the_normal_equations_balance_for_a_high_polynomial():
    picture = project(lx.fit("dist ~ poly(speed, 15, raw = TRUE)", sample("cars")), centred=True)
    assert picture.columns[0].times_fitted == pytest.approx(picture.columns[0].times_y, rel=1e-8)


def test_a_place_far_off_an_axis_of_levels_is_the_nearest_level():
    fit = lx.fit("y ~ g", {"g": list("abcabc"), "y": [1, 2, 4, 2, 3, 3]})
    scale = Scale.of(fit.design, "g")
    assert list(scale.values_at(np.array([-1e30, 1.2, 1e30]))) == list(scale.codes)


def test_sums_of_squares_overflow_without_a_warning():
    fit = lx.fit("y ~ x", {"x": [1, 2, 3, 4], "y": np.array([1, 3, 2, 5]) * 1e200})
    assert list(fit.anova.sequential_ss) == [np.inf]

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import linexplorer as lx
from linexplorer.fitting.live import LiveFit
from linexplorer.model.design import Design


def make_data(seed, n):
    rng = np.random.default_rng(seed)
    x, z = rng.uniform(1, 5, (2, n))
    g = np.array(["a", "b"])[np.arange(n) % 2]
    return {"x": x, "z": z, "g": g, "y": 20 + x * z + rng.normal(size=n)}


def shift(dx, dy):
    return lambda batch: {"x": batch.values["x"] + dx, "y": batch.values["y"] + dy}


def moved_data(data, rows, dx, dy):
    chosen = np.isin(np.arange(len(data["x"])), rows)
    return data | {"x": data["x"] + dx * chosen, "y": data["y"] + dy * chosen}


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ x + z",
        "y ~ 0 + x",
        "log(y) ~ g * log(x)",
        "y ~ x + I(2 * x) + z",
        "y ~ poly(x, 3) * g",
        "y ~ scale(x) * scale(z)",
    ],
)
@given(st.integers(0, 99), st.sampled_from([(20, 1), (20, 20), (12_000, 3), (12_000, 5000)]))
def test_a_live_refit_equals_a_fresh_fit(formula, seed, sizes):
    rng = np.random.default_rng(seed)
    data, weights = make_data(seed, sizes[0]), "1/x" if seed % 2 else None
    rows = np.sort(rng.choice(*sizes, replace=False))
    dx, dy = rng.uniform(0, 5, 2)
    live = LiveFit(lx.fit(formula, data, weights=weights), rows).moved(shift(dx, dy))
    live, fresh = (
        lx.Regression.of(live),
        lx.fit(formula, moved_data(data, rows, dx, dy), weights=weights),
    )
    for name in ("coef", "se", "r2", "residuals", "anova_sequential_ss"):
        assert_allclose(getattr(live, name), getattr(fresh, name), 1e-9, 1e-9, err_msg=name)


def test_no_error_builds_up_in_ten_thousand_moves():
    rng = np.random.default_rng(0)
    data = make_data(0, 20_000)
    live = LiveFit(lx.fit("y ~ x + z", data), np.array([5]))
    for dx, dy in rng.normal(size=(10_000, 2)) * 10.0 ** rng.integers(-3, 9, (10_000, 1)):
        live.moved(shift(dx, dy))
    moved = moved_data(data, [5], 0.5, 3)
    expected = np.linalg.lstsq(
        np.column_stack([np.ones(20_000), moved["x"], moved["z"]]), moved["y"]
    )
    assert_allclose(live.moved(shift(0.5, 3)).coef, expected[0], rtol=1e-10)


def test_bringing_back_a_huge_outlier_loses_no_digits():
    data = make_data(0, 20_000)
    far = moved_data(data, [5], 1e9, 1e12)
    back = {name: data[name][[5]] for name in ("x", "y")}
    live = LiveFit(lx.fit("y ~ x + z", far), np.array([5])).moved(lambda batch: back)
    assert_allclose(live.coef, lx.fit("y ~ x + z", data).coef, rtol=1e-10)


def test_pressing_and_moving_touch_only_the_held_rows(monkeypatch):
    fit, sizes, matrix = lx.fit("y ~ x + z", make_data(0, 50_000)), [], Design.matrix
    monkeypatch.setattr(Design, "matrix", lambda d, v, n: sizes.append(n) or matrix(d, v, n))
    assert np.isfinite(lx.Regression.of(LiveFit(fit, np.array([1, 9])).moved(shift(1, 1))).se).all()
    assert set(sizes) == {2}


@pytest.mark.parametrize("n", [5, 20_000])
def test_a_move_can_make_or_break_a_dependence(n):
    data = {"x": np.ones(n), "y": np.arange(n, dtype=float)}
    assert LiveFit(lx.fit("y ~ x", data), np.array([2])).moved(shift(1, 0)).rank == 2
    apart = lx.fit("y ~ x", moved_data(data, [2], 1, 0))
    assert LiveFit(apart, np.array([2])).moved(shift(-1, 0)).rank == 1


def test_a_move_out_of_the_domain_is_refused():
    assert LiveFit(lx.fit("y ~ log(x)", make_data(0, 9)), np.array([0])).moved(shift(-9, 0)) is None

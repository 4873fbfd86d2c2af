"""Ill-conditioned problems against arithmetic with 120 digits."""

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import linexplorer as lx

seeds = st.integers(0, 2**31)


def exact_fit(rows, y, weights=None):
    """Coefficients and standard errors. `rows` gives each row of X from exact numbers."""
    with mpmath.workdps(120):
        roots = [mpmath.sqrt(w) for w in weights or [1] * len(y)]
        x = mpmath.matrix([[r * v for v in row] for r, row in zip(roots, rows(), strict=True)])
        y = mpmath.matrix([r * v for r, v in zip(roots, y.tolist(), strict=True)])
        inverse = (x.T * x) ** -1
        coef = inverse * (x.T * y)
        variance = mpmath.norm(y - x * coef) ** 2 / (x.rows - x.cols)
        se = [mpmath.sqrt(variance * inverse[j, j]) for j in range(x.cols)]
        return np.array(coef.tolist(), dtype=float).ravel(), np.array(se, dtype=float)


def assert_digits(fit, exact):
    assert_allclose(fit.coef, exact[0], rtol=1e-13)
    assert_allclose(fit.se, exact[1], rtol=1e-12)


@given(
    seeds,
    st.integers(2, 10),
    st.sampled_from([0, 7, -300, 1e5]),
    st.sampled_from([1e-8, 1e-2, 1e7]),
)
def test_polynomials_far_from_zero(seed, degree, shift, noise):
    rng = np.random.default_rng(seed)
    x = shift + rng.uniform(0, 10, 30)
    y = np.polyval(rng.normal(size=degree + 1), x - shift)
    y += noise * y.std() * rng.normal(size=30)
    fit = lx.fit(f"y ~ poly(x, {degree}, raw = TRUE)", {"x": x, "y": y})
    assert_digits(
        fit, exact_fit(lambda: [[mpmath.mpf(v) ** k for k in range(degree + 1)] for v in x], y)
    )


@given(seeds, st.integers(0, 12), st.booleans(), st.booleans(), st.sampled_from([1e-8, 1, 1e4]))
def test_nearly_dependent_columns(seed, log_condition, intercept, weighted, noise):
    rng = np.random.default_rng(seed)
    u, v = np.linalg.qr(rng.normal(size=(25, 5))).Q, np.linalg.qr(rng.normal(size=(5, 5))).Q
    x = u * np.logspace(0, -log_condition, 5) @ v * 10.0 ** rng.integers(-8, 8, 5)
    y = x / np.abs(x).max(axis=0) @ rng.normal(size=5) + noise * rng.normal(size=25)
    w = rng.uniform(0.1, 10, 25).tolist() if weighted else None
    fit = lx.least_squares(x, y, intercept, weights=w)
    assert_digits(fit, exact_fit(lambda: [[1] * intercept + row for row in x.tolist()], y, w))


def test_residuals_that_dwarf_the_fit():
    x = np.arange(21.0)
    sixth_difference = np.convolve([1, -6, 15, -20, 15, -6, 1], np.arange(15) % 4 * 1e6 + 7)
    y = np.polyval(np.ones(6), x) + sixth_difference  # orthogonal to every quintic
    assert_allclose(lx.fit("y ~ poly(x, 5, raw = TRUE)", {"x": x, "y": y}).coef, 1, rtol=1e-14)


def test_a_large_problem_keeps_its_digits():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(40, 1)) + 1e-7 * rng.normal(size=(40, 3))
    y = rng.normal(size=40)
    coef, _ = exact_fit(lambda: [[1, *row] for row in x.tolist()], y)
    assert_allclose(
        lx.least_squares(np.tile(x, (5000, 1)), np.tile(y, 5000)).coef, coef, rtol=1e-13
    )


FORMULAS = [
    "y ~ t + z",
    "y ~ t * z",
    "y ~ t + I(t^2) + I(t^3)",
    "y ~ I(t^2) + t",
    "y ~ g * t",
    "y ~ g + g:t + g:I(t^2)",
    "y ~ 0 + g + t + I(t^2)",
    "y ~ poly(t, 3) * g",
    "y ~ ns(t, 3) + scale(t):z + z",
]


@pytest.fixture
def data():
    rng = np.random.default_rng(1)
    t, z, g = rng.integers(0, 400, 60) / 4, rng.normal(size=60), rng.choice(["a", "b", "c"], 60)
    return {"t": t, "z": z, "g": g, "y": np.sin(t / 30) + z + rng.normal(size=60)}


@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize("change", [lambda t: t * 1e100, lambda t: t * 1e-100, lambda t: t + 1.7e9])
def test_units_and_shifts_change_neither_rank_nor_fit(data, formula, change):
    plain, changed = lx.fit(formula, data), lx.fit(formula, data | {"t": change(data["t"])})
    assert changed.rank == plain.rank == len(plain.coef)
    assert_allclose(changed.fitted, plain.fitted, atol=1e-9 if "(t" in formula else 1e-13)
    assert_allclose(changed.r2, plain.r2, rtol=1e-9)


@pytest.mark.parametrize("unit", [1e100, 1e-100, 1e200])
def test_the_unit_of_the_response_only_scales_the_results(data, unit):
    plain, scaled = lx.fit("y ~ t * g", data), lx.fit("y ~ t * g", data | {"y": data["y"] * unit})
    assert_allclose(scaled.coef / unit, plain.coef, rtol=1e-11)
    assert_allclose(scaled.p, plain.p, rtol=1e-10)
    assert_allclose(scaled.cooks_distance, plain.cooks_distance, rtol=1e-9)


@pytest.mark.parametrize("formula", FORMULAS)
def test_the_order_of_the_rows_does_not_matter(data, formula):
    order = np.argsort(data["t"])
    plain, turned = lx.fit(formula, data), lx.fit(formula, {k: v[order] for k, v in data.items()})
    assert_allclose(turned.coef, plain.coef, rtol=1e-11)
    assert_allclose(turned.se, plain.se, rtol=1e-11)


@given(seeds, st.sampled_from([0, 30, 1e4]), st.integers(0, 8), st.booleans(), st.booleans())
def test_a_coefficient_near_zero_keeps_its_digits(seed, shift, smallness, weighted, crossed):
    rng = np.random.default_rng(seed)
    a, b, y = rng.normal(size=(3, 40)) * [[1e-3], [50], [1]] + [[shift * 1e-3], [-shift], [shift]]
    w = np.exp(4 * rng.normal(size=40)).tolist() if weighted else None

    def fit(y):
        if crossed:
            return lx.fit("y ~ a * b", {"a": a, "b": b, "y": y}, weights=w)
        return lx.least_squares(np.column_stack([a, b]), y, weights=w)

    def rows():
        return [[1, u, v] + [mpmath.mpf(u) * v] * crossed for u, v in zip(a, b, strict=True)]

    y = y - (1 - 10.0**-smallness) * (fit(y).coef[:2] @ [np.ones(40), a])
    assert_digits(fit(y), exact_fit(rows, y, w))


def test_an_ordinary_fit_is_corrected_over_many_batches_without_the_dear_pass():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(40, 3)) + 5, rng.normal(size=40)
    y -= 0.9999 * lx.least_squares(x, y).coef[1] * x[:, 0]
    fit = lx.least_squares(np.tile(x, (2000, 1)), np.tile(y, 2000))
    assert fit.solution.precise is None
    assert_allclose(fit.coef, exact_fit(lambda: [[1, *r] for r in x.tolist()], y)[0], rtol=1e-13)

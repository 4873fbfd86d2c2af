"""The hat matrix, Gram–Schmidt and the formulas, against matrices formed from the rows."""

import itertools
import re

import mpmath
import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import linexplorer as lx
from linexplorer.theory import formulas
from linexplorer.theory.formulas import Formulas, basis_curve
from linexplorer.theory.hat import hat_block, hat_row, hat_trace, rows_by
from linexplorer.theory.notation import Figure, Name
from linexplorer.theory.orthogonal import GramSchmidt
from linexplorer.theory.orthogonal_steps import Step, Working, steps

RNG, N = np.random.default_rng(5), 24
A, B, W = RNG.uniform(1, 6, (3, N))
G = np.arange(N) % 2
Y = 4 + A - 2 * B + G + RNG.normal(size=N) * A
DATA = {"a": A, "b": B, "twice": 2 * A, "g": np.array(["u", "v"])[G], "w": W, "y": Y}
ONES = np.ones(N)
MODELS = {
    "y ~ a": [ONES, A],
    "y ~ 0 + a": [A],
    "y ~ 0 + a + b": [A, B],
    "y ~ a + twice + b": [ONES, A, B],
    "y ~ g + a + I(a^2)": [ONES, G, A, A**2],
    "y ~ a * b": [ONES, A, B, A * B],
}


@pytest.fixture(params=itertools.product(MODELS, [None, "w"]), ids=str)
def case(request):
    formula, weights = request.param
    fit = lx.fit(formula, DATA, weights=weights)
    return fit, np.column_stack(MODELS[formula]), W if weights else ONES


def everything(fit):
    return fit.observations.batch(fit.observations.rows)


def solved(x, y, w):
    return np.linalg.lstsq(x * np.sqrt(w)[:, None], y * np.sqrt(w))[0]


def test_the_hat_matrix_is_a_projection(case):
    fit, x, w = case
    h = hat_block(fit, everything(fit), everything(fit))
    assert_allclose(h, x @ np.linalg.inv(x.T * w @ x) @ x.T * w, atol=1e-10)
    assert_allclose(h @ h, h, atol=1e-13)
    assert_allclose(w[:, None] * h, (w[:, None] * h).T, atol=1e-13)  # H itself, without weights
    assert_allclose(h.diagonal(), fit.leverage)
    assert hat_trace(fit) == pytest.approx(x.shape[1])
    assert hat_row(fit, 7, everything(fit)) @ Y == pytest.approx(x[7] @ solved(x, Y, w))


def test_rows_are_ordered_without_those_left_out():
    fit = lx.fit("y ~ x", {"x": [3, np.nan, 1, 3, 2], "y": [1, 2, 3, 4, 5]})
    assert rows_by(fit.observations, "x").tolist() == [2, 4, 0, 3]
    assert rows_by(fit.observations, None).tolist() == [0, 2, 3, 4]


def test_the_last_remainder_gives_the_coefficient_in_every_order(case):
    fit, x, w = case
    reference, kept = sm.WLS(Y, x, w).fit(), fit.solution.kept
    first = fit.model.intercept
    for rest in itertools.permutations(range(first, len(kept))):
        order = [0] * first + list(rest)
        basis = GramSchmidt(fit, kept[order])
        parts = np.array([basis.remainder(j) for j in range(len(order))])
        z = basis.in_rows(parts, everything(fit))
        for j, column in enumerate(x.T[order]):
            earlier = x[:, order[:j]]
            assert_allclose(z[j], column - earlier @ solved(earlier, column, w), atol=1e-10)
        assert z[-1] * w @ Y / (z[-1] * w @ z[-1]) == pytest.approx(reference.params[order[-1]])
        assert basis.last_variance == pytest.approx(reference.bse[order[-1]] ** 2)
        assert_allclose(basis.coef, reference.params[order])
        assert basis.is_accurate


def test_each_step_shows_its_own_simple_regression(case):
    fit, x, w = case
    for step in steps(x.shape[1])[:-1]:
        working = Working(GramSchmidt(fit), step)
        z, before = working.points(everything(fit), 0)
        numbers = [figure.value for figure in working.section().figures[:3]]
        assert_allclose(numbers, [z * w @ before, z * w @ z, z * w @ before / (z * w @ z)])
        assert np.hypot.reduce(working.sides) ** 2 == pytest.approx(
            w @ (before - working.level) ** 2
        )
        if step.kind == "remove":
            assert_allclose(working.points(everything(fit), 0.4)[1], before - 0.4 * numbers[2] * z)


def test_the_ones_give_the_mean():
    working = Working(GramSchmidt(lx.fit("y ~ a + b", DATA)), Step("begin", 3, 0))
    assert working.share == pytest.approx(Y.mean())


def test_an_order_that_rounding_swamps_is_known_to_be_wrong():
    fit = lx.fit("y ~ b * poly(t, 2, raw = TRUE)", {"t": A + 1.7e9, "b": B, "y": Y})
    assert GramSchmidt(fit).is_accurate
    assert not GramSchmidt(fit, [0, 4, 2, 1, 3, 5]).is_accurate


def numbers(fit, topic):
    return [figure.value for figure in Formulas(fit).sections([topic])[0].figures]


def flat(*arrays):
    return np.concatenate([np.ravel(each) for each in arrays])


def test_the_numbers_in_the_formulas(case):
    fit, x, w = case
    reference = sm.WLS(Y, x, w).fit()
    b, xtx, xty, p = reference.params, x.T * w @ x, x.T * w @ Y, x.shape[1]
    inverse, s2 = np.linalg.inv(xtx), reference.scale
    expected = {
        formulas.NORMAL: flat(xtx, xty, xtx, xty, inverse, xty, b),
        formulas.RESIDUALS: flat(xty, x.T * w @ (x @ b), np.zeros(p)),
        formulas.VARIANCE: flat(reference.ssr, N, p, s2, s2, inverse, reference.cov_params()),
        formulas.BASIS: b,
        formulas.COVARIANCES: [],
    }
    slopes = []
    for j in range(fit.model.intercept, p):
        others = np.delete(x, j, axis=1)
        z = x[:, j] - others @ solved(others, x[:, j], w)
        slopes += [z * w @ Y, z * w @ z, b[j]]
    if fit.model.intercept:
        *means, mean = np.average([*x.T[1:], Y], axis=1, weights=w)
        slopes += [mean, np.array([b[1:], means]).T, b[0]]
        covariance = np.cov([*x.T[1:], Y], aweights=w, ddof=0) * N / (N - 1)
        of_x, of_xy = covariance[:-1, :-1], covariance[:-1, -1]
        expected[formulas.COVARIANCES] = flat(of_x, of_xy, np.linalg.inv(of_x), of_xy, b[1:])
    expected[formulas.SLOPE] = flat(*slopes)
    for topic in formulas.TOPICS:
        assert_allclose(numbers(fit, topic), expected[topic], rtol=1e-8, err_msg=topic)


def test_a_robust_variance_is_the_sandwich():
    reference = sm.OLS(Y, np.column_stack([ONES, A])).fit(cov_type="HC3")
    shown = numbers(lx.fit("y ~ a", DATA, se="HC3"), formulas.VARIANCE)
    assert_allclose(shown, reference.cov_params().ravel())


def test_timestamps_keep_their_digits():
    t = A + 1.7e9
    with mpmath.workdps(60):
        x = mpmath.matrix([[1, each] for each in t])
        inverse = np.array(((x.T * x) ** -1).tolist(), dtype=float)
    fit = lx.fit("y ~ t", {"t": t, "y": Y})
    assert_allclose(numbers(fit, formulas.NORMAL)[12:16], inverse.ravel(), rtol=1e-12)
    y_mean, slope, x_mean, intercept = (
        float(figure.latex.replace("{,}", ""))
        for figure in Formulas(fit).sections([formulas.SLOPE])[0].figures[3:]
    )
    assert y_mean - slope * x_mean == pytest.approx(intercept, abs=0.1)


def test_numbers_out_of_range_are_not_shown():
    for unit in (1e-170, 1e170):
        fit = lx.fit("y ~ a", {"a": A * unit, "y": Y})
        assert not numbers(fit, formulas.NORMAL)
        assert numbers(fit, formulas.BASIS)


def test_basis_curves_are_the_columns():
    observations = lx.fit("y ~ g + a + I(a^2) + log(b)", DATA).observations
    assert_allclose(basis_curve(observations, 3), np.linspace(A.min(), A.max(), 40) ** 2)
    assert_allclose(basis_curve(observations, 4), np.log(np.linspace(B.min(), B.max(), 40)))


def test_latex_keeps_names_as_text():
    text = Formulas(lx.fit("y ~ .", {"50%_\\": A, "a & b}": B, "y": Y})).latex()
    assert r"\text{50\%\_\textbackslash{}}" in text
    assert r"\text{a \& b\}}" in text
    assert text.isascii()
    bare = re.sub(r"\\.", "", text)
    assert bare.count("{") == bare.count("}")
    assert Name("x⁴·ns₂").latex == r"\text{x}^{4}\text{·ns}_{2}\text{}"
    assert Figure(-1.5e-9).latex == r"-1.500\times 10^{-9}"

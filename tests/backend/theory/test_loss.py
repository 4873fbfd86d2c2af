import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats

import linexplorer as lx
from linexplorer.theory.loss import Descent, Ellipses, Loss, Recoding, Section

N = 40
RNG = np.random.default_rng(5)
A, NOISE, C, W = RNG.uniform(1, 5, (4, N))
B = 30 * A + 20 * NOISE
Y = 3 + A - 0.02 * B + C + RNG.normal(size=N) * A / 2
DATA = {"a": A, "b": B, "c": C, "twice": 2 * A, "sum": A + B, "k": np.full(N, 0.7), "w": W, "y": Y}
ONES = np.ones(N)
MODELS = {
    "plain": ("y ~ a + b + c", {}, [ONES, A, B, C]),
    "weighted": ("y ~ a + b + c", {"weights": "w"}, [ONES, A, B, C]),
    "no intercept": ("y ~ 0 + a + b + c", {}, [A, B, C]),
    "curved": ("y ~ a * b", {}, [ONES, A, B, A * B]),
    "twins": ("y ~ a + twice + c", {}, [ONES, A, 2 * A, C]),
    "a sum": ("y ~ a + b + sum", {}, [ONES, A, B, A + B]),
    "constant": ("y ~ k + a", {}, [ONES, DATA["k"], A]),
}
RECODINGS = [Recoding(*map(bool, flags)) for flags in np.ndindex(2, 2, 2)]


@pytest.fixture(params=MODELS)
def problem(request):
    """A fit, and its X and y scaled by √w."""
    formula, options, columns = MODELS[request.param]
    root = np.sqrt(W) if options else ONES
    return lx.fit(formula, DATA, **options), np.column_stack(columns) * root[:, None], Y * root


def differences(function, at, step=1e-3):
    steps = step * np.eye(len(at))
    return np.array([(function(at + h) - function(at - h)) / (2 * step) for h in steps])


@pytest.mark.parametrize("recoding", RECODINGS)
def test_the_loss_and_its_derivatives_are_those_of_the_rows(problem, recoding):
    fit, x, y = problem
    loss = Loss(fit, recoding)
    at = np.random.default_rng(0).normal(size=x.shape[1])

    def rss(coef):
        return np.sum((y - x @ loss.original(coef)) ** 2)

    assert loss.rss(at) == pytest.approx(rss(at), rel=1e-9)
    assert_allclose(loss.gradient(at), differences(rss, at), rtol=1e-6, atol=1e-5)
    assert_allclose(loss.hessian, differences(loss.gradient, at), rtol=1e-6, atol=1e-5)
    assert_allclose(loss.recoded(loss.original(at)), at)


def test_the_others_are_minimised_over(problem):
    fit, x, y = problem
    rng, p = np.random.default_rng(1), x.shape[1]
    for shown in [[i, j] for i in range(p) for j in range(p) if i != j] + [[1]]:
        section, others = Section(Loss(fit), shown), np.delete(x, shown, axis=1)

        def rss(point, others=others, shown=shown):
            rest = y - x[:, shown] @ point
            return np.sum((rest - others @ np.linalg.lstsq(others, rest)[0]) ** 2)

        at = rng.normal(size=len(shown))
        coef = section.completed(at)
        assert section.rss(at[:, None])[0] == pytest.approx(rss(at))
        assert np.sum((y - x @ coef) ** 2) == pytest.approx(rss(at))
        assert_allclose(section.gradient(at), differences(rss, at), rtol=1e-6, atol=1e-4)
        assert_allclose(section.gradient(at), -2 * x[:, shown].T @ (y - x @ coef), atol=1e-5)
        bounded = np.linalg.matrix_rank(x) - np.linalg.matrix_rank(others)
        assert len(section.contours.root) == bounded


@pytest.mark.parametrize("recoding", RECODINGS)
def test_it_is_round_only_for_orthogonal_columns_of_equal_length(recoding):
    for formula, shown in ("y ~ a", [0, 1]), ("y ~ a + b", [1, 2]):
        section = Section(Loss(lx.fit(formula, DATA), recoding), shown)
        is_orthogonal = recoding.orthogonal or (recoding.centred and formula == "y ~ a")
        assert (section.angle == pytest.approx(90)) == is_orthogonal
        is_round = np.allclose(section.hessian, 2 * N * np.eye(2))
        assert is_round == (is_orthogonal and recoding.scaled)


def test_the_angle_is_that_of_the_partial_correlation():
    section = Section(Loss(lx.fit("y ~ a + b", DATA | {"b": -B})), [1, 2])
    assert np.cos(np.radians(section.angle)) == pytest.approx(np.corrcoef(A, -B)[0, 1])


def test_centring_timestamps_keeps_their_digits():
    loss = Loss(lx.fit("y ~ t", {"t": 1.7e9 + np.arange(N), "y": Y}), Recoding(centred=True))
    assert_allclose(loss.best, [Y.mean(), np.polyfit(np.arange(N), Y, 1)[0]], rtol=1e-12)


@pytest.mark.parametrize("se", [None, "HC3"])
def test_the_confidence_region_ends_where_the_wald_test_rejects(se):
    fit = lx.fit("y ~ a + b + c", DATA, se=se, level=0.9)
    region = Section(Loss(fit), [2, 1]).confidence_region(fit.inference)
    box = region.centre[:, None] + region.reach[:, None] * [-1.1, 1.1]
    offsets = region.outlines(np.ones(1), box)[0] - fit.coef[[2, 1], None]
    wald = np.sum(offsets * np.linalg.solve(fit.covariance[np.ix_([2, 1], [2, 1])], offsets), 0)
    assert_allclose(wald / 2, stats.f.ppf(0.9, 2, N - 4))
    interval = Section(Loss(fit), [1]).confidence_region(fit.inference)
    assert_allclose(interval.centre + interval.reach, fit.high[1])


def test_in_a_trough_the_region_is_the_interval_of_what_can_be_estimated():
    fit = lx.fit("y ~ a + twice", DATA)
    region = Section(Loss(fit), [1, 2]).confidence_region(fit.inference)
    high = lx.fit("y ~ a", DATA).high[1]
    assert_allclose(region.radius_at(np.array([[high, high - 10], [0, 5]])), 1)


@pytest.mark.parametrize("thinness", [1, 1e-3, 1e-9, 0])
def test_outlines_are_exact_within_the_box_however_long_the_ellipse(thinness):
    root = np.array([[1, 2], [0, thinness]])[: 1 + bool(thinness)]
    ellipses, box = Ellipses(np.array([3.0, 1.0]), root), np.array([[1.0, 6.0], [0.0, 2.5]])
    (outline,) = ellipses.outlines(np.array([0.8]), box)
    seen = outline[:, ((outline > box[:, :1]) & (outline < box[:, 1:])).all(axis=0)]
    assert seen.shape[1] > 20
    assert_allclose(ellipses.radius_at(seen), 0.8)


@pytest.mark.parametrize("share", [0.1, 0.5, 0.97, 1.03])
def test_descent_takes_the_steps_of_the_plain_loop(share):
    x, coef = np.column_stack([ONES, A]), np.array([-4.0, 3.0])
    descent = Descent(Section(Loss(lx.fit("y ~ a", DATA)), [0, 1]), coef, share)
    assert descent.limit == pytest.approx(2 / np.linalg.eigvalsh(2 * x.T @ x).max())
    best, distances = np.linalg.lstsq(x, Y)[0], []
    assert_allclose(descent.newton, coef + np.linalg.solve(x.T @ x, x.T @ (Y - x @ coef)))
    for point in descent.after(range(300 if descent.diverges else int(descent.steps_needed) + 1)).T:
        assert_allclose(point, coef, rtol=1e-8)
        distances.append(np.linalg.norm(coef - best))
        coef = coef + descent.step_size * 2 * x.T @ (Y - x @ coef)
    assert distances[-1] / distances[0] > 1e3 if share > 1 else distances[-1] / distances[0] < 0.01
    assert (descent.steps_needed == np.inf) == descent.diverges == (share > 1)


def test_in_a_trough_descent_and_newton_reach_the_same_place():
    section = Section(Loss(lx.fit("y ~ a + twice", DATA)), [1, 2])
    descent = Descent(section, np.array([4.0, 3.0]), 0.3)
    assert section.is_trough
    assert_allclose(descent.after([200])[:, 0], descent.newton)
    assert section.rss(descent.newton[:, None])[0] == pytest.approx(section.least)


def test_held_coefficients_stay_where_they_are_put():
    x = np.column_stack([ONES, A, B, C])
    held = np.array([np.nan, 9, 9, -0.5])
    section = Section(Loss(lx.fit("y ~ a + b + c", DATA)), [1, 2], held)
    found = optimize.least_squares(lambda coef: Y - x @ np.append(coef, -0.5), np.zeros(3))
    assert_allclose(section.completed(section.best), [*found.x, -0.5], rtol=1e-5)
    assert section.least == pytest.approx(2 * found.cost)

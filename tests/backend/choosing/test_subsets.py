import itertools

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import linexplorer as lx
from linexplorer.choosing.subsets import bounding, results, steps, subsets_of
from linexplorer.choosing.subsets.rough import every_rss
from linexplorer.choosing.subsets.search import every_subset
from linexplorer.fitting.folds import Folds
from tests.reference import REFERENCE, load_cases, needs_reference


def correlated(n, p, seed, rho=0.7, signal=1.0):
    rng = np.random.default_rng(seed)
    apart = np.abs(np.subtract.outer(np.arange(p), np.arange(p)))
    x = rng.normal(size=(n, p)) @ np.linalg.cholesky(rho**apart).T
    y = signal * x @ (rng.normal(size=p) * (rng.random(p) < 0.6)) + rng.normal(size=n)
    return {f"x{j}": x[:, j] for j in range(p)} | {"y": y}


def mixed(seed, n=60):
    rng = np.random.default_rng(seed)
    a, b, c, d = rng.normal(3, 1, (4, n)) + rng.normal(size=n)
    g, h = rng.permuted(np.arange(n) % 3), rng.permuted(np.arange(n) % 4)
    effects = np.array([a, b, c, d, a * b, a * (g == 1), g == 2, h == 1, (g == 1) * (h == 2), c**2])
    y = rng.normal(size=10) / effects.std(axis=1) @ effects + rng.normal(size=n)
    numbers = {"a": a, "b": b, "c": c, "d": d, "y": y, "w": rng.uniform(0.2, 3, n)}
    awkward = {"sum": a + b, "twin": c, "one": np.ones(n), "t": 1.7e9 + 1e4 * d, "big": (h > 1) * 1}
    return numbers | awkward | {"g": np.array(list("pqr"))[g], "h": np.array(list("stuv"))[h]}


def allowed(terms, forced=()):
    """Every subset that holds the forced terms, and the parts of its interactions."""
    parts = {t: {u for u in terms if set(u.split(":")) < set(t.split(":"))} for t in terms}
    for size in range(1, len(terms) + 1):
        for subset in itertools.combinations(terms, size):
            if set(forced) <= set(subset) and all(parts[t] <= set(subset) for t in subset):
                yield subset


def rss_of(columns, y):
    x = np.column_stack([np.ones(len(y)), *columns])
    return np.sum((y - x @ np.linalg.lstsq(x, y, rcond=1e-10)[0]) ** 2)


def least_by_size(rss):
    sizes = sorted({len(subset) for subset in rss})
    return [min(value for subset, value in rss.items() if len(subset) == size) for size in sizes]


@needs_reference
def test_agrees_with_leaps():
    for case in load_cases("models.json")["subsets"]:
        table = lx.read_table(REFERENCE / "tables" / case["file"])
        assert_allclose(lx.best_subsets(case["formula"], table).rss, case["rss"], rtol=1e-12)


@pytest.mark.parametrize(
    ("side", "options"),
    [
        ("a + b + c + g + h", {}),
        ("a * g + b + c + h", {"force": ["h"]}),
        ("a * b + g * h + c", {"weights": "w"}),
        ("a * b * g + c", {"force": ["a:b"]}),
        ("a + I(a^2) + I(a^3) + b + I(a * b)", {}),
        ("poly(a, 3, raw = TRUE) + ns(b, 3) + poly(c, 2) + scale(d)", {}),
        ("t * a + I(t^2) + b", {}),
        ("0 + a + b + c + d", {"weights": "w"}),
        ("0 + a * g + h + b + I(b^2)", {}),
        ("a + b + sum + c + twin + one", {}),
        ("g + h + big + a + a:g", {"force": ["big"]}),
        ("a:b + c + d + g/h", {}),
        ("a:g + a:h + b + a:c", {"weights": "w"}),
        ("g + h + a:g + a:h", {}),
        ("0 + g:h + g:factor(big) + a", {}),
    ],
)
def test_every_subset_is_what_fitting_its_formula_gives(side, options):
    data, weights = mixed(len(side)), options.get("weights")
    found = lx.best_subsets(f"y ~ {side}", data, **options)
    start = "y ~ 0 + " if side.startswith("0") else "y ~ "
    names = found.terms[-1]
    fits = {
        subset: lx.fit(start + " + ".join(subset), data, weights=weights)
        for subset in allowed(names, options.get("force", ()))
    }
    rss = {subset: fit.residual_length**2 for subset, fit in fits.items()}
    assert found.is_proven
    assert_allclose(found.rss, least_by_size(rss), rtol=1e-9)
    for key in ("rank", "r2", "adjusted_r2", "aic", "bic"):
        expected = [getattr(fits[tuple(terms)], key) for terms in found.terms]
        assert_allclose(getattr(found, key), expected, rtol=1e-9)
    is_in, every = every_subset(found.pool)
    dots = {tuple(itertools.compress(names, row)): v for row, v in zip(is_in, every, strict=True)}
    dots.pop((), None)
    assert dots == pytest.approx(rss, rel=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_equals_brute_force_where_greed_misses(seed, monkeypatch):
    monkeypatch.setattr(bounding, "BATCH_CELLS", 300)  # so that batches are split and joined
    rng = np.random.default_rng(seed)
    n = (9, 14, 40)[seed % 3]
    data = correlated(n, 7, seed, rho=0.9)
    if seed % 2:
        data["x6"] = data["x0"] - 2 * data["x3"]
    blocks = {name: [values] for name, values in data.items() if name != "y"}
    for name, levels in (("g", 3), ("h", 4)):
        codes = rng.permuted(np.arange(n) % levels)
        data[name], blocks[name] = codes.astype(str).astype(object) + "th", np.eye(levels)[:, codes]
        data["y"] = data["y"] + rng.normal(size=levels)[codes]
    blocks["x1:g"] = blocks["g"] * data["x1"]
    forced = ["x2"] if seed % 4 == 0 else []
    found = lx.best_subsets(f"y ~ {' + '.join(blocks)}", data, force=forced)
    rss = {
        subset: rss_of([column for term in subset for column in blocks[term]], data["y"])
        for subset in allowed(list(blocks), forced)
    }
    assert_allclose(found.rss, least_by_size(rss)[: n - 1], rtol=1e-8, atol=1e-16)
    assert_allclose(found.rss, [rss[tuple(terms)] for terms in found.terms], 1e-8, 1e-16)


@pytest.mark.parametrize("seed", range(12))
def test_rough_figures_change_no_result(seed, monkeypatch):
    """With terms or a response on either side of too nearly dependent."""
    data = correlated(30, 9, seed, rho=0.95)
    jolt = 10.0 ** -(seed // 2 * 1.5) * np.random.default_rng(99).normal(size=30)
    data["x8" if seed % 2 else "y"] = data["x0"] - data["x3"] + jolt
    forced = ["x2"] * (seed % 3 == 0)

    def outcome():
        found = lx.best_subsets("y ~ .", data, force=forced)
        return [each.terms for each in (found, found.forward, found.backward, found.stepwise)]

    made = []
    monkeypatch.setattr(steps, "every_rss", lambda *a: made.append(every_rss(*a)) or made[-1])
    quick = outcome()
    assert len(made[0]) if seed < 4 else seed < 8 or not len(made[0])
    monkeypatch.setattr("linexplorer.choosing.subsets.pool.MOST_TERMS", 0)
    assert quick == outcome()


def greedy_trap():
    """The sum of two terms is the response, and a third is only nearly that sum."""
    a, b, c, noise, other = np.random.default_rng(0).normal(size=(5, 80))
    return {"near": a + b + 0.6 * c, "a": a, "b": b, "other": other, "y": a + b + 0.2 * noise}


def test_forward_misses_and_stepwise_recovers():
    found = lx.best_subsets("y ~ .", greedy_trap())
    assert found.terms[:2] == [["near"], ["a", "b"]]
    assert found.forward.size[found.misses(found.forward)][0] == 2
    assert found.verdict("forward").startswith("misses at 2")
    assert found.stepwise.size.tolist()[:5] == [0, 1, 2, 3, 2]
    assert found.stepwise.terms[4] == ["a", "b"]
    assert found.chosen("bic") == found.chosen() == "y ~ a + b"


@pytest.mark.parametrize("seed", range(3))
def test_each_step_of_a_path_is_the_best_step(seed):
    data = mixed(seed)
    found = lx.best_subsets("y ~ a * g + b + c + h", data, force="c")
    subsets = allowed(found.terms[-1], ["c"])
    fits = {frozenset(s): lx.fit(f"y ~ {' + '.join(s)}", data) for s in subsets}

    def walk(at, directions, key):
        path = [at]
        while near := [s for s in fits if len(s ^ at) == 1 and len(s) - len(at) in directions]:
            at = min(near, key=lambda s: getattr(fits[s], key))
            if key == "aic" and fits[at].aic >= fits[path[-1]].aic:
                break
            path.append(at)
        return path

    least, most = min(fits, key=len), max(fits, key=len)
    assert list(map(frozenset, found.forward.terms)) == walk(least, [1], "residual_length")
    assert list(map(frozenset, found.backward.terms)) == walk(most, [-1], "residual_length")
    assert list(map(frozenset, found.stepwise.terms)) == walk(least, [1, -1], "aic")


def test_cp_counts_columns_against_the_full_models_variance():
    data = correlated(50, 4, 0)
    found = lx.best_subsets("y ~ .", data)
    full = sm.OLS(data["y"], sm.add_constant(np.array([data[f"x{j}"] for j in range(4)]).T)).fit()
    assert_allclose(found.cp, found.rss / full.scale - 50 + 2 * np.arange(2, 6))


def test_all_subsets_use_the_rows_that_every_term_has():
    data = correlated(30, 3, 0)
    data["x2"][:5] = np.nan
    found = lx.best_subsets("y ~ .", data)
    complete = lx.best_subsets("y ~ .", {name: values[5:] for name, values in data.items()})
    assert found.n == 25
    assert_allclose(found.rss, complete.rss)
    assert found.notes == ["Every subset leaves out 5 rows, because x2 is missing."]


def test_cross_validation_chooses_again_in_each_fold():
    data = correlated(43, 4, 5, signal=0.3)
    names, w = ["x0", "x1", "x2", "x3"], np.random.default_rng(0).uniform(0.5, 2, 43)
    found = lx.best_subsets("y ~ .", data, weights=w)
    squares = np.empty((43, 5))
    for held in Folds(found.fit.observations).rows:
        kept = np.delete(np.arange(43), held)
        for size in range(5):
            designs = [
                np.column_stack([np.ones(43), *(data[name] for name in subset)])
                for subset in itertools.combinations(names, size)
            ]
            fits = [(sm.WLS(data["y"][kept], x[kept], w[kept]).fit(), x) for x in designs]
            best, x = min(fits, key=lambda each: each[0].ssr)
            squares[held, size] = (data["y"][held] - best.predict(x[held])) ** 2
    expected = np.average(squares, axis=0, weights=w)
    assert_allclose(found.cv.error, expected)
    assert_allclose(found.cv_error, expected[1:])
    within = expected <= expected.min() + found.cv.se[expected.argmin()]
    assert found.cv_size == within.argmax()


def test_noise_does_not_appear_to_predict():
    found = lx.best_subsets("y ~ .", correlated(100, 40, 2, rho=0, signal=0))
    assert found.adjusted_r2.max() > 0.1  # the search does find something that seems to
    assert found.chosen() == "y ~ 1"
    assert found.cv.is_proven
    assert (found.cv_error > found.cv.error[0] - found.cv.se[0]).all()


def test_nothing_is_cross_validated_unasked(monkeypatch):
    monkeypatch.setattr(results, "validate", None)
    found = lx.best_subsets("y ~ .", greedy_trap())
    assert "BIC chooses y ~ a + b" in found.summary(cv=False)


def test_a_search_that_cannot_finish_gives_the_best_so_far():
    data = correlated(20, 60, 0)
    with pytest.warns(UserWarning, match="did not finish"):
        found = lx.best_subsets("y ~ .", data, time_limit=0.3)
    assert (found.is_proven, found.proven[0]) == (False, True)
    assert "Proven" in str(found)
    assert found.verdict("backward") == "has too few rows to start"
    assert found.chosen("bic") is None


def test_an_interrupted_search_has_proven_its_small_sizes():
    data = correlated(20, 30, 0)

    def interrupt(share):
        if share > 3 / 19:
            raise KeyboardInterrupt

    found = subsets_of(lx.fit("y ~ .", data), progress=interrupt)
    assert found.proven.tolist() == [True] * 3 + [False] * 15 + [True]  # the last is exact
    subsets = itertools.combinations(list(data)[:-1], 3)
    assert_allclose(found.rss[2], min(rss_of(map(data.get, s), data["y"]) for s in subsets))


def test_few_nodes_wait(monkeypatch):
    monkeypatch.setattr(bounding, "BATCH_CELLS", 2000)
    keep, most = bounding.Tree._keep, []

    def watched(tree, *arguments):
        keep(tree, *arguments)
        most.append(max((nodes.duals.size for nodes in tree._waiting.values()), default=0))

    monkeypatch.setattr(bounding.Tree, "_keep", watched)
    monkeypatch.setattr("linexplorer.choosing.subsets.pool.MOST_TERMS", 0)
    lx.best_subsets("y ~ .", correlated(18, 16, 0, signal=0))
    assert 2000 < max(most) < 3.5 * 2000


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("y ~ 1", {}, "no terms"),
        ("y ~ a + b", {"force": "c"}, "c is not in the formula"),
        ("y ~ a + b", {"time_limit": 0}, "time limit"),
    ],
)
def test_refusals_name_the_cause(formula, options, message):
    with pytest.raises(lx.InputError, match=message):
        lx.best_subsets(formula, mixed(0), **options)


@pytest.mark.parametrize("formula", ["y ~ x:z + x:g", "y ~ z + g:x + g:h"])
def test_a_term_that_an_earlier_one_would_recode_is_searched_whole(formula):
    rng = np.random.default_rng(3)
    x, z, y = rng.normal(size=(3, 60)) + 1
    g, h = rng.choice(list("abc"), (2, 60))
    data = {"x": x, "z": z, "g": g, "h": h, "y": y + 3 * x * (g == "a")}
    found = lx.best_subsets(formula, data)
    assert found.rss == pytest.approx([lx.fit(each, data).rss for each in found.formulas])
    singles = formula[4:].split(" + ")
    assert found.rss[0] == pytest.approx(min(lx.fit(f"y ~ {term}", data).rss for term in singles))

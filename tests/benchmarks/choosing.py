"""Searches and simulations."""

from collections import deque

import numpy as np
from sklearn.linear_model import LassoCV, LinearRegression
from sklearn.model_selection import cross_val_score

import linexplorer as lx
from linexplorer.data.generator import Recipe, generate
from linexplorer.theory.sampling.populations import from_generator
from linexplorer.theory.sampling.refits import sample
from tests.benchmarks.data import NARROW, ROWS, WIDE, arrays, sizes, sparse_problem
from tests.benchmarks.measuring import Result, against, best_time, r_time, race, race_at

LEAPS = "regsubsets(x, y, nvmax = ncol(x), really.big = TRUE)"


def measure(is_quick):
    for size in sizes(is_quick):
        yield from _on_any_data(size)
    for predictors in (NARROW, 10):
        yield _refits(ROWS[0], predictors, 10_000, lead=3)
    yield _refits(ROWS[1], NARROW, 1000, lead=1)
    if is_quick:
        return
    yield _refits(ROWS[2], NARROW, 20, lead=2)
    for seed in range(2):
        yield _lasso_path(f"100,000 × 50, draw {seed + 1}", sparse_problem(100_000, 50, seed), True)
        yield from _many_subsets(seed)


def _on_any_data(size):
    x, y = arrays(columns := size.columns())
    is_largest = size == (ROWS[-1], WIDE)
    yield _lasso_path(size, columns, with_r=size.rows < ROWS[-1])
    yield race_at(
        size.rows,
        f"best_subsets, {size}",
        lambda: lx.best_subsets("y ~ .", columns).rss,
        {"R's leaps": r_time("leaps", LEAPS, x, y)},
    )

    def validate_both():
        return [cross_val_score(LinearRegression(), each, y, cv=10) for each in (x[:, :1], x)]

    yield race_at(
        size.rows,
        f"compare, cross-validated, {size}",
        lambda: lx.compare(["y ~ x1", "y ~ ."], columns).cv_error,
        {} if is_largest else {"scikit-learn": validate_both},
    )


def _lasso_path(name, columns, with_r):
    """100 penalties and 10 folds, each at its own default tolerance."""
    x, y = arrays(columns)
    peers = {"LassoCV": lambda: LassoCV(cv=10).fit(x, y)}
    if with_r:
        peers["R's cv.glmnet"] = r_time("glmnet", "cv.glmnet(x, y, nfolds = 10)", x, y)
    job = f"penalty_path, {name}"
    return race_at(len(y), job, lambda: lx.penalty_path("y ~ .", columns).best, peers)


def _many_subsets(seed):
    def ours(columns):
        return best_time(lambda: lx.best_subsets("y ~ .", columns, time_limit=None).rss)

    forty, fifty = (sparse_problem(1000, predictors, seed) for predictors in (40, 50))
    leaps = r_time("leaps", LEAPS, *arrays(forty))
    yield against(f"best_subsets, 1,000 × 40, draw {seed + 1}", ours(forty), {"leaps": leaps}, 10)
    job = f"best_subsets, 1,000 × 50, draw {seed + 1}"
    yield Result(job, ours(fifty), 2 * leaps, "twice what leaps takes for 40")


def _refits(rows, predictors, count, lead):
    """Both draw their own random numbers. Ours also gives every sample's standard errors."""
    recipe = Recipe(n=rows).with_predictors(predictors)
    table = generate(recipe)
    x = np.column_stack([np.ones(rows), *(table[name] for name in recipe.predictors)])

    def ours():
        population = from_generator(lx.fit("y ~ .", table), recipe)
        return deque(sample(population, count), maxlen=1).pop().coef

    def loop():
        rng, mean = np.random.default_rng(0), x @ recipe.coefficients
        noises = (rng.normal(0, recipe.noise, rows) for _ in range(count))
        return [np.linalg.lstsq(x, mean + noise)[0] for noise in noises]

    job = f"{count:,} new samples refitted, {rows:,} × {predictors}"
    return race(job, ours, {"a loop of lstsq": loop}, lead)

"""Refitting new samples, as a ratio to a loop of `numpy.linalg.lstsq`; and a million rows.

python -m tests.benchmarks.sampling
"""

import time
import tracemalloc
from collections import deque

import numpy as np

import linexplorer as lx
from linexplorer.data.generator import Recipe, generate
from linexplorer.theory.sampling.populations import from_generator
from linexplorer.theory.sampling.refits import sample


def best_time(run, repeats=5):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        run()
        times.append(time.process_time() - start)
    return min(times)


def against_a_loop(predictors, n=200, count=10_000):
    """Both draw their own random numbers. Ours also gives every sample's standard errors."""
    recipe = Recipe(n=n).with_predictors(predictors)
    table = generate(recipe)
    x = np.column_stack([np.ones(n), *(table[name] for name in recipe.predictors)])

    def ours():
        population = from_generator(lx.fit("y ~ .", table), recipe)
        return deque(sample(population, count), maxlen=1).pop().coef

    def loop():
        rng, mean = np.random.default_rng(0), x @ recipe.coefficients
        return [np.linalg.lstsq(x, rng.normal(0, recipe.noise, n) + mean)[0] for _ in range(count)]

    job = f"{count:,} refits, {n} × {predictors}"
    own, other = best_time(ours), best_time(loop)
    print(f"{job:<26}{1000 * own:>7.0f} ms  {other / own:>5.1f}× the loop")


def at_length(count, n=1_000_000):
    recipe = Recipe(n=n)
    fit = lx.fit("y ~ x", generate(recipe))
    tracemalloc.start()
    start = time.process_time()
    times = [time.process_time() - start for _ in sample(from_generator(fit, recipe), count)]
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    print(
        f"{count:,} refits, {n:,} × 1: the first after {1000 * times[0]:.0f} ms, then one every "
        f"{1000 * np.median(np.diff(times)):.0f} ms, in {peak:.0f} MB"
    )


if __name__ == "__main__":
    for predictors in (1, 2, 10):
        against_a_loop(predictors)
    at_length(10)
    at_length(100)

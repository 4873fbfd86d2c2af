"""Fitting, as a ratio to the fastest peer in the same run.

python -m tests.benchmarks.fitting
"""

import time
import tracemalloc

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression

import linexplorer as lx

rng = np.random.default_rng(7)


def best_time(run, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


def report(job, ours, peers, repeats=5):
    times = {name: best_time(run, repeats) for name, run in peers.items()}
    fastest = min(times, key=times.get)
    own = best_time(ours, repeats)
    print(f"{job:<40}{1000 * own:>9.2f} ms  {times[fastest] / own:>5.1f}× {fastest}", flush=True)


def arrays(n, p, noise=1.0):
    x = rng.normal(5, 2, (n, p)) + rng.normal(size=(n, 1))
    y = x @ rng.normal(size=p) + noise * rng.normal(size=n)
    with_ones = np.column_stack([np.ones(n), x])
    peers = {
        "numpy.linalg.lstsq": lambda: np.linalg.lstsq(with_ones, y),
        "scikit-learn": lambda: LinearRegression().fit(x, y),
    }
    if n < 1000:
        peers = {"statsmodels": lambda: sm.OLS(y, with_ones).fit().bse}
    job = f"least_squares {n:,} × {p}, noise {noise:g}"
    report(job, lambda: lx.least_squares(x, y).se, peers, 500 if n < 1000 else 5)


def peak_megabytes(run):
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def formula(n=1_000_000):
    frame = pd.DataFrame(rng.normal(size=(n, 4)), columns=["y", "a", "b", "c"])
    frame["g"] = rng.choice([f"level {k}" for k in range(50)], n)
    text = "y ~ a * g + b + c"
    runs = (lambda: lx.fit(text, frame).se), (lambda: smf.ols(text, frame).fit().bse)
    report(f"fit {text}, {n:,}", runs[0], {"statsmodels": runs[1]}, 1)
    ours, theirs = map(peak_megabytes, runs)
    print(f"{'  its peak memory':<40}{ours:>9.0f} MB  {theirs / ours:>5.1f}× statsmodels")


if __name__ == "__main__":
    arrays(200, 2)
    arrays(1_000_000, 1)
    arrays(1_000_000, 10)
    arrays(1_000_000, 10, noise=0.001)
    arrays(100_000, 100)
    formula()

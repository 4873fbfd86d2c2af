"""Best subsets, as ratios to R's leaps in the same run; and the view's frames during a drag.

python -m tests.benchmarks.subsets [SEEDS]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint

import linexplorer as lx
from linexplorer_app import explore
from tests.app.driving import move, press, release

LEAPS = """
d <- as.matrix(read.csv(commandArgs(TRUE)[1], header = FALSE))
p <- ncol(d) - 1
took <- system.time(s <- leaps::regsubsets(d[, 1:p], d[, p + 1], nvmax = p, really.big = TRUE))
cat(sprintf("%.17g", c(took[1] + took[2], summary(s)$rss)))
"""


def problem(p, seed, n=1000):
    """Predictors are correlated 0.5^|i − j|, and every fourth coefficient is 0.3."""
    rng = np.random.default_rng(seed)
    apart = np.abs(np.subtract.outer(np.arange(p), np.arange(p)))
    x = rng.normal(size=(n, p)) @ np.linalg.cholesky(0.5**apart).T
    y = 0.3 * x[:, ::4].sum(axis=1) + rng.normal(size=n)
    return {f"x{j + 1}": x[:, j] for j in range(p)} | {"y": y}


def ours(data):
    start = time.process_time()
    rss = lx.best_subsets("y ~ .", data, time_limit=None).rss
    return time.process_time() - start, rss


def leaps(data):
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(path := Path(folder, "data.csv"), np.array(list(data.values())).T, delimiter=",")
        output = subprocess.check_output(["Rscript", "-e", LEAPS, path], text=True)
    seconds, *rss = map(float, output.split())
    return seconds, rss


def against_leaps(seeds):
    ours(problem(3, 0))  # imports
    print("seed  leaps, 40   ours, 40  faster (≥ 10×)   ours, 50  of leaps at 40 (≤ 2)")
    for seed in range(seeds):
        theirs, expected = leaps(problem(40, seed))
        (forty, rss), (fifty, _) = ours(problem(40, seed)), ours(problem(50, seed))
        np.testing.assert_allclose(rss, expected, rtol=1e-10)
        print(
            f"{seed:>4}{theirs:>9.2f} s{forty:>9.3f} s{theirs / forty:>15.0f}×"
            f"{fifty:>9.2f} s{fifty / theirs:>22.2f}",
            flush=True,
        )


def frames(p, n):
    medians = []
    for views in (["observed"], ["observed", "subsets"]):
        window = explore(problem(p, 0, n), "y ~ .", views, block=False)
        window.resize(1366, 768)
        view, times = window.view("observed"), []
        press(view, start := view.position_of(3))
        for step in range(60):
            before = time.thread_time()
            move(view, start + QPoint(0, 5 + step))
            times.append(time.thread_time() - before)
        release(view, start)
        window.shut_down()
        medians.append(1000 * np.median(times))
    print(f"drag, {p} terms, {n:,} rows: {medians[1]:.1f} ms a frame; {medians[0]:.1f} without it")


if __name__ == "__main__":
    against_leaps(int(sys.argv[1]) if sys.argv[1:] else 5)
    for size in ((8, 100), (15, 1000), (15, 1_000_000)):
        frames(*size)

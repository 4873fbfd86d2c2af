"""A 100-step lasso path with 10-fold cross-validation, against the peers in the same run.

python -m tests.benchmarks.path [--rows N] [--predictors P] [--seeds K]

R's `cv.glmnet` takes part where Rscript and glmnet are installed. Each is timed from arrays in
memory, at its default tolerance.
"""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from sklearn.linear_model import LassoCV

from linexplorer.choosing.path import penalty_path
from tests.benchmarks.fitting import best_time

GLMNET = """
given <- commandArgs(TRUE)
n <- as.integer(given[2])
a <- matrix(readBin(given[1], "double", file.size(given[1]) / 8), n)
x <- a[, -ncol(a)]
y <- a[, ncol(a)]
invisible(loadNamespace("glmnet"))
cat(min(replicate(2, system.time(glmnet::cv.glmnet(x, y, nfolds = 10))[["elapsed"]])))
"""


def problem(n, p, seed):
    """Predictors correlated 0.5^|i − j|, and every fourth coefficient 0.3."""
    rng, places = np.random.default_rng(seed), np.arange(p)
    x = rng.normal(size=(n, p)) @ np.linalg.cholesky(0.5 ** np.abs(places - places[:, None])).T
    return x, x @ (0.3 * (places % 4 == 0)) + rng.normal(size=n)


def time_glmnet(x, y):
    if not shutil.which("Rscript"):
        return np.nan
    with tempfile.TemporaryDirectory() as folder:
        np.column_stack([x, y]).T.tofile(file := Path(folder) / "data")
        run = subprocess.run(["Rscript", "-e", GLMNET, file, str(len(y))], capture_output=True)
    return np.nan if run.returncode else float(run.stdout)


def race(x, y):
    data = {f"x{j}": column for j, column in enumerate(x.T)} | {"y": y}
    ours = best_time(lambda: penalty_path("y ~ .", data).best, 3)
    return ours, best_time(lambda: LassoCV(cv=10).fit(x, y), 2), time_glmnet(x, y)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--predictors", type=int, default=50)
    parser.add_argument("--seeds", type=int, default=3)
    given = parser.parse_args()
    print("seed  penalty_path   LassoCV  cv.glmnet  ratio to the faster")
    for seed in range(given.seeds):
        ours, *peers = race(*problem(given.rows, given.predictors, seed))
        times = "".join(f"{seconds:>9.3f} s" for seconds in (ours, *peers))
        print(f"{seed:>4}  {times}{np.nanmin(peers) / ours:>9.1f}×", flush=True)


if __name__ == "__main__":
    main()

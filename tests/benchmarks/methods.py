"""The cost of a frame for each method, as a ratio to the budget of `frames`.

python -m tests.benchmarks.methods [--predictors P]
"""

import argparse
import os
import tempfile

import numpy as np
from PySide6.QtWidgets import QApplication

from linexplorer_app import explore
from tests.benchmarks.frames import budget, drag, settle

CASES = [
    ("ols", 1_000_000),
    ("ridge", 1_000_000),
    ("lasso", 1_000_000),
    ("ols", 2000),
    ("huber", 2000),
    ("quantile", 2000),
    ("huber", 1_000_000),
    ("quantile", 1_000_000),
]


def gestures(window):
    scatter, path = window.view("scatter"), window.view("path")
    yield "drag a point", drag(scatter, scatter.position_of(3))
    window.workspace.worker.wait()
    settle()
    if window.fit.method.is_penalised:
        line = path.canvas.to_widget(path, path.coefficients.handles()[0].at)
        yield "drag the penalty", drag(path, line)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--predictors", type=int, default=2)
    p = parser.parse_args().predictors
    QApplication([]).setStyle("Fusion")
    allowed = budget()
    print(f"budget: {allowed:.1f} ms\nmethod         rows  gesture           median    95th")
    for method, n in CASES:
        rng = np.random.default_rng(n)
        x = rng.normal(size=(p, n))
        data = {f"x{j}": x[j] for j in range(p)} | {
            "y": rng.normal(size=p) @ x + rng.standard_t(4, n)
        }
        options = {"penalty": 0.1} if method in ("ridge", "lasso") else {}
        views = ["scatter", "path", "residuals", "summary"]
        window = explore(data, "y ~ .", views, block=False, method=method, **options)
        window.resize(1400, 900)
        settle()
        for gesture, (_, times, _) in gestures(window):
            middle, worst = np.percentile(times, [50, 95]) / allowed
            print(f"{method:<10}{n:>9,}  {gesture:<18}{middle:>6.2f}{worst:>8.2f}", flush=True)
        window.shut_down()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["LINEXPLORER_HOME"] = home  # so that its drags are not offered for recovery
        main()

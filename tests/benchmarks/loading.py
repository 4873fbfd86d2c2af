"""From process start to the printed summary, as a ratio to the peers in the same run. POSIX only.

python -m tests.benchmarks.loading [--huge]
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

NAMES = [f"x{j}" for j in range(10)]
FORMULA = f"y ~ {' + '.join(NAMES)}"
OURS = [sys.executable, "-m", "linexplorer_app", "fit"]
PEERS = {
    "pandas and statsmodels": [
        sys.executable,
        "-c",
        "import sys, pandas, statsmodels.formula.api as smf;"
        "print(smf.ols(sys.argv[2], pandas.read_csv(sys.argv[1])).fit().summary())",
    ],
    "R, fread and lm": [
        "Rscript",
        "-e",
        "a <- commandArgs(TRUE); summary(lm(as.formula(a[2]), data.table::fread(a[1])))",
    ],
}


def write(path, rows, title="", **form):
    rng = np.random.default_rng(7)
    with path.open("w") as file:
        file.write(title)
        for start in range(0, rows, 100_000):
            x = rng.normal(size=(min(rows, 100_000), 10))
            y = x.sum(axis=1) + rng.normal(size=len(x))
            frame = pl.DataFrame(np.column_stack([y, x]), ["y", *NAMES], orient="row")
            file.write(frame.write_csv(include_header=not start, float_precision=6, **form))
    return path


def run(command, path):
    """Seconds, and megabytes at the peak."""
    start = time.perf_counter()
    with subprocess.Popen([*command, path, FORMULA], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1000


def report(name, command, path, against=None, repeats=5):
    seconds, megabytes = min(run(command, path) for _ in range(repeats))
    ratio = f"{seconds / against:>7.2f}× as long" if against else ""
    print(f"{name:<44}{seconds:>6.2f} s{megabytes:>7.0f} MB{ratio}", flush=True)
    return seconds


def main(folder):
    for rows in (200, 1_000_000):
        path = write(folder / "clean.csv", rows)
        own = report(f"{rows:,} × 11, {path.stat().st_size / 1e6:.0f} MB", OURS, path)
        for name, command in PEERS.items():
            if shutil.which(command[0]):
                report(f"  {name}", command, path, own, 3)
    messy = write(path, rows, "Results\n\n", separator=";", decimal_comma=True)
    report("  with a title, semicolons, decimal commas", OURS, messy, own)
    if "--huge" in sys.argv:
        report("  ten times the rows", OURS, write(path, 10 * rows), own, 2)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))

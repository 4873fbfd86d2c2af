"""Data that nothing can have been tuned to, since each run draws its own."""

import os
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tests.benchmarks.measuring import SEED, in_another_process

ROWS = 200, 10_000, 1_000_000
NARROW, WIDE = 2, 30


def generator(*keys):
    return np.random.default_rng([int(os.environ.get(SEED, 0)), *keys])


class Size(NamedTuple):
    rows: int
    predictors: int

    def __str__(self):
        return f"{self.rows:,} × {self.predictors}"

    def columns(self):
        """x1, x2, … are correlated, skewed or not, and of any scale. y has heavy-tailed noise."""
        rng, columns = generator(*self), {}
        shared, y = rng.normal(size=self.rows), rng.standard_t(5, self.rows)
        for j in range(1, self.predictors + 1):
            z = rng.normal(size=self.rows) + rng.uniform(-0.8, 0.8) * shared
            y += rng.normal() * rng.integers(2) * z + 0.3 * z * (j == 1)
            shaped = np.exp(z / 2) if rng.random() < 0.3 else z + rng.uniform(-5, 5)
            columns[f"x{j}"] = shaped * 10 ** rng.uniform(-1, 1.5)
        return columns | {"y": y + 10}

    @property
    def formula(self):
        return "y ~ " + " + ".join(f"x{j}" for j in range(1, self.predictors + 1))

    def csv(self, title="", **form):
        """The parts share the file. Another process makes it, or it would add to their memory."""
        path = Path(f"{self.rows}x{self.predictors}{'-messy' * bool(title or form)}.csv")
        if not path.exists():
            in_another_process(self._write, path, title, form)
        return path

    def _write(self, path, title, form):
        import polars as pl

        with path.open("wb", buffering=0) as file:
            file.write(title.encode())
            pl.DataFrame(self.columns()).write_csv(file, float_precision=6, **form)


def sizes(is_quick):
    return [Size(*each) for each in product(ROWS[: 2 if is_quick else 3], (NARROW, WIDE))]


def arrays(columns):
    *x, y = columns.values()
    return np.column_stack(x), y


def labels(rows, levels):
    return generator(rows, levels).choice([f"level {k}" for k in range(levels)], rows)


def sparse_problem(rows, predictors, seed):
    """Predictors are correlated 0.5^|i − j|, and every fourth coefficient is 0.3."""
    rng, places = generator(rows, predictors, seed), np.arange(predictors)
    root = np.linalg.cholesky(0.5 ** np.abs(places - places[:, None]))
    x = rng.normal(size=(rows, predictors)) @ root.T
    y = 0.3 * x[:, ::4].sum(axis=1) + rng.normal(size=rows)
    return {f"x{j + 1}": x[:, j].copy() for j in places} | {"y": y}

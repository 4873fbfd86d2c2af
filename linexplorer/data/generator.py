"""Data drawn from a known truth.

The random draws depend on the seed alone, and each column has its own stream. So changing a
setting reshapes the same sample, and more rows or predictors extend it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from linexplorer.arrays import Vector
from linexplorer.data.table import Column, Table
from linexplorer.errors import InputError
from linexplorer.progress import Progress, unwatched

MAX_PREDICTORS = 50
MAX_ROWS = 10_000_000
MAX_CELLS = 120_000_000

_NOISE_STREAM, _TAIL_STREAM, _OUTLIER_STREAM, _COEFFICIENT_STREAM = range(100, 104)


@dataclass(frozen=True)
class Spread:
    """How a predictor is distributed, as a function of a standard Normal draw."""

    shape: Callable[[Vector], Vector]
    mean: float
    sd: float
    skewness: float = 0.0


def _uniform(z: Vector) -> Vector:
    from scipy.special import ndtr

    share: Vector = ndtr(z)
    return share


def _exponential(z: Vector) -> Vector:
    return -np.log(_uniform(-z))


def _evenly_spaced(z: Vector) -> Vector:
    x = np.empty_like(z)
    x[np.argsort(z)] = (np.arange(len(z)) + 0.5) / len(z)
    return x


SPREADS = {
    "uniform": Spread(_uniform, 0.5, 12**-0.5),
    "evenly spaced": Spread(_evenly_spaced, 0.5, 12**-0.5),
    "Normal": Spread(lambda z: z, 0.0, 1.0),
    "skewed": Spread(_exponential, 1.0, 1.0, skewness=2.0),
    "two clusters": Spread(lambda z: 0.4 * _uniform(z) + 0.6 * (z > 0), 0.5, (0.49 / 3) ** 0.5),
}
NOISE_KINDS = ("Normal", "heavy-tailed", "skewed", "growing with x")


@dataclass(frozen=True)
class Recipe:
    n: int = 15
    coefficients: tuple[float, ...] = (4.0, 5.0)
    """The intercept, and then a slope for each predictor."""
    spread: str = "uniform"
    correlation: float = 0.0
    """Between neighbouring predictors; those k apart get its kth power."""
    noise: float = 2.0
    """The standard deviation of the errors, whatever their kind."""
    noise_kind: str = "Normal"
    curvature: float = 0.0
    """How much of a parabola in the first predictor is added. It leaves the best line alone."""
    outliers: float = 0.0
    """The share of the rows that are thrown far off."""
    seed: int = 0

    def __post_init__(self) -> None:
        demands = {
            f"1 to {MAX_PREDICTORS} predictors": 1 <= self.predictor_count <= MAX_PREDICTORS,
            f"at most {MAX_ROWS:,} rows": 0 <= self.n <= MAX_ROWS,
            f"at most {MAX_CELLS:,} values": self.n * len(self.coefficients) <= MAX_CELLS,
            "coefficients that are numbers": all(map(math.isfinite, self.coefficients)),
            "a correlation from −1 to 1": abs(self.correlation) <= 1,
            "noise that is not negative": self.noise >= 0,
            "a share of outliers from 0 to 1": 0 <= self.outliers <= 1,
            f"a spread among {', '.join(SPREADS)}": self.spread in SPREADS,
            f"noise among {', '.join(NOISE_KINDS)}": self.noise_kind in NOISE_KINDS,
        }
        for demand, is_met in demands.items():
            if not is_met:
                raise InputError(f"Generated data needs {demand}.")

    @property
    def predictor_count(self) -> int:
        return len(self.coefficients) - 1

    @property
    def predictors(self) -> list[str]:
        return (
            ["x"]
            if self.predictor_count == 1
            else [f"x{j}" for j in range(1, len(self.coefficients))]
        )

    def with_predictors(self, count: int) -> "Recipe":
        """Keeps the coefficients that there are, and draws any further ones."""
        drawn = self._random_coefficients(count)
        return replace(
            self, coefficients=(*self.coefficients, *drawn[len(self.coefficients) :])[: count + 1]
        )

    def with_random_coefficients(self, seed: int) -> "Recipe":
        """Coefficients from N(0, 1)."""
        drawn = replace(self, seed=seed)._random_coefficients(self.predictor_count)
        return replace(self, coefficients=drawn)

    def truth(self, predictors: Sequence[Vector]) -> Vector:
        """The mean of y."""
        spread = SPREADS[self.spread]
        mean = self.coefficients[0] + self.coefficients[1] * predictors[0]
        for slope, x in zip(self.coefficients[2:], predictors[1:], strict=True):
            mean = mean + slope * x
        if self.curvature:
            u = (predictors[0] - spread.mean) / spread.sd
            mean = mean + self.curvature * (u * u - spread.skewness * u - 1)
        return mean

    def stream(self, number: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, number])

    def _random_coefficients(self, count: int) -> tuple[float, ...]:
        return tuple(self.stream(_COEFFICIENT_STREAM).standard_normal(count + 1).round(2).tolist())


def generate(recipe: Recipe, progress: Progress = unwatched) -> Table:
    """
    >>> generate(Recipe(n=200, coefficients=(0, 10, -2), noise=1))
    <Table of 200 rows: x1, x2, y>
    """
    rho = recipe.correlation
    if recipe.spread in ("uniform", "evenly spaced") and abs(rho) < 1:
        rho = 2 * math.sin(math.pi * rho / 6)  # makes up for what flattening the Normals loses
    first = z = recipe.stream(0).standard_normal(recipe.n)
    predictors = [SPREADS[recipe.spread].shape(z)]
    for j in range(1, recipe.predictor_count):
        progress(j / recipe.predictor_count)
        z = rho * z + math.sqrt(1 - rho * rho) * recipe.stream(j).standard_normal(recipe.n)
        predictors.append(SPREADS[recipe.spread].shape(z))
    y = recipe.truth(predictors) + recipe.noise * _unit_noise(recipe, first)
    if recipe.outliers:
        _throw_off(y, recipe)
    return Table(dict(zip([*recipe.predictors, "y"], map(Column, [*predictors, y]), strict=True)))


def _unit_noise(recipe: Recipe, first_predictor_draw: Vector) -> Vector:
    z = recipe.stream(_NOISE_STREAM).standard_normal(recipe.n)
    match recipe.noise_kind:
        case "heavy-tailed":  # Student's t on 3 degrees of freedom
            return z / np.sqrt(recipe.stream(_TAIL_STREAM).chisquare(3, recipe.n))
        case "skewed":
            return _exponential(z) - 1
        case "growing with x":
            return z * _uniform(first_predictor_draw) * math.sqrt(3)
    return z


def _throw_off(y: Vector, recipe: Recipe) -> None:
    lots, throws = recipe.stream(_OUTLIER_STREAM).random((recipe.n, 2)).T
    rows = np.argsort(lots)[: math.ceil(recipe.outliers * recipe.n - 1e-9)]
    signal = math.hypot(*recipe.coefficients[1:]) * SPREADS[recipe.spread].sd
    side = 2 * throws[rows] - 1
    y[rows] += (max(recipe.noise, signal / 2) or 1.0) * (5 * np.sign(side) + 4 * side)

"""Data drawn from a known truth.

The random draws depend on the seed alone, and each column has its own stream. So changing a
setting reshapes the same sample, and more rows or predictors extend it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from linexplorer.arrays import Matrix, Vector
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
    share_below: Callable[[Vector], Vector]
    """Its distribution function."""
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


def _ramp(*corners: float) -> Callable[[Vector], Vector]:
    """Rises from 0 to 1, by equal steps between the first two corners, the next two, and so on."""
    heights = np.ceil(np.arange(len(corners)) / 2) / (len(corners) / 2)
    return lambda x: np.interp(x, corners, heights)


def _two_clusters(z: Vector) -> Vector:
    return 0.4 * _uniform(z) + 0.6 * (z > 0)


SPREADS = {
    "uniform": Spread(_uniform, _ramp(0, 1), 0.5, 12**-0.5),
    "evenly spaced": Spread(_evenly_spaced, _ramp(0, 1), 0.5, 12**-0.5),
    "Normal": Spread(lambda z: z, _uniform, 0.0, 1.0),
    "skewed": Spread(_exponential, lambda x: -np.expm1(-x.clip(min=0)), 1.0, 1.0, skewness=2.0),
    "two clusters": Spread(_two_clusters, _ramp(0, 0.2, 0.8, 1), 0.5, (0.49 / 3) ** 0.5),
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
            "settings below 1e100": all(
                abs(x) < 1e100 for x in (*self.coefficients, self.noise, self.curvature)
            ),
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
        count = min(max(count, 0), MAX_PREDICTORS + 1)  # still refused, but before it is drawn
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

    def errors(self, x: Vector, count: int, stream: Callable[[int], np.random.Generator]) -> Matrix:
        """y − `truth` in `count` samples, a row each, where the first predictor is `x`."""
        shape = count, len(x)
        z: Matrix = stream(_NOISE_STREAM).standard_normal(shape)
        if self.noise_kind == "heavy-tailed":  # Student's t on 3 degrees of freedom
            z /= np.sqrt(stream(_TAIL_STREAM).chisquare(3, shape))
        elif self.noise_kind == "skewed":
            z = _exponential(z) - 1
        z *= self._noise_at(x)
        if thrown := self._outlier_count(len(x)):
            lots, throws = np.moveaxis(stream(_OUTLIER_STREAM).random((*shape, 2)), 2, 0)
            places = np.arange(count)[:, None], lots.argpartition(thrown - 1)[:, :thrown]
            side = 2 * throws[places] - 1
            z[places] += self._throw * (5 * np.sign(side) + 4 * side)
        return z

    def error_sd(self, x: Vector) -> Vector:
        """The standard deviation of each row's `errors`, which are uncorrelated and average 0."""
        mean_square = 7**2 + 4**2 / 12  # of a throw, which is uniform from 5 to 9
        of_outliers = self._throw * math.sqrt(mean_square * self._outlier_count(len(x)) / len(x))
        return np.broadcast_to(np.hypot(self._noise_at(x), of_outliers), len(x))

    def stream(self, number: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, number])

    def _random_coefficients(self, count: int) -> tuple[float, ...]:
        return tuple(self.stream(_COEFFICIENT_STREAM).standard_normal(count + 1).round(2).tolist())

    def _noise_at(self, x: Vector) -> Vector | float:
        if self.noise_kind == "growing with x":
            return self.noise * math.sqrt(3) * SPREADS[self.spread].share_below(x)
        return self.noise

    def _outlier_count(self, n: int) -> int:
        return math.ceil(self.outliers * n - 1e-9)

    @property
    def _throw(self) -> float:
        signal = math.hypot(*self.coefficients[1:]) * SPREADS[self.spread].sd
        return max(self.noise, signal / 2) or 1.0


def generate(recipe: Recipe, progress: Progress = unwatched) -> Table:
    """
    >>> generate(Recipe(n=200, coefficients=(0, 10, -2), noise=1))
    <Table of 200 rows: x1, x2, y>
    """
    rho = recipe.correlation
    if recipe.spread in ("uniform", "evenly spaced") and abs(rho) < 1:
        rho = 2 * math.sin(math.pi * rho / 6)  # makes up for what flattening the Normals loses
    z = recipe.stream(0).standard_normal(recipe.n)
    predictors = [SPREADS[recipe.spread].shape(z)]
    for j in range(1, recipe.predictor_count):
        progress(j / recipe.predictor_count)
        z = rho * z + math.sqrt(1 - rho * rho) * recipe.stream(j).standard_normal(recipe.n)
        predictors.append(SPREADS[recipe.spread].shape(z))
    y = recipe.truth(predictors) + recipe.errors(predictors[0], 1, recipe.stream)[0]
    return Table(dict(zip([*recipe.predictors, "y"], map(Column, [*predictors, y]), strict=True)))

"""Least squares against other estimators of one coefficient, with X held fixed.

Everything is measured in least squares' standard error under the theorem's assumptions. Least
squares is then u·y, where u is the column's remainder on the others, of length 1. Any other linear
unbiased estimator is (u + v)·y with v at right angles to every column, and has variance 1 + ‖v‖².
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

import numpy as np

from linexplorer.arrays import Matrix, Vector, lengths
from linexplorer.fitting.quantile import quantile_regression
from linexplorer.progress import Progress, unwatched
from linexplorer.theory.sampling.populations import Population, Space
from linexplorer.theory.sampling.refits import blocks

THEOREM = (
    "If the errors have mean 0, are uncorrelated and have equal variance, then least squares has "
    "the least variance among linear unbiased estimators."
)
SPREAD_RATIO = 8.0
CORRELATION = 0.8
WILD_SHARE, WILD_RATIO = 0.1, 8.0
SLOWER = 20  # about how much longer least absolute deviations takes than all the rest


class Scenario(Enum):
    """In each, the model is right and the errors' variance averages σ²."""

    ASSUMED = "Assumptions hold"
    UNEQUAL = "Unequal variance"
    """The errors' spread grows by `SPREAD_RATIO` along the predictor."""
    CORRELATED = "Correlated errors"
    """Rows k apart have `CORRELATION` to the kth power."""
    HEAVY = "Heavy tails"
    """A `WILD_SHARE` of the errors are `WILD_RATIO` times as large. The assumptions hold."""
    WEAK = "Weak signal"
    """The true coefficient is one standard error. The assumptions hold."""


@dataclass(frozen=True, eq=False)
class Errors:
    """Errors e for which W·e is uncorrelated with variance 1, W having two diagonals."""

    diagonal: Vector
    below: float = 0.0
    is_heavy: bool = False

    @staticmethod
    def of(scenario: Scenario, places: Vector) -> "Errors":
        """`places` says how far along the predictor each row is, from 0 to 1."""
        if scenario is Scenario.UNEQUAL:
            sd = SPREAD_RATIO**places
            return Errors(math.sqrt(np.mean(sd**2)) / sd)
        if scenario is Scenario.CORRELATED:
            step = 1 / math.sqrt(1 - CORRELATION**2)
            return Errors(np.append(1.0, np.full(len(places) - 1, step)), -CORRELATION * step)
        return Errors(np.ones(len(places)), is_heavy=scenario is Scenario.HEAVY)

    def draw(self, rng: np.random.Generator, count: int) -> Matrix:
        z = rng.standard_normal((count, len(self.diagonal)))
        if self.is_heavy:
            z[rng.random(z.shape) < WILD_SHARE] *= WILD_RATIO
            z /= math.sqrt(1 + WILD_SHARE * (WILD_RATIO**2 - 1))
        return self._solve(z, "N")

    def variance(self, weights: Vector) -> float:
        """That of weights·e."""
        return float(np.sum(self._solve(weights[None], "T") ** 2))

    def best_weights(self, space: Space, direction: Vector) -> Vector:
        """Those of generalised least squares: Σ⁻¹X(XᵀΣ⁻¹X)⁻¹c, where Σ⁻¹ = WᵀW."""
        gram = [space.basis @ self._precision_times(column) for column in space.basis]
        return self._precision_times(np.linalg.solve(gram, direction) @ space.basis)

    def _precision_times(self, vector: Vector) -> Vector:
        white = self.diagonal * vector + self.below * np.append(0.0, vector[:-1])
        product: Vector = self.diagonal * white + self.below * np.append(white[1:], 0.0)
        return product

    def _solve(self, rows: Matrix, transposed: str) -> Matrix:
        if not self.below:
            return rows / self.diagonal
        from scipy.linalg.lapack import dtbtrs

        bands = np.array([self.diagonal, np.full_like(self.diagonal, self.below)])
        solved: Matrix = dtbtrs(bands, rows.T, uplo="L", trans=transposed)[0].T
        return solved


@dataclass(frozen=True, eq=False)
class Entrant:
    """An estimator. Its exact bias and variance are NaN if it is not linear."""

    name: str
    weights: Vector | None
    """Of each response, if it is linear in them."""
    variance: float = math.nan
    bias: float = math.nan
    is_unbiased: bool = True
    misses: Vector | None = None
    """Its estimate less the truth, in each sample so far."""

    @property
    def drawn(self) -> int:
        return 0 if self.misses is None else len(self.misses)

    @property
    def exact(self) -> Vector:
        """Variance, bias and mean squared error."""
        return np.array([self.variance, self.bias, self.variance + self.bias**2])

    @cached_property
    def simulated(self) -> Vector:
        """Like `exact`. The variance has divisor n, so that the three agree in the same way."""
        if self.misses is None:
            return np.full(3, np.nan)
        variance = self.misses.var() if len(self.misses) > 1 else np.nan
        return np.array([variance, self.misses.mean(), np.mean(self.misses**2)])

    @property
    def mean_squared_error(self) -> float:
        """Exact, where that is known."""
        return float((self.simulated if self.weights is None else self.exact)[2])


@dataclass(frozen=True, eq=False)
class Race:
    space: Space
    column: int
    scenario: Scenario
    truth: float
    unit: float
    """The true coefficient, and the unit of the entrants' numbers, both in the data's units."""
    errors: Errors
    entrants: tuple[Entrant, ...]
    """Least squares is the first. The last two are the shrunken one, and the one not linear."""

    @property
    def drawn(self) -> int:
        return self.entrants[0].drawn

    @property
    def least_variance(self) -> Entrant:
        """Among the linear unbiased ones."""
        return min(self.entrants[:-2], key=lambda entrant: entrant.variance)

    @property
    def least_error(self) -> Entrant:
        errors = np.array([each.mean_squared_error for each in self.entrants])
        return self.entrants[int(np.nan_to_num(errors, nan=np.inf).argmin())]


def line_up(population: Population, column: int, scenario: Scenario, seed: int = 0) -> Race:
    """The entrants with their exact results. The population gives the coefficient and σ."""
    space = population.space
    direction = space.directions[column]
    u = direction @ space.basis
    sigma = math.sqrt(np.trace(population.covariance) / space.fit.rank)
    unit = sigma * float(space.reach[column])
    truth = unit if scenario is Scenario.WEAK else float(population.truth[column])
    order = np.argsort(u / space.scale, kind="stable")  # that of x, if it is the only predictor
    places = np.empty(len(u))
    places[order] = np.linspace(0, 1, len(u))
    errors = Errors.of(scenario, places)

    weights = {"Least squares": u}
    if scenario in (Scenario.UNEQUAL, Scenario.CORRELATED):
        kind = "Weighted" if scenario is Scenario.UNEQUAL else "Generalised"
        weights[f"{kind} least squares"] = errors.best_weights(space, direction)
    for name, size in (("Means of two halves", len(u) // 2), ("Two end points", 1)):
        contrast = np.zeros(len(u))
        contrast[order[:size]], contrast[order[-size:]] = -1.0, 1.0
        contrast /= space.scale * space.fit.unit
        if (along := contrast @ u) > 1e-9 * np.linalg.norm(contrast):  # not if x is constant
            weights[name] = u + _across(space, contrast) / along
    weights["A random one"] = random_unbiased(space, column, np.random.default_rng(seed))
    entrants = [Entrant(name, a, errors.variance(a), 0.0) for name, a in weights.items()]
    entrants += [_shrunken(entrants[0], truth / unit), Entrant("Least absolute deviations", None)]
    return Race(space, column, scenario, truth, unit, errors, tuple(entrants))


def random_unbiased(space: Space, column: int, rng: np.random.Generator) -> Vector:
    """The weights of a linear unbiased estimator that is drawn at random."""
    across = _across(space, rng.standard_normal(space.fit.n))
    size = rng.uniform(0.3, 1.3) / lengths(across)
    weights: Vector = space.directions[column] @ space.basis + size * across
    return weights


def run(race: Race, count: int, seed: int = 0, progress: Progress = unwatched) -> Iterator[Race]:
    """Gives the race after each block of samples, which are the same for every entrant.

    Only the errors are drawn, since adding Xβ adds β to an estimate. The linear entrants are far
    quicker than the last, and do not wait for it.
    """
    space, linear = race.space, race.entrants[:-1]
    misses = np.empty((len(race.entrants), count))
    quick, slow = _errors(race, count, seed), _errors(race, count, seed)
    ahead = behind = 0
    yield race
    for turn in itertools.count():
        if ahead < count:
            errors = next(quick)
            new = slice(ahead, ahead := ahead + len(errors))
            misses[:-1, new] = [errors @ np.asarray(each.weights) + each.bias for each in linear]
        if ahead == count or turn % SLOWER == SLOWER - 1:
            errors = next(slow)
            new = slice(behind, behind := behind + len(errors))
            shifts = quantile_regression(space.basis.T, errors.T, progress=progress)
            misses[-1, new] = space.directions[race.column] @ shifts
        so_far = *misses[:-1, :ahead], misses[-1, :behind] if behind else None
        pairs = zip(race.entrants, so_far, strict=True)
        yield replace(race, entrants=tuple(replace(each, misses=own) for each, own in pairs))
        if behind == count:
            return


def _errors(race: Race, count: int, seed: int) -> Iterator[Matrix]:
    for rng, size, wanted in blocks(race.space.fit.n, count, seed):
        yield race.errors.draw(rng, size)[:wanted]


def _across(space: Space, vector: Vector) -> Vector:
    """Its part at right angles to every column."""
    return vector - space.basis @ vector @ space.basis


def _shrunken(least_squares: Entrant, truth: float) -> Entrant:
    """The multiple of least squares that is best for this truth, which real data would not tell."""
    assert least_squares.weights is not None
    given_up = least_squares.variance / (least_squares.variance + truth * truth)
    factor = 1 - given_up
    variance = factor**2 * least_squares.variance
    weights = factor * least_squares.weights
    return Entrant("Shrunken", weights, variance, -given_up * truth, is_unbiased=False)

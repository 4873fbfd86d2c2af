"""Many samples, each fitted by least squares, a block of them at a time."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linexplorer.arrays import Mask, Matrix, Vector, divide
from linexplorer.theory.sampling.populations import Population, Space

CELLS_IN_BLOCK = 50_000
MOST_IN_BLOCK = 250
SINGULAR = 1e-9  # an eigenvalue of XᵀWX, where those of the data itself are all 1


@dataclass(frozen=True, eq=False)
class Samples:
    """The fits so far, a row for each. A bootstrap sample that cannot be fitted is left out."""

    population: Population
    drawn: int
    shifts: Matrix
    se: Matrix
    """Each sample's own standard errors, of the kind that the model asks for."""
    latest: Vector
    """The residuals of the last fit, weighted; NaN for a row that its sample lacks."""

    def __len__(self) -> int:
        return len(self.shifts)

    @cached_property
    def coef(self) -> Matrix:
        return self.space.coef(self.shifts)

    @property
    def space(self) -> Space:
        return self.population.space

    @property
    def latest_residuals(self) -> Vector:
        """In the data's units."""
        return self.latest / self.space.scale

    @property
    def coverage_margin(self) -> float:
        """Two binomial standard errors of `coverage`, if the intervals keep their level."""
        level = self.space.fit.model.level
        return 2 * math.sqrt(level * (1 - level) / len(self))

    def spread(self, column: int) -> float:
        """The standard deviation of an estimate."""
        along = self.shifts @ self.space.directions[column]
        return float(along.std(ddof=1) * self.space.reach[column]) if len(self) > 1 else math.nan

    def intervals(self, column: int) -> Matrix:
        """The low ends and the high ends."""
        from scipy.special import stdtrit

        fit = self.space.fit
        half = -stdtrit(fit.df_residual, (1 - fit.model.level) / 2) * self.se[:, column]
        return np.array([self.coef[:, column] - half, self.coef[:, column] + half])

    def covers(self, column: int) -> Mask:
        low, high = self.intervals(column)
        truth = self.population.truth[column]
        covers: Mask = (low <= truth) & (truth <= high)
        return covers

    def coverage(self, column: int) -> float:
        """The share of the intervals that cover the truth, among the samples that have one."""
        return float(divide(self.covers(column).sum(), np.isfinite(self.se[:, column]).sum()))

    def in_ellipse(self, first: int, second: int) -> Mask:
        population, pair = self.population, [first, second]
        a, b = divide(self.coef[:, pair] - population.expected[pair], population.sd[pair]).T
        r = population.correlation(first, second)
        inside: Mask = a * a + divide((b - r * a) ** 2, 1 - r * r) <= population.ellipse_radius**2
        return inside

    @cached_property
    def as_extreme(self) -> Mask:
        """Which shuffles put the slope as many standard errors from 0 as the data itself does."""
        column = self.population.tested
        assert column is not None
        observed = abs(self.population.observed_t) * (1 - 1e-9)  # ties count
        is_milder: Mask = np.abs(self.coef[:, column]) < observed * self.se[:, column]
        return ~is_milder

    @property
    def p_value(self) -> float:
        """Two-sided, for shuffled samples. The data counts as one of them, so it is never 0."""
        if math.isnan(self.population.observed_t):
            return math.nan
        return (1 + int(self.as_extreme.sum())) / (1 + len(self))


def blocks(n: int, count: int, seed: int) -> Iterator[tuple[np.random.Generator, int, int]]:
    """A stream for each block of samples of n rows, how many to draw from it, and how many to keep.

    Whole blocks are drawn, so that a larger `count` adds to the same samples.
    """
    size = min(math.ceil(CELLS_IN_BLOCK / n), MOST_IN_BLOCK)
    for start in range(0, count, size):
        stream = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[start]))
        yield stream, size, min(size, count - start)


def sample(population: Population, count: int, seed: int = 0) -> Iterator[Samples]:
    """Draws and fits `count` samples, and gives all so far after each block.

    >>> import linexplorer as lx
    >>> from linexplorer.theory.sampling.populations import from_fit
    >>> fit = lx.fit("y ~ x", {"x": [1, 2, 3, 4, 5], "y": [2, 1, 4, 3, 6]})
    >>> *_, samples = sample(from_fit(fit), 10_000)
    >>> round(samples.coverage(1), 2)
    0.95
    """
    space, fit = population.space, population.space.fit
    shifts, se = np.empty((count, fit.rank)), np.empty((count, len(fit.coef)))
    drawn, fitted, latest = 0, 0, np.full(fit.n, np.nan)
    for rng, size, wanted in blocks(fit.n, count, seed):
        new_shifts, new_se, residuals = refit(
            space,
            population.responses(rng, size)[:wanted],
            population.repeats(rng, size)[:wanted] if population.repeats else None,
        )
        new = slice(fitted, fitted := fitted + len(new_shifts))
        shifts[new], se[new], drawn = new_shifts, new_se, drawn + wanted
        if len(residuals):
            latest = residuals[-1]
        yield Samples(population, drawn, shifts[:fitted], se[:fitted], latest)


def refit(space: Space, y: Matrix, repeats: Matrix | None) -> tuple[Matrix, Matrix, Matrix]:
    """The shifts, standard errors and residuals of each row of `y` that can be fitted."""
    fit, basis = space.fit, space.basis
    inverses: Matrix
    if repeats is None:
        inverses, shifts = np.eye(fit.rank)[None], y @ basis.T
    else:
        grams = space.gram(repeats)
        can_fit = np.linalg.eigvalsh(grams)[:, 0] > SINGULAR
        y, repeats, inverses = y[can_fit], repeats[can_fit], np.linalg.inv(grams[can_fit])
        shifts = np.einsum("sij,sj->si", inverses, (repeats * y) @ basis.T)
    residuals = shifts @ basis
    np.subtract(y, residuals, out=residuals)
    counted = residuals if repeats is None else residuals * repeats
    if fit.model.se:
        variances = _robust_variances(space, inverses, counted * residuals)
    else:
        multiples = (space.directions @ inverses * space.directions).sum(axis=2)
        variances = multiples * (np.vecdot(counted, residuals)[:, None] / fit.df_residual)
    if repeats is not None:
        residuals[repeats == 0] = np.nan
    return shifts, np.sqrt(variances) * space.reach, residuals


def _robust_variances(space: Space, inverses: Matrix, squares: Matrix) -> Matrix:
    fit = space.fit
    power = {"HC2": 1, "HC3": 2}.get(fit.model.se or "")
    total = np.zeros((len(squares), len(fit.coef)))
    for part in space.parts:
        q, sizes = space.basis[:, part], squares[:, part]
        solved = inverses @ q
        if power:
            room = 1 - (solved * q).sum(axis=1)
            sizes = np.where(sizes > 0, divide(sizes, (room * (room > SINGULAR)) ** power), 0.0)
        total += ((space.directions @ solved) ** 2 @ sizes[..., None])[..., 0]
    return total * (fit.n / fit.df_residual if fit.model.se == "HC1" else 1)

"""Where new samples come from, and what is true there.

Responses are kept as distances from the fit, weighted and in its working unit. Estimates are kept
as shifts from it, in the basis where XᵀWX is the identity. So no digits are lost to large offsets.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from linexplorer.analysis.inference import infer
from linexplorer.analysis.truth import true_mean
from linexplorer.arrays import Matrix, Vector, lengths, or_one, take
from linexplorer.data.generator import SPREADS, Recipe
from linexplorer.fitting.fit import Fit
from linexplorer.model.design import INTERCEPT
from linexplorer.model.expression import Name
from linexplorer.model.observations import Batch, batch_size
from linexplorer.theory.likelihood import density
from linexplorer.wording import listing

Draw = Callable[[np.random.Generator, int], Matrix]
"""Makes so many samples: a row for each, with an entry for each row of the data."""


class Space:
    """The column space of a fit, with an orthonormal basis."""

    def __init__(self, fit: Fit) -> None:
        self.fit = fit

    @cached_property
    def basis(self) -> Matrix:
        """rank × n. It is the only large array: nothing holds all the rows of all the samples."""
        basis = np.empty((self.fit.rank, self.fit.n))
        for part, batch in zip(self.parts, self.fit.observations.batches(), strict=True):
            basis[:, part] = batch.weigh(self.fit.directions_in(batch))
        return basis

    @cached_property
    def parts(self) -> list[slice]:
        size = batch_size(len(self.fit.design.columns) + 1)
        return [slice(start, start + size) for start in range(0, self.fit.n, size)]

    @cached_property
    def scale(self) -> Vector:
        """√w/unit, which takes each row from the data's units to these."""
        roots = self.fit.observations.collect(lambda batch: batch.root_weights)
        return roots / self.fit.unit

    @cached_property
    def residuals(self) -> Vector:
        return self.fit.residuals * self.scale

    @cached_property
    def reach(self) -> Vector:
        """How far a shift of length 1 can move each coefficient."""
        return self.fit.per_column(lengths(self.fit.solution.reported[:, :-1], axis=1))

    @cached_property
    def directions(self) -> Matrix:
        """For each coefficient, the shift of length 1 that moves it most; 0 if it is redundant."""
        root = self.fit.solution.reported[:, :-1]
        sizes = lengths(root, axis=1)
        directions: Matrix = root / or_one(sizes)[:, None]
        return directions

    def coef(self, shifts: Matrix) -> Matrix:
        return self.fit.coef + shifts @ self.directions.T * self.reach

    def fitted_in(self, shifts: Matrix, batch: Batch) -> Matrix:
        return self.fit.fitted_in(batch) + shifts @ self.fit.directions_in(batch) * self.fit.unit

    def gram(self, weights: Matrix) -> Matrix:
        """basis · diag(weights) · basisᵀ, for a vector of weights or for each row of a matrix."""
        blocks = ((self.basis[:, part], weights[..., None, part]) for part in self.parts)
        return sum(((q * w) @ q.T for q, w in blocks), np.zeros(1))


@dataclass(frozen=True, eq=False)
class Population:
    space: Space
    responses: Draw
    centre: Vector
    covariance: Matrix
    """The mean and the covariance that theory gives the shifts."""
    truth: Vector
    """The coefficients that the intervals are meant to cover."""
    true_mean: Callable[[Batch], Vector]
    meaning: str
    """A sentence on what the truth is."""
    is_normal: bool = False
    """Whether the estimates are exactly Normal, and not only for many rows."""
    repeats: Draw | None = None
    """How often each row is in a sample, if not once."""
    tested: int | None = None
    observed_t: float = math.nan
    """For shuffling: the column, and the data's own t statistic that samples are ranked against."""

    @cached_property
    def expected(self) -> Vector:
        """The mean of each estimate, which is the truth unless the model is wrong."""
        return self.space.coef(self.centre)

    @cached_property
    def sd(self) -> Vector:
        """The standard deviation of each estimate."""
        directions = self.space.directions
        variances = ((directions @ self.covariance) * directions).sum(axis=1)
        sd: Vector = np.sqrt(variances.clip(min=0)) * self.space.reach
        return sd

    def correlation(self, first: int, second: int) -> float:
        pair = self.space.directions[[first, second]]
        (a, between), (_, b) = (pair @ self.covariance @ pair.T).tolist()
        return min(max(between / math.sqrt(a * b), -1.0), 1.0) if min(a, b) > 0 else 1.0

    def fitted_sd(self, batch: Batch) -> Vector:
        """The standard deviation of ŷ at these rows."""
        directions = self.space.fit.directions_in(batch)
        variances = (self.covariance @ directions * directions).sum(axis=0)
        sd: Vector = np.sqrt(variances.clip(min=0)) * self.space.fit.unit
        return sd

    def density(self, column: int, at: Vector) -> Vector:
        """The Normal curve of an estimate."""
        return density(at - self.expected[column], self.sd[column])

    @property
    def ellipse_radius(self) -> float:
        """In standard deviations: the root of a quantile of χ² on 2 degrees of freedom."""
        return math.sqrt(-2 * math.log1p(-self.space.fit.model.level))

    def has_ellipse(self, first: int, second: int) -> bool:
        """Not where one estimate fixes the other, to within rounding."""
        return 1 - abs(self.correlation(first, second)) > 1e-11

    def ellipse(self, first: int, second: int) -> Matrix:
        """The outline, 2 × points, that holds the model's level of Normal pairs of estimates."""
        pair, angles = [first, second], np.linspace(0, 2 * math.pi, 97)
        phases = np.array([[0.0], [math.acos(self.correlation(*pair))]])
        reach = self.ellipse_radius * self.sd[pair, None]
        outline: Matrix = self.expected[pair, None] + reach * np.cos(angles + phases)
        return outline


def from_fit(fit: Fit) -> Population:
    """New responses at the same X: the fit, plus Normal errors of the size that it estimates."""
    sigma = fit.sigma / fit.unit
    return _around(
        Space(fit),
        lambda rng, count: rng.normal(0, sigma, (count, fit.n)),
        np.zeros(fit.rank),
        sigma**2 * np.eye(fit.rank),
        "The fit stands in for the truth, with new Normal errors at the same x.",
        is_normal=True,
    )


def resampling_rows(fit: Fit) -> Population:
    """The bootstrap: n rows with replacement. Theory is the fit's own standard errors."""
    space, root = Space(fit), infer(fit).root
    if not np.isfinite(root).all():  # some robust ones are undefined at a leverage of 1
        root = np.eye(fit.rank) * (fit.sigma / fit.unit)

    def repeats(rng: np.random.Generator, count: int) -> Matrix:
        picks = rng.integers(fit.n, size=(count, fit.n)) + fit.n * np.arange(count)[:, None]
        return np.bincount(picks.ravel(), minlength=picks.size).reshape(count, -1).astype(float)

    population = _around(
        space,
        lambda _, count: np.broadcast_to(space.residuals, (count, fit.n)),
        np.zeros(fit.rank),
        root @ root.T,
        "The fit stands in for the truth, and rows are drawn with replacement.",
    )
    return replace(population, repeats=repeats)


def resampling_residuals(fit: Fit) -> Population:
    """The bootstrap at the same X. Residuals are centred, and made up to the size of errors."""
    space = Space(fit)
    errors = (space.residuals - space.residuals.mean()) * math.sqrt(fit.n / fit.df_residual)
    return _around(
        space,
        lambda rng, count: rng.choice(errors, (count, fit.n)),
        np.zeros(fit.rank),
        errors.var() * np.eye(fit.rank),
        "The fit stands in for the truth, and its residuals are drawn with replacement.",
    )


def shuffling(fit: Fit, column: int) -> Population:
    """What chance alone makes of a slope, in a model with an intercept.

    With one predictor, y is shuffled. With more, what the other columns explain of y stays in place
    and the rest is shuffled (Freedman and Lane), so that the test is of this slope alone.
    """
    space = Space(fit)
    null = -fit.coef[column] / space.reach[column] * space.directions[column]
    kept = null @ space.basis
    rest, sums = space.residuals - kept, space.basis.sum(axis=1)
    what = "The weighted y − ȳ" if fit.model.weights else "y"
    what = what if fit.rank == 2 else "What the other columns leave of y"
    population = _around(
        space,
        lambda rng, count: kept + rng.permuted(np.tile(rest, (count, 1)), axis=1),
        null,
        rest.var(ddof=1) * (np.eye(fit.rank) - np.outer(sums, sums) / fit.n),
        f"{what} is shuffled, so the true slope is 0.",
    )
    truth = np.where(np.arange(len(fit.coef)) == column, 0.0, population.truth)
    centre, t = null + rest.mean() * sums, float(infer(fit).t[column])
    return replace(population, centre=centre, truth=truth, tested=column, observed_t=t)


def knows_truth(recipe: Recipe, fit: Fit) -> bool:
    """Only of y itself: a transform such as log(y) is not even defined for every sample."""
    table = fit.observations.table
    has_columns = all(table.has(x) and table.column(x).is_numeric for x in recipe.predictors)
    return has_columns and fit.model.response == Name("y")


def from_generator(fit: Fit, recipe: Recipe) -> Population:
    """New y from a recipe that `knows_truth`, at every predictor's values as they now are.

    If the model's columns are among the generator's, the truth is the generator's coefficients, and
    whatever the model leaves out shows as bias. Other columns have no such coefficients: there the
    truth is the fit to the true mean of y, free of noise.
    """
    space, rows, typical = Space(fit), fit.observations.rows, SPREADS[recipe.spread].mean
    columns = (take(fit.observations.table.column(name).values, rows) for name in recipe.predictors)
    predictors = [  # an added row lacks some
        x if (is_known := np.isfinite(x)).all() else np.where(is_known, x, typical) for x in columns
    ]
    x, signal = predictors[0], recipe.truth(predictors)
    del predictors  # before the basis is made, which is as large
    mean = (signal - fit.fitted) * space.scale
    centre = space.basis @ mean
    rounding = 1e-9 * np.linalg.norm(signal * space.scale)
    is_right = bool(np.linalg.norm(mean - centre @ space.basis) <= rounding)
    population = _around(
        space,
        lambda rng, count: mean + space.scale * recipe.errors(x, count, lambda _: rng),
        centre,
        space.gram((recipe.error_sd(x) * space.scale) ** 2),
        "The truth is the generator’s mean of y, written in this model’s terms."
        if is_right
        else "The generator has other terms, so “truth” is this model’s fit to y without noise.",
        is_normal=recipe.noise_kind in ("Normal", "growing with x") and not recipe.outliers,
    )
    if set(fit.model.predictors) <= set(recipe.predictors) and (
        own := true_mean(recipe, fit.model)
    ):
        population = replace(population, true_mean=own)
    known = dict(zip([INTERCEPT, *recipe.predictors], recipe.coefficients, strict=True))
    names = [column.name for column in fit.design.columns]
    if not set(names) <= set(known):
        return population
    estimated = {names[j] for j in fit.solution.kept}
    lacking = [name for name, value in known.items() if value and name not in estimated]
    lacking = [name.replace(INTERCEPT, "the intercept") for name in lacking]
    meaning = "The truth is the generator’s. x stays as it is, and y is drawn afresh."
    if lacking := lacking + ["the curvature"] * bool(recipe.curvature):
        meaning = f"The truth is the generator’s, but the model lacks {listing(lacking, most=3)}."
    return replace(population, meaning=meaning, truth=np.array([known[name] for name in names]))


def _around(
    space: Space,
    responses: Draw,
    centre: Vector,
    covariance: Matrix,
    meaning: str,
    is_normal: bool = False,
) -> Population:
    """A population whose truth is where its estimates centre."""
    truth, mean = space.coef(centre), partial(space.fitted_in, centre)
    return Population(space, responses, centre, covariance, truth, mean, meaning, is_normal)

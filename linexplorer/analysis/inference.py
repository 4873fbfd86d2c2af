"""Standard errors, tests and intervals for the coefficients."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linexplorer.arrays import Matrix, Vector, divide, lengths, squared_lengths
from linexplorer.fitting.fit import Fit
from linexplorer.fitting.methods import robust_root


@dataclass(frozen=True, eq=False)
class Inference:
    """The uncertainty of a fit.

    In the basis where XᵀWX is the identity, the estimates have covariance `root · rootᵀ`.
    """

    fit: Fit
    root: Matrix

    @cached_property
    def se(self) -> Vector:
        return self.fit.per_column(lengths(self._reported_root, axis=1))

    @property
    def t(self) -> Vector:
        return divide(self.fit.coef, self.se)

    @property
    def p(self) -> Vector:
        from scipy.special import stdtr

        two_sided: Vector = 2 * stdtr(self.fit.df_residual, -np.abs(self.t))
        return two_sided

    @property
    def low(self) -> Vector:
        return self.fit.coef - self.quantile * self.se

    @property
    def high(self) -> Vector:
        return self.fit.coef + self.quantile * self.se

    @cached_property
    def quantile(self) -> float:
        """How many standard errors an interval reaches to either side."""
        from scipy.special import stdtrit

        return float(-stdtrit(self.fit.df_residual, (1 - self.fit.model.level) / 2))

    @cached_property
    def correlation(self) -> Matrix:
        root = self._reported_root
        unit = divide(root, lengths(root, axis=1)[:, None])
        return unit @ unit.T

    @property
    def covariance(self) -> Matrix:
        """Var(β̂), which is σ̂²(XᵀWX)⁻¹ for classical standard errors."""
        with np.errstate(over="ignore"):
            return self.correlation * np.outer(self.se, self.se)

    @property
    def f_df(self) -> int:
        return self.fit.rank - self.fit.model.intercept

    @cached_property
    def f(self) -> float:
        """The Wald test that every coefficient but the intercept is zero."""
        fit = self.fit
        if not self.f_df or fit.is_exact or fit.estimate or not np.isfinite(self.root).all():
            return math.nan
        skip = int(fit.model.intercept)
        effects = fit.solution.effects if skip else fit.all_coordinates[: fit.rank, -1]
        standardised, _, rank, _ = np.linalg.lstsq(self.root[skip:], effects[skip:], rcond=1e-7)
        return float(standardised @ standardised / self.f_df) if rank == self.f_df else math.nan

    @property
    def f_p(self) -> float:
        return f_tail(self.f, self.f_df, self.fit.df_residual)

    def mean_error(self, directions: Matrix) -> Vector:
        """The standard error of ŷ at rows given as `Fit.directions_in` gives them."""
        return np.sqrt(self.mean_variance(directions)) * self.fit.unit

    def mean_variance(self, directions: Matrix) -> Vector:
        """Its square, in the working unit, where that cannot overflow."""
        if self.fit.model.se or self.fit.estimate:
            return squared_lengths(self.root.T @ directions)
        return squared_lengths(directions) * (self.fit.sigma / self.fit.unit) ** 2

    @cached_property
    def _reported_root(self) -> Matrix:
        return self.fit.solution.reported[:, :-1] @ self.root


def infer(fit: Fit) -> Inference:
    """Classical standard errors need only the factor; robust ones take a pass over the rows.

    A penalised fit has none: its estimates are biased on purpose, so intervals about them mislead.
    """
    if fit.method.is_penalised or fit.is_updating:
        return Inference(fit, np.full((fit.rank,) * 2, np.nan))
    if fit.method.is_robust:
        return Inference(fit, robust_root(fit))
    if fit.model.se is None or fit.is_exact:
        return Inference(fit, np.eye(fit.rank) * (fit.sigma / fit.unit))
    meat = np.zeros((fit.rank, fit.rank))
    power = {"HC2": 0.5, "HC3": 1.0}.get(fit.model.se)
    for batch in fit.observations.batches():
        e = batch.weigh(fit.residuals_in(batch)) / fit.unit
        if power:
            e = divide(e, (1 - fit.leverage_in(batch)) ** power)
        scores = batch.weigh(fit.directions_in(batch)) * e
        meat += scores @ scores.T
    if not np.isfinite(meat).all():
        return Inference(fit, np.full_like(meat, np.nan))
    variances, axes = np.linalg.eigh(
        meat * (fit.n / fit.df_residual if fit.model.se == "HC1" else 1)
    )
    return Inference(fit, axes * np.sqrt(variances.clip(min=0)))


def f_tail(f: float, df: int, df_residual: int) -> float:
    from scipy.special import fdtrc

    return float(fdtrc(df, df_residual, f))

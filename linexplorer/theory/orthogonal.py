"""Regression by successive orthogonalisation: Gram–Schmidt on the model's columns.

The numbers come from the factor, which has the columns' inner products, and not from the rows.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from linexplorer.arrays import Matrix, Vector, lengths
from linexplorer.fitting.fit import Fit
from linexplorer.model.observations import Batch


class GramSchmidt:
    """zⱼ is xⱼ less its projections on the earlier z. With weights, ⟨u, v⟩ = Σ w u v.

    `order` lists the model columns that have an estimate. Everything else counts by position in
    that order, with y after the last.
    """

    def __init__(self, fit: Fit, order: Sequence[int] | None = None) -> None:
        self.fit = fit
        self.order: list[int] = fit.solution.kept.tolist() if order is None else list(order)
        given = fit.all_coordinates[: fit.rank]
        turn, r = np.linalg.qr(given[:, self.order])
        signs = np.copysign(1.0, r.diagonal())
        self._turn = turn * signs
        working = np.column_stack([r * signs[:, None], given[:, -1] @ self._turn])
        is_rounding = np.abs(working) < 1e-14 * lengths(working[fit.model.intercept :])
        working[np.triu(is_rounding, 1)] = 0.0
        self.parts: Matrix = working * fit.design.units[[*self.order, -1]]
        """At [k, j], the signed length of the projection of xⱼ on zₖ."""

    @property
    def lengths(self) -> Vector:
        """‖zⱼ‖."""
        return self.parts.diagonal()

    @cached_property
    def shares(self) -> Matrix:
        """At [k, j], ⟨zₖ, xⱼ⟩/⟨zₖ, zₖ⟩. The last column holds the slope of y on each zₖ."""
        with np.errstate(all="ignore"):
            return self.parts / self.lengths[:, None]

    @cached_property
    def coef(self) -> Vector:
        """By back-substitution, from the last up."""
        coef = self.shares[:, -1].copy()
        with np.errstate(all="ignore"):
            for j in reversed(range(len(coef))):
                coef[j] -= self.shares[j, j + 1 : -1] @ coef[j + 1 :]
        return coef

    @property
    def last_variance(self) -> float:
        """σ̂²/‖z‖², the variance of the last coefficient."""
        ratio = self.fit.sigma / float(self.lengths[-1])
        return ratio * ratio

    @cached_property
    def is_accurate(self) -> bool:
        """False in an order where columns are so alike that rounding swamps their remainders."""
        fit = self.fit
        reach = lengths(fit.solution.reported[:, :-1], axis=1) * fit.solution.sizes[-1]
        allowed = 1e-5 * np.abs(fit.coef) + 1e-9 * fit.per_column(reach)
        return bool((np.abs(self.coef - fit.coef[self.order]) <= allowed[self.order]).all())

    def remainder(self, j: int, removed: float | None = None) -> Vector:
        """The `parts` of xⱼ without its first `removed` projections; by default, those of zⱼ.

        With a fraction, the next projection is removed in part.
        """
        gone = (j if removed is None else removed) - np.arange(len(self.parts))
        left: Vector = self.parts[:, j] * (1 - gone.clip(0, 1))
        return left

    def in_rows(self, parts: Matrix, batch: Batch) -> Matrix:
        """The values in some rows of the vectors with these `parts`, one to a line."""
        values: Matrix = parts @ self._turn.T @ self.fit.directions_in(batch)
        return values

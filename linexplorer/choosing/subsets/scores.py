"""Subsets side by side, with the criteria that weigh their fit against their size."""

import math
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from linexplorer.analysis import goodness
from linexplorer.arrays import Rows, Vector, divide
from linexplorer.choosing.subsets.pool import Candidate, Pool
from linexplorer.choosing.subsets.terms import term_label
from linexplorer.fitting.fit import Fit
from linexplorer.model.formula import write_formula

CRITERIA = {"adjusted_r2": "Adjusted R²", "cp": "Cp", "aic": "AIC", "bic": "BIC"}


class Scores:
    """Each attribute has an entry for each subset. What is undefined is NaN."""

    def __init__(
        self, fit: Fit, pool: Pool, candidates: Iterable[Candidate], log_weights: float
    ) -> None:
        self.fit, self.pool, self.candidates = fit, pool, tuple(candidates)
        self.log_weights = log_weights
        self.size: Rows = np.array([len(each.terms) for each in self.candidates], dtype=np.intp)
        self.rank: Rows = np.array([each.rank for each in self.candidates], dtype=np.intp)
        self._rss = np.array([each.rss for each in self.candidates])
        self.rss: Vector = pool.in_units(self._rss)

    def __len__(self) -> int:
        return len(self.candidates)

    def of(self, candidates: Iterable[Candidate]) -> "Scores":
        """Other subsets of the same terms, on the same rows."""
        return Scores(self.fit, self.pool, candidates, self.log_weights)

    @cached_property
    def terms(self) -> list[list[str]]:
        """Written as the summary of a fit writes them."""
        labels = [term_label(term) for term in self.fit.model.terms]
        return [[labels[term] for term in sorted(each.terms)] for each in self.candidates]

    @cached_property
    def formulas(self) -> list[str]:
        model = self.fit.model
        chosen = ([model.terms[term] for term in sorted(each.terms)] for each in self.candidates)
        return [write_formula(model.response, terms, model.intercept) for terms in chosen]

    @cached_property
    def r2(self) -> Vector:
        return 1 - divide(self._rss, self.pool.fitted(frozenset()).rss)

    @cached_property
    def adjusted_r2(self) -> Vector:
        n, intercept = self.fit.n, self.fit.model.intercept
        pairs = zip(self.r2.tolist(), self.rank.tolist(), strict=True)
        return np.array([goodness.adjust(r2, n, rank, intercept) for r2, rank in pairs])

    @cached_property
    def cp(self) -> Vector:
        """Mallows's, with the variance of the errors taken from the model with all the terms."""
        variance = divide(self.fit.solution.residual_length**2, self.fit.df_residual)
        return divide(self._rss, variance) - self.fit.n + 2 * self.rank

    @cached_property
    def aic(self) -> Vector:
        return np.array([goodness.akaike(*each) for each in self._likelihoods])

    @cached_property
    def bic(self) -> Vector:
        return np.array([goodness.schwarz(*each, self.fit.n) for each in self._likelihoods])

    def preferred(self, criterion: str) -> int | None:
        """The place of the subset that a criterion prefers; of equals, the first.

        With too few rows for all the terms, each would prefer whatever nearly fits exactly.
        """
        if len(exact := np.flatnonzero((self._rss == 0) & (self.rank < self.fit.n))):
            return int(exact[0])
        values = getattr(self, criterion) * (-1 if criterion == "adjusted_r2" else 1)
        if np.isnan(values).all() or not self.fit.df_residual:
            return None
        least = np.fmin.reduce(values)
        return int((values <= least + 1e-12 * max(abs(least), 1)).argmax())

    @cached_property
    def _likelihoods(self) -> list[tuple[float, int]]:
        lengths = ((math.sqrt(each.rss) * self.pool.unit, each.rank) for each in self.candidates)
        n, log_weights = self.fit.n, self.log_weights
        return [(goodness.normal_log_likelihood(e, n, log_weights), rank) for e, rank in lengths]

"""The terms that a search chooses among, reduced to a small matrix."""

import copy
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Self, TypeVar

import numpy as np

from linexplorer.arrays import NO_ROWS, Mask, Matrix, Rows, Vector, lengths, or_one
from linexplorer.choosing.subsets.rough import MOST_TERMS
from linexplorer.choosing.subsets.terms import ALWAYS, parts, separate
from linexplorer.fitting.factor import triangular
from linexplorer.fitting.fit import Fit
from linexplorer.fitting.solution import DATA_ROUNDING, EPSILON, Solution, solve
from linexplorer.model.rebasing import Conversion

Subset = frozenset[int]
"""Terms, by their positions in the model."""

T = TypeVar("T")

REMEMBERED_CELLS = 1_000_000
TIE = 1e-11  # sums of squares that differ by a smaller share than this count as equal


@dataclass(frozen=True, eq=False)
class Candidate:
    """A subset, fitted. Its numbers are in the working units of the pool."""

    terms: Subset
    rss: float
    rank: int
    columns: Rows
    """Those of the pool's that it uses, the last of which is the response."""


def remembered(work: Callable[["Pool", Subset], T]) -> Callable[["Pool", Subset], T]:
    """Paths and searches keep meeting the same subsets. The pool keeps only so many results."""

    @wraps(work)
    def recall(pool: "Pool", subset: Subset) -> T:
        if (result := pool.memory.get((work, subset))) is None:
            if len(pool.memory) * pool.matrix.size > REMEMBERED_CELLS:
                pool.memory.clear()
            result = pool.memory[work, subset] = work(pool, subset)
        return result

    return recall


class Pool:
    """The terms of a fit. Every subset of them is fitted to the rows of that fit."""

    def __init__(self, fit: Fit, forced: Iterable[int] = ()) -> None:
        self.has_intercept, self.unit = fit.model.intercept, fit.unit
        self.needs: Mask = parts(fit.model)
        self.everything: Subset = frozenset(range(len(self)))
        self.forced: Subset = frozenset(
            int(part) for term in forced for part in (term, *np.flatnonzero(self.needs[term]))
        )
        self.free = [term for term in range(len(self)) if term not in self.forced]
        self.basis, self.owners = separate(fit.design, fit.observations.table)
        self._columns = [np.flatnonzero(self.owners == term) for term in range(len(self))]
        self.is_plain = len(self.free) <= MOST_TERMS and not self.needs.any()
        self.is_plain &= set(self.widths_of(self.free)) == {1}
        """Whether the free terms are few, and each a column that needs no other."""
        self._rounding = fit.solution.conversion.rounding @ np.abs(self.basis)
        self._read(fit.solution.factor, fit.n)

    def __len__(self) -> int:
        return len(self.needs)

    def on(self, factor: Matrix, n: int) -> Self:
        """The same terms on other rows, given as a factor in the fit's working basis."""
        other = copy.copy(self)
        other._read(factor, n)
        return other

    def in_units(self, squares: Matrix) -> Matrix:
        """Sums of squares, from working units to those of the response."""
        with np.errstate(over="ignore"):
            return squares * self.unit * self.unit

    def mask(self, subset: Subset) -> Mask:
        is_in = np.zeros(len(self), dtype=np.bool_)
        is_in[list(subset)] = True
        return is_in

    def columns_of(self, terms: Iterable[int]) -> Rows:
        """Those of each term side by side, in the order given."""
        return np.concatenate([NO_ROWS, *(self._columns[term] for term in terms)])

    def widths_of(self, terms: Iterable[int]) -> tuple[int, ...]:
        return tuple(len(self._columns[term]) for term in terms)

    @remembered
    def fitted(self, subset: Subset) -> Candidate:
        """Where nothing is redundant and no fit is exact, the factor alone tells all."""
        whole = self.solved(self.everything)[0] if self.is_plain else None
        if not (whole and whole.rss and whole.rank == len(self.owners) - 1):
            return self.solved(subset)[0]
        columns = self._with_response(subset)
        rank = len(columns) - 1
        length = np.linalg.qr(self.matrix[:, columns], mode="raw")[0][rank, rank]
        return Candidate(subset, float(length) ** 2, rank, columns)

    @remembered
    def solved(self, subset: Subset) -> tuple[Candidate, Solution]:
        """Fits as a model is fitted, so the same columns count as redundant."""
        columns = self._with_response(subset)
        unchanged, rounding = np.eye(len(columns)), np.diag(self._magnified[columns])
        conversion = Conversion(unchanged, rounding, np.ones(len(columns)), self.has_intercept)
        solution = solve(conversion, triangular(self.matrix[:, columns]), self.n)
        return Candidate(subset, solution.residual_length**2, solution.rank, columns), solution

    def _with_response(self, subset: Subset) -> Rows:
        owners = enumerate(self.owners.tolist())
        return np.array([k for k, owner in owners if owner == ALWAYS or owner in subset])

    def _read(self, factor: Matrix, n: int) -> None:
        self.n = n
        self.matrix: Matrix = factor[factor.any(axis=1)] @ self.basis
        self.sizes = range(
            len(self.forced), max(min(len(self), n - self.has_intercept), len(self.forced)) + 1
        )
        """The numbers of terms worth searching: more than there are rows add nothing."""
        sizes, magnitudes = lengths(self.matrix), lengths(factor) @ self._rounding
        self.noise: Vector = DATA_ROUNDING * magnitudes + EPSILON * math.sqrt(n) * sizes
        """The length up to which what is left of a column is only rounding error."""
        self._magnified = magnitudes / or_one(sizes)
        self.memory: dict[object, Any] = {}

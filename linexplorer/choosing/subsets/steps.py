"""The best single term to add to a subset or to drop from it, and the paths made of such steps."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from linexplorer.arrays import Matrix, Vector, lengths
from linexplorer.choosing.subsets.pool import TIE, Candidate, Pool, Subset, remembered
from linexplorer.choosing.subsets.projecting import fit_each, orthonormalise, squares, starts
from linexplorer.choosing.subsets.rough import ROUGHNESS, every_rss

REDUNDANT = 1e10
"""How much longer a dual vector is made for a column that others can stand in for."""


def forward(pool: Pool) -> Iterator[Candidate]:
    """From the forced terms up, adds the term that lowers the RSS most."""
    yield (current := pool.fitted(pool.forced))
    for _ in pool.sizes[1:]:
        yield (current := pool.fitted(additions(pool, current.terms).least()))


def backward(pool: Pool) -> Iterator[Candidate]:
    """From all the terms down, drops the one that is missed least.

    It cannot start where they are too many for the rows, since none of them would be missed.
    """
    if (current := pool.fitted(pool.everything)).rank < pool.n:
        yield current
        for _ in pool.free:
            yield (current := pool.fitted(removals(pool, current.terms).least()))


def stepwise(pool: Pool) -> Iterator[Candidate]:
    """From the forced terms, adds or drops whichever lowers the AIC most, until nothing does."""

    def score(rss: float, rank: int) -> float:
        return pool.n * math.log(rss) + 2 * rank if rss > 0 else -math.inf

    yield (current := pool.fitted(pool.forced))
    while current.rss > 0:
        moves = (additions(pool, current.terms), removals(pool, current.terms))
        tried = [pool.fitted(each.least(score)) for each in moves if each.terms]
        best = min([current, *tried], key=lambda each: score(each.rss, each.rank))
        if score(best.rss, best.rank) >= score(current.rss * (1 - TIE), current.rank):
            return
        yield (current := best)


PATHS = {"forward": forward, "backward": backward, "stepwise": stepwise}


class Moves(NamedTuple):
    """The terms that may join a subset, or leave it; and the RSS and rank that each would give."""

    subset: Subset
    terms: Sequence[int] = ()
    rss: Sequence[float] = ()
    rank: Sequence[int] = ()

    def least(self, score: Callable[[float, int], float] = lambda rss, _: rss) -> Subset:
        _, term = min(zip(map(score, self.rss, self.rank), self.terms, strict=True))
        return self.subset ^ {term}


@remembered
def additions(pool: Pool, subset: Subset) -> Moves:
    if moves := _looked_up(pool, subset, 1):
        return moves
    is_out = ~pool.mask(subset)
    allowed = np.flatnonzero(is_out & ~(pool.needs @ is_out)).tolist()
    if not allowed:
        return Moves(subset)
    rss, gained = fit_each(*remainders(pool, subset, allowed), pool.widths_of(allowed))
    return Moves(subset, allowed, rss.tolist(), (pool.fitted(subset).rank + gained).tolist())


@remembered
def removals(pool: Pool, subset: Subset) -> Moves:
    if moves := _looked_up(pool, subset, -1):
        return moves
    is_in = pool.mask(subset)
    allowed = np.flatnonzero(is_in & ~(is_in @ pool.needs) & ~pool.mask(pool.forced)).tolist()
    if not allowed:
        return Moves(subset)
    fitted, widths = pool.fitted(subset), pool.widths_of(allowed)
    vectors, target = duals(pool, subset, allowed)
    rss = fitted.rss + np.add.reduceat((vectors @ target) ** 2, starts(widths))
    # A vector that points into the null space belongs to a column that others replace.
    lost = np.add.reduceat(squares(vectors[:, : fitted.rank]), starts(widths)).round()
    return Moves(subset, allowed, rss.tolist(), (fitted.rank - lost.astype(int)).tolist())


@remembered
def rough_rss(pool: Pool, forced: Subset) -> Vector:
    """`every_rss` over the free terms; empty unless the pool is plain."""
    return every_rss(*remainders(pool, forced, pool.free)) if pool.is_plain else np.empty(0)


def _looked_up(pool: Pool, subset: Subset, step: int) -> Moves | None:
    """None unless the rough figures leave no doubt about which move is best."""
    bits = {term: 1 << k for k, term in enumerate(pool.free)}
    terms = [term for term in bits if (term in subset) == (step < 0)]
    if not (terms and len(table := rough_rss(pool, pool.forced))):
        return None
    here = sum(bits.get(term, 0) for term in subset)
    rss = [table.item(here ^ bits[term]) for term in terms]
    first, second, *_ = sorted([*rss, math.inf])
    ranks = [pool.fitted(subset).rank + step] * len(terms)
    return Moves(subset, terms, rss, ranks) if second > first * (1 + 3 * ROUGHNESS) else None


def remainders(pool: Pool, subset: Subset, terms: list[int]) -> tuple[Matrix, Vector]:
    """What `subset` leaves of the columns of `terms` and of y, and the noise in each."""
    fitted, solution = pool.solved(subset)
    inside, outside = fitted.columns[:-1], np.append(pool.columns_of(terms), -1)
    basis, left = pool.matrix[:, inside] @ solution.inverse, pool.matrix.T[outside]
    along = left @ basis
    left -= along @ basis.T
    left -= left @ basis @ basis.T  # the second round removes what rounding left of the first
    return left, pool.noise[outside] + np.abs(along @ solution.inverse.T) @ pool.noise[inside]


def duals(pool: Pool, subset: Subset, terms: list[int]) -> tuple[Matrix, Vector]:
    """For each of `terms`, the orthonormal directions that only it adds to `subset`; and ŷ.

    Dropping some terms raises the RSS by the squared projection of ŷ on all their directions.
    These are rows of R⁻¹. The null space is joined on, as if by a ridge too slight to matter.
    """
    fitted, solution = pool.solved(subset)
    null = solution.null_space
    size = lengths(null * solution.sizes[:-1, None])
    rows = np.hstack([solution.inverse, null * (REDUNDANT / np.where(size > 0, size, 1.0))])
    vectors = rows[np.searchsorted(fitted.columns, pool.columns_of(terms))]
    orthonormalise(vectors, pool.widths_of(terms))
    return vectors, np.append(solution.effects, np.zeros(null.shape[1]))

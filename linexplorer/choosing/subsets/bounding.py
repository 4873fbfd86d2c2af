"""Branch and bound: proves which subsets are best without fitting them all.

A node has some terms fixed in and some free, and stands for every subset between the fixed terms
and both together. It branches on the free term that would be missed most: one child fixes that term
and the other drops it. So all the nodes of one depth have as many free terms, and are handled
together as arrays.

A node's largest subset and its smallest ones, of at most one free term, are worked out exactly.
The others are bounded from below by what dropping terms from the largest must cost.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from linexplorer.arrays import Mask, Matrix, Rows, Vector
from linexplorer.choosing.subsets.leaders import Leaders
from linexplorer.choosing.subsets.pool import Pool
from linexplorer.choosing.subsets.projecting import (
    fit_each,
    orthonormalise,
    project_out,
    starts,
    sweep,
)
from linexplorer.choosing.subsets.steps import duals, remainders

BATCH_CELLS = 80_000  # small enough to stay in the processor's cache
MOST_CELLS = 16_000_000  # of terms × columns², which bounds the memory of the waiting nodes


class Nodes(NamedTuple):
    """The first axis of each array runs over the nodes."""

    is_fixed: Mask
    free: Rows
    left: Matrix
    """The `remainders` of the free terms and of y, beside the fixed terms."""
    noise: Matrix
    rss: Vector
    """Of the largest subset."""
    duals: Matrix
    """Those of the free terms in the largest subset."""
    target: Matrix
    costs: Matrix
    """What dropping each free term alone would add to the RSS."""
    bounds: Matrix
    """The least RSS with two free terms, with three, and so on up to all but one."""

    def taking(self, chosen: Rows | slice) -> "Nodes":
        return Nodes._make(values[chosen] for values in self)

    def joined(self, other: "Nodes") -> "Nodes":
        return Nodes._make(map(np.concatenate, zip(self, other, strict=True)))


def fits_in_memory(pool: Pool) -> bool:
    return len(pool.free) * len(pool.owners) ** 2 <= MOST_CELLS


class Tree:
    """The search for the best subsets of up to `largest` terms.

    The leaders must have been offered all the terms, and the best of one free term.
    """

    def __init__(self, leaders: Leaders, largest: int) -> None:
        self._leaders, self._pool, self._largest = leaders, leaders.pool, largest
        self._needs = self._pool.needs.astype(np.float32) if self._pool.needs.any() else None
        self._widths: tuple[int, ...] = ()
        """The number of columns of the term that is decided at each depth."""
        self._waiting: dict[int, Nodes] = {}

    def explore(self) -> Iterator[float]:
        """Improves the leaders until they are proven. Yields how far it is, from 0 to 1."""
        self._keep(self._root(), 0)
        while self._waiting:
            yield self._progress()
            # Going deep as soon as a batch is full leaves under three batches at each depth.
            full = [d for d, nodes in self._waiting.items() if nodes.duals.size >= BATCH_CELLS]
            depth = max(full) if full else min(self._waiting)
            nodes = self._waiting.pop(depth)
            if (count := math.ceil(BATCH_CELLS / nodes.duals[0].size)) < len(nodes.rss):
                self._waiting[depth] = nodes.taking(slice(count, None))
            nodes, widths = nodes.taking(slice(count)), self._widths[depth:]
            may_fix, may_drop = self._bring_forward(nodes, widths)
            self._keep(self._fixing(nodes.taking(may_fix), widths), depth + 1)
            self._keep(self._dropping(nodes.taking(may_drop), widths), depth + 1)

    def _root(self) -> Nodes:
        pool = self._pool
        rss = np.array([pool.fitted(pool.everything).rss])

        def root(free: list[int]) -> Nodes:
            left, noise = remainders(pool, pool.forced, free)
            vectors, target = (each[None] for each in duals(pool, pool.everything, free))
            outlook = _outlook(rss, vectors, target, pool.widths_of(free))
            fixed = (pool.mask(pool.forced), np.array(free), left, noise)
            return Nodes._make([*(each[None] for each in fixed), rss, vectors, target, *outlook])

        free = [pool.free[k] for k in np.argsort(-root(pool.free).costs[0], kind="stable")]
        self._widths = pool.widths_of(free)
        return root(free)

    def _bring_forward(
        self, nodes: Nodes, widths: tuple[int, ...]
    ) -> tuple[Rows | slice, Rows | slice]:
        """Puts first the term to branch on. Gives the nodes that may fix it, and may drop it."""
        each = np.arange(len(nodes.rss))[:, None]
        urgency = np.where(np.equal(widths, widths[0]), nodes.costs, -np.inf)
        if self._needs is not None:
            is_whole = (~_largest(nodes) @ self._needs.T == 0)[each, nodes.free]
            is_spare = (nodes.is_fixed @ self._needs == 0)[each, nodes.free]
            urgency[(urgency >= 0) & ~(is_whole & is_spare)] = np.inf  # there is no choice
        pick = urgency.argmax(axis=1)[:, None]
        places = starts(widths)[pick] + np.arange(widths[0])
        for values in (nodes.free, nodes.costs):
            values[:, :1], values[each, pick] = values[each, pick], values[:, :1].copy()
        for values in (nodes.left, nodes.noise, nodes.duals):
            first = values[:, : widths[0]]
            first[:], values[each, places] = values[each, places], first.copy()
        if self._needs is None:
            return slice(None), slice(None)
        return np.flatnonzero(is_whole[each, pick]), np.flatnonzero(is_spare[each, pick])

    def _fixing(self, nodes: Nodes, widths: tuple[int, ...]) -> Nodes:
        is_fixed, free = _with(nodes.is_fixed, nodes.free[:, :1]), nodes.free[:, 1:]
        left, noise, _ = sweep(nodes.left, nodes.noise, widths[0])
        rss, _ = fit_each(left, noise, widths[1:])
        node, added = np.nonzero(rss < self._to_beat(is_fixed.sum(axis=1)[:, None] + 1))
        self._leaders.offer_all(_with(is_fixed[node], free[node, added, None]), rss[node, added])
        vectors = nodes.duals[:, widths[0] :]
        costs, bounds = _outlook(nodes.rss, vectors, nodes.target, widths[1:])
        bounds = np.maximum(bounds, nodes.bounds[:, 1:])
        return Nodes(is_fixed, free, left, noise, nodes.rss, vectors, nodes.target, costs, bounds)

    def _dropping(self, nodes: Nodes, widths: tuple[int, ...]) -> Nodes:
        width, rss, free = widths[0], nodes.rss + nodes.costs[:, 0], nodes.free[:, 1:]
        self._leaders.offer_all(_with(nodes.is_fixed, free), rss)
        vectors = project_out(nodes.duals[:, width:], nodes.duals[:, :width])
        orthonormalise(vectors, widths[1:])
        target = project_out(nodes.target[:, None], nodes.duals[:, :width])[:, 0]
        costs, bounds = _outlook(rss, vectors, target, widths[1:])
        bounds = np.maximum(bounds, nodes.bounds[:, :-1])
        left, noise = nodes.left[:, width:], nodes.noise[:, width:]
        return Nodes(nodes.is_fixed, free, left, noise, rss, vectors, target, costs, bounds)

    def _keep(self, nodes: Nodes, depth: int) -> None:
        """Lets those of the nodes wait within which a leader might yet be beaten."""
        sizes = nodes.is_fixed.sum(axis=1)[:, None] + 2 + np.arange(nodes.bounds.shape[1])
        if len(hopeful := np.flatnonzero((nodes.bounds < self._to_beat(sizes)).any(axis=1))):
            nodes, earlier = nodes.taking(hopeful), self._waiting.get(depth)
            self._waiting[depth] = earlier.joined(nodes) if earlier else nodes

    def _to_beat(self, sizes: Rows) -> Matrix:
        return np.where(sizes <= self._largest, self._leaders.to_beat[sizes], -np.inf)

    def _progress(self) -> float:
        """By the logarithm of the number of subsets still open, which falls most evenly."""
        count = len(self._widths)
        still_open = sum(len(nodes.rss) << (count - d) for d, nodes in self._waiting.items())
        return 1 - math.log2(still_open) / count


def _outlook(
    rss: Vector, vectors: Matrix, target: Matrix, widths: tuple[int, ...]
) -> tuple[Matrix, Matrix]:
    """The `costs` and `bounds` of nodes.

    Dropping several terms costs at least as much as the dearest of them does alone. With C for the
    cosines between their duals and b for the target along them, the cost is bᵀC⁻¹b, which is also
    at least 2uᵀb − uᵀCu for any u. Leaving out the cosines that would lower uᵀCu turns that into a
    sum with a share for each term, which holds whichever others are dropped with it.
    """
    along = vectors @ target[..., None]
    costs = np.add.reduceat(along[..., 0] ** 2, starts(widths), axis=1)
    signs, b = np.copysign(1.0, along), np.abs(along)
    cosines = vectors @ vectors.mT
    cosines *= signs * signs.mT
    np.maximum(cosines, 0.0, out=cosines)
    u = b / (cosines @ np.ones_like(b))
    shares = np.add.reduceat((u * (2 * b - cosines @ u))[..., 0], starts(widths), axis=1)
    least = np.maximum(np.sort(costs), np.sort(shares).cumsum(axis=1))
    return costs, rss[:, None] + least[:, :-2][:, ::-1]


def _largest(nodes: Nodes) -> Mask:
    return _with(nodes.is_fixed, nodes.free)


def _with(is_in: Mask, terms: Rows) -> Mask:
    more = is_in.copy()
    more[np.arange(len(more))[:, None], terms] = True
    return more

"""The whole search: greedy paths first, for something to beat, and then the proof."""

import time
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from linexplorer.arrays import Mask, Vector
from linexplorer.choosing.subsets import steps
from linexplorer.choosing.subsets.bounding import Tree, fits_in_memory
from linexplorer.choosing.subsets.leaders import Leaders
from linexplorer.choosing.subsets.pool import Candidate, Pool
from linexplorer.choosing.subsets.projecting import squares, sweep
from linexplorer.choosing.subsets.rough import ROUGHNESS

STAGES = (2, 3, 4, 6, 9, 14, 21)
"""A search that may never finish first proves the subsets of up to this many free terms."""


class Found(NamedTuple):
    """What a search knows so far."""

    best: tuple[Candidate, ...]
    """By size, from the forced terms up."""
    proven: frozenset[int]
    """The sizes of which there is certainly no better subset."""
    paths: Mapping[str, tuple[Candidate, ...]]
    """Those that have been walked to their end."""
    progress: float


def search(pool: Pool, seconds: float | None = None, is_greedy: bool = False) -> Iterator[Found]:
    """Yields ever better results, a few milliseconds apart, until all is proven or time is up."""
    start, leaders = time.monotonic(), Leaders(pool)
    paths: dict[str, tuple[Candidate, ...]] = {}

    def work() -> Iterator[float]:
        for name, walk in steps.PATHS.items():
            path = []
            for candidate in walk(pool):
                path.append(candidate)
                leaders.offer(candidate.terms, candidate.rss)
                if len(leaders.best) > 1:  # the first step forward has tried every term
                    leaders.settle(pool.sizes[1])
                    if not pool.is_plain:  # or the whole path takes only milliseconds
                        yield 0.0
            paths[name] = tuple(path)
            yield 0.0
        if is_hard(pool):
            yield from _polish(leaders)
        if len(pool.free) <= 2 or len(pool.sizes) <= 2:
            leaders.settle(len(pool))
        elif not is_greedy and len(rough := steps.rough_rss(pool, pool.forced)):
            _screen(leaders, rough * (1 - ROUGHNESS))
        elif fits_in_memory(pool) and not is_greedy:
            yield from _prove(leaders)
        yield 1.0

    for progress in work():
        best = tuple(leaders.best[size] for size in sorted(leaders.best))
        yield Found(best, leaders.proven, dict(paths), progress)
        if seconds is not None and time.monotonic() - start > seconds:
            return


def is_hard(pool: Pool) -> bool:
    """Whether the proof may take more than seconds. Few rows for each term make bounds weak."""
    return len(pool.free) > (50 if pool.n > 2 * len(pool.owners) else 20)


def every_subset(pool: Pool) -> tuple[Mask, Vector]:
    """Which terms each possible subset holds, and its RSS. Their number doubles with each term."""
    is_in = pool.mask(pool.forced)[None]
    left, noise = (each[None] for each in steps.remainders(pool, pool.forced, pool.free))
    for term, width in zip(pool.free, pool.widths_of(pool.free), strict=True):
        has_parts = is_in[:, pool.needs[term]].all(axis=1)
        more_left, more_noise, _ = sweep(left[has_parts], noise[has_parts], width)
        is_in = np.concatenate([is_in, is_in[has_parts] | pool.mask(frozenset([term]))])
        left = np.concatenate([left[:, width:], more_left])
        noise = np.concatenate([noise[:, width:], more_noise])
    return is_in, squares(left[:, 0])


def _polish(leaders: Leaders) -> Iterator[float]:
    """Tries each leader with one term more and one less, until none of that finds anything."""
    pool, waiting = leaders.pool, set(leaders.best)
    while waiting:
        waiting.remove(size := min(waiting))
        subset = leaders.best[size].terms
        for moves in (steps.additions(pool, subset), steps.removals(pool, subset)):
            if moves.terms and leaders.offer(other := moves.least(), min(moves.rss)):
                waiting.add(len(other))
        yield 0.0


def _screen(leaders: Leaders, at_least: Vector) -> None:
    """A proof without the tree, from a lower bound on the RSS of every subset."""
    pool, sizes = leaders.pool, np.bitwise_count(np.arange(len(at_least)))
    hopeful = np.flatnonzero(at_least < leaders.to_beat[len(pool.forced) :].take(sizes))
    is_in = np.tile(pool.mask(pool.forced), (len(hopeful), 1))
    is_in[:, pool.free] = hopeful[:, None] >> np.arange(len(pool.free)) & 1
    leaders.offer_all(is_in, at_least[hopeful])
    leaders.settle(len(pool))


def _prove(leaders: Leaders) -> Iterator[float]:
    pool = leaders.pool
    done, last = pool.sizes[0], pool.sizes[-1]
    first = [done + stage for stage in STAGES if done + stage < last] if is_hard(pool) else []
    for largest in (*first, last):
        for share in Tree(leaders, largest).explore():
            yield (done + share * (largest - done)) / last
        leaders.settle(done := largest)

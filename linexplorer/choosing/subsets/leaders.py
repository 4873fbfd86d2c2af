"""The best subset of each size that has been met so far."""

import numpy as np

from linexplorer.arrays import Mask, Vector
from linexplorer.choosing.subsets.pool import TIE, Candidate, Pool, Subset


class Leaders:
    """A subset takes the lead only once it has been fitted in earnest."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.best: dict[int, Candidate] = {}
        self.to_beat = np.full(len(pool) + 1, -np.inf)
        """For each size, the RSS that a subset must stay under to be of interest."""
        self.to_beat[pool.sizes] = np.inf
        self._needs = pool.needs.astype(np.float32)

    def offer(self, subset: Subset, rss: float) -> bool:
        """Whether `subset`, reckoned to have this RSS, takes the lead."""
        size = len(subset)
        if not rss < self.to_beat[size]:
            return False
        if not (fitted := self.pool.fitted(subset)).rss < self.to_beat[size]:
            return False
        self.best[size], self.to_beat[size] = fitted, fitted.rss * (1 - TIE)
        return True

    def offer_all(self, is_in: Mask, rss: Vector) -> None:
        """`is_in` has a row for each subset. Those with an interaction but not its parts lose."""
        hopeful = np.flatnonzero(rss < self.to_beat[is_in.sum(axis=1)])
        if len(hopeful):
            is_whole = ~((is_in[hopeful] @ self._needs > 0) & ~is_in[hopeful]).any(axis=1)
            hopeful = hopeful[is_whole]
            for k in hopeful[np.argsort(rss[hopeful], kind="stable")].tolist():
                if rss[k] < self.to_beat[np.count_nonzero(is_in[k])]:
                    self.offer(frozenset(np.flatnonzero(is_in[k]).tolist()), rss[k])

    def settle(self, largest: int) -> None:
        """Records that no subset of up to `largest` terms is better than its leader."""
        self.to_beat[: largest + 1] = -np.inf

    @property
    def proven(self) -> frozenset[int]:
        """The sizes whose leader is the best that there is. Nothing beats an exact fit."""
        return frozenset(size for size in self.best if self.to_beat[size] <= 0)

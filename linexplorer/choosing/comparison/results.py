"""What a comparison holds, and which of it may be ranked."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from linexplorer.analysis.held_out import Error
from linexplorer.arrays import Matrix, Vector
from linexplorer.choosing.comparison.nesting import FTest
from linexplorer.errors import InputError
from linexplorer.model.expression import Expression
from linexplorer.model.formula import Model
from linexplorer.regression import Regression

RANKED = {"adjusted_r2": max, "aic": min, "bic": min, "cv_error": min, "test_error": min}


def scale_of(model: Model) -> tuple[Expression, Expression | None]:
    """Errors and likelihoods can only be compared between models that agree in this."""
    return model.response, model.weights


@dataclass(frozen=True, eq=False)
class Entry:
    """One model. What does not hold for its method is NaN."""

    model: Model
    fit: Regression | None = None
    estimates: Matrix = field(default_factory=lambda: np.empty((3, 0)))
    """The coefficients, and the low and high ends of their intervals."""
    rank: float = math.nan
    sigma: float = math.nan
    r2: float = math.nan
    adjusted_r2: float = math.nan
    aic: float = math.nan
    bic: float = math.nan
    cv: Error = field(default_factory=Error)
    test: Error = field(default_factory=Error)
    problem: InputError | None = None
    """Why there is no fit."""

    @property
    def cv_error(self) -> float:
        return self.cv.mean

    @property
    def cv_se(self) -> float:
        return self.cv.se

    @property
    def test_error(self) -> float:
        return self.test.mean


@dataclass(frozen=True, eq=False)
class Comparison:
    """Models are known by their position."""

    entries: tuple[Entry, ...]
    n: int
    """How many rows every model is fitted to."""
    dropped: int
    """How many more some of the models could have used."""
    n_test: int
    tests: Mapping[tuple[int, int], FTest]
    """By (smaller, larger), for each model that is nested in another."""

    def __str__(self) -> str:
        from linexplorer.choosing.comparison.text import comparison_text

        return comparison_text(self)

    def __repr__(self) -> str:
        return f"<Comparison of {len(self.entries)} models, n = {self.n:,}>"

    fits = property(lambda self: [entry.fit for entry in self.entries])
    r2 = property(lambda self: self.scores("r2"))
    adjusted_r2 = property(lambda self: self.scores("adjusted_r2"))
    aic = property(lambda self: self.scores("aic"))
    bic = property(lambda self: self.scores("bic"))
    cv_error = property(lambda self: self.scores("cv_error"))

    def scores(self, criterion: str) -> Vector:
        return np.array([getattr(entry, criterion) for entry in self.entries])

    @property
    def groups(self) -> list[list[int]]:
        """The models that share a response and weights."""
        groups: dict[object, list[int]] = {}
        for i, entry in enumerate(self.entries):
            groups.setdefault(scale_of(entry.model), []).append(i)
        return list(groups.values())

    def best(self, criterion: str) -> list[int]:
        """The winners by one of `RANKED`, within each group that has rivals for it."""
        return [i for group in self.groups for i in self._best_among(group, criterion)]

    def _best_among(self, group: list[int], criterion: str) -> Iterator[int]:
        scores, fits = self.scores(criterion), (self.entries[i].fit for i in group)
        rivals = [i for i in group if math.isfinite(scores[i])]
        is_unbounded = criterion in ("aic", "bic") and any(f and f.ordinary.is_exact for f in fits)
        if len(rivals) > 1 and criterion in RANKED and not is_unbounded:
            best = RANKED[criterion](scores[rivals])
            yield from (i for i in rivals if math.isclose(scores[i], best, rel_tol=1e-12))

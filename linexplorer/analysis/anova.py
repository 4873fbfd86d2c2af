"""Sums of squares by whole term."""

from dataclasses import dataclass

import numpy as np

from linexplorer.analysis.inference import f_tail
from linexplorer.arrays import Vector, divide
from linexplorer.fitting.fit import Fit
from linexplorer.model.expression import unquoted
from linexplorer.model.terms import term_text


@dataclass(frozen=True, eq=False)
class Anova:
    """One entry for each term that has an estimate."""

    fit: Fit
    terms: list[str]
    df: Vector
    sequential_ss: Vector
    """Type I: what a term adds to those before it."""
    partial_ss: Vector
    """Type II: what a term adds to all that do not contain it."""

    def f(self, ss: Vector) -> Vector:
        return divide(ss / self.df, self.fit.sigma**2)

    def p(self, ss: Vector) -> Vector:
        tests = zip(self.f(ss), self.df, strict=True)
        return np.array([f_tail(f, df, self.fit.df_residual) for f, df in tests])


def anova(fit: Fit) -> Anova:
    places: dict[int, list[int]] = {}
    for place, j in enumerate(fit.solution.kept):
        if (term := fit.design.columns[j].term) is not None:
            places.setdefault(term, []).append(place)
    variables = {term: set(fit.model.terms[term]) for term in places}
    sequential, partial = [], []
    for term, own in places.items():
        containing = [k for t in places if variables[term] < variables[t] for k in places[t]]
        sequential.append(np.sum(fit.coordinates[own, -1] ** 2))
        partial.append(_added_last(fit, own, containing))
    unit = np.nan if fit.estimate else fit.unit  # the squares only add up for least squares
    with np.errstate(over="ignore"):  # the squares of numbers above 1e154 are infinite
        sequential_ss, partial_ss = np.array([sequential, partial]) * unit * unit
    return Anova(
        fit,
        [unquoted(term_text(fit.model.terms[term])) for term in places],
        np.array([len(own) for own in places.values()]),
        sequential_ss,
        partial_ss,
    )


def _added_last(fit: Fit, own: list[int], absent: list[int]) -> float:
    """What the kept columns `own` add to the model that lacks both them and `absent`."""
    solution = fit.solution
    tested = solution.kept[[*absent, *own]]
    if np.delete(fit.design.rebasing.matrix[tested], tested, axis=1).any():
        inverse, effects = solution.reported[tested, :-1], fit.all_coordinates[: fit.rank, -1]
    else:  # the test is the same in the working basis, where it keeps more digits
        inverse, effects = solution.inverse[tested], solution.effects
    directions = np.linalg.qr(inverse.T).Q[:, len(absent) :]
    return float(np.sum((effects @ directions) ** 2))

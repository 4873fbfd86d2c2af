"""Gram–Schmidt a step at a time: what each step does, in words, formulas and vectors."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from linexplorer.arrays import Matrix, Vector
from linexplorer.export.equation import digits_needed
from linexplorer.model.observations import Batch
from linexplorer.model.symbols import lowered, symbol
from linexplorer.theory.formulas import Y_BAR, Y
from linexplorer.theory.notation import (
    Figure,
    Fraction,
    Grid,
    Line,
    Lit,
    Name,
    Part,
    Role,
    Section,
    Symbol,
    abridged,
    joined,
)
from linexplorer.theory.orthogonal import GramSchmidt


class Step(NamedTuple):
    """The vector at position `column` is projected on the z at position `onto`."""

    kind: Literal["begin", "remove", "regress", "substitute"]
    column: int
    onto: int


@lru_cache(maxsize=4)
def steps(p: int) -> Sequence[Step]:
    removals = [Step("remove", j, k) for j in range(p) for k in range(j)]
    return Step("begin", p, 0), *removals, Step("regress", p, p - 1), Step("substitute", p, p - 1)


@dataclass(frozen=True, eq=False)
class Working:
    """One step, worked on the data."""

    basis: GramSchmidt
    step: Step

    @property
    def share(self) -> float:
        """⟨z, x⟩/⟨z, z⟩."""
        return float(self.basis.shares[self.step.onto, self.step.column])

    @property
    def is_onto_ones(self) -> bool:
        return self.basis.fit.model.intercept and self.step.onto == 0

    @property
    def level(self) -> float:
        """Where the line of the step meets z = 0: the mean of y, when y is regressed on a z."""
        is_centred = self.basis.fit.model.intercept and not self.is_onto_ones
        return float(self.basis.shares[0, -1]) if is_centred and self.step.kind != "remove" else 0.0

    @property
    def sides(self) -> Vector:
        """The projected vector in three dimensions: along z, elsewhere in the span, out of it."""
        (kind, j, k), fit = self.step, self.basis.fit
        parts = self.basis.parts[:, j]
        if kind == "remove":
            return np.array([parts[k], math.hypot(*parts[k + 1 : j]), parts[j]])
        if kind == "begin":
            return np.array([parts[0], 0.0, math.hypot(*parts[1:], fit.residual_length)])
        aside = math.hypot(*parts[fit.model.intercept : k])
        return np.array([parts[k], aside, fit.residual_length])

    def points(self, batch: Batch, progress: float) -> Matrix:
        """z, and what is projected on it with `progress` of its projection removed, row by row."""
        (kind, j, k), basis = self.step, self.basis
        z = basis.remainder(k)
        if kind == "remove":
            return basis.in_rows(np.array([z, basis.remainder(j, k + progress)]), batch)
        return np.array([basis.in_rows(z[None], batch)[0], batch.response])

    def index(self, position: int) -> int:
        """As subscripts count: the ones are 0."""
        return position + (not self.basis.fit.model.intercept)

    def name(self, position: int) -> str:
        design = self.basis.fit.design
        return symbol(design, design.columns[self.basis.order[position]]) or "1"

    def label(self, letter: str, position: int) -> str:
        return letter + lowered(self.index(position))

    @property
    def sentence(self) -> str:
        kind, j, k = self.step
        if kind == "begin" and self.is_onto_ones:
            return "Begin with the column of ones: the coefficient of y on it is the mean of y"
        if kind == "begin":
            return f"With no intercept, begin with {self.name(0)} as it is, and project y on it"
        if kind == "remove":
            onto = "the ones, which centres it" if self.is_onto_ones else self.label("z", k)
            return f"Remove from {self.name(j)} its projection on {onto}"
        if kind == "regress":
            return f"The slope of y on the last remainder is the coefficient of {self.name(k)}"
        return "Substitute back, from the last up: every coefficient, and no inverse"

    def section(self) -> Section:
        writer = _Writer(self)
        write = {
            "begin": writer.beginning,
            "remove": writer.removal,
            "regress": writer.regression,
            "substitute": writer.substitution,
        }
        with np.errstate(all="ignore"):
            return Section("", "", write[self.step.kind]()).checked()


class _Writer:
    def __init__(self, working: Working) -> None:
        self._working, self._basis, self._fit = working, working.basis, working.basis.fit
        _, self._j, self._k = working.step
        self._digits = digits_needed(self._fit) + 1

    def beginning(self) -> list[Line]:
        if self._working.is_onto_ones:
            mean = self._figure(self._working.share, Y_BAR.lit)
            return [[self._z(0), "=", "1", r"\quad", *self._quotient("1", Y), mean, "=", Y_BAR]]
        share = self._figure(self._working.share)
        return [[self._z(0), "=", self._x(0), r"\quad", *self._quotient(self._z(0), Y), share]]

    def removal(self) -> list[Line]:
        j, k = self._j, self._k
        terms = joined(
            None
            if i is None
            else [self._figure(-self._basis.shares[i, j], role="term"), self._z(i)]
            for i in abridged(range(k + 1), 3)
        )
        to_come: Line = ["-", r"\cdots"] if k + 1 < j else []
        quotient = *self._quotient(self._z(k), self._x(j)), self._figure(self._working.share)
        return [[*quotient, r"\quad", self._z(j), "=", self._x(j), *terms, *to_come]]

    def regression(self) -> list[Line]:
        k, basis = self._k, self._basis
        beta, z, sigma = self._beta(k), self._z(k), self._fit.sigma
        slope = [beta, "=", *self._quotient(z, Y), self._figure(self._working.share, beta.lit)]
        if not self._fit.df_residual:
            return [slope]
        formula = Fraction([r"\sigma^2"], [r"\|", z, r"\|^2"])
        numbers = Fraction([Figure(sigma * sigma, Lit("residuals"))], [Figure(self._square(k))])
        variance: Line = [formula, r"\approx", numbers, "=", Figure(basis.last_variance)]
        return [[*slope, r"\quad", r"\mathrm{Var}(", beta, ")", "=", *variance]]

    def substitution(self) -> list[Line]:
        shares, coef = self._basis.shares, self._basis.coef
        p = len(coef)
        gamma = Grid.of(shares[:, :-1], lambda value, _: self._figure(value))
        unknowns = Grid.of(coef, lambda _, i: self._beta(i))
        slopes = Grid.of(shares[:, -1], lambda value, _: self._figure(value, Y.lit))
        of_y, of_x = _projection("z_j", Y), _projection("z_j", "x_k")
        rule: Line = [r"\hat{\beta}_j", "=", of_y, "-", r"\sum_{k>j}", of_x, r"\hat{\beta}_k"]
        lines: list[Line] = [[gamma, unknowns, "=", slopes, r"\Rightarrow", *rule]]
        for j in reversed(range(p)):
            terms = joined(
                None if i is None else [self._figure(-shares[j, i], role="term"), self._beta(i)]
                for i in abridged(range(j + 1, p), 3)
            )
            worked = ["=", self._figure(shares[j, -1], Y.lit), *terms] * bool(terms)
            beta = self._beta(j)
            result = self._figure(coef[j], beta.lit)
            name = Name(self._working.name(j) if self._working.index(j) else "intercept")
            lines.append([beta, *worked, "=", result, r"\quad", name])
        return lines

    def _quotient(self, z: Part, x: Part) -> Line:
        """⟨z, x⟩/⟨z, z⟩ in symbols and in numbers, up to the last equals sign."""
        square = self._square(self._k)
        numbers = Fraction([self._figure(self._working.share * square)], [self._figure(square)])
        return [_projection(z, x), "=", numbers, "="]

    def _square(self, k: int) -> float:
        return float(self._basis.lengths[k] ** 2) or math.nan

    def _figure(self, value: float, lit: Lit | None = None, role: Role = "alone") -> Figure:
        return Figure(float(value), lit, role, self._digits)

    def _z(self, k: int) -> str:
        return f"z_{{{self._working.index(k)}}}"

    def _x(self, j: int) -> Symbol:
        return Symbol(f"x_{{{self._working.index(j)}}}", Lit("x", self._basis.order[j]))

    def _beta(self, j: int) -> Symbol:
        lit = Lit("coefficient", self._basis.order[j])
        return Symbol(rf"\hat{{\beta}}_{{{self._working.index(j)}}}", lit)


def _projection(z: Part, x: Part) -> Fraction:
    return Fraction(*([r"\langle", z, ",", other, r"\rangle"] for other in (x, z)))

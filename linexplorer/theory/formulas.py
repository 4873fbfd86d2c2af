"""The formulas of least squares, with a fit's numbers in them."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from linexplorer.analysis.inference import Inference, infer
from linexplorer.arrays import Matrix, Vector
from linexplorer.export.equation import digits_needed
from linexplorer.fitting.fit import Fit
from linexplorer.model.design import Design
from linexplorer.model.observations import Batch, Observations
from linexplorer.model.symbols import symbol
from linexplorer.theory.normal_equations import NormalEquations, inner_products
from linexplorer.theory.notation import (
    Figure,
    Fraction,
    Graph,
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

SLOPE, NORMAL, COVARIANCES, RESIDUALS, VARIANCE, BASIS = TOPICS = (
    "Slope and intercept",
    "Normal equations",
    "From covariances",
    "Residuals",
    "Variance",
    "Basis functions",
)
MOST_LISTED, GRAPH_POINTS = 10, 40

X, XT = Symbol("X", Lit("x")), Symbol(r"X^{\mathsf{T}}", Lit("x"))
Y, Y_I, Y_BAR = Symbol("y", Lit("y")), Symbol("y_i", Lit("y")), Symbol(r"\bar{y}", Lit("y mean"))
FITTED, E = Symbol(r"\hat{y}", Lit("fitted")), Symbol("e", Lit("residuals"))
BETA, SIGMA = Symbol(r"\hat{\beta}", Lit("coefficient")), Symbol(r"\hat{\sigma}^2", E.lit)
VAR, COV = r"\widehat{\mathrm{Var}}(", r"\mathrm{Cov}("


class Formulas:
    """In a drag, `resting` is the fit from before it, which settles digits and drawings."""

    def __init__(
        self, fit: Fit, inference: Inference | None = None, resting: Fit | None = None
    ) -> None:
        self._fit, self._inference, self._resting = fit, inference, resting or fit
        self._sums = NormalEquations(fit)
        self._kept: list[int] = fit.solution.kept.tolist()
        self._slopes = self._kept[fit.model.intercept :]
        self._digits = digits_needed(self._resting) + 1
        self._w: Line = ["W"] if fit.model.weights else []
        self._xtx, self._xty = [XT, *self._w, X], [XT, *self._w, Y]
        self._inverse: Line = ["(", *self._xtx, ")^{-1}"]

    def sections(self, topics: Sequence[str] = TOPICS) -> list[Section]:
        writers: dict[str, Callable[[], tuple[str, Sequence[Line]]]] = {
            SLOPE: self._slope_and_intercept,
            NORMAL: self._normal_equations,
            COVARIANCES: self._covariances,
            RESIDUALS: self._residuals,
            VARIANCE: self._variance,
            BASIS: self._basis,
        }
        with np.errstate(all="ignore"):
            return [Section(topic, *writers[topic]()).checked() for topic in topics]

    def latex(self, topics: Sequence[str] = TOPICS) -> str:
        return "\n\n".join(each.latex for each in self.sections(topics) if each.lines) + "\n"

    def _slope_and_intercept(self) -> tuple[str, Sequence[Line]]:
        intercept = [self._intercept()] if self._fit.model.intercept else []
        if not self._slopes:
            return "With no predictor, the best constant is the mean.", intercept
        if len(self._slopes) == 1:
            names = self._name(self._slopes[0]).text, self._fit.model.response.label
            return "Here x is {} and y is {}.".format(*names), [self._only_slope(), *intercept]
        slopes = [[r"\vdots"] if j is None else self._slope(j) for j in abridged(self._slopes)]
        note = "Each z is what is left of its column after regressing it on the others."
        return note, [*slopes, *intercept]

    def _only_slope(self) -> Line:
        j, sums = self._slopes[0], self._sums
        total: Line = [r"\sum", *["w_i"] * len(self._w)]
        x = Symbol("x_i", Lit("x", j))
        if self._fit.model.intercept:
            dx: Line = ["(", x, "-", Symbol(r"\bar{x}", Lit("x mean", j))]
            formula = Fraction([*total, *dx, ")", "(", Y_I, "-", Y_BAR, ")"], [*total, *dx, ")^2"])
            under, over = sums.centred[0]
        else:
            formula = Fraction([*total, x, Y_I], [*total, Symbol("x_i^2", x.lit)])
            under, over = sums.xtx[0, 0], sums.xty[0]
        return [self._beta(j), "=", formula, "=", self._ratio(over, under), "=", self._estimate(j)]

    def _slope(self, j: int) -> Line:
        subscript, k = self._subscript(j), self._kept.index(j)
        z, zt = (Symbol(f"z{subscript}{t}", Lit("x", j)) for t in ("", r"^{\mathsf{T}}"))
        square = 1 / self._sums.inverse[k, k]
        formula = Fraction([zt, *self._w, Y], [zt, *self._w, z])
        numbers = self._ratio(self._fit.coef[j] * square, square)
        tag: Line = [r"\quad", self._name(j)]
        return [self._beta(j), "=", formula, "=", numbers, "=", self._estimate(j), *tag]

    def _intercept(self) -> Line:
        *means, y_mean = self._sums.means
        symbols: list[Line | None] = []
        numbers: list[Line | None] = []
        for place in abridged(range(len(means)), 3):
            if place is None:
                symbols, numbers = [*symbols, None], [*numbers, None]
                continue
            j = self._slopes[place]
            mean = Symbol(r"\bar{x}" + self._subscript(j) * (len(means) > 1), Lit("x mean", j))
            symbols.append([self._beta(j), mean])
            value = self._figure(means[place], mean.lit, "factor")
            numbers.append([self._estimate(j, "factor"), r"\cdot", value])
        worked = ["=", self._figure(y_mean, Y_BAR.lit), *joined(numbers, "-")] * bool(means)
        return [self._beta(0), "=", Y_BAR, *joined(symbols, "-"), *worked, "=", self._estimate(0)]

    def _normal_equations(self) -> tuple[str, Sequence[Line]]:
        sums = self._sums
        xtx, xty = self._grid(sums.xtx, X.lit), self._grid(sums.xty, Y.lit)
        unknowns = Grid.of(np.zeros(len(self._kept)), lambda _, i: self._beta(self._kept[i]))
        solved: Line = [self._grid(sums.inverse, X.lit), xty, "=", self._estimates(self._kept)]
        return "One equation for each column. (The program solves them with no inverse.)", [
            [*self._xtx, "=", xtx, r"\quad", *self._xty, "=", xty],
            [*self._xtx, BETA, "=", *self._xty, r"\Rightarrow", xtx, unknowns, "=", xty],
            [BETA, "=", *self._inverse, *self._xty, "=", *solved],
        ]

    def _covariances(self) -> tuple[str, Sequence[Line]]:
        if not (self._fit.model.intercept and self._slopes):
            return "Covariances give the slopes only of a model with an intercept and a slope.", []
        sums = self._sums
        covariance = sums.centred / sums.divisor
        cov_x = self._grid(covariance[:-1, :-1], X.lit)
        cov_xy = self._grid(covariance[:-1, -1], Y.lit)
        of_x: Line = [COV, X]
        of_xy: Line = [COV, X, ",", Symbol("Y", Y.lit), ")"]
        inverse = self._grid(sums.inverse[1:, 1:] * sums.divisor, X.lit)
        weighted = " They are weighted." * len(self._w)
        return f"The same slopes, from sample covariances. Here X has no ones.{weighted}", [
            [*of_x, ")", "=", cov_x, r"\quad", *of_xy, "=", cov_xy],
            [*of_x, ")^{-1}", *of_xy, "=", inverse, cov_xy, "=", self._estimates(self._slopes)],
        ]

    def _residuals(self) -> tuple[str, Sequence[Line]]:
        sums = self._sums
        parts = self._grid(sums.xty, Y.lit), "-", self._grid(sums.xty - sums.xte, FITTED.lit)
        difference: Line = [*self._xty, "-", XT, *self._w, FITTED]
        return "They are at right angles to every column.", [
            [XT, *self._w, E, "=", *difference, "=", *parts, "=", self._grid(sums.xte, E.lit)]
        ]

    def _variance(self) -> tuple[str, Sequence[Line]]:
        fit, sums = self._fit, self._sums
        if not fit.df_residual:
            return "With as many coefficients as rows, the variance cannot be estimated.", []
        variance = sums.variance(self._inference or infer(fit))
        left: Line = [VAR, BETA, ")", "="]
        result = Grid.of(variance, lambda value, _: Figure(value, BETA.lit))
        note = "The standard errors are the square roots of the diagonal."
        if fit.model.se:
            if np.isnan(variance).all():
                return f"{fit.model.se} standard errors are undefined for these rows.", []
            meat: Line = [XT, *self._w, Symbol(r"\hat{\Omega}", E.lit), *self._w, X]
            sandwich = [*left, *self._inverse, *meat, *self._inverse, "=", result]
            return f"{note} Ω holds the squared residuals, as {fit.model.se} has them.", [sandwich]
        rss = float(inner_products(np.array([[fit.residual_length]]))[0, 0])
        square = Figure(rss / fit.df_residual, E.lit)
        formula = Fraction([Symbol(r"e^{\mathsf{T}}", E.lit), *self._w, E], ["n", "-", "p"])
        numbers = Fraction([Figure(rss, E.lit)], [Figure(fit.n), "-", Figure(fit.rank)])
        inverse = Grid.of(sums.inverse, lambda value, _: Figure(value, X.lit))
        return note, [
            [SIGMA, "=", formula, "=", numbers, "=", square],
            [*left, SIGMA, *self._inverse, "=", square, inverse, "=", result],
        ]

    def _basis(self) -> tuple[str, Sequence[Line]]:
        def h(j: int) -> Symbol:
            return Symbol(f"h{self._subscript(j)}", Lit("x", j))

        terms, first = abridged(self._kept), self._kept[0]
        symbols = joined((None if j is None else [self._beta(j), h(j)] for j in terms), "+")
        numbers = joined(
            None if j is None else [self._estimate(j, "alone" if j == first else "term"), h(j)]
            for j in terms
        )
        definitions: list[Part] = []
        observations, design = self._resting.observations, self._resting.design
        for j in abridged(self._kept, MOST_LISTED):
            if j is None:
                definitions += [r"\quad", r"\cdots"]
            else:
                definitions += [r"\quad", h(j), "=", self._name(j)]
                if len(inputs := _inputs(design, j)) < 2 and inputs.isdisjoint(design.categories):
                    definitions.append(Graph(partial(basis_curve, observations, j), Lit("x", j)))
        note = (
            "Linear in the parameters: the functions h may bend, but ŷ is a weighted sum of them."
        )
        return note, [[FITTED, "=", *symbols[1:], "=", *numbers], definitions[1:]]

    def _subscript(self, j: int) -> str:
        return f"_{{{j + (not self._fit.model.intercept)}}}"

    def _beta(self, j: int) -> Symbol:
        return Symbol(BETA.latex + self._subscript(j), Lit("coefficient", j))

    def _name(self, j: int) -> Name:
        design = self._fit.design
        return Name(symbol(design, design.columns[j]) or "1", Lit("x", j))

    def _figure(self, value: float, lit: Lit | None = None, role: Role = "alone") -> Figure:
        return Figure(float(value), lit, role, self._digits)

    def _estimate(self, j: int, role: Role = "alone") -> Figure:
        return self._figure(self._fit.coef[j], Lit("coefficient", j), role)

    def _estimates(self, columns: list[int]) -> Grid:
        return Grid.of(self._fit.coef[columns], lambda _, i: self._estimate(columns[i]))

    def _ratio(self, over: float, under: float) -> Fraction:
        return Fraction([self._figure(over)], [self._figure(under)])

    def _grid(self, values: Matrix | Vector, lit: Lit | None) -> Grid:
        return Grid.of(values, lambda value, _: self._figure(value, lit))


def basis_curve(observations: Observations, column: int) -> Vector:
    """A model column with at most one input, at even steps across the range of that input."""
    design = observations.design
    along = {
        name: np.linspace(*observations.ranges[name], GRAPH_POINTS)
        for name in _inputs(design, column)
    }
    shares = design.rebasing.inverse[:, column]
    working = Batch.at(design, along).matrix[shares != 0]
    return np.broadcast_to(shares[shares != 0] @ working * design.units[column], GRAPH_POINTS)


def _inputs(design: Design, column: int) -> set[str]:
    return {name for family, _ in design.columns[column].product for name in family.source.inputs}

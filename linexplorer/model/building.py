"""Changes to a model that can be made by clicking. Each gives the text of the new formula."""

import itertools
from dataclasses import dataclass

from linexplorer.model.expression import Call, Chain, Expression, Name, Number
from linexplorer.model.formula import Model, write_formula
from linexplorer.model.terms import Term
from linexplorer.model.variables import read_curve

TRANSFORMS = (
    "as it is",
    "log",
    "log10",
    "log2",
    "sqrt",
    "exp",
    "abs",
    "reciprocal",
    "square",
    "scale",
)
CURVES = ("polynomial", "orthogonal polynomial", "natural spline", "sines and cosines")
SHAPES = (TRANSFORMS[0], "category", *CURVES, *TRANSFORMS[1:])


@dataclass(frozen=True)
class Shape:
    """How one column enters a model."""

    kind: str = SHAPES[0]
    size: int = 2
    """The degree, the degrees of freedom, or the number of harmonics."""
    period: float = 1.0

    def variables(self, name: str) -> list[Expression]:
        x, size = Name(name), Number(self.size)
        match self.kind:
            case "as it is":
                return [x]
            case "category":
                return [Call("factor", [x])]
            case "reciprocal":
                return [Call("I", [Chain([Number(1), x], "/")])]
            case "square":
                return [Call("I", [Chain([x, Number(2)], "^")])]
            case "polynomial":
                return [Call("poly", [x, size], [("raw", Name("TRUE"))])]
            case "orthogonal polynomial":
                return [Call("poly", [x, size])]
            case "natural spline":
                return [Call("ns", [x, size])]
            case "sines and cosines":
                angles = (
                    Chain([Number(2 * k), Name("pi"), x, Number(self.period)], "**/")
                    for k in range(1, self.size + 1)
                )
                return [Call(wave, [angle]) for angle in angles for wave in ("sin", "cos")]
        return [Call(self.kind, [x])]


def shape_of(variables: list[Expression], name: str) -> Shape | None:
    """The shape that gives just these variables; None for something only a formula can say."""
    own = [variable for variable in variables if name in variable.inputs]
    if len(own) == 1 and (curve := read_curve(own[0])) and curve.of == Name(name):
        polynomial = "polynomial" if curve.raw else "orthogonal polynomial"
        return Shape("natural spline" if curve.function == "ns" else polynomial, curve.size)
    numbers = [node.value for v in own[:1] for node in v.walk() if isinstance(node, Number)]
    candidates = [Shape(kind) for kind in ("category", *TRANSFORMS)]
    candidates += [Shape("sines and cosines", len(own) // 2, period) for period in numbers[-1:]]
    if found := next((shape for shape in candidates if shape.variables(name) == own), None):
        return found
    powers = (Call("I", [Chain([Name(name), Number(k)], "^")]) for k in range(2, len(own) + 1))
    return Shape("polynomial", len(own)) if own == [Name(name), *powers] else None


def with_shape(model: Model, name: str, shape: Shape) -> str:
    """Adds the column, or reshapes it in every term that holds it."""
    new = shape.variables(name)
    terms: list[Term] = []
    for term in model.terms:
        terms += itertools.product(*(new if v.inputs == [name] else [v] for v in term))
    if not any(variable.inputs == [name] for variable in model.variables):
        terms += [(variable,) for variable in new]
    return _formula(model, terms)


def without_predictor(model: Model, name: str) -> str:
    return _formula(model, [term for term in model.terms if name not in columns_of(term)])


def with_response(model: Model, name: str, shape: Shape) -> str:
    """A predictor that becomes the response leaves the right-hand side."""
    terms = [term for term in model.terms if name not in columns_of(term)]
    return write_formula(shape.variables(name)[0], terms, model.intercept)


def with_intercept(model: Model, intercept: bool) -> str:
    return write_formula(model.response, model.terms, intercept)


def with_interaction(model: Model, names: frozenset[str], is_wanted: bool) -> str:
    """Adds or removes the products of these columns, each in the shape that it has."""
    if not is_wanted:
        return _formula(model, [t for t in model.terms if columns_of(t) != names])
    shapes = (
        [variable for variable in model.variables if variable.inputs == [name]] or [Name(name)]
        for name in model.predictors
        if name in names
    )
    return _formula(model, [*model.terms, *itertools.product(*shapes)])


def columns_of(term: Term) -> frozenset[str]:
    return frozenset(name for variable in term for name in variable.inputs)


def _formula(model: Model, terms: list[Term]) -> str:
    distinct = {frozenset(term): tuple(dict.fromkeys(term)) for term in terms}
    return write_formula(model.response, sorted(distinct.values(), key=len), model.intercept)

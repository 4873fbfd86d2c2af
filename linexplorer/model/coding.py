"""Lays out the columns of a model on a table, in R's order and under R's names."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator

from linexplorer.arrays import NO_ROWS, Rows
from linexplorer.data.table import Table
from linexplorer.errors import InputError
from linexplorer.model.bases import Basis, Powers, Product
from linexplorer.model.design import INTERCEPT, Design, ModelColumn
from linexplorer.model.expression import Call, Chain, Expression, Number, unquoted
from linexplorer.model.formula import Model
from linexplorer.model.learning import Learner
from linexplorer.model.observations import Observations
from linexplorer.model.rebasing import Span
from linexplorer.model.screening import Screening
from linexplorer.model.terms import MAX_COLUMNS, term_text
from linexplorer.model.variables import MAX_DEGREE, is_category, read_curve, source_of

DEGREES = range(1, MAX_DEGREE + 1)

_Factors = Counter[Basis | Expression]
"""A product in the making: powers of plain expressions, and members of other families."""

_Coding = list[tuple[str, _Factors]]
"""The columns of one variable, each with what its name adds to the variable's."""


def observe(
    model: Model, table: Table, excluded: Rows = NO_ROWS, centred: bool = True
) -> Observations:
    """The rows of `table` that `model` can use, with the design that reads them."""
    values = {name: table.certain(name).values for name in model.inputs}
    learner = Learner(model, table, values, excluded)
    screening = Screening(table, values, excluded)
    for name in [*model.response.inputs, *model.predictors]:
        screening.require_present(name)
    for source in [model.response, *map(source_of, model.variables)]:
        screening.require_defined(learner.freeze(source), source.label)
    weights = model.weights and learner.freeze(model.weights)
    if weights:
        screening.require_weights(weights)
    rows = screening.rows

    codings = {v: _code(v, table, learner, rows) for v in model.variables}
    layout = list(_lay_out(model, table, codings))
    powers = _choose_powers([factors for _, factors in layout], codings, learner, rows, centred)
    columns = tuple(ModelColumn(*about, _product(factors, powers)) for about, factors in layout)
    has_constant = Span([column.product for column in columns]).express(frozenset()) is not None
    response = learner.located(Powers(learner.freeze(model.response)), rows, has_constant)
    used = (f for coding in codings.values() for _, factors in coding for f in factors)
    families = tuple(dict.fromkeys(powers[f] if isinstance(f, Expression) else f for f in used))
    design = Design(model, columns, response, weights, families)
    return Observations(design, table, values, rows, excluded, screening.left_out)


def _code(variable: Expression, table: Table, learner: Learner, rows: Rows) -> _Coding:
    if is_category(variable, table):
        levels = learner.levels(source_of(variable), rows)
        return [(label, Counter({levels: k})) for k, label in enumerate(levels.labels, 1)]
    if isinstance(variable, Call) and variable.function == "scale":
        family: Basis | Expression = learner.standardised(learner.freeze(variable.operands[0]))
        return [("", Counter({family: 1}))]
    if (curve := read_curve(variable)) is None:
        return [("", _as_powers(learner.freeze(variable)))]
    if curve.function == "ns":
        family = learner.spline(curve, variable)
    else:
        family = (
            learner.freeze(curve.of) if curve.raw else learner.polynomials(curve, variable.label)
        )
    suffixes = map(str, range(1, curve.size + 1)) if curve.size > 1 else [""]
    return [(s, Counter({family: k})) for k, s in enumerate(suffixes, 1)]


def _as_powers(expression: Expression) -> _Factors:
    """`I(x^2 * z)` as {x: 2, z: 1}, so that its lower terms can be recognised."""
    factors: _Factors = Counter()
    match expression:
        case Call(function="" | "I", operands=(inner,)):
            return _as_powers(inner)
        case Chain(operators=("^",), operands=(base, Number(value=k))) if k in DEGREES:
            factors.update({f: power * int(k) for f, power in _as_powers(base).items()})
        case Chain() if set(expression.operators) == {"*"}:
            for operand in expression.operands:
                factors.update(_as_powers(operand))
    is_plain = all(isinstance(f, Expression) and f.inputs for f in factors)
    return factors if is_plain and factors.total() in DEGREES else Counter({expression: 1})


def _lay_out(
    model: Model, table: Table, codings: dict[Expression, _Coding]
) -> Iterator[tuple[tuple[str, str, int | None], _Factors]]:
    """A category loses its reference level where earlier terms already cover it."""
    if model.intercept:
        yield (INTERCEPT, INTERCEPT, None), Counter()
    has_constant, total = model.intercept, int(model.intercept)
    for position, term in enumerate(model.terms):
        chosen = []
        for variable in term:
            skipped = 0
            if is_category(variable, table):
                rest = set(term) - {variable}
                is_covered = not rest or any(rest <= set(t) for t in model.terms[:position])
                skipped, has_constant = int(is_covered and has_constant), True
            chosen.append(codings[variable][skipped:])
        total += math.prod(map(len, chosen))
        if total > MAX_COLUMNS:
            raise InputError(
                f"{term_text(term)} brings the model to {total:,} columns, "
                f"which is past the limit of {MAX_COLUMNS:,}."
            )
        for parts in itertools.product(*reversed(chosen)):  # the first variable changes fastest
            endings, factors = zip(*reversed(parts), strict=True)
            name = ":".join(v.text + ending for v, ending in zip(term, endings, strict=True))
            label = ":".join(unquoted(v.text) + end for v, end in zip(term, endings, strict=True))
            yield (name, label, position), sum(factors[1:], factors[0])


def _choose_powers(
    products: list[_Factors],
    codings: dict[Expression, _Coding],
    learner: Learner,
    rows: Rows,
    centred: bool,
) -> dict[Expression, Powers]:
    """A family for each plain expression, centred where the model has all its lower terms."""
    degrees: _Factors = Counter()
    for factors in [*products, *(each for coding in codings.values() for _, each in coding)]:
        for factor, k in factors.items():
            degrees[factor] = max(degrees[factor], k)
    plain = {f: Powers(f, k) for f, k in degrees.items() if isinstance(f, Expression)}
    span = Span([_product(factors, plain) for factors in products])
    closed = span.closed(list(plain.values())) if centred else set()
    return {f: learner.located(family, rows, family in closed) for f, family in plain.items()}


def _product(factors: _Factors, powers: dict[Expression, Powers]) -> Product:
    return frozenset((powers[f] if isinstance(f, Expression) else f, k) for f, k in factors.items())

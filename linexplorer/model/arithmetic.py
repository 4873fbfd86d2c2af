"""Evaluates expressions on columns, and solves them for a column when a point is dragged."""

from collections.abc import Callable, Mapping
from itertools import repeat
from typing import Any

import numpy as np

from linexplorer.arrays import Vector
from linexplorer.model.expression import Call, Chain, Expression, Name, Number

Values = Mapping[str, Vector]
"""Columns by name. One with a single value stands for that value in every row."""

Function = Callable[..., Any]


def _same(x: Vector) -> Vector:
    return x


FUNCTIONS: dict[str, tuple[Function, Function | None]] = {
    # name: (the function, its inverse)
    "": (_same, _same),
    "I": (_same, _same),
    "-": (np.negative, np.negative),
    "log": (np.log, np.exp),
    "log2": (np.log2, np.exp2),
    "log10": (np.log10, lambda y: 10.0**y),
    "exp": (np.exp, np.log),
    "sqrt": (np.sqrt, lambda y: np.where(y < 0, np.nan, y * y)),
    "abs": (np.abs, None),
    "sin": (np.sin, None),
    "cos": (np.cos, None),
}

OPERATORS: dict[str, tuple[Function, Function, Function]] = {
    # for y = a ∘ b: (y from a and b, a from y and b, b from y and a)
    "+": (np.add, np.subtract, np.subtract),
    "-": (np.subtract, np.add, lambda y, a: a - y),
    "*": (np.multiply, np.divide, np.divide),
    "/": (np.divide, np.multiply, lambda y, a: a / y),
    "^": (np.power, lambda y, b: _root(y, b), lambda y, a: np.log(y) / np.log(a)),
}


def _compared(test: Function) -> Function:
    return lambda a, b: np.where(np.isnan(a) | np.isnan(b), np.nan, test(a, b))


def _decided_by(decisive: bool) -> Function:
    """As in R, one side can settle the result even where the other is missing."""

    def combine(a: Vector, b: Vector) -> Vector:
        settles = [(side != 0) == decisive for side in (a, b)]
        is_settled = (settles[0] & ~np.isnan(a)) | (settles[1] & ~np.isnan(b))
        return np.where(
            is_settled, decisive, np.where(np.isnan(a) | np.isnan(b), np.nan, not decisive)
        )

    return combine


# These are for computed columns and filters only. True is 1, false is 0, and unknown is NaN.
_TESTS = np.less, np.less_equal, np.greater, np.greater_equal, np.equal, np.not_equal
COMPARISONS = dict(zip(("<", "<=", ">", ">=", "==", "!="), map(_compared, _TESTS), strict=True))
LOGIC = {"&": _decided_by(False), "|": _decided_by(True)}
SHEET_FUNCTIONS: dict[str, tuple[Function, tuple[int, ...]]] = {
    # name: (the function, how many arguments it can take)
    "!": (lambda x: COMPARISONS["=="](x, 0), (1,)),
    "is.na": (lambda x: np.isnan(x).astype(np.float64), (1,)),
    "ifelse": (lambda test, a, b: np.where(np.isnan(test), np.nan, np.where(test, a, b)), (3,)),
    "round": (lambda x, digits=0: np.round(x * 10.0**digits) / 10.0**digits, (1, 2)),
    "floor": (np.floor, (1,)),
}
_FUNCTIONS = {name: entry[0] for name, entry in (*FUNCTIONS.items(), *SHEET_FUNCTIONS.items())}
_OPERATORS = {name: entry[0] for name, entry in OPERATORS.items()} | COMPARISONS | LOGIC


class Constant(Number):
    """A number with a name, as `pi`."""

    def __init__(self, name: str, value: float, position: int) -> None:
        super().__init__(value, position)
        self.text = name


def evaluate(expression: Expression, values: Values) -> Vector:
    """NaN or infinite where the expression is undefined."""
    if isinstance(expression, Name):
        return values[expression.name]
    with np.errstate(all="ignore"):
        return _evaluate(expression, values)


def _evaluate(expression: Expression, values: Values) -> Vector:
    result: Vector
    match expression:
        case Name():
            result = values[expression.name]
        case Number():
            result = np.array([expression.value])
        case Call():
            result = _FUNCTIONS[expression.function](
                *map(_evaluate, expression.operands, repeat(values))
            )
        case Chain():
            result = _evaluate(expression.operands[0], values)
            for operator, operand in expression.steps():
                result = _OPERATORS[operator](result, _evaluate(operand, values))
    return result


def can_solve(expression: Expression, name: str) -> bool:
    """Whether `solve` can undo the expression: `name` occurs once, under invertible functions."""
    around = [node for node in expression.walk() if name in node.inputs]
    calls = [node.function for node in around if isinstance(node, Call)]
    once = sum(isinstance(node, Name) for node in around) == 1
    return once and all(function in FUNCTIONS and FUNCTIONS[function][1] for function in calls)


def solve(expression: Expression, name: str, target: Vector, values: Values) -> Vector:
    """The values of column `name` at which the expression equals `target`; NaN where none does.

    >>> solve(Call("log10", [Name("y")]), "y", np.array([2.0]), {})
    array([100.])
    """
    with np.errstate(all="ignore"):
        while not isinstance(expression, Name):
            if isinstance(expression, Chain):
                *first, right = expression.operands
                *operators, operator = expression.operators
                left = Chain(first, operators) if operators else first[0]
                _, for_left, for_right = OPERATORS[operator]
                if name in right.inputs:
                    expression, target = right, for_right(target, _evaluate(left, values))
                else:
                    expression, target = left, for_left(target, _evaluate(right, values))
            else:
                assert isinstance(expression, Call)
                inverse = FUNCTIONS[expression.function][1]
                assert inverse is not None
                expression, target = expression.operands[0], inverse(target)
    return target


def _root(y: Vector, power: Vector) -> Vector:
    return np.where(power % 2 == 1, np.sign(y) * np.abs(y) ** (1 / power), y ** (1 / power))

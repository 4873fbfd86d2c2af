"""Checks the variables of a formula against a table, and reads the arguments of basis functions."""

import difflib
import math
from dataclasses import dataclass

from linexplorer.data.table import Table
from linexplorer.errors import InputError
from linexplorer.model.arithmetic import COMPARISONS, FUNCTIONS, LOGIC, SHEET_FUNCTIONS, Constant
from linexplorer.model.expression import (
    Call,
    Chain,
    Dot,
    Expression,
    FormulaError,
    Name,
    Number,
    Text,
)

MAX_DEGREE = 30
MAX_SPLINE_FREEDOM = 200

SIZE_ARGUMENT = {"poly": ("degree", MAX_DEGREE), "ns": ("df", MAX_SPLINE_FREEDOM)}
WHOLE_TERMS = {"factor", *SIZE_ARGUMENT}
"""Functions that give several columns, and so cannot stand inside arithmetic."""
KNOWN = [*FUNCTIONS, *WHOLE_TERMS, "scale"]


@dataclass(frozen=True)
class Curve:
    """The arguments of a `poly` or an `ns`."""

    function: str
    of: Expression
    size: int
    raw: bool = False


def read_curve(variable: Expression) -> Curve | None:
    if not isinstance(variable, Call) or variable.function not in SIZE_ARGUMENT:
        return None
    function, options = variable.function, dict(variable.options)
    size_name, most = SIZE_ARGUMENT[function]
    sizes = [*variable.operands[1:], *([options.pop(size_name)] if size_name in options else [])]
    raw = options.pop("raw", Name("F")).text.upper() if function == "poly" else "F"
    match sizes:
        case [Number(value=size)] if (
            variable.operands
            and not options
            and size in range(1, most + 1)
            and raw in ("T", "TRUE", "F", "FALSE")
        ):
            return Curve(function, variable.operands[0], int(size), raw.startswith("T"))
    usage = f"Write {function}(x, {size_name}), with a whole {size_name} from 1 to {most}"
    extra = ", and perhaps raw = TRUE" if function == "poly" else ""
    raise FormulaError(f"{usage}{extra}.", variable.position)


def is_factor_call(variable: Expression) -> bool:
    return isinstance(variable, Call) and variable.function == "factor"


def is_category(variable: Expression, table: Table) -> bool:
    is_text = isinstance(variable, Name) and not table.column(variable.name).is_numeric
    return is_text or is_factor_call(variable)


def source_of(variable: Expression) -> Expression:
    """The arithmetic that a variable's columns are made from: `log(x)` for `poly(log(x), 2)`."""
    is_wrapped = isinstance(variable, Call) and variable.function in WHOLE_TERMS
    return variable.operands[0] if is_wrapped else variable


def resolve(expression: Expression, table: Table) -> Expression:
    """The expression with each name spelled as the table spells it."""

    def spell(node: Expression) -> Expression:
        if not isinstance(node, Name):
            return node
        if node.name == "pi" and "pi" not in table.columns:
            return Constant("pi", math.pi, node.position)
        try:
            return Name(table.find(node.name), node.position)
        except InputError as error:
            raise FormulaError(str(error), node.position) from None

    return expression.rewrite(spell)


def check_variable(variable: Expression, table: Table) -> None:
    """Raises unless `variable` can be a predictor."""
    if is_factor_call(variable):
        _check_one_argument(variable)
    read_curve(variable)
    source = source_of(variable)
    if not (isinstance(source, Name) and is_category(variable, table)):
        check_arithmetic(source, table)


def check_arithmetic(expression: Expression, table: Table) -> None:
    """Raises unless `expression` gives one number for each row."""
    for node in expression.walk():
        reason = None
        match node:
            case Name() if not (column := table.column(node.name)).is_numeric:
                example = f", such as “{column.levels[0]}”" if column.levels else ""
                reason = f"“{node.name}” holds text{example}, where numbers are needed."
            case Dot():
                reason = "A “.” can only stand for whole predictors."
            case Chain() if ":" in node.operators:
                reason = "A “:” only joins predictors. To multiply, write “*”."
            case _ if _is_logic(node):
                reason = "Text and conditions belong in a computed column, which a formula can use."
            case Call() if node.function in WHOLE_TERMS:
                reason = f"{node.function}() can only be a predictor by itself."
            case Call() if node.function in FUNCTIONS or node.function == "scale":
                _check_one_argument(node)
            case Call():
                raise unknown_function(node, KNOWN)
        if reason:
            raise FormulaError(reason, node.position)
    if not expression.inputs:
        reason = f"“{expression}” names no column. Put a name made of digits in `backticks`."
        raise FormulaError(reason, expression.position)


def unknown_function(call: Call, known: list[str]) -> FormulaError:
    known = sorted(name for name in known if name[:1].isalpha())
    nearest = difflib.get_close_matches(call.function.lower(), known, n=1)
    hint = f"Did you mean {nearest[0]}()?" if nearest else f"Use {', '.join(known)}."
    return FormulaError(f"There is no function {call.function}(). {hint}", call.position)


def _is_logic(node: Expression) -> bool:
    if isinstance(node, Chain):
        return node.operators[0] in (*COMPARISONS, *LOGIC)
    return node.function in SHEET_FUNCTIONS if isinstance(node, Call) else isinstance(node, Text)


def _check_one_argument(call: Expression) -> None:
    assert isinstance(call, Call)
    if len(call.operands) != 1 or call.options:
        raise FormulaError(f"{call.function}() takes one argument.", call.position)

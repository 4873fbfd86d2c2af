"""Computed columns and filters: a formula's arithmetic, with comparisons and choices added."""

from contextlib import suppress
from itertools import permutations

import numpy as np

from linexplorer.arrays import Mask, Vector
from linexplorer.data.table import Column, Table
from linexplorer.errors import InputError
from linexplorer.model.arithmetic import (
    COMPARISONS,
    FUNCTIONS,
    LOGIC,
    SHEET_FUNCTIONS,
    Constant,
    evaluate,
)
from linexplorer.model.expression import Call, Chain, Dot, Expression, FormulaError, Name, Text
from linexplorer.model.variables import resolve, unknown_function
from linexplorer.wording import listing


class Computation:
    """With `strict`, it is a mistake to compare with a level that is not there, or a bare date."""

    def __init__(self, text: str, table: Table, strict: bool = False) -> None:
        from linexplorer.model.parser import parse_expression

        self._table, self._strict = table, strict
        parsed = parse_expression(text)
        if strict:
            _require_quotes(parsed, table)
        self._written = resolve(parsed, table)
        self.text = self._written.text
        results = _results(self._written)
        self._levels: list[str] = []
        if all(isinstance(result, Text) for result in results):
            from linexplorer.data.levels import in_level_order

            self._levels = in_level_order([r.value for r in results if isinstance(r, Text)])
        is_copy = isinstance(self._written, Name)
        self.expression = self._written if is_copy else self._bound(self._written, is_result=True)
        """With every text replaced by its code, so that it is all arithmetic."""

    def column(self, size: int) -> Column:
        if isinstance(self._written, Name):
            return self._table.column(self._written.name)
        values = self._values(size).astype(np.float64)
        return Column(values, "text", tuple(self._levels)) if self._levels else Column(values)

    def holds(self, size: int) -> Mask:
        """Where it is unknown, it does not hold."""
        return np.nan_to_num(self._values(size)).astype(np.bool_)

    def require_condition(self) -> None:
        node = self._written
        while isinstance(node, Call) and node.function == "":
            node = node.operands[0]
        is_logic = isinstance(node, Chain) and node.operators[0] in (*COMPARISONS, *LOGIC)
        if not (is_logic or (isinstance(node, Call) and node.function in ("!", "is.na"))):
            raise FormulaError('A filter is a condition, such as x > 0 or site == "north".')

    def _values(self, size: int) -> Vector:
        values = {name: self._table.certain(name).values for name in self.expression.inputs}
        return np.broadcast_to(evaluate(self.expression, values), size)

    def _bound(self, node: Expression, is_result: bool = False) -> Expression:
        match node:
            case Text() if is_result and self._levels:
                return Constant(node.text, self._levels.index(node.value), node.position)
            case Text():
                reason = "Text can only be compared with a column, or be every result of ifelse()."
                raise FormulaError(reason, node.position)
            case Name() if not self._table.column(node.name).is_numeric:
                reason = f'“{node.name}” holds text. Compare it with a level, as in {node} == "a".'
                raise FormulaError(reason, node.position)
            case Dot() | Chain(operators=(":", *_)):
                raise FormulaError("“.” and “:” belong in formulas only.", node.position)
            case (
                Chain(operands=(Name() as name, Text() as text))
                | Chain(operands=(Text() as text, Name() as name))
            ) if node.operators[0] in COMPARISONS:
                code = Constant(text.text, self._code(name, text, node.operators[0]), text.position)
                return node.with_operands(
                    [code if each is text else each for each in node.operands]
                )
            case Call(function="is.na", operands=(Name(),), options=()):
                return node
            case Call() if node.function not in FUNCTIONS and node.function not in SHEET_FUNCTIONS:
                raise unknown_function(node, [*FUNCTIONS, *SHEET_FUNCTIONS])
            case Call():
                counts = (
                    SHEET_FUNCTIONS[node.function][1] if node.function in SHEET_FUNCTIONS else (1,)
                )
                if len(node.operands) not in counts or node.options:
                    wanted = " or ".join(map(str, counts))
                    raise FormulaError(
                        f"{node.function}() takes {wanted} plain argument(s).", node.position
                    )
        is_choice = is_result and isinstance(node, Call) and node.function == "ifelse"
        operands = []
        for place, operand in enumerate(node.operands):
            operands.append(self._bound(operand, is_choice and place > 0))
        return node.with_operands(operands)

    def _code(self, name: Name, text: Text, operator: str) -> float:
        column = self._table.column(name.name)
        if column.kind == "text" and operator not in ("==", "!="):
            raise FormulaError("Labels can only be compared with == and !=.", name.position)
        try:
            return column.code(text.value)
        except InputError as error:
            if column.kind == "text" and not self._strict:
                return -1.0  # other data may well lack a level
            known = f" They are {listing(column.levels, most=6)}." * (column.kind == "text")
            raise FormulaError(f"For {name.name}, {error}{known}", text.position) from None


def _require_quotes(expression: Expression, table: Table) -> None:
    """Without them 2024-06-01 would pass for a subtraction, and a label for a missing column."""
    for node in expression.walk():
        is_comparison = isinstance(node, Chain) and node.operators[0] in COMPARISONS
        for name, value in permutations(node.operands if is_comparison else (), 2):
            if not (isinstance(name, Name) and _is_column(name, table)):
                continue
            column = table.column(table.find(name.name))
            if column.kind == "date" and not any(isinstance(v, Name | Text) for v in value.walk()):
                raise FormulaError('Write a date in quotes, as in "2020-12-31".', value.position)
            if isinstance(value, Name) and column.kind == "text" and not _is_column(value, table):
                reason = f"Write a label in quotes, as in {Text(value.name)}."
                raise FormulaError(reason, value.position)


def _is_column(name: Name, table: Table) -> bool:
    with suppress(InputError):
        return bool(table.find(name.name))
    return False


def _results(node: Expression) -> list[Expression]:
    if isinstance(node, Call) and node.function == "ifelse" and len(node.operands) == 3:
        return [*_results(node.operands[1]), *_results(node.operands[2])]
    return [node]

"""Expands the right-hand side of a formula into terms, by R's rules."""

from collections.abc import Iterable

from linexplorer.data.table import Table
from linexplorer.model.expression import Call, Chain, Dot, Expression, FormulaError, Name, Number
from linexplorer.model.variables import WHOLE_TERMS, check_variable, is_category

MAX_COLUMNS = 2000

Term = tuple[Expression, ...]
"""The variables that are multiplied: one for a main effect, more for an interaction."""

_Set = frozenset[Expression]


def term_text(term: Term) -> str:
    return ":".join(variable.text for variable in term)


def spell_out(side: Expression, others: list[str], table: Table) -> Expression:
    """`side` with "." replaced by the columns `others`, and `x^2` by `I(x^2)`."""
    match side:
        case Dot():
            names: list[Expression] = [Name(name, side.position) for name in others]
            names = names or [Number(1)]
            return Chain(names, "+" * (len(names) - 1)) if len(names) > 1 else names[0]
        case Chain(operators=("^",)) if _is_one_number(side.operands[0], table):
            return Call("I", [side], (), side.position)
        case Chain() | Call(function="" | "-"):
            operands = []
            for place, operand in enumerate(side.operands):
                spelled = spell_out(operand, others, table)
                if isinstance(operand, Dot) and spelled.operands and not _is_added(side, place):
                    spelled = Call("", [spelled], (), operand.position)
                operands.append(spelled)
            return side.with_operands(operands)
    return side


def _is_added(whole: Expression, place: int) -> bool:
    """Whether a sum can stand as that operand without parentheses."""
    if isinstance(whole, Chain):
        return whole.operators[0] in "+-" and (not place or whole.operators[place - 1] == "+")
    return isinstance(whole, Call) and not whole.function


def _is_one_number(base: Expression, table: Table) -> bool:
    if isinstance(base, Call):
        return base.function not in ("", "-", *WHOLE_TERMS)
    return isinstance(base, Name) and not is_category(base, table)


class Expansion:
    """The `terms` and the `intercept` that a right-hand side stands for."""

    def __init__(self, side: Expression, table: Table) -> None:
        self.intercept = True
        self._table = table
        self._order: dict[Expression, int] = {}
        self.terms: list[Term] = [
            tuple(sorted(term, key=self._order.__getitem__))
            for term in sorted(self._expand(side, adding=True), key=len)
        ]

    def _expand(self, node: Expression, adding: bool) -> list[_Set]:
        match node:
            case Number(value=0 | 1):
                self.intercept = bool(node.value) == adding
                return []
            case Call(function=""):
                return self._expand(node.operands[0], adding)
            case Call(function="-"):
                self._expand(node.operands[0], not adding)
                return []
            case Chain(operators=("^",)):
                return _crossed(self._expand(node.operands[0], adding), node.operands[1])
            case Chain() if node.operators[0] in "+-*/:":
                terms = self._expand(node.operands[0], adding)
                for operator, operand in node.steps():
                    right = self._expand(operand, adding != (operator == "-"))
                    terms = _distinct(_combine(terms, operator, right), operand)
                return terms
        check_variable(node, self._table)
        self._order.setdefault(node, len(self._order))
        return [frozenset([node])]


def _combine(left: list[_Set], operator: str, right: list[_Set]) -> Iterable[_Set]:
    if operator == "-":
        removed = set(right)
        yield from (term for term in left if term not in removed)
        return
    if operator in "+*/":
        yield from left
    if operator in "+*":
        yield from right
    if operator in ":*":
        yield from (a | b for a in left for b in right)
    if operator == "/":
        yield from (b.union(*left) for b in right)


def _crossed(base: list[_Set], power: Expression) -> list[_Set]:
    if not (isinstance(power, Number) and power.value >= 1 and power.value % 1 == 0):
        reason = "A group of terms takes a whole power. For arithmetic, wrap it in I()."
        raise FormulaError(reason, power.position)
    terms = base
    for _ in range(int(min(power.value, len(base))) - 1):
        terms, before = _distinct(_combine(base, ":", terms), power), terms
        if terms == before:
            break
    return terms


def _distinct(terms: Iterable[_Set], near: Expression) -> list[_Set]:
    seen: dict[_Set, None] = {}
    for term in terms:
        seen[term] = None
        if len(seen) > MAX_COLUMNS:
            reason = f"The formula has more terms than the limit of {MAX_COLUMNS:,} model columns."
            raise FormulaError(reason, near.position)
    return list(seen)

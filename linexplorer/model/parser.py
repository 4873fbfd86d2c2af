"""Reads the text of a formula into a syntax tree. Nothing in it is ever run as code."""

import re
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from linexplorer.model.expression import (
    NAME_PATTERN,
    Call,
    Chain,
    Dot,
    Expression,
    FormulaError,
    Name,
    Number,
    Text,
)

SPELLINGS = {"−": "-", "&&": "&", "||": "|"}
HABITS = {
    "=": "To compare, write “==”.",
    "and": "For “and”, write “&”.",
    "or": "For “or”, write “|”.",
    **dict.fromkeys(
        ("<", "<=", ">", ">=", "==", "!="),
        "A filter or a computed column compares two things at a time, as in a > 1 & a != 5.",
    ),
}
"""What to say of a sign or a word that other languages would take."""
MAX_DEPTH = 100
MAX_LENGTH = 200_000

GRAMMAR = rf"""
    formula: sum "~" sum
    ?either: both (OR both)*
    ?both: negation (AND negation)*
    ?negation: comparison | NOT negation -> sign
    ?comparison: sum (COMPARED sum)?
    ?sum: product ((PLUS | MINUS) product)*
    ?product: interaction ((TIMES | OVER) interaction)*
    ?interaction: signed (COLON signed)*
    ?signed: power | (PLUS | MINUS) signed -> sign
    ?power: atom | atom POWER signed
    ?atom: NAME -> name | QUOTED -> quoted | NUMBER -> number | DOT -> dot | TEXT -> text
         | OPEN either ")" -> group
         | NAME OPEN argument ("," argument)* ")" -> call
    ?argument: either | NAME "=" either -> option

    OR: "||" | "|"
    AND: "&&" | "&"
    NOT: "!"
    COMPARED: "<=" | ">=" | "==" | "!=" | "<" | ">"
    TEXT: /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/s
    PLUS: "+"
    MINUS: "-" | "−"
    TIMES: "*"
    OVER: "/"
    COLON: ":"
    POWER: "^" | "**"
    OPEN: "("
    DOT: "."
    NAME: /{NAME_PATTERN}/
    QUOTED: /`(?:[^`\\]|\\.)+`/s
    NUMBER: /(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?/
    %ignore /\s+/
"""


def parse_formula(text: str) -> tuple[Expression, Expression]:
    """The two sides of the "~"."""
    if "~" not in text:
        raise FormulaError("A formula has a “~” after the response, as in y ~ x.", len(text))
    sides: tuple[Expression, Expression] = _parse(text, "formula")
    return sides


def parse_expression(text: str) -> Expression:
    expression: Expression = _parse(text, "either")
    return expression


def _parse(text: str, start: str) -> Any:
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"The formula is longer than {MAX_LENGTH:,} characters.", MAX_LENGTH)
    try:
        return _parser().parse(text, start)
    except UnexpectedCharacters as error:
        raise _unexpected(error.char, error.pos_in_stream or 0) from None
    except UnexpectedToken as error:
        if error.token.type != "$END":
            raise _unexpected(error.token, error.token.start_pos or 0) from None
        wanted = "A column" if "NAME" in error.expected else "A closing “)”"
        raise FormulaError(f"{wanted} is missing at the end.", len(text)) from None


def _unexpected(found: str, position: int) -> FormulaError:
    if found == "`":
        return FormulaError("This backtick is never closed.", position)
    if advice := HABITS.get(found.lower()):
        return FormulaError(advice, position)
    hint = "" if found in "+-*/:^~,)" else " Put a name with spaces or signs in `backticks`."
    return FormulaError(f"“{found}” does not belong here.{hint}", position)


def _nested(node: Expression) -> Expression:
    """`node`, unless it is too deep. Nodes are checked as they are built, so this stops early."""
    if _depth(node) > MAX_DEPTH:
        raise FormulaError(f"The formula is nested more than {MAX_DEPTH} deep.", node.position)
    return node


def _depth(node: Expression) -> int:
    options = [value for _, value in node.options] if isinstance(node, Call) else []
    deepest = 0
    for child in (*node.operands, *options):
        deepest = max(deepest, _depth(child))
    return deepest + (isinstance(node, Call) or (isinstance(node, Chain) and "^" in node.operators))


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def formula(self, left: Expression, right: Expression) -> tuple[Expression, Expression]:
        return left, right

    def sum(self, *parts: Any) -> Expression:
        return Chain(parts[::2], [SPELLINGS.get(token, str(token)) for token in parts[1::2]])

    either = both = comparison = product = interaction = sum

    def power(self, base: Expression, _: Token, exponent: Expression) -> Expression:
        return _nested(Chain([base, exponent], "^"))

    def sign(self, sign: Token, operand: Expression) -> Expression:
        return (
            operand
            if sign == "+"
            else _nested(Call("!" if sign == "!" else "-", [operand], (), sign.start_pos or 0))
        )

    def name(self, token: Token) -> Expression:
        return Name(str(token), token.start_pos or 0)

    def quoted(self, token: Token) -> Expression:
        return Name(re.sub(r"\\([`\\])", r"\1", token[1:-1]), token.start_pos or 0)

    def text(self, token: Token) -> Expression:
        return Text(re.sub(r"\\(.)", r"\1", token[1:-1]), token.start_pos or 0)

    def number(self, token: Token) -> Expression:
        return Number(float(token), token.start_pos or 0)

    def dot(self, token: Token) -> Expression:
        return Dot(token.start_pos or 0)

    def group(self, opening: Token, inner: Expression) -> Expression:
        return _nested(Call("", [inner], (), opening.start_pos or 0))

    def option(self, key: Token, value: Expression) -> tuple[str, Expression]:
        return str(key), value

    def call(self, function: Token, _: Token, *arguments: Any) -> Expression:
        operands = [argument for argument in arguments if isinstance(argument, Expression)]
        options = [argument for argument in arguments if isinstance(argument, tuple)]
        return _nested(Call(str(function), operands, options, function.start_pos or 0))


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr", start=["formula", "either"], transformer=_Builder())

"""The model's columns written out one by one, for where a formula would give other ones."""

import math
from dataclasses import dataclass

from linexplorer.handover.scripts.syntax import Syntax
from linexplorer.model.bases import Basis, Levels, Orthogonal, Powers, Spline
from linexplorer.model.expression import Call, Chain, Expression, Name, Number, Text
from linexplorer.regression import Regression


@dataclass(frozen=True)
class Matrix:
    columns: dict[str, str]
    """The code of each, by its label."""
    learning: list[str]
    """Lines to be run before the incomplete rows are dropped."""
    preparing: list[str]


def write_matrix(fit: Regression, syntax: Syntax) -> Matrix:
    """Columns without an estimate are left out."""
    learning, preparing, variables = [], [], dict[Basis, str]()
    for family in fit.design.families:
        variable = syntax.table.unused_name(f"curve{len(variables) + 1}")
        if isinstance(family, Spline):
            preparing.append(syntax.spline(variable, family.source, family.knots))
            variables[family] = variable
        elif isinstance(family, Orthogonal) and family.degree > 1:
            learned, prepared = syntax.polynomials(variable, family.source, family.degree)
            learning.append(learned)
            preparing += [prepared] * bool(prepared)
            variables[family] = variable

    def factor(family: Basis, k: int, is_alone: bool) -> str:
        if family in variables:
            return syntax.member(variables[family], k)
        member = _member(family, k, syntax)
        if isinstance(family, Levels):
            return syntax.indicator(member, is_alone)
        return syntax.value_of(member if is_alone else grouped(member))

    columns: dict[str, str] = {}
    for column, estimate in zip(fit.design.columns, fit.coef, strict=True):
        members, label = dict(column.product), column.label
        families = [family for family in fit.design.families if family in members]
        while label in columns:  # level 1 of x, say, and a column x1
            label += " "
        if not math.isnan(estimate):
            factors = (factor(f, members[f], len(families) == 1) for f in families)
            columns[label] = " * ".join(factors) or "1"
    return Matrix(columns, learning, preparing)


def _member(family: Basis, k: int, syntax: Syntax) -> Expression:
    x = family.source
    if isinstance(family, Levels):
        is_text = isinstance(x, Name) and not syntax.table.column(x.name).is_numeric
        level = Text(family.labels[k - 1]) if is_text else Number(family.codes[k - 1])
        return Chain([x, level], ["=="])
    if isinstance(family, Powers):
        return Chain([grouped(x), Number(k)], "^") if k > 1 else x
    assert isinstance(family, Orthogonal)
    centred = Call("", [Chain([grouped(x), Number(family.mean)], "-")])
    return Chain([centred, Number(family.recurrence[1, 0] / family.length)], "/")


def grouped(x: Expression) -> Expression:
    is_loose = isinstance(x, Chain) or (isinstance(x, Call) and x.function == "-")
    return Call("", [x]) if is_loose else x

"""Makes the families of a model's variables from the data: levels, knots, means and centres."""

import math

import numpy as np

from linexplorer.arrays import Rows, Vector, take
from linexplorer.data.table import Column, Table
from linexplorer.errors import InputError
from linexplorer.model.arithmetic import Values, evaluate
from linexplorer.model.bases import Levels, Orthogonal, Powers, Spline
from linexplorer.model.expression import Call, Chain, Expression, Name, Number
from linexplorer.model.formula import Model
from linexplorer.model.terms import MAX_COLUMNS
from linexplorer.model.variables import Curve
from linexplorer.wording import count, listing


class Learner:
    """As in R, curves and scales learn from every row where their own variable is defined."""

    def __init__(self, model: Model, table: Table, values: Values, excluded: Rows) -> None:
        self._model, self._table, self._values, self._excluded = model, table, values, excluded

    def freeze(self, expression: Expression) -> Expression:
        """The expression with each `scale()` written out with the present mean and spread."""

        def write_out(node: Expression) -> Expression:
            if not (isinstance(node, Call) and node.function == "scale"):
                return node
            x = self._defined(node.operands[0], at_least=2, wanted_by=node.label)
            centred = Call("", [Chain([node.operands[0], Number(x.mean())], "-")])
            return Call("", [Chain([centred, Number(x.std(ddof=1))], "/")])

        return expression.rewrite(write_out) if expression.operands else expression

    def standardised(self, source: Expression) -> Orthogonal:
        x = self._defined(source, at_least=2, wanted_by=f"scale({source.label})")
        return Orthogonal.over(source, x, 1, is_standardised=True)

    def polynomials(self, curve: Curve, label: str) -> Orthogonal:
        source = self.freeze(curve.of)
        x = self._defined(source, at_least=curve.size + 1, wanted_by=label)
        return Orthogonal.over(source, x, curve.size, is_standardised=False)

    def spline(self, curve: Curve, variable: Expression) -> Spline:
        source = self.freeze(curve.of)
        if variable.text in self._model.knots:
            return Spline(source, self._model.knots[variable.text])
        x = self._defined(source, at_least=2, wanted_by=variable.label)
        knots = np.quantile(x, np.linspace(0, 1, curve.size + 1))
        if knots[0] == knots[1] or knots[-2] == knots[-1]:
            raise InputError(f"{variable.label} has too many tied values. Give it a smaller df.")
        return Spline(source, tuple(knots.tolist()))

    def levels(self, source: Expression, rows: Rows) -> Levels:
        source = self.freeze(source)
        codes = np.sort(np.unique_values(take(evaluate(source, self._values), rows)))
        if len(codes) > MAX_COLUMNS:
            raise InputError(
                f"As a category, {source.label} has {len(codes):,} levels, which is past the limit "
                f"of {MAX_COLUMNS:,} model columns. Is it an ID?"
            )
        column = self._table.column(source.name) if isinstance(source, Name) else None
        labels = [column.spell(code) if column else f"{code:.15g}" for code in codes]
        order = list(range(len(codes)))
        wanted = self._model.references.get(source.label)
        if wanted is not None and wanted in labels:
            order.insert(0, order.pop(labels.index(wanted)))
        elif wanted is not None and not (column and _occurs(wanted, column)):
            raise InputError(f"{source.label} has no level “{wanted}”, only {listing(labels)}.")
        return Levels(source, codes[order], tuple(labels[i] for i in order))

    def located(self, family: Powers, rows: Rows, centred: bool) -> Powers:
        """The family with a unit and a centre that suit the data, judged by a few of its rows."""
        values = {name: self._values[name][rows[few(len(rows))]] for name in family.source.inputs}
        sample = evaluate(family.source, values).tolist()
        return Powers(family.source, family.degree, *locate(sample, family.degree, centred))

    def _defined(self, source: Expression, at_least: int, wanted_by: str) -> Vector:
        x = evaluate(source, self._values)
        is_used = np.isfinite(x)
        is_used[self._excluded] = False
        x = x if is_used.all() else x[is_used]
        if len(np.unique(x[:1000])) < at_least and (found := len(np.unique(x))) < at_least:
            raise InputError(
                f"{wanted_by} needs {count(at_least, 'different value')}, and the data has {found}."
            )
        return x


def few(n: int) -> slice:
    return slice(None, None, n // 16 + 1)


def locate(sample: list[float], degree: int, centred: bool) -> tuple[float, float, bool]:
    """The `unit`, `centre` and `is_whole` of `Powers`."""
    x = sorted(sample) or [0.0]
    # The centre is itself a value, so that a constant column becomes exactly zero.
    centre = x[len(x) // 2] if centred else 0.0
    exponent = math.frexp(max(x[-1] - centre, centre - x[0]) or centre)[1]
    unit = 2.0 ** max(min(exponent, 1000), -1000) if abs(exponent) * degree > 60 else 1.0
    return unit, centre / unit, max(-x[0], x[-1]) < 2**53 and all(map(float.is_integer, x))


def _occurs(label: str, column: Column) -> bool:
    """A reference level whose rows are all left out is no mistake: the first level stands in."""
    return label in map(column.spell, np.unique(column.values[~np.isnan(column.values)]))

"""Data and arithmetic in pandas."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from linexplorer.arrays import Rows
from linexplorer.handover.scripts.reading import Wanted
from linexplorer.handover.scripts.syntax import MOST_LISTED, Cell, Syntax, filled
from linexplorer.model.arithmetic import COMPARISONS, LOGIC, Constant
from linexplorer.model.computing import Computation
from linexplorer.model.expression import Call, Chain, Expression, Name, Number, Text

IMPORTS = (
    {
        "io.": "import io",
        "warnings.": "import warnings",
        "Path(": "from pathlib import Path",
    },
    {
        "np.": "import numpy as np",
        "pd.": "import pandas as pd",
        "pl.": "import polars as pl",
        "sm.": "import statsmodels.api as sm",
        "smf.": "import statsmodels.formula.api as smf",
        "BSpline(": "from scipy.interpolate import BSpline",
        "Lasso(": "from sklearn.linear_model import Lasso",
        "Ridge(": "from sklearn.linear_model import Ridge",
        "StandardScaler(": "from sklearn.preprocessing import StandardScaler",
    },
)
FUNCTIONS = {
    "ifelse(": '''def ifelse(test, yes, no):
    """Missing where the test is."""
    return pd.Series(np.where(test.fillna(False), yes, no), test.index).where(test.notna())''',
    "poly(": '''def poly(x, degree):
    """Orthogonal polynomials, as in R. Column k has degree k."""
    x = x[np.isfinite(x)]
    q, r = np.linalg.qr(np.vander((x - x.mean()) / x.std(), degree + 1, increasing=True))
    return pd.DataFrame(q * np.sign(np.diag(r)), x.index)''',
    "ns(": '''def ns(x, knots):
    """A natural cubic spline in R's basis. The first and last knots are the boundary."""
    curves = BSpline(np.pad(knots, 3, mode="edge"), np.eye(len(knots) + 2)[:, 1:], 3)
    inside = np.clip(x, knots[0], knots[-1])
    values = curves(inside) + curves(inside, 1) * np.asarray(x - inside)[:, None]
    straight = np.linalg.qr(curves([knots[0], knots[-1]], 2).T, mode="complete")[0][:, 2:]
    return pd.DataFrame(values @ straight, x.index, range(1, len(knots)))''',
}
_without_text = re.compile(r'"""[^"]*"""|"(?:[^"\\\n]|\\.)*"|#.*').sub


class Python(Syntax):
    missing_number, missing_text, infinity, indent = "np.nan", "None", "np.inf", "    "

    def vector(self, items: Iterable[str]) -> str:
        return self.call("[", items, "]")

    def span(self, first: int, last: int) -> str:
        return f"*range({first}, {last + 1})"

    def column(self, name: str) -> str:
        return f"data[{self.string(name)}]"

    def assign(self, variable: str, code: str) -> str:
        return f"{variable} = {code}"

    def frame(self, columns: dict[str, str], more: str = "") -> str:
        items = [f"{self.string(name)}: {code}" for name, code in columns.items()]
        return self.call("pd.DataFrame({", items, f"}}{more})", fill=False)

    def value_of(self, expression: Expression) -> str:
        if _is_condition(expression):
            return f"({self._test(expression)}).astype(float)"
        match expression:
            case Constant():
                return "np.pi"
            case Number():
                return self.number(expression.value)
            case Text():
                return self.string(expression.value)
            case Name():
                return self.column(expression.name)
            case Chain():
                steps = (
                    f" {operator.replace('^', '**')} {self.value_of(operand)}"
                    for operator, operand in expression.steps()
                )
                return self.value_of(expression.operands[0]) + "".join(steps)
        assert isinstance(expression, Call)
        function, (first, *others) = expression.function, expression.operands
        if function == "ifelse":
            return f"ifelse({', '.join([self._test(first), *map(self.value_of, others)])})"
        opening = {"": "(", "I": "(", "-": "-"}.get(function, f"np.{function}(")
        return opening + self.value_of(first) + ")" * (function != "-")

    def indicator(self, comparison: Expression, is_alone: bool) -> str:
        test = self._test(comparison, unknown_is_false=True)
        return test if is_alone else f"({test})"

    def _test(self, node: Expression, unknown_is_false: bool = False) -> str:
        """NumPy compares a missing value as false, so pandas' nullable types keep it unknown."""
        if not _is_condition(node):
            return self._test(Chain([Call("", [node]), Number(0)], ["!="]))
        if isinstance(node, Call):
            inner = node.operands[0]
            if node.function == "is.na":
                return f"pd.isna({self.value_of(inner)})"
            if node.function == "!":
                return f"~({self._test(inner)})"
            return self._test(inner, unknown_is_false)
        assert isinstance(node, Chain)
        operator = node.operators[0]
        if operator in LOGIC:
            tests = (f"({self._test(each, unknown_is_false)})" for each in node.operands)
            return f" {operator} ".join(tests)
        side = self.value_of if unknown_is_false and operator != "!=" else self._nullable
        return f" {operator} ".join(map(side, node.operands))

    def _nullable(self, node: Expression) -> str:
        code = self.value_of(node)
        column = Computation(node.text, self.table).column(len(self.table)) if node.inputs else None
        if column is None or not np.isnan(column.values).any():
            return code
        code = code if isinstance(node, Name) else f"({code})"
        return f'{code}.astype("{"Float64" if column.is_numeric else "string"}")'

    def hold(self, columns: Sequence[Wanted]) -> list[str]:
        written = {}
        for wanted in columns:
            column = wanted.column
            if len(column.values) <= MOST_LISTED:
                kind = "float" if column.is_numeric else "object"
                code = f"pd.Series({self.values(column.cells().tolist())}, dtype={kind})"
            else:
                code, lines = self._next_long_name(), filled(map(repr, column.values.tolist()), " ")
                self._long.append(
                    "\n".join([f'{code} = np.fromstring("""', *lines, '""", sep=" ")'])
                )
                if not column.is_numeric:
                    code = f"pd.Series({code}).map(dict(enumerate({self.values(column.levels)})))"
            written[wanted.name] = code
        return [f"data = {self.frame(written)}"]

    def number_rows(self, loaded: int, added: int) -> list[str]:
        adding = f"data = data.reindex(range(1, {loaded + added + 1}))  # room for the added rows"
        return ["data.index = range(1, len(data) + 1)", *[adding] * bool(added)]

    def compute(self, name: str, expression: Expression) -> str:
        constant = " * 1.0" * (not expression.inputs and not isinstance(expression, Text))
        return f"{self.column(name)} = {self.value_of(expression)}{constant}"

    def add_column(self, name: str, is_numeric: bool) -> str:
        return f"{self.column(name)} = {'np.nan' if is_numeric else 'None'}"

    def set_cells(self, name: str, ids: Rows, cells: Sequence[Cell]) -> str:
        return f"data.loc[{self.row_numbers(ids)}, {self.string(name)}] = {self.values(cells)}"

    def drop_rows(self, variables: Sequence[str]) -> str:
        return f"data = data.drop(index={' + '.join(variables)})"

    def keep_where(self, condition: Expression) -> str:
        return f"data = data[{self._test(condition, unknown_is_false=True)}]"

    def keep_complete(self, names: Sequence[str]) -> str:
        return f"data = data.dropna(subset={self.values(names)})"

    def keep_finite(self, expression: Expression) -> str:
        return f"data = data[np.isfinite({self.value_of(expression)})]"

    def polynomials(self, variable: str, x: Expression, degree: int) -> tuple[str, str]:
        return f"{variable} = poly({self.value_of(x)}, {degree})", ""

    def spline(self, variable: str, x: Expression, knots: Sequence[float]) -> str:
        return f"{variable} = ns({self.value_of(x)}, knots={self.values(knots)})"

    def member(self, variable: str, k: int) -> str:
        return f"{variable}[{k}]"

    def preamble(self, body: str) -> list[str]:
        code = _without_text("", body)
        functions = [text for start, text in FUNCTIONS.items() if _uses(code, start)]
        code += "\n".join(functions)
        groups = ([line for start, line in g.items() if _uses(code, start)] for g in IMPORTS)
        defined = ["\n" + "\n\n\n".join(functions) + "\n"] * bool(functions)
        return [*("\n".join(group) for group in groups if group), *defined, *self._long]


def _uses(code: str, start: str) -> bool:
    return start in code and bool(re.search(rf"(?<![\w.]){re.escape(start)}", code))


def _is_condition(node: Expression) -> bool:
    if isinstance(node, Call):
        if not node.function:  # brackets
            return _is_condition(node.operands[0])
        return node.function in ("!", "is.na")
    return isinstance(node, Chain) and node.operators[0] in (*COMPARISONS, *LOGIC)

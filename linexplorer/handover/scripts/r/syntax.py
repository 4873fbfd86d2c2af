"""Data and arithmetic in R, whose notation the formulas share."""

import re
from collections.abc import Iterable, Mapping, Sequence

from linexplorer.arrays import Rows
from linexplorer.handover.scripts.reading import Wanted
from linexplorer.handover.scripts.syntax import MOST_LISTED, Cell, Syntax, filled
from linexplorer.model.arithmetic import COMPARISONS, LOGIC, Constant
from linexplorer.model.expression import Call, Chain, Expression, Name, Number, Text
from linexplorer.model.variables import read_curve

LONGEST_LINE = 3000

_is_bare = re.compile(
    r"(?!(if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA|NA_[a-z]+_)$)"
    r"[A-Za-z][A-Za-z0-9_.]*"
).fullmatch


def is_speakable(name: str) -> bool:
    """Whether R takes it between backticks, and prints it back unchanged."""
    return name.isprintable() and not re.search(r"[\\`]|^\.+\d*$", name)


class R(Syntax):
    missing_number, missing_text, infinity, indent = "NA", "NA", "Inf", "  "

    def vector(self, items: Iterable[str]) -> str:
        """Rscript parses a statement again at each of its lines, so a long one comes in pieces."""
        items = list(items)
        if len(items) > MOST_LISTED:
            name = self._next_long_name()
            pieces = enumerate(filled(items, ", ", LONGEST_LINE), 1)
            lines = (f"{name}[[{k}]] <- c({piece})" for k, piece in pieces)
            self._long.append("\n".join([f"{name} <- list()", *lines]))
            return f"unlist({name})"
        return items[0] if len(items) == 1 else self.call("c(", items) if items else "logical()"

    def span(self, first: int, last: int) -> str:
        return f"{first}:{last}"

    def column(self, name: str) -> str:
        return f"data${name}" if _is_bare(name) else f"data[[{self.string(name)}]]"

    def assign(self, variable: str, code: str) -> str:
        return f"{variable} <- {code}"

    def named(self, opening: str, items: Mapping[str, str], closing: str = ")") -> str:
        pairs = (f"{k if _is_bare(k) else self.string(k)} = {code}" for k, code in items.items())
        return self.call(opening, pairs, closing, fill=False)

    def frame(self, columns: Mapping[str, str]) -> str:
        return self.named("list2DF(list(", columns, "))")

    def value_of(self, expression: Expression) -> str:
        """For use within the data."""
        match expression:
            case Constant():
                return "pi"
            case Number():
                return self.number(expression.value)
            case Text():
                return self.string(expression.value)
            case Name(name=name):
                quoted = (
                    f"`{name}`" if is_speakable(name) else f"environment()[[{self.string(name)}]]"
                )
                return name if _is_bare(name) else quoted
            case Chain():
                steps = (
                    (operator if operator in "/:^" else f" {operator} ") + self.value_of(operand)
                    for operator, operand in expression.steps()
                )
                return self.value_of(expression.operands[0]) + "".join(steps)
        assert isinstance(expression, Call)
        if curve := read_curve(expression):
            raw = ", raw = TRUE" * curve.raw
            return f"{curve.function}({self.value_of(curve.of)}, {curve.size}{raw})"
        inside = ", ".join(map(self.value_of, expression.operands))
        is_sign = expression.function in ("-", "!")
        return expression.function + (inside if is_sign else f"({inside})")

    def within(self, expression: Expression) -> str:
        if isinstance(expression, Name):
            return self.column(expression.name)
        return f"with(data, {self.value_of(expression)})"

    def indicator(self, comparison: Expression, is_alone: bool) -> str:
        return self.value_of(comparison if is_alone else Call("", [comparison]))

    def hold(self, columns: Sequence[Wanted]) -> list[str]:
        written = {each.name: self.values(each.column.cells().tolist()) for each in columns}
        return [f"data <- {self.frame(written)}"]

    def number_rows(self, loaded: int, added: int) -> list[str]:
        adding = f"data[{self.span(loaded + 1, loaded + added)}, ] <- NA  # room for the added rows"
        return [adding] * bool(added)

    def compute(self, name: str, expression: Expression) -> str:
        tests = (*COMPARISONS, *LOGIC, "!", "is.na")
        steps = (getattr(n, "operators", [getattr(n, "function", "")]) for n in expression.walk())
        is_logical = self.table.column(name).is_numeric and any(s[0] in tests for s in steps)
        code = self.within(expression)
        return f"{self.column(name)} <- {f'as.numeric({code})' if is_logical else code}"

    def add_column(self, name: str, is_numeric: bool) -> str:
        return f"{self.column(name)} <- NA"

    def set_cells(self, name: str, ids: Rows, cells: Sequence[Cell]) -> str:
        return f"{self.column(name)}[{self.row_numbers(ids)}] <- {self.values(cells)}"

    def drop_rows(self, variables: Sequence[str]) -> str:
        return f"data <- data[-{self.vector(variables)}, , drop = FALSE]"

    def keep_where(self, condition: Expression) -> str:
        return f"data <- subset(data, {self.value_of(condition)})"

    def keep_complete(self, names: Sequence[str]) -> str:
        return f"data <- data[complete.cases(data[{self.values(names)}]), , drop = FALSE]"

    def keep_finite(self, expression: Expression) -> str:
        return f"data <- subset(data, is.finite({self.value_of(expression)}))"

    def polynomials(self, variable: str, x: Expression, degree: int) -> tuple[str, str]:
        return (
            f"{variable} <- poly(Filter(is.finite, {self.within(x)}), {degree})",
            f"{variable} <- predict({variable}, {self.within(x)})",
        )

    def spline(self, variable: str, x: Expression, knots: Sequence[float]) -> str:
        inner = [f"knots = {self.values(knots[1:-1])}"] * (len(knots) > 2)
        boundary = f"Boundary.knots = {self.values([knots[0], knots[-1]])}"
        return self.call(f"{variable} <- ns(", [self.within(x), *inner, boundary])

    def member(self, variable: str, k: int) -> str:
        return f"{variable}[, {k}]"

    def preamble(self, body: str) -> list[str]:
        lines = ["library(splines)"] * bool(re.search(r"\bns\(", body))
        is_ascii = all(map(str.isascii, [body, *self._long]))
        if not is_ascii or re.search(r"fileEncoding|\\[uU]", body):
            lines.append(
                'if (!l10n_info()[["UTF-8"]]) invisible(Sys.setlocale("LC_CTYPE", "C.UTF-8"))'
            )
        return ["\n".join(lines)] * bool(lines) + self._long

"""What differs between the languages. Users' text only enters by `string` and `comment`."""

import math
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from linexplorer.arrays import Rows
from linexplorer.data.table import Table
from linexplorer.handover.rows import runs
from linexplorer.handover.scripts.reading import Wanted
from linexplorer.model.expression import Expression

WIDTH = 96
MOST_LISTED = 2000
"""Longer lists are written in a form that is quicker to parse."""

Cell = float | str | None


class Syntax(ABC):
    """One is made for each script. The data are in a frame called `data`."""

    missing_number: str
    missing_text: str
    infinity: str
    indent: str

    def __init__(self, table: Table) -> None:
        self.table = table
        """With every row, the deleted and filtered ones too."""
        self._long: list[str] = []
        """Long lists, for the preamble. Each copy of so much text would hold up other threads."""

    def number(self, value: float) -> str:
        if math.isfinite(value):
            return repr(float(value)).removesuffix(".0")
        return self.missing_number if math.isnan(value) else "-" * (value < 0) + self.infinity

    def literal(self, value: Cell) -> str:
        if value is None:
            return self.missing_text
        return self.string(value) if isinstance(value, str) else self.number(value)

    def string(self, text: str) -> str:
        escapes = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t"}
        return '"{}"'.format("".join(escapes.get(sign) or _visible(sign) for sign in text))

    def call(
        self, opening: str, items: Iterable[str], closing: str = ")", fill: bool = True
    ) -> str:
        """On one line where that fits; else the items fill lines, or each gets its own."""
        items = list(items)
        if sum(len(item) + 2 for item in items) + len(opening) < WIDTH - 12 and not any(
            "\n" in item for item in items
        ):
            return f"{opening}{', '.join(items)}{closing}"
        lines = filled(items, ", ") if fill else items
        body = ",\n".join(lines).replace("\n", f"\n{self.indent}")
        return f"{opening}\n{self.indent}{body}\n{closing}"

    def row_numbers(self, ids: Rows) -> str:
        items: list[str] = []
        for first, last in runs(ids + 1):
            is_long = last - first > 2
            items += [self.span(first, last)] if is_long else map(str, range(first, last + 1))
        return self.vector(items)

    def _next_long_name(self) -> str:
        return f"long{len(self._long) + 1}"

    def values(self, cells: Iterable[Cell]) -> str:
        return self.vector(map(self.literal, cells))

    @abstractmethod
    def vector(self, items: Iterable[str]) -> str: ...

    @abstractmethod
    def span(self, first: int, last: int) -> str: ...

    @abstractmethod
    def value_of(self, expression: Expression) -> str: ...

    @abstractmethod
    def indicator(self, comparison: Expression, is_alone: bool) -> str:
        """As a model column, or a factor of one, in rows where nothing is missing."""

    @abstractmethod
    def hold(self, columns: Sequence[Wanted]) -> list[str]:
        """The data written out in the script."""

    @abstractmethod
    def number_rows(self, loaded: int, added: int) -> list[str]: ...

    @abstractmethod
    def compute(self, name: str, expression: Expression) -> str: ...

    @abstractmethod
    def add_column(self, name: str, is_numeric: bool) -> str: ...

    @abstractmethod
    def set_cells(self, name: str, ids: Rows, cells: Sequence[Cell]) -> str: ...

    @abstractmethod
    def assign(self, variable: str, code: str) -> str: ...

    @abstractmethod
    def drop_rows(self, variables: Sequence[str]) -> str: ...

    @abstractmethod
    def keep_where(self, condition: Expression) -> str: ...

    @abstractmethod
    def keep_complete(self, names: Sequence[str]) -> str: ...

    @abstractmethod
    def keep_finite(self, expression: Expression) -> str: ...

    @abstractmethod
    def polynomials(self, variable: str, x: Expression, degree: int) -> tuple[str, str]:
        """The lines that learn the basis, and that evaluate it for the rows that are used."""

    @abstractmethod
    def spline(self, variable: str, x: Expression, knots: Sequence[float]) -> str: ...

    @abstractmethod
    def member(self, variable: str, k: int) -> str:
        """Column k of a basis, counted from 1."""

    @abstractmethod
    def preamble(self, body: str) -> list[str]:
        """The imports, functions and long lists that the rest needs."""


def comment(text: str) -> str:
    shown = "".join(map(_visible, " ".join(text.split("\n"))))
    lines = textwrap.wrap(shown, WIDTH - 2, break_long_words=False, break_on_hyphens=False)
    return "\n".join(f"# {line}" for line in lines)


def _visible(sign: str) -> str:
    """In an escape that both languages read."""
    if sign.isprintable():
        return sign
    return f"\\u{ord(sign):04x}" if ord(sign) <= 0xFFFF else f"\\U{ord(sign):08x}"


def filled(items: Iterable[str], gap: str, width: int = WIDTH - 12) -> list[str]:
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) < width:
            lines[-1] += gap + item
        else:
            lines.append(item)
    return lines

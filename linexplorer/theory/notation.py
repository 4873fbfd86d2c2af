"""Formulas with numbers in them, as parts that can be set on screen or written as LaTeX.

Parts compare equal whatever their numbers are, so a layout can be kept while the numbers change.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, TypeVar

from linexplorer.arrays import Matrix, Vector
from linexplorer.export.latex import SCRIPTS, escape, script
from linexplorer.wording import number

T = TypeVar("T")
Role = Literal["alone", "term", "factor"]
"""A term begins with + or −. A factor is in brackets when it is negative."""
MOST_SHOWN = 6
_RAISE = str.maketrans("−0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Lit:
    """What a symbol stands for, so that the plots can light it."""

    kind: Literal["x", "y", "fitted", "residuals", "x mean", "y mean", "coefficient"]
    column: int | None = None
    """The model column, for an x or a coefficient; None for all of them."""


@dataclass(frozen=True)
class Symbol:
    latex: str
    lit: Lit | None = None


@dataclass(frozen=True)
class Name:
    """Users' text, which is never read as LaTeX."""

    text: str
    lit: Lit | None = None

    @property
    def latex(self) -> str:
        parts = SCRIPTS.split(self.text)
        return "".join(
            script(part) if k % 2 else rf"\text{{{escape(part)}}}" for k, part in enumerate(parts)
        )


@dataclass(frozen=True)
class Figure:
    value: float = field(compare=False)
    lit: Lit | None = None
    role: Role = "alone"
    digits: int = field(default=4, compare=False)

    def text(self, like: float | None = None) -> str:
        """
        >>> Figure(-1.5e-9, role="factor").text(), Figure(50.0, role="term").text()
        ('(−1.500×10⁻⁹)', '+ 50')
        """
        return _written(self.value, self.digits, like, self.role)

    @property
    def latex(self) -> str:
        text = SCRIPTS.sub(lambda power: script(power[0]), self.text())
        return text.replace("−", "-").replace(",", "{,}").replace("×", r"\times ")


@dataclass(frozen=True)
class Fraction:
    over: "Line"
    under: "Line"

    @property
    def latex(self) -> str:
        return rf"\frac{{{line_latex(self.over)}}}{{{line_latex(self.under)}}}"


@dataclass(frozen=True)
class Grid:
    """A matrix in brackets."""

    rows: Sequence["Line"]

    @staticmethod
    def of(values: Matrix | Vector, cell: Callable[[float, int], "Part"]) -> "Grid":
        """`cell` gets each value and its row. The middle of a large matrix is left out."""
        matrix = values.reshape(len(values), -1)
        rows, columns = (abridged(range(size)) for size in matrix.shape)

        def at(i: int | None, j: int | None) -> Part:
            if i is None:
                return r"\ddots" if j is None else r"\vdots"
            return r"\cdots" if j is None else cell(float(matrix[i, j]), i)

        return Grid([[at(i, j) for j in columns] for i in rows])

    @property
    def latex(self) -> str:
        body = r" \\ ".join(" & ".join(line_latex([cell]) for cell in row) for row in self.rows)
        return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"


@dataclass(frozen=True)
class Graph:
    """The shape of a function, from its values at even steps. LaTeX goes without."""

    values: Callable[[], Vector] = field(compare=False)
    lit: Lit | None = None
    latex = ""


Part = str | Symbol | Name | Figure | Fraction | Grid | Graph
"""A string is LaTeX that stands for nothing in the plots."""
Line = Sequence[Part]


@dataclass(frozen=True)
class Section:
    title: str
    note: str
    lines: Sequence[Line] = ()

    @cached_property
    def figures(self) -> list[Figure]:
        return [part for line in self.lines for part in leaves(line) if isinstance(part, Figure)]

    @property
    def latex(self) -> str:
        """For a document that uses amsmath."""
        formulas = (rf"\[ {line_latex(line)} \]" for line in self.lines)
        return "\n".join([f"% {self.title}", *formulas])

    def checked(self) -> "Section":
        """Without its formulas, if a number in them is out of range."""
        if all(math.isfinite(figure.value) for figure in self.figures):
            return self
        return Section(self.title, "In these units, the numbers are too large or small to show.")


def leaves(line: Line) -> Iterator[str | Symbol | Name | Figure | Graph]:
    for part in line:
        if isinstance(part, Fraction):
            yield from leaves([*part.over, *part.under])
        elif isinstance(part, Grid):
            yield from leaves([cell for row in part.rows for cell in row])
        else:
            yield part


def line_latex(line: Line) -> str:
    return " ".join(part if isinstance(part, str) else part.latex for part in line).strip()


def abridged(items: Sequence[T], most: int = MOST_SHOWN) -> list[T | None]:
    """
    >>> abridged(range(9)), abridged("abc")
    ([0, 1, 2, 3, None, 8], ['a', 'b', 'c'])
    """
    return [*items] if len(items) <= most else [*items[: most - 2], None, items[-1]]


def joined(terms: Iterable[Line | None], sign: str = "") -> list[Part]:
    """Terms one after another, each after `sign`; None stands for those left out."""
    parts: list[Part] = []
    for term in terms:
        parts += [sign or "+", r"\cdots"] if term is None else [sign, *term] if sign else term
    return parts


@lru_cache(maxsize=1024)
def _written(value: float, digits: int, like: float | None, role: Role) -> str:
    size = abs(value)
    is_whole = size < 1e4 and abs(size - round(size)) <= 1e-13 * size
    text, _, power = number(size, digits, like).partition("e")
    if is_whole:
        text = str(round(size))
    elif power:
        text += "×10" + re.sub(r"\+|(?<!\d)0(?=\d)", "", power).translate(_RAISE)
    if role == "term":
        return f"{'−' if value < 0 else '+'} {text}"
    return text if value >= 0 else f"(−{text})" if role == "factor" else f"−{text}"

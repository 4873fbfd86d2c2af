"""Joins the typeset parts of a formula into boxes. Its numbers only get their room."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QPainterPath, QPainterPathStroker

from linexplorer.theory.notation import Figure, Fraction, Graph, Grid, Line, Name, Part, Symbol
from linexplorer_app.controls.typeset import Typeset, maths_font, plain, typeset
from linexplorer_app.plot.drawing.qt_arrays import polygon

SIZE = 16
AXIS = 0.26 * SIZE  # how far above the baseline a minus sign is
ASCENT, DESCENT = 0.74 * SIZE, 0.22 * SIZE
LONGEST_NAME = 28
APART = r"\quad"
SIGNS = {
    "=": ("=", 5),
    r"\approx": ("≈", 5),
    r"\Rightarrow": ("⇒", 14),
    "+": ("+", 3.5),
    "-": ("−", 3.5),
    r"\cdot": ("·", 3),
    ",": (",", 1.5),
    APART: ("", 13),
}
"""Each with the room on either side of it."""
BREAKS = "=", r"\approx", r"\Rightarrow", "+", "-", APART
_ZEROS = str.maketrans("123456789", "0" * 9)


class Mark(NamedTuple):
    left: float
    baseline: float
    shape: Typeset
    part: Part

    @property
    def area(self) -> QRectF:
        ascent, descent = max(self.shape.ascent, ASCENT), max(self.shape.descent, DESCENT)
        return QRectF(self.left, self.baseline - ascent, self.shape.width, ascent + descent)


class Box(NamedTuple):
    width: float
    ascent: float
    descent: float
    marks: Sequence[Mark]

    def at(self, left: float, baseline: float) -> list[Mark]:
        return [Mark(x + left, y + baseline, shape, part) for x, y, shape, part in self.marks]


@lru_cache(maxsize=1024)
def width_of(number: str) -> float:
    return _advance(number.translate(_ZEROS))


def latex_in(part: Part) -> str:
    """What the typesetter has to set for a part; empty if nothing."""
    latex = part.latex if isinstance(part, Symbol) else part if isinstance(part, str) else ""
    return "" if latex in SIGNS else latex


def pieces(line: Line, widths: Iterator[float]) -> list[tuple[Part, Box]]:
    """A line cut wherever it may break, each piece with its first part.

    `widths` gives the room for each number in turn.
    """
    runs: list[list[Part]] = []
    for part, following in pairwise([*line, ""]):
        is_term = isinstance(part, Figure) and part.role == "term"
        is_tag = part == APART and isinstance(following, Name)
        if not runs or is_term or (part in BREAKS and not is_tag):
            runs.append([])
        runs[-1].append(part)
    return [(run[0], _row(run, widths)) for run in runs]


def _row(line: Line, widths: Iterator[float]) -> Box:
    left, ascent, descent, marks = 0.0, ASCENT, DESCENT, []
    for part in line:
        box = _box(part, widths)
        marks += box.at(left, 0)
        left, ascent, descent = left + box.width, max(ascent, box.ascent), max(descent, box.descent)
    return Box(left, ascent, descent, marks)


def _box(part: Part, widths: Iterator[float]) -> Box:
    match part:
        case Fraction():
            return _fraction(_row(part.over, widths), _row(part.under, widths))
        case Grid():
            return _grid([[_row([cell], widths) for cell in row] for row in part.rows])
        case Figure():
            slot = Typeset(QPainterPath(), next(widths), ASCENT, DESCENT)
            return _padded(slot, part, 3.5 if part.role == "term" else 0.0, 1.5)
        case Name(text):
            shown = text if len(text) <= LONGEST_NAME else f"{text[:16]}…{text[-11:]}"
            return _padded(plain(shown, SIZE), part, 0, 0)
        case Graph():
            return _padded(_graph(part), part, 9, 0)
        case str() if part in SIGNS:
            sign, room = SIGNS[part]
            return _padded(plain(sign, SIZE), part, room, room)
        case _:
            return _padded(typeset(latex_in(part), SIZE, True), part, 0, 0.4)


def _padded(shape: Typeset, part: Part, before: float, after: float) -> Box:
    marks = [Mark(before, 0, shape, part)]
    return Box(before + shape.width + after, shape.ascent, shape.descent, marks)


def _fraction(over: Box, under: Box) -> Box:
    width = max(over.width, under.width) + 6
    above, below = -AXIS - 2.5 - over.descent, -AXIS + 3.5 + under.ascent
    marks = [
        *over.at((width - over.width) / 2, above),
        *under.at((width - under.width) / 2, below),
        _rules([(1, -AXIS - 0.5, width - 2, 1)]),
    ]
    return Box(width, over.ascent - above, below + under.descent, marks)


def _grid(rows: Sequence[Sequence[Box]]) -> Box:
    widths = [max(cell.width for cell in column) for column in zip(*rows, strict=True)]
    ends = (np.cumsum(np.add(widths, 11)) - 3).tolist()
    marks, y = [], 0.0
    for row in rows:
        y += ASCENT + 3.5
        for cell, end, width in zip(row, ends, widths, strict=True):
            is_number = isinstance(cell.marks[0].part, Figure)
            marks += cell.at(end - (cell.width if is_number else (width + cell.width) / 2), y)
        y += DESCENT + 1.5
    right = ends[-1] + 6
    serifs = [(x, top, 4, 1) for x in (3, right - 5) for top in (0, y)]
    marks.append(_rules([(2, 0, 1, y + 1), (right - 1, 0, 1, y + 1), *serifs]))
    ascent = y / 2 + AXIS
    return Box(right + 2, ascent, y + 1 - ascent, Box(0, 0, 0, marks).at(0, -ascent))


def _rules(rectangles: Iterable[tuple[float, float, float, float]]) -> Mark:
    path = QPainterPath()
    for rectangle in rectangles:
        path.addRect(*rectangle)
    return Mark(0, 0, Typeset(path, 0, 0, 0), "")


def _graph(graph: Graph) -> Typeset:
    width, ascent, descent = 34, 14, 4
    values = graph.values()
    across = np.linspace(0, width, len(values))[is_defined := np.isfinite(values)]
    values = values[is_defined]
    spread = np.ptp(values) if len(values) else 0.0
    heights = (values - values.min()) / spread if spread else np.full(len(values), 0.5)
    path, stroker = QPainterPath(), QPainterPathStroker()
    path.addPolygon(polygon(np.array([across, descent - (ascent + descent) * heights])))
    stroker.setWidth(1.6)
    return Typeset(stroker.createStroke(path), width, ascent, descent)


@lru_cache(maxsize=256)
def _advance(text: str) -> float:
    return QFontMetricsF(maths_font(SIZE)).horizontalAdvance(text)

"""One line of the page: some text, perhaps a model's marker, and perhaps a tree of the forest."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from linexplorer.arrays import Vector
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words

LINE, MARGIN, PIN_ROOM = 20, 12, 44


class Cell(NamedTuple):
    x: float
    words: Words
    anchor: float = 0.0
    """0 if the text starts at x, and 1 if it ends there."""
    down: float = 0.0
    """How far below the middle of the line it stands."""
    is_underlined: bool = False
    marker: Marker | None = None
    """It stands before the text."""


class Tree(NamedTuple):
    zero: float
    x: Vector
    """Of the estimate and the ends of its interval."""
    marker: Marker


@dataclass(frozen=True)
class Line:
    cells: list[Cell] = field(default_factory=list)
    height: float = LINE
    has_rule: bool = False
    """Whether a rule runs beneath it."""
    model: int | None = None
    """The one that a click on it makes current."""
    tree: Tree | None = None

    def paint(self, sketch: Sketch, box: QRectF) -> None:
        theme, middle = sketch.theme, box.center().y()
        if self.has_rule:
            y = box.bottom() - 1
            sketch.segments((MARGIN, y), (box.right() - MARGIN, y), Stroke(theme.rule), False)
        for x, words, anchor, down, is_underlined, marker in self.cells:
            y = middle + down
            sketch.text((x, y), words, (anchor, 0.5))
            if is_underlined:
                width = words.in_print[2] if sketch.is_figure else words.width
                sketch.segments((x - width, y + 7), (x, y + 7), Stroke(words.colour), False)
            if marker:
                sketch.dots((x - 9, y), marker)
        if self.tree:
            zero, (estimate, low, high), marker = self.tree
            sketch.segments((zero, box.top()), (zero, box.bottom()), Stroke(theme.faint), False)
            sketch.segments((low, middle), (high, middle), Stroke(marker.colour, 2), False)
            sketch.dots(np.array([estimate, middle]), marker)

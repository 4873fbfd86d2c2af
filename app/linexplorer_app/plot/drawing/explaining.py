"""Finds the text under the mouse, so that every statistic in a plot can be explained."""

from collections.abc import Callable

import numpy as np
from PySide6.QtGui import QImage, QPainter

from linexplorer.arrays import Vector
from linexplorer_app.plot.drawing.sketch import Pair, Sketch, text_box
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.theme import Theme


class _Finder(Sketch):
    place: Vector
    found = ""

    def text(self, at: Pair, words: Words, anchor: Pair = (0, 0.5), backed: bool = False) -> None:
        box = self.painter.transform().mapRect(text_box(at, words, anchor))
        if box.adjusted(-2, -2, 2, 2).contains(*self.place):
            self.found = words.text


def text_at(place: Vector, paint: Callable[[Sketch], None], theme: Theme, ratio: float) -> str:
    """It paints once more, on nothing, which spares every view from keeping track of its text."""
    nothing = QImage(1, 1, QImage.Format.Format_RGB32)
    with QPainter(nothing) as painter, np.errstate(all="ignore"):
        finder = _Finder(painter, theme, ratio)
        finder.place = place
        paint(finder)
    return finder.found
